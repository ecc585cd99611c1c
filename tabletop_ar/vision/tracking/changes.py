"""Where the picture is moving, and where it has come to rest looking different. All on thumbnails."""

import math
from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.frames import Picture
from tabletop_ar.vision.tracking.detail import Detail, Tolerance

Region = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""

# Six frames at the usual rate: longer than a hand's pause in mid-air, and too short to feel like lag.
SETTLE_SECONDS = 0.2
# Still ground is searched after this long even if it adjoins something that keeps moving.
_PATIENCE_SECONDS = 1.0
# A piece has not settled while anything moves within this many cells, about an inch and a half.
_CALM_CELLS = 4
# Changes within twice this many cells are parts of one thing: an arm shows only where it hides some detail.
_JOINED_CELLS = 3


class Changes:
    """At first all the ground is unsearched, and counts as having just moved."""

    def __init__(self, picture: Picture, now: float) -> None:
        self._size, self._cell, self._now = picture.size, picture.cell, now
        self._detail = self._resting = self._searched = Detail.of(picture.thumbnail())
        self._tolerance = Tolerance()
        shape = self._detail.levels.shape
        self._stirred = np.full(shape, now)
        self._doubted, self._calm = np.ones(shape, bool), np.zeros(shape, bool)

    def update(self, picture: Picture, now: float) -> None:
        detail = Detail.of(picture.thumbnail())
        self._tolerance = self._tolerance.after(detail, self._detail, self._searched)
        # Against the last few frames rather than the last one, so that a slow slide adds up.
        moving = self._tolerance.exceeded(detail, self._resting)
        fading = 1 - math.exp((self._now - now) / SETTLE_SECONDS)
        faded = self._resting.levels + fading * (detail.levels - self._resting.levels)
        self._detail, self._resting, self._now = detail, Detail(np.where(moving, detail.levels, faded)), now
        self._stirred[moving] = now
        self._calm = self._calm_for(SETTLE_SECONDS)

    @property
    def calm_share(self) -> float:
        return float(self._calm.mean())

    @property
    def upheaval(self) -> float:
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
        return due | (self._calm & self._doubted)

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
        # Their neighbours too, or those just short of a change would cross the line one by one.
        searched = _grow(cells, 1) & self._calm
        self._searched = Detail(np.where(searched, self._detail.levels, self._searched.levels))
        self._doubted &= ~cells

    def doubt(self, region: Region | None = None) -> None:
        """Has this region, or everything, searched again once it is at rest."""
        self._doubted[self._cells(region or (0, 0, *self._size))] = True

    def shifted(self) -> None:
        """The camera has moved and been allowed for: this picture is the one to compare with from now on."""
        self._searched = self._detail

    def unchanged(self, regions: Sequence[Region]) -> list[bool]:
        """Whether each looks as it did when last searched."""
        changed = self._tolerance.exceeded(self._detail, self._searched)
        return [not changed[self._cells(region)].any() for region in regions]

    def is_calm(self, pixel: ArrayLike) -> bool:
        return bool(self._calm[self._cells(around(pixel, 0))].all())

    def stirred_at(self, region: Region) -> float:
        """When anything in it last moved."""
        return float(self._stirred[self._cells(region)].max(initial=-math.inf))

    def stirred_among(self, cells: Flags) -> float:
        return float(self._stirred[_grow(cells, _CALM_CELLS)].max())

    def stirred_within(self, outline: Floats) -> float:
        inside = np.zeros(self._stirred.shape, np.uint8)
        cv2.fillConvexPoly(inside, (outline / self._cell).astype(np.int32), 1)
        return float(self._stirred[inside > 0].max(initial=-math.inf))

    def _calm_for(self, seconds: float) -> Flags:
        return ~_grow(self._stirred > self._now - seconds + 1e-6, _CALM_CELLS)

    def _cells(self, region: Region) -> tuple[slice, slice]:
        left, top, right, bottom = (max(edge, 0) for edge in region)
        cell = self._cell
        return slice(top // cell, -(-bottom // cell)), slice(left // cell, -(-right // cell))


def around(pixel: ArrayLike, reach: float) -> Region:
    x, y = np.asarray(pixel, float).tolist()
    return (int(x - reach), int(y - reach), int(x + reach) + 1, int(y + reach) + 1)


def _grow(cells: Flags, reach: int) -> Flags:
    return cast(Flags, cv2.dilate(cells.view(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)).view(bool))
