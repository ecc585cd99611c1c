"""One thing to cut out, drawn about the centre of its tag."""

from collections.abc import Sequence
from dataclasses import dataclass

import shapely
from shapely.geometry.base import BaseGeometry

from tabletop_ar.documents.sheets.drawing import (
    BLACK,
    GREY,
    MM_IN_AN_INCH,
    WHITE,
    PageMark,
    PageShape,
    PageText,
    box,
    cells_shape,
    path,
)
from tabletop_ar.documents.sheets.text_layout import fitted
from tabletop_ar.table.layout import Family
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS, tag_cells

_CLEARANCE = 0.3
"""Millimetres between a tag's picture and any line, so that a line left on by the scissors does no harm."""


@dataclass(frozen=True)
class Card:
    """The marks of one card, and the room that it takes."""

    label: str
    """How a message names it."""
    marks: tuple[PageMark, ...]
    bounds: tuple[float, float, float, float]
    """Left, bottom, right and top."""

    @property
    def size(self) -> Point:
        left, bottom, right, top = self.bounds
        return (right - left, top - bottom)


@dataclass(frozen=True)
class PrintedTag:
    """A tag at the size that it is printed. Its properties are in millimetres."""

    family: Family
    tag: int
    inches: float

    @property
    def cell(self) -> float:
        return self.inches * MM_IN_AN_INCH / SIZE_IN_CELLS[self.family]

    @property
    def half(self) -> float:
        """From the centre to the edge of the whole picture, margin included."""
        return len(tag_cells(self.family, self.tag)) * self.cell / 2

    @property
    def reach(self) -> float:
        """From the centre to the nearest place for a line."""
        return self.half + _CLEARANCE

    def card(self, label: str, cut: BaseGeometry, marks: Sequence[PageMark]) -> Card:
        """A card with this tag, cut along `cut`. The tag goes on last, over white, to stay unspoilt."""
        half = self.half
        tag = (
            PageShape((box(-half, -half, half, half),), fill=WHITE),
            cells_shape(tag_cells(self.family, self.tag), (0, 0), self.cell),
        )
        outline = PageShape(
            tuple(path(ring.coords) for ring in shapely.get_exterior_ring(shapely.get_parts(cut))),
            line=GREY,
            dashed=True,
        )
        return Card(label, (*marks, outline, *tag), cut.bounds)


def fitted_text(
    at: Point, text: str, size: float, room: float, angle: float = 0.0, colour: str = BLACK
) -> PageText:
    """A line of text, shrunk or shortened to fit `room`."""
    return PageText(at, *fitted(text, size, room), colour, angle=angle)


def arrowhead(tip: Point, length: float, way: Point = (0, 1)) -> PageShape:
    """A black triangle that points along `way`."""
    (x, y), (ahead_x, ahead_y), half = tip, way, 0.7 * length
    back_x, back_y = x - ahead_x * length, y - ahead_y * length
    corners = ((back_x + side * ahead_y * half, back_y - side * ahead_x * half) for side in (1, -1))
    return PageShape(((tip, *corners, tip),), fill=BLACK)
