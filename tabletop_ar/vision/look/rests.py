"""Choosing the frames that are worth comparing: those in which the table has just come to rest."""

import math
from typing import cast

import cv2
import numpy as np

from tabletop_ar.table.pose import Flags, Floats, Point
from tabletop_ar.vision.registration.model import Registration

# Ground counts as calm only this many cells from any motion. Less will do here, since arms are traced anyway.
_NARROWED_CELLS = 2
# With something still moving, the rest of the table is judged once no more of it has calmed for this long,
_LULL_SECONDS = 0.4
# or after this long in any case, but no more often than the last.
_LONGEST_WAIT, _SHORTEST_WAIT = 3.0, 1.0
# A change too faint to show as motion is noticed within this long.
_ROUTINE_SECONDS = 1.5


class RestWatcher:
    """Follows the motion over the table, on the cells of the picture's thumbnail."""

    def __init__(self, registration: Registration, table: Point, cell: int, shape: tuple[int, ...]) -> None:
        self._cell = cell
        outline = registration.image_from_table(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * table) / cell
        inside = np.zeros(shape, np.uint8)
        cv2.fillConvexPoly(inside, np.round(np.clip(outline, -1e4, 1e4)).astype(np.int32), 1)
        self._table = inside > 0
        self.moving: Flags = np.zeros(shape, bool)
        self.still = False
        """Nothing is moving over the table."""
        self._stirred = self._table.copy()
        """Cells that have moved since they were last judged."""
        self._calmed, self._calmed_at = 0, -math.inf
        self._judged_at: float | None = None
        self._calm_at = np.zeros(shape)

    def update(self, calm: Flags, now: float) -> None:
        side = 2 * _NARROWED_CELLS + 1
        self.moving = cast(
            Flags, cv2.erode((~calm).view(np.uint8), np.ones((side, side), np.uint8)).view(bool)
        )
        over = self.moving & self._table
        self.still = not over.any()
        self._stirred |= over
        if self._judged_at is None:
            self._judged_at = self._calm_at[:] = now
        np.copyto(self._calm_at, now, where=~over)
        calmed = int(np.count_nonzero(self._stirred & ~over))
        if abs(calmed - self._calmed) > 0.05 * self._calmed or not calmed:
            self._calmed, self._calmed_at = calmed, now

    def is_due(self, now: float, routine: bool) -> bool:
        """Whether to judge this frame. With `routine`, now and then even if nothing has moved."""
        waited = now - (now if self._judged_at is None else self._judged_at)
        if self.still:
            return self._calmed > 0 or (routine and waited >= _ROUTINE_SECONDS)
        lull = now - self._calmed_at >= _LULL_SECONDS and waited >= _SHORTEST_WAIT
        return self._calmed > 0 and (lull or waited >= _LONGEST_WAIT)

    def mark_judged(self, now: float) -> None:
        self._stirred &= self.moving
        self._judged_at, self._calmed = now, 0

    def stirred(self, pixels: Floats) -> Flags:
        """Whether anything has moved at each pixel of the whole picture since it was last judged."""
        return cast(Flags, self._stirred[self._cells(pixels)])

    def seconds_moving(self, pixels: Floats, now: float) -> Floats:
        """For how long something has been moving without a break at each pixel."""
        return cast(Floats, now - self._calm_at[self._cells(pixels)])

    def _cells(self, pixels: Floats) -> tuple[np.ndarray, np.ndarray]:
        columns, rows = (
            np.clip(pixels // self._cell, 0, np.subtract(self._table.shape[::-1], 1)).astype(int).T
        )
        return rows, columns
