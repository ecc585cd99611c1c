"""One camera watching a game: capture and tracking, each on its own thread."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from tabletop_ar.game.record.recorder import WriteFailed
from tabletop_ar.live.cameras.frame_processor import FrameProcessor
from tabletop_ar.live.cameras.shared_table import SharedTable
from tabletop_ar.live.table_picture import CameraPicture
from tabletop_ar.presenters.camera_status import CameraStatus
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.frames import DamagedFrame, Frame, Picture, Pixels
from tabletop_ar.vision.sources.feed import CLOSE_SECONDS, Feed
from tabletop_ar.vision.sources.source import find_source

RESTING_GAP_SECONDS = 0.2
"""Between looks at a table at rest. A hand is over it for longer, so every frame is tracked as it leaves."""
_IDLE_SECONDS = 0.1
_FAULT_SECONDS = 1.0


class CameraRunner:
    """Runs one camera, and feeds the game by itself. Any thread may poll its `snapshot` and pictures."""

    def __init__(
        self,
        table: SharedTable,
        source: str | Path,
        lens: Lens | None = None,
        number: int = 0,
        after_frame: Callable[[Frame], None] = lambda frame: None,
    ) -> None:
        """`number` is its place among the scenario's cameras. `after_frame` runs on the tracking thread."""
        self.source, self.lens = str(source), lens
        self.feed = Feed(find_source(source))
        self.processor = FrameProcessor(table, lens, self.source, number)
        self.resting = False
        """Nothing has moved over the table for a while, so most frames are passed over."""
        self._table, self._after_frame, self._started_at = table, after_frame, 0.0
        self._tracked = self.processor.snapshot()
        self._fault = ""
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._track, name="tracking", daemon=True)

    def start(self) -> None:
        self._started_at = self._table.clock()
        self.feed.start()
        self._thread.start()

    def close(self, wait: float = CLOSE_SECONDS) -> None:
        """Stop its threads. Returns within `wait` seconds, whatever the camera is doing."""
        deadline = time.monotonic() + wait
        self._closing.set()
        self.feed.close(0)
        if self._thread.is_alive():
            self._thread.join(wait)
        self.feed.close(max(deadline - time.monotonic(), 0))

    @property
    def snapshot(self) -> CameraStatus:
        """The camera's status."""
        tracked, health = self._tracked, self.feed.health
        warnings = tuple(filter(None, (self._fault, *tracked.warnings, *health.warnings)))
        return replace(tracked, number=self.processor.number, health=health, warnings=warnings)

    def newest(self) -> Picture | None:
        """The newest picture, the right way round and not yet decoded."""
        frame = self.feed.newest
        return self.processor.right_way_round(frame.picture) if frame else None

    def newest_registered(self) -> CameraPicture | None:
        """The newest picture, if it is known where the table is in it."""
        picture, report = self.newest(), self.processor.report
        if picture is None or report.registration is None or report.frozen:
            return None
        if picture.size != report.registration.size:
            return None
        return CameraPicture(picture, report.registration, stale=self.feed.health.failing)

    def picture(self) -> Pixels | None:
        """The newest picture at full size, which takes up to 50 ms."""
        with contextlib.suppress(DamagedFrame):
            if picture := self.newest():
                return picture.colour()
        return None

    def _track(self) -> None:
        last: Frame | None = None
        taken = time.monotonic()
        while not self._closing.is_set():
            began = time.monotonic()
            if frame := self.feed.frame_after(last, _IDLE_SECONDS):
                began = time.monotonic()
                last, taken = frame, began
            elif last and self.feed.ended:
                # A photo, or a video's last frame, stays on the table, so that edits still take effect.
                frame = replace(last, time=last.time + time.monotonic() - taken)
            if frame and not self._closing.is_set():
                self._step(frame)
                if self.resting:
                    self._closing.wait(began + RESTING_GAP_SECONDS - time.monotonic())
        self._table.forget_camera(self.processor.key)

    def _step(self, frame: Frame) -> None:
        try:
            # A failed write is the session's to show, and it keeps the moves for the next try.
            with contextlib.suppress(DamagedFrame, WriteFailed):
                self.processor.step(replace(frame, time=self._started_at + frame.time))
                self.processor.guide(self.feed.source, frame)
                self._after_frame(frame)
            self._tracked, self.resting = self.processor.snapshot(), self.processor.is_at_rest()
        except Exception as error:
            if self._closing.is_set():
                return  # the game was closed under a long search
            logging.getLogger(__name__).exception("Tracking failed at frame %d", frame.index)
            self._fault = f"Tracking met an unexpected error ({error!r}) and began again. The game is safe."
            self._table.forget_camera(self.processor.key)
            self.processor = FrameProcessor(self._table, self.lens, self.source, self.processor.number)
            self._closing.wait(_FAULT_SECONDS)
