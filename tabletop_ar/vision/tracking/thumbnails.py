"""Comparing thumbnails so that noise, flicker, exposure and a trembling mount do not count as change."""

import math
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from tabletop_ar.table.pose import Flags
from tabletop_ar.vision.frames import Pixels

Levels = NDArray[np.float32]

# Light that varies more gently than this many cells is taken for lighting, not for things.
_LIGHTING_CELLS = (9, 9)
# Added to each brightness, as a share of the mean, so that noise in the dark is not a large ratio.
_DARK = 0.25
_EDGE_CONTRAST = 0.4
# A cell has changed by this ratio: a nudge of 0.15 in gives 0.15 or more, and noise under 0.02.
_LEAST_CHANGE = 0.05
# Or by this many times the median change, which is over five standard deviations.
_MARGIN = 8.0
# The noise allowed for falls at once but rises only this fast a frame, so that a knock does not pass for it.
_NOISE_RISE = 1.05
# Plus a share of the contrast round it, since tone curves bend and mounts tremble; a nudge gives 0.4.
# The share rises from the first figure to the second when all the picture's edges tremble together.
_LEAST_SHARE, _MOST_SHARE = 0.15, 0.5
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class LocalContrast:
    """The logarithm of each cell's brightness against its neighbourhood's, which dimming leaves alone."""

    def __init__(self, levels: Levels) -> None:
        self.levels = levels
        self.contrast = cast(Levels, cv2.morphologyEx(levels, cv2.MORPH_GRADIENT, _NEIGHBOURS))
        self.edges = self.contrast > _EDGE_CONTRAST

    @classmethod
    def of(cls, thumbnail: Pixels) -> "LocalContrast":
        levels = np.log(thumbnail + np.float32(_DARK * cv2.mean(thumbnail)[0] + 1))
        return cls(cast(Levels, levels - cv2.blur(levels, _LIGHTING_CELLS)))


@dataclass(frozen=True)
class Tolerance:
    """How much two thumbnails may differ before a cell counts as changed."""

    noise: float = 0.0
    share: float = _LEAST_SHARE

    def after(self, newest: LocalContrast, last: LocalContrast, settled: LocalContrast) -> "Tolerance":
        """What this camera needs now, judging by the frame before and by the table at rest."""
        noise = _MARGIN * _median(np.abs(newest.levels[::4, ::4] - last.levels[::4, ::4]))
        noise = min(max(noise, _LEAST_CHANGE), self.noise * _NOISE_RISE or math.inf)
        edges = newest.edges & settled.edges
        tremble = _median(np.abs(newest.levels[edges] - settled.levels[edges]) / newest.contrast[edges])
        return Tolerance(noise, min(max(_MARGIN * tremble, _LEAST_SHARE), _MOST_SHARE))

    @property
    def widened(self) -> "Tolerance":
        """For comparing with a thumbnail that has been resampled, which softens its edges."""
        return Tolerance(self.noise, _MOST_SHARE)

    def exceeded(self, one: LocalContrast, other: LocalContrast) -> Flags:
        """Which cells differ by more than this."""
        # The lesser contrast, so that a tag set down on plain ground always shows.
        limit = max(self.noise, _LEAST_CHANGE) + self.share * np.minimum(one.contrast, other.contrast)
        return np.asarray(np.abs(one.levels - other.levels) > limit, np.bool_)


def _median(values: NDArray[np.floating]) -> float:
    flat = values.ravel()
    return float(np.partition(flat, flat.size // 2)[flat.size // 2]) if flat.size else 0.0
