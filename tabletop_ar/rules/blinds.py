"""Turning a Blind into the units that it stands for."""

import math
from collections.abc import Iterator
from dataclasses import replace

from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Change, Put, Remove
from tabletop_ar.table.board import Board
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose

GAP = 0.25
"""Inches left between deployed bases: room for a finger."""

BLINDS_SPOTTED = Field(
    "blinds_spotted",
    "flag",
    "A Blind is spotted when one of its units would be, and they observe from it",
    True,
    house=True,
    formerly=False,
)
"""A base system that has this among its options gets the ruling with no code of its own."""


def held_units(board: Board, blind: Unit) -> tuple[Unit, ...]:
    """What the Blind stands for, casualties aside."""
    return tuple(board.by_id[held] for held in dict.fromkeys(blind.holds) if held in board.by_id)


def deployment(board: Board, blind: Unit) -> tuple[Change, ...]:
    """Show the Blind's units and take it away. Those without a position stand about it, doing as it did."""
    units = held_units(board, blind)
    spacing = board.grid or max((_span(unit) for unit in units), default=1.0) + GAP
    taken = [(unit.pose, _span(unit)) for unit in board.standing if unit.pose]
    changes: list[Change] = []
    for unit in units:
        shown = replace(unit, hidden=False)
        if unit.pose is None and blind.pose:
            places = _places_about(board, blind.pose, spacing, rings=len(units) + 2)
            pose = next((place for place in places if _is_free(place, _span(unit), taken)), blind.pose)
            taken.append((pose, _span(unit)))
            shown = replace(shown, pose=pose, state="placed", status=unit.status | blind.status)
        changes.append(Put(shown))
    return (*changes, Remove(blind.id, casualty=False))


def _span(unit: Unit) -> float:
    return max(unit.base.width, unit.base.depth)


def _is_free(place: Pose, span: float, taken: list[tuple[Pose, float]]) -> bool:
    return all(math.dist(place.at, pose.at) >= (span + other) / 2 for pose, other in taken)


def _places_about(board: Board, centre: Pose, spacing: float, rings: int) -> Iterator[Pose]:
    """Places on the table, nearest first. Abreast comes before behind, and behind before ahead."""
    frame = replace(centre, heading=round(centre.heading / 90) * 90) if board.grid else centre
    steps = [(right, ahead) for right in range(-rings, rings + 1) for ahead in range(-rings, rings + 1)]
    for right, ahead in sorted(steps, key=lambda step: (math.hypot(*step), abs(step[1]), step[1], step[0])):
        x, y = frame.table_from_local((right * spacing, ahead * spacing))
        if board.holds((x, y)):
            yield Pose(round(float(x), 3), round(float(y), 3), centre.heading)
