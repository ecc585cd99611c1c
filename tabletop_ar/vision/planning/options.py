"""Work out what each way of mounting a camera gives: the smallest tag, and the accuracy."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabletop_ar.problems import Problem
from tabletop_ar.table.layout import Anchor, Family, Layout
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pieces import Mount, Unit
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.locate import locate
from tabletop_ar.vision.planning.mounts import Mounting
from tabletop_ar.vision.readers.small.limits import RELIABLE_PIXELS
from tabletop_ar.vision.readers.stock import SQUARE, TagSighting
from tabletop_ar.vision.registration.anchoring import register

USUAL_CEILING, USUAL_TABLE_HEIGHT = 96.0, 30.0
BRACKET = 3.0
"""Inches between the ceiling and the lens."""
# The limits were measured on rendered pictures. This allowance for a real webcam's softness is a guess.
_HEADROOM = 1.25
# Anchors are read by the stock detector, which in the same pictures found every tag from this size up.
_ANCHOR_PIXELS = 17.0
_SMALLEST_TABLE, _LARGEST_TABLE, _HIGHEST_CEILING = 12.0, 480.0, 600.0


@dataclass(frozen=True)
class Room:
    """The table's size, and the heights of table and ceiling above the floor."""

    table: Point
    """The longer side first."""
    ceiling: float = USUAL_CEILING
    table_height: float = USUAL_TABLE_HEIGHT

    @classmethod
    def of(cls, table: Point, ceiling: float, table_height: float) -> "Room":
        return cls((max(table), min(table)), ceiling, table_height)

    def __post_init__(self) -> None:
        if not _SMALLEST_TABLE <= min(self.table) <= max(self.table) <= _LARGEST_TABLE:
            raise Problem('Each side of the table must be from 1 to 40 ft. Give the unit, as in "6x4ft".')
        if not 0 <= self.table_height < self.ceiling - _SMALLEST_TABLE or self.ceiling > _HIGHEST_CEILING:
            raise Problem(
                "The ceiling must be at least 1 ft above the table, and no higher than 50 ft. "
                'Measure both from the floor and give the unit, as in "8ft" or "2.4m".'
            )

    @property
    def highest(self) -> float:
        """The greatest height of the lens above the table."""
        return self.ceiling - self.table_height - BRACKET


@dataclass(frozen=True)
class MountOption:
    """One way of mounting the camera, with the tag sizes and accuracy that it gives."""

    mount: Mounting
    fits: bool
    pixels_per_inch: float
    """At the worst corner."""
    smallest_tag: float
    advised_tag: float
    anchor_size: float
    anchors_enlarged: bool
    """The standard anchors would be too small to read."""
    error: tuple[float, float] | None
    """The 95% radius that the program would state, in the middle of the range and at worst."""


def mount_option(
    mount: Mounting,
    table: Point,
    highest: float,
    camera: Registration,
    anchors: Sequence[Anchor],
    family: Family,
) -> MountOption:
    """Work out what a camera gives over a table. `highest` is the room that there is above it."""
    places = np.array([(x, y, 0.0) for x in np.linspace(0, 1, 5) for y in np.linspace(0, 1, 3)])
    places[:, :2] *= table
    scale = float(camera.pixels_per_inch(places).min())
    smallest = RELIABLE_PIXELS[family] / scale
    advised = _whole_mm(smallest * _HEADROOM)
    anchor_size = max(anchors[0].size, _whole_mm(_ANCHOR_PIXELS / scale))
    layout = Layout(
        table,
        family,
        tuple(Anchor(anchor.tag, anchor.at, anchor_size) for anchor in anchors),
        camera_height=mount.height,
    )
    error = _stated_error(camera, layout, [(x, y) for x, y, _ in places.tolist()], advised)
    fits, enlarged = mount.height <= highest, anchor_size > anchors[0].size + MM / 2
    return MountOption(mount, fits, scale, _whole_mm(smallest), advised, anchor_size, enlarged, error)


def _stated_error(
    camera: Registration, layout: Layout, places: Sequence[Point], size: float
) -> tuple[float, float] | None:
    """Run the real registration, with no lens profile, on what a perfect camera would see."""

    def seen(tag: int, at: Point, side: float) -> TagSighting:
        return TagSighting(tag, camera.image_from_table(SQUARE * side + at))

    try:
        found = register([seen(each.tag, each.at, each.size) for each in layout.anchors], layout, camera.size)
    except Problem:
        return None
    unit = Unit(id="", name="", side="", type="", mount=Mount(0, size))
    errors = [locate(seen(0, at, size), unit, found, ()).error for at in places]
    return (float(np.median(errors)), max(errors))


def _whole_mm(inches: float) -> float:
    return math.ceil(inches / MM - 1e-6) * MM
