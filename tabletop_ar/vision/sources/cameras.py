"""The webcams on this computer, by name."""

import sys
from dataclasses import dataclass

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from tabletop_ar.problems import Problem, suggestion

# DirectShow opens in a second or two where Media Foundation is reported to take twelve.
BACKEND = {"win32": cv2.CAP_DSHOW, "darwin": cv2.CAP_AVFOUNDATION}.get(sys.platform, cv2.CAP_V4L2)
NO_CAMERAS = (
    "No camera was found. Plug one in and let this program use it in the system's privacy settings, "
    "or give a phone's stream address, a video or a photo as the source."
)


@dataclass(frozen=True)
class Webcam:
    """A webcam that is plugged in."""

    name: str
    """No two share one: the second of a kind ends in "(2)"."""
    index: int
    """Changes when cameras are plugged in and out, so remember the name."""


def list_cameras() -> list[Webcam]:
    """Every webcam, in the system's order."""
    cameras: list[Webcam] = []
    names: list[str] = []
    for found in sorted(enumerate_cameras(BACKEND), key=lambda camera: camera.index):
        names.append(found.name.strip())
        count = names.count(names[-1])
        cameras.append(Webcam(names[-1] if count == 1 else f"{names[-1]} ({count})", found.index))
    return cameras


def find_camera(wanted: str) -> Webcam:
    """Find a webcam by its index, its name, or a part of its name that no other has."""
    cameras = list_cameras()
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
