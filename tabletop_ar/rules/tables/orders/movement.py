"""`[movement]`: sets a status on each unit that has moved this turn."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.moving import was_set_down
from tabletop_ar.rules.outcomes import Outcome, Put
from tabletop_ar.rules.tables.keys.reader import FileReader, length_key
from tabletop_ar.rules.tables.part import Part, starts_turn
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose
from tabletop_ar.table.ranges import SLACK

_DISTANCE = length_key("distance", "A unit further than this from where it began the turn is moving", 0.25)


@dataclass(frozen=True)
class MovingStatus(Part):
    """Sets the moving status once a unit has moved, and clears it if it is put back."""

    status: str

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        if (section := reader.section("movement")) is None:
            return None
        reader.settings(section, "movement", (_DISTANCE,))
        return cls(reader.status(section))

    def lapse(self, situation: Situation, unit: Unit) -> Unit:
        return replace(unit, status=unit.status - {self.status}) if starts_turn(situation) else unit

    def on_move(self, situation: Situation, unit: Unit, before: Pose | None) -> Outcome:
        if self.status in situation.called.get(unit.id, ()):
            return Outcome()
        statuses = unit.status
        if self._moved(situation, unit, unit.pose):
            statuses |= {self.status}
        elif self._moved(situation, unit, before) and not was_set_down(situation, unit):
            # Only putting a unit back clears it: a nudge must not undo a status that the scenario gave.
            statuses -= {self.status}
        return Outcome(changes=(Put(replace(unit, status=statuses)),) if statuses != unit.status else ())

    def on_start_here(self, situation: Situation) -> Outcome:
        """Clear the moving statuses that deployment set."""
        return Outcome(
            changes=tuple(
                Put(replace(unit, status=unit.status - {self.status}))
                for unit in situation.board.units
                if self.status in unit.status and self.status not in situation.called.get(unit.id, ())
            )
        )

    def remarks(self, situation: Situation, unit: Unit) -> Iterator[str]:
        if distance := self._moved(situation, unit, unit.pose):
            yield f"moved {situation.length(distance)} this turn"

    def _moved(self, situation: Situation, unit: Unit, pose: Pose | None) -> float:
        """How far `pose` is from where the unit began the turn; nought if that is too little to count."""
        if (start := situation.turn_start.get(unit.id)) is None or pose is None:
            return 0.0
        distance = math.dist(start.at, pose.at)
        return distance if distance > self.game.options["movement_distance"] + SLACK else 0.0
