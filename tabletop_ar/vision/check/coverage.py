"""Which ground is in none of several cameras' pictures."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.wording import show_place

_CELL_INCHES = 1.0


@dataclass(frozen=True)
class UnseenGround:
    """The part of a table that no camera sees."""

    share: float
    largest: tuple[Point, Point]
    """The near left and far right corners of a box round its largest patch."""
    in_strips: bool
    """That patch fills too little of its box for the box to say where it is."""

    def words(self, unit: LengthUnit) -> str:
        start, end = (show_place(corner, unit) for corner in self.largest)
        where = "along the pictures' edges" if self.in_strips else f"between {start} and {end}"
        return f"{math.ceil(100 * self.share)}% of the table is in no camera's picture, most of it {where}."


def unseen_ground(table: Point, cameras: Sequence[Registration]) -> UnseenGround | None:
    """Find the ground that is out of every picture. None if the whole table is seen."""
    counts = np.ceil(np.divide(table, _CELL_INCHES)).astype(int)
    cell = table / counts
    places = (np.dstack(np.meshgrid(*map(np.arange, counts))).reshape(-1, 2) + 0.5) * cell
    unseen = ~np.any([camera.shows(places) for camera in cameras], axis=0)
    if not unseen.any():
        return None
    patches = cv2.connectedComponentsWithStats(np.reshape(unseen, counts[::-1]).view(np.uint8))[2][1:]
    left, near, across, away, area = patches[np.argmax(patches[:, cv2.CC_STAT_AREA])]
    (x0, y0), (x1, y1) = (cell * [(left, near), (left + across, near + away)]).tolist()
    return UnseenGround(float(unseen.mean()), ((x0, y0), (x1, y1)), bool(area < across * away / 3))
