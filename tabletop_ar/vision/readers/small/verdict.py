"""Decide which tag, if any, lies at a place. A wrong identity is far worse than a miss.

The thresholds come from tests/benchmarks/small_tags_clutter.py; see docs/measurements/small-tags.md.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.readers.small.fitting import Fits, fit
from tabletop_ar.vision.readers.small.frames import cell_pixels, undo
from tabletop_ar.vision.readers.small.light import Light, stacks
from tabletop_ar.vision.readers.small.matching import home_in, likeliest
from tabletop_ar.vision.readers.small.model import SampleGrid
from tabletop_ar.vision.readers.small.search import Leads
from tabletop_ar.vision.readers.small.shadows import find_shadows, without_shadows

TO_NAME = 0.33
"""The evidence needed to name a tag. Clutter has given up to 0.28, and tags of 11 pixels over 0.6."""
TO_CONFIRM = 0.15
"""Enough for a tag already named at that place, so that one read narrowly does not come and go."""

_CLUTTER_LEAVES = 0.47
"""Misfit over signal. "No tag at all" is a rival that always fits this well: a few codes are so unlike
the rest, a plain bar when blurred, that beating the other codes proves little."""
_WORST_PATCH = 0.11
"""Misfit over any 3 × 3 points, as a share of white less black. Clear tags leave up to 0.08."""
_LEAST_CONTRAST = 0.3
"""Ink on paper is about 0.95, and glare lowers it."""
_WORTH_RIVALS = 0.6
"""With more unexplained after a first fit, no other code will do well enough either."""
_RIVALS = 4
"""Codes fitted in full at each place."""
_BEYOND_DOUBT, _PAST_MENDING = 1.0, 1.0
"""With more evidence, or more unexplained, there is no use in looking for a shadow."""
_SHADOW_COSTS = 0.12
"""Evidence. With a shadow of its own choosing, clutter gained up to about this."""


@dataclass(frozen=True)
class _Usual:
    """Where nearly all real tags lie. Clutter and half-covered tags fit best outside, and pay for it."""

    least: float
    most: float
    cost_below: float
    cost_above: float

    def cost(self, values: Floats) -> Floats:
        below, above = np.maximum(self.least - values, 0), np.maximum(values - self.most, 0)
        return self.cost_below * below + self.cost_above * above


_CONTRAST = _Usual(0.8, 1.05, 0.5, 2.0)
_SOFTNESS = _Usual(0.8, 1.2, 0.3, 0.6)
_BLUR = _Usual(0, 1.1, 0, 2.0)
"""In cells. Past this a tag is a few soft blobs, which brickwork can imitate."""
_SIZE = _Usual(0.93, 1.07, 2.5, 2.5)


@dataclass(frozen=True)
class Readings:
    fits: Fits
    """Of the best code at each place."""
    evidence: Floats
    """That it is this code and no other; 0 or less where it is not a whole, clear tag at all."""


def examine(grid: SampleGrid, leads: Leads) -> Iterator[Readings]:
    """In batches, what lies at those of a search's candidates that look anything like a code."""
    kept, frames = home_in(grid, leads.light, leads.frames, lenient=leads.strong)
    for batch in stacks(np.arange(len(frames)), frames, grid.width):
        readings = judge(grid, leads.light, frames[batch])
        sizes = cell_pixels(readings.fits.frames) / cell_pixels(leads.frames[kept[batch]])
        yield replace(readings, evidence=readings.evidence - _SIZE.cost(sizes))


def judge(grid: SampleGrid, light: Light, frames: Floats) -> Readings:
    """What lies at each place. Where that is not clear, a second look with any shadow lifted."""
    first = _compare(grid, light, frames)
    doubtful = np.flatnonzero((first.evidence < _BEYOND_DOUBT) & (first.fits.unexplained < _PAST_MENDING))
    if not len(doubtful):
        return first
    shaded, lines, lifts = find_shadows(grid, light, first.fits[doubtful])
    if not len(doubtful := doubtful[shaded]):
        return first
    frames = first.fits.frames[doubtful]
    even, into = without_shadows(grid, light, frames, lines[shaded], lifts[shaded])
    second = _compare(grid, even, into @ frames)
    better = second.evidence - _SHADOW_COSTS > first.evidence[doubtful]
    evidence = first.evidence.copy()
    evidence[doubtful[better]] = second.evidence[better] - _SHADOW_COSTS
    mended = replace(second.fits, frames=undo(into, second.fits.frames))
    return Readings(first.fits.updated(doubtful[better], mended[better]), evidence)


def _compare(grid: SampleGrid, light: Light, frames: Floats) -> Readings:
    tags, upright = likeliest(grid, light, frames, 1)
    first = fit(grid, light, tags[:, 0], upright[:, 0], steps=2)
    evidence = np.zeros(len(frames))
    if not len(likely := np.flatnonzero(first.unexplained < _WORTH_RIVALS)):
        return Readings(first, evidence)
    fits, evidence[likely] = _against_rivals(grid, light, first[likely])
    return Readings(first.updated(likely, fits), evidence)


def _against_rivals(grid: SampleGrid, light: Light, first: Fits) -> tuple[Fits, Floats]:
    """Fit the likeliest codes of the whole family, each in the place that suits it best."""
    tags, upright = likeliest(grid, light, first.frames, _RIVALS)
    rivals = fit(grid, light, tags.ravel(), upright.reshape(-1, 3, 3), 3, first.softness.repeat(_RIVALS))
    left = np.maximum(rivals.misfit * rivals.gain, 1e-12)
    best, second = np.argsort(left.reshape(tags.shape), axis=1)[:, :2].T + np.arange(len(tags)) * _RIVALS
    fits = rivals[best]
    # The log of the likelihood ratio is this lead times the number of independent errors. Noise is
    # rough and has many; the wrong picture leaves a smooth misfit, which has few.
    lead = 2 * np.log(
        np.minimum(left[second] / left[best], _CLUTTER_LEAVES / np.maximum(fits.unexplained, 1e-9))
    )
    blur = light.sigma * fits.softness / cell_pixels(fits.frames)
    oddness = _CONTRAST.cost(fits.contrast) + _SOFTNESS.cost(fits.softness) + _BLUR.cost(blur)
    return fits, np.where(_whole(fits), lead * _roughness(fits) - oddness, 0.0)


def _roughness(fits: Fits) -> Floats:
    """Of the misfit: 1 for white noise, and near 0 where neighbouring points agree."""
    steps = sum((np.diff(fits.left_over, axis=axis) ** 2).mean(axis=(1, 2), dtype=float) for axis in (1, 2))
    return np.asarray(steps / np.maximum(4 * fits.misfit**2, 1e-12))


def _whole(fits: Fits) -> Flags:
    patches = sliding_window_view(fits.left_over, (3, 3), axis=(1, 2)).mean(axis=(3, 4))
    return np.asarray((np.abs(patches).max(axis=(1, 2)) <= _WORST_PATCH) & (fits.contrast >= _LEAST_CONTRAST))
