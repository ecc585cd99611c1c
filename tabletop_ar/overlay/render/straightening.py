"""The camera's picture as if taken from straight above."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tabletop_ar.overlay.projection import BORDER, Projection
from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.registration import Registration

Pixels = NDArray[np.uint8]

# The mapping is so smooth that working out every sixteenth pixel is true to a hundredth of one.
STEP = 16
OUT_OF_VIEW = (30, 26, 24)


def straighten(picture: Pixels, registration: Registration, table: Point) -> Pixels:
    """A picture that fills a straightened `Projection`'s box. `picture` may have been scaled down."""
    first, second = _maps(registration, table, picture.shape[1])
    return np.asarray(cv2.remap(picture, first, second, cv2.INTER_LINEAR, borderValue=OUT_OF_VIEW), np.uint8)


def sample_places(table: Point, width: int) -> Floats:
    """The places (rows, columns, 2) shown by every `STEP`th pixel of a straightened picture.

    There is one more all round, so that `enlarged` has no flat edge.
    """
    inches = np.add(table, 2 * BORDER)
    columns, rows = np.ceil(inches / inches.max() * width / STEP).astype(int)
    x = (np.arange(-1, columns + 1) + 0.5) / columns * inches[0] - BORDER
    y = table[1] + BORDER - (np.arange(-1, rows + 1) + 0.5) / rows * inches[1]
    return np.stack(np.meshgrid(x, y), axis=-1)


def enlarged(samples: Floats) -> cv2.typing.MatLike:
    """Values for every pixel, from those at `sample_places`."""
    fine = cv2.resize(samples.astype(np.float32), None, fx=STEP, fy=STEP, interpolation=cv2.INTER_LINEAR)
    return fine[STEP:-STEP, STEP:-STEP]


@lru_cache(maxsize=2)
def _maps(registration: Registration, table: Point, source_width: int) -> tuple[cv2.typing.MatLike, ...]:
    camera = Projection("camera", table, registration, source_width / registration.size[0], (-0.5, -0.5))
    across, down = cv2.split(enlarged(camera.screen_from_table(sample_places(table, source_width))))
    return cv2.convertMaps(across, down, cv2.CV_16SC2)
