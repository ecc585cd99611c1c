"""Find where a camera can be mounted to see the whole table, whose longer side runs along x."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.camera.registration import Registration

# The picture must hold an inch beyond each edge, for aiming by eye, and a 2 in hill at the edge.
_SPARE, _HILL = 1.0, 2.0
_STEEPEST_TILT = 60.0
_FURTHEST_BACK = 96.0
_LOWEST_STAND = 12.0


@dataclass(frozen=True)
class Mounting:
    """A place and tilt for the camera."""

    place: Literal["overhead", "side", "end"]
    """Over the middle, or beside the middle of a long or a short edge."""
    height: float
    """Of the lens, above the table."""
    back: float = 0.0
    """How far outside that edge."""
    tilt: float = 0.0
    """Degrees from straight down."""

    def position(self, table: Point) -> tuple[float, float, float]:
        x, y = table[0] / 2, table[1] / 2
        places = {"overhead": (x, y), "side": (x, -self.back), "end": (-self.back, y)}
        return (*places[self.place], self.height)

    def registration(self, table: Point, lens: Lens) -> Registration:
        cos, sin = math.cos(math.radians(self.tilt)), math.sin(math.radians(self.tilt))
        rotation = np.array([[1.0, 0, 0], [0, -cos, -sin], [0, sin, -cos]])
        if self.place == "end":
            rotation = rotation @ np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])
        return Registration.exact(lens, rotation, self.position(table))


def overhead(table: Point, lens: Lens) -> Mounting:
    """The lowest place straight above, which gives the most pixels to a tag."""
    reaches = np.divide(lens.size, 2 * lens.focal_length)
    halves = np.divide(table, 2)
    height = max(((halves + _SPARE) / reaches).max(), (halves / reaches).max() + _HILL)
    return Mounting("overhead", math.ceil(height - 1e-9))


def beside(table: Point, lens: Lens, highest: float) -> Mounting | None:
    """The tilted place, clear of the table, that gives the most pixels to its far corners."""
    found = [best for place in ("side", "end") if (best := _best_at(place, table, lens, highest))]
    return max(found, key=lambda best: best[0])[1] if found else None


def field_of_view_needed(table: Point, lens: Lens, highest: float) -> float | None:
    """The diagonal view that a camera of the same shape needs to look straight down from `highest`."""
    if highest <= _HILL:
        return None
    halves = np.divide(table, 2)
    reaches = np.maximum((halves + _SPARE) / highest, halves / (highest - _HILL))
    return math.ceil(2 * math.degrees(math.atan((reaches / lens.size).max() * math.hypot(*lens.size))))


def largest_table(lens: Lens, highest: float) -> Point:
    """The largest table that a lens covers, looking straight down from `highest`."""
    long, short = (side / lens.focal_length for side in lens.size)
    wide, deep = (
        max(min(side * highest - 2 * _SPARE, side * (highest - _HILL)), 0) for side in (long, short)
    )
    return (math.floor(wide), math.floor(deep))


def _best_at(
    place: Literal["side", "end"], table: Point, lens: Lens, highest: float
) -> tuple[float, Mounting] | None:
    across, along = table if place == "side" else table[::-1]
    if highest < _LOWEST_STAND:
        return None
    heights = np.unique(np.linspace(_LOWEST_STAND, highest, 40).astype(int))
    height, back, degrees = np.meshgrid(
        heights, np.arange(_FURTHEST_BACK + 1), np.arange(_STEEPEST_TILT + 1), sparse=True
    )
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    half_width, half_height = np.divide(lens.size, 2 * lens.focal_length)

    def sees(right: float, away: float, up: float) -> Floats:
        ahead = (away + back) * sin + (height - up) * cos
        above = (away + back) * cos - (height - up) * sin
        return np.asarray((right <= half_width * ahead) & (np.abs(above) <= half_height * ahead))

    wide = across / 2 + _SPARE
    corners = (
        (wide, -_SPARE, 0),
        (wide, along + _SPARE, 0),
        (across / 2, 0, _HILL),
        (across / 2, along, _HILL),
    )
    fits = np.all([sees(*corner) for corner in corners], axis=0)
    # Near enough for choosing: the far edge's scale, foreshortened by the slant of the ray to it.
    scale = fits * height / np.hypot(height, along + back) / ((along + back) * sin + height * cos)
    if not fits.any():
        return None
    row, column, layer = np.unravel_index(np.argmax(scale), scale.shape)
    return float(scale.max()), Mounting(place, float(heights[column]), float(row), float(layer))
