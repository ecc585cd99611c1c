"""What a camera should find on the table: the anchors, the tagged pieces and the ground."""

from dataclasses import dataclass
from typing import Literal, get_args

from tabletop_ar.table.pieces import Piece, Terrain, Unit
from tabletop_ar.table.pose import Point

Family = Literal["tag36h11", "tagStandard41h12"]
FAMILIES: tuple[Family, ...] = get_args(Family)
FAMILY_SIZES: dict[Family, int] = {"tag36h11": 587, "tagStandard41h12": 2115}
MOST_CLICKED = 8
"""The table's four corners, and four more points on its edges."""
FEWEST_ANCHORS = 4
"""How many anchors a camera must see to find the table."""


@dataclass(frozen=True)
class Anchor:
    """A tag at a measured place, turned any way."""

    tag: int
    at: Point
    size: float


@dataclass(frozen=True)
class Layout:
    """The parts of a scenario that a camera needs."""

    size: Point
    family: Family = "tag36h11"
    anchors: tuple[Anchor, ...] = ()
    units: tuple[Unit, ...] = ()
    terrain: tuple[Terrain, ...] = ()
    """Untagged hills too, since they lift the tags that stand on them. A piece's pose is its last place."""
    camera_height: float | None = None
    corners: tuple[Point, ...] = ()
    """Without anchors: the table's corners, near left first and anticlockwise, as shares of the picture.

    After the four there may be points anywhere on its edges, up to `MOST_CLICKED` in all.
    """
    lost: frozenset[str] = frozenset()
    """The ids of the units that are casualties."""
    awaited: frozenset[str] = frozenset()
    """The ids of the units with no tag whose models are about to be put down."""

    @property
    def tagged(self) -> dict[int, Piece]:
        """The pieces that have tags, by tag number."""
        return {piece.mount.tag: piece for piece in (*self.terrain, *self.units) if piece.mount}
