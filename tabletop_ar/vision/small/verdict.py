"""Decide which tag, if any, lies at a place. A wrong identity is far worse than a miss.

The thresholds come from tests/benchmarks/small_tags_clutter.py; see docs/measurements/small-tags.md.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.small.fitting import Fits, fit
from tabletop_ar.vision.small.frames import cell_pixels
from tabletop_ar.vision.small.light import Light
from tabletop_ar.vision.small.matching import likeliest
from tabletop_ar.vision.small.model import Grid

TO_NAME = 0.3
"""The evidence needed to name a tag. Clutter stays near 0.2; tags of 11 pixels give over 0.6."""
TO_CONFIRM = 0.1
"""Enough for a tag already named at that place, so that one read narrowly does not come and go."""

_MOST_UNEXPLAINED = 0.45
"""Misfit over signal. Tags of 8 pixels leave up to 0.4."""
_FULL_CREDIT = 0.3
"""Evidence counts for less as more than this is unexplained."""
_WORST_PATCH = 0.11
"""Misfit over any 3 × 3 points, as a share of white less black. Clear tags leave up to 0.08."""
_CONTRAST = (0.3, 1.3)
"""Ink on paper is about 0.95 and glare lowers it. Well over 1 would need ink darker than black."""
_MOST_BLUR = 1.3
"""In cells. Past this a tag is a few soft blobs, which gravel can imitate."""
_RIVALS = 4
"""Codes fitted in full at each place."""


@dataclass(frozen=True)
class Readings:
    fits: Fits
    """Of the best code at each place."""
    evidence: Floats
    """That it is this code and no other; 0 where it is not a whole, clear tag at all."""


def judge(grid: Grid, light: Light, frames: Floats) -> Readings:
    """Fit the likeliest codes of the whole family, each in the place that suits it best."""
    tags, upright = likeliest(grid, light, frames, 1)
    first = fit(grid, light, tags[:, 0], upright[:, 0], steps=2)
    tags, upright = likeliest(grid, light, first.frames, _RIVALS)
    rivals = fit(grid, light, tags.ravel(), upright.reshape(-1, 3, 3), 3, first.softness.repeat(_RIVALS))
    left = np.maximum(rivals.misfit * rivals.gain, 1e-12)
    best, second = np.argsort(left.reshape(tags.shape), axis=1)[:, :2].T + np.arange(len(tags)) * _RIVALS
    fits = rivals[best]
    # The log of the likelihood ratio is this lead times the number of independent errors. Noise is
    # rough and has many; the wrong picture leaves a smooth misfit, which has few.
    lead = 2 * np.log(left[second] / left[best])
    credit = _FULL_CREDIT / np.maximum(fits.unexplained, _FULL_CREDIT)
    return Readings(fits, np.where(_whole(fits, light), lead * _roughness(fits) * credit, 0.0))


def _roughness(fits: Fits) -> Floats:
    """Of the misfit: 1 for white noise, and near 0 where neighbouring points agree."""
    steps = sum((np.diff(fits.left_over, axis=axis) ** 2).mean(axis=(1, 2), dtype=float) for axis in (1, 2))
    return np.asarray(steps / np.maximum(4 * fits.misfit**2, 1e-12))


def _whole(fits: Fits, light: Light) -> Flags:
    patches = sliding_window_view(fits.left_over, (3, 3), axis=(1, 2)).mean(axis=(3, 4))
    return np.asarray(
        (fits.unexplained <= _MOST_UNEXPLAINED)
        & (np.abs(patches).max(axis=(1, 2)) <= _WORST_PATCH)
        & (fits.contrast >= _CONTRAST[0])
        & (fits.contrast <= _CONTRAST[1])
        & (light.sigma * fits.softness <= _MOST_BLUR * cell_pixels(fits.frames))
    )
