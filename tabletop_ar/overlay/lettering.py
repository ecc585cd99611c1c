"""Finding each label a place where it covers no base and no other label."""

import math
from collections.abc import Iterator

import numpy as np

from tabletop_ar.overlay.ink import Ink, Path, Text, TextWidth
from tabletop_ar.overlay.marks import Label
from tabletop_ar.overlay.palette import faded
from tabletop_ar.overlay.projection import Box
from tabletop_ar.table.pose import Flags, Floats, Point

_CELL = 2
# Below first, then above, beside, and the corners.
_WAYS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
_CORNER = 0.62


class Lettering:
    def __init__(self, screen: Point, text_width: TextWidth, scale: float) -> None:
        self._screen, self._text_width, self._scale = screen, text_width, scale
        self._taken = np.zeros((int(screen[1]) // _CELL + 1, int(screen[0]) // _CELL + 1), bool)
        self._labels: list[tuple[Label, list[list[float]], float]] = []

    def keep_clear(self, points: Floats) -> None:
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        self._cells((left, top, right - left, bottom - top))[:] = True

    def add(self, label: Label, anchors: Floats, clearance: float) -> None:
        """Both in pixels. A label whose every anchor is off the screen is dropped."""
        width, height = self._screen
        if shown := [[x, y] for x, y in anchors.tolist() if 0 <= x <= width and 0 <= y <= height]:
            self._labels.append((label, shown, clearance))

    def placed(self) -> list[Ink]:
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
                leaders.append(self._leader(label, np.array(anchors[0]), clearance, box))
        return leaders + texts[::-1]

    def _choose(
        self, label: Label, anchors: list[list[float]], clearance: float, extent: Point
    ) -> tuple[Box | None, bool]:
        """A box, and whether it is so far off that it needs a line to what it names."""
        width, height = extent
        first = None
        for x, y, far in _centres(label, anchors, clearance, extent):
            box = (x - width / 2, y - height / 2, width, height)
            first = first or box
            inside = 0 <= box[0] <= self._screen[0] - width and 0 <= box[1] <= self._screen[1] - height
            if label.pinned or (inside and not self._cells(box).any()):
                return box, far
        if not (label.needed and first):
            return None, False
        left = max(min(first[0], self._screen[0] - width), 0)
        return (left, max(min(first[1], self._screen[1] - height), 0), width, height), False

    def _leader(self, label: Label, anchor: Floats, clearance: float, box: Box) -> Path:
        end = np.clip(anchor, box[:2], np.add(box[:2], box[2:]))
        start = anchor + (end - anchor) * min(0.8 * clearance / max(math.dist(end, anchor), 1e-9), 1)
        return Path((np.array([start, end]),), False, None, faded(label.colour, 0.8), self._scale)

    def _cells(self, box: Box) -> Flags:
        left, top, width, height = box
        rows = slice(max(int(top / _CELL), 0), max(int((top + height) / _CELL) + 1, 0))
        return self._taken[rows, max(int(left / _CELL), 0) : max(int((left + width) / _CELL) + 1, 0)]


def _centres(
    label: Label, anchors: list[list[float]], clearance: float, extent: Point
) -> Iterator[tuple[float, float, bool]]:
    if label.clearance is None:
        yield from ((x, y, False) for x, y in anchors)
        return
    (x, y), (width, height) = anchors[0], extent
    for gap in (
        clearance + _CELL,
        clearance + 0.5 * height,
        clearance + 1.3 * height,
        clearance + 2.4 * height,
    ):
        for across, down in _WAYS:
            out = gap * (_CORNER if across and down else 1)
            yield x + across * (out + width / 2), y + down * (out + height / 2), gap > clearance + height
