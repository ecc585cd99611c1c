"""The kinds of mark. Places are in table inches, with a height; widths and sizes are in pixels."""

from dataclasses import dataclass, field
from typing import Literal

from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.table.surface import Surface

Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, each from 0 to 255."""
Place = tuple[float, float, float]
Glyph = Literal["dot", "cross", "diamond", "tick", "pointer", "square"]

SOLID: tuple[float, ...] = ()
DASHED = (7.0, 5.0)
DOTTED = (2.0, 4.0)


@dataclass(frozen=True)
class Pen:
    """How a line is drawn."""

    colour: Colour
    width: float = 1.5
    dashes: tuple[float, ...] = SOLID
    """The lengths of a dash and of a gap."""
    casing: Colour | None = None
    """A thin edge on both sides, which keeps a line readable over a photograph."""


@dataclass(frozen=True, eq=False)
class Shape:
    """An outline, or with `closed` false a line."""

    points: Floats
    """Rows of x, y and height; or a stack of such outlines, all drawn alike."""
    pen: Pen | None = None
    fill: Colour | None = None
    closed: bool = True
    arrows: Literal["none", "end", "both"] = "none"
    solid: bool = False
    """Labels keep off it."""


@dataclass(frozen=True)
class Symbol:
    """A small sign that stays the same size at any zoom."""

    at: Place
    glyph: Glyph
    colour: Colour
    size: float = 5.0
    """From its middle to its edge."""
    edge: Colour | None = None
    heading: float = 90.0
    """Where a pointer points, on the table."""


@dataclass(frozen=True)
class Badge:
    """A word or two on a small plate, which goes with a label."""

    text: str
    colour: Colour
    background: Colour


@dataclass(frozen=True)
class Label:
    """Text that is placed near a point, clear of bases and of other labels."""

    at: Place
    text: str
    colour: Colour
    background: Colour | None = None
    priority: int = 0
    """Higher ones choose their places first. One that finds no room is left out."""
    clearance: float | None = None
    """Inches to keep from `at`. With None it sits on `at` if it can."""
    size: float = 11.0
    bold: bool = False
    needed: bool = False
    """It may cover bases, or stand far off. Even so, it never covers another label."""
    pinned: bool = False
    """It sits on `at`, over any base."""
    others: tuple[Place, ...] = ()
    """More places that would do, such as further along a line."""
    beside: Floats | None = field(default=None, compare=False)
    """An outline to stand outside of, in place of `clearance`."""
    badges: tuple[Badge, ...] = ()
    stacked: bool = False
    """Each badge has a line of its own."""
    units: tuple[str, ...] = ()
    """The ids of the units that a click on it selects."""


@dataclass(frozen=True, eq=False)
class Shading:
    """A raster over the table: the ground is tinted wherever it is over one half."""

    cover: Floats
    """By row and column, from the near left corner."""
    size: Point
    """The table's."""
    fill: Colour
    pen: Pen | None = None
    ground: Surface | None = None
    """What it lies on, if not the flat table."""


Mark = Shape | Symbol | Label | Shading
