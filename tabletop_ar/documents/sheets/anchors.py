"""Anchor cards, cut so that lining one up with the table's edges puts its tag in its place."""

import math
from typing import NamedTuple

import shapely

from tabletop_ar.documents.sheets.card import Card, PrintedTag, arrowhead, fitted_text
from tabletop_ar.documents.sheets.drawing import BLACK, MM_IN_AN_INCH, PageMark, PageShape
from tabletop_ar.table.layout import Anchor, Family
from tabletop_ar.table.lengths import LengthUnit, show_length
from tabletop_ar.table.pose import Point

# All in millimetres.
_FURTHEST_EDGE = 105.0
"""From a tag's centre: a card that reached further would not fit the page."""
_STRIP = 4.5
"""The least room for a line of writing."""
_TEXT = 3.2
_ARROW = 3.0


class _Edge(NamedTuple):
    """An edge of the table, as seen from an anchor."""

    name: str
    way: Point
    """From the tag towards the edge."""
    distance: float


def anchor_card(anchor: Anchor, table: Point, family: Family, unit: LengthUnit | None) -> Card:
    """The card for one anchor.

    With no `unit` it gives no distances along an edge, and so suits a table of any size.
    """
    tag, label = PrintedTag(family, anchor.tag, anchor.size), f"Anchor {anchor.tag}"
    edges = _edges_near(anchor, table, tag)
    if not edges:
        return _free_card(anchor, tag, label, unit or "in")
    reaches = {edge.way: edge.distance for edge in edges}
    left, near, right, far = (reaches.get(way, tag.reach) for way in ((-1, 0), (0, -1), (1, 0), (0, 1)))
    marks: list[PageMark] = []
    for edge in edges:
        if len(edges) == 2:
            marks.append(_along(edge, 0, f"{label}: this side on the {edge.name} edge", 2 * tag.reach - 2))
            continue
        room = tag.reach - _ARROW - 2
        marks += [
            arrowhead((edge.way[0] * edge.distance, edge.way[1] * edge.distance), _ARROW, edge.way),
            _along(edge, -(tag.reach + _ARROW) / 2, f"{label}: {edge.name} edge", room),
            _along(edge, (tag.reach + _ARROW) / 2, _how_far(anchor, table, edge, unit), room),
        ]
    return tag.card(label, shapely.box(-left, -near, right, far), marks)


def _edges_near(anchor: Anchor, table: Point, tag: PrintedTag) -> list[_Edge]:
    """The table's edges that a card can reach: at most one for each axis."""
    (x, y), (width, depth) = anchor.at, table
    pairs = (
        (_Edge("near", (0, -1), y * MM_IN_AN_INCH), _Edge("far", (0, 1), (depth - y) * MM_IN_AN_INCH)),
        (_Edge("left", (-1, 0), x * MM_IN_AN_INCH), _Edge("right", (1, 0), (width - x) * MM_IN_AN_INCH)),
    )
    nearest = (min(pair, key=lambda edge: edge.distance) for pair in pairs)
    return [edge for edge in nearest if tag.reach + _STRIP <= edge.distance <= _FURTHEST_EDGE]


def _along(edge: _Edge, aside: float, text: str, room: float) -> PageMark:
    """Writing that reads upright to someone standing at that edge."""
    (out_x, out_y), baseline = edge.way, edge.distance - 1.5
    at = (out_x * baseline - out_y * aside, out_y * baseline + out_x * aside)
    return fitted_text(at, text, _TEXT, room, angle=math.degrees(math.atan2(out_x, -out_y)))


def _how_far(anchor: Anchor, table: Point, edge: _Edge, unit: LengthUnit | None) -> str:
    axis = 0 if edge.way[0] == 0 else 1
    distance = show_length(anchor.at[axis], unit or "in", 2)
    if math.isclose(anchor.at[axis], table[axis] / 2, abs_tol=0.005):
        return f"halfway along ({distance})" if unit else "halfway along"
    return f"{distance} from the {('left', 'near')[axis]} edge"


def _free_card(anchor: Anchor, tag: PrintedTag, label: str, unit: LengthUnit) -> Card:
    """The card for an anchor far from every edge, with lines that meet at its centre."""
    reach, outer = tag.reach, tag.reach + _STRIP
    ways = ((1, 0), (-1, 0), (0, 1), (0, -1))
    ticks = PageShape(tuple(((x * reach, y * reach), (x * outer, y * outer)) for x, y in ways), line=BLACK)
    x, y = (show_length(along, unit, 2) for along in anchor.at)
    words = (
        fitted_text((-outer / 2, reach + 1.2), label, _TEXT, outer - 2),
        fitted_text((outer / 2, reach + 1.2), "lines meet at its place", _TEXT, outer - 2),
        fitted_text((-outer / 2, 1.2 - outer), f"{x} from the left edge", _TEXT, outer - 2),
        fitted_text((outer / 2, 1.2 - outer), f"{y} from the near edge", _TEXT, outer - 2),
    )
    return tag.card(label, shapely.box(-outer, -outer, outer, outer), (ticks, *words))
