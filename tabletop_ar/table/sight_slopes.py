"""Where sight lines are clear of a sloped surface, worked out exactly.

At height z, a slope has come in from its outline by a distance that is linear in z, and so linear along a
line. The line is clear wherever it is nearer than that to some edge or inward corner of the outline.
"""

import numpy as np

from tabletop_ar.table.obstacles import SKIN, Rise
from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.table.stretches import Stretches

_MOST_CELLS = 400_000
"""Lines times corners in one batch, which bounds the memory that long outlines take."""
_MOST_UNMERGED = 8
"""Stretches for each line. A finely traced outline gives many, which are merged to save memory."""
_OVERLAP = 100 * SKIN
"""Neighbouring edges' strips overlap by this, so that rounding leaves nothing solid between them."""


def clear_of(slope: Rise, lines: Floats) -> Stretches:
    """The stretches of each line that are above a slope, where they are inside its outline.

    `lines` has a column for each line, with rows: x, y, direction x, direction y, the distances between which
    to look, how far in the slope has come at the height of the line's start, and how fast that grows.
    """
    starts, ends, steps, lengths, inward_corner = slope.sides
    if not len(starts):
        return Stretches.together([])
    found, batch = [], max(_MOST_CELLS // len(starts), 1)
    for first in range(0, lines.shape[1], batch):
        x, y, along_x, along_y, low, high, inset, growth = lines[:, first : first + batch]
        reach = np.maximum(inset + growth * low, inset + growth * high) + _OVERLAP
        left = starts[:, 1:] * along_x - starts[:, :1] * along_y - (y * along_x - x * along_y)
        above, below = left > reach, left < -reach
        far = (above & above[ends]) | (below & below[ends])
        edge, line = np.nonzero(~far)

        along_x, along_y, inset, growth = along_x[line], along_y[line], inset[line], growth[line]
        ahead = (starts[edge, 0] - x[line]) * along_x + (starts[edge, 1] - y[line]) * along_y
        aside = left[edge, line]
        forward = steps[edge, 0] * along_x + steps[edge, 1] * along_y
        sideways = steps[edge, 1] * along_x - steps[edge, 0] * along_y
        start, end = _beside_edges(ahead, aside, forward, sideways, lengths[edge], inset, growth)
        some = np.flatnonzero(inward_corner[edge])
        enter, leave = _round_corners(ahead[some], aside[some], inset[some], growth[some])

        line = np.concatenate([line, line[some]])
        start = np.maximum(np.concatenate([start, enter]), low[line])
        end = np.minimum(np.concatenate([end, leave]), high[line])
        real = np.flatnonzero(start < end)
        clear = Stretches(line[real] + first, start[real], end[real])
        found.append(clear.merged() if len(real) > _MOST_UNMERGED * len(x) else clear)
    return Stretches.together(found)


def surely_under(slope: Rise, lines: Floats) -> Flags:
    """A quick test that settles most lines: whether each passes under a cone that fits inside the slope."""
    x, y, along_x, along_y, low, high, inset, growth = lines
    centre_x, centre_y, radius = slope.largest_circle
    at = np.clip((centre_x - x) * along_x + (centre_y - y) * along_y, low, high)
    inward = radius - np.hypot(x + at * along_x - centre_x, y + at * along_y - centre_y)
    return np.asarray(inward > np.maximum(inset + growth * at, 0.0) + _OVERLAP)


def _beside_edges(
    ahead: Floats,
    aside: Floats,
    forward: Floats,
    sideways: Floats,
    length: Floats,
    inset: Floats,
    growth: Floats,
) -> tuple[Floats, Floats]:
    """Where each line is abreast of an edge and within the slope's inset of it."""
    along, inward = -ahead * forward - aside * sideways, ahead * sideways - aside * forward
    start, end = np.full(len(ahead), -np.inf), np.full(len(ahead), np.inf)
    # Each of the four sides of the strip requires that value + rate × distance is not negative.
    for value, rate in (
        (along + _OVERLAP, forward),
        (length - along + _OVERLAP, -forward),
        (inward + _OVERLAP, -sideways),
        (inset - inward, growth + sideways),
    ):
        rising = rate >= 0
        limit = -value / np.where(rising, rate + 1e-15, rate)
        start, end = (
            np.where(rising, np.maximum(start, limit), start),
            np.where(rising, end, np.minimum(end, limit)),
        )
    return start, end


def _round_corners(ahead: Floats, aside: Floats, inset: Floats, growth: Floats) -> tuple[Floats, Floats]:
    """Where each line is within the slope's inset of a corner: the roots of a quadratic."""
    square = 1 - growth * growth
    square[np.abs(square) < 1e-8] = 1e-8
    half = ahead + inset * growth
    spread = half * half - square * (ahead * ahead + aside * aside - inset * inset)
    middle, reach = half / square, np.sqrt(np.maximum(spread, 0.0)) / np.abs(square)
    reach[(square > 0) & (inset + growth * middle < 0)] = 0.0
    # A line that is steeper than the slope stays clear of it for good, once it is clear.
    steep, climbing = square < 0, growth > 0
    start = np.where(steep, np.where(climbing, middle + reach, -np.inf), middle - reach)
    return start, np.where(steep, np.where(climbing, np.inf, middle - reach), middle + reach)
