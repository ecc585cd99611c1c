"""A camera watching a game: capture, tracking, the screen's picture and the video, each on its own thread."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from tabletop_ar.game.record.recorder import WriteFailed
from tabletop_ar.live.filming import Filming
from tabletop_ar.live.frame_processor import FrameProcessor
from tabletop_ar.live.host.camera_session import CameraSession
from tabletop_ar.live.shared_table import SharedTable
from tabletop_ar.presenters.camera_status import CameraStatus, ScreenPicture
from tabletop_ar.vision.frames import DamagedFrame, Frame, Picture, Pixels
from tabletop_ar.vision.lens.model import Lens
from tabletop_ar.vision.sources.feed import CLOSE_SECONDS, Feed
from tabletop_ar.vision.sources.source import find_source

# Smooth enough to follow a hand, at half the decoding that every frame would take.
VIEW_RATE = 15
_IDLE_SECONDS = 0.1
_FAULT_SECONDS = 1.0


class CameraRunner:
    """Runs one camera, and feeds the session by itself. Poll `snapshot` and `view` from any thread."""

    def __init__(
        self,
        session: CameraSession,
        source: str | Path,
        lens: Lens | None = None,
        *,
        resuming: bool = False,
        after_frame: Callable[[Frame], None] = lambda frame: None,
        table: SharedTable | None = None,
        number: int = 0,
    ) -> None:
        """`after_frame` is called on the tracking thread.

        Cameras of one game are given the same `table`, and each its `number` among the scenario's cameras.
        """
        self.source, self.lens = str(source), lens
        self.view: ScreenPicture | None = None
        self.view_width: int | None = None
        """The widest picture that the screen can use; 0 for no picture."""
        self._session, self._after_frame = session, after_frame
        self._feed = Feed(find_source(source))
        self._table, self._started_at = table or SharedTable(session, resuming), 0.0
        self._new_processor = partial(FrameProcessor, self._table, lens, self.source, number)
        self._processor = self._new_processor()
        self._tracked = self._snapshot = self._processor.snapshot()
        self._filming: Filming | None = None
        self._fault = ""
        self._closing = threading.Event()
        self._threads = [
            threading.Thread(target=self._track, name="tracking", daemon=True),
            threading.Thread(target=self._show, name="view", daemon=True),
        ]

    def start(self) -> None:
        self._started_at = self._table.clock()
        self._feed.start()
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        """Stop every thread. Returns within about a second, whatever the camera is doing."""
        deadline = time.monotonic() + CLOSE_SECONDS
        self._closing.set()
        self._feed.close(0)
        if self._filming:
            self._filming.stop(CLOSE_SECONDS)
        for thread in (thread for thread in self._threads if thread.is_alive()):
            thread.join(max(deadline - time.monotonic(), 0))
        self._feed.close(max(deadline - time.monotonic(), 0))

    @property
    def snapshot(self) -> CameraStatus:
        """The camera's status: the same object for as long as nothing in it changes."""
        tracked, health, filming = self._tracked, self._feed.health, self._filming
        warnings = (self._fault, *tracked.warnings, *health.warnings, filming.failure if filming else "")
        video = filming is not None and filming.running
        fresh = replace(tracked, health=health, warnings=tuple(filter(None, warnings)), video=video)
        if fresh != self._snapshot:
            self._snapshot = fresh
        return self._snapshot

    def picture(self) -> Pixels | None:
        """The newest picture at full size, which takes up to 50 ms."""
        with contextlib.suppress(DamagedFrame):
            if frame := self._feed.newest:
                return self._processor.right_way_round(frame.picture).colour()
        return None

    def record_video(self, on: bool) -> None:
        if not on and self._filming:
            self._filming.stop()
        elif on and not (self._filming and self._filming.running):
            self._filming = Filming(self._session, self._picture_to_film)

    def finish_resuming(self) -> None:
        """From now on moves are recorded, beginning with any piece that is not back in its place."""
        self._table.fusion.resuming = False

    def _picture_to_film(self) -> Picture | None:
        frame = None if self._feed.health.failing else self._feed.newest
        return self._processor.right_way_round(frame.picture) if frame else None

    def _track(self) -> None:
        last: Frame | None = None
        taken = time.monotonic()
        while not self._closing.is_set():
            if frame := self._feed.frame_after(last, _IDLE_SECONDS):
                last, taken = frame, time.monotonic()
            elif last and self._feed.ended:
                # A photo, or a video's last frame, stays on the table, so that edits still take effect.
                frame = replace(last, time=last.time + time.monotonic() - taken)
            if frame and not self._closing.is_set():
                self._step(frame)
        self._table.forget_camera(self._processor.key)

    def _step(self, frame: Frame) -> None:
        try:
            # A failed write is the session's to show, and it keeps the moves for the next try.
            with contextlib.suppress(DamagedFrame, WriteFailed):
                self._processor.take_place(self._processor.number)
                self._processor.step(replace(frame, time=self._started_at + frame.time))
                self._processor.guide(self._feed.source, frame)
                self._after_frame(frame)
            self._tracked = self._processor.snapshot()
        except Exception as error:
            if self._closing.is_set():
                return  # the game was closed under a long search
            logging.getLogger(__name__).exception("Tracking failed at frame %d", frame.index)
            self._fault = f"Tracking met an unexpected error ({error!r}) and began again. The game is safe."
            self._processor = self._new_processor()
            self._closing.wait(_FAULT_SECONDS)

    def _show(self) -> None:
        last: Frame | None = None
        shown: object = None
        while not self._closing.is_set():
            began = time.monotonic()
            last = self._feed.frame_after(last, _IDLE_SECONDS) or last
            processor, width = self._processor, self.view_width
            if last and width != 0 and (wanted := (last, width, processor.report.mirrored)) != shown:
                shown, picture = wanted, processor.right_way_round(last.picture)
                with contextlib.suppress(DamagedFrame):
                    self.view = ScreenPicture(
                        self.view.index + 1 if self.view else 0, picture.colour(width), picture.size
                    )
            self._closing.wait(began + 1 / VIEW_RATE - time.monotonic())
