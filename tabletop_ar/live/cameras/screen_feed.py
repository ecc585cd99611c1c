"""The picture for the referee's screen: one camera's own, or the stitched table."""

import contextlib
import math
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from tabletop_ar.live.cameras.camera_runner import CameraRunner
from tabletop_ar.live.cameras.camera_session import CameraSession
from tabletop_ar.live.table_picture import stitched_table
from tabletop_ar.presenters.camera_status import ScreenPicture
from tabletop_ar.vision.frames import DamagedFrame

# Pictures a second. While something moves, enough to follow a hand; stitching costs a decode of each camera.
_RATE, _STITCHED_RATE, _RESTING_RATE = 15, 8, 1
_FULL_HD = 1920
_WIDTH_STEP, _WIDEST_STITCHED = 320, 3840


@dataclass(frozen=True)
class ScreenRequest:
    """What the screen would like to show."""

    camera: int = 0
    stitched: bool = False
    """The whole table from above, if there are several cameras."""
    width: float = _FULL_HD
    """The pixels across which the picture is drawn."""


class ScreenFeed:
    """Decodes the picture on a thread of its own. Set `request` and poll `picture` from any thread."""

    def __init__(self, session: CameraSession, runners: Callable[[], Mapping[int, CameraRunner]]) -> None:
        self.request: ScreenRequest | None = None
        """With None there is no screen, and nothing is decoded."""
        self.picture: ScreenPicture | None = None
        self._session, self._runners = session, runners
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="view", daemon=True)

    def start(self) -> None:
        """Start, unless it has been started."""
        if self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join(1.0)

    def _run(self) -> None:
        shown: tuple[object, object] = (None, None)
        shown_at = began = -math.inf
        while not self._closing.wait(max(began + 1 / _RATE - time.monotonic(), 0)):
            began, request, every = time.monotonic(), self.request, self._runners()
            if request is None or not every:
                self.picture, shown = None, (None, None)
                continue
            own = every.get(request.camera) or every[min(every)]
            stitching = request.stitched and len(every) > 1
            runners = list(every.values()) if stitching else [own]
            width = _stitched_width(request) if stitching else _own_width(request)
            reports = [runner.processor.report for runner in runners]
            settings = (runners, width, [(each.registration, each.mirrored, each.frozen) for each in reports])
            frames = [runner.feed.newest for runner in runners]
            rate = _STITCHED_RATE if stitching else math.inf
            rate = _RESTING_RATE if all(runner.resting for runner in runners) else rate
            if settings != shown[0] or (frames != shown[1] and began - shown_at >= 1 / rate):
                with contextlib.suppress(DamagedFrame):
                    whole = self._stitched(runners, width or _WIDEST_STITCHED) if stitching else None
                    self.picture = whole or _own_picture(own, width)
                shown, shown_at = (settings, frames), began

    def _stitched(self, runners: list[CameraRunner], width: int) -> ScreenPicture | None:
        if not (pictures := [each for runner in runners if (each := runner.newest_registered())]):
            return None
        whole = stitched_table(pictures, self._session.position.layout, width)
        return ScreenPicture(whole.pixels, whole.registration)


def _own_picture(runner: CameraRunner, width: int | None) -> ScreenPicture | None:
    picture = runner.newest()
    return ScreenPicture(picture.colour(width), runner.processor.report.registration) if picture else None


def _own_width(request: ScreenRequest) -> int | None:
    """Only 4K is worth decoding small, and then only until it is zoomed into."""
    return _FULL_HD if request.width <= _FULL_HD else None


def _stitched_width(request: ScreenRequest) -> int:
    return min(max(math.ceil(request.width / _WIDTH_STEP), 3) * _WIDTH_STEP, _WIDEST_STITCHED)
