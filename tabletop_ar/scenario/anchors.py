"""The anchors that a new game starts with."""

from tabletop_ar.table.camera_grid import camera_grid
from tabletop_ar.table.layout import Anchor
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pose import Point

ANCHOR_INSET = 2.0
"""From the table's edges to an anchor's centre: the least that keeps its white margin on the table."""
ANCHOR_SIZE = 50 * MM


def standard_anchors(size: Point, cameras: int = 1) -> tuple[Anchor, ...]:
    """Tags 0 to 3 at the corners and 4 to 7 halfway along the edges, anticlockwise from the near left.

    Several cameras need more, from 8 up: on the joins between their shares, and halfway along each share.
    """
    width, depth = size
    left, right, near, far = ANCHOR_INSET, width - ANCHOR_INSET, ANCHOR_INSET, depth - ANCHOR_INSET
    corners = [(left, near), (right, near), (right, far), (left, far)]
    middles = [(width / 2, near), (right, depth / 2), (width / 2, far), (left, depth / 2)]
    columns, rows = camera_grid(size, cameras)
    more = [
        (width * n / (2 * columns), y) for y in (near, far) for n in range(1, 2 * columns) if n != columns
    ]
    more += [(x, depth * n / (2 * rows)) for x in (left, right) for n in range(1, 2 * rows) if n != rows]
    more += [(width / 2, depth / 2)] if columns > 1 and rows > 1 else []
    return tuple(Anchor(tag, at, ANCHOR_SIZE) for tag, at in enumerate(corners + middles + more))
