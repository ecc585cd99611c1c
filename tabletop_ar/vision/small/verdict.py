"""Decide which tag, if any, lies at a place. A wrong identity is far worse than a miss."""

from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.small.fitting import Fits, fit
from tabletop_ar.vision.small.light import Light
from tabletop_ar.vision.small.matching import climb, likeliest, nudges
from tabletop_ar.vision.small.model import Grid

LEAST_LEAD = 2.0
MOST_UNEXPLAINED = 0.4
LEAST_CONTRAST = 0.3
_RIVALS = 4
_CLIMBS = ((nudges(0.4, 0.12, 0), 0.6), (nudges(0.2, 0.06, 0), 0.7), (nudges(0, 0.03, 0.04), 0.75))


@dataclass(frozen=True)
class Readings:
    fits: Fits
    lead: Floats
    """The runner-up's squared misfit over the best code's."""

    @property
    def sure(self) -> Flags:
        fits = self.fits
        return (
            (self.lead >= LEAST_LEAD)
            & (fits.misfit <= MOST_UNEXPLAINED * fits.signal)
            & (fits.contrast >= LEAST_CONTRAST)
        )


def home_in(grid: Grid, light: Light, frames: Floats) -> Floats:
    """Move rough frames onto their tags, and drop those that look like no code."""
    for tries, least in _CLIMBS:
        frames, scores = climb(grid, light, frames, tries)
        frames = frames[scores >= least]
    return frames


def judge(grid: Grid, light: Light, frames: Floats) -> Readings:
    """Fit the likeliest codes of the whole family, each in the place that suits it best."""
    tags, upright = likeliest(grid, light, frames, 1)
    first = fit(grid, light, tags[:, 0], upright[:, 0], steps=2)
    tags, upright = likeliest(grid, light, first.frames, _RIVALS)
    fits = fit(grid, light, tags.ravel(), upright.reshape(-1, 3, 3), 3, first.softness.repeat(_RIVALS))
    left = (fits.misfit * fits.gain).reshape(tags.shape)
    best, second = np.argsort(left, axis=1)[:, :2].T + np.arange(len(tags)) * _RIVALS
    return Readings(fits[best], (left.flat[second] / np.maximum(left.flat[best], 1e-9)) ** 2)
