"""The units that have changed since verdicts were last judged, and the pairs that this can affect."""

from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.table.ranges import SLACK

_MOST_TRACED = 16
"""Places of changed units. Beyond this, tracing saves little, so all pairs are judged again."""


def may_block(unit: Unit) -> bool:
    """Whether a unit may stand in the way of others' sight.

    A hidden one never does, since that would betray it. Nor does an imagined target, which has no side.
    """
    return not unit.hidden and bool(unit.side)


@dataclass(frozen=True)
class ChangedUnits:
    """The same standing units before and after a change. Pairs are square arrays, by observer and target."""

    before: tuple[Unit, ...]
    now: tuple[Unit, ...]
    changed: Flags
    """For each unit, whether it has changed in any way, or the system's memory of it has."""

    def own_pairs(self) -> Flags:
        """The pairs in which a changed unit is the observer or the target."""
        return self.changed[:, None] | self.changed

    def pairs_looking_past(self) -> Flags:
        """The pairs whose sight a changed unit could block, where it was or where it is.

        It allows for a line between any parts of the two bases, and for each unit's position error.
        """
        rows = np.flatnonzero(self.changed).tolist()
        blockers = [unit for row in rows for unit in (self.before[row], self.now[row]) if may_block(unit)]
        passing = np.full((len(self.now),) * 2, len(blockers) > _MOST_TRACED)
        if not blockers or passing.all():
            return passing
        x, y, reach = _circles(self.now)
        run_x, run_y = x - x[:, None], y - y[:, None]
        length_squared = np.maximum(run_x**2 + run_y**2, SLACK**2)
        half_width = np.maximum(reach[:, None], reach)
        for at_x, at_y, radius in _circles(tuple(blockers)).T:
            to_x, to_y = (at_x - x)[:, None], (at_y - y)[:, None]
            along = np.clip((to_x * run_x + to_y * run_y) / length_squared, 0, 1)
            passing |= np.hypot(to_x - along * run_x, to_y - along * run_y) <= half_width + radius + SLACK
        return passing


def _circles(units: tuple[Unit, ...]) -> Floats:
    """Rows of x, y and radius, for circles that hold the bases wherever their errors could put them."""
    circles = [
        (*unit.pose.at, np.hypot(unit.base.width, unit.base.depth) / 2 + unit.error)
        for unit in units
        if unit.pose
    ]
    return np.array(circles, float).T
