"""Choosing the frames that are worth comparing: those in which the table has just come to rest."""

import math
from typing import cast

import cv2
import numpy as np

from tabletop_ar.table.pose import Flags, Floats, Point
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Frame, Picture, Pixels

# Ground counts as calm only four cells from any motion. Less will do here, since arms are traced anyway.
_NARROWING = np.ones((5, 5), np.uint8)
# With something still moving, the rest of the table is judged once no more of it has calmed for this long.
_LULL_SECONDS, _SHORTEST_WAIT = 0.4, 1.0
# When hands have been busy for this long, the briefest pause will do; and after this long, none is needed.
_HASTY_SECONDS, _LONGEST_WAIT = 1.2, 2.0
# A change too faint to show as motion is noticed within this long.
_ROUTINE_SECONDS = 1.5
# Between two frames of a pause, under this share of the cells change by this many levels.
_PAUSE_SHARE, _PAUSE_LEVELS = 0.002, 12


class FirstPicture:
    """Picks the picture to start from: the first at rest, or the stillest if hands are already busy."""

    def __init__(self, first: Frame) -> None:
        self.picture: Picture = first.picture
        self._last, self._least, self._began = first.picture.thumbnail(), math.inf, first.time

    def offer(self, frame: Frame) -> None:
        thumbnail = frame.picture.thumbnail()
        # A share of this keeps a picture from long ago from winning by a hair.
        self._least *= 1.01
        if thumbnail is not self._last and (change := cv2.norm(thumbnail, self._last)) <= self._least:
            self.picture, self._least = frame.picture, change
        self._last = thumbnail

    def has_waited(self, now: float) -> bool:
        return now - self._began >= _SHORTEST_WAIT


class RestWatcher:
    """Follows the motion over the table, on the cells of the picture's thumbnail."""

    def __init__(self, frame: Frame, registration: Registration, table: Point) -> None:
        self._cell, self._thumbnail = frame.picture.cell, frame.picture.thumbnail()
        shape = self._thumbnail.shape
        outline = registration.image_from_table(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * table)
        inside = np.zeros(shape, np.uint8)
        cv2.fillConvexPoly(inside, np.round(np.clip(outline / self._cell, -1e4, 1e4)).astype(np.int32), 1)
        self._table = inside > 0
        self.moving: Flags = np.zeros(shape, bool)
        self.still = False
        """Nothing is moving over the table."""
        self._stirred = self._table.copy()
        """Cells that have moved since they were last judged."""
        self._swept = np.zeros(shape, bool)
        """Cells that were judged while hands were still busy."""
        self._calmed, self._calmed_at = 0, frame.time
        self._turned_at = self._judged_at = self._busy_since = self._all_calm_at = frame.time
        self._calm_at = np.full(shape, frame.time)

    def update(self, frame: Frame, calm: Flags, hasty: bool) -> None:
        """With `hasty`, a brief pause between busy hands counts as rest."""
        now, last, self._thumbnail = frame.time, self._thumbnail, frame.picture.thumbnail()
        if self.still and calm.all() and not self.moving.any():
            self._busy_since = self._all_calm_at = now
            return
        self.moving = cast(Flags, cv2.erode((~calm).view(np.uint8), _NARROWING).view(bool))
        if hasty and now - self._busy_since >= _HASTY_SECONDS and self._is_paused(last):
            self.moving = np.zeros_like(self.moving)
        over = self.moving & self._table
        if self.still == over.any():
            self.still, self._turned_at = not self.still, now
        if self.still:
            self._busy_since = now
        self._stirred |= over
        np.copyto(self._calm_at, now, where=~over)
        calmed = int(np.count_nonzero(self._stirred & ~over))
        if abs(calmed - self._calmed) > 0.05 * self._calmed or not calmed:
            self._calmed, self._calmed_at = calmed, now

    def is_due(self, now: float, routine: bool) -> bool:
        """Whether to judge this frame. With `routine`, now and then even if nothing has moved."""
        if self.still:
            return self._calmed > 0 or (routine and now - self._judged_at >= _ROUTINE_SECONDS)
        waited = now - max(self._judged_at, self._busy_since)
        lull = now - self._calmed_at >= _LULL_SECONDS and waited >= _SHORTEST_WAIT
        return self._calmed > 0 and (lull or waited >= _LONGEST_WAIT)

    def seconds_as_it_is(self, now: float) -> float:
        """For how long the table has been still, or else not still."""
        return now - self._turned_at

    def mark_judged(self, now: float, wholly: bool) -> None:
        """Not `wholly` if something was left to be settled later."""
        self._swept = (self._swept | self._stirred) & (not (self.still and wholly))
        self._stirred &= self.moving
        self._judged_at, self._calmed = now, 0

    def stirred(self, pixels: Floats) -> Flags:
        """Whether anything has moved at each pixel of the whole picture since it was last judged."""
        return cast(Flags, self._stirred[self._cells(pixels)])

    def swept(self, pixels: Floats) -> Flags:
        """Likewise, but since the whole table was last judged at rest."""
        return cast(Flags, (self._stirred | self._swept)[self._cells(pixels)])

    def seconds_moving(self, pixels: Floats, now: float) -> Floats:
        """For how long something has been moving without a break at each pixel."""
        return cast(Floats, now - np.maximum(self._calm_at[self._cells(pixels)], self._all_calm_at))

    def _is_paused(self, last: Pixels) -> bool:
        changed = (cv2.absdiff(self._thumbnail, last) > _PAUSE_LEVELS) & self._table
        return bool(np.count_nonzero(changed) < _PAUSE_SHARE * np.count_nonzero(self._table))

    def _cells(self, pixels: Floats) -> tuple[np.ndarray, np.ndarray]:
        last = np.subtract(self._table.shape[::-1], 1)
        columns, rows = np.clip(pixels // self._cell, 0, last).astype(int).T
        return rows, columns
