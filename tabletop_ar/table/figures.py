"""Shapes that a rule system asks to have drawn. The overlay chooses colours from the tone."""

from dataclasses import dataclass, replace
from typing import Literal

from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point

Tone = Literal["guide", "range", "allowed", "target", "warning"]


@dataclass(frozen=True)
class Area:
    """A filled outline."""

    outline: tuple[Point, ...]
    tone: Tone = "guide"
    label: str = ""


@dataclass(frozen=True)
class Ring:
    """A circle, or with `span` under 360 a wedge about `heading`."""

    centre: Point
    radius: float
    tone: Tone = "range"
    label: str = ""
    heading: float = 0.0
    span: float = 360.0
    outline: tuple[Point, ...] = ()
    """A base that is not round. The radius is then measured from its edge."""

    def from_edge_of(self, unit: Unit) -> "Ring":
        """This ring with its radius measured from the edge of a unit's base, and not from its centre."""
        if unit.base.round:
            return replace(self, radius=self.radius + unit.base.width / 2)
        return replace(self, outline=tuple((x, y) for x, y in unit.footprint.tolist()))


@dataclass(frozen=True)
class Line:
    """A line through points."""

    points: tuple[Point, ...]
    tone: Tone = "guide"
    label: str = ""


@dataclass(frozen=True)
class Caption:
    """A label at a point."""

    at: Point
    label: str
    tone: Tone = "guide"


Figure = Area | Ring | Line | Caption
