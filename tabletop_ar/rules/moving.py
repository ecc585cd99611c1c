"""Whether a unit has really moved, or has only been nudged or measured again."""

import math
from collections.abc import Sequence

from tabletop_ar.rules.contract import Situation
from tabletop_ar.table.pieces import Unit

NUDGE = 0.25
"""A piece that shifts no further has not moved: fingers and cameras both do as much."""


def is_still_at(unit: Unit, place: Sequence[float]) -> bool:
    """Whether a unit is within a nudge of a place."""
    return unit.pose is not None and math.dist(unit.pose.at, place) <= NUDGE


def was_set_down(situation: Situation, unit: Unit) -> bool:
    """Whether a model has just replaced its marker, so that its move is counted from here."""
    return unit.state == "seen" and situation.turn_start.get(unit.id) == unit.pose


def has_moved(situation: Situation, unit: Unit) -> bool:
    """Whether a unit stands away from where it began the turn."""
    start = situation.turn_start.get(unit.id)
    return start is not None and unit.pose is not None and not is_still_at(unit, start.at)
