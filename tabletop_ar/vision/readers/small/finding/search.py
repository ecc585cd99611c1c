"""Search part of a picture for places where a tag of one size might be."""

from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Flags, Floats, Point
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS
from tabletop_ar.vision.readers.small.finding.candidates import PIXELS_PER_CELL, find_candidates
from tabletop_ar.vision.readers.small.finding.overhead import OverheadView
from tabletop_ar.vision.readers.small.light import Blur, Box, Grey, LinearLight, light_in, shrink_for

OVERHANG = 2.5
"""Inches searched past the table's edge, where a slanting view shows raised tags."""
MOST_CANDIDATES, _MOST_STRONG = 3000, 250
"""These bound the time on a busy mat. Few tags come after the first 500, but one came after 2,000."""
_HOPELESS_CELL = 0.65
"""Pixels. Nothing was ever read at this size."""
_SPARE_CELLS = 8
"""Around a region, so that a tag centred on its edge is seen whole with the ground beside it."""


@dataclass(frozen=True)
class CandidateWarps:
    """The places that a search found, and the light that they lie in."""

    light: LinearLight
    warps: Floats
    """In that light, the likeliest first."""
    strong: Flags
    """Worth following up even if they begin by matching badly."""

    def __getitem__(self, which: Flags) -> "CandidateWarps":
        return CandidateWarps(self.light, self.warps[which], self.strong[which])


def search(
    grey: Grey, region: Box, size: float, layout: Layout, registration: Registration, blur: Blur
) -> CandidateWarps | None:
    """Find candidates in a region for tags that hide `size` inches of table. None if there are none."""
    low, high = _table_in(region, layout.size, registration)
    if (low >= high).any():
        return None
    cell = size / SIZE_IN_CELLS[layout.family]
    cells = cell * registration.pixels_per_inch(np.pad(_nine_points(low, high), ((0, 0), (0, 1))))
    if cells.max() < _HOPELESS_CELL:
        return None
    spare, shrink = cell * _SPARE_CELLS, shrink_for(cells.min())
    plan = OverheadView.covering(registration, low - spare, high + spare, cell / PIXELS_PER_CELL)
    left, top, right, bottom = plan.box(grey.shape)
    if min(right - left, bottom - top) < shrink:
        return None
    light = light_in(grey, (left, top, right, bottom), blur, shrink)
    found = find_candidates(
        plan.picture(light), layout.family, light.sigma * shrink / float(np.median(cells))
    )
    pixels = plan.image_from_plan(found.places)
    best = np.flatnonzero(((pixels >= region[:2]) & (pixels < region[2:])).all(axis=1))[:MOST_CANDIDATES]
    if not len(best):
        return None
    warps = light.from_image @ plan.warps(found.places[best], found.turns[best], PIXELS_PER_CELL)
    return CandidateWarps(light, warps, found.strong[best] & (np.arange(len(best)) < _MOST_STRONG))


def _table_in(region: Box, table: Point, registration: Registration) -> tuple[Floats, Floats]:
    seen = registration.table_from_image(
        _nine_points(np.array(region[:2], float), np.array(region[2:], float))
    )
    return np.maximum(seen.min(axis=0), -OVERHANG), np.minimum(seen.max(axis=0), np.add(table, OVERHANG))


def _nine_points(low: Floats, high: Floats) -> Floats:
    """A rectangle's corners, the middles of its sides and its centre."""
    return low + (high - low) * np.indices((3, 3)).reshape(2, 9).T / 2
