"""Which squares stand between one square's centre and another square, and how much of it they hide."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tabletop_ar.table.pose import Flags, Floats, Indices

_ROUNDING = 1e-9


class Shadows(NamedTuple):
    """Squares that stand between one square's centre and some part of another, for many pairs."""

    pair: Indices
    column: Indices
    row: Indices
    start: Floats
    """Where the part that it hides begins, from 0 to 1 across the far square. Sorted within a pair."""
    end: Floats

    def only(self, kept: Flags) -> "Shadows":
        return Shadows(self.pair[kept], self.column[kept], self.row[kept], self.start[kept], self.end[kept])

    def hide(self, pairs: int) -> tuple[Flags, Flags]:
        """For each pair, whether any of the far square is hidden, and whether all of it is."""
        # Moving each pair along by two keeps them apart, so one running maximum serves them all.
        start, end = self.start + 2 * self.pair, self.end + 2 * self.pair
        hidden_so_far = np.concatenate([[0.0], np.maximum.accumulate(end)])[:-1]
        added = np.maximum(end - np.maximum(start, hidden_so_far), 0)
        share = np.bincount(self.pair, added, minlength=pairs)
        return share > 0, share > 1 - 1e-6


def shadows(origins: Indices, ends: Indices) -> Shadows:
    """The squares between each pair of squares. Both arguments hold a column and a row for each pair."""
    offsets = ends - origins
    across, up = np.abs(offsets).T
    stride = int(up.max(initial=0)) + 1
    kinds, kind_of = np.unique(across * stride + up, return_inverse=True)
    tables = [_between(*divmod(int(kind), stride)) for kind in kinds]
    table = np.concatenate([np.empty((4, 0)), *tables], axis=1)
    sizes = np.array([part.shape[1] for part in tables], np.intp)
    counts = sizes[kind_of]
    pair = np.repeat(np.arange(len(offsets)), counts)
    entry = np.arange(len(pair)) + ((sizes.cumsum() - sizes)[kind_of] - (counts.cumsum() - counts))[pair]
    column, row = (
        origins[:, axis][pair] + np.sign(offsets[:, axis])[pair] * table[axis].astype(np.intp)[entry]
        for axis in (0, 1)
    )
    return Shadows(pair, column, row, table[2][entry], table[3][entry])


@lru_cache(maxsize=8192)
def _between(across: int, up: int) -> Floats:
    """Rows of column, row, start and end, looking from square (0, 0) to one up and to the right."""
    if across + up < 2:
        return np.empty((4, 0))
    # Sight lines only ever go up and right, so whatever shares a bearing within this box is in front.
    columns, rows = (axis.ravel()[1:] for axis in np.mgrid[: across + 1, : up + 1])
    first = np.arctan2(rows - 0.5, np.where(rows == 0, columns - 0.5, columns + 0.5))
    last = np.arctan2(np.where(columns == 0, rows - 0.5, rows + 0.5), columns - 0.5)
    start, end = (np.clip((edge[:-1] - first[-1]) / (last[-1] - first[-1]), 0, 1) for edge in (first, last))
    table = np.array([columns[:-1], rows[:-1], start, end])[:, end - start > _ROUNDING]
    return table[:, np.argsort(table[2])]
