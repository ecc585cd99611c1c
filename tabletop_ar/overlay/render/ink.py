"""All that a painter has to draw: paths and texts, in screen pixels, in order."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tabletop_ar.overlay.mark_types import Colour
from tabletop_ar.overlay.projection import Box
from tabletop_ar.table.pose import Floats

TextWidth = Callable[[str, float, bool], float]
"""The painter's measure of a text, given its size in pixels and whether it is bold."""


@dataclass(frozen=True, eq=False)
class Path:
    """Outlines in pixels: filled by the even-odd rule, then stroked with round joins and flat ends."""

    rings: tuple[Floats, ...]
    """Each is rows of x and y. Shading has holes and islands, and a grid many lines."""
    closed: bool
    fill: Colour | None = None
    stroke: Colour | None = None
    width: float = 1.0
    dashes: tuple[float, ...] = ()
    """In pixels, not in widths."""


@dataclass(frozen=True)
class Text:
    """One line of plain text in the middle of a box, whose corners are rounded by `size` / 3."""

    text: str
    box: Box
    size: float
    bold: bool
    colour: Colour
    background: Colour | None = None
    units: tuple[str, ...] = ()
    """The ids of the units that a click on it selects."""


Ink = Path | Text


def extents(outlines: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The least and the greatest x and y of each outline. There must be some, and none empty."""
    points, starts = np.concatenate(outlines), np.cumsum([0, *map(len, outlines[:-1])])
    return np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
