"""Find which parts of the screen differ between two drawings, so that only those need be painted again."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from tabletop_ar.overlay.render.ink import Ink, Path, extents
from tabletop_ar.table.pose import Floats

_SOFT_EDGE = 2.0
"""Pixels by which smoothing may spread a line."""
_MOST_CHANGES = 200
"""With more, it is as quick to paint everything."""


class Drawing:
    """Paths and texts in order. Each ring of a path is compared alone, since one path may span the table."""

    def __init__(self, ink: Sequence[Ink]) -> None:
        self.ink = ink
        self._keys: list[int] = []
        outlines: list[Floats] = []
        margins: list[float] = []
        for item in ink:
            for key, outline, margin in _parts(item):
                self._keys.append(key)
                outlines.append(outline if len(outline) else np.zeros((1, 2)))
                margins.append(margin + _SOFT_EDGE)
        self._boxes = _boxes_round(outlines, margins)

    def changes_since(self, before: "Drawing") -> Floats | None:
        """Boxes, as left, top, right and bottom, that hold all that differs. None means everything."""
        if len(set(self._keys).symmetric_difference(before._keys)) > _MOST_CHANGES:
            return None
        gone, new = np.ones(len(before._keys), bool), np.ones(len(self._keys), bool)
        # Matching in order, so that a change in what lies on top counts too.
        for old, now, count in SequenceMatcher(None, before._keys, self._keys, False).get_matching_blocks():
            gone[old : old + count] = new[now : now + count] = False
        boxes = np.concatenate([before._boxes[gone], self._boxes[new]])
        return boxes if len(boxes) <= _MOST_CHANGES and np.isfinite(boxes).all() else None

    def within(self, boxes: Floats) -> list[Ink]:
        """The texts, and the rings of paths, that reach into any of these boxes."""
        own = self._boxes[:, None]
        overlaps = np.all((own[..., :2] <= boxes[:, 2:]) & (boxes[:, :2] <= own[..., 2:]), axis=2)
        reaches = iter(np.asarray(np.any(overlaps, axis=1)).tolist())
        found: list[Ink] = []
        for item in self.ink:
            if not isinstance(item, Path):
                found += [item] * next(reaches)
            elif rings := tuple(ring for ring in item.rings if next(reaches)):
                found.append(replace(item, rings=rings))
        return found


def _parts(item: Ink) -> Iterator[tuple[int, Floats, float]]:
    """For a text or each ring of a path: a digest, its points, and how far it spreads from them."""
    if isinstance(item, Path):
        style = hash((item.closed, item.fill, item.stroke, item.width, item.dashes))
        for ring in item.rings:
            yield hash((ring.tobytes(), style)), ring, item.width / 2
    else:
        left, top, width, height = item.box
        # Accents and tall scripts stand out of their line.
        yield hash(item), np.array([(left, top), (left + width, top + height)]), item.size / 2


def _boxes_round(outlines: Sequence[Floats], margins: Sequence[float]) -> Floats:
    """The box round each outline, with its margin, in whole pixels."""
    if not outlines:
        return np.empty((0, 4))
    (low, high), spread = extents(outlines), np.array(margins)[:, None]
    return np.hstack([np.floor(low - spread), np.ceil(high + spread)])
