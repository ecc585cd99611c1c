"""Turns terrain outlines into the terrain and height of each square."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_ar.rules.fields import words_in
from tabletop_ar.table.board import Board
from tabletop_ar.table.grid import Grid, Square
from tabletop_ar.table.pose import Flags, Indices, Point, Pose

DEFAULT_GRID = 4.0
CLOSED = ("woods", "building")
"""Cover that most weapons cannot fire into."""
WORDS = {
    "woods": "woods",
    "building": "a town",
    "trench": "a trench",
    "river": "a river",
    "ford": "a ford",
    "wall": "a wall",
    "smoke": "smoke",
}

_Shape = tuple[str, tuple[Point, ...], Pose, float]


@dataclass(frozen=True)
class Battlefield:
    """The terrain in every square, as arrays by column and row."""

    grid: Grid
    kind: NDArray[np.str_]
    """Empty for clear ground."""
    contours: Indices
    smoke: Flags
    closed: Flags
    tall: Flags
    """Holds a vertical obstacle."""
    cover: Flags
    deep: Flags
    """In woods or a town, with no open square beside it."""

    def filling(self, square: Square) -> str:
        """What is there, in words; empty for clear ground."""
        parts = (WORDS.get(str(self.kind[square]), ""), "smoke" if self.smoke[square] else "")
        return " and ".join(part for part in parts if part)


def battlefield(board: Board, options: Mapping[str, Any]) -> Battlefield:
    """The board's terrain as squares, cached while it stays the same."""
    ignored = {"wall": not options["walls_block"], "smoke": not options["smoke_blocks"]}
    shapes = tuple(
        (piece.kind, tuple((x, y) for x, y in piece.outline), piece.pose, piece.height)
        for piece in board.terrain
        if piece.pose and not ignored.get(piece.kind)
    )
    grid = Grid((board.size[0], board.size[1]), board.grid or DEFAULT_GRID)
    return _filled(
        grid, shapes, options["terrain_reach"], options["contour_height"], options["terrain_order"]
    )


def in_contours(inches: float, contour_height: float) -> int:
    """A height as the nearest whole number of contours."""
    return math.floor(inches / contour_height + 0.5)


@lru_cache(maxsize=8)
def _filled(
    grid: Grid, shapes: tuple[_Shape, ...], reach: float, contour_height: float, order: str
) -> Battlefield:
    contours = np.zeros(grid.shape, np.intp)
    reached = {kind: np.zeros(grid.shape, bool) for kind in (*words_in(order), "smoke")}
    for kind, outline, pose, height in shapes:
        squares = grid.reached_by(pose.table_from_local(outline), reach)
        if kind == "hill":
            contours = np.maximum(contours, squares * in_contours(height, contour_height))
        elif kind in reached:
            reached[kind] |= squares
    kinds = np.full(grid.shape, "", "U8")
    for kind in reversed(words_in(order)):
        kinds[reached[kind]] = kind
    closed = np.isin(kinds, CLOSED)
    tall = closed | (kinds == "wall") | reached["smoke"]
    around = np.lib.stride_tricks.sliding_window_view(np.pad(closed, 1, constant_values=True), (3, 3))
    deep = np.asarray(around.all(axis=(2, 3)))
    return Battlefield(
        grid, kinds, contours, reached["smoke"], closed, tall, tall | (kinds == "trench"), deep
    )
