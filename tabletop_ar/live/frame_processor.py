"""The tracker joined to a game: the one path from a frame to the record, with or without a window."""

import math

from tabletop_ar.game.session import Session
from tabletop_ar.live.photos import Photographer
from tabletop_ar.presenters.camera_status import CameraStatus
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pose import turn_between
from tabletop_ar.vision.frames import Frame
from tabletop_ar.vision.lens.files import read_lens
from tabletop_ar.vision.lens.model import Lens
from tabletop_ar.vision.lens.profiles import remembered_lens
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.registration.stored import registration_data
from tabletop_ar.vision.tracking.tracker import Tracker

# As near as a piece can be put back by eye, to an outline on the screen.
BACK_INCHES, BACK_DEGREES = 0.25, 10.0


class FrameProcessor:
    def __init__(
        self, session: Session, lens: Lens | None = None, resuming: bool = False, camera: str = ""
    ) -> None:
        """With no `lens`, the scenario's is used, or else the one remembered for the `camera`."""
        self.session = session
        if lens is None and (path := session.position.scenario.camera.lens):
            lens = read_lens(path)
        self.tracker = Tracker(lambda size: lens or remembered_lens(camera, size))
        self.resuming = resuming
        """While set, pieces are being put back and nothing is recorded. Any thread may clear it."""
        self._behind = resuming
        self._photographer = Photographer(session, self.tracker)
        self._recorded: Registration | None = None

    def step(self, frame: Frame) -> list[Fix]:
        """What this frame added to the game. After `WriteFailed` the next frame tries again."""
        self.tracker.length_unit = self.session.length_unit
        news = self.tracker.step(frame, self.session.position.layout)
        if self.resuming:
            return []
        if self._behind:
            self._behind, news = False, self._after_resuming()
        if news or self.session.failure:
            self.session.observe(news)
        registration = self.tracker.registration
        if registration and registration is not self._recorded:
            self.session.attach("lens", {"camera": registration_data(registration)})
            self._recorded = registration
        self._photographer.consider(frame, moved=bool(news))
        return news

    def snapshot(self) -> CameraStatus:
        """All but what only the source and the video can say."""
        tracker, resuming = self.tracker, self.resuming
        return CameraStatus(
            registration=tracker.registration,
            frozen=tracker.frozen,
            warnings=tracker.warnings,
            unknown_tags=tracker.unknown_tags,
            resuming=resuming,
            back_in_place=frozenset(
                fix.piece for fix in tracker.tracks.fixes if resuming and self._is_back(fix)
            ),
        )

    def _is_back(self, fix: Fix) -> bool:
        piece = self.session.position.pieces.get(fix.piece)
        return (
            fix.state == "seen"
            and piece is not None
            and piece.pose is not None
            and math.dist(piece.pose.at, fix.pose.at) <= BACK_INCHES
            and abs(turn_between(piece.pose.heading, fix.pose.heading)) <= BACK_DEGREES
        )

    def _after_resuming(self) -> list[Fix]:
        """A piece that is back, or out of sight, keeps its recorded place, so that no verdict changes."""
        news = []
        for fix in self.tracker.tracks.fixes:
            piece = self.session.position.pieces.get(fix.piece)
            if piece and piece.pose and (fix.state == "held" or self._is_back(fix)):
                fix = self.tracker.tracks.regard_as(fix.piece, piece.pose)
                if piece.state == "placed":
                    continue
            news.append(fix)
        return news
