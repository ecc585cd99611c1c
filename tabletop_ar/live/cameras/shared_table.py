"""What all of a game's cameras share: one fusion, one clock, and the record's photos."""

import itertools
import threading
import time
from collections.abc import Iterable, Sequence

from tabletop_ar.game.record.entries import Entry
from tabletop_ar.live.cameras.camera_session import CameraSession
from tabletop_ar.live.cameras.photos import Photographer
from tabletop_ar.live.fusion.fusion import Fusion
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.frames import Picture
from tabletop_ar.vision.registration.stored import corners_from
from tabletop_ar.vision.tracking.reports import CameraReport

Corners = tuple[Point, ...]


class SharedTable:
    """Joins cameras to one session. Any thread may use it."""

    def __init__(self, session: CameraSession, resuming: bool = False, record: Iterable[Entry] = ()) -> None:
        """`record` holds the game's entries so far."""
        self.session, self.fusion = session, Fusion(resuming)
        self.moved_corners: dict[Corners, Corners] = {
            corners_from(entry.details.get("clicked")): corners
            for entry in record
            if entry.kind == "lens" and (corners := corners_from(entry.details.get("corners")))
        }
        """For corners as they were clicked, where they have gone to since their camera was knocked."""
        self._photographer, self._serials = Photographer(session), itertools.count(1)
        self._lock, self._photo_lock, self._began = threading.Lock(), threading.Lock(), time.monotonic()

    def clock(self) -> float:
        """Seconds since it was made. Live cameras add this to their frames' times when they start."""
        return time.monotonic() - self._began

    def new_camera(self) -> str:
        """A key for a camera's reports. None is used twice, so no camera is held to another's readings."""
        with self._photo_lock:
            key = f"camera-{next(self._serials)}"
            self._photographer.expect_camera(key)
        return key

    def take(self, reports: Sequence[CameraReport]) -> list[Fix]:
        """Fuse new reports and tell the game what changed. After `WriteFailed` the next call tries again."""
        with self._lock:
            news = self.fusion.update(reports, self.session.position.layout) if reports else []
            if news or (self.session.failure and not self.fusion.resuming):
                self.session.observe(news)
            return news

    def offer_picture(self, picture: Picture, report: CameraReport, moved: bool) -> None:
        """Give the picture that a report was made from, for the record's next photo."""
        with self._lock:
            held = self.fusion.held
        with self._photo_lock:
            self._photographer.consider(picture, report, held, moved)

    def forget_camera(self, key: str) -> None:
        with self._lock:
            self.fusion.forget_camera(key)
        with self._photo_lock:
            self._photographer.forget_camera(key)
