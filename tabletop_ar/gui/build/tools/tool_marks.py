"""The marks that the building tools draw while something is being made."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from tabletop_ar.overlay.mark_types import DASHED, SOLID, Colour, Glyph, Label, Mark, Pen, Shape, Symbol
from tabletop_ar.table.pose import Point

# White and amber in a dark casing show on any mat, and on both themes.
INK: Colour = (255, 255, 255, 255)
ACTIVE: Colour = (255, 200, 60, 255)
WRONG: Colour = (255, 90, 80, 255)
_CASING: Colour = (0, 0, 0, 200)


def outline(
    points: ArrayLike, colour: Colour = ACTIVE, closed: bool = True, dashed: bool = False
) -> list[Mark]:
    """A line through points on the table, tinted inside if it is closed."""
    flat = np.asarray(points, float).reshape(-1, 2)
    if len(flat) < 2:
        return []
    pen = Pen(colour, 2.0, DASHED if dashed else SOLID, _CASING)
    fill = (*colour[:3], 45) if closed else None
    return [Shape(np.column_stack([flat, np.zeros(len(flat))]), pen, fill, closed)]


def handles(
    points: Sequence[Point], colour: Colour = INK, size: float = 4.5, glyph: Glyph = "dot"
) -> list[Mark]:
    """A small symbol at each point."""
    return [Symbol((x, y, 0.0), glyph, colour, size, _CASING) for x, y in points]


def caption(at: Point, text: str) -> list[Mark]:
    """A label at a point."""
    return [Label((*at, 0.0), text, INK, _CASING, clearance=0.5, needed=True)]
