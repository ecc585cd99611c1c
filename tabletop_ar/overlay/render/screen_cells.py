"""A coarse grid over the screen, for noting which parts of it are taken."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from tabletop_ar.overlay.projection import Box
from tabletop_ar.overlay.render.ink import extents
from tabletop_ar.table.pose import Floats, Point

_CELL = 2
"""Pixels across a cell."""


class ScreenCells:
    """Cells that are filled by boxes and outlines. Whatever lies off the screen is ignored.

    Each row is the bits of one integer, which for boxes as small as labels is quicker than an array.
    """

    def __init__(self, screen: Point) -> None:
        self._columns = int(screen[0]) // _CELL + 1
        self._rows = [0] * (int(screen[1]) // _CELL + 1)

    def is_clear(self, box: Box) -> bool:
        top, bottom, bits = self._span(box)
        return not any(map(bits.__and__, self._rows[top:bottom]))

    def fill(self, box: Box) -> None:
        top, bottom, bits = self._span(box)
        self._rows[top:bottom] = map(bits.__or__, self._rows[top:bottom])

    def fill_boxes_round(self, things: Sequence[Floats]) -> None:
        """Fill the box round each of these arrays of pixels."""
        if not (rows := [points.reshape(-1, 2) for points in things if points.size]):
            return
        low, high = extents(rows)
        shown = ((high > -_CELL) & (low < (self._columns * _CELL, len(self._rows) * _CELL))).all(axis=1)
        for box in np.hstack([low, high - low])[shown].tolist():
            self.fill(box)

    def fill_outline(self, outline: Floats) -> None:
        """Fill the cells inside an outline of pixels."""
        cells = outline / _CELL
        top, bottom = max(int(cells[:, 1].min()), 0), min(int(cells[:, 1].max()) + 1, len(self._rows))
        if top >= bottom:
            return
        image = Image.new("1", (self._columns, bottom - top))
        ImageDraw.Draw(image).polygon((cells - (0, top)).ravel().tolist(), fill=1)
        packed, step = image.tobytes("raw", "1;R"), (self._columns + 7) // 8
        for row, start in enumerate(range(0, len(packed), step), top):
            self._rows[row] |= int.from_bytes(packed[start : start + step], "little")

    def _span(self, box: Box) -> tuple[int, int, int]:
        """A box's first row, the row after its last, and its columns as bits."""
        left, top, width, height = box
        right, bottom = int((left + width) / _CELL) + 1, int((top + height) / _CELL) + 1
        first = int(left / _CELL) if left > 0 else 0
        end = right if right < self._columns else self._columns
        bits = (1 << end) - (1 << first) if first < end else 0
        return int(top / _CELL) if top > 0 else 0, bottom if bottom > 0 else 0, bits
