"""Finding each label a place where it covers no base and no other label."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tabletop_ar.overlay.mark_types import Colour, Label
from tabletop_ar.overlay.projection import Box
from tabletop_ar.overlay.render.ink import Ink, Path, Text, TextWidth
from tabletop_ar.overlay.render.screen_cells import ScreenCells
from tabletop_ar.table.pose import Floats, Point

# Below first, then above, beside, and the corners.
_DIRECTIONS = ((0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1))
_DIRECTION_ROWS = np.array(_DIRECTIONS, float)
_CORNER = 0.62
# In heights of the label.
_NEAR_GAPS, _FAR_GAPS, _LAST_GAPS = (0.14, 0.5), (1.2, 2.4), (3.6, 5.0, 7.0, 10.0)
_LINE, _PADDING, _BADGE_SIZE = 1.36, 0.7, 0.86
_FLAT = 3.0
"""Pixels within which an outline's edge counts as flat, so that a label goes at its middle."""


class LabelPlacer:
    """Collects labels and the areas to keep clear, then places the labels by priority. No two overlap."""

    def __init__(self, screen: Point, text_width: TextWidth, scale: float) -> None:
        self._screen, self._text_width, self._scale = screen, text_width, scale
        self._taken, self._lettered = ScreenCells(screen), ScreenCells(screen)
        self._labels: list[tuple[Label, list[list[float]], float]] = []
        self._named = np.empty(0, complex)
        self._pinned: list[Box] = []

    def keep_clear(self, things: Sequence[Floats]) -> None:
        """Keep labels off the box round each of these arrays of pixels."""
        self._taken.fill_boxes_round(things)

    def add(self, label: Label, anchors: Floats, clearance: float) -> None:
        """Add a label, with its anchors and clearance in pixels. It is dropped if all are off screen."""
        width, height = self._screen
        if label.beside is not None and label.needed:
            self._taken.fill_outline(anchors)  # within it, another label would seem to name it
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
            parts, extent = self._laid_out(label)
            box, leader = self._choose(label, anchors, clearance, extent)
            if box is None:
                continue
            self._taken.fill(box)
            if label.pinned:
                self._pinned.append(box)
            else:
                self._lettered.fill(box)
            texts += (replace(t, box=(t.box[0] + box[0], t.box[1] + box[1], *t.box[2:])) for t in parts[::-1])
            if leader is not None:
                self.keep_clear([leader])
                colour = label.background if label.beside is not None else label.colour
                leaders.append(Path((leader,), False, None, colour, 1.2 * self._scale))
        return leaders + texts[::-1]

    def _laid_out(self, label: Label) -> tuple[list[Text], Point]:
        """A label's text and badges, placed from its top left corner, and the size of the whole."""
        size, gap = label.size * self._scale, self._scale
        padding = 0.0 if label.pinned and label.background is None else _PADDING

        def text(words: str, size: float, bold: bool, colour: Colour, background: Colour | None) -> Text:
            words = " ".join(words.split())
            height = (_LINE if padding else 1) * size
            box = (0.0, 0.0, self._text_width(words, size, bold) + padding * size, height)
            return Text(words, box, size, bold, colour, background, label.units)

        name = [text(label.text, size, label.bold, label.colour, label.background)] if label.text else []
        small = size if label.stacked else size * _BADGE_SIZE
        badges = [text(each.text, small, True, each.colour, each.background) for each in label.badges]
        if label.stacked:
            rows = [name, *([badge] for badge in badges)]
        else:
            rows = [name + badges] if label.beside is None else [name, badges]
        widths = [sum(each.box[2] + gap for each in row) - gap for row in rows]
        parts, top = [], 0.0
        for row, width in zip(rows, widths, strict=True):
            left, height = (max(widths) - width) / 2, max((each.box[3] for each in row), default=-gap)
            for each in row:
                parts.append(replace(each, box=(left, top + (height - each.box[3]) / 2, *each.box[2:])))
                left += each.box[2] + gap
            top += height + gap
        return parts, (max(widths), top - gap)

    def _choose(
        self, label: Label, anchors: list[list[float]], clearance: float, extent: Point
    ) -> tuple[Box | None, Floats | None]:
        """A box, and if it is far off, the line that leads to it."""
        if label.pinned:
            box = _box((anchors[0][0], anchors[0][1]), extent)
            return (box if self._is_unlettered(box) else None), None

        edges = [] if label.beside is None else _middles_of_edges(anchors)

        def places(gaps: Sequence[float]) -> Iterator[tuple[list[float], Point]]:
            if edges:
                return _places_beside(edges, extent, gaps, label.size * self._scale * _LINE)
            return ((anchors[0], at) for at in _places_around(anchors[0], clearance, extent, gaps))

        on_a_line = label.clearance is None and label.beside is None
        near = [(at, (at[0], at[1])) for at in anchors] if on_a_line else list(places(_NEAR_GAPS))
        for anchor, centre in near:
            if self._is_free(box := _box(centre, extent)) and not self._is_nearer_another(
                label, anchor, centre
            ):
                return box, None
        for anchor, centre in places(_FAR_GAPS) if label.needed or not on_a_line else ():
            if self._is_free(box := _box(centre, extent)):
                line = _leader_line(anchor, clearance, box)
                x, y = ((line[0] + line[1]) / 2).tolist()
                if label.needed or self._is_free((x, y, 1, 1)):
                    return box, line
        if not label.needed:
            return None, None
        for index, (anchor, centre) in enumerate((*near, *places((*_FAR_GAPS, *_LAST_GAPS)))):
            if self._is_unlettered(box := self._on_screen(_box(centre, extent))):
                return box, _leader_line(anchor, clearance, box) if index >= len(near) else None
        return None, None

    def _on_screen(self, box: Box) -> Box:
        (left, top, width, height), (right, bottom) = box, self._screen
        return (max(min(left, right - width), 0), max(min(top, bottom - height), 0), width, height)

    def _is_free(self, box: Box) -> bool:
        (left, top, width, height), (right, bottom) = box, self._screen
        inside = 0 <= left <= max(right - width, 0) and 0 <= top <= max(bottom - height, 0)
        return inside and self._taken.is_clear(box)

    def _is_unlettered(self, box: Box) -> bool:
        # Numbers on neighbouring bases are closer together than the cells can tell.
        left, top, width, height = box
        return self._lettered.is_clear(box) and not any(
            left < x + w and x < left + width and top < y + h and y < top + height
            for x, y, w, h in self._pinned
        )

    def _is_nearer_another(self, label: Label, anchor: list[float], centre: Point) -> bool:
        """Whether a label here would be nearer to something else than to what it names."""
        if label.clearance is None:
            return False
        nearest = np.abs(self._named - complex(*centre)).min()
        return bool(nearest < math.dist(anchor, centre) - 1)


def _middles_of_edges(outline: list[list[float]]) -> list[list[float]]:
    """The middle of an outline's outermost part, in each of the directions."""
    points = np.array(outline)
    reach = _DIRECTION_ROWS @ points.T
    at_edge = (reach > reach.max(axis=1, keepdims=True) - _FLAT)[:, None]
    ends = np.where(at_edge, points.T, np.inf).min(axis=2) + np.where(at_edge, points.T, -np.inf).max(axis=2)
    return list((ends / 2).tolist())


def _places_beside(
    middles: list[list[float]], extent: Point, gaps: Sequence[float], line: float
) -> Iterator[tuple[list[float], Point]]:
    """Places outside an outline, each with the middle of the edge that it stands by."""
    width, height = extent
    for gap in gaps:
        for (across, down), (x, y) in zip(_DIRECTIONS, middles, strict=True):
            out = _FLAT + gap * line
            yield [x, y], (x + across * (out + width / 2), y + down * (out + height / 2))


def _leader_line(anchor: list[float], clearance: float, box: Box) -> Floats:
    """The line from a thing's edge to its label."""
    (x, y), (left, top, width, height) = anchor, box
    end = (min(max(x, left), left + width), min(max(y, top), top + height))
    share = min(0.8 * clearance / max(math.dist(end, anchor), 1e-9), 1)
    return np.array([(x + (end[0] - x) * share, y + (end[1] - y) * share), end])


def _box(centre: Point, extent: Point) -> Box:
    return (centre[0] - extent[0] / 2, centre[1] - extent[1] / 2, *extent)


def _places_around(
    anchor: list[float], clearance: float, extent: Point, gaps: Sequence[float]
) -> Iterator[Point]:
    (x, y), (width, height) = anchor, extent
    for gap in gaps:
        for across, down in _DIRECTIONS:
            out = (clearance + gap * height) * (_CORNER if across and down else 1)
            yield x + across * (out + width / 2), y + down * (out + height / 2)
