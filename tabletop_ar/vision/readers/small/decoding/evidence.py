"""Decide which tag, if any, lies at a place. A wrong identity is far worse than a miss.

The thresholds come from tests/benchmarks/small_tags_clutter.py; see docs/measurements/small-tags.md.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.readers.small.decoding.fitting import Fits, fit
from tabletop_ar.vision.readers.small.decoding.matching import align_to_codes, best_codes
from tabletop_ar.vision.readers.small.decoding.shadows import find_shadows, without_shadows
from tabletop_ar.vision.readers.small.finding.search import CandidateWarps
from tabletop_ar.vision.readers.small.light import LinearLight, batches
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid
from tabletop_ar.vision.readers.small.warps import cell_pixels, untransformed

TO_NAME = 0.33
"""The evidence needed to name a tag. Clutter has given up to 0.28, and tags of 11 pixels over 0.6."""
TO_CONFIRM = 0.15
"""Enough for a tag already named at that place, so that one read narrowly does not come and go."""

_CLUTTER_MISFIT = 0.47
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
_BEYOND_DOUBT, _HOPELESS = 1.0, 1.0
"""With more evidence, or more unexplained, there is no use in looking for a shadow."""
_SHADOW_COSTS = 0.12
"""Evidence. With a shadow of its own choosing, clutter gained up to about this."""


@dataclass(frozen=True)
class _UsualRange:
    """The range of a measure in which nearly all real tags lie, and the penalty for lying outside.

    Clutter and half-covered tags fit best outside.
    """

    least: float
    most: float
    cost_below: float
    cost_above: float

    def cost(self, values: Floats) -> Floats:
        below, above = np.maximum(self.least - values, 0), np.maximum(values - self.most, 0)
        return self.cost_below * below + self.cost_above * above


_CONTRAST = _UsualRange(0.8, 1.05, 0.5, 2.0)
_SOFTNESS = _UsualRange(0.8, 1.2, 0.3, 0.6)
_BLUR = _UsualRange(0, 1.1, 0, 2.0)
"""In cells. Past this a tag is a few soft blobs, which brickwork can imitate."""
_SIZE = _UsualRange(0.93, 1.07, 2.5, 2.5)


@dataclass(frozen=True)
class Readings:
    """The best code at each place, and the evidence for it."""

    fits: Fits
    """Of the best code at each place."""
    evidence: Floats
    """That it is this code and no other; 0 or less where it is not a whole, clear tag at all."""


def examine(grid: SampleGrid, candidates: CandidateWarps) -> Iterator[Readings]:
    """Read, in batches, those of a search's candidates that look anything like a code."""
    kept, warps = align_to_codes(grid, candidates.light, candidates.warps, lenient=candidates.strong)
    for batch in batches(np.arange(len(warps)), warps, grid.width):
        readings = judge(grid, candidates.light, warps[batch])
        sizes = cell_pixels(readings.fits.warps) / cell_pixels(candidates.warps[kept[batch]])
        yield replace(readings, evidence=readings.evidence - _SIZE.cost(sizes))


def judge(grid: SampleGrid, light: LinearLight, warps: Floats) -> Readings:
    """Read the tag at each place. Where it is not clear, try again with any shadow lifted."""
    first = _compare(grid, light, warps)
    doubtful = np.flatnonzero((first.evidence < _BEYOND_DOUBT) & (first.fits.unexplained < _HOPELESS))
    if not len(doubtful):
        return first
    shaded, lines, lifts = find_shadows(grid, light, first.fits[doubtful])
    if not len(doubtful := doubtful[shaded]):
        return first
    warps = first.fits.warps[doubtful]
    even, into = without_shadows(grid, light, warps, lines[shaded], lifts[shaded])
    second = _compare(grid, even, into @ warps)
    better = second.evidence - _SHADOW_COSTS > first.evidence[doubtful]
    evidence = first.evidence.copy()
    evidence[doubtful[better]] = second.evidence[better] - _SHADOW_COSTS
    corrected = replace(second.fits, warps=untransformed(into, second.fits.warps))
    return Readings(first.fits.updated(doubtful[better], corrected[better]), evidence)


def _compare(grid: SampleGrid, light: LinearLight, warps: Floats) -> Readings:
    tags, upright = best_codes(grid, light, warps, 1)
    first = fit(grid, light, tags[:, 0], upright[:, 0], steps=2)
    evidence = np.zeros(len(warps))
    if not len(likely := np.flatnonzero(first.unexplained < _WORTH_RIVALS)):
        return Readings(first, evidence)
    fits, evidence[likely] = _against_rivals(grid, light, first[likely])
    return Readings(first.updated(likely, fits), evidence)


def _against_rivals(grid: SampleGrid, light: LinearLight, first: Fits) -> tuple[Fits, Floats]:
    """Fit the likeliest codes of the whole family, each in the place that suits it best."""
    tags, upright = best_codes(grid, light, first.warps, _RIVALS)
    rivals = fit(grid, light, tags.ravel(), upright.reshape(-1, 3, 3), 3, first.softness.repeat(_RIVALS))
    left = np.maximum(rivals.misfit * rivals.gain, 1e-12)
    best, second = np.argsort(left.reshape(tags.shape), axis=1)[:, :2].T + np.arange(len(tags)) * _RIVALS
    fits = rivals[best]
    # The log of the likelihood ratio is this lead times the number of independent errors. Noise is
    # rough and has many; the wrong picture leaves a smooth misfit, which has few.
    lead = 2 * np.log(
        np.minimum(left[second] / left[best], _CLUTTER_MISFIT / np.maximum(fits.unexplained, 1e-9))
    )
    blur = light.sigma * fits.softness / cell_pixels(fits.warps)
    penalty = _CONTRAST.cost(fits.contrast) + _SOFTNESS.cost(fits.softness) + _BLUR.cost(blur)
    return fits, np.where(_uncovered(fits), lead * _roughness(fits) - penalty, 0.0)


def _roughness(fits: Fits) -> Floats:
    """Of the misfit: 1 for white noise, and near 0 where neighbouring points agree."""
    steps = sum((np.diff(fits.residuals, axis=axis) ** 2).mean(axis=(1, 2), dtype=float) for axis in (1, 2))
    return np.asarray(steps / np.maximum(4 * fits.misfit**2, 1e-12))


def _uncovered(fits: Fits) -> Flags:
    patches = sliding_window_view(fits.residuals, (3, 3), axis=(1, 2)).mean(axis=(3, 4))
    return np.asarray((np.abs(patches).max(axis=(1, 2)) <= _WORST_PATCH) & (fits.contrast >= _LEAST_CONTRAST))
