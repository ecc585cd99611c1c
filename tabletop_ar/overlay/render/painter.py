"""Paint paths and text onto a picture, with no window."""

from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image, ImageDraw

from tabletop_ar.overlay.mark_types import Colour
from tabletop_ar.overlay.render.fonts import runs
from tabletop_ar.overlay.render.ink import Ink, Path, Text
from tabletop_ar.overlay.render.straightening import Pixels
from tabletop_ar.table.pose import Floats

# OpenCV's lines are whole pixels wide, so a picture narrower than this is painted at twice its size.
_FINE_ENOUGH = 2600
_FRACTION_BITS = 4
_FURTHEST = 1e5


def paint(picture: Pixels, ink: Sequence[Ink]) -> Pixels:
    """A copy of the picture, in blue, green and red, with the paths and text painted on it."""
    height, width = picture.shape[:2]
    times = 2 if width < _FINE_ENOUGH else 1
    canvas = np.asarray(
        cv2.resize(picture, None, fx=times, fy=times, interpolation=cv2.INTER_NEAREST), np.uint8
    )
    for item in ink:
        if isinstance(item, Path):
            _path(canvas, item, times)
    image = Image.fromarray(cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA))
    pen = ImageDraw.Draw(image, "RGBA")
    for item in ink:
        if isinstance(item, Text):
            _text(image, pen, item)
    return np.array(image)


def _path(canvas: Pixels, path: Path, times: int) -> None:
    rings = [np.clip(ring * times - 0.5, -_FURTHEST, _FURTHEST) for ring in path.rings]
    if path.fill:
        _draw_rings(canvas, rings, path.fill, path.closed, 0)
    if path.stroke:
        thickness = max(round(path.width * times - 0.7), 1)  # smoothing adds nearly a pixel
        if path.dashes:
            dash, gap = (length * times for length in path.dashes[:2])
            rings = [piece for ring in rings for piece in _dashed(ring, path.closed, dash, gap, thickness)]
        _draw_rings(canvas, rings, path.stroke, path.closed and not path.dashes, thickness)


def _draw_rings(canvas: Pixels, rings: list[Floats], colour: Colour, closed: bool, thickness: int) -> None:
    """Stroke outlines onto the canvas, or with a thickness of nought fill them."""
    if not rings:
        return
    points = np.concatenate(rings)
    low = np.maximum(points.min(axis=0) - thickness - 2, 0).astype(int)
    high = np.maximum(points.max(axis=0) + thickness + 3, 0).astype(int)
    patch = canvas[low[1] : high[1], low[0] : high[0]]
    if not patch.size:
        return
    layer = patch if colour[3] == 255 else patch.copy()
    fixed = [np.round((ring - low) * 2**_FRACTION_BITS).astype(np.int32) for ring in rings]
    if thickness:
        cv2.polylines(layer, fixed, closed, colour[2::-1], thickness, cv2.LINE_AA, _FRACTION_BITS)
    else:
        cv2.fillPoly(layer, fixed, colour[2::-1], cv2.LINE_AA, _FRACTION_BITS)
    if layer is not patch:
        cv2.addWeighted(layer, colour[3] / 255, patch, 1 - colour[3] / 255, 0, dst=patch)


def _dashed(ring: Floats, closed: bool, dash: float, gap: float, thickness: int) -> list[Floats]:
    line = np.vstack([ring, ring[:1]]) if closed else ring
    along = np.concatenate([[0], np.linalg.norm(np.diff(line, axis=0), axis=1).cumsum()])
    drawn = max(dash - thickness, 0.5)  # OpenCV's round ends make up the rest
    stops = np.arange(0, along[-1], dash + gap)[:, None] + np.linspace(0, drawn, 3)
    return list(np.stack([np.interp(stops, along, line[:, axis]) for axis in (0, 1)], axis=-1))


def _text(image: Image.Image, pen: ImageDraw.ImageDraw, text: Text) -> None:
    left, top, width, height = (round(value) for value in text.box)
    if back := text.background:
        corners = (left, top, left + width - 1, top + height - 1)
        pen.rounded_rectangle(corners, text.size / 3, (*back[2::-1], back[3]))
    # Through a mask, because Pillow ignores the opacity of letters.
    mask, pieces = Image.new("L", (width, 2 * height)), runs(text.text, text.size, text.bold)
    x = (width - sum(font.getlength(piece) for piece, font in pieces)) / 2
    for piece, font in pieces:
        ImageDraw.Draw(mask).text((x, round(height + 0.35 * text.size)), piece, text.colour[3], font, "ls")
        x += font.getlength(piece)
    image.paste(text.colour[2::-1], (left, top - (height + 1) // 2), mask)
