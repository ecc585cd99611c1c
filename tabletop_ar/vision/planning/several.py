"""Plan several cameras that hang side by side and share one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tabletop_ar.table.camera_grid import camera_shares
from tabletop_ar.table.layout import Anchor, Family
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.check.coverage import UnseenGround, unseen_ground
from tabletop_ar.vision.planning.mounts import Mounting, overhead
from tabletop_ar.vision.planning.options import MountOption, Room, mount_option

_DOWN = np.diag([1.0, -1.0, -1.0])
_DOWN_AND_TURNED = np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, -1]])


@dataclass(frozen=True)
class PlannedCamera:
    """One of several cameras, looking straight down."""

    at: Point
    turned: bool
    """Its picture's long side runs across the table, not along it."""
    view: tuple[Point, Point]
    """The near left and far right corners of its picture, on the table's plane."""
    anchors: tuple[int, ...]
    """Those in its picture."""


@dataclass(frozen=True)
class SeveralCameras:
    """Cameras at one height, with the anchors that they need."""

    cameras: tuple[PlannedCamera, ...]
    height: float
    """As low as sees the whole table, or else as high as the room allows."""
    needed_height: float
    anchors: tuple[Anchor, ...]
    worst: MountOption
    """The figures for the camera with most ground to cover."""
    unseen: UnseenGround | None

    @property
    def fits(self) -> bool:
        return self.height >= self.needed_height


def needed_height(table: Point, lens: Lens, count: int) -> float:
    """How high so many cameras must hang to see the whole table."""
    return max(overhead(_long_first(share), lens).height for share in camera_shares(table, count))


def plan_several(
    room: Room, lens: Lens, count: int, anchors: Sequence[Anchor], family: Family
) -> SeveralCameras:
    """Plan so many cameras of one kind, each over the middle of its share of the table."""
    shares, needed = camera_shares(room.table, count), needed_height(room.table, lens, count)
    height = min(needed, room.highest)
    cameras, registrations = [], []
    for low, high in shares:
        middle, turned = np.add(low, high) / 2, high[1] - low[1] > high[0] - low[0]
        camera = Registration.exact(lens, _DOWN_AND_TURNED if turned else _DOWN, (*middle, height))
        half = np.multiply(lens.size[::-1] if turned else lens.size, height / lens.focal_length / 2)
        seen = tuple(
            each.tag for each in anchors if (np.abs(each.at - middle) + each.size * 0.7 <= half).all()
        )
        cameras.append(
            PlannedCamera(_point(middle), turned, (_point(middle - half), _point(middle + half)), seen)
        )
        registrations.append(camera)
    widest = max(range(count), key=lambda index: _long_first(shares[index]))
    worst = _figures(room, shares[widest], cameras[widest], height, lens, anchors, family)
    unseen = unseen_ground(room.table, registrations)
    return SeveralCameras(tuple(cameras), height, needed, tuple(anchors), worst, unseen)


def _figures(
    room: Room,
    share: tuple[Point, Point],
    camera: PlannedCamera,
    height: float,
    lens: Lens,
    anchors: Sequence[Anchor],
    family: Family,
) -> MountOption:
    """What one camera gives, with its share taken as a table of its own."""
    part, order = _long_first(share), -1 if camera.turned else 1
    own = [
        replace(each, at=_point(np.subtract(each.at, share[0])[::order]))
        for each in anchors
        if each.tag in camera.anchors
    ]
    mount = Mounting("overhead", height)
    return mount_option(mount, part, room.highest, mount.registration(part, lens), own or anchors[:1], family)


def _long_first(share: tuple[Point, Point]) -> Point:
    return _point(np.sort(np.subtract(share[1], share[0]))[::-1])


def _point(values: np.ndarray) -> Point:
    return (float(values[0]), float(values[1]))
