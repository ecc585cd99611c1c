"""Search corridors and reserve lanes, each made as a unit's base so that it can be measured like one."""

import math

from tabletop_ar.rules.tables.lookup import Lookup
from tabletop_ar.table.pieces import Base, Unit
from tabletop_ar.table.pose import Point, Pose


def bearing(start: Point, end: Point) -> float:
    """The direction from one point to another, in degrees."""
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def search_point(at: Point) -> Unit:
    """A searched point, as high as a unit stands: else a hilltop could not be searched from below."""
    return _strip(Pose(*at), 0.0, 0.0)


def corridor(lookup: Lookup, pose: Pose, at: Point) -> Unit:
    """The strip about a search point, along the line to it."""
    heading = pose.heading if at == pose.at else bearing(pose.at, at)
    return _strip(Pose(*at, heading), lookup.options["search_width"], lookup.options["search_length"])


def lane(lookup: Lookup, pose: Pose, length: float) -> Unit:
    """The strip ahead of a unit that uses reserve movement."""
    ahead = math.radians(pose.heading)
    x, y = pose.x + math.cos(ahead) * length / 2, pose.y + math.sin(ahead) * length / 2
    return _strip(Pose(x, y, pose.heading), 2 * lookup.options["reserve_lane"], length)


def _strip(pose: Pose, width: float, length: float) -> Unit:
    return Unit(id="", name="", side="", type="", pose=pose, base=Base(width, length, round=False))
