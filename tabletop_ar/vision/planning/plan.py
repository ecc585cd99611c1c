"""Plan the ways of watching a table: from overhead, from a stand, or with several cameras."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tabletop_ar.problems import Problem
from tabletop_ar.table.layout import Anchor, Family
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.planning.models import MODELS, WIDEST, CameraModel
from tabletop_ar.vision.planning.mounts import Mounting, beside, field_of_view_needed, largest_table, overhead
from tabletop_ar.vision.planning.options import MountOption, Room, mount_option
from tabletop_ar.vision.planning.several import SeveralCameras, needed_height, plan_several

MOST_CAMERAS = 4
# With tags up to this size from one camera, nobody need be told about more.
_HANDY_TAG = 20 * MM


@dataclass(frozen=True)
class Plan:
    """The ways of mounting one camera in one room, and the alternatives if it does not fit."""

    room: Room
    model: CameraModel
    family: Family
    overhead: MountOption
    tilted: MountOption | None
    wider_view: float | None
    """The diagonal field of view that would fit straight down, when this camera does not."""
    wider_models: tuple[CameraModel, ...]
    largest_table: Point
    several: SeveralCameras | None = None
    """As many as were asked for; or the fewest that fit, if one does not or needs large tags."""
    several_asked_for: bool = False

    @property
    def best(self) -> MountOption | None:
        return self.overhead if self.overhead.fits else self.tilted


def plan(
    room: Room,
    model: CameraModel,
    anchors: Callable[[Point, int], Sequence[Anchor]],
    family: Family = "tag36h11",
    cameras: int | None = None,
) -> Plan:
    """Plan one camera overhead and tilted, and so many `cameras`, by default as many as are worth having.

    `anchors` lays out the anchors for a table's size and a number of cameras.
    """
    if cameras is not None and not 1 <= cameras <= MOST_CAMERAS:
        raise Problem(f"There can be from 1 to {MOST_CAMERAS} cameras. Give a number in that range.")
    table, lens = room.table, model.lens

    def option(mount: Mounting) -> MountOption:
        return mount_option(
            mount, table, room.highest, mount.registration(table, lens), anchors(table, 1), family
        )

    above, tilted = option(overhead(table, lens)), beside(table, lens, room.highest)
    wider = None if above.fits else field_of_view_needed(table, lens, room.highest)
    others = [other for other in MODELS if overhead(table, other.lens).height <= room.highest]
    count = cameras or 1
    if cameras is None and not (above.fits and above.smallest_tag <= _HANDY_TAG):
        heights = {each: needed_height(table, lens, each) for each in range(2, MOST_CAMERAS + 1)}
        count = next((n for n in heights if heights[n] <= min(room.highest, above.mount.height - 1)), 1)
    return Plan(
        room,
        model,
        family,
        above,
        option(tilted) if tilted else None,
        wider if wider and wider <= WIDEST else None,
        () if above.fits else tuple(sorted(others, key=lambda other: other.field_of_view)),
        largest_table(lens, room.highest),
        plan_several(room, lens, count, anchors(table, count), family) if count > 1 else None,
        (cameras or 1) > 1,
    )
