"""The optional video of a game, written on its own thread from whichever frame is newest."""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import av

from tabletop_ar.live.cameras.camera_runner import CameraRunner
from tabletop_ar.live.cameras.camera_session import CameraSession
from tabletop_ar.live.table_picture import stitched_table
from tabletop_ar.problems import Problem
from tabletop_ar.table.layout import Layout
from tabletop_ar.vision import footage
from tabletop_ar.vision.frames import DamagedFrame, Pixels
from tabletop_ar.vision.registration.stored import registration_data

# A long fragmented file is slow to open, so the video comes in parts of this many seconds.
PART_SECONDS = 600.0


@dataclass(frozen=True, eq=False)
class VideoFrame:
    """A picture for the video."""

    pixels: Pixels
    details: Mapping[str, object]
    """For its part's entry: the camera's `number`, or as `camera` the stitched table's registration."""


def picture_to_film(runners: Mapping[int, CameraRunner], layout: Layout) -> VideoFrame | None:
    """The stitched table if there are several cameras, or else the picture of the one that works."""
    working = {number: runner for number, runner in runners.items() if not runner.feed.health.failing}
    pictures = [each for runner in working.values() if (each := runner.newest_registered())]
    if len(runners) > 1 and pictures:
        whole = stitched_table(pictures, layout, footage.WIDTH)
        return VideoFrame(whole.pixels, {"camera": registration_data(whole.registration)})
    for number, runner in working.items():
        if picture := runner.newest():
            return VideoFrame(picture.colour(footage.WIDTH), {"number": number})
    return None


class Filming:
    """Records video from the moment that it is made until it is stopped.

    Each part has a `video` entry in the record, whose time is the part's time 0.
    """

    def __init__(self, session: CameraSession, newest: Callable[[], VideoFrame | None]) -> None:
        if session.folder is None:
            raise Problem("This game is not being recorded, so there is nowhere to keep a video of it.")
        self.failure = ""
        self._session, self._newest = session, newest
        self._part: footage.VideoWriter | None = None
        self._began = 0.0
        self._details: Mapping[str, object] = {}
        self._folder: Path | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="video", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive() and not self._stopping.is_set()

    def stop(self, wait: float = 0.0) -> None:
        self._stopping.set()
        self._thread.join(wait)

    def _run(self) -> None:
        due = time.monotonic()
        try:
            while not self._stopping.wait(due - time.monotonic()):
                now = time.monotonic()
                due = max(due + 1 / footage.RATE, now)
                with contextlib.suppress(DamagedFrame):
                    if frame := self._newest():
                        self._add(frame, now)
        except (OSError, av.FFmpegError, Problem) as error:
            cause = getattr(error, "strerror", None) or error
            self.failure = f"The video has stopped ({cause}). Make room on the disk, then start it again."
        finally:
            with contextlib.suppress(OSError, av.FFmpegError):
                self._end_part()

    def _add(self, frame: VideoFrame, now: float) -> None:
        pixels = frame.pixels
        size = (pixels.shape[1], pixels.shape[0])
        changed = (self._folder, self._details) != (self._session.folder, frame.details)
        if self._part is None or changed or self._part.size != size or now - self._began > PART_SECONDS:
            self._end_part()
            if self._session.failure:
                return  # the next part waits until the record can name it
            folder = self._folder = self._session.folder
            assert folder
            (folder / "video").mkdir(exist_ok=True)
            names = (f"video/part-{number:03d}.mp4" for number in itertools.count(1))
            name = next(name for name in names if not (folder / name).exists())
            self._part = footage.VideoWriter(folder / name, size)
            self._session.attach("video", {"file": name, **frame.details})
            self._details = frame.details
            self._began = now = time.monotonic()
        self._part.add(pixels, now - self._began)

    def _end_part(self) -> None:
        part, self._part = self._part, None
        if part:
            part.close()
