"""The shapes that may hide part of a tag, as the share of each sample point that is left in view."""

from functools import cache

import numpy as np

from tabletop_ar.table.pose import Floats, Indices
from tabletop_ar.vision.readers.small.light import Floats32
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid

_SOFT_EDGE = 0.35
"""In cells."""
_RADII = (2.0, 4.0, 14.0)
"""In cells: a head or a twig, a body or a bough, and a nearly straight edge."""
_DIRECTIONS = 20
_SPARING = 0.15
"""The share of a badly fitting point's weight that counts towards a sparing disc."""
_COST = 3.5
"""The log odds against any one cover, as there are hundreds to choose from."""


def rough_covers(right: Floats32, down: Floats32, directions: int, edges: tuple[float, ...]) -> Floats32:
    """Return a row for no cover, then one for each straight edge so many cells beyond the centre."""
    angles = np.arange(directions) * 2 * np.pi / directions
    along = np.cos(angles)[:, None] * right + np.sin(angles)[:, None] * down
    rows = [np.ones((1, len(right)), np.float32), *(_in_view(edge - along) for edge in edges)]
    return np.concatenate(rows)


def best_cover(grid: SampleGrid, merit: Floats32) -> tuple[Floats32, Floats32]:
    """Hide each tag with up to two discs, so as to leave in view the greatest sum of `merit`.

    Returns what is in view, and the log odds against those discs. A cover must reach in from the
    paper's edge: otherwise a wrong code could hide just the cells that give it away.
    """
    discs = _discs(grid)

    def best_disc(of: Floats32) -> Indices:
        sums = of @ discs.T
        sums[:, 1:] -= _COST
        return np.asarray(sums.argmax(axis=1))

    # One large disc may beat any small one and yet lose to two, so a start is also made from a sparing one.
    merits = np.concatenate([merit, merit])
    first = best_disc(np.concatenate([merit, np.maximum(merit, _SPARING * merit)]))
    second = best_disc(merits * discs[first])
    first = best_disc(merits * discs[second])
    in_view, cost = discs[first] * discs[second], _COST * np.count_nonzero([first, second], axis=0)
    totals = ((merits * in_view).sum(axis=1) - cost).reshape(2, -1)
    best = np.arange(len(merit)) + len(merit) * totals.argmax(axis=0)
    return in_view[best], cost[best].astype(np.float32)


def turned(grid: SampleGrid, in_view: Floats32, turns: Indices) -> Floats32:
    """The same covers, on warps that have each been turned by so many quarters."""
    squares = in_view.reshape(-1, grid.points, grid.points)
    return np.array([np.rot90(square, turn).ravel() for square, turn in zip(squares, turns, strict=True)])


@cache
def _discs(grid: SampleGrid) -> Floats32:
    right, down, _ = grid.places
    half, rows = grid.width / 2, [np.ones_like(right)]
    for angle in np.arange(_DIRECTIONS) * 2 * np.pi / _DIRECTIONS:
        x, y = np.cos(angle), np.sin(angle)
        rim = half / max(abs(x), abs(y))
        for radius in _RADII:
            for edge in np.arange(rim - 1.2, max(rim - 2 * radius, -2.0), -0.7):
                away = np.hypot(right - x * (edge + radius), down - y * (edge + radius))
                rows.append(_in_view(away - radius))
    return np.array(rows, np.float32)


def _in_view(beyond_edge: Floats | Floats32) -> Floats32:
    return np.asarray(np.clip(0.5 + beyond_edge / (2 * _SOFT_EDGE), 0, 1), np.float32)
