"""Take out a shadow whose edge falls across a tag, as a model's own shadow does under a single lamp."""

from functools import cache

import numpy as np

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.readers.small.decoding.fitting import Fits, design_matrix
from tabletop_ar.vision.readers.small.light import Floats32, LinearLight, squares_around
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid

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


def find_shadows(grid: SampleGrid, light: LinearLight, fits: Fits) -> tuple[Flags, Floats, Floats]:
    """Find the fits that a straight-edged shadow would explain, and each fit's likeliest edge and depth."""
    edges, count = shadow_edges(grid), len(fits.tags)
    residuals = fits.residuals.reshape(count, -1)
    seen = grid.sample(light, fits.warps) / fits.gain[:, None].astype(np.float32)
    # The fit has already bent to the shadow as far as it can, so only the rest of each edge tells.
    terms = design_matrix(grid, light, grid.shades[fits.tags], fits.warps, fits.softness)
    bends = np.linalg.qr(terms.transpose(0, 2, 1))[0].transpose(0, 2, 1)
    energy = np.maximum(seen**2 @ edges**2 - (((bends * seen[:, None]) @ edges) ** 2).sum(axis=1), 1e-6)
    overlap = np.minimum((residuals * seen) @ edges, 0)
    best = (np.arange(count), (overlap**2 / energy).argmax(axis=1))
    lift = -overlap[best] / energy[best]
    explained = -lift * overlap[best] / np.maximum((residuals**2).sum(axis=1), 1e-9)
    shaded = (explained >= _LEAST_EXPLAINED) & (lift >= _LIFT[0]) & (lift <= _LIFT[1])
    return shaded, _LINES[best[1]].astype(float), lift


def without_shadows(
    grid: SampleGrid, light: LinearLight, warps: Floats, lines: Floats, lifts: Floats
) -> tuple[LinearLight, Floats]:
    """Cut out the squares around tags and brighten their shadows. Also returns the transform into each."""
    squares, into = squares_around(light.values, warps, grid.width)
    side = squares.shape[1]
    y, x = np.indices(squares.shape).reshape(2, len(warps), -1)
    cells = np.linalg.inv(into @ warps) @ np.stack([x, y, np.ones_like(x)], axis=1)
    inside = _shade((lines[:, None] @ cells)[:, 0] / cells[:, 2])
    lifted = squares * (1 + lifts[:, None] * inside).reshape(-1, side)
    return LinearLight(lifted.astype(np.float32), light.sigma, np.eye(3)), into


def _shade(past: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(past / _EDGE_WIDTH)


@cache
def shadow_edges(grid: SampleGrid) -> Floats32:
    """How far each point (row) is in the shade of each straight-edged shadow (column), from 0 to 1."""
    return _shade((_LINES @ grid.places).T.astype(float)).astype(np.float32)
