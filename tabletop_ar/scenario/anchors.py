"""The anchors that a new game starts with."""

from tabletop_ar.table.layout import Anchor
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pose import Point

ANCHOR_INSET = 2.0
"""From the table's edges to an anchor's centre: the least that keeps its white margin on the table."""
ANCHOR_SIZE = 50 * MM


def standard_anchors(size: Point) -> tuple[Anchor, ...]:
    """Tags 0 to 3 at the corners and 4 to 7 halfway along the edges, anticlockwise from the near left."""
    width, depth = size
    left, right, near, far = ANCHOR_INSET, width - ANCHOR_INSET, ANCHOR_INSET, depth - ANCHOR_INSET
    corners = [(left, near), (right, near), (right, far), (left, far)]
    middles = [(width / 2, near), (right, depth / 2), (width / 2, far), (left, depth / 2)]
    return tuple(Anchor(tag, at, ANCHOR_SIZE) for tag, at in enumerate(corners + middles))
