"""Project marks to the screen as paths and text, with their arrowheads, symbols and labels in place."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from tabletop_ar.overlay.mark_types import Glyph, Label, Mark, Pen, Shading, Shape, Symbol
from tabletop_ar.overlay.marks.context import UNIT_CIRCLE
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.ink import Ink, Path, TextWidth
from tabletop_ar.overlay.render.label_placement import LabelPlacer
from tabletop_ar.table.pose import Floats, Point

# A webcam's lens bends a straight line of this many inches by under a fifth of a pixel.
_LONGEST_STRAIGHT = 4.0
_MOST_STEPS = 40
_STEP_ON_HILLS = 1.0
_CASING = 1.0
_ARROWHEAD_ROOM = np.array([[-5, -5], [5, 5]])
_SMOOTHING = 4
# As [ahead, left]. The first four are filled; a cross and a tick are stroked.
_GLYPHS: dict[Glyph, Floats] = {
    "dot": UNIT_CIRCLE[::4][None] * 0.9,
    "pointer": np.array([[[1.5, 0], [-0.6, 1.15], [-0.6, -1.15]]]),
    "diamond": np.array([[[1.2, 0], [0, 1.2], [-1.2, 0], [0, -1.2]]]),
    "square": np.array([[[0.8, 0.8], [-0.8, 0.8], [-0.8, -0.8], [0.8, -0.8]]]),
    "cross": np.array([[[-0.8, -0.8], [0.8, 0.8]], [[-0.8, 0.8], [0.8, -0.8]]]),
    "tick": np.array([[[0, 0.9], [-0.7, 0.3], [0.8, -1]]]),
}


def draw(
    marks: Sequence[Mark], projection: Projection, screen: Point, text_width: TextWidth, scale: float = 1.0
) -> list[Ink]:
    """The paths and texts for these marks. `scale` enlarges lines, symbols and letters, but not the table."""
    bent = projection.kind == "camera"
    sources = [_points(mark, bent) for mark in marks]
    flat = [points.reshape(-1, 3) for points in sources]
    # One projection of every point is twenty times as quick as one for each mark.
    pixels = projection.screen_from_table(np.concatenate([np.empty((0, 3)), *flat]))
    lettering, start = LabelPlacer(screen, text_width, scale), 0
    ink: list[Ink] = []
    for mark, source, rows in zip(marks, sources, flat, strict=True):
        points, start = pixels[start : start + len(rows)], start + len(rows)
        match mark:
            case Shape():
                ink += _shape(mark, points.reshape(-1, source.shape[-2], 2), scale)
                if mark.solid:
                    lettering.keep_clear(points)
                if mark.arrows != "none":
                    lettering.keep_clear(points[-1] + _ARROWHEAD_ROOM * scale)
            case Symbol():
                ink += _symbol(mark, points, scale)
            case Label():
                lettering.add(mark, points[2:], math.dist(points[0], points[1]))
            case Shading():
                rings = tuple(projection.screen_from_table(ring) for ring in _contours(mark))
                ink += _paths(rings, True, mark.pen, mark, scale) if rings else ()
    return ink + lettering.placed()


def _points(mark: Mark, bent: bool) -> Floats:
    if isinstance(mark, Shape):
        return _subdivided(mark.points, mark.closed) if bent else mark.points
    if isinstance(mark, Shading):
        return np.empty((0, 3))
    x, y, z = mark.at
    if isinstance(mark, Label):
        anchors = [mark.at, *mark.others] if mark.beside is None else mark.beside
        return np.vstack([mark.at, (x + (mark.clearance or 0), y, z), anchors])
    turn = math.radians(mark.heading)
    return np.array([mark.at, (x + 0.1 * math.cos(turn), y + 0.1 * math.sin(turn), z)])


def _subdivided(points: Floats, closed: bool) -> Floats:
    """A line with points added along it, so that the lens can bend it."""
    chain = np.concatenate([points, points[..., :1, :]], axis=-2) if closed else points
    strides = chain[..., 1:, :] - chain[..., :-1, :]
    steps = min(math.ceil(np.abs(strides).max(initial=0) / _LONGEST_STRAIGHT), _MOST_STEPS)
    if steps <= 1:
        return points
    between = chain[..., :-1, None, :] + strides[..., None, :] * (np.arange(steps) / steps)[:, None]
    return np.concatenate([between.reshape(*points.shape[:-2], -1, 3), chain[..., -1:, :]], axis=-2)


def _shape(shape: Shape, rings: Floats, scale: float) -> Iterator[Path]:
    if shape.arrows == "none" or shape.pen is None:
        yield from _paths(tuple(rings), shape.closed, shape.pen, shape, scale)
        return
    pen, line, heads = shape.pen, rings[0], []
    length = min((5 + 2.2 * pen.width) * scale, math.dist(line[0], line[-1]) / 1.5)
    for _ in range(2 if shape.arrows == "both" else 1):
        tip, behind = line[-1], line[np.linalg.norm(line - line[-1], axis=1) > length]
        if len(behind):
            back = (behind[-1] - tip) * length / math.dist(behind[-1], tip)
            across = back[::-1] * (0.42, -0.42)
            heads.append(np.array([tip, tip + back + across, tip + back - across]))
            line = np.vstack([behind, tip + back])[::-1]
    if pen.casing and heads:
        yield Path(tuple(heads), True, None, pen.casing, 2 * _CASING * scale)
    yield from _paths((line,), False, pen, shape, scale)
    if heads:
        yield Path(tuple(heads), True, pen.colour)


def _paths(
    rings: tuple[Floats, ...], closed: bool, pen: Pen | None, mark: Shape | Shading, scale: float
) -> Iterator[Path]:
    if pen is None:
        yield Path(rings, closed, mark.fill)
        return
    dashes = tuple(length * scale for length in pen.dashes)
    if pen.casing:
        yield Path(rings, closed, mark.fill, pen.casing, (pen.width + 2 * _CASING) * scale, dashes)
    yield Path(rings, closed, None if pen.casing else mark.fill, pen.colour, pen.width * scale, dashes)


def _symbol(symbol: Symbol, points: Floats, scale: float) -> Iterator[Path]:
    stroked = symbol.glyph in ("cross", "tick")
    x, y = (0.0, -1.0) if stroked else (points[1] - points[0]).tolist()
    size = symbol.size * scale / max(math.hypot(x, y), 1e-9)
    rings = tuple(_GLYPHS[symbol.glyph] @ np.array([[x, y], [y, -x]]) * size + points[0])
    if not stroked:
        yield Path(rings, True, symbol.colour, symbol.edge, 0.8 * scale)
        return
    if symbol.edge:
        yield Path(rings, False, None, symbol.edge, 4.5 * scale)
    yield Path(rings, False, None, symbol.colour, 2 * scale)


def _contours(shading: Shading) -> list[Floats]:
    """The outlines of a shading, lying on the ground."""
    import cv2

    fine = cv2.resize(shading.cover, None, fx=_SMOOTHING, fy=_SMOOTHING, interpolation=cv2.INTER_LINEAR)
    found, _ = cv2.findContours((fine > 0.5).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    cell = np.divide(shading.size, fine.shape[::-1])
    rings = (cv2.approxPolyDP(ring, 0.6 * _SMOOTHING, True).reshape(-1, 2) for ring in found)
    flat = [np.column_stack([(ring + 0.5) * cell, np.zeros(len(ring))]) for ring in rings if len(ring) > 2]
    if shading.ground is None or not shading.ground.rises:
        return [_subdivided(ring, closed=True) for ring in flat]
    stepped = [shapely.get_coordinates(shapely.LinearRing(ring).segmentize(_STEP_ON_HILLS)) for ring in flat]
    return [np.column_stack([ring, shading.ground.height(ring)]) for ring in stepped]
