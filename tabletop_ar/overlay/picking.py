"""What is under the pointer."""

import numpy as np
import shapely

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.marks.context import MarkContext, at_height
from tabletop_ar.overlay.palette import LIGHT, PHOTO, Palette
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.table.ground import ground_of
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point

NEAR = 8.0
"""Pixels by which a click may miss a base."""
_CANDIDATES = 6


def unit_at(
    view: View, projection: Projection, pixel: Point, palette: Palette | None = None, within: float = NEAR
) -> Unit | None:
    """Over a picture, a unit's tag counts as part of it. Of overlapping bases, the nearer centre wins."""
    context = _context(view, projection, palette)
    if not (keys := list(context.units)):
        return None
    apart = np.linalg.norm(projection.screen_from_table(list(context.places.values())) - pixel, axis=1)
    misses = {}
    for key in (keys[index] for index in np.argsort(apart, kind="stable")[:_CANDIDATES]):
        unit = context.units[key]
        outline = unit.footprint
        if unit.mount and unit.pose and unit.state == "seen" and projection.kind != "map":
            outline = np.vstack([outline, unit.pose.table_from_local(unit.mount.offset)])
        shown = projection.screen_from_table(at_height(outline, context.places[key][2]))
        misses[key] = shapely.MultiPoint(shown).convex_hull.distance(shapely.Point(pixel))
    nearest = min(misses, key=misses.__getitem__)
    return view.board.by_id[nearest] if misses[nearest] <= within else None


def units_in(view: View, projection: Projection, corner: Point, opposite: Point) -> list[Unit]:
    """Those whose centres are in a box on the screen."""
    places = _context(view, projection, None).places
    centres = projection.screen_from_table(np.reshape(list(places.values()), (-1, 3)))
    inside = ((centres >= np.minimum(corner, opposite)) & (centres <= np.maximum(corner, opposite))).all(
        axis=1
    )
    return [view.board.by_id[key] for key, chosen in zip(places, np.ravel(inside), strict=True) if chosen]


def ground_at(view: View, projection: Projection, pixel: Point) -> Point:
    """The place on the table, or on a hill's top, that is shown at a pixel."""
    ground = ground_of(view.board.terrain)
    for top in sorted({piece.height for piece in view.board.terrain if piece.kind == "hill"}, reverse=True):
        point = projection.table_from_screen(pixel, top)
        if ground.level(ground.inset(point))[0] >= top:
            return point
    return projection.table_from_screen(pixel)


def _context(view: View, projection: Projection, palette: Palette | None) -> MarkContext:
    return MarkContext(view, palette or (LIGHT if projection.kind == "map" else PHOTO))
