"""The shapes that the rules ask for, and range rings."""

from collections.abc import Iterator

import numpy as np
import shapely

from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import DASHED, SOLID, Label, Mark, Pen, Shape
from tabletop_ar.overlay.marks.context import MarkContext, as_place, at_height
from tabletop_ar.overlay.marks.reach import joined, reach_rings
from tabletop_ar.overlay.palette import faded
from tabletop_ar.table.figures import Area, Caption, Figure, Line, Ring
from tabletop_ar.table.pose import Flags, Floats

_MOST_WITH_FIGURES = 4


def figure_marks(context: MarkContext, focus: Focus) -> Iterator[Mark]:
    """Marks for the rules' figures and for the selected units' range rings."""
    figures = context.view.figures()
    chosen = [context.board.by_id[key] for key in focus.attended if key in context.units]
    if focus.selected and not focus.ghost:
        chosen = [unit for unit in chosen if unit.id in focus.selected]
    if context.view.may_measure and len(chosen) <= _MOST_WITH_FIGURES:
        for unit in chosen:
            if not context.is_enemy(unit):
                figures += context.view.figures(unit)
            for inches in focus.rings:
                rim = shapely.Polygon(unit.footprint).buffer(inches, quad_segs=24).exterior
                ring = at_height(shapely.get_coordinates(rim), context.places[unit.id][2])
                yield from _outline(context, ring, Ring((0, 0), inches, "guide", context.length(inches)), 0)
    elif context.view.may_measure:
        for inches in focus.rings:
            rings = [Ring(unit.pose.at, inches, "guide").from_edge_of(unit) for unit in chosen if unit.pose]
            figures += joined(rings, context.length(inches))
    own = [unit for unit in chosen if not context.is_enemy(unit)]
    figures += reach_rings(context.view, own, focus.moves, focus.weapons)
    for figure in dict.fromkeys(figures):
        yield from _figure(context, figure)


def _figure(context: MarkContext, figure: Figure) -> Iterator[Mark]:
    palette = context.palette
    match figure:
        case Caption():
            lettering = palette.tone(figure.tone)
            yield Label(context.place(figure.at), figure.label, lettering, palette.paper, 30, size=10)
        case Line():
            yield from _outline(context, context.on_ground(figure.points), figure, 0)
        case Area():
            level = context.on_ground(np.mean(figure.outline, axis=0))[0, 2] if context.palette.casing else 0
            yield from _outline(context, at_height(figure.outline, level), figure, 0.16)
        case Ring():
            span = min(figure.span, 360)
            turn = np.radians(
                figure.heading
                + np.linspace(-span / 2, span / 2, int(span / (1 if figure.outline else 3)) + 2)
            )
            along = np.column_stack([np.cos(turn), np.sin(turn)])
            rim = along * _radii(figure, along)[:, None] + figure.centre
            points = rim if span == 360 else np.vstack([figure.centre, rim])
            level = context.place(figure.centre)[2]
            yield from _outline(context, at_height(points, level), figure, 0.1 if span < 360 else 0)


def _radii(ring: Ring, along: Floats) -> Floats:
    """The distance from a ring's centre to its rim, in each of some directions."""
    if not ring.outline:
        return np.full(len(along), ring.radius)
    grown = shapely.Polygon(ring.outline).buffer(ring.radius, quad_segs=24)
    corners = shapely.get_coordinates(grown) - ring.centre
    normals = np.diff(corners, axis=0)[:, ::-1] * (1, -1)
    # The shape is convex, so a ray leaves it by the first edge whose line it meets.
    return np.asarray(1 / (along @ (normals / (normals * corners[1:]).sum(axis=1)[:, None]).T).max(axis=1))


def _outline(context: MarkContext, points: Floats, figure: Area | Ring | Line, tint: float) -> Iterator[Mark]:
    """A figure's outline, cut off at the table's edge and labelled somewhere on the table."""
    palette, (width, depth) = context.palette, context.board.size
    colour = palette.tone(figure.tone)
    pen = Pen(colour, 1.3, DASHED if figure.tone == "guide" else SOLID)
    on_table = np.asarray(((points[:, :2] >= 0) & (points[:, :2] <= (width, depth))).all(axis=1))
    if on_table.all() or (isinstance(figure, Line) and not _is_loop(figure)):
        yield Shape(points, pen, faded(colour, tint) if tint else None, closed=not isinstance(figure, Line))
    else:
        whole, table = shapely.make_valid(shapely.Polygon(points[:, :2])), shapely.box(0, 0, width, depth)
        for part in shapely.get_parts(whole.intersection(table)) if tint else ():
            if isinstance(part, shapely.Polygon) and not part.is_empty:
                yield Shape(at_height(part.exterior.coords, points[0, 2]), fill=faded(colour, tint))
        for part in shapely.get_parts(shapely.intersection(shapely.linearrings(points[:, :2]), table)):
            if len(line := shapely.get_coordinates(part)) > 1:
                yield Shape(at_height(line, points[0, 2]), pen, closed=False)
    stops = _label_places(points, on_table, figure)
    if figure.label and len(stops):
        first, *others = map(as_place, stops)
        lettering = palette.lettering(faded(colour, 255 / colour[3]))
        # What is left of a move is often a ring too small to hold its label.
        needed = figure.tone == "allowed" and not isinstance(figure, Area)
        yield Label(
            first, figure.label, lettering, palette.paper, 41, size=10, needed=needed, others=tuple(others)
        )


def _is_loop(figure: Figure) -> bool:
    """Whether it is a line that ends where it began, and so is drawn as a ring is."""
    return isinstance(figure, Line) and len(figure.points) > 3 and figure.points[0] == figure.points[-1]


def _label_places(points: Floats, on_table: Flags, figure: Area | Ring | Line) -> Floats:
    """Places for a label: a ring's rim, else the middle, or an edge's middle if a unit is there."""
    if isinstance(figure, Ring) or _is_loop(figure):
        rim = points[1:][on_table[1:]]
        return rim[[int(len(rim) * share) for share in (0.5, 0.3, 0.7, 0.1, 0.9)]] if len(rim) else rim
    edges = (points + np.roll(points, 1, axis=0)) / 2
    return np.vstack([points.mean(axis=0), edges[np.argsort(-edges[:, 1])[:4]]])
