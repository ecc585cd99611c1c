"""Shapes that a rule system asks to have drawn. The overlay chooses colours from the tone."""

from dataclasses import dataclass
from typing import Literal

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
