"""Stretches of many lines as arrays, with the set operations that sloped terrain needs."""

from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.pose import Floats, Indices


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
        """What is left once the same owners' `holes` are taken out. Only holes may overlap."""
        at = np.concatenate([self.start, self.end, holes.start, holes.end])
        owner = np.concatenate([self.owner, self.owner, holes.owner, holes.owner])
        steps = np.repeat([1, -1, 2, -2], [len(self.owner)] * 2 + [len(holes.owner)] * 2)
        order = order_by(owner, at)
        at, owner = at[order], owner[order]
        left = np.flatnonzero((np.cumsum(steps[order])[:-1] == 1) & (np.diff(at) > 0))
        return Stretches(owner[left], at[left], at[left + 1])

    def without_overlaps(self, groups: Indices) -> "Stretches":
        """Trim the stretches of each group so that no part of a line is in two of them."""
        if not len(groups):
            return self
        order = order_by(groups, self.start)
        start, end = self.start[order], self.end[order]
        # Each group is moved clear of the last, so that one running maximum serves them all.
        shift = np.cumsum(np.diff(groups[order], prepend=0) != 0) * (end.max() - start.min() + 1)
        is_furthest = end + shift >= np.maximum.accumulate(end + shift)
        furthest = np.maximum.accumulate(np.where(is_furthest, np.arange(len(end)), 0))
        overlapped = np.flatnonzero(shift[1:] == shift[:-1]) + 1
        start[overlapped] = np.maximum(start[overlapped], end[furthest[overlapped - 1]])
        kept = end > start
        return Stretches(self.owner[order][kept], start[kept], end[kept])

    def merged(self) -> "Stretches":
        """Each owner's stretches, with those that overlap made one."""
        apart = self.without_overlaps(self.owner)
        if not len(apart.owner):
            return apart
        breaks = np.flatnonzero((apart.owner[1:] != apart.owner[:-1]) | (apart.start[1:] > apart.end[:-1]))
        firsts, lasts = np.append(0, breaks + 1), np.append(breaks, len(apart.owner) - 1)
        return Stretches(apart.owner[firsts], apart.start[firsts], apart.end[lasts])


def order_by(groups: Indices, values: Floats) -> Indices:
    """The order that sorts by group and then by value. Several times as quick as `np.lexsort`."""
    rank = np.empty(len(values), np.intp)
    rank[np.argsort(values)] = np.arange(len(values))
    return np.argsort(groups * len(values) + rank)
