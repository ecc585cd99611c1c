"""Put the table's corners, as clicked in a picture, in a standard order."""

import math
from collections.abc import Sequence

from tabletop_ar.table.pose import Point

CORNER_NAMES = ("near left", "near right", "far right", "far left")


def in_order(clicked: Sequence[Point]) -> tuple[Point, ...]:
    """Sort the clicks anticlockwise as seen from above, starting from the first."""
    across, down = (sum(axis) / len(clicked) for axis in zip(*clicked, strict=True))

    def bearing(point: Point) -> float:
        return math.atan2(down - point[1], point[0] - across)

    return tuple(sorted(clicked, key=lambda point: (bearing(point) - bearing(clicked[0])) % math.tau))
