"""Measure a camera's blur and sharpening on large tags, whose true edges are perfectly sharp."""

from collections.abc import Sequence

import numpy as np

from tabletop_ar.table.layout import Family
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS
from tabletop_ar.vision.readers.small.decoding.fitting import fit
from tabletop_ar.vision.readers.small.light import Blur, Grey, light_around
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid
from tabletop_ar.vision.readers.small.warps import cell_pixels, warps_through
from tabletop_ar.vision.readers.stock import TagSighting

_AMOUNTS = (0.0, 0.5, 1.0)
"""Of sharpening. Undoing more than this also smooths away the finest tags."""
_MOST_TAGS = 6
_POINTS = 36
"""A side. Enough that many fall on the slope of an edge even when a cell is ten pixels wide."""
_SOFTNESS = (0.4, 6.0)
_WORST_MISFIT = 0.15
"""Clear anchors leave 0.02 to 0.05. One with a finger over it says nothing of the lens."""


def measure_blur(grey: Grey, sightings: Sequence[TagSighting], family: Family) -> Blur:
    """Measure the blur on the largest of these tags. With none, assume an ordinary webcam's."""
    if not sightings:
        return Blur()
    warps = warps_through([s.corners for s in sightings], SIZE_IN_CELLS[family])
    largest = np.argsort(-cell_pixels(warps))[:_MOST_TAGS]
    tags, grid = np.array([s.tag for s in sightings])[largest], SampleGrid(family, _POINTS)
    best, least = Blur(), _WORST_MISFIT
    for amount in _AMOUNTS:
        light, placed = light_around(grey, warps[largest], grid.width, Blur(sharpening=amount))
        fits = fit(grid, light, tags, placed @ warps[largest], steps=7, limits=_SOFTNESS)
        misfit = float(np.median(fits.misfit))
        if misfit < least:
            best, least = Blur(light.sigma * float(np.median(fits.softness)), amount), misfit
    return best
