"""The camera report: one file of modes, rates, versions and a few frames, to send with a complaint."""

import contextlib
import platform
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from importlib import metadata
from pathlib import Path

import cv2

from tabletop_ar.vision.frames import DamagedFrame, Frame, JpegPicture
from tabletop_ar.vision.sources.cameras import list_cameras
from tabletop_ar.vision.sources.feed import Feed
from tabletop_ar.vision.sources.webcam.source import WebcamSource
from tabletop_ar.whole_file import whole_file

_FRAMES = 3
_FRAME_SECONDS = 1.0
_PACKAGES = (
    "tabletop-ar",
    "opencv-python",
    "opencv-python-headless",
    "av",
    "cv2-enumerate-cameras",
    "pupil-apriltags",
    "pyapriltags",
    "numpy",
    "PyQt6",
)


@dataclass(frozen=True)
class CameraSample:
    """What one camera was doing, and a few of its frames as JPEG files."""

    lines: tuple[str, ...]
    frames: tuple[bytes, ...]


def sample_camera(feed: Feed) -> CameraSample:
    """Watch a running feed for a few frames. Its source appears only by name, which holds no password."""
    frames: list[bytes] = []
    frame: Frame | None = None
    while len(frames) < _FRAMES and (frame := feed.frame_after(frame, _FRAME_SECONDS)):
        frames.append(_as_jpeg(frame))
    health, source = feed.health, feed.source
    lines = (
        f"{source.name} ({type(source).__name__}): {health.condition}",
        health.text,
        *(list(source.log) if isinstance(source, WebcamSource) else ()),
        *health.warnings,
    )
    return CameraSample(lines, tuple(filter(None, frames)))


def write_camera_report(path: Path, samples: Sequence[CameraSample]) -> None:
    """Write a zip file of report.txt and the frames."""
    lines = [f"Camera report, {datetime.now():%Y-%m-%d %H:%M}", "", platform.platform()]
    lines.append(f"Python {platform.python_version()} on {platform.machine()}")
    for package in _PACKAGES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            lines.append(f"{package} {metadata.version(package)}")
    webcams = [f"  {camera.index}  {camera.name}" for camera in list_cameras()]
    lines += ["", "Webcams plugged in:", *(webcams or ["  none"])]
    for number, sample in enumerate(samples, 1):
        lines += ["", f"Camera {number}:", *(f"  {line}" for line in sample.lines)]
    if not samples:
        lines += ["", "No camera was in use."]
    with whole_file(path) as draft, zipfile.ZipFile(draft, "w") as file:
        # The home folder's name is usually the user's own.
        file.writestr("report.txt", "\n".join(lines).replace(str(Path.home()), "~") + "\n")
        for number, sample in enumerate(samples, 1):
            for count, frame in enumerate(sample.frames, 1):
                file.writestr(f"camera-{number}-frame-{count}.jpg", frame)


def _as_jpeg(frame: Frame) -> bytes:
    """The camera's own data where there is any, since encoding again would hide its faults."""
    if isinstance(frame.picture, JpegPicture):
        return frame.picture.data
    with contextlib.suppress(DamagedFrame):
        return cv2.imencode(".jpg", frame.picture.colour(), [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()
    return b""
