"""`[roll]`: near the limit of a spotting range, a d6 decides."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Outcome, Remember, Step
from tabletop_ar.rules.tables.keys.reader import FileReader, flag_key
from tabletop_ar.rules.tables.part import Part, starts_turn
from tabletop_ar.rules.tables.sight.observation import Observation, Pair, SightTest, Terms
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.ranges import SLACK

_KEYS = (
    flag_key("near_limit", "Near a limit a d6 decides, once for each pair in a turn", False),
    Field("within", "number", "How near, in per cent of the limit", 10.0, least=0, most=100, house=True),
    Field("needs", "integer", "The least face that spots", 4, least=1, most=6, house=True),
)
_NAMED_ROLLS = 6
"""As many pairs as fit in a request for dice."""


@dataclass(frozen=True)
class NearLimitRoll(Part):
    """Rolls once a turn, in the observation phase, for each pair that is near its limit."""

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        if (section := reader.section("roll")) is None:
            return None
        reader.settings(section, "roll", _KEYS)
        if "observation_phase" not in reader.top.values:
            section.note("", "the dice are rolled in the observation_phase. Name one at the top.")
        return cls()

    def memory_key(self, side: str = "") -> str:
        """Where the rolls that a side may know of are kept; with no side, the referee's alone."""
        return f"{self.game.file.name}.rolls.{side}"

    def sight_test(self, observation: Observation) -> SightTest | None:
        return NearLimitTest(observation, self) if self.game.options["roll_near_limit"] else None

    def on_phase(self, situation: Situation, dice: Dice) -> Outcome:
        old = [key for key in situation.memory if key.startswith(self.memory_key())]
        forgotten = tuple(Remember(key, None) for key in old if starts_turn(situation))
        if situation.phase != self.game.file.observation_phase or not self.game.options["roll_near_limit"]:
            return Outcome(changes=forgotten)
        rolled = self._roll(self._pairs_near_limit(replace(situation, memory={})), dice)
        return replace(rolled, changes=(*forgotten, *rolled.changes))

    def _pairs_near_limit(self, situation: Situation) -> list[tuple[Unit, Unit]]:
        board, units = situation.board, situation.board.standing
        friends = {side: board.friends(side) for side in {unit.side for unit in units}}
        hostile = np.array([[other.side not in friends[one.side] for other in units] for one in units], bool)
        observers, targets = np.nonzero(hostile.reshape(len(units), len(units)))
        observation = Observation(self.game, situation, units)
        near = observation.terms_for(observation.lines(observers, targets)).noted["near_limit"]
        return [(units[one], units[other]) for one, other in zip(observers[near], targets[near], strict=True)]

    def _roll(self, pairs: list[tuple[Unit, Unit]], dice: Dice) -> Outcome:
        if not pairs:
            return Outcome()
        needs, within = self.game.options["roll_needs"], self.game.options["roll_within"]
        order = "; ".join(f"{one.name} on {other.name}" for one, other in pairs[:_NAMED_ROLLS])
        more = "; …" * (len(pairs) > _NAMED_ROLLS)
        faces = dice.roll(len(pairs), 6, f"spotting near a limit ({order}{more})")
        steps = [Step("house", f"Within {within:g}% of a limit, {needs} or more spots.")]
        by_side: dict[str, list[list[Any]]] = {}
        for (observer, target), face in zip(pairs, faces, strict=True):
            result = "spots" if face >= needs else "does not spot"
            steps.append(Step("roll", f"{observer.name} rolls {face} and {result} {target.name}."))
            # A side that learnt of a failed roll would know that something is there.
            side = observer.side if face >= needs or not target.hidden else ""
            by_side.setdefault(side, []).append([observer.id, target.id, face])
        return Outcome(
            f"Rolled near a limit: {sum(face >= needs for face in faces)} of {len(faces)} spotted.",
            tuple(steps),
            tuple(
                Remember(self.memory_key(side), rolls, (side,) if side else ())
                for side, rolls in by_side.items()
            ),
        )


class NearLimitTest(SightTest):
    """Lets this turn's dice decide the pairs that only the range is left to decide, and narrowly."""

    def __init__(self, observation: Observation, part: NearLimitRoll) -> None:
        super().__init__(observation)
        index = {unit.id: number for number, unit in enumerate(observation.units)}
        self._faces: dict[tuple[int, int], int] = {
            (index[observer], index[target]): face
            for key, rolls in self.situation.memory.items()
            if key.startswith(part.memory_key())
            for observer, target, face in rolls
            if observer in index and target in index
        }

    def apply(self, terms: Terms) -> None:
        lines, limit = terms.lines, np.where(np.isfinite(terms.limit), terms.limit, 0.0)
        share = np.maximum(
            terms.counted / np.maximum(terms.entry, SLACK), terms.measured / np.maximum(terms.cap, SLACK)
        )
        near = np.abs(share - 1) * limit <= limit * self.options["roll_within"] / 100 + SLACK
        near &= ~(terms.blocked | terms.ruled_out | terms.contact) & (limit > 0)
        face = np.zeros(len(near), np.intp)
        for index in np.flatnonzero(near).tolist() if self._faces else ():
            face[index] = self._faces.get((int(lines.observers[index]), int(lines.targets[index])), 0)
        terms.noted |= {"near_limit": near, "face": face}
        terms.rolled, terms.passed = face > 0, face >= self.options["roll_needs"]

    def steps(self, pair: Pair) -> Iterator[Step]:
        if face := pair.noted("face"):
            yield Step("house", f"Within {self.options['roll_within']:g}% of the limit, a die decides.")
            yield Step("roll", f"It showed {face}, needing {self.options['roll_needs']} or more.")
        elif pair.noted("near_limit"):
            yield Step("house", "This is near the limit, so a die decides when the units next observe.")
