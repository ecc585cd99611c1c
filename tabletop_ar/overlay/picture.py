"""The overlay as a picture, for files and films."""

from collections.abc import Sequence

import numpy as np

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.overlay.marks.compose import marks_for
from tabletop_ar.overlay.palette import LIGHT, PHOTO, Palette
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.drawing import draw
from tabletop_ar.overlay.render.fonts import text_width
from tabletop_ar.overlay.render.painter import paint
from tabletop_ar.overlay.render.straightening import Pixels
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.camera.registration import Registration

_MAP_SIZE = 1800
# The size of window for which lines and letters were chosen.
_PLAIN_SIZE = 1400


def overlay_picture(
    view: View,
    picture: Pixels | None = None,
    registration: Registration | None = None,
    focus: Focus | None = None,
) -> Pixels:
    """Draw a view over the camera's picture, or as a map. A side gets the map: a picture shows too much."""
    if picture is None or registration is None or view.side is not None:
        table = view.board.size
        width, height = (max(round(_MAP_SIZE * length / max(table)), 200) for length in table)
        return map_picture(marks_for(view, focus, LIGHT), table, (width, height), LIGHT)
    height, width = picture.shape[:2]
    projection = Projection("camera", view.board.size, registration, width / registration.size[0])
    return painted(picture, marks_for(view, focus, PHOTO), projection)


def map_picture(marks: Sequence[Mark], table: Point, size: tuple[int, int], palette: Palette) -> Pixels:
    """Draw marks on a blank map of this size in pixels."""
    sheet = np.full((size[1], size[0], 3), palette.surround[2::-1], np.uint8)
    return painted(sheet, marks, Projection("map", table).fitted(size, margin=max(size) / 80))


def painted(picture: Pixels, marks: Sequence[Mark], projection: Projection) -> Pixels:
    """A copy of the picture with marks drawn on it."""
    height, width = picture.shape[:2]
    scale = max(max(width, height) / _PLAIN_SIZE, 1.0)
    return paint(picture, draw(marks, projection, (width, height), text_width, scale))
