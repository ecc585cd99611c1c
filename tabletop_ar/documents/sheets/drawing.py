"""A page as plain shapes, in millimetres from its bottom left. PDF, SVG and the window all draw these."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from tabletop_ar.table.pose import Flags, Point

BLACK, GREY, FAINT, WHITE = "#000000", "#555555", "#a0a0a0", "#ffffff"
MM_IN_AN_INCH = 25.4
DASHES = (1.2, 0.8)


@dataclass(frozen=True)
class PageShape:
    """Lines or filled areas on a page."""

    paths: tuple[tuple[Point, ...], ...]
    """Filled as one, so that no seam shows where two meet."""
    fill: str = ""
    line: str = ""
    width: float = 0.15
    dashed: bool = False


@dataclass(frozen=True)
class PageText:
    """One line of text on a page."""

    at: Point
    """On the baseline."""
    text: str
    size: float
    colour: str = BLACK
    align: float = 0.5
    """The share of the text that comes before `at`."""
    angle: float = 0.0


PageMark = PageShape | PageText


@dataclass(frozen=True)
class PageDrawing:
    """A page or a drawing: its size, and its marks from back to front."""

    size: Point
    marks: tuple[PageMark, ...]


def path(points: ArrayLike) -> tuple[Point, ...]:
    """Points as a path for a `PageShape`."""
    return tuple((x, y) for x, y in np.asarray(points, float).tolist())


def box(left: float, bottom: float, right: float, top: float) -> tuple[Point, ...]:
    """The closed path of a rectangle."""
    return ((left, bottom), (right, bottom), (right, top), (left, top), (left, bottom))


def cells_shape(white: Flags, centre: Point, cell: float) -> PageShape:
    """The black cells of a picture that is given top row first."""
    rows, columns = white.shape
    left, top = centre[0] - columns * cell / 2, centre[1] + rows * cell / 2
    changes = np.diff(np.pad(~white, ((0, 0), (1, 1))).astype(int), axis=1)
    runs = zip(np.argwhere(changes > 0).tolist(), np.argwhere(changes < 0).tolist(), strict=True)
    boxes = (
        box(left + start * cell, top - (row + 1) * cell, left + end * cell, top - row * cell)
        for (row, start), (_, end) in runs
    )
    return PageShape(tuple(boxes), fill=BLACK)


def placed(marks: Iterable[PageMark], by: Point, scale: float = 1.0) -> list[PageMark]:
    """Marks scaled about the origin, then moved."""

    def moved(point: Point) -> Point:
        return (point[0] * scale + by[0], point[1] * scale + by[1])

    return [
        replace(mark, at=moved(mark.at), size=mark.size * scale)
        if isinstance(mark, PageText)
        else replace(mark, paths=tuple(tuple(map(moved, each)) for each in mark.paths))
        for mark in marks
    ]
