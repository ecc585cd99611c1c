"""What is marked on the table besides its pieces: objectives, deployment zones and templates.

Field names are stored in game records: add fields, never rename them.
"""

from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop_ar.table.pose import Point

USUAL_OBJECTIVE_RADIUS = 3.0
LARGEST_TEMPLATE = 240.0
USUAL_TEMPLATE_NAME = "Template"
_SIDES_OF_A_QUARTER_CIRCLE = 16


@dataclass(frozen=True)
class Region:
    """Part of the table: all that is within `margin` of a shape. This keeps circles exact."""

    core: BaseGeometry
    margin: float = 0.0

    @property
    def outline(self) -> tuple[Point, ...]:
        """Its rim, for drawing."""
        shape = self.core.buffer(self.margin, _SIDES_OF_A_QUARTER_CIRCLE) if self.margin else self.core
        return tuple((x, y) for x, y in shapely.get_coordinates(shape).tolist())[:-1]

    @property
    def middle(self) -> Point:
        """A point in it, for its label."""
        point = centre if self.core.intersects(centre := self.core.centroid) else self.core.point_on_surface()
        return (point.x, point.y)


@dataclass(frozen=True)
class Objective:
    """A place to be held: a circle about `at`, or else an `outline`."""

    name: str
    at: Point | None = None
    radius: float = USUAL_OBJECTIVE_RADIUS
    outline: tuple[Point, ...] = ()
    points: int = 0
    """The victory points for holding it."""
    each_turn: bool = False
    """They are scored at the end of every turn, and not only of the game."""

    @property
    def region(self) -> Region:
        if self.outline or self.at is None:
            return Region(shapely.Polygon(self.outline))
        return Region(shapely.Point(self.at), self.radius)


@dataclass(frozen=True)
class Zone:
    """An area in which a side deploys. A side may have several."""

    name: str
    side: str
    outline: tuple[Point, ...]
    secret: bool = False
    """The side's enemies are not shown it."""

    @property
    def region(self) -> Region:
        return Region(shapely.Polygon(self.outline))


@dataclass(frozen=True)
class Template:
    """A blast or a line of fire laid on the table: a circle about `at`, or a strip from there to `to`."""

    name: str
    at: Point
    width: float
    """A circle's diameter, or a strip's width. With nought it is a point or a bare line."""
    to: Point | None = None
    firer: str = ""
    """The id of the unit that a line starts from, which is not under it."""

    @property
    def region(self) -> Region:
        if self.to is None or np.allclose(self.at, self.to):
            return Region(shapely.Point(self.at), self.width / 2)
        line = shapely.LineString([self.at, self.to])
        return Region(line.buffer(self.width / 2, cap_style="flat") if self.width else line)
