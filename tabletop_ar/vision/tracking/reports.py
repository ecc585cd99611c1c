"""The frozen values that go into a camera's tracker and come out of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from tabletop_ar.table.fixes import FoundBy
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pose import Point, Pose
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.survey import UnknownTag
from tabletop_ar.vision.tracking.changes import MotionMap, around

LastPlace = Literal["covered", "uncovered", "bare"]
"""How the place where a tag lay looks: under something large, not so, or plainly empty ground."""

# A hand within this many inches may be about to put a piece back.
_HAND_NEAR = 6.0


@dataclass(frozen=True)
class Targets:
    """What a camera is to look for."""

    layout: Layout
    """With this camera's own height and clicked corners."""
    lifted: Mapping[str, float] = field(default_factory=dict)
    """The ids of the pieces that no camera sees any more, and when each was last seen."""
    length_unit: LengthUnit = "in"
    """For the wording of warnings."""


@dataclass(frozen=True)
class PieceObservation:
    """A piece, as one camera sees it at rest. It is repeated unchanged until the piece is measured again."""

    camera: str
    piece: str
    """Its id."""
    pose: Pose
    error: float
    """The radius that holds the true position 95% of the time."""
    time: float
    """When it was measured."""
    by: FoundBy = "tag"
    sure: bool = True
    """False means only that it is likely here: the piece is held, and the referee can be asked."""
    turn_error: float = 0.0
    """Degrees within which the heading is right; infinite if the heading says nothing."""
    gone: bool = False
    """Its model was seen to leave this place, and no other is likely. It is not `sure`."""


@dataclass(frozen=True)
class CameraReport:
    """Everything that one camera sees at one moment. A piece that is left out is not seen."""

    camera: str
    time: float
    observations: tuple[PieceObservation, ...] = ()
    """A tag that is in the picture twice gives two."""
    last_places: Mapping[str, LastPlace] = field(default_factory=dict)
    """For each piece with one copy of its tag gone from the table and another in sight."""
    registration: Registration | None = None
    measuring: bool = True
    """False before registration and after an uncorrected knock, when being left out says nothing."""
    frozen: bool = False
    """The camera has moved and could not be corrected for, so the registration is out of date."""
    mirrored: bool = False
    """The picture comes mirrored. The registration refers to it turned back."""
    motion: MotionMap | None = None
    unknown_tags: tuple[UnknownTag, ...] = ()
    warnings: tuple[str, ...] = ()
    anchors_in_view: Mapping[int, Point] = field(default_factory=dict)
    """Their pixels, by tag."""

    def shows(self, place: Point) -> bool:
        """Whether a place on the table is in this camera's picture, as far as is known."""
        return self.registration is None or bool(self.registration.shows([place])[0])

    def last_motion_near(self, place: Point) -> float:
        """When this camera last saw anything move within a hand's reach of a place on the table."""
        if self.registration is None or self.motion is None:
            return -math.inf
        pixel, beside = self.registration.image_from_table([place, (place[0] + _HAND_NEAR, place[1])])
        return self.motion.latest_in(around(pixel, math.dist(pixel, beside)))

    def last_motion_over(self, table: Point) -> float:
        """When anything last moved over a table of this size. People standing round it do not count."""
        if self.registration is None or self.motion is None or not self.measuring:
            return math.inf
        width, depth = table
        corners = [(0, 0), (width, 0), (width, depth), (0, depth)]
        return self.motion.latest_within(self.registration.image_from_table(corners))
