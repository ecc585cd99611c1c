"""Where sight lines are clear of a sloped surface, worked out exactly.

At height z, a slope has come in from its outline by a distance that is linear in z, and so linear along a
line. The line is clear wherever it is nearer than that to some edge or inward corner of the outline.
"""

from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.obstacles import SKIN, Rise
from tabletop_ar.table.pose import Floats, Indices

_MOST_CELLS = 400_000
"""Lines times corners in one batch, which bounds the memory that long outlines take."""
_OVERLAP = 100 * SKIN
"""Neighbouring edges' strips overlap by this, so that rounding leaves nothing solid between them."""


@dataclass(frozen=True)
class Stretches:
    """Stretches of lines. `owner` says whose each is, and the others are distances along that line."""

    owner: Indices
    start: Floats
    end: Floats

    @staticmethod
    def together(parts: "list[Stretches]") -> "Stretches":
        if not parts:
            return Stretches(np.empty(0, np.intp), np.empty(0), np.empty(0))
        return Stretches(*map(np.concatenate, zip(*((p.owner, p.start, p.end) for p in parts), strict=True)))

    def without(self, holes: "Stretches") -> "Stretches":
        """What is left once the same owners' `holes` are taken out. No two of one owner may overlap."""
        at = np.concatenate([self.start, self.end, holes.start, holes.end])
        owner = np.concatenate([self.owner, self.owner, holes.owner, holes.owner])
        steps = np.repeat([1, -1, 2, -2], [len(self.owner)] * 2 + [len(holes.owner)] * 2)
        order = np.lexsort((at, owner))
        at, owner = at[order], owner[order]
        left = np.flatnonzero((np.cumsum(steps[order])[:-1] == 1) & (np.diff(at) > 0))
        return Stretches(owner[left], at[left], at[left + 1])

    def without_overlaps(self, groups: Indices) -> "Stretches":
        """Trim the stretches of each group so that no part of a line is in two of them."""
        if not len(groups):
            return self
        order = np.lexsort((self.start, groups))
        start, end = self.start[order], self.end[order]
        # Each group is moved clear of the last, so that one running maximum serves them all.
        shift = np.cumsum(np.diff(groups[order], prepend=0) != 0) * (end.max() - start.min() + 1)
        is_furthest = end + shift >= np.maximum.accumulate(end + shift)
        furthest = np.maximum.accumulate(np.where(is_furthest, np.arange(len(end)), 0))
        overlapped = np.flatnonzero(shift[1:] == shift[:-1]) + 1
        start[overlapped] = np.maximum(start[overlapped], end[furthest[overlapped - 1]])
        kept = end > start
        return Stretches(self.owner[order][kept], start[kept], end[kept])


def clear_of(slope: Rise, lines: Floats) -> Stretches:
    """The stretches of each line that are above a slope, where they are inside its outline.

    `lines` has a column for each line, with rows: x, y, direction x, direction y, the distances between which
    to look, how far in the slope has come at the height of the line's start, and how fast that grows.
    """
    corners, joined = slope.rim
    edges = np.flatnonzero(joined)
    if not len(edges):
        return Stretches.together([])
    starts, steps = corners[edges], corners[edges + 1] - corners[edges]
    lengths = np.hypot(*steps.T)
    steps = steps / np.maximum(lengths, 1e-15)[:, None]
    # The edge before the first of a ring is that ring's last.
    before, firsts = np.arange(len(edges)) - 1, np.flatnonzero(np.diff(edges, prepend=-2) > 1)
    before[firsts] = np.append(firsts[1:], len(edges)) - 1
    inward_corner = steps[before, 0] * steps[:, 1] - steps[before, 1] * steps[:, 0] < 0

    found, batch = [], max(_MOST_CELLS // len(corners), 1)
    for first in range(0, lines.shape[1], batch):
        x, y, along_x, along_y, low, high, inset, growth = lines[:, first : first + batch]
        reach = np.maximum(inset + growth * low, inset + growth * high) + _OVERLAP
        left = corners[:, 1:] * along_x - corners[:, :1] * along_y - (y * along_x - x * along_y)
        above, below = left > reach, left < -reach
        far = (above[edges] & above[edges + 1]) | (below[edges] & below[edges + 1])
        edge, line = np.nonzero(~far)

        along_x, along_y, inset, growth = along_x[line], along_y[line], inset[line], growth[line]
        ahead = (starts[edge, 0] - x[line]) * along_x + (starts[edge, 1] - y[line]) * along_y
        aside = left[edges[edge], line]
        forward = steps[edge, 0] * along_x + steps[edge, 1] * along_y
        sideways = steps[edge, 1] * along_x - steps[edge, 0] * along_y
        start, end = _beside_edges(ahead, aside, forward, sideways, lengths[edge], inset, growth)
        some = np.flatnonzero(inward_corner[edge])
        enter, leave = _round_corners(ahead[some], aside[some], inset[some], growth[some])

        line = np.concatenate([line, line[some]])
        start = np.maximum(np.concatenate([start, enter]), low[line])
        end = np.minimum(np.concatenate([end, leave]), high[line])
        real = np.flatnonzero(start < end)
        found.append(_merged(Stretches(line[real] + first, start[real], end[real])))
    return Stretches.together(found)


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


def _merged(stretches: Stretches) -> Stretches:
    """Each owner's stretches, with those that overlap made one."""
    apart = stretches.without_overlaps(stretches.owner)
    if not len(apart.owner):
        return apart
    breaks = np.flatnonzero((apart.owner[1:] != apart.owner[:-1]) | (apart.start[1:] > apart.end[:-1]))
    firsts, lasts = np.append(0, breaks + 1), np.append(breaks, len(apart.owner) - 1)
    return Stretches(apart.owner[firsts], apart.start[firsts], apart.end[lasts])
