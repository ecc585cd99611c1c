"""What stands on the table. Field names are stored in game records: add fields, never rename them."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar, get_args

import numpy as np
from propcache.api import cached_property

from tabletop_ar.table.pose import TABLE_FRAME, Floats, Point, Pose
from tabletop_ar.table.released_keys import SMOKE_KINDS, SmokeKind, released_key  # noqa: F401
from tabletop_ar.table.weapons import Weapon

State = Literal["seen", "held", "placed", "missing"]
TerrainKind = Literal["hill", "woods", "building", "wall", "trench", "river", "ford", "road", "smoke"]

TERRAIN_KINDS: tuple[TerrainKind, ...] = get_args(TerrainKind)
DEFAULT_HEIGHTS: dict[TerrainKind, float] = dict.fromkeys(TERRAIN_KINDS, 0.0) | {
    "hill": 1.0,
    "woods": 2.0,
    "building": 2.0,
    "smoke": 2.0,
    "wall": 0.75,
}
BLIND = "blind"
"""The type of a marker that stands for any number of hidden units, or for none."""

_ROUND_BASE_SIDES = 48


@dataclass(frozen=True)
class Mount:
    """A tag and how it sits on its piece."""

    tag: int
    size: float
    height: float = 0.0
    """Above the ground that the piece stands on; for a hill, above its own top."""
    offset: Point = (0.0, 0.0)
    """The tag's centre from the piece's centre, as [right, forward]."""


@dataclass(frozen=True)
class Base:
    """A unit's base: round, or else rectangular or oval with its depth along the heading."""

    width: float = 1.0
    depth: float = 1.0
    round: bool = True
    oval: bool = False
    """An ellipse of this width and depth. It is not `round`."""

    @cached_property
    def outline(self) -> Floats:
        """Its rim as [right, forward] points, anticlockwise."""
        if self.round or self.oval:
            angles = np.linspace(0, 2 * np.pi, _ROUND_BASE_SIDES, endpoint=False)
            across = np.array([self.width, self.depth if self.oval else self.width])
            return np.asarray(np.column_stack([np.cos(angles), np.sin(angles)]) * across / 2)
        return np.asarray(np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (self.width / 2, self.depth / 2))


@dataclass(frozen=True, kw_only=True)
class Piece:
    """What units and terrain share: a name, perhaps a tag, and a place."""

    id: str
    """Stays the same through renaming; no two pieces of a game share one."""
    name: str
    mount: Mount | None = None
    elevation: float | None = None
    """Overrules the height of the ground under it."""
    pose: Pose | None = None
    state: State = "missing"
    error: float = 0.0
    """The radius that holds the true position 95% of the time."""
    stale: bool = False
    """Held so long, with no hand near, that it may be somewhere else."""
    extra: dict[str, Any] = field(default_factory=dict)
    keys: dict[str, Any] = field(default_factory=dict)
    """Values for the keys that rule systems declare, where they were given."""


@released_key("search", None)
@dataclass(frozen=True, kw_only=True)
class Unit(Piece):
    """One model or stand."""

    side: str
    type: str
    base: Base = Base()
    height: float = 0.5
    status: frozenset[str] = frozenset()
    turret: float = 0.0
    """Degrees anticlockwise from the heading."""
    detachment: str = ""
    follow: bool = False
    """It needs no tag: a model stands at its place, and the camera follows that by its look."""
    hidden: bool = False
    holds: tuple[str, ...] = ()
    """For a Blind, the ids of the units that it stands for."""
    known_as: str = ""
    """The only name that its enemies are given. Empty if they may know its own."""
    move: float | None = None
    """Its allowance in a turn."""
    weapons: tuple[Weapon, ...] = ()
    counters: dict[str, int] = field(default_factory=dict)
    """Numbers that change in play, such as pins or hits, by name."""
    arrives: int | None = None
    """For a reserve, the turn in which it comes into play."""

    @property
    def is_blind(self) -> bool:
        return self.type == BLIND

    @cached_property
    def footprint(self) -> Floats:
        """The base's rim in table coordinates; empty while the unit has no position."""
        return self.pose.table_from_local(self.base.outline) if self.pose else np.empty((0, 2))


@released_key("smoke", "heavy")
@dataclass(frozen=True, kw_only=True)
class Terrain(Piece):
    """A terrain piece: an outline with a kind and a height.

    Untagged terrain has `TABLE_FRAME` for its pose, so that its outline is in table coordinates.
    """

    kind: TerrainKind
    outline: tuple[Point, ...]
    height: float
    """A hill's flat top above the table; for other kinds, the top above their ground."""
    slope: float = 0.0
    """How far in from its outline a hill reaches its height. Nought is sheer."""
    own_kind: str = ""
    """A kind from a rules file, such as "hedge". `kind` is then the stock kind that it is like."""

    @property
    def kind_name(self) -> str:
        """Its kind as the players call it."""
        return self.own_kind or self.kind

    @cached_property
    def footprint(self) -> Floats:
        """The outline in table coordinates; empty while the piece has no position."""
        return self.pose.table_from_local(self.outline) if self.pose else np.empty((0, 2))

    @property
    def centre(self) -> Point | None:
        """The place of its tag, or the middle of an untagged outline."""
        if self.pose is None:
            return None
        if self.mount or self.pose != TABLE_FRAME:
            return self.pose.at
        x, y = self.footprint.mean(axis=0)
        return (float(x), float(y))


PieceT = TypeVar("PieceT", bound=Piece)


def placed_by_hand(piece: PieceT, pose: Pose | None) -> PieceT:
    """The piece at a place that the referee gave, which has no error; with None, off the table."""
    return replace(piece, pose=pose, state="placed" if pose else "missing", error=0.0, stale=False)
