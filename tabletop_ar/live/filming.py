"""The optional video of a game, written on its own thread from whichever frame is newest."""

import contextlib
import itertools
import threading
import time
from collections.abc import Callable
from pathlib import Path

import av

from tabletop_ar.live.host.camera_session import CameraSession
from tabletop_ar.problems import Problem
from tabletop_ar.vision import footage
from tabletop_ar.vision.frames import DamagedFrame, Picture, Pixels

# A long fragmented file is slow to open, so the video comes in parts of this many seconds.
PART_SECONDS = 600.0


class Filming:
    """Records video from the moment that it is made until it is stopped.

    Each part has a `video` entry in the record, whose time is the part's time 0.
    """

    def __init__(self, session: CameraSession, newest: Callable[[], Picture | None]) -> None:
        if session.folder is None:
            raise Problem("This game is not being recorded, so there is nowhere to keep a video of it.")
        self.failure = ""
        self._session, self._newest = session, newest
        self._part: footage.VideoWriter | None = None
        self._began = 0.0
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
                if picture := self._newest():
                    with contextlib.suppress(DamagedFrame):
                        self._add(picture.colour(footage.WIDTH), now)
        except (OSError, av.FFmpegError, Problem) as error:
            cause = getattr(error, "strerror", None) or error
            self.failure = f"The video has stopped ({cause}). Make room on the disk, then start it again."
        finally:
            with contextlib.suppress(OSError, av.FFmpegError):
                self._end_part()

    def _add(self, pixels: Pixels, now: float) -> None:
        size = (pixels.shape[1], pixels.shape[0])
        moved = self._folder != self._session.folder
        if self._part is None or moved or self._part.size != size or now - self._began > PART_SECONDS:
            self._end_part()
            if self._session.failure:
                return  # the next part waits until the record can name it
            folder = self._folder = self._session.folder
            assert folder
            (folder / "video").mkdir(exist_ok=True)
            names = (f"video/part-{number:03d}.mp4" for number in itertools.count(1))
            name = next(name for name in names if not (folder / name).exists())
            self._part = footage.VideoWriter(folder / name, size)
            self._session.attach("video", {"file": name})
            self._began = now = time.monotonic()
        self._part.add(pixels, now - self._began)

    def _end_part(self) -> None:
        part, self._part = self._part, None
        if part:
            part.close()
