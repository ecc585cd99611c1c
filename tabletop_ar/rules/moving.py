"""How far a unit has moved, and whether it has only been nudged or measured again."""

import math
from collections.abc import Sequence
from itertools import pairwise

from tabletop_ar.rules.contract import Situation
from tabletop_ar.table.board import is_off_table
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point

NUDGE = 0.25
"""A piece that shifts no further has not moved: fingers and cameras both do as much."""


def is_still_at(unit: Unit, place: Sequence[float]) -> bool:
    """Whether a unit is within a nudge of a place."""
    return unit.pose is not None and math.dist(unit.pose.at, place) <= NUDGE


def was_set_down(situation: Situation, unit: Unit) -> bool:
    """Whether a model has just replaced its marker, so that its move is counted from here."""
    return unit.state == "seen" and situation.turn_start.get(unit.id) == unit.pose


def path_of(situation: Situation, unit: Unit) -> tuple[Point, ...]:
    """The places on the table where a unit has settled this turn, in order. Empty if its start is unknown."""
    start = situation.turn_start.get(unit.id)
    if start is None or unit.pose is None:
        return ()
    places = (start.at, *situation.stops.get(unit.id, ()), unit.pose.at)
    # The way from a tray of reserves to the table is no part of a move.
    path = tuple(place for place in places if not is_off_table(situation.board.size, place, unit.error))
    return path[:1] if len(path) == 2 and math.dist(*path) <= NUDGE else path


def path_length(path: Sequence[Point]) -> float:
    """The length of a path from place to place."""
    return sum((math.dist(*leg) for leg in pairwise(path)), 0.0)


def has_moved(situation: Situation, unit: Unit) -> bool:
    """Whether a unit stands away from where it began the turn."""
    start = situation.turn_start.get(unit.id)
    return start is not None and unit.pose is not None and not is_still_at(unit, start.at)
