"""Whether the few pixels that show of a model under cover have changed."""

from collections.abc import Sequence

import numpy as np
from propcache.api import cached_property

from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.imaging.boxes import Box
from tabletop_ar.vision.look.imaging.difference import Noise
from tabletop_ar.vision.look.imaging.silhouette import Silhouette
from tabletop_ar.vision.look.reference import Reference

# They have if they are this many standard deviations off, and so many times as far as those of some others.
_CHANGED, _OVER_USUAL, _WITNESSES = 2.5, 1.6, 12
# A spot that is wider than this many bases has some other cause, whose shadow may reach this many further.
_LARGE, _SHADOW = 0.7, 0.6


class Glimpses:
    """A new picture against the reference, leaving out the large spots in which it has changed."""

    def __init__(self, reference: Reference, picture: Pixels, noise: Noise, spots: Sequence[Box]) -> None:
        self._reference, self._picture, self._noise = reference, picture, noise
        base = reference.view.base_pixels
        self._large = [spot.grown(_SHADOW * base) for spot in spots if min(spot.shape) > _LARGE * base]

    def changed_in(self, silhouette: Silhouette) -> bool:
        return self._change(silhouette) > self._least

    @cached_property
    def _least(self) -> float:
        """What noise and trembling edges alone can do shows on other models."""
        usual = [self._change(m.silhouette) for m in self._reference.standing[:_WITNESSES] if m.silhouette]
        return max(_CHANGED, _OVER_USUAL * float(np.median(usual or [0])))

    def _change(self, silhouette: Silhouette) -> float:
        return self._noise.greatest_change(
            self._picture, self._reference.picture, silhouette.zones, self._large
        )
