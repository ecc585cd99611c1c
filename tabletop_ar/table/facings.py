"""Which facing of a vehicle a shot strikes."""

import math
from typing import Literal

from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.ranges import SLACK

Facing = Literal["front", "side", "rear"]


def facing_struck(shooter: Unit, target: Unit) -> Facing:
    """The facing that the shooter's centre lies in. A shooter on the line between two gets the tougher."""
    return _nearest_facings(shooter, target)[0]


def facing_in_doubt(shooter: Unit, target: Unit) -> Facing | None:
    """The other facing that a shot may strike, if the units' position errors leave it open."""
    _, other, distance = _nearest_facings(shooter, target)
    return other if distance < shooter.error + target.error else None


def _nearest_facings(shooter: Unit, target: Unit) -> tuple[Facing, Facing, float]:
    """The facing struck, the nearest other one, and the shooter's distance from the line between them.

    The base's diagonals part the facings, so a round or square base has four arcs of 90°.
    """
    assert shooter.pose and target.pose
    turn = math.radians(target.pose.heading)
    x, y = shooter.pose.x - target.pose.x, shooter.pose.y - target.pose.y
    ahead, aside = x * math.cos(turn) + y * math.sin(turn), x * math.sin(turn) - y * math.cos(turn)
    width, depth = (1.0, 1.0) if target.base.round else (target.base.width, target.base.depth)
    past_diagonal = (abs(aside) * depth - abs(ahead) * width) / math.hypot(width, depth)
    end: Facing = "front" if ahead >= 0 else "rear"
    at_end = past_diagonal <= (SLACK if end == "front" else -SLACK)
    return (end, "side", abs(past_diagonal)) if at_end else ("side", end, abs(past_diagonal))
