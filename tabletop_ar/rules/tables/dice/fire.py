"""`[fire]`: the Fire action. With `needs`, a shot is rolled for; without, it is only declared."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.audience import knows
from tabletop_ar.rules.contract import Action, Arguments, Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field, plain_word
from tabletop_ar.rules.outcomes import Change, Choice, Notice, Outcome, Put, Step, refusal
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.tables.dice.modifiers import Modifiers, checked_weapon_name
from tabletop_ar.rules.tables.dice.shots import Shot, Shots, ShotTest, ToHit, band_in_doubt, weapons_fired_by
from tabletop_ar.rules.tables.dice.tally import Tally
from tabletop_ar.rules.tables.dice.target_number import read_throw
from tabletop_ar.rules.tables.keys.conditions import Condition
from tabletop_ar.rules.tables.keys.counters import counter_steps, read_counter_changes, with_counters_added
from tabletop_ar.rules.tables.keys.reader import FileReader, flag_key
from tabletop_ar.rules.tables.orders.watching import UNIT, only_a_marker
from tabletop_ar.rules.tables.part import Part, is_own, own_units
from tabletop_ar.rules.tables.sight.blocking import Sight
from tabletop_ar.rules.tables.sight.observation import Observation, SightTest, with_those_in_the_way
from tabletop_ar.rules.tables.unit_types import UnitTypes
from tabletop_ar.rules.wording import length_against, names
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.ranges import range_between
from tabletop_ar.text_files.document import Section

_CLEARS = flag_key("clears", "Firing clears by itself once it has been observed", True)
_ONCE = flag_key("once_a_turn", "A unit fires only once in a turn", True, house=False)
_FOR_DICE = ("needs", "dice", "modifiers", "shots", "each_hit", "always", "never")
_MOST_SHOTS = 50


@dataclass(frozen=True)
class Fire(Part):
    """The Fire action."""

    phase: str
    """Empty means any."""
    status: str
    """Set on a unit that fires. Empty only if there are dice."""
    to_hit: ToHit | None
    each_hit: dict[str, int]
    """Added to the target's counters."""
    casualty_if: Condition | None
    """The referee is asked whether to remove a unit that fits."""

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        if (section := reader.section("fire")) is None:
            return None
        has_dice = bool([key for key in _FOR_DICE if section.has(key)])  # asks for all, for "did you mean"
        reader.settings(section, "fire", (_CLEARS, _ONCE) if has_dice else (_CLEARS,))
        return cls(
            reader.phase(section),
            reader.status(section, required=not has_dice),
            _to_hit(reader, section) if has_dice else None,
            read_counter_changes(reader, section, "each_hit"),
            reader.condition_in_play(section, "casualty_if"),
        )

    def actions(self) -> Iterator[Action]:
        target = Field("target", "unit", "An enemy that its side has spotted", required=True, enemy=True)
        if self.to_hit is None:
            yield Action("fire", "Fire", "Fire at a spotted enemy, and be easier to spot", (UNIT, target))
        else:
            weapon = Field("weapon", "text", "Left out, the one that can expect the most hits")
            yield Action("fire", "Fire", "Roll to hit an enemy that is in sight", (UNIT, target, weapon))

    def names_to_offer(self, situation: Situation, action: str) -> Mapping[str, Sequence[str]]:
        weapons = (
            w for unit in own_units(situation) for w in self.game.system.weapons_of(unit, unit.weapons)
        )
        return {"weapon": ["", *sorted({weapon.name for weapon in weapons})]} if self.to_hit else {}

    def sight_test(self, observation: Observation) -> SightTest | None:
        return ShotTest(observation, self.to_hit) if self.to_hit else None

    def lapse(self, situation: Situation, unit: Unit) -> Unit:
        observation, index = self.game.file.observation_phase, situation.phases.index(situation.phase)
        observed = situation.phases[index - 1] == observation if observation else index == 0
        clears = observed and self.game.options["fire_clears"]
        return replace(unit, status=unit.status - {self.status}) if clears else unit

    def on_phase(self, situation: Situation, dice: Dice) -> Outcome:
        return Outcome(changes=self._fired.cleared(situation))

    def notices(self, situation: Situation) -> Iterator[Notice]:
        own = own_units(situation) if self.casualty_if else []
        for unit, traits in zip(own, self.game.traits(situation, own) if own else (), strict=True):
            if self.casualty_if and self.casualty_if.fits(traits, unit.counters):
                remove = Choice("Casualty", "casualty", {"unit": unit.id})
                yield Notice(f"{unit.name} is out of the fight.", unit.id, (remove,))

    def remarks(self, situation: Situation, unit: Unit) -> Iterator[str]:
        if not self.status and is_own(situation, unit) and self._fired.count(situation, unit):
            yield "has fired"

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        unit, target = arguments["unit"], arguments["target"]
        if refused := self._refusal(situation, unit, target):
            return refused
        if self.to_hit is None:
            return self._declared(situation, unit, target)
        shot, aim = self._aim(situation, self.to_hit, unit, target, arguments["weapon"] or "")
        return self._rolled(situation, self.to_hit, arguments, shot, aim, dice) if shot else aim

    def preview(self, situation: Situation, action: str, arguments: Arguments) -> Outcome:
        unit, target, board = arguments["unit"], arguments["target"], situation.board
        refused = self._refusal(situation, unit, target)
        known = knows(situation, unit.side, target) and board.enemies(unit.side, target.side)
        if not (self.to_hit and known and all(board.on_table(u) and not u.is_blind for u in (unit, target))):
            return refused or self.act(situation, action, arguments, Dice())
        _, aim = self._aim(situation, self.to_hit, unit, target, arguments["weapon"] or "")
        return replace(refused or aim, chance=aim.chance, tells_range=True)

    @property
    def _fired(self) -> Tally:
        return Tally(self.game.file.name, "fired")

    def _refusal(self, situation: Situation, unit: Unit, target: Unit) -> Outcome | None:
        board = situation.board
        if unit.is_blind:
            return only_a_marker(unit)
        if self.phase and situation.phase != self.phase:
            return refusal(f"Units fire in the {self.phase} Phase, and this is the {situation.phase} Phase.")
        if not board.enemies(unit.side, target.side):
            return refusal(f"{target.name} is not an enemy of {unit.name}.")
        if reason := next(filter(None, (part.bars_fire(unit) for part in self.game.parts)), ""):
            return refusal(reason)
        if self.game.options.get("fire_once_a_turn") and self._fired.count(situation, unit):
            return refusal(f"{unit.name} has already fired this turn.")
        if target.id not in situation.spotted.get(unit.side, ()):
            return refusal(f"{unit.side} has not spotted {target.name} this turn, so it cannot be targeted.")
        if absent := [piece.name for piece in (unit, target) if not board.on_table(piece)]:
            return refusal(f"{absent[0]} is not on the table. Place it first.", "measurement")
        if self.to_hit and target.is_blind:
            return refusal(f"{target.name} is only a marker. Deploy it, and fire at one of its units.")
        return None

    def _declared(self, situation: Situation, unit: Unit, target: Unit) -> Outcome:
        inches = range_between(unit, target, self.game.centres)
        steps = [
            Step("rule", f"{unit.side} has spotted {target.name}, so it may be targeted."),
            Step("measurement", f"The range is {situation.length(inches)}."),
        ]
        line = (
            Observation(self.game, situation, (unit, target)).lines(np.array([0]), np.array([1])).in_full()[0]
        )
        if self.game.options["sight"] == "centres" and (solid := self.game[Sight].blockers(line)):
            steps.append(
                Step("measurement", f"{unit.name}'s own line is blocked by {names(solid)}: no direct fire.")
            )
        steps.append(Step("house", f"{unit.name} counts as {self.status} when it is next observed."))
        text = f"{unit.name} fires at {target.name}."
        return Outcome(
            text,
            tuple(steps),
            (Put(replace(unit, status=unit.status | {self.status})),),
            told=_told(situation, unit, target, text, f"{target.name} comes under fire."),
            details={"range": round(inches, 3)},
        )

    def _aim(
        self, situation: Situation, to_hit: ToHit, unit: Unit, target: Unit, only: str
    ) -> tuple[Shot | None, Outcome]:
        """The shot with what it needs, or else None with a refusal."""
        observation = Observation(
            self.game, situation, with_those_in_the_way(self.game, situation, unit, target)
        )
        terms = observation.terms_for(observation.lines(np.array([0]), np.array([1])))
        weapons = [weapon.name for weapon in weapons_fired_by(observation, to_hit, unit)]
        if not weapons:
            return None, refusal(f"{unit.name} has no weapon.")
        if only and plain_word(only) not in map(plain_word, weapons):
            return None, refusal(f'{unit.name} has no "{only[:60]}". {suggestion(only[:60], weapons)}')
        if (call := situation.calls.get((unit.id, target.id))) is not None:
            terms.overrule(call)
        if not terms.spotted[0]:
            return None, refusal(f"{unit.name} cannot see {target.name} itself.")
        inches, shot = float(terms.measured[0]), Shots(observation, terms, to_hit, only).shot(0)
        if shot is None:
            reach = f"the {only}" if only else "any weapon"
            return None, refusal(f"{target.name} is not within the range of {reach} of {unit.name}.")
        shown = length_against(situation, inches, *(band.limit for band in shot.weapon.bands))
        text = f"{unit.name} at {target.name} {shot.words}."
        if not shot.chance:
            return None, refusal(f"{text} It cannot hit.", chance=shot.chance)
        steps = (
            Step("rule", text),
            Step("measurement", f"The range is {shown}, for the {shot.weapon.name}."),
            shot.steps[1],
            *band_in_doubt(observation, terms, 0, shot.weapon),
        )
        details = {"range": round(inches, 3), "weapon": shot.weapon.name, "to_hit": shot.needs}
        return shot, Outcome(text, steps, chance=shot.chance_of_a_hit, details=details)

    def _rolled(
        self, situation: Situation, to_hit: ToHit, arguments: Arguments, shot: Shot, aim: Outcome, dice: Dice
    ) -> Outcome:
        unit, target, throw = arguments["unit"], arguments["target"], to_hit.throw
        faces = dice.roll(shot.count * throw.count, throw.sides, f"{unit.name} ({shot.needs}+)", pooled=True)
        totals = throw.totals(faces)
        hits = sum(total >= shot.needs for total in totals)
        result = counted(hits, "hit") if hits else "no hit"
        # The range and the chance have been shown already, and would make a squad's volley too long to read.
        needs, _range, _chance, *doubts = aim.steps
        steps = [needs, *doubts, Step("roll", f"{unit.name} rolls {', '.join(map(str, totals))}: {result}.")]
        changes: list[Change] = [self._fired.add(situation, unit)]
        if self.status:
            changes.append(Put(replace(unit, status=unit.status | {self.status})))
        if hits and self.each_hit:
            changes.append(Put(struck := with_counters_added(target, self.each_hit, hits)))
            steps += counter_steps(target, struck)
        text = f"{unit.name} fires at {target.name}: {result}."
        return replace(
            aim,
            text=text,
            steps=tuple(steps),
            changes=tuple(changes),
            success=hits > 0,
            # The modifiers are left out: they could tell of a secret order or a hidden leader.
            told=_told(situation, unit, target, text, f"{target.name} comes under fire: {result}."),
            details={**aim.details, "hits": hits},
        )


def _told(situation: Situation, unit: Unit, target: Unit, in_full: str, of_target: str) -> dict[str, str]:
    return {
        side.name: in_full if knows(situation, side.name, unit) else of_target
        for side in situation.board.sides
        if knows(situation, side.name, target)
    }


def _to_hit(reader: FileReader, section: Section) -> ToHit:
    types = reader.part(UnitTypes)
    weapons = types.weapons if types else []
    count = Field("shots", "integer", least=1, most=_MOST_SHOTS)

    def parse_shots(written: object) -> dict[str, int]:
        if not isinstance(written, dict):
            raise Problem('this is not a table. Write it as { "Machine gun" = 3 }.')
        known = [weapon.name for weapon in weapons]
        return {checked_weapon_name(name, known): count.parse(shots) for name, shots in written.items()}

    return ToHit(
        read_throw(reader, section, "fire", "What a shot needs before modifiers"),
        Modifiers.read(reader, section, "fire", weapons),
        section.take("shots", parse_shots, {}),
        needs_a_weapon=bool(weapons),
    )
