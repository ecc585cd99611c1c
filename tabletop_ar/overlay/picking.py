"""Find the unit or the place on the ground that is under the pointer."""

import numpy as np
import shapely

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.marks.context import MarkContext
from tabletop_ar.overlay.marks.formations import DrawnFormation, drawn_formations
from tabletop_ar.overlay.palette import LIGHT, PHOTO, Palette
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.table.ground import surface_of
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point

NEAR = 8.0
"""Pixels by which a click may miss a base."""
_CANDIDATES = 6
_RAY_ROUNDS, _RAY_STEPS = 4, 32


def unit_at(
    view: View, projection: Projection, pixel: Point, palette: Palette | None = None, within: float = NEAR
) -> Unit | None:
    """The unit at a pixel, or within a few pixels of it.

    Over a picture, a unit's tag counts as part of it. Of overlapping bases, the nearer centre wins.
    """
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
        shown = projection.screen_from_table(context.on_base(unit, outline))
        misses[key] = shapely.MultiPoint(shown).convex_hull.distance(shapely.Point(pixel))
    nearest = min(misses, key=misses.__getitem__)
    return view.board.by_id[nearest] if misses[nearest] <= within else None


def formation_at(
    view: View, projection: Projection, pixel: Point, pixels_per_inch: float
) -> DrawnFormation | None:
    """The detachment of the model at a pixel, or else the one whose outline the pixel is in."""
    context, unit = _context(view, projection, None), unit_at(view, projection, pixel)
    for drawn in drawn_formations(context, Focus(pixels_per_inch=pixels_per_inch)):
        if unit:
            if unit.id in drawn.ids:
                return drawn
        elif drawn.closed:
            outline = projection.screen_from_table(drawn.group.outline)
            if shapely.contains_xy(shapely.Polygon(outline), *pixel):
                return drawn
    return None


def units_in(view: View, projection: Projection, corner: Point, opposite: Point) -> list[Unit]:
    """The units whose centres are in a box on the screen."""
    places = _context(view, projection, None).places
    centres = projection.screen_from_table(np.reshape(list(places.values()), (-1, 3)))
    inside = ((centres >= np.minimum(corner, opposite)) & (centres <= np.maximum(corner, opposite))).all(
        axis=1
    )
    return [view.board.by_id[key] for key, chosen in zip(places, np.ravel(inside), strict=True) if chosen]


def ground_at(view: View, projection: Projection, pixel: Point) -> Point:
    """The place on the ground, hills included, that is shown at a pixel."""
    surface, foot = surface_of(view.board.terrain), projection.table_from_screen(pixel)
    if not surface.rises:
        return foot
    high, low = max(rise.top for rise in surface.rises), 0.0
    lean = np.subtract(projection.table_from_screen(pixel, 1.0), foot)
    # Go down the camera's ray to where it first meets the ground, in ever finer steps.
    for _ in range(_RAY_ROUNDS):
        heights = np.linspace(high, low, _RAY_STEPS)
        first = int(np.argmax(surface.height(foot + heights[:, None] * lean) >= heights))
        high, low = heights[max(first - 1, 0)], heights[first]
    return projection.table_from_screen(pixel, float(low))


def _context(view: View, projection: Projection, palette: Palette | None) -> MarkContext:
    return MarkContext(view, palette or (LIGHT if projection.kind == "map" else PHOTO))
