"""The units that have changed since verdicts were last judged, and the pairs that this can affect."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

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
    screened_by: NDArray[np.int32] | None = None
    """As in the verdicts from before the change."""

    def own_pairs(self) -> Flags:
        """The pairs in which a changed unit is the observer or the target."""
        return self.changed[:, None] | self.changed

    def pairs_still_screened(self) -> Flags:
        """The pairs that one obstacle hid all by itself, where that obstacle has not changed."""
        if self.screened_by is None:
            return np.zeros((len(self.now),) * 2, bool)
        return np.concatenate([[False], ~self.changed, [True]])[self.screened_by]

    def pairs_looking_past(self, from_centres: bool = False, among: Flags | None = None) -> Flags:
        """The pairs whose sight a changed unit could block, where it was or where it is.

        It allows for each unit's position error, and for a line to any part of the target from any part of
        the observer, or with `from_centres` from its centre only. Pairs outside `among` may be left out.
        """
        rows = np.flatnonzero(self.changed).tolist()
        blockers = [unit for row in rows for unit in (self.before[row], self.now[row]) if may_block(unit)]
        passing = np.full((len(self.now),) * 2, len(blockers) > _MOST_TRACED)
        if not blockers or passing.all():
            return passing
        x, y, reach = _circles(self.now)
        eye, target = np.nonzero(~passing if among is None else among)
        run_x, run_y, x, y = x[target] - x[eye], y[target] - y[eye], x[eye], y[eye]
        length_squared = np.maximum(run_x**2 + run_y**2, SLACK**2)
        length = np.sqrt(length_squared)
        start = (np.array([unit.error for unit in self.now]) if from_centres else reach)[eye]
        reach, found = reach[target], np.zeros(len(eye), bool)
        widest = np.maximum(start, reach)
        # Lines that graze a target's sides are wider apart than it is by the time they are abreast of it.
        widening = np.maximum(reach - start, 0) * (1 + 4 * reach**2 / length_squared)
        for at_x, at_y, radius in _circles(tuple(blockers)).T:
            to_x, to_y = at_x - x, at_y - y
            along = np.clip((to_x * run_x + to_y * run_y) / length_squared, 0, 1)
            half_width = np.minimum(start + (along + (radius + reach) / length) * widening, widest)
            apart_squared = (to_x - along * run_x) ** 2 + (to_y - along * run_y) ** 2
            found |= apart_squared <= (half_width + radius + SLACK) ** 2
        passing[eye[found], target[found]] = True
        return passing


def _circles(units: tuple[Unit, ...]) -> Floats:
    """Rows of x, y and radius, for circles that hold the bases wherever their errors could put them."""
    circles = [
        (*unit.pose.at, np.hypot(unit.base.width, 0 if unit.base.round else unit.base.depth) / 2 + unit.error)
        for unit in units
        if unit.pose
    ]
    return np.array(circles, float).T
