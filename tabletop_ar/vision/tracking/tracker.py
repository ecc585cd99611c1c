"""One camera's tracker. `CameraTracker.step` is the row of stages that every frame goes through."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from tabletop_ar.table.layout import Family, Layout
from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import FlippedPicture, Frame, Pixels
from tabletop_ar.vision.survey import MIRRORED
from tabletop_ar.vision.tracking.camera_pose.keeper import RegistrationKeeper
from tabletop_ar.vision.tracking.camera_pose.knocks import KnockCorrector
from tabletop_ar.vision.tracking.changes import ChangeDetector, Region
from tabletop_ar.vision.tracking.known_tags import KnownTags
from tabletop_ar.vision.tracking.locating import PieceLocator
from tabletop_ar.vision.tracking.picture_quality import PictureQuality
from tabletop_ar.vision.tracking.reports import CameraReport, PieceObservation, Targets
from tabletop_ar.vision.tracking.stages import LookRequest, LookStage
from tabletop_ar.vision.tracking.tag_readers import TagReaders
from tabletop_ar.vision.tracking.tag_search import TagSearch
from tabletop_ar.vision.tracking.tag_warnings import TagWarnings

# With less of the picture than this at rest, someone is reaching over the table.
_NO_HANDS = 0.99
FROZEN = (
    "The camera or the table has moved, or the view is blocked or dark, so positions are frozen. Uncover "
    "four anchors, or put the camera back; with no anchors, click the table's corners again."
)
CHECK_SECONDS = 0.5
"""Every known tag is checked at its place at least this often."""
# The ground that an arm leaves comes to rest bit by bit; gathering it up saves decoding every frame.
_BETWEEN_CHECKS = 0.09
# With no tag in sight, the picture is tried the other way round this often.
_MIRROR_SECONDS = 3.0


class CameraTracker:
    """Turns one camera's frames into reports of what it sees. It decides nothing about the game.

    Time is the frames' own, so a file always gives the same answers. For one thread at a time.
    """

    def __init__(
        self,
        camera: str = "",
        lens_for: Callable[[Size], Lens | None] = lambda size: None,
        readers: Callable[[Family], TagReaders] = TagReaders,
        look: Callable[[], LookStage] | None = None,
    ) -> None:
        """`lens_for` gives the lens profile, if there is one, once the picture's size is known.

        `look` is called afresh whenever the picture changes its size or is turned round.
        """
        self._camera, self._lens_for, self._new_readers, self._new_look = camera, lens_for, readers, look
        self._started_for: tuple[Size, Family, tuple[Point, ...]] | None = None
        self._knocks: KnockCorrector
        self._by_look: tuple[PieceObservation, ...] = ()
        self._mirrored, self._mirror_tried = False, -math.inf

    def step(self, frame: Frame, targets: Targets) -> CameraReport | None:
        """Track one frame. Returns None if it adds nothing to the last report; may raise `DamagedFrame`."""
        if self._mirrored:
            frame = replace(frame, picture=FlippedPicture(frame.picture))
        layout, now, changed = targets.layout, frame.time, []
        if self._started_for != (frame.picture.size, layout.family, layout.corners):
            self._start(frame, layout)

        if frame.spare:
            self._search.note(frame)
            return None

        # 1. Find what is moving, on a thumbnail. For tags, most frames end here.
        was_calm = self._changes.calm.all()
        self._changes.update(frame.picture, now)
        self._search.note(frame)
        if checking := self._check_is_due(
            now, last_to_settle=bool(self._changes.calm.all() and not was_calm)
        ):
            self._checked, grey = now, self._search.decode_newest()
            # 2. Check that each known tag is still in its place.
            departed = self._tags.check_places(grey, now)
            # 3. Correct the camera's pose, if it was the camera that moved.
            if self._knocks.steady(grey, departed, layout, now):
                # 4. Read tags where changed ground has come to rest, and register on any new anchors.
                changed = self._search.run(grey, now, departed, targets, self._by_look, self._knocks.latest)
                self._keeper.update(self._tags, layout, targets.length_unit)
                self._knocks.keep_features(grey, layout, now)
            self._search.note_covered()
            if (layout.anchors or layout.tagged) and self._reads_in_a_mirror(grey, now):
                self._mirrored, self._started_for = not self._mirrored, None
                return None
            # 5. Turn the pieces' tags into places on the table, and find what to warn of.
            self._locator.update(self._tags, self._changes, frame, layout, self._trusted)
            self._warnings.update(self._tags, layout, self._trusted, targets.length_unit)
            if self._changes.calm_share < _NO_HANDS:
                self._quality.wait_for_hands(now)
            if self._quality.update(frame.picture, now, self._tags, layout, self._trusted):
                # The readers measure the blur afresh when the anchors are read again.
                self._tags.forget(anchor.tag for anchor in layout.anchors)
                self._changes.search_again()

        # 6. Follow pieces by their look.
        before, self._by_look = self._by_look, self._follow_by_look(frame, targets, changed)
        return self._report(now, layout) if checking or self._by_look != before else None

    def last_motion(self, table: Point) -> float:
        """When anything last moved over a table of this size, or anywhere while the table is not found."""
        if self._started_for is None:
            return math.inf
        motion, (width, height) = self._changes.motion(), self._started_for[0]
        if (registration := self._trusted) is None:
            return motion.latest_in((0, 0, width, height))
        return motion.latest_within(_outline_of(table, registration))

    @property
    def _trusted(self) -> Registration | None:
        return None if self._knocks.lost else self._keeper.registration

    def _start(self, frame: Frame, layout: Layout) -> None:
        """Set up the stages, which hold pixels and so suit pictures of one size only."""
        size, former = frame.picture.size, self._started_for
        resized = self._knocks if former and former[1:] == (layout.family, layout.corners) else None
        self._readers = self._new_readers(layout.family)
        self._changes, self._tags = ChangeDetector(frame.picture, frame.time), KnownTags()
        self._keeper = RegistrationKeeper(size, self._lens_for(size))
        self._knocks = KnockCorrector(self._tags, self._keeper, self._changes, self._readers)
        if resized:
            self._knocks.continue_from(resized, size, layout, frame.time)
        self._search = TagSearch(frame, self._tags, self._keeper, self._changes, self._readers)
        self._locator = PieceLocator(self._camera)
        self._warnings, self._quality = TagWarnings(), PictureQuality()
        self._look = self._new_look() if self._new_look else None
        self._by_look = ()
        self._checked, self._started_for = frame.time, (size, layout.family, layout.corners)

    def _check_is_due(self, now: float, last_to_settle: bool) -> bool:
        """Ground that is the last to settle does not wait, or its pieces would first be sought by look."""
        if now // CHECK_SECONDS != self._checked // CHECK_SECONDS:
            return True
        waiting = self._knocks.frozen(now) or (now - self._checked < _BETWEEN_CHECKS and not last_to_settle)
        return not waiting and self._search.has_ground_to_search()

    def _reads_in_a_mirror(self, grey: Pixels, now: float) -> bool:
        """Whether tags can be read with the picture turned round. A mirrored picture decodes nothing."""
        if any(known.present for known in self._tags) or now - self._mirror_tried < _MIRROR_SECONDS:
            return False
        if self._knocks.lost and not self._knocks.frozen(now):
            return False
        self._mirror_tried = now
        return len(self._readers.stock(np.asarray(cv2.flip(grey, 1), np.uint8))) >= 2

    def _follow_by_look(
        self, frame: Frame, targets: Targets, changed: Sequence[Region]
    ) -> tuple[PieceObservation, ...]:
        if self._look is None:
            return ()
        calm, by_tag = self._changes.calm, self._locator.observations
        request = LookRequest(
            self._camera, frame, self._trusted, targets.layout, calm, changed, by_tag, targets.lifted
        )
        return tuple(self._look.step(request))

    def _report(self, now: float, layout: Layout) -> CameraReport:
        frozen, measuring = self._knocks.frozen(now), self._trusted is not None
        return CameraReport(
            self._camera,
            now,
            (*self._locator.observations, *self._by_look) if measuring else (),
            self._locator.last_places,
            self._keeper.registration,
            measuring,
            frozen,
            self._mirrored,
            self._changes.motion(),
            self._warnings.unknown_tags,
            (
                *[FROZEN] * frozen,
                *self._keeper.warnings,
                *self._quality.warnings,
                *self._warnings.warnings,
                *[MIRRORED] * self._mirrored,
            ),
            {
                anchor.tag: (float(known.centre[0]), float(known.centre[1]))
                for anchor in layout.anchors
                for known in self._tags.of(anchor.tag)
                if known.present
            },
        )


@lru_cache(maxsize=8)
def _outline_of(table: Point, registration: Registration) -> Floats:
    """A table's corners in the picture, which are wanted with every frame."""
    return np.multiply(registration.table_corners(table), registration.size)
