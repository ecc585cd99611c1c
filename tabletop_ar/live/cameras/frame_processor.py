"""The one path from a camera's frame to the record, with or without a window: tracker, fusion, session."""

from collections.abc import Callable
from dataclasses import replace

from tabletop_ar.live.cameras.shared_table import SharedTable
from tabletop_ar.presenters.camera_status import CameraStatus
from tabletop_ar.scenario.cameras import camera_at, camera_name
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.layout import Layout
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import FlippedPicture, Frame, Picture
from tabletop_ar.vision.lens.files import read_lens
from tabletop_ar.vision.lens.profiles import remembered_lens
from tabletop_ar.vision.look.follower import LookFollower
from tabletop_ar.vision.registration.stored import registration_data
from tabletop_ar.vision.sources.phone.framing import framing_of
from tabletop_ar.vision.sources.phone.source import PhoneSource
from tabletop_ar.vision.sources.source import Source
from tabletop_ar.vision.tracking.reports import CameraReport, Targets
from tabletop_ar.vision.tracking.tracker import CameraTracker

# A drifting camera has a new registration with every frame, and the record gets one no more often than this.
_RECORD_SECONDS = 5.0
# By now the ground that a hand has left has been searched, and searched again for any piece still missing.
_REST_SECONDS = 1.5


def new_tracker(name: str, lens_for: Callable[[Size], Lens | None]) -> CameraTracker:
    """A tracker with the product's tag readers and look stage."""
    return CameraTracker(name, lens_for, look=LookFollower)


class FrameProcessor:
    """One camera's tracker, joined to a game. `report` and `snapshot` may be read from any thread."""

    def __init__(
        self, table: SharedTable, lens: Lens | None = None, source: str = "", number: int = 0
    ) -> None:
        """`number` counts from 0 among the scenario's cameras.

        With no `lens`, that camera's in the scenario is used, or else the one remembered for the `source`.
        """
        self.table, self.key = table, table.new_camera()
        # A copy, since new corners would start the tracker afresh.
        self._moved_corners = dict(table.moved_corners)
        self.take_place(number)
        if lens is None and self.settings.lens:
            lens = read_lens(self.settings.lens)
        self.report = CameraReport(self.key, 0.0, measuring=False)
        """The tracker's latest."""
        self._tracker = new_tracker(self.key, lambda size: lens or remembered_lens(source, size))
        self._recorded: Registration | None = None
        self._next_record = self._now = 0.0

    def take_place(self, number: int) -> None:
        """Take the number and settings of one of the scenario's cameras. Call it when those are edited."""
        self.number, self.name = number, camera_name(number)
        self.settings = camera_at(self.table.session.position.scenario, number)
        self.table.fusion.names[self.key] = self.name

    @property
    def layout(self) -> Layout:
        """The game's layout with this camera's height, and its corners as they are after any knock."""
        corners = self.table.moved_corners.get(self.settings.corners, self.settings.corners)
        return replace(
            self.table.session.position.layout, camera_height=self.settings.height, corners=corners
        )

    def step(self, frame: Frame) -> list[Fix]:
        """Track a frame, and return what it added to the game."""
        report = self.track(frame)
        news = self.table.take([report] if report else [])
        if report:
            self.record_pictures(frame, moved=bool(news))
        return news

    def track(self, frame: Frame) -> CameraReport | None:
        """The first part of `step`, for cameras whose frames are to be fused together."""
        session, camera, self._now = self.table.session, self.settings, frame.time
        corners = self._moved_corners.get(camera.corners, camera.corners)
        layout = replace(session.position.layout, camera_height=camera.height, corners=corners)
        report = self._tracker.step(frame, Targets(layout, self.table.fusion.lifted, session.length_unit))
        self.report = report or self.report
        return report

    def record_pictures(self, frame: Frame, moved: bool) -> None:
        """The last part of `step`: put any new registration in the record, and a photo if one is due."""
        if self.table.fusion.resuming:
            return
        registration = self.report.registration
        if registration and registration is not self._recorded and frame.time >= self._next_record:
            self._record(registration)
            self._recorded, self._next_record = registration, frame.time + _RECORD_SECONDS
        self.table.offer_picture(self.right_way_round(frame.picture), self.report, moved)

    def is_at_rest(self) -> bool:
        """Whether nothing has moved over the table for so long that few frames need be tracked."""
        return self._now - self._tracker.last_motion(self.table.session.position.board.size) >= _REST_SECONDS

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
            warnings=report.warnings,
            unknown_tags=report.unknown_tags,
            resuming=fusion.resuming,
            back_in_place=fusion.back_in_place if fusion.resuming else frozenset(),
            likely=tuple(fusion.likely.values()),
        )

    def _record(self, registration: Registration) -> None:
        session, clicked = self.table.session, self.settings.corners
        details: dict[str, object] = {"camera": registration_data(registration), "number": self.number}
        if clicked and not registration.anchors and self._recorded:
            corners = registration.clicked_points(session.position.board.size)
            self.table.moved_corners[clicked] = corners
            details |= {"clicked": clicked, "corners": corners}
        session.attach("lens", details)
