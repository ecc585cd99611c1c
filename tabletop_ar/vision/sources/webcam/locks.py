"""Locking a webcam's focus and exposure, and undoing a lock that spoils the picture."""

import contextlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import cv2

from tabletop_ar.vision.frames import DamagedFrame, Picture
from tabletop_ar.vision.sources.webcam.capture import Capture

TAKES_EFFECT_SECONDS = 0.7
"""Long enough for a lens to move, and for frames taken under the old setting to have passed."""
_RECOVERY_SECONDS = 1.5
# One step of exposure doubles or halves the light, which changes the grey level by over a third.
_BRIGHTNESS_RATIO = 1.2
_SHARPNESS_KEPT = 0.75


@dataclass(frozen=True)
class Quality:
    """How bright and how sharp a picture is."""

    brightness: float
    sharpness: float

    def spoilt_since(self, before: "Quality") -> str:
        """How the picture has got worse, in a word; empty if it has not."""
        if self.brightness * _BRIGHTNESS_RATIO < before.brightness:
            return "darker"
        if self.brightness > before.brightness * _BRIGHTNESS_RATIO:
            return "brighter"
        return "blurred" if self.sharpness < _SHARPNESS_KEPT * before.sharpness else ""


def quality_after(pictures: Iterable[Picture]) -> Quality:
    """The quality of the last of these pictures that can be decoded."""
    recent: list[Picture] = []
    for picture in pictures:
        recent = [picture, *recent[:2]]
    for picture in recent:
        with contextlib.suppress(DamagedFrame):
            grey = picture.grey()
            # Smoothed first, or sensor noise would pass for detail.
            detail = cv2.Laplacian(cv2.GaussianBlur(grey.astype("float32"), (0, 0), 1.0), cv2.CV_32F)
            brightness = float(grey.mean()) + 1
            return Quality(brightness, float(detail.std()) / brightness)
    return Quality(0.0, 0.0)


def lock_controls(capture: Capture, note: Callable[[str], None]) -> list[str]:
    """Lock focus, then exposure. Returns the names of those that were left automatic.

    On automatic, Logitech cameras report a default in place of the value in use, so a lock can go wrong.
    """
    automatic = []
    for control in (capture.focus, capture.exposure):
        before = quality_after(capture.pictures_for(0))
        if not capture.lock(control):
            capture.unlock(control)
            outcome = "refused"
        elif harm := quality_after(capture.pictures_for(TAKES_EFFECT_SECONDS)).spoilt_since(before):
            capture.unlock(control)
            for _ in capture.pictures_for(_RECOVERY_SECONDS):
                pass
            outcome = f"undone, as the picture became {harm}"
        else:
            outcome = "kept"
        note(f"Lock on {control.name}: {outcome}")
        automatic += [control.name] * (outcome != "kept")
    return automatic
