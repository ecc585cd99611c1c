"""Set several units out side by side."""

from collections.abc import Sequence

from tabletop_ar.table.pieces import Unit, placed_by_hand
from tabletop_ar.table.pose import Point, Pose

_GAP = 0.5
"""Inches between the bases of units that are set out in a row."""


def in_a_row(units: Sequence[Unit], first: Pose, size: Point) -> list[Unit]:
    """Place units abreast, towards the roomier side, with a new rank behind wherever the table ends."""
    way = 1 if first.local_from_table((size[0] / 2, size[1] / 2))[0] >= 0 else -1
    step = max((unit.base.width for unit in units), default=0) + _GAP
    rank = max((unit.base.depth for unit in units), default=0) + _GAP
    row, along, back = [], 0, 0
    for unit in units:
        x, y = first.table_from_local((way * along * step, -back * rank))
        if along and not (0 <= x <= size[0] and 0 <= y <= size[1]):
            along, back = 0, back + 1
            x, y = first.table_from_local((0, -back * rank))
        pose = Pose(round(float(x), 2), round(float(y), 2), first.heading)
        row.append(placed_by_hand(unit, pose))
        along += 1
    return row
