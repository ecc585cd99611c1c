"""A table ruled into squares, named like a chessboard from A1 at the near left corner."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import shapely
from propcache.api import cached_property

from tabletop_ar.table.pose import Flags, Floats, Point

STICKINESS = 0.15
"""How far past a line a piece must be to leave its square, in sides: several times a camera's error."""

_ROUNDING = 1e-9
_SLIVER = 0.05
"""A last row or column narrower than this, in sides, comes from rounded measurements and is not one."""


class Square(NamedTuple):
    """One square of a grid, by column and row."""

    column: int
    row: int

    @property
    def name(self) -> str:
        return f"{column_name(self.column)}{self.row + 1}"

    def steps_to(self, other: "Square") -> int:
        """The distance to another square, counted through edges and never across corners."""
        return abs(self.column - other.column) + abs(self.row - other.row)


def column_name(column: int) -> str:
    """A column's letters: A to Z, then AA, AB and so on."""
    before, last = divmod(column, 26)
    return (column_name(before - 1) if before else "") + chr(ord("A") + last)


@dataclass(frozen=True)
class Grid:
    """A table's squares."""

    size: Point
    side: float

    @cached_property
    def shape(self) -> tuple[int, int]:
        """The numbers of columns and rows, counting those that the table's edge cuts short."""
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
        """A square's corners, drawn in by a share of a side."""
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
