"""Where the picture is moving, and where it has come to rest looking different. All on thumbnails."""

import math
from collections.abc import Sequence
from typing import cast

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.frames import Picture, Pixels

Region = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels."""
Detail = NDArray[np.float32]

# Six frames at the usual rate: longer than a hand's pause in mid-air, and too short to feel like lag.
SETTLE_SECONDS = 0.2
# Still ground is searched after this long even if it adjoins something that keeps moving.
_PATIENCE_SECONDS = 1.0
# A piece has not settled while anything moves within this many cells, about an inch and a half.
_CALM_CELLS = 4
# Changes within twice this many cells are parts of one thing: an arm shows only where it hides some detail.
_JOINED_CELLS = 3
# Light that varies more gently than this many cells is taken for lighting, not for things.
_LIGHTING_CELLS = (9, 9)
# Added to each brightness, as a share of the mean, so that noise in the dark is not a large ratio.
_DARK = 0.25
# A cell has changed by this ratio: a nudge of 0.15 in gives 0.15 or more, and noise under 0.02.
_LEAST_CHANGE = 0.05
# Or by this many times the median change between frames, which is over five standard deviations.
_NOISE_MARGIN = 8.0
# Plus this share of its contrast, since a camera's tone curve bends contrast as exposure changes.
_TONE_CURVE = 0.12
# The noise estimate falls at once but rises only this fast a frame, so that a knock does not pass for noise.
_NOISE_RISE = 1.05
_EDGE_CONTRAST = 0.2


class Changes:
    """At first all the ground is unsearched, and counts as having just moved."""

    def __init__(self, picture: Picture, now: float) -> None:
        self._size, self._cell, self._now = picture.size, picture.cell, now
        self._detail = _detail(picture.thumbnail())
        self._resting, self._searched = self._detail.copy(), self._detail.copy()
        self._stirred = np.full(self._detail.shape, now)
        self._doubted = np.ones(self._detail.shape, bool)
        self._noise = math.inf
        self._calm = np.zeros(self._detail.shape, bool)

    def update(self, picture: Picture, now: float) -> None:
        detail = _detail(picture.thumbnail())
        noise = float(np.median(np.abs(detail[::4, ::4] - self._detail[::4, ::4])))
        self._noise = min(noise, max(self._noise * _NOISE_RISE, _LEAST_CHANGE / _NOISE_MARGIN))
        fading = 1 - math.exp((self._now - now) / SETTLE_SECONDS)
        self._detail, self._now = detail, now
        # Against the last few frames rather than the last one, so that a slow slide adds up.
        moving = self._differs(self._resting)
        cv2.accumulateWeighted(detail, self._resting, fading)
        np.copyto(self._resting, detail, where=moving)
        np.copyto(self._stirred, now, where=moving)
        self._calm = ~_grow(self._stirred > now - SETTLE_SECONDS + 1e-6, _CALM_CELLS)

    @property
    def calm_share(self) -> float:
        return float(self._calm.mean())

    @property
    def upheaval(self) -> float:
        """The share of the picture's edges that are not as they were when last searched."""
        edges = np.abs(self._searched) > _EDGE_CONTRAST
        return float(self._differs(self._searched)[edges].mean()) if edges.any() else 1.0

    def due(self) -> Flags:
        """The cells that have changed since they were searched, and come to rest."""
        changed = self._differs(self._searched)
        due = self._calm & changed
        if due.any() and not self._calm.all():
            # The middle of a sleeve looks still, but it is joined to edges that move.
            count, patches = cv2.connectedComponents(_grow(changed, _JOINED_CELLS).view(np.uint8))
            restless = np.bincount(patches[changed & ~self._calm], minlength=count) > 0
            long_calm = ~_grow(self._stirred > self._now - _PATIENCE_SECONDS, _CALM_CELLS)
            due &= ~restless[patches] | long_calm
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
        np.copyto(self._searched, self._detail, where=_grow(cells, 1) & self._calm)
        self._doubted &= ~cells

    def doubt(self, region: Region | None = None) -> None:
        """Has this region, or everything, searched again once it is at rest."""
        self._doubted[self._cells(region or (0, 0, *self._size))] = True

    def shifted(self) -> None:
        """The camera has moved and been allowed for: this picture is the one to compare with from now on."""
        self._searched = self._detail.copy()

    def unchanged(self, regions: Sequence[Region]) -> list[bool]:
        """Whether each looks as it did when last searched."""
        changed = self._differs(self._searched)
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

    def _cells(self, region: Region) -> tuple[slice, slice]:
        left, top, right, bottom = (max(edge, 0) for edge in region)
        cell = self._cell
        return slice(top // cell, -(-bottom // cell)), slice(left // cell, -(-right // cell))

    def _differs(self, earlier: Detail) -> Flags:
        least = max(_LEAST_CHANGE, _NOISE_MARGIN * self._noise)
        return cast(Flags, np.abs(self._detail - earlier) > least + _TONE_CURVE * np.abs(earlier))


def around(pixel: ArrayLike, reach: float) -> Region:
    x, y = np.asarray(pixel, float).tolist()
    return (int(x - reach), int(y - reach), int(x + reach) + 1, int(y + reach) + 1)


def _detail(thumbnail: Pixels) -> Detail:
    """Each cell's brightness against its neighbourhood's, which exposure, flicker and dimming leave alone."""
    levels = np.log(thumbnail + np.float32(_DARK * cv2.mean(thumbnail)[0] + 1))
    return cast(Detail, levels - cv2.blur(levels, _LIGHTING_CELLS))


def _grow(cells: Flags, reach: int) -> Flags:
    return cast(Flags, cv2.dilate(cells.view(np.uint8), np.ones((2 * reach + 1,) * 2, np.uint8)).view(bool))
