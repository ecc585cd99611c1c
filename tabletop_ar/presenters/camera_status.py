"""What the window needs to know of the cameras, as frozen values."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tabletop_ar.scenario.cameras import camera_name
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.sources.feed import Health
from tabletop_ar.vision.survey import UnknownTag
from tabletop_ar.vision.tracking.reports import PieceObservation
from tabletop_ar.vision.tracking.tracker import FROZEN

_KEPT = "Pieces that only it could see stay where they were."
_LOST = f"It has stopped sending. Check its cable or Wi-Fi, or wake it. {_KEPT}"
_KNOCKED = f"It has moved, or its view is blocked or dark. Uncover four anchors in its picture. {_KEPT}"


@dataclass(frozen=True)
class CameraStatus:
    """A camera's health, its registration to the table, and its warnings; or those of all together."""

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
    likely: tuple[PieceObservation, ...] = ()
    """Where pieces that no camera is sure of probably stand, for the referee to confirm."""
    number: int = 0
    """Its place among the scenario's cameras."""
    cameras: "tuple[CameraStatus, ...]" = ()
    """In the status of all together, each camera's own."""

    @property
    def trouble(self) -> str:
        """In a few words, why this camera is not measuring; empty if it is."""
        if self.health.failing:
            return "no picture"
        if self.health.condition == "connecting":
            return "connecting"
        return "knocked" if self.frozen else "" if self.registration else "table not found"


@dataclass(frozen=True, eq=False)
class ScreenPicture:
    """A camera's picture the right way round, or the stitched table, at a size fit for the screen."""

    pixels: Pixels
    registration: Registration | None


def status_of_all(cameras: Sequence[CameraStatus], warnings: tuple[str, ...], video: bool) -> CameraStatus:
    """The cameras' status as one. While any is measuring, the troubles of the rest are only warnings."""
    best = min(cameras, key=lambda each: (bool(each.trouble), each.health.failing))
    own = best.warnings
    if len(cameras) > 1:
        in_order = sorted(cameras, key=lambda each: each is not best)
        own = tuple(f"{camera_name(each.number)}: {text}" for each in in_order for text in _warnings(each))
    unknown_tags = {tag.tag: tag for each in reversed(cameras) for tag in each.unknown_tags}
    return replace(
        best,
        warnings=(*own, *warnings),
        unknown_tags=best.unknown_tags if len(cameras) == 1 else tuple(unknown_tags.values()),
        video=video,
        cameras=tuple(cameras),
    )


def health_line(status: CameraStatus, shown: int | None) -> str:
    """Every camera's health in one line. `shown` is the camera whose own picture is on the screen."""
    if len(status.cameras) < 2:
        return status.health.text

    def words(each: CameraStatus) -> str:
        rate = f"{each.health.rate:.0f} frames a second" if each.health.rate else "still"
        return f"{camera_name(each.number)}{' (shown)' * (each.number == shown)}: {each.trouble or rate}"

    return " · ".join(map(words, status.cameras))


def _warnings(camera: CameraStatus) -> tuple[str, ...]:
    if camera.health.failing:
        return (_LOST,)
    return tuple(_KNOCKED if text == FROZEN else text for text in camera.warnings)
