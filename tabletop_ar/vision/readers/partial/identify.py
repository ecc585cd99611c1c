"""Say which tag, if any, lies near each of some places in a picture. Needs no knowledge of the table."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from tabletop_ar.table.layout import FAMILY_SIZES, Family
from tabletop_ar.table.pose import Floats, Indices
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS
from tabletop_ar.vision.readers.partial.guesses import REACH, Guesses, challengers, guess
from tabletop_ar.vision.readers.partial.rivals import WeighedFits, weigh
from tabletop_ar.vision.readers.partial.robust_fit import SHAPE, PartialFits, fit_partly_covered
from tabletop_ar.vision.readers.small.light import (
    Blur,
    Floats32,
    Grey,
    LinearLight,
    batches,
    light_around,
    shrink_for,
)
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid, grid_for
from tabletop_ar.vision.readers.small.warps import cell_pixels, corners_of, is_within, untransformed
from tabletop_ar.vision.readers.stock import TagSighting

LEAST_LEAD, LEAST_PRESENCE = 9.0, 8.0
"""Log odds needed to name a tag: against every other tag, and against there being none."""
# Of the tags that turn up, the shares that are a lifted piece's, another wanted one, and any other at all.
_LIFTED, _WANTED, _OTHER = 1.0, 0.1, 0.01
_WIDE_LEAD = 22.0
"""A tag with less lead is challenged by more rivals before it is named."""
_STEPS = 6
_WORTH_FITTING, _WORTH_RIVALS = -5.0, 15.0
"""Scores, of a guess and of its fit."""
_LEAST_BLUR = 0.5
"""In cells. A sharper tag is blurred to this, so that a rough guess still matches."""
_LEAST_NOISE = 0.15


@dataclass(frozen=True)
class PartialReading:
    """The likeliest tag at a place, and how likely it is."""

    sighting: TagSighting
    lead: float
    presence: float
    white: float
    """The light from its paper, from 0 to 1."""
    in_view: float
    """The share of the tag that was used."""

    @property
    def sure(self) -> bool:
        return self.lead >= LEAST_LEAD and self.presence >= LEAST_PRESENCE


def identify(
    grey: Grey, warps: Floats, family: Family, blur: Blur, wanted: Indices, priors: Floats
) -> Iterator[PartialReading]:
    """Read near each warp, which gives the size and shape that a tag would have there but not its turn.

    Only `wanted` tags are guessed at, but every id is a rival, at the log odds that `priors` gives it.
    """
    grid = grid_for(family)
    width = grid.width + 2 * round(REACH)
    shrinks = np.array([shrink_for(cell) for cell in cell_pixels(warps)])
    for shrink in set(shrinks.tolist()):
        for batch in batches(np.flatnonzero(shrinks == shrink), warps, width):
            light, into = light_around(grey, warps[batch], width, blur, shrink)
            placed = into @ warps[batch]
            if verdicts := _examine(grid, _blurred_enough(light, placed), placed, wanted, priors):
                readings = _readings(grid, verdicts, untransformed(into, placed))
                yield from (each for each in readings if is_within(each.sighting.corners, grey.shape))


def prior_odds(family: Family, wanted: Collection[int], lifted: Collection[int]) -> Floats:
    """The log odds of each id, before the picture is looked at."""
    priors = np.full(FAMILY_SIZES[family], math.log(_OTHER / FAMILY_SIZES[family]))
    for tags, share in ((wanted, _WANTED), (lifted, _LIFTED)):
        priors[list(tags)] = math.log(share / max(len(tags), 1))
    return priors


def one_place_each(readings: Iterable[PartialReading]) -> list[PartialReading]:
    """Keep the sure readings that are the best at their place, and the only sure one of their tag."""
    best: list[PartialReading] = []
    for each in sorted(readings, key=lambda reading: -reading.presence):
        if all(math.dist(each.sighting.centre, b.sighting.centre) > 0.8 * b.sighting.side for b in best):
            best.append(each)
    sure = [each for each in best if each.sure]
    return [each for each in sure if sum(other.sighting.tag == each.sighting.tag for other in sure) == 1]


def _blurred_enough(light: LinearLight, warps: Floats) -> LinearLight:
    sigma = _LEAST_BLUR * float(np.median(cell_pixels(warps)))
    if sigma < 1.15 * light.sigma:
        return light
    values = cv2.GaussianBlur(light.values, (0, 0), (sigma**2 - light.sigma**2) ** 0.5)
    return replace(light, values=np.asarray(values, np.float32), sigma=sigma)


def _examine(
    grid: SampleGrid, light: LinearLight, warps: Floats, wanted: Indices, priors: Floats
) -> WeighedFits | None:
    fits = _fit_guesses(
        grid, light, warps, {i: guess(grid, light, w, wanted, priors) for i, w in enumerate(warps)}
    )
    if fits is None:
        return None
    verdicts = weigh(grid, light, warps, fits, priors)
    narrow = verdicts.fits[(verdicts.lead >= LEAST_LEAD) & (verdicts.lead < _WIDE_LEAD)]
    again = {
        int(seed): challengers(grid, light, warps[seed], lie, in_view, priors)
        for seed, lie, in_view in zip(narrow.seeds, narrow.lies, narrow.in_view, strict=True)
    }
    if again and (others := _fit_guesses(grid, light, warps, again)):
        return weigh(grid, light, warps, fits.joined(verdicts.fits).joined(others), priors)
    return verdicts


def _fit_guesses(
    grid: SampleGrid, light: LinearLight, warps: Floats, by_seed: Mapping[int, Guesses]
) -> PartialFits | None:
    """Fit the guesses that are worth it, and return the fits that are anything like a tag, if any are."""
    guesses = by_seed.values()
    seeds = np.repeat(list(by_seed), [len(each.tags) for each in guesses])
    good = np.concatenate([each.scores for each in guesses]) > _WORTH_FITTING
    if not good.any():
        return None
    tags, lies = np.concatenate([g.tags for g in guesses]), np.concatenate([g.lies for g in guesses])
    in_view: Floats32 = np.concatenate([each.in_view for each in guesses])
    fits = fit_partly_covered(grid, light, warps, seeds[good], tags[good], lies[good], in_view[good], _STEPS)
    return fits[kept] if (kept := fits.score > _WORTH_RIVALS).any() else None


def _readings(grid: SampleGrid, verdicts: WeighedFits, seed_warps: Floats) -> Iterator[PartialReading]:
    fits, size = verdicts.fits, SIZE_IN_CELLS[grid.family]
    warps = seed_warps[fits.seeds] @ fits.lies
    # A corner is half a side from the centre each way, and so moves that much with a turn or a stretch.
    arms = np.array([0.5, 0.5, *[size**2 / 4] * 4])
    noises = np.sqrt(np.diagonal(fits.covariance, axis1=1, axis2=2)[:, SHAPE] @ arms) * cell_pixels(warps)
    noises *= 2 - fits.in_view.mean(axis=1)  # the edge of a cover is never quite the shape that was fitted
    for i, corners in enumerate(corners_of(warps, size)):
        sighting = TagSighting(int(fits.tags[i]), corners, max(float(noises[i]), _LEAST_NOISE))
        lead, presence, in_view = verdicts.lead[i], verdicts.presence[i], fits.in_view[i].mean()
        yield PartialReading(sighting, float(lead), float(presence), float(fits.gain[i]), float(in_view))
