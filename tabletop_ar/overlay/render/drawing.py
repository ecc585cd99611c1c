"""Project marks to the screen as paths and text, with their arrowheads, symbols and labels in place."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence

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
_STROKED = ("cross", "tick")
"""These stay upright. The other glyphs are filled, and turn with their heading."""
# As [ahead, left].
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
    shapes = [mark for mark in marks if isinstance(mark, Shape)]
    symbols = [mark for mark in marks if isinstance(mark, Symbol)]
    labels = [mark for mark in marks if isinstance(mark, Label)]
    lettering = LabelPlacer(screen, text_width, scale)
    # Projecting all the marks of a kind together is twenty times as quick as one at a time.
    outlines = _projected(projection, [_bendable(shape, projection) for shape in shapes])
    lettering.keep_clear([rings for shape, rings in zip(shapes, outlines, strict=True) if shape.solid])
    tips = (rings for shape, rings in zip(shapes, outlines, strict=True) if shape.arrows != "none")
    lettering.keep_clear([rings.reshape(-1, 2)[-1] + _ARROWHEAD_ROOM * scale for rings in tips])
    for label, points in zip(labels, _projected(projection, list(map(_anchors, labels))), strict=True):
        lettering.add(label, points[2:], math.dist(points[0], points[1]))
    next_outline, next_glyph = iter(outlines), iter(_glyphs(symbols, projection, scale))
    ink: list[Ink] = []
    for mark in marks:
        if isinstance(mark, Shape):
            ink += _shape(mark, next(next_outline), scale)
        elif isinstance(mark, Symbol):
            ink += _symbol(mark, next(next_glyph), scale)
        elif isinstance(mark, Shading):
            rings = tuple(projection.screen_from_table(ring) for ring in _contours(mark))
            ink += _paths(rings, True, mark.pen, mark, scale) if rings else ()
    return ink + lettering.placed()


def _projected(projection: Projection, sources: Sequence[Floats]) -> list[Floats]:
    """The pixels of each array of points, which is rows of them or a stack of such."""
    rows = [points if points.ndim == 2 else points.reshape(-1, 3) for points in sources]
    pixels = projection.screen_from_table(np.concatenate([np.empty((0, 3)), *rows]))
    edges = itertools.pairwise(itertools.accumulate(map(len, rows), initial=0))
    return [
        pixels[start:end] if points.ndim == 2 else pixels[start:end].reshape(-1, points.shape[-2], 2)
        for points, (start, end) in zip(sources, edges, strict=True)
    ]


def _bendable(shape: Shape, projection: Projection) -> Floats:
    return _subdivided(shape.points, shape.closed) if projection.kind == "camera" else shape.points


def _anchors(label: Label) -> Floats:
    """A label's place, a point at its clearance from there, and then the places that it may stand by."""
    x, y, z = label.at
    first = [label.at, (x + (label.clearance or 0), y, z)]
    if label.beside is None:
        return np.array([*first, label.at, *label.others])
    return np.concatenate([first, label.beside])


def _glyphs(symbols: Sequence[Symbol], projection: Projection, scale: float) -> list[Floats]:
    """Each symbol's stack of outlines, in pixels."""
    places = np.array([symbol.at for symbol in symbols]).reshape(-1, 3)
    turns = np.radians([symbol.heading for symbol in symbols])
    ahead = places + 0.1 * np.column_stack([np.cos(turns), np.sin(turns), np.zeros(len(turns))])
    centres, along = projection.screen_from_table([places, ahead])
    along -= centres
    along[[symbol.glyph in _STROKED for symbol in symbols]] = (0, -1)
    sizes = scale * np.array([symbol.size for symbol in symbols])
    x, y = along.T * sizes / np.maximum(np.hypot(*along.T), 1e-9)
    axes = np.array([[x, y], [y, -x]]).transpose(2, 0, 1)
    drawn = {
        glyph: _GLYPHS[glyph] @ axes[:, None] + centres[:, None, None]
        for glyph in {symbol.glyph for symbol in symbols}
    }
    return [drawn[symbol.glyph][index] for index, symbol in enumerate(symbols)]


def _subdivided(points: Floats, closed: bool) -> Floats:
    """A line with points added along it, so that the lens can bend it."""
    chain = np.concatenate([points, points[..., :1, :]], axis=-2) if closed else points
    strides = chain[..., 1:, :] - chain[..., :-1, :]
    steps = min(math.ceil(np.abs(strides).max(initial=0) / _LONGEST_STRAIGHT), _MOST_STEPS)
    if steps <= 1:
        return points
    between = chain[..., :-1, None, :] + strides[..., None, :] * (np.arange(steps) / steps)[:, None]
    return np.concatenate([between.reshape(*points.shape[:-2], -1, 3), chain[..., -1:, :]], axis=-2)


def _shape(shape: Shape, points: Floats, scale: float) -> Iterable[Path]:
    rings = (points,) if points.ndim == 2 else tuple(points)
    if shape.arrows == "none" or shape.pen is None:
        return _paths(rings, shape.closed, shape.pen, shape, scale)
    return _arrow(shape, shape.pen, rings[0], scale)


def _arrow(shape: Shape, pen: Pen, line: Floats, scale: float) -> Iterator[Path]:
    heads = []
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
    dashes = pen.dashes and tuple(length * scale for length in pen.dashes)
    if pen.casing:
        yield Path(rings, closed, mark.fill, pen.casing, (pen.width + 2 * _CASING) * scale, dashes)
    yield Path(rings, closed, None if pen.casing else mark.fill, pen.colour, pen.width * scale, dashes)


def _symbol(symbol: Symbol, outlines: Floats, scale: float) -> Iterator[Path]:
    rings = tuple(outlines)
    if symbol.glyph not in _STROKED:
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
