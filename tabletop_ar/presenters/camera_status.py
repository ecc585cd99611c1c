"""What the window needs to know of the camera, as frozen values."""

from dataclasses import dataclass, field

from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.lens.model import Size
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.sources.feed import Health
from tabletop_ar.vision.survey import UnknownTag
from tabletop_ar.vision.tracking.reports import Observation


@dataclass(frozen=True)
class CameraStatus:
    """A camera's health, its registration to the table, and its warnings."""

    health: Health = field(default_factory=lambda: Health("connecting", ""))
    registration: Registration | None = None
    frozen: bool = False
    """The camera has moved and could not be corrected for, so the registration is out of date."""
    warnings: tuple[str, ...] = ()
    """For the referee alone: they may name hidden units."""
    unknown_tags: tuple[UnknownTag, ...] = ()
    """Tags in sight that belong to nothing."""
    resuming: bool = False
    back_in_place: frozenset[str] = frozenset()
    """While resuming, the ids of the pieces that stand where the record left them."""
    video: bool = False
    likely: tuple[Observation, ...] = ()
    """Where pieces that no camera is sure of probably stand, for the referee to confirm."""


@dataclass(frozen=True, eq=False)
class ScreenPicture:
    """The camera's picture, the right way round and at a size fit for the screen."""

    index: int
    pixels: Pixels
    size: Size
    """Of the full picture, which the registration refers to."""
