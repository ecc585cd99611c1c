"""The outline that a model makes in the picture, in zones that each have colours of their own.

Any model is taken for a base with a slimmer upright body on it. That is near enough for a figure, a tank or a
chessman, since each zone is only likely, not certain, to be filled.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop_ar.table.pieces import Base, Unit
from tabletop_ar.table.pose import Floats, Point, Pose
from tabletop_ar.vision.look.imaging.boxes import Box, Map, Patch

OUTSIDE, FRINGE, FLANK, RIM, BASE, LEGS, CHEST, HEAD, TAB = range(9)
ZONES = 9
OPACITY = np.array([0, 0.08, 0.3, 0.7, 0.92, 0.85, 0.85, 0.55, 0.45], np.float32)
"""For each zone, the chance that a pixel of it shows the model. A tab that is not read is often hidden."""

# Each zone's width at its bottom and top, as shares of the base's; then those heights, of the model's.
_SOLIDS = (
    (FRINGE, 1.2, 0.9, 0.0, 1.12),
    (FLANK, 0.85, 0.7, 0.0, 0.9),
    (RIM, 1.0, 1.0, 0.0, 0.08),
    (BASE, 0.82, 0.82, 0.08, 0.08),
    (HEAD, 0.42, 0.36, 0.8, 0.97),
    (LEGS, 0.45, 0.45, 0.12, 0.45),
    (CHEST, 0.5, 0.45, 0.55, 0.72),
)
# A printed tag with its white border, against its black square.
_TAB_SPAN = 1.25
_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2
_FINE_BITS = 4


@dataclass(frozen=True)
class ModelShape:
    """What the scenario says of a model's size."""

    base: Base
    height: float
    tab: tuple[float, Point] | None = None
    """The side and offset of a tag that lies beside the base."""
    elevation: float | None = None

    @classmethod
    def of(cls, unit: Unit) -> "ModelShape":
        mount = unit.mount
        beside = mount and float(np.hypot(*mount.offset)) > min(unit.base.width, unit.base.depth) / 2
        tab = (mount.size * _TAB_SPAN, mount.offset) if mount and beside else None
        return cls(unit.base, unit.height, tab, unit.elevation)

    @property
    def width(self) -> float:
        """The base's narrower side."""
        return min(self.base.width, self.base.depth)

    @property
    def period(self) -> float:
        """Degrees through which it must turn to make the same outline again; nought if any turn does."""
        return 360.0 if self.tab else 0.0 if self.base.round else 180.0

    def solids(self) -> list[tuple[int, Floats]]:
        """Each zone's corners as [right, forward, up], in the order in which to paint them."""
        rim = self.base.outline[:: max(len(self.base.outline) // 16, 1)]
        solids = [
            (
                zone,
                np.vstack([_raised(rim * low, bottom * self.height), _raised(rim * high, top * self.height)]),
            )
            for zone, low, high, bottom, top in _SOLIDS
        ]
        if self.tab:
            solids.insert(2, (TAB, _raised(_SQUARE * self.tab[0] + self.tab[1], 0.1)))
        return solids


@dataclass(frozen=True, eq=False)
class Silhouette:
    """A shape at a pose, as one camera sees it."""

    shape: ModelShape
    pose: Pose
    zones: Patch
    foot: Floats
    """The pixel at the middle of the base."""
    area: float
    """Of the model's solid part, in pixels."""
    distance: float
    """From the point under the camera: of two upright models, the nearer hides the further."""

    @property
    def box(self) -> Box:
        return self.zones.box

    def slid_over(self, gains: Sequence[Patch], shifts: Box) -> Map:
        """For each shift in a box of them, the sum of each zone's gains under that zone, over the area."""
        left, top, right, bottom = np.add(self.box, shifts).tolist()
        swept = Box(left, top, right - 1, bottom - 1)
        scores = np.zeros(shifts.shape, np.float32)
        for zone in range(1, ZONES):
            if (stencil := self.zones.values == zone).any():
                scores += cv2.matchTemplate(gains[zone].over(swept), stencil.astype(np.float32), cv2.TM_CCORR)
        return scores / np.float32(self.area)


def paint_zones(outlines: list[tuple[int, Floats]]) -> Patch:
    """Fills the hull of each zone's pixels, later zones over earlier."""
    every = np.vstack([pixels for _, pixels in outlines])
    low, high = np.floor(every.min(axis=0)).astype(int), np.ceil(every.max(axis=0)).astype(int) + 1
    box = Box(*low.tolist(), *high.tolist())
    zones = np.zeros(box.shape, np.uint8)
    counts = np.array([len(pixels) for _, pixels in outlines])
    starts = np.cumsum(counts) - counts
    # Filling takes in every pixel that the edge touches, so the edge is drawn in by half a pixel.
    outward = every - np.repeat(np.add.reduceat(every, starts) / counts[:, None], counts, axis=0)
    inside = every - 0.4 * outward / np.maximum(np.hypot(*outward.T), 1)[:, None]
    fine = np.round((inside - low) * 2**_FINE_BITS).astype(np.int32)
    for (zone, pixels), start in zip(outlines, starts.tolist(), strict=True):
        cv2.fillConvexPoly(zones, cv2.convexHull(fine[start : start + len(pixels)]), zone, shift=_FINE_BITS)
    return Patch(box, zones)


def _raised(outline: Floats, height: float) -> Floats:
    return np.column_stack([outline, np.full(len(outline), height)])
