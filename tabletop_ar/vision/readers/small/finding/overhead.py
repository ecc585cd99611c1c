"""Straighten a picture to the view from directly above, where every level tag is a square.

A raised tag is still a square there, only a little larger.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.readers.small.light import Box, Floats32, LinearLight
from tabletop_ar.vision.readers.small.warps import CORNERS, moves, warps_through

_NODE_SPACING = 16
"""Only every so many pixels are projected; a lens bends a line by far under a pixel between them."""


@dataclass(frozen=True)
class OverheadView:
    """A picture of part of the table's surface, with the far edge at the top."""

    registration: Registration
    top_left: Point
    inches_per_pixel: float
    nodes: Floats
    """Rows and columns of places in the camera's picture."""

    @classmethod
    def covering(
        cls, registration: Registration, low: Floats, high: Floats, inches_per_pixel: float
    ) -> "OverheadView":
        """Make the view of the rectangle of table between two corners."""
        columns, rows = np.ceil((high - low) / inches_per_pixel / _NODE_SPACING).astype(int) + 1
        # Where cv2.resize takes a small picture's pixels to lie in the large one.
        x, y = np.meshgrid(*((np.arange(n) + 0.5) * _NODE_SPACING - 0.5 for n in (columns, rows)))
        spare = inches_per_pixel * _NODE_SPACING / 2
        top_left = (float(low[0] - spare), float(high[1] + spare))
        return cls(
            registration,
            top_left,
            inches_per_pixel,
            _project(registration, top_left, inches_per_pixel, np.dstack([x, y])),
        )

    def box(self, shape: tuple[int, ...]) -> Box:
        """The part of the camera's picture that this shows."""
        size = (shape[1], shape[0])
        left, top = np.clip(self.nodes.min(axis=(0, 1)), 0, size).astype(int)
        right, bottom = np.clip(self.nodes.max(axis=(0, 1)), 0, size).astype(int)
        return (int(left), int(top), int(right), int(bottom))

    def picture(self, light: LinearLight) -> Floats32:
        """Resample the camera's light into this view."""
        nodes = (self.nodes * light.from_image[0, 0] + light.from_image[:2, 2]).astype(np.float32)
        where = cv2.resize(nodes, None, fx=_NODE_SPACING, fy=_NODE_SPACING, interpolation=cv2.INTER_LINEAR)
        straight = cv2.remap(light.values, where, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(straight, np.float32)

    def image_from_plan(self, places: Floats) -> Floats:
        return _project(self.registration, self.top_left, self.inches_per_pixel, places)

    def warps(self, places: Floats, turns: Floats, cell: float) -> Floats:
        """Make the warps of tags at these places, with cells `cell` of this view's pixels wide."""
        span = 8
        corners = self.image_from_plan(places[:, None] + CORNERS * span * cell)
        return warps_through(corners, span) @ moves(turn=turns)


def _project(registration: Registration, top_left: Point, inches_per_pixel: float, places: Floats) -> Floats:
    on_table = places.reshape(-1, 2) * (inches_per_pixel, -inches_per_pixel) + top_left
    return registration.image_from_table(on_table).reshape(places.shape)
