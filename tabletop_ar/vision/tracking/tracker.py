"""Frames in, settled moves out."""

import math
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np

from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.frames import FlippedPicture, Frame, Picture
from tabletop_ar.vision.lens.model import Lens, Size
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.survey import MIRRORED, UnknownTag
from tabletop_ar.vision.tracking.lookout import Lookout
from tabletop_ar.vision.tracking.remarks import Remarks
from tabletop_ar.vision.tracking.search import Search
from tabletop_ar.vision.tracking.tracks import Tracks

FROZEN = (
    "The camera or the table has moved, or the view is blocked or dark, so positions are frozen. Uncover "
    "four anchors, or put the camera back; with no anchors, click the table's corners again."
)
# With no tag in sight, the picture is tried the other way round this often.
_MIRROR_SECONDS = 3.0


class Tracker:
    """Time is the frames' own, so a file always gives the same answers. For one thread at a time."""

    def __init__(self, lens_for: Callable[[Size], Lens | None] = lambda size: None) -> None:
        """`lens_for` gives the lens profile, if there is one, once the picture's size is known."""
        self.length_unit: LengthUnit = "in"
        """For the warnings."""
        self.mirrored = False
        self.frozen = False
        """The camera has moved and its new pose is not known, so nothing is reported as moving."""
        self.warnings: tuple[str, ...] = ()
        self.unknown_tags: tuple[UnknownTag, ...] = ()
        self.tracks = Tracks(self._stirred_near)
        self._lens_for = lens_for
        self._search: Search | None = None
        self._lookout: Lookout | None = None
        self._corners: tuple[Point, ...] = ()
        self._mirror_tried = -math.inf
        self._remarks = Remarks()

    @property
    def registration(self) -> Registration | None:
        return self._lookout.bearings.registration if self._lookout else None

    @property
    def table_stirred_at(self) -> float:
        """When anything last moved over the table. People standing round it do not count."""
        return self._lookout.table_stirred_at if self._lookout else math.inf

    def right_way_round(self, picture: Picture) -> Picture:
        return FlippedPicture(picture) if self.mirrored else picture

    def step(self, frame: Frame, layout: Layout) -> list[Fix]:
        """The pieces that have settled somewhere new or changed state. May raise `DamagedFrame`."""
        frame = replace(frame, picture=self.right_way_round(frame.picture))
        if self._search is None or self._search.family != layout.family:
            self._search, self._lookout = Search(layout.family), None
        size = frame.picture.size
        if self._lookout is None or self._lookout.size != size or self._corners != layout.corners:
            lens = self._lens_for(size)
            self._lookout, self._corners = Lookout(frame, layout, lens, self._search), layout.corners
        lookout = self._lookout
        lookout.bearings.length_unit = self.length_unit
        if not lookout.step(frame, layout):
            return []
        if self._reads_in_a_mirror(lookout, self._search, frame.time):
            self.mirrored, self._lookout = not self.mirrored, None
            return []
        self.frozen = lookout.knocks.frozen(frame.time)
        trusted = None if lookout.knocks.lost else self.registration
        news = self.tracks.update(lookout.spots, layout, trusted, frame.time)
        self._remarks.update(lookout.spots, layout, trusted, self.length_unit)
        self.unknown_tags = self._remarks.unknown_tags
        self.warnings = (
            *[FROZEN] * self.frozen,
            *lookout.bearings.warnings,
            *self._remarks.warnings,
            *[MIRRORED] * self.mirrored,
        )
        return news

    def _stirred_near(self, place: Point) -> float:
        return self._lookout.stirred_near(place) if self._lookout else math.inf

    def _reads_in_a_mirror(self, lookout: Lookout, search: Search, now: float) -> bool:
        """A mirrored picture decodes nothing."""
        if lookout.grey is None or any(spot.present for spot in lookout.spots):
            return False
        if now - self._mirror_tried < _MIRROR_SECONDS or (lookout.knocks.lost and not self.frozen):
            return False
        self._mirror_tried = now
        return len(search.stock(np.asarray(cv2.flip(lookout.grey, 1), np.uint8))) >= 2
