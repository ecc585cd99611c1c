"""The tag for a unit or a terrain piece, seen from above with its front to the top of the page."""

import math

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from tabletop_ar.documents.sheets.card import Card, PrintedTag, arrowhead, fitted_text
from tabletop_ar.documents.sheets.drawing import FAINT, GREY, MM_IN_AN_INCH, PageMark, PageShape, path
from tabletop_ar.table.layout import Family
from tabletop_ar.table.pieces import Mount, Piece, Unit

# All in millimetres.
_STRIP = 3.2
_NAME_SIZE = 2.3
_ARROW = 2.0
_WELD = 0.01
"""Parts that only touch are grown by this much, or rounding leaves a cut between them."""
_TONGUE = 50.0
"""No more of a base than this is printed: enough to line up a tray by, and all of a tank's."""
_FURTHEST_BASE = 30.0
"""A tag further than this from its base's rim is not on a tab, and is measured into place."""


def tab(piece: Piece, mount: Mount, family: Family) -> Card:
    """The card for one piece's tag, with its base's outline if the tag is not simply on top."""
    tag = PrintedTag(family, mount.tag, mount.size)
    # The name that a referee gives a Blind may well say what is under it.
    name = f"Blind {mount.tag}" if isinstance(piece, Unit) and piece.is_blind else piece.name
    if isinstance(piece, Unit) and piece.known_as:  # the enemy can read a tab across the table
        name = piece.known_as
    base = _base_beside(piece, mount, tag) if isinstance(piece, Unit) else None
    return _on_top(tag, name) if base is None else _with_base(tag, name, base)


def _on_top(tag: PrintedTag, name: str) -> Card:
    reach = tag.reach
    number = fitted_text(
        (reach / 2 + 0.7, reach + 0.7), str(tag.tag), _NAME_SIZE, max(reach - 2.4, 1), colour=GREY
    )
    marks: list[PageMark] = [
        arrowhead((0, reach + 0.5 + _ARROW), _ARROW),
        number,
        fitted_text((0, -reach - _STRIP + 0.9), name, _NAME_SIZE, 2 * reach - 1),
    ]
    return tag.card(name, shapely.box(-reach, -reach - _STRIP, reach, reach + _STRIP), marks)


def _with_base(tag: PrintedTag, name: str, base: BaseGeometry) -> Card:
    """A card with the base's outline. Gluing the base over it puts the tag at the scenario's very offset."""
    reach = tag.reach
    square = shapely.box(-reach, -reach, reach, reach)
    left, back, right, front = base.bounds
    middle = base.centroid
    # The name goes on the side of the tag that the base does not cover.
    strip = reach if front <= 0 else -reach - _STRIP
    marks: list[PageMark] = [
        PageShape((path(shapely.get_coordinates(base)),), fill="#f0f0f0", line=FAINT),
        fitted_text((0, strip + 0.9), name, _NAME_SIZE, 2 * reach - 1),
    ]
    parts = [base, square, shapely.box(-reach, strip, reach, strip + _STRIP)]
    tip = (middle.x, front - 1)
    arrow = shapely.box(tip[0] - 2 * _ARROW, tip[1] - 2 * _ARROW, tip[0] + 2 * _ARROW, tip[1])
    if arrow.intersects(square) or base.contains(shapely.Point(0, 0)):
        tip = (0, reach + 0.5 + _ARROW)
        parts.append(shapely.box(-reach, reach, reach, reach + _STRIP))
    marks.append(arrowhead(tip, _ARROW))
    if not base.intersects(square.buffer(-1)):
        lines = [f"tag {tag.tag}", "base here"][: 2 if front - back > 4 * _STRIP else 1]
        marks += [
            fitted_text(
                (middle.x, middle.y - 1 - row * _STRIP), line, _NAME_SIZE, right - left - 2, colour=GREY
            )
            for row, line in enumerate(lines)
        ]
    # A neck as wide as the tag joins it to a base that is round, or that it does not touch.
    neck = shapely.union(square, affinity.translate(square, middle.x, middle.y)).convex_hull
    parts.append(neck.intersection(shapely.union(square, base).convex_hull))
    return tag.card(name, shapely.union_all(shapely.buffer(parts, _WELD, join_style="mitre")), marks)


def _base_beside(unit: Unit, mount: Mount, tag: PrintedTag) -> BaseGeometry | None:
    """The base about the tag's centre, unless the tag simply goes in the middle of it."""
    if not any(mount.offset):
        return None
    base = shapely.Polygon((unit.base.outline - mount.offset) * MM_IN_AN_INCH)
    square = shapely.box(-tag.reach, -tag.reach, tag.reach, tag.reach)
    if base.contains(shapely.Point(0, 0)):
        # The tag lies on top of the base, so its card need only reach the rim that it is lined up with.
        x, y = (math.copysign(_TONGUE, along) if along else 0 for along in mount.offset)
        return base.intersection(shapely.union(square, affinity.translate(square, x, y)).envelope)
    if base.exterior.distance(square) > _FURTHEST_BASE:
        return None
    return base.intersection(square.buffer(_TONGUE, join_style="mitre"))
