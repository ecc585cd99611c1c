"""Tells a camera that has frozen from a table on which nothing moves."""

import math

import numpy as np

from tabletop_ar.vision.frames import Picture, VideoPicture

# Sensor noise changes at least this share of a compressed picture from each frame to the next.
_NOISY_SHARE = 0.2
# An encoder may go on sharpening a still picture for some seconds, but not for this long.
_NOISY_SECONDS = 10.0
# An encoder whose camera has frozen takes up to this long to settle on one picture.
_SETTLING_SECONDS = 3.0


class FreezeDetector:
    """Says of each new picture whether it is a sign of life.

    A sensor never gives the same picture twice, but H.264 and the like smooth its noise away. So equal
    pictures from such a stream count as frozen only if the very same data came again, or if the stream
    showed noise until just before.
    """

    def __init__(self) -> None:
        self._noisy_since: float | None = None
        self._proved_noisy_at = -math.inf
        self._frozen = False

    def is_alive(self, picture: Picture, last: Picture | None, now: float) -> bool:
        if last is None:
            return True
        if picture.repeats(last):
            return False
        if not (isinstance(picture, VideoPicture) and isinstance(last, VideoPicture)):
            return True
        same_size = picture.size == last.size
        changed = np.mean(picture.luma[::16, ::4] != last.luma[::16, ::4]) if same_size else 1.0
        if changed < _NOISY_SHARE:
            self._noisy_since = None
        elif self._noisy_since is None:
            self._noisy_since = now
        elif now - self._noisy_since >= _NOISY_SECONDS:
            self._proved_noisy_at = now
        self._frozen = not changed and (self._frozen or now - self._proved_noisy_at <= _SETTLING_SECONDS)
        return not self._frozen
