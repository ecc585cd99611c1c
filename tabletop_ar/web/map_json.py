"""Draw marks for one page's screen, as JSON that the page only has to paint."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tabletop_ar.overlay.mark_types import Colour, Label, Mark, Symbol
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.drawing import draw
from tabletop_ar.overlay.render.fonts import text_width
from tabletop_ar.overlay.render.ink import Path, Text
from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.web.messages import Viewport

STEPS_A_PIXEL = 4
"""Points are sent as whole numbers of these steps, each as its difference from the one before."""
_FINEST_PIXELS = 2.0
_FEWEST_POINTS = 12
_SPARE_FOR_PANNING = 0.25
"""Of the screen, on each side."""
_ROOM_FOR_A_LABEL = (64, 40)
_LESSER_PRIORITY = 60
_QUARTER_TURN = np.array([[0, 1], [-1, 0]])

_text_width = lru_cache(maxsize=8192)(text_width)


@dataclass(frozen=True)
class TurnedProjection(Projection):
    """The table as seen from any of its edges, turned about the screen's middle. It only draws."""

    turns: int = 0
    middle: Point = (0.0, 0.0)

    def screen_from_table(self, points: ArrayLike) -> Floats:
        turn = np.linalg.matrix_power(_QUARTER_TURN, self.turns)
        return np.asarray((super().screen_from_table(points) - self.middle) @ turn + self.middle)


def projection_for(viewport: Viewport, table: Point, camera: Registration | None = None) -> TurnedProjection:
    """A page's projection: the map, or with a `camera` that camera's straightened picture."""
    (x, y), scale, middle = viewport.centre, viewport.scale, (viewport.width / 2, viewport.height / 2)
    offset = (middle[0] - x * scale, middle[1] - (table[1] - y) * scale)
    return TurnedProjection(
        "straightened" if camera else "map", table, camera, scale, offset, viewport.turns, middle
    )


def map_json(marks: Sequence[Mark], projection: Projection, viewport: Viewport) -> dict[str, Any]:
    """Paths as [style, points in each ring…], with all of their points in one list, and then texts."""
    marks = _worth_drawing(marks, projection, viewport)
    ink = draw(marks, projection, (viewport.width, viewport.height), _text_width, viewport.ink)
    styles: dict[tuple[Any, ...], int] = {}
    paths: list[list[int]] = []
    drawn = [each for each in ink if isinstance(each, Path)]
    points, counts = _thinned(drawn)
    for path in drawn:
        style = styles.setdefault((path.closed, path.fill, path.stroke, path.width, path.dashes), len(styles))
        paths.append([style, *itertools.islice(counts, len(path.rings))])
    steps = np.rint(np.nan_to_num(points) * STEPS_A_PIXEL).astype(np.int64)
    return {
        "viewport": viewport.model_dump(),
        "styles": [
            {"closed": closed, "fill": _css(fill), "stroke": _css(stroke), "width": width, "dashes": dashes}
            for closed, fill, stroke, width, dashes in styles
        ],
        "paths": paths,
        "points": np.diff(steps, axis=0, prepend=0).ravel().tolist(),
        "texts": [_text_json(each) for each in ink if isinstance(each, Text)],
    }


def _worth_drawing(marks: Sequence[Mark], projection: Projection, viewport: Viewport) -> list[Mark]:
    """The marks, less symbols far off the screen and all but one of each crowd of lesser labels."""
    placed = [mark for mark in marks if isinstance(mark, Label | Symbol)]
    pixels = projection.screen_from_table(np.reshape([mark.at for mark in placed], (-1, 3)))
    size = np.array([viewport.width, viewport.height])
    far_off = (np.abs(pixels - size / 2) > size * (0.5 + _SPARE_FOR_PANNING)).any(axis=1).tolist()
    cells = (pixels // np.multiply(_ROOM_FOR_A_LABEL, viewport.ink)).tolist()
    unwanted: set[int] = set()
    best: dict[tuple[float, ...], Label] = {}
    for mark, is_far, cell in zip(placed, far_off, map(tuple, cells), strict=True):
        if isinstance(mark, Symbol):
            unwanted.update([id(mark)] * is_far)
        elif mark.priority < _LESSER_PRIORITY and mark.clearance is not None and not mark.needed:
            rival = best.setdefault(cell, mark)
            if rival is not mark:
                best[cell], loser = (mark, rival) if mark.priority > rival.priority else (rival, mark)
                unwanted.add(id(loser))
    return [mark for mark in marks if id(mark) not in unwanted]


def _thinned(paths: Sequence[Path]) -> tuple[Floats, Iterator[int]]:
    """All the rings' points, less those too close together to be told apart, and how many each ring keeps."""
    rings = [ring for path in paths for ring in path.rings]
    lengths = np.array([len(ring) for ring in rings], np.intp)
    closed = np.array([path.closed for path in paths for _ in path.rings], bool)
    points, owner = np.concatenate([np.empty((0, 2)), *rings]), np.repeat(np.arange(len(rings)), lengths)
    within = np.arange(len(points)) - (np.cumsum(lengths) - lengths)[owner]
    gaps = np.nan_to_num(np.abs(np.diff(points, axis=0, prepend=0)))
    longest = np.full(len(rings), 1e-6)
    np.maximum.at(longest, owner, np.maximum(gaps[:, 0], gaps[:, 1]) * (within > 0))
    every = np.minimum(_FINEST_PIXELS / longest, lengths // _FEWEST_POINTS).astype(np.intp)
    every = np.maximum(every * closed, 1)
    return points[within % every[owner] == 0], iter((-(-lengths // every)).tolist())


def _text_json(text: Text) -> list[object]:
    box = [round(float(length), 1) for length in text.box]
    return [
        text.text,
        *box,
        round(text.size, 1),
        text.bold,
        _css(text.colour),
        _css(text.background),
        text.units,
    ]


def _css(colour: Colour | None) -> str | None:
    return colour and f"#{bytes(colour).hex()}"
