"""Take out a shadow whose edge falls across a tag, as a model's own shadow does under a single lamp."""

from functools import cache

import numpy as np

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.readers.small.fitting import Fits, terms_of
from tabletop_ar.vision.readers.small.light import Light, Singles, squares_around
from tabletop_ar.vision.readers.small.model import SampleGrid

_LIFT = (0.15, 3.0)
"""How much more light there is outside a shadow. Anything darker is something lying on the tag."""
_LEAST_EXPLAINED = 0.3
"""Of the squared misfit. The best edge through mere noise explains about 0.1."""
_EDGE_WIDTH = 0.9
"""In cells."""
_LINES = np.array(
    [
        (np.cos(a), np.sin(a), offset)
        for a in np.arange(24) * np.pi / 12
        for offset in np.arange(-5.5, 4.5, 0.5)
    ],
    np.float32,
)
"""The edges tried. Each, times a place's right, down and 1, is how far into the shadow that place is."""


def find_shadows(grid: SampleGrid, light: Light, fits: Fits) -> tuple[Flags, Floats, Floats]:
    """Which fits a straight-edged shadow would mend, and for each fit its likeliest line and lift."""
    edges, count = _edges(grid), len(fits.tags)
    left_over = fits.left_over.reshape(count, -1)
    seen = grid.sample(light, fits.frames) / fits.gain[:, None].astype(np.float32)
    # The fit has already bent to the shadow as far as it can, so only the rest of each edge tells.
    terms = terms_of(grid, light, fits.tags, fits.frames, fits.softness)
    bends = np.linalg.qr(terms.transpose(0, 2, 1))[0].transpose(0, 2, 1)
    energy = np.maximum(seen**2 @ edges**2 - (((bends * seen[:, None]) @ edges) ** 2).sum(axis=1), 1e-6)
    overlap = np.minimum((left_over * seen) @ edges, 0)
    best = (np.arange(count), (overlap**2 / energy).argmax(axis=1))
    lift = -overlap[best] / energy[best]
    explained = -lift * overlap[best] / np.maximum((left_over**2).sum(axis=1), 1e-9)
    shaded = (explained >= _LEAST_EXPLAINED) & (lift >= _LIFT[0]) & (lift <= _LIFT[1])
    return shaded, _LINES[best[1]].astype(float), lift


def without_shadows(
    grid: SampleGrid, light: Light, frames: Floats, lines: Floats, lifts: Floats
) -> tuple[Light, Floats]:
    """The squares around those tags with their shadows lifted, and the transform into each."""
    squares, into = squares_around(light.values, frames, grid.width)
    side = squares.shape[1]
    y, x = np.indices(squares.shape).reshape(2, len(frames), -1)
    cells = np.linalg.inv(into @ frames) @ np.stack([x, y, np.ones_like(x)], axis=1)
    inside = _shade((lines[:, None] @ cells)[:, 0] / cells[:, 2])
    lifted = squares * (1 + lifts[:, None] * inside).reshape(-1, side)
    return Light(lifted.astype(np.float32), light.sigma, np.eye(3)), into


def _shade(past: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(past / _EDGE_WIDTH)


@cache
def _edges(grid: SampleGrid) -> Singles:
    return _shade((_LINES @ grid.places).T.astype(float)).astype(np.float32)
