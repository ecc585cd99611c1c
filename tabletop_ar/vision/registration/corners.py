"""The table's corners and edges as clicked in a picture: their order, and the marks that they make."""

import math
from collections.abc import Sequence

import numpy as np

from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.registration.camera_fit import ANYWHERE, PLACEMENT, Marks

CORNER_NAMES = ("near left", "near right", "far right", "far left")
# A click through the magnifier, on the rounded corner of a real table, in thousandths of the picture.
_CLICK = 0.7
# No lens bows an edge by more than this share of the table's length.
_FURTHEST_BOW = 0.04


def in_order(clicked: Sequence[Point]) -> tuple[Point, ...]:
    """Sort the first four clicks anticlockwise as seen from above, from the first. Any more come after."""
    corners = clicked[:4]
    across, down = (sum(axis) / len(corners) for axis in zip(*corners, strict=True))

    def bearing(point: Point) -> float:
        return math.atan2(down - point[1], point[0] - across)

    return (
        *sorted(corners, key=lambda point: (bearing(point) - bearing(corners[0])) % math.tau),
        *clicked[4:],
    )


def corner_marks(pixels: Floats, table: Point, size: Size) -> Marks:
    """Marks for the four corners, clicked at these pixels."""
    return _points(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * table, pixels, np.full(4, PLACEMENT), size)


def edge_marks(pixels: Floats, table: Point, rough: Registration) -> Marks:
    """Marks for points clicked anywhere along the table's edges, less any that is near no edge."""
    places = rough.table_from_image(pixels)
    gaps = np.abs(np.hstack([places, places - table]))
    kept = np.flatnonzero(gaps.min(axis=1) <= _FURTHEST_BOW * max(table))
    far, axis = np.divmod(gaps[kept].argmin(axis=1), 2)
    places, placement, each = places[kept], np.full((len(kept), 2), ANYWHERE), np.arange(len(kept))
    places[each, axis], placement[each, axis] = far * np.array(table)[axis], PLACEMENT
    return _points(places, pixels[kept], placement, rough.size)


def _points(places: Floats, pixels: Floats, placement: Floats, size: Size) -> Marks:
    count = len(places)
    # A plain point counts as four corners in one spot, which would halve its noise.
    noise = np.full(count, 2 * _CLICK * max(size) / 1000)
    on_table = np.column_stack([places, np.zeros(count)])
    return Marks(on_table, np.zeros(count), np.repeat(pixels[:, None], 4, 1), noise, placement)
