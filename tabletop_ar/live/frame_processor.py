"""The one path from a camera's frame to the record, with or without a window: tracker, fusion, session."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from tabletop_ar.live.fusion.fusion import Fusion
from tabletop_ar.live.host.camera_session import CameraSession
from tabletop_ar.live.photos import Photographer
from tabletop_ar.presenters.camera_status import CameraStatus
from tabletop_ar.scenario.model import Camera
from tabletop_ar.table.fixes import Fix
from tabletop_ar.vision.frames import FlippedPicture, Frame, Picture
from tabletop_ar.vision.lens.files import read_lens
from tabletop_ar.vision.lens.model import Lens, Size
from tabletop_ar.vision.lens.profiles import remembered_lens
from tabletop_ar.vision.look.follower import LookFollower
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.registration.stored import registration_data
from tabletop_ar.vision.sources.phone.framing import framing_of
from tabletop_ar.vision.sources.phone.source import PhoneSource
from tabletop_ar.vision.sources.source import Source
from tabletop_ar.vision.tracking.reports import CameraReport, Targets
from tabletop_ar.vision.tracking.tracker import CameraTracker

# A drifting camera has a new registration with every frame, and the record gets one no more often than this.
_RECORD_SECONDS = 5.0


def new_tracker(name: str, lens_for: Callable[[Size], Lens | None]) -> CameraTracker:
    """A tracker with the product's tag readers and look stage."""
    return CameraTracker(name, lens_for, look=LookFollower)


class SharedTable:
    """What all of a game's cameras share: one fusion, one clock and the session. Any thread may use it."""

    def __init__(self, session: CameraSession, resuming: bool = False) -> None:
        self.session, self.fusion = session, Fusion(resuming)
        self._lock, self._began = threading.Lock(), time.monotonic()

    def clock(self) -> float:
        """Seconds since it was made. Live cameras add this to their frames' times when they start."""
        return time.monotonic() - self._began

    def take(self, reports: Sequence[CameraReport]) -> list[Fix]:
        """Fuse new reports and tell the game what changed. After `WriteFailed` the next call tries again."""
        with self._lock:
            news = self.fusion.update(reports, self.session.position.layout) if reports else []
            if news or (self.session.failure and not self.fusion.resuming):
                self.session.observe(news)
            return news

    def forget_camera(self, name: str) -> None:
        with self._lock:
            self.fusion.forget_camera(name)


class FrameProcessor:
    """One camera's tracker, joined to a game. `report` and `snapshot` may be read from any thread."""

    def __init__(
        self, table: SharedTable, lens: Lens | None = None, source: str = "", number: int = 0
    ) -> None:
        """`number` counts from 0 among the scenario's cameras; the first takes the record's photos.

        With no `lens`, that camera's in the scenario is used, or else the one remembered for the `source`.
        """
        self.table, self.name, self._number = table, f"Camera {number + 1}", number
        if lens is None and (path := self._camera.lens):
            lens = read_lens(path)
        self.report = CameraReport(self.name, 0.0, measuring=False)
        """The tracker's latest."""
        self._tracker = new_tracker(self.name, lambda size: lens or remembered_lens(source, size))
        self._photographer = Photographer(table.session)
        self._recorded: Registration | None = None
        self._next_record = 0.0

    def step(self, frame: Frame) -> list[Fix]:
        """Track a frame, and return what it added to the game."""
        report = self.track(frame)
        news = self.table.take([report] if report else [])
        if report:
            self.record_pictures(frame, moved=bool(news))
        return news

    def track(self, frame: Frame) -> CameraReport | None:
        """The first part of `step`, for cameras whose frames are to be fused together."""
        session, camera = self.table.session, self._camera
        layout = replace(session.position.layout, camera_height=camera.height, corners=camera.corners)
        report = self._tracker.step(frame, Targets(layout, self.table.fusion.lifted, session.length_unit))
        self.report = report or self.report
        return report

    def record_pictures(self, frame: Frame, moved: bool) -> None:
        """The last part of `step`: put any new registration in the record, and a photo if one is due."""
        if self._number or self.table.fusion.resuming:
            return
        registration = self.report.registration
        if registration and registration is not self._recorded and frame.time >= self._next_record:
            self.table.session.attach("lens", {"camera": registration_data(registration)})
            self._recorded, self._next_record = registration, frame.time + _RECORD_SECONDS
        picture = self.right_way_round(frame.picture)
        self._photographer.consider(picture, self.report, self.table.fusion.held, moved)

    def guide(self, source: Source, frame: Frame) -> None:
        """If the source is a phone, give its page the framing to show."""
        if isinstance(source, PhoneSource):
            report, layout = self.report, self.table.session.position.layout
            registration = report.registration if report.measuring else None
            source.framing = framing_of(layout, frame.picture.size, report.anchors_in_view, registration)

    def right_way_round(self, picture: Picture) -> Picture:
        """The picture turned back, if this camera's are mirrored."""
        return FlippedPicture(picture) if self.report.mirrored else picture

    def snapshot(self) -> CameraStatus:
        """The camera's status, but for what only the source and the video can say."""
        report, fusion = self.report, self.table.fusion
        return CameraStatus(
            registration=report.registration,
            frozen=report.frozen,
            warnings=(*report.warnings, *(() if self._number else fusion.warnings)),
            unknown_tags=report.unknown_tags,
            resuming=fusion.resuming,
            back_in_place=fusion.back_in_place if fusion.resuming else frozenset(),
            likely=tuple(fusion.likely.values()),
        )

    @property
    def _camera(self) -> Camera:
        cameras = self.table.session.position.scenario.cameras
        return cameras[self._number] if self._number < len(cameras) else Camera()
