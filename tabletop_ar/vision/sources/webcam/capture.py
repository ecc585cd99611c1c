"""A webcam opened through OpenCV, with the differences between Windows, macOS and Linux hidden."""

import contextlib
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

import cv2

from tabletop_ar.problems import Problem
from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.frames import DamagedFrame, DecodedPicture, JpegPicture, Picture, Pixels
from tabletop_ar.vision.sources.cameras import Webcam

WANTED_RATE = 30
SILENT_SECONDS = 3.0
"""A camera that sends nothing for this long has stopped. Its first picture can take over a second."""
_RETRY_SECONDS = 0.05
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")


class NoPicture(Problem):
    """A webcam is open, but sends nothing."""

    def __init__(self, name: str) -> None:
        super().__init__(
            f"{name}: sends no picture. Close other programs that use it, check its cable, "
            "or give it a USB socket of its own."
        )


@dataclass(frozen=True)
class Control:
    """A setting that a camera adjusts by itself, as OpenCV's properties and values."""

    name: str
    switch: int
    automatic: int
    manual: int
    value: int


class Capture:
    """An open webcam. Use it from one thread, and close it."""

    def __init__(self, camera: Webcam, backend: int) -> None:
        self.name, self._backend = camera.name, backend
        self._device = cv2.VideoCapture(camera.index, backend)
        if not self._device.isOpened():
            self.close()
            raise Problem(
                f"{self.name}: cannot be opened. Close other programs that use it, "
                "and let this one use cameras in the system's privacy settings."
            )
        automatic, manual = (3, 1) if backend == cv2.CAP_V4L2 else (1, 0)
        self.focus = Control("focus", cv2.CAP_PROP_AUTOFOCUS, 1, 0, cv2.CAP_PROP_FOCUS)
        self.exposure = Control(
            "exposure", cv2.CAP_PROP_AUTO_EXPOSURE, automatic, manual, cv2.CAP_PROP_EXPOSURE
        )

    def close(self) -> None:
        self._device.release()

    def ask_for(self, size: Size) -> None:
        """Ask for Motion-JPEG at this size. The driver gives whatever it thinks nearest."""
        settings = {
            "format": (cv2.CAP_PROP_FOURCC, _MJPG),
            "width": (cv2.CAP_PROP_FRAME_WIDTH, size[0]),
            "height": (cv2.CAP_PROP_FRAME_HEIGHT, size[1]),
            "rate": (cv2.CAP_PROP_FPS, WANTED_RATE),
        }
        order = {
            # DirectShow forgets the format whenever the size or the rate is set.
            cv2.CAP_DSHOW: ("rate", "width", "height", "format"),
            cv2.CAP_V4L2: ("format", "width", "height", "rate"),
            # macOS chooses the format itself.
        }.get(self._backend, ("width", "height", "rate"))
        for name in order:
            self._device.set(*settings[name])
        if self._backend == cv2.CAP_V4L2:
            self._device.set(cv2.CAP_PROP_CONVERT_RGB, int(self.format != "MJPG"))

    @property
    def format(self) -> str:
        """The four letters for what the camera sends, such as MJPG or YUY2; empty if the system won't say."""
        code = (int(self._device.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
        return code.decode() if code.isalnum() else ""

    def read(self) -> Picture:
        """The next picture. Raises `NoPicture` if none comes."""
        give_up = time.monotonic() + SILENT_SECONDS
        while time.monotonic() < give_up:
            # Not read(), which under DirectShow passes off uninitialised memory as a frame.
            delivered, buffer = self._device.retrieve() if self._device.grab() else (False, None)
            if delivered and buffer is not None and buffer.size:
                with contextlib.suppress(DamagedFrame):
                    return _picture(cast(Pixels, buffer))
            else:
                time.sleep(_RETRY_SECONDS)
        raise NoPicture(self.name)

    def pictures_for(self, seconds: float) -> Iterator[Picture]:
        """The pictures that come in this time, and at least one."""
        end = time.monotonic() + seconds
        yield self.read()
        while time.monotonic() < end:
            yield self.read()

    def measure_rate(self, seconds: float) -> float:
        """Frames a second, as they really arrive."""
        start = time.monotonic()
        count = sum(1 for _ in self.pictures_for(seconds))
        return count / (time.monotonic() - start)

    def lock(self, control: Control) -> bool:
        """Hold a setting at the value that the camera reports. Returns whether the camera agreed."""
        value = self._device.get(control.value)
        return self._device.set(control.switch, control.manual) and self._device.set(control.value, value)

    def unlock(self, *controls: Control) -> None:
        """Set these controls back to automatic; with none given, all."""
        for control in controls or (self.focus, self.exposure):
            self._device.set(control.switch, control.automatic)


def _picture(buffer: Pixels) -> Picture:
    if buffer.ndim == 3:
        return DecodedPicture(buffer)
    if 1 in buffer.shape or buffer.ndim == 1:
        return JpegPicture(buffer.tobytes())
    return DecodedPicture(cast(Pixels, cv2.cvtColor(buffer, cv2.COLOR_GRAY2BGR)))
