"""Finding each label a place where it covers no base and no other label."""

import math
from collections.abc import Iterator

import numpy as np

from tabletop_ar.overlay.marks.model import Label
from tabletop_ar.overlay.projection import Box
from tabletop_ar.overlay.render.ink import Ink, Path, Text, TextWidth
from tabletop_ar.table.pose import Flags, Floats, Point

_CELL = 2
# Below first, then above, beside, and the corners.
_DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
_CORNER = 0.62
# In heights of the label.
_NEAR_GAPS, _FAR_GAPS = (0.14, 0.5), (1.2, 2.4)


class LabelPlacer:
    """Collects labels and the areas to keep clear, then places the labels by priority."""

    def __init__(self, screen: Point, text_width: TextWidth, scale: float) -> None:
        self._screen, self._text_width, self._scale = screen, text_width, scale
        self._taken = np.zeros((int(screen[1]) // _CELL + 1, int(screen[0]) // _CELL + 1), bool)
        self._labels: list[tuple[Label, list[list[float]], float]] = []
        self._named = np.empty(0, complex)

    def keep_clear(self, points: Floats) -> None:
        """Keep labels off the box round these pixels."""
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        self._cells((left, top, right - left, bottom - top))[:] = True

    def add(self, label: Label, anchors: Floats, clearance: float) -> None:
        """Add a label, with its anchors and clearance in pixels. It is dropped if all are off screen."""
        width, height = self._screen
        if shown := [[x, y] for x, y in anchors.tolist() if 0 <= x <= width and 0 <= y <= height]:
            self._labels.append((label, shown, clearance))

    def placed(self) -> list[Ink]:
        """The texts of the labels that found room, and their leader lines."""
        self._named = np.array(
            [complex(*at[0]) for label, at, _ in self._labels if label.clearance is not None]
        )
        leaders: list[Ink] = []
        texts: list[Ink] = []
        for label, anchors, clearance in sorted(self._labels, key=lambda each: -each[0].priority):
            size, words = label.size * self._scale, " ".join(label.text.split())
            extent = (self._text_width(words, size, label.bold) + 0.7 * size, 1.36 * size)
            box, far = self._choose(label, anchors, clearance, extent)
            if box is None:
                continue
            self._cells(box)[:] = True
            texts.append(Text(words, box, size, label.bold, label.colour, label.background))
            if far:
                line = _leader_line(anchors[0], clearance, box)
                self.keep_clear(line)
                leaders.append(Path((line,), False, None, label.colour, 1.2 * self._scale))
        return leaders + texts[::-1]

    def _choose(
        self, label: Label, anchors: list[list[float]], clearance: float, extent: Point
    ) -> tuple[Box | None, bool]:
        """A box, and whether it is so far off that it needs a line to what it names."""
        if label.clearance is None:
            near, far = [(x, y) for x, y in anchors], iter(list[Point]())
        else:
            near = list(_places_around(anchors[0], clearance, extent, _NEAR_GAPS))
            far = _places_around(anchors[0], clearance, extent, _FAR_GAPS)
        for centre in near:
            box = _box(centre, extent)
            if label.pinned or (
                self._is_free(box) and not self._is_nearer_another(label, anchors[0], centre)
            ):
                return box, False
        for centre in far:
            box = _box(centre, extent)
            x, y = _leader_line(anchors[0], clearance, box).mean(axis=0)
            if self._is_free(box) and self._is_free((x, y, 1, 1)):
                return box, True
        if not label.needed:
            return None, False
        (left, top, width, height), (right, bottom) = _box(near[0], extent), self._screen
        return (max(min(left, right - width), 0), max(min(top, bottom - height), 0), width, height), False

    def _is_free(self, box: Box) -> bool:
        left, top, width, height = box
        inside = 0 <= left <= self._screen[0] - width and 0 <= top <= self._screen[1] - height
        return inside and not self._cells(box).any()

    def _is_nearer_another(self, label: Label, anchor: list[float], centre: Point) -> bool:
        """Whether a label here would be nearer to something else than to what it names."""
        if label.clearance is None:
            return False
        nearest = np.abs(self._named - complex(*centre)).min()
        return bool(nearest < math.dist(anchor, centre) - 1)

    def _cells(self, box: Box) -> Flags:
        left, top, width, height = box
        rows = slice(max(int(top / _CELL), 0), max(int((top + height) / _CELL) + 1, 0))
        return self._taken[rows, max(int(left / _CELL), 0) : max(int((left + width) / _CELL) + 1, 0)]


def _leader_line(anchor: list[float], clearance: float, box: Box) -> Floats:
    """The line from a thing's edge to its label."""
    end = np.clip(anchor, box[:2], np.add(box[:2], box[2:]))
    return np.array(
        [anchor + (end - anchor) * min(0.8 * clearance / max(math.dist(end, anchor), 1e-9), 1), end]
    )


def _box(centre: Point, extent: Point) -> Box:
    return (centre[0] - extent[0] / 2, centre[1] - extent[1] / 2, *extent)


def _places_around(anchor: list[float], clearance: float, extent: Point, gaps: Point) -> Iterator[Point]:
    (x, y), (width, height) = anchor, extent
    for gap in gaps:
        for across, down in _DIRECTIONS:
            out = (clearance + gap * height) * (_CORNER if across and down else 1)
            yield x + across * (out + width / 2), y + down * (out + height / 2)
