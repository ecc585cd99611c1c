"""A source read on its own thread: the newest frame wins, and a lost camera is opened again."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from tabletop_ar.problems import NotYet, Problem
from tabletop_ar.vision.camera.lens import Size
from tabletop_ar.vision.frames import Frame, Picture
from tabletop_ar.vision.sources.freezing import FreezeDetector
from tabletop_ar.vision.sources.source import Source
from tabletop_ar.vision.sources.webcam.source import WebcamSource

# The referee is to know within 2 s; this leaves time to draw it.
STALL_SECONDS = 1.5
# An unplugged webcam may repeat its last frame for ever, and only opening it again cures that.
REOPEN_SECONDS = 5.0
RETRY_SECONDS = 0.5
# A driver that hangs is left behind rather than waited for.
CLOSE_SECONDS = 1.0
_RATE_FRAMES = 60

Condition = Literal["connecting", "live", "stalled", "repeating", "lost", "ended"]


@dataclass(frozen=True)
class Health:
    """Whether a source is delivering pictures, and at what size and rate."""

    condition: Condition
    text: str
    """One line for a status bar."""
    size: Size | None = None
    rate: float = 0.0
    """Frames a second, as they really arrive."""
    warnings: tuple[str, ...] = ()

    @property
    def failing(self) -> bool:
        return self.condition in ("stalled", "repeating", "lost")


class Feed:
    """Reads a source on its own thread, and keeps the newest frame.

    A file is played at its own pace, once. Frames are numbered and timed across reconnections.
    """

    def __init__(self, source: Source, on_frame: Callable[[], None] = lambda: None) -> None:
        """`on_frame` is called on the feed's thread when there is a new frame."""
        self.source, self._on_frame = source, on_frame
        self.newest: Frame | None = None
        self.problem: Problem | None = None
        """Why the source cannot be read just now."""
        self.ended = False
        self._started = self._changed = time.monotonic()
        self._arrivals: deque[float] = deque(maxlen=_RATE_FRAMES)
        self._freezing = FreezeDetector()
        self._new_frame = threading.Condition()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)

    def start(self) -> None:
        self._started = time.monotonic()
        self._thread.start()

    def close(self, wait: float = CLOSE_SECONDS) -> None:
        self._closing.set()
        with self._new_frame:
            self._new_frame.notify_all()
        if self._thread.is_alive():
            self._thread.join(wait)

    def frame_after(self, frame: Frame | None, timeout: float) -> Frame | None:
        """The newest frame, as soon as it is not this one; None if none comes in time."""
        with self._new_frame:
            self._new_frame.wait_for(lambda: self.newest is not frame or self._closing.is_set(), timeout)
            return None if self.newest is frame else self.newest

    @property
    def health(self) -> Health:
        with self._new_frame:
            newest, arrivals, changed, problem = (
                self.newest,
                list(self._arrivals),
                self._changed,
                self.problem,
            )
        name, now = self.source.name, time.monotonic()
        size = newest.picture.size if newest else None
        span = arrivals[-1] - arrivals[0] if arrivals else 0.0
        rate = float(f"{(len(arrivals) - 1) / span:.2g}") if span else 0.0

        def health(condition: Condition, text: str) -> Health:
            return Health(condition, text, size, rate if condition == "live" else 0.0, self.source.warnings)

        silent = not (self.source.live and arrivals) or now - arrivals[-1] > STALL_SECONDS
        if isinstance(problem, NotYet):
            return health("connecting", str(problem))
        # A connection that is made again at once is not worth an alarm.
        if problem and silent:
            return health("lost", f"{problem} Trying again…" if self.source.live else str(problem))
        if isinstance(self.source, WebcamSource) and self.source.adjusting:
            return health("connecting", f"{name}: setting its focus and exposure…")
        if size is None:
            return health("connecting", f"Opening {name}…")
        shape = f"{name}: {size[0]} × {size[1]}"
        if self.ended:
            return health("ended", f"{shape}, played to its end" if span else shape)
        if self.source.live and silent:
            return health("stalled", f"{name} has sent nothing for {now - arrivals[-1]:.0f} s. Trying again…")
        if self.source.live and now - changed > STALL_SECONDS:
            return health(
                "repeating", f"{name} keeps sending the same picture. Check its cable. Trying again…"
            )
        return health("live", f"{shape}, {rate:.0f} frames a second" if rate else shape)

    def _run(self) -> None:
        while not self._closing.is_set():
            try:
                self._read()
            except Problem as problem:
                self.problem = problem
            except Exception as error:  # a driver's own fault must not end the evening's capture
                self.problem = Problem(f"{self.source.name}: failed ({error}). Check it, or choose another.")
            if not self.source.live:
                self.ended = True
                return
            self._closing.wait(RETRY_SECONDS)

    def _read(self) -> None:
        opened = None
        with contextlib.closing(self.source.frames()) as frames:
            for frame in frames:
                opened = opened or time.monotonic()
                if self._closing.wait(0 if self.source.live else opened + frame.time - time.monotonic()):
                    return
                now = time.monotonic()
                self._publish(frame.picture, now - self._started if self.source.live else frame.time, now)
                if self.source.live and now - max(self._changed, opened) > REOPEN_SECONDS:
                    return
        if self.source.live:
            raise Problem(f"{self.source.name}: has stopped sending. Check that the camera is still on.")

    def _publish(self, picture: Picture, stamp: float, now: float) -> None:
        last = self.newest
        alive = not self.source.live or self._freezing.is_alive(picture, last.picture if last else None, now)
        with self._new_frame:
            if alive:
                self._changed = now
            if self.source.live and self._arrivals and now - self._arrivals[-1] > STALL_SECONDS:
                self._arrivals.clear()
            self._arrivals.append(now)
            self.newest, self.problem = Frame(last.index + 1 if last else 0, stamp, picture), None
            self._new_frame.notify_all()
        self._on_frame()
