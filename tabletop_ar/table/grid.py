"""A table ruled into squares, named like a chessboard from A1 at the near left corner."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely
from propcache.api import cached_property

from tabletop_ar.table.pose import Flags, Floats, Indices, Point

STICKINESS = 0.15
"""How far past a line a piece must be to leave its square, in sides: several times a camera's error."""

_ROUNDING = 1e-9
_SLIVER = 0.05
"""A last row or column narrower than this, in sides, comes from rounded measurements and is not one."""


class Square(NamedTuple):
    column: int
    row: int

    @property
    def name(self) -> str:
        return f"{column_name(self.column)}{self.row + 1}"

    def steps_to(self, other: "Square") -> int:
        """Counted through edges, never across corners."""
        return abs(self.column - other.column) + abs(self.row - other.row)


def column_name(column: int) -> str:
    """A to Z, then AA, AB and so on."""
    before, last = divmod(column, 26)
    return (column_name(before - 1) if before else "") + chr(ord("A") + last)


@dataclass(frozen=True)
class Grid:
    size: Point
    side: float

    @cached_property
    def shape(self) -> tuple[int, int]:
        """Columns and rows, counting those that the table's edge cuts short."""
        columns, rows = (max(1, math.ceil(length / self.side - _SLIVER)) for length in self.size)
        return (columns, rows)

    def square_at(self, point: Point, last: Square | None = None) -> Square:
        """The square under a point. A piece on a line keeps `last`, so that it does not flicker."""
        if last is not None and self.holds(last):
            offsets = (abs(a - b) for a, b in zip(point, self.centre(last), strict=True))
            if max(offsets) <= (0.5 + STICKINESS) * self.side:
                return last
        column, row = (
            math.floor(point[0] / self.side + _ROUNDING),
            math.floor(point[1] / self.side + _ROUNDING),
        )
        columns, rows = self.shape
        return Square(min(max(column, 0), columns - 1), min(max(row, 0), rows - 1))

    def holds(self, square: Square) -> bool:
        columns, rows = self.shape
        return 0 <= square.column < columns and 0 <= square.row < rows

    def centre(self, square: Square) -> Point:
        return ((square.column + 0.5) * self.side, (square.row + 0.5) * self.side)

    def outline(self, square: Square, inset: float = 0.0) -> tuple[Point, ...]:
        """Its corners, drawn in by a share of a side."""
        (x, y), half = self.centre(square), (0.5 - inset) * self.side
        return ((x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half))

    def neighbours(self, square: Square) -> list[Square]:
        steps = [(1, 0), (0, 1), (-1, 0), (0, -1)]
        near = (Square(square.column + across, square.row + up) for across, up in steps)
        return [other for other in near if self.holds(other)]

    def reached_by(self, outline: Floats, share: float) -> Flags:
        """By column and row, the squares that an outline enters by more than a share of a side."""
        reached = np.zeros(self.shape, bool)
        if len(outline) < 3:
            return reached
        (left, bottom), (right, top) = outline.min(axis=0).tolist(), outline.max(axis=0).tolist()
        low, high = self.square_at((left, bottom)), self.square_at((right, top))
        columns, rows = np.mgrid[low.column : high.column + 1, low.row : high.row + 1]
        near, far = share + _ROUNDING, 1 - share - _ROUNDING
        cores = shapely.box(*(self.side * np.array([columns + near, rows + near, columns + far, rows + far])))
        reached[columns, rows] = shapely.intersects(shapely.Polygon(outline), cores)
        return reached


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
    """Both arguments hold a column and a row for each pair."""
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
