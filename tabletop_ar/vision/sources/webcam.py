"""A webcam, in its largest Motion-JPEG mode, with focus and exposure locked where that can be done."""

import contextlib
import itertools
import time
from collections.abc import Generator
from typing import cast

import cv2

from tabletop_ar.problems import Problem
from tabletop_ar.vision.frames import DamagedFrame, DecodedPicture, Frame, JpegPicture, Picture, Pixels
from tabletop_ar.vision.sources.cameras import BACKEND, find_camera

# Drivers answer with the nearest mode that they have.
WANTED_SIZE = (3840, 2160)
WANTED_RATE = 30
# The camera finds its own focus and exposure for this long before they are locked.
WARM_UP_SECONDS = 3.0
# Each backend has its own numbers for automatic and manual exposure.
_AUTOMATIC, _MANUAL = (3, 1) if BACKEND == cv2.CAP_V4L2 else (1, 0)
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")


class WebcamSource:
    """A webcam as a source, found by name each time that it is opened."""

    live = True

    def __init__(self, wanted: str) -> None:
        self.name = wanted
        self.warnings: tuple[str, ...] = ()

    def frames(self) -> Generator[Frame, None, None]:
        camera = find_camera(self.name)
        # After replugging it may have another index, and its old one may be another camera's.
        self.name = camera.name
        capture = cv2.VideoCapture(camera.index, BACKEND)
        try:
            if not capture.isOpened():
                raise Problem(
                    f"{self.name}: cannot be opened. Close other programs that use it, "
                    "and let this one use cameras in the system's privacy settings."
                )
            _choose_mode(capture)
            start, locked = time.monotonic(), False
            for index in itertools.count():
                delivered, buffer = capture.read()
                if not delivered:
                    raise Problem(f"{self.name}: sends no picture. Check its cable, or try another socket.")
                age = time.monotonic() - start
                if not locked and age >= WARM_UP_SECONDS:
                    self.warnings, locked = _lock(capture, self.name), True
                with contextlib.suppress(DamagedFrame):
                    yield Frame(index, age, _picture(cast(Pixels, buffer)))
        finally:
            # Cameras keep their settings, and the next video call should not inherit ours.
            _unlock(capture)
            capture.release()


def _choose_mode(capture: cv2.VideoCapture) -> None:
    # Video4Linux needs the format before the size; DirectShow forgets it unless it comes last.
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_SIZE[0])
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_SIZE[1])
    capture.set(cv2.CAP_PROP_FPS, WANTED_RATE)
    capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
    if BACKEND == cv2.CAP_V4L2 and capture.get(cv2.CAP_PROP_FOURCC) == _MJPG:
        capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)
    _unlock(capture)


def _picture(buffer: Pixels) -> Picture:
    return DecodedPicture(buffer) if buffer.ndim == 3 else JpegPicture(buffer.tobytes())


def _unlock(capture: cv2.VideoCapture) -> None:
    capture.set(cv2.CAP_PROP_AUTOFOCUS, 1)
    capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, _AUTOMATIC)


def _lock(capture: cv2.VideoCapture, name: str) -> tuple[str, ...]:
    """Lock focus and exposure where they are now. Returns a warning for whatever could not be locked."""
    loose = []
    for word, switch, manual, setting in (
        ("focus", cv2.CAP_PROP_AUTOFOCUS, 0, cv2.CAP_PROP_FOCUS),
        ("exposure", cv2.CAP_PROP_AUTO_EXPOSURE, _MANUAL, cv2.CAP_PROP_EXPOSURE),
    ):
        value = capture.get(setting)
        if not (capture.set(switch, manual) and capture.set(setting, value)):
            loose.append(word)
    if not loose:
        return ()
    return (
        f"{name}: its {' and '.join(loose)} could not be locked. If the picture pulses or blurs "
        "when hands come in, turn the automatic setting off in the camera's own program.",
    )
