"""`[spotting]`: Blinds and hidden units are spotted by an attempt, with dice against a target number."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

import numpy as np

from tabletop_ar.problems import Problem
from tabletop_ar.rules.audience import heard
from tabletop_ar.rules.blinds import deployment, held_units
from tabletop_ar.rules.contract import Action, Arguments, Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import EVERYONE, Change, Outcome, Remember, Step, refusal
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.profiles.weapons import parse_bands, weapons_fault
from tabletop_ar.rules.tables.dice.modifiers import Modifiers, bands_at
from tabletop_ar.rules.tables.dice.tally import Tally
from tabletop_ar.rules.tables.dice.target_number import Throw, chance_words, read_throw
from tabletop_ar.rules.tables.keys.conditions import Condition
from tabletop_ar.rules.tables.keys.reader import LONGEST, FileReader, length_key
from tabletop_ar.rules.tables.part import Part, is_own, starts_turn
from tabletop_ar.rules.tables.sight.observation import (
    Observation,
    Pair,
    SightTest,
    Terms,
    with_those_in_the_way,
)
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.figures import Figure, Ring
from tabletop_ar.table.pieces import BLIND, Unit
from tabletop_ar.table.pose import Flags
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.weapons import Band, Weapon

SPOT, LOOK_AROUND = "spot", "look-around"
_KEYS = (
    length_key("automatic_within", "An enemy in sight this near is spotted with no roll", 0.0, house=False),
    Field("attempts", "integer", "How many a unit may make in a turn", 1, least=1, most=100),
)
_ANY_RANGE = (Band("", LONGEST),)


@dataclass(frozen=True)
class Attempt:
    """What one unit needs to spot one enemy."""

    target: Unit
    needs: int
    chance: Fraction
    words: str


@dataclass(frozen=True)
class SpottingAttempts(Part):
    """The actions Spot and Look around. An enemy that is in the open needs neither."""

    phase: str
    throw: Throw
    modifiers: Modifiers
    reach: Weapon
    """The range bands, held as a weapon's are."""
    automatic_if: Condition | None
    """A target that fits is spotted with no roll, as one that has fired may be."""

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        if (section := reader.section("spotting")) is None:
            return None
        phase = reader.phase(section) or reader.observation_phase
        if reader.observation_phase not in ("", phase):
            learning = f'the sides learn nothing outside the observation_phase, "{reader.observation_phase}".'
            section.note("phase", f"{learning} Name that phase here, or leave this out.")
        reader.settings(section, "spotting", _KEYS)
        reach = Weapon("spotting", section.take("bands", _parse_bands, _ANY_RANGE))
        return cls(
            phase,
            read_throw(reader, section, "spotting", "What an attempt to spot needs before modifiers"),
            Modifiers.read(reader, section, "spotting", [reach]),
            reach,
            reader.condition_in_play(section, "automatic_if"),
        )

    def actions(self) -> Iterator[Action]:
        unit = Field("unit", "unit", "Who looks", required=True)
        target = Field("target", "unit", "An enemy Blind that is in sight", required=True, enemy=True)
        yield Action(SPOT, "Spot", "Roll to spot an enemy Blind, which is then deployed", (unit, target))
        yield Action(LOOK_AROUND, "Look around", "Roll once against every hidden enemy in sight", (unit,))

    def found_by(self, situation: Situation, side: str) -> frozenset[str]:
        """The ids of the hidden units that a side, or an ally, has found by a roll."""
        friends = situation.board.friends(side)
        return frozenset(key for friend in friends for key in situation.memory.get(self._key(friend), ()))

    def sight_test(self, observation: Observation) -> SightTest:
        return AttemptTest(observation, self)

    def on_phase(self, situation: Situation, dice: Dice) -> Outcome:
        """A new turn forgets the finds that a side has lost sight of."""
        changes = list(self._made.cleared(situation))
        for side in (side.name for side in situation.board.sides if starts_turn(situation)):
            found = situation.memory.get(self._key(side), ())
            kept = [key for key in found if key in situation.spotted.get(side, ())]
            changes.append(Remember(self._key(side), kept or None, (side,)))
        return Outcome(changes=tuple(changes))

    def figures(self, situation: Situation, selected: Unit | None) -> Iterator[Figure]:
        """While it is time to spot, a selected unit's bands."""
        if not (selected and selected.pose and self.phase == situation.phase and is_own(situation, selected)):
            return
        automatic = Band("no roll", self.game.options["spotting_automatic_within"])
        for band in (automatic, *self.reach.bands):
            if band.name and band.limit:
                ring = Ring(
                    selected.pose.at, band.limit, "guide", f"spot: {band.name} {situation.length(band.limit)}"
                )
                yield ring if self.game.centres else ring.from_edge_of(selected)

    def remarks(self, situation: Situation, unit: Unit) -> Iterator[str]:
        if is_own(situation, unit) and self._made.count(situation, unit):
            yield "has tried to spot"

    def preview(self, situation: Situation, action: str, arguments: Arguments) -> Outcome:
        unit, target = arguments["unit"], arguments.get("target")
        if wrong := self._wrong_units(situation, unit, target):
            return wrong
        refused = self._not_now(situation, unit)
        attempts = self._attempts(situation, unit, [target] if target else self._unfound(situation, unit))
        steps = tuple(step for attempt in attempts for step in attempt_steps(attempt))
        if target is None:
            return refused or Outcome(
                f"{unit.name} rolls once against every hidden enemy in its sight.", steps
            )
        found = (
            Outcome(steps[0].text, steps[:1], chance=attempts[0].chance)
            if attempts
            else _out_of_sight(unit, target)
        )
        return replace(refused or found, chance=found.chance, tells_range=True)

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        unit, target = arguments["unit"], arguments.get("target")
        if refused := self._wrong_units(situation, unit, target) or self._not_now(situation, unit):
            return refused
        attempts = self._attempts(situation, unit, [target] if target else self._unfound(situation, unit))
        if target and not attempts:
            return _out_of_sight(unit, target)
        if target and not attempts[0].chance:
            return refusal(
                f"{unit.name} cannot spot {target.name}: it {attempts[0].words}.", chance=Fraction(0)
            )
        # The dice are thrown even with nothing to find, or not throwing would tell as much.
        total = sum(dice.roll(self.throw.count, self.throw.sides, f"{unit.name} to spot"))
        found = [attempt.target for attempt in attempts if total >= attempt.needs]
        steps = [step for attempt in attempts for step in attempt_steps(attempt)]
        outcome = Outcome(
            steps=(*steps, Step("roll", f"{unit.name} rolls {total}.")),
            changes=(self._made.add(situation, unit),),
        )
        if target:
            outcome = replace(outcome, success=bool(found), chance=attempts[0].chance)
        if target and target.is_blind:
            return _with_blind(situation, outcome, unit, target)
        return self._with_finds(situation, outcome, unit, found, total)

    def attempts_among(self, observation: Observation, terms: Terms, among: Flags) -> dict[int, Attempt]:
        """By pair, what an attempt needs, for those of `among` that are within the bands."""
        bands = bands_at(self.reach, terms.measured)
        among = among & (bands < len(self.reach.bands))
        amounts = self.modifiers.with_weapon(
            self.modifiers.amounts(observation, terms, among), self.reach, bands
        )
        attempts = {}
        for pair in np.flatnonzero(among).tolist():
            own = amounts[:, pair].tolist()
            needs = self.throw.least_that_succeeds(self.game.options["spotting_needs"] - sum(own))
            words = self.throw.needs_words(needs) + self.modifiers.words(own)
            target = observation.units[terms.lines.targets[pair]]
            attempts[pair] = Attempt(target, needs, self.throw.chance(needs), words)
        return attempts

    @property
    def _made(self) -> Tally:
        return Tally(self.game.file.name, "attempts")

    def _key(self, side: str) -> str:
        return f"{self.game.file.name}.found.{side}"

    def _wrong_units(self, situation: Situation, unit: Unit, target: Unit | None) -> Outcome | None:
        if absent := [u.name for u in (unit, target) if u and not situation.board.on_table(u)]:
            return refusal(f"{absent[0]} is not on the table. Place it first.", "measurement")
        if target and not situation.board.enemies(unit.side, target.side):
            return refusal(f"{target.name} is not an enemy of {unit.name}.")
        if target and not (target.is_blind or target.hidden):
            return refusal(f"{target.name} is in the open, so it is seen with no roll.")
        return None

    def _not_now(self, situation: Situation, unit: Unit) -> Outcome | None:
        if self.phase and situation.phase != self.phase:
            return refusal(f"Units spot in the {self.phase} Phase, and this is the {situation.phase} Phase.")
        if self._made.count(situation, unit) >= (most := self.game.options["spotting_attempts"]):
            return refusal(f"{unit.name} has made its {counted(most, 'attempt')} this turn.")
        return None

    def _unfound(self, situation: Situation, unit: Unit) -> list[Unit]:
        board, spotted = situation.board, situation.spotted.get(unit.side, ())
        hidden = (other for other in board.standing if other.hidden and other.id not in spotted)
        return [other for other in hidden if board.enemies(unit.side, other.side)]

    def _attempts(self, situation: Situation, unit: Unit, targets: Sequence[Unit]) -> list[Attempt]:
        """A Blind counts as its marker alone, so that what is needed tells nothing of what it holds."""
        observation = Observation(
            self.game, situation, with_those_in_the_way(self.game, situation, unit, *targets)
        )
        lines = observation.lines(np.zeros(len(targets), np.intp), np.arange(1, len(targets) + 1))
        terms = observation.terms_for(lines, [t for t in observation.tests if not isinstance(t, AttemptTest)])
        return list(self.attempts_among(observation, terms, terms.spotted).values())

    def _with_finds(
        self, situation: Situation, outcome: Outcome, unit: Unit, found: list[Unit], total: int
    ) -> Outcome:
        """The side hears only its roll. What it has found comes to it as any sighting does."""
        looks = f"{unit.name} looks for hidden enemies, and rolls {total}."
        changes: list[Change] = []
        if found:
            key = self._key(unit.side)
            known = dict.fromkeys((*situation.memory.get(key, ()), *(each.id for each in found)))
            changes.append(Remember(key, list(known), (unit.side,)))
        return replace(
            outcome,
            text=looks + (f" It finds {listed(each.name for each in found)}." if found else ""),
            changes=(*outcome.changes, *changes),
            told={unit.side: looks},
        )


class AttemptTest(SightTest):
    """Keeps a hidden unit unspotted until a roll has found it, or it needs none."""

    def __init__(self, observation: Observation, part: SpottingAttempts) -> None:
        super().__init__(observation)
        self._part, units, situation = part, observation.units, self.situation
        unknown = np.array([unit.hidden for unit in units], bool)
        if part.automatic_if:
            traits = zip(self.game.traits(situation, units), units, strict=True)
            unknown &= ~np.array([part.automatic_if.fits(own, unit.counters) for own, unit in traits], bool)
        sides = sorted({unit.side for unit in units})
        finds = (part.found_by(situation, side) for side in sides)
        found = np.array([[unit.id in each for unit in units] for each in finds], bool)
        self._unfound = unknown & ~found.reshape(len(sides), len(units))
        """By side and unit."""
        self._side = np.array([sides.index(unit.side) for unit in units], np.intp)
        self._in_blinds = {key for blind in situation.board.units for key in blind.holds}

    def apply(self, terms: Terms) -> None:
        lines, within = terms.lines, self.options["spotting_automatic_within"]
        unfound = self._unfound[self._side[lines.observers], lines.targets]
        terms.noted["needs_roll"] = needs_roll = unfound & (terms.measured > within + SLACK) & terms.spotted
        terms.ruled_out |= needs_roll

    def doubts(self, terms: Terms) -> Mapping[str, Flags]:
        return {
            "the range": np.abs(terms.measured - self.options["spotting_automatic_within"])
            <= terms.lines.error
        }

    def steps(self, pair: Pair) -> Iterator[Step]:
        terms, name = pair.terms, pair.target.name
        if not pair.noted("needs_roll"):
            if pair.target.hidden and pair.spotted:
                near = (
                    terms.measured[pair.index]
                    <= (within := self.options["spotting_automatic_within"]) + SLACK
                )
                why = (
                    f"is within {self.situation.length(within, 2)}"
                    if near
                    else "has been found or given away"
                )
                yield Step("rule", f"{name} {why}, so it needs no roll.")
            return
        yield Step("rule", f"{name} is hidden, and is spotted only by a roll.")
        # An attempt on a Blind is made on its marker, whose type is not that of the unit judged here.
        tested = (word for one in self._part.modifiers.each if one.target for word in one.target.words)
        if pair.target.id in self._in_blinds or not {BLIND, *self.game.file.types}.isdisjoint(tested):
            return
        wanted = terms.noted["needs_roll"]
        attempts = terms.once("attempts", lambda: self._part.attempts_among(self.observation, terms, wanted))
        if pair.index in attempts:
            yield from attempt_steps(attempts[pair.index])


def attempt_steps(attempt: Attempt) -> tuple[Step, Step]:
    return (
        Step("rule", f"Spotting {attempt.target.name} {attempt.words}."),
        Step("rule", f"The chance is {chance_words(attempt.chance)}."),
    )


def _with_blind(situation: Situation, outcome: Outcome, unit: Unit, blind: Unit) -> Outcome:
    """Deploy a Blind that has been spotted. Its owner is not told of a hidden unit that looked."""
    text = f"{unit.name} {'spots' if outcome.success else 'fails to spot'} {blind.name}."
    if not outcome.success:
        return replace(outcome, text=text, told=heard(situation, text, unit))
    held = listed(each.name for each in held_units(situation.board, blind))
    shown = f"{blind.name} deploys: {held}." if held else f"{blind.name} was a dummy."
    told = heard(situation, text, unit)
    told[EVERYONE[0]] = f"{told.get(EVERYONE[0], '')} {shown}".lstrip()
    changes = (*outcome.changes, *deployment(situation.board, blind))
    return replace(outcome, text=f"{text} {shown}", changes=changes, told=told)


def _out_of_sight(unit: Unit, target: Unit) -> Outcome:
    return refusal(f"{target.name} is out of the sight of {unit.name}, or beyond its last band.")


def _parse_bands(written: object) -> tuple[Band, ...]:
    bands = parse_bands(written)
    if fault := weapons_fault([Weapon("spotting", bands)]):
        raise Problem(fault)
    return bands
