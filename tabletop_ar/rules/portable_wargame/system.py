"""The Portable Wargame as a rule system."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tabletop_ar.rules.contract import Arguments, BaseSystem, Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.outcomes import Explanation, Notice, Outcome, Verdicts
from tabletop_ar.rules.portable_wargame import declarations, drawing, prompts, sequence
from tabletop_ar.rules.portable_wargame.battle import SQUARE, Battle
from tabletop_ar.rules.portable_wargame.battlefield import DEFAULT_GRID
from tabletop_ar.rules.portable_wargame.close_combat import close_combat
from tabletop_ar.rules.portable_wargame.fire.action import fire
from tabletop_ar.rules.portable_wargame.fire.explanation import explain
from tabletop_ar.rules.portable_wargame.fire.shots import shot, shots, verdicts
from tabletop_ar.rules.portable_wargame.moves.checking import allow_moves, forget_moves, judge_move, set_up
from tabletop_ar.rules.portable_wargame.moves.withdrawal import carry_withdrawals, hold_ground
from tabletop_ar.table.figures import Figure
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Indices, Pose
from tabletop_ar.table.ranges import Bases


class PortableWargame(BaseSystem):
    """Keeps the turn, counts activations, rules on fire and flags illegal moves."""

    name = declarations.NAME
    title = "The Portable Wargame"
    verb = "may fire at"
    default_grid = DEFAULT_GRID
    phases = declarations.PHASES
    unit_types = declarations.UNIT_TYPES
    option_fields = declarations.OPTIONS
    unit_fields = declarations.UNIT_KEYS
    actions = declarations.ACTIONS
    _last: Battle | None = None

    def judge(self, situation: Situation, observers: Indices, targets: Indices) -> Verdicts:
        inches = Bases(situation.board.standing).gaps(observers, targets)
        return verdicts(self._battle(situation), observers, targets, inches)

    def units_swayed(self, keys: Collection[str]) -> Collection[str]:
        return {key.removeprefix(SQUARE) for key in keys if key.startswith(SQUARE)}

    def explain(self, situation: Situation, observer: Unit, target: Unit) -> Explanation:
        battle = self._battle(situation)
        return explain(battle, shot(battle, observer, target), observer, target)

    def explain_all(self, situation: Situation, observers: Indices, targets: Indices) -> list[Explanation]:
        battle, units = self._battle(situation), situation.board.standing
        found = zip(shots(battle, units, observers, targets).each(), observers, targets, strict=True)
        return [explain(battle, facts, units[firer], units[target]) for facts, firer, target in found]

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        battle = self._battle(situation)
        match action:
            case "fire":
                return fire(battle, arguments["unit"], arguments["target"], arguments["destroyed"])
            case "close-combat":
                return close_combat(battle, arguments["attacker"], arguments["defender"], arguments["result"])
            case "activate":
                return sequence.activate(battle, arguments["units"])
            case "set-activations":
                return sequence.set_activations(battle, arguments["side"], arguments["count"])
            case "allow-move":
                return allow_moves(battle, arguments["unit"])
            case "hold-ground":
                return hold_ground(battle, arguments["unit"])
            case _:
                return set_up(battle)

    def on_phase(self, situation: Situation, dice: Dice) -> Outcome:
        battle = self._battle(situation)
        outcome = sequence.begin_phase(battle, dice)
        return replace(outcome, changes=(*carry_withdrawals(battle), *outcome.changes))

    def on_move(self, situation: Situation, unit: Unit, before: Pose | None) -> Outcome:
        return judge_move(self._battle(situation), unit, before)

    def on_start_here(self, situation: Situation) -> Outcome:
        return Outcome(changes=forget_moves(self._battle(situation)))

    def notices(self, situation: Situation) -> Sequence[Notice]:
        return prompts.notices(self._battle(situation))

    def remarks(self, situation: Situation, unit: Unit) -> Sequence[str]:
        return prompts.remarks(self._battle(situation), unit)

    def figures(self, situation: Situation, selected: Unit | None) -> Sequence[Figure]:
        battle = self._battle(situation)
        return list(drawing.unit_figures(battle, selected) if selected else drawing.table_figures(battle))

    def brief_range(self, inches: float, details: Mapping[str, Any]) -> str:
        return f"{details['squares']} sq" if "squares" in details else ""

    def drawn_pose(self, situation: Situation, unit: Unit) -> Pose | None:
        if unit.pose is None:
            return None
        battle = self._battle(situation)
        return Pose(*battle.field.grid.centre(battle.square(unit)), unit.pose.heading)

    def _battle(self, situation: Situation) -> Battle:
        """A map asks about each unit in turn, so the last reading is kept."""
        battle = self._last
        if battle is None or battle.situation is not situation:
            battle = self._last = Battle(situation, self.options)
        return battle
