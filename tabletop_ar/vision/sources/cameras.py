"""The webcams on this computer, and the words that choose one and its mode."""

import re
import sys
from dataclasses import dataclass

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.vision.camera.lens import Size

# DirectShow opens in a second or two where Media Foundation is reported to take twelve.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
NO_CAMERAS = (
    "No camera was found. Plug one in and let this program use it in the system's privacy settings, "
    "or give a phone's stream address, a video or a photo as the source."
)
USUAL_SIZES: tuple[Size, ...] = ((3840, 2160), (2560, 1440), (1920, 1080), (1280, 720))
_MODE = re.compile(r"(.*?)\s*@\s*(?:([1-9]\d{1,3})\s*[x×]\s*([1-9]\d{1,3}))?\s*(decoded)?", re.IGNORECASE)


@dataclass(frozen=True)
class WebcamChoice:
    """A webcam and the mode that the user wants of it, written as `C920 @1280x720` or `C920 @decoded`."""

    name: str
    size: Size | None = None
    """None for the largest that is fast."""
    decoded: bool = False
    """On Windows, do not try for raw JPEG."""

    @classmethod
    def parse(cls, words: str) -> "WebcamChoice":
        if not ((found := _MODE.fullmatch(words.strip())) and found[1] and (found[2] or found[4])):
            return cls(words.strip())
        return cls(found[1], (int(found[2]), int(found[3])) if found[2] else None, bool(found[4]))

    def __str__(self) -> str:
        mode = f"{self.size[0]}x{self.size[1]}" if self.size else ""
        mode = f"{mode} decoded".strip() if self.decoded else mode
        return f"{self.name} @{mode}" if mode else self.name


@dataclass(frozen=True)
class Webcam:
    """A webcam that is plugged in."""

    name: str
    """No two share one: the second of a kind ends in "(2)"."""
    index: int
    """Changes when cameras are plugged in and out, so remember the name."""
    twins_before: int = 0
    """How many cameras of the same kind come before it."""

    @property
    def system_name(self) -> str:
        """Its name as the system has it, without our "(2)"."""
        return self.name.rpartition(" (")[0] if self.twins_before else self.name


def list_cameras() -> list[Webcam]:
    """Every webcam, in the system's order."""
    cameras: list[Webcam] = []
    names: list[str] = []
    for found in sorted(enumerate_cameras(BACKEND), key=lambda camera: camera.index):
        names.append(found.name.strip())
        count = names.count(names[-1])
        name = names[-1] if count == 1 else f"{names[-1]} ({count})"
        cameras.append(Webcam(name, found.index, count - 1))
    return cameras


def find_camera(wanted: str) -> Webcam:
    """Find a webcam by its index, its name, or a part of its name that no other has. Any mode is ignored."""
    cameras, wanted = list_cameras(), WebcamChoice.parse(wanted).name
    if not cameras:
        raise Problem(f'"{wanted}": there is no such file or camera. {NO_CAMERAS}')
    word = wanted.strip().casefold()
    exact = [camera for camera in cameras if word in (camera.name.casefold(), str(camera.index))]
    partial = [camera for camera in cameras if word in camera.name.casefold() and not word.isdigit()]
    if len(matches := exact or partial) == 1:
        return matches[0]
    if matches:
        names = ", ".join(camera.name for camera in matches)
        raise Problem(f'"{wanted}" fits more than one camera. Give the whole name: {names}.')
    raise Problem(
        f'"{wanted}": there is no such file or camera. '
        + suggestion(wanted, (camera.name for camera in cameras))
    )
