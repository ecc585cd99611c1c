"""Marks for the table, its grid and its terrain."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import DASHED, DOTTED, SOLID, Colour, Label, Mark, Pen, Shape
from tabletop_ar.overlay.marks.context import UNIT_CIRCLE, MarkContext, as_place, at_height
from tabletop_ar.overlay.palette import faded, mixed, rgba
from tabletop_ar.table.bodies import follows_ground
from tabletop_ar.table.grid import Grid, column_name
from tabletop_ar.table.pieces import Terrain, TerrainKind
from tabletop_ar.table.pose import Floats, Point

_BOTTOM_FIRST: tuple[TerrainKind, ...] = (
    *("hill", "river", "road", "ford", "trench"),
    *("woods", "wall", "building", "smoke"),
)
_DASHES = {"smoke": DASHED, "ford": DOTTED, "trench": (3.0, 2.0)}
_FOOT = 12.0
_CONTOURS = (1 / 3, 2 / 3, 1.0)
"""Shares of the way up a slope."""
_STEP_ON_SLOPES = 1.0
_TREE_SPACING = 1.35
_MOST_TREES = 120
_MOST_GRID_LINES = 200


def table_marks(context: MarkContext) -> Iterator[Mark]:
    """The table's edge and, on a map, its surface."""
    (width, depth), palette = context.board.size, context.palette
    rim = at_height([(0, 0), (width, 0), (width, depth), (0, depth)], 0)
    yield Shape(rim, Pen(faded(palette.ink, 0.35), 1), palette.ground)


def grid_marks(context: MarkContext) -> Iterator[Mark]:
    """The game's squares; failing those, a faint line every foot on a map, to judge distance by."""
    board, palette = context.board, context.palette
    if not board.grid and (palette.ground is None or not context.view.may_measure):
        return
    grid = Grid(board.size, board.grid or _FOOT)
    (width, depth), (columns, rows) = board.size, grid.shape
    if columns + rows > _MOST_GRID_LINES:
        return
    lines = [[(n * grid.side, 0), (n * grid.side, depth)] for n in range(1, columns)]
    lines += [[(0, n * grid.side), (width, n * grid.side)] for n in range(1, rows)]
    strength = (0.24 if palette.ground else 0.35) if board.grid else 0.06
    if lines:
        yield Shape(at_height(lines, 0), Pen(faded(palette.ink, strength), 1), closed=False)
    if board.grid:
        inset, colour = min(grid.side / 5, 0.6), faded(palette.ink, 0.6)
        for n in range(columns):
            yield Label(((n + 0.5) * grid.side, inset, 0), column_name(n), colour, priority=-3, size=9)
        for n in range(rows):
            yield Label((inset, (n + 0.5) * grid.side, 0), str(n + 1), colour, priority=-3, size=9)


def terrain_marks(context: MarkContext, focus: Focus) -> list[Mark]:
    """Each terrain piece's outline, fill and name, lowest first."""
    attended = frozenset(focus.attended).intersection(piece.id for piece in context.board.terrain)
    return context.once(_all_terrain, attended, focus.names)


def _all_terrain(context: MarkContext, attended: frozenset[str], names: bool) -> list[Mark]:
    return list(_each_piece(context, attended, names))


def _each_piece(context: MarkContext, in_focus: frozenset[str], names: bool) -> Iterator[Mark]:
    palette = context.palette
    placed = [piece for piece in context.board.terrain if len(piece.footprint)]
    for piece in sorted(placed, key=lambda piece: (_BOTTOM_FIRST.index(piece.kind), piece.height)):
        fill, edge = _colours(context, piece)
        if piece.kind == "hill" and palette.ground:
            fill = mixed(fill, edge, min(max(piece.height - 1, 0) * 0.2, 0.5))
        if piece.kind == "smoke" and palette.ground is None:
            fill = (*fill[:3], 80)  # it may have no model
        outline = drawn_outline(context, piece)
        attended = piece.id in in_focus
        dashes = DASHED if piece.state == "held" else _DASHES.get(piece.kind, SOLID)
        quiet = Pen(edge if palette.ground else faded(edge, 0.8), 1.2, dashes)
        yield Shape(
            outline,
            palette.pen(palette.ink, 2.2, dashes) if attended else quiet,
            fill,
            solid=_is_empty_building(context, piece),
        )
        if piece.slope:
            yield from _contour_marks(context, piece, fill)
        if (
            piece.kind_name == "woods"
            and palette.ground
            and piece.pose
            and len(trees := _trees(piece.outline))
        ):
            crowns = at_height(piece.pose.table_from_local(trees), 0)
            yield Shape(crowns, fill=mixed(fill, edge, 0.38))
        if attended or (names and piece.kind not in ("road", "wall")):
            yield _name(context, piece, outline, attended)


def _colours(context: MarkContext, piece: Terrain) -> tuple[Colour, Colour]:
    """A piece's fill and edge. A colour from the rules is toned down to suit the map."""
    palette, kind = context.palette, context.view.rules.terrain_kinds.get(piece.kind_name)
    fill, edge = palette.terrain[piece.kind]
    if not (kind and kind.colour):
        return fill, edge
    hue = rgba(kind.colour)
    toned = mixed(hue, palette.ground, 0.2 if piece.kind == "wall" else 0.55) if palette.ground else hue
    return (*toned[:3], fill[3]), mixed(hue, palette.ink, 0.15)


def drawn_height(context: MarkContext, piece: Terrain) -> float:
    """The height of the edge that a player would point to: a sheer hill's top, or anything else's foot."""
    if piece.kind != "hill":
        return context.ground.under(piece)
    return float(context.on_ground(piece.footprint)[:, 2].min()) if piece.slope else piece.height


def drawn_outline(context: MarkContext, piece: Terrain) -> Floats:
    """A piece's outline with heights. Over a picture, whatever climbs a slope is drawn climbing it."""
    climbs = piece.slope if piece.kind == "hill" else follows_ground(piece)
    if climbs and context.surface.sloped and context.palette.ground is None:
        rim = shapely.LinearRing(piece.footprint)
        if any(hill.shape.intersects(rim) for hill in context.surface.sloped):
            return context.on_ground(shapely.get_coordinates(rim.segmentize(_STEP_ON_SLOPES))[:-1])
    return at_height(piece.footprint, drawn_height(context, piece))


def _contour_marks(context: MarkContext, piece: Terrain, fill: Colour) -> Iterator[Mark]:
    """A sloped hill's contours, shaded up to its flat top. Over a picture, only the edge of that top."""
    palette, edge = context.palette, context.palette.terrain["hill"][1]
    # A hill in sections has one set of contours, drawn over its last section.
    slope = next(
        (hill.layers[0].slope for hill in context.surface.sloped if hill.pieces[-1].id == piece.id), None
    )
    if slope is None:
        return
    for share in _CONTOURS if palette.ground else (1.0,):
        pen = Pen(faded(edge, 0.8 if share == 1 else 0.35), 1.0, SOLID if palette.ground else DOTTED)
        for ring, hollow in _contour(slope.shape, share * slope.run):
            tint = mixed(fill, edge, 0.24 * share) if palette.ground and not hollow else None
            yield Shape(at_height(ring, slope.foot + share * (slope.top - slope.foot)), pen, tint)


@lru_cache(maxsize=256)
def _contour(outline: BaseGeometry, inset: float) -> list[tuple[Floats, bool]]:
    """The rings that lie this far inside an outline, each with whether its area has a hollow in it."""
    parts = [part for part in shapely.get_parts(outline.buffer(-inset, quad_segs=4)) if not part.is_empty]
    return [
        (shapely.get_coordinates(ring)[:-1], bool(part.interiors))
        for part in parts
        for ring in shapely.get_rings(part)
    ]


def _is_empty_building(context: MarkContext, piece: Terrain) -> bool:
    """Whether labels must keep off a piece, lest one house seem to bear the name of the next."""
    if piece.kind != "building":
        return False
    (left, near), (right, far) = piece.footprint.min(axis=0).tolist(), piece.footprint.max(axis=0).tolist()
    return not any(left <= x <= right and near <= y <= far for x, y, _ in context.places.values())


def _name(context: MarkContext, piece: Terrain, outline: Floats, attended: bool) -> Label:
    palette = context.palette
    inside = _inside(piece.footprint.tobytes())
    middle = context.on_ground(inside)[0] if piece.slope else np.append(inside, outline[0, 2])
    colour = mixed(_colours(context, piece)[1], palette.ink, 0.45)
    spares = tuple(as_place((middle + 1.5 * corner) / 2.5) for corner in outline[:: len(outline) // 6 + 1])
    background = palette.paper if attended else None if palette.ground else faded(palette.paper, 0.65)
    small = piece.kind == "building"
    if piece.mount and palette.ground is None and not small:
        middle, spares = np.array(spares[0]), spares[1:]  # its tag is usually in the middle
    return Label(
        as_place(middle),
        f"{piece.name} · {context.view.situation.granted_length(piece.height)} high"
        if attended and piece.height
        else piece.name,
        colour,
        background,
        priority=60 if attended else -2,
        clearance=float(np.linalg.norm(outline - middle, axis=1).max()) * 0.8 if small else None,
        size=10,
        others=() if small else spares,
    )


@lru_cache(maxsize=256)
def _inside(footprint: bytes) -> Point:
    """A point inside an outline, for its name."""
    shape = shapely.make_valid(shapely.Polygon(np.frombuffer(footprint).reshape(-1, 2)))
    point = shape.centroid if shape.contains(shape.centroid) else shape.representative_point()
    return (point.x, point.y)


@lru_cache(maxsize=256)
def _trees(outline: tuple[Point, ...]) -> Floats:
    """Crowns in staggered rows, each nudged by a fixed amount so that the wood does not look planted."""
    wood = shapely.make_valid(shapely.Polygon(outline))
    left, near, right, far = wood.bounds
    step = max(_TREE_SPACING, ((right - left) * (far - near) / _MOST_TREES) ** 0.5)
    column, row = (axis.ravel() for axis in np.mgrid[: (right - left) / step + 1, : (far - near) / step + 1])
    wobble = np.sin(np.outer(column * 12.9898 + row * 78.233, (1.0, 1.7, 2.3)))
    x = left + step * (column + row % 2 / 2 + 0.14 * wobble[:, 0])
    y = near + step * (row + 0.14 * wobble[:, 1])
    within = shapely.contains_xy(wood.buffer(-0.33 * step), x, y)
    radii = step * (0.24 + 0.05 * wobble[within, 2])
    return np.asarray(np.column_stack([x, y])[within, None] + UNIT_CIRCLE[::4] * radii[:, None, None])
