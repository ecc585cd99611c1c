"""Which bases are in a region: under a template, at an objective or inside a deployment zone."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from tabletop_ar.table.markings import Region, Template
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point
from tabletop_ar.table.ranges import SLACK, Bases, core_of


@dataclass(frozen=True)
class Occupancy:
    """The units that have any part of a base in a region."""

    units: tuple[Unit, ...] = ()
    partly: tuple[Unit, ...] = ()
    """Those of them that are not wholly in it."""
    close: tuple[Unit, ...] = ()
    """Units so near its rim, on either side, that the camera's error could change the answer."""


def occupancy(region: Region, units: Sequence[Unit]) -> Occupancy:
    """Find who is in a region. Every unit must have a position."""
    inside, partly, close = [], [], []
    for unit in _near(region, units):
        core, radius = core_of(unit)
        gap = region.core.distance(core) - region.margin - radius
        if gap <= SLACK:
            inside.append(unit)
            if not is_wholly_in(region, unit):
                partly.append(unit)
        if unit.error and gap < unit.error:
            shrunk = core if radius else core.buffer(-unit.error)
            if region.core.distance(shrunk) - region.margin - max(radius - unit.error, 0.0) > 0:
                close.append(unit)
    return Occupancy(tuple(inside), tuple(partly), tuple(close))


def under_template(template: Template, units: Sequence[Unit]) -> Occupancy:
    """Find who is under a template, leaving out the unit that fires it."""
    return occupancy(template.region, [unit for unit in units if unit.id != template.firer])


def is_wholly_in(region: Region, unit: Unit, leeway: float = 0.0) -> bool:
    """Whether all of a base is in a region, or overhangs it by no more than `leeway`."""
    (core, radius), shape, leeway = core_of(unit), region.core, leeway + SLACK
    if isinstance(shape, shapely.Point):
        furthest = np.hypot(*(shapely.get_coordinates(core) - (shape.x, shape.y)).T).max()
        return bool(furthest + radius <= region.margin + leeway)
    if radius:
        return bool(shape.contains(core) and shape.boundary.distance(core) >= radius - leeway)
    return bool(shape.covers(core.buffer(-leeway)))


def line_template(name: str, start: Unit | Point, to: Point, width: float, length: float | None) -> Template:
    """A strip from a point, or from the edge of a unit's base, to another point or `length` towards it."""
    at = np.array(start.pose.at if isinstance(start, Unit) and start.pose else start, float)
    along = (to - at) / max(math.dist(at, to), SLACK)
    if isinstance(start, Unit):
        at = at + along * Bases([start]).rim(np.array([0]), along[:1], along[1:])
    end = at + along * (max(float((to - at) @ along), 0.0) if length is None else length)
    (x, y), (to_x, to_y) = at.round(4).tolist(), end.round(4).tolist()
    return Template(name, (x, y), width, (to_x, to_y), start.id if isinstance(start, Unit) else "")


def _near(region: Region, units: Sequence[Unit]) -> list[Unit]:
    """Rule out at once the many units that are nowhere near."""
    if not units:
        return []
    bases = Bases(units)
    size = bases.radius + np.hypot(bases.half_width, bases.half_depth) + bases.error
    distance = shapely.distance(region.core, shapely.points(bases.x, bases.y))
    near = np.nan_to_num(distance, nan=math.inf) <= region.margin + size + SLACK
    return [units[index] for index in np.flatnonzero(near).tolist()]
