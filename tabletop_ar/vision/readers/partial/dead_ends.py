"""Remember the seeds at which no tag was found, so that unchanged ground is not examined again and again."""

from dataclasses import dataclass

import cv2
import numpy as np

from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.readers.small.light import Grey

_SAME_SEED = 4.0
"""Pixels."""
_SAME_LOOK = 0.93
"""Correlation. Noise and compression leave over 0.97."""
_SECONDS = 120.0
"""A dead end is tried again after this long, in case the light has changed."""


@dataclass(frozen=True)
class _DeadEnd:
    pixel: Floats
    size: float
    time: float
    patch: Grey


class DeadEnds:
    """The places at which one camera looked for a tag in vain. Set `now` before each search."""

    def __init__(self) -> None:
        self.now = 0.0
        self._ends: list[_DeadEnd] = []

    def add(self, grey: Grey, pixel: Floats, size: float, reach: int) -> None:
        """Note that no tag of this size in inches is at a seed, judging by `reach` pixels around it."""
        self._ends = [end for end in self._ends if 0 <= self.now - end.time < _SECONDS]
        self._ends.append(_DeadEnd(pixel, size, self.now, _patch(grey, pixel, 2 * reach + 1)))

    def holds(self, grey: Grey, pixel: Floats, size: float) -> bool:
        """Whether a seed is a dead end that still looks the same."""
        x, y = pixel.tolist()
        return any(
            cv2.matchTemplate(_patch(grey, end.pixel, len(end.patch)), end.patch, cv2.TM_CCOEFF_NORMED)[0, 0]
            > _SAME_LOOK
            for end in reversed(self._ends)
            if abs(end.pixel[0] - x) <= _SAME_SEED
            and abs(end.pixel[1] - y) <= _SAME_SEED
            and abs(end.size / size - 1) < 0.03
            and self.now - end.time < _SECONDS
        )


def _patch(grey: Grey, pixel: Floats, side: int) -> Grey:
    return np.asarray(cv2.getRectSubPix(grey, (side, side), pixel.tolist(), patchType=cv2.CV_32F), np.float32)
