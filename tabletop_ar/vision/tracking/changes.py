"""Finds where the picture is moving, and where it has come to rest looking different, on thumbnails."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.frames import Picture
from tabletop_ar.vision.tracking.thumbnails import Levels, LocalContrast, Tolerance

Region = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

# Five frames at the usual rate, however they jitter: longer than a hand's pause in mid-air, and too short
# to feel like lag.
SETTLE_SECONDS = 0.15
# Still ground is searched after this long even if it adjoins something that keeps moving.
_PATIENCE_SECONDS = 1.0
# A piece has not settled while anything moves within this many cells, about an inch and a half.
_CALM_CELLS = 4
# Changes within twice this many cells are parts of one thing: an arm shows only where it hides some detail.
_JOINED_CELLS = 3
# Thumbnails can be compared across a movement of the camera by up to this many cells.
_SLIGHT_CELLS = 1.5


@dataclass(frozen=True, eq=False)
class MotionMap:
    """When each part of a picture last moved."""

    times: Floats
    """For each cell of the thumbnail."""
    cell: int
    """Pixels across a cell."""

    def latest_in(self, region: Region) -> float:
        """When anything in a box of pixels last moved."""
        return float(self.times[_cells(region, self.cell)].max(initial=-math.inf))

    def latest_within(self, outline: Floats) -> float:
        """When anything inside a convex outline of pixels last moved."""
        inside = np.zeros(self.times.shape, np.uint8)
        cv2.fillConvexPoly(inside, (outline / self.cell).astype(np.int32), 1)
        return float(self.times[inside > 0].max(initial=-math.inf))


class ChangeDetector:
    """Compares each frame's thumbnail with the last few, and with the ground as it was last searched.

    At first all the ground is unsearched, and counts as having just moved.
    """

    def __init__(self, picture: Picture, now: float) -> None:
        self._size, self._cell, self._now = picture.size, picture.cell, now
        self._detail = self._resting = self._searched = LocalContrast.of(picture.thumbnail())
        self._tolerance = Tolerance()
        shape = self._detail.levels.shape
        self._moved_at = np.full(shape, now, float)
        self._to_search, self._calm = np.ones(shape, bool), np.zeros(shape, bool)
        self._undo = (self._resting, self._calm, np.zeros(0))
        """What the newest frame was compared with, which cells moved, and when those last moved before."""
        self.frame_gap = 0.0
        """Seconds between the last two frames."""

    def update(self, picture: Picture, now: float) -> None:
        """Take a new frame, and note which cells moved."""
        detail = LocalContrast.of(picture.thumbnail())
        self._tolerance = self._tolerance.after(detail, self._detail, self._searched)
        # Against the last few frames rather than the last one, so that a slow slide adds up.
        moving = self._tolerance.exceeded(detail, self._resting)
        self._undo = (self._resting, moving, self._moved_at[moving])
        self.frame_gap = now - self._now
        fading = 1 - math.exp((self._now - now) / SETTLE_SECONDS)
        faded = self._resting.levels + fading * (detail.levels - self._resting.levels)
        self._detail, self._resting, self._now = (
            detail,
            LocalContrast(np.where(moving, detail.levels, faded)),
            now,
        )
        self._moved_at[moving] = now
        self._calm = self._calm_for(SETTLE_SECONDS)

    @property
    def calm(self) -> Flags:
        """Which cells are at rest, with nothing moving near them."""
        return self._calm

    def motion(self) -> MotionMap:
        return MotionMap(self._moved_at.copy(), self._cell)

    @property
    def calm_share(self) -> float:
        """The share of the picture that is at rest."""
        return float(self._calm.mean())

    @property
    def changed_share(self) -> float:
        """The share of the picture's edges that are not as they were when last searched."""
        changed = Tolerance().exceeded(self._detail, self._searched)[self._searched.edges]
        return float(changed.mean()) if changed.size else 1.0

    def due(self) -> Flags:
        """The cells that have changed since they were searched, and come to rest."""
        changed = self._tolerance.exceeded(self._detail, self._searched)
        due = self._calm & changed
        if due.any() and not self._calm.all():
            # The middle of a sleeve looks still, but it is joined to edges that move.
            count, labels = cv2.connectedComponents(_grow(changed, _JOINED_CELLS).view(np.uint8))
            patches = np.asarray(labels, np.intp)
            restless = np.bincount(patches[changed & ~self._calm], minlength=count) > 0
            due &= ~restless[patches] | self._calm_for(_PATIENCE_SECONDS)
        return due | (self._calm & self._to_search)

    def regions(self, cells: Flags, margin: float) -> list[Region]:
        """Boxes that hold these cells and `margin` pixels round them."""
        grown = _grow(cells, math.ceil(margin / self._cell))
        boxes = cv2.connectedComponentsWithStats(grown.view(np.uint8))[2][1:, :4].tolist()
        cell, (width, height) = self._cell, self._size
        return [
            (x * cell, y * cell, min((x + across) * cell, width), min((y + down) * cell, height))
            for x, y, across, down in boxes
        ]

    def mark_searched(self, cells: Flags) -> None:
        """Take these cells, as they look now, for the ground to compare with."""
        # Their neighbours too, or those just short of a change would cross the line one by one.
        searched = _grow(cells, 1) & self._calm
        self._searched = LocalContrast(np.where(searched, self._detail.levels, self._searched.levels))
        self._to_search &= ~cells

    def search_again(self, region: Region | None = None) -> None:
        """Have this region, or everything, searched again once it is at rest."""
        self._to_search[_cells(region or (0, 0, *self._size), self._cell)] = True

    def allow_for_camera(self, homography: Floats) -> bool:
        """Take out of the newest frame's changes what the camera's own movement caused.

        `homography` takes pixels from the old pose to the new. Returns False if the camera moved too far to
        tell what else changed; either way this picture is the one to compare with from now on.
        """
        to_cells = np.diag([1 / self._cell, 1 / self._cell, 1.0])
        to_cells[:2, 2] = 0.5 / self._cell - 0.5
        warp = to_cells @ homography @ np.linalg.inv(to_cells)
        size = (len(self._calm[0]), len(self._calm))

        def changed_since(old: LocalContrast) -> Flags:
            levels = cv2.warpPerspective(old.levels, warp, size, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
            return self._tolerance.widened.exceeded(self._detail, LocalContrast(cast(Levels, levels)))

        resting, moving, moved_at = self._undo
        self._moved_at[moving] = np.where(changed_since(resting)[moving], self._now, moved_at)
        self._calm, self._resting = self._calm_for(SETTLE_SECONDS), self._detail
        middle = np.array([size[0] / 2, size[1] / 2, 1])
        if slight := bool(np.abs(warp @ middle / (warp @ middle)[2] - middle).max() <= _SLIGHT_CELLS):
            self._to_search |= changed_since(self._searched)
        self._searched = self._detail
        return slight

    def unchanged(self, regions: Sequence[Region]) -> list[bool]:
        """Whether each looks as it did when last searched."""
        changed = self._tolerance.exceeded(self._detail, self._searched)
        return [not changed[_cells(region, self._cell)].any() for region in regions]

    def is_calm(self, pixel: Floats) -> bool:
        """Whether a pixel and its surroundings are at rest. True outside the picture."""
        (x, y), rows, columns = pixel.tolist(), len(self._calm), len(self._calm[0])
        row, column = int(y // self._cell), int(x // self._cell)
        return not (0 <= row < rows and 0 <= column < columns) or bool(self._calm[row, column])

    def last_motion_among(self, cells: Flags) -> float:
        """When anything last moved in or near these cells."""
        return float(self._moved_at[_grow(cells, _CALM_CELLS)].max())

    def _calm_for(self, seconds: float) -> Flags:
        return ~_grow(self._moved_at > self._now - seconds + 1e-6, _CALM_CELLS)


def _cells(region: Region, cell: int) -> tuple[slice, slice]:
    left, top, right, bottom = (max(edge, 0) for edge in region)
    return slice(top // cell, -(-bottom // cell)), slice(left // cell, -(-right // cell))


def around(pixel: ArrayLike, reach: float) -> Region:
    """The square that reaches so many pixels each way from a pixel."""
    x, y = np.asarray(pixel, float).tolist()
    return (int(x - reach), int(y - reach), int(x + reach) + 1, int(y + reach) + 1)


def _grow(cells: Flags, reach: int) -> Flags:
    return cast(Flags, cv2.dilate(cells.view(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)).view(bool))
