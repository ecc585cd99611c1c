"""The rule system that plays a rules file, by putting each question to its parts."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tabletop_ar.rules.changed_units import ChangedUnits
from tabletop_ar.rules.contract import Arguments, Situation
from tabletop_ar.rules.dice import Dice, DiceWanted
from tabletop_ar.rules.fields import words_in
from tabletop_ar.rules.measured import MeasuredSystem
from tabletop_ar.rules.outcomes import Explanation, Notice, Outcome, Put, Verdicts
from tabletop_ar.rules.tables.dice.tally import is_tally
from tabletop_ar.rules.tables.part import Part, RulesFile, RulesInPlay
from tabletop_ar.rules.tables.sight.blocking import Sight
from tabletop_ar.rules.tables.sight.explaining import explanations
from tabletop_ar.rules.tables.sight.observation import Observation
from tabletop_ar.rules.tables.sight.spotting_tables import SpottingTables
from tabletop_ar.rules.tables.sight.terrain import TerrainRules
from tabletop_ar.rules.tables.unit_types import UnitTypes
from tabletop_ar.rules.wording import in_metres
from tabletop_ar.table.figures import Figure
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Indices, Pose
from tabletop_ar.table.stands import Stands
from tabletop_ar.table.true_sight.horizon import Obstacles
from tabletop_ar.table.weapons import Weapon


class TableSystem(MeasuredSystem):
    """A game played by a rules file. `system_from_text` makes a subclass for each file."""

    file: RulesFile

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        super().__init__(options)
        self.phases = words_in(self.options["phases"])
        if self.options.get("spotting_lasts") == "turn":
            self.observation_phase = self.file.observation_phase
        self._game = game = RulesInPlay(self.file, self)
        self._parts = game.parts
        self._owners = {action.name: part for part in game.parts for action in part.actions()}
        self.terrain_kinds = game[TerrainRules].declared
        self.type_defaults = game[UnitTypes].defaults
        if not (game.part(SpottingTables) or "spot" in self._owners):
            self.verb = "sees"

    def judge(self, situation: Situation, observers: Indices, targets: Indices) -> Verdicts:
        observation = Observation(self._game, situation, situation.board.standing)
        return observation.verdicts(observation.terms_for(observation.lines(observers, targets)))

    def explain_among(
        self, situation: Situation, units: Sequence[Unit], observers: Indices, targets: Indices
    ) -> list[Explanation]:
        observation = Observation(self._game, situation, units)
        return list(explanations(observation, observation.lines(observers, targets)))

    def obstacles(self, units: Sequence[Unit]) -> Obstacles | None:
        return self._game[Sight].obstacles(units)

    def stands_of(self, situation: Situation, units: Sequence[Unit]) -> Stands:
        return Stands(units, situation.board.terrain, own_kinds=self._game[TerrainRules].own_kinds)

    def pairs_affected(self, change: ChangedUnits) -> Flags:
        pairs = super().pairs_affected(change)
        for part in self._parts:
            pairs = pairs | part.pairs_affected(change)
        return pairs

    def units_swayed(self, keys: Collection[str]) -> Collection[str] | None:
        return () if all(is_tally(self.name, key) for key in keys) else None

    def game_range(self, inches: float) -> str:
        return in_metres(inches, self.metres_per_inch) if self.metres_per_inch else ""

    def shot_modifier(self, details: Mapping[str, Any]) -> int | None:
        return details["to_hit_modifier"] if details.get("weapon") else None

    def has_facings(self, unit: Unit) -> bool:
        facings = self._game[UnitTypes].profile(unit).facings
        return super().has_facings(unit) if facings is None else facings

    def weapons_of(self, unit: Unit, weapons: tuple[Weapon, ...]) -> tuple[Weapon, ...]:
        return weapons or self._game[UnitTypes].profile(unit).weapons

    def move_allowance(self, situation: Situation, unit: Unit, allowance: float | None) -> float | None:
        for part in self._parts:
            allowance = part.move_allowance(unit, allowance)
        return allowance

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        return self._owners[action].act(situation, action, arguments, dice)

    def preview(self, situation: Situation, action: str, arguments: Arguments) -> Outcome:
        try:
            return self._owners[action].preview(situation, action, arguments)
        except DiceWanted as wanted:
            return Outcome(f"Needs {wanted}.")

    def names_to_offer(self, situation: Situation, action: str) -> Mapping[str, Sequence[str]]:
        return self._owners[action].names_to_offer(situation, action)

    def on_phase(self, situation: Situation, dice: Dice) -> Outcome:
        before = situation.board.units
        units = tuple(_lapsed(self._parts, situation, unit) for unit in before)
        lapses = tuple(Put(new) for old, new in zip(before, units, strict=True) if new != old)
        situation = replace(situation, board=replace(situation.board, units=units))
        return _joined((Outcome(changes=lapses), *(part.on_phase(situation, dice) for part in self._parts)))

    def on_move(self, situation: Situation, unit: Unit, before: Pose | None) -> Outcome:
        return _joined(part.on_move(situation, unit, before) for part in self._parts)

    def on_start_here(self, situation: Situation) -> Outcome:
        return _joined(part.on_start_here(situation) for part in self._parts)

    def notices(self, situation: Situation) -> list[Notice]:
        return [notice for part in self._parts for notice in part.notices(situation)]

    def figures(self, situation: Situation, selected: Unit | None) -> list[Figure]:
        return [figure for part in self._parts for figure in part.figures(situation, selected)]

    def remarks(self, situation: Situation, unit: Unit) -> list[str]:
        return [remark for part in self._parts for remark in part.remarks(situation, unit)]


def _lapsed(parts: Sequence[Part], situation: Situation, unit: Unit) -> Unit:
    for part in parts:
        unit = part.lapse(situation, unit)
    return unit


def _joined(outcomes: Iterable[Outcome]) -> Outcome:
    every = list(outcomes)
    return Outcome(
        " ".join(outcome.text for outcome in every if outcome.text),
        tuple(step for outcome in every for step in outcome.steps),
        tuple(change for outcome in every for change in outcome.changes),
    )
