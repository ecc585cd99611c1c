"""A scenario once it has been read: rosters merged, lengths in inches, defaults filled in.

Field names are stored in game records: add fields, never rename them.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from tabletop_ar.table.board import Side
from tabletop_ar.table.detachments import Detachment
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.layout import Anchor, Family, Layout
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.markings import Objective, Zone
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Point

_Piece = TypeVar("_Piece", Unit, Terrain)


@dataclass(frozen=True)
class Camera:
    """One camera of a scenario: its source, lens and rough place."""

    source: str = ""
    """A name, an index, a stream's address or a file's full path."""
    lens: str = ""
    """A lens profile's full path."""
    height: float | None = None
    corners: tuple[Point, ...] = ()
    """The table's corners as clicked in the picture; see `Layout.corners`."""


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """A game's set-up: rules, table, cameras, sides, terrain and units."""

    name: str = "Untitled game"
    rules: tuple[str, ...]
    """The base system's name or its file's path as written, then the add-ons."""
    size: Point = (72.0, 48.0)
    grid: float | None = None
    family: Family = "tag36h11"
    tag_size: float = 20 * MM
    cameras: tuple[Camera, ...] = ()
    sides: tuple[Side, ...] = ()
    """Every side, those only named by a unit included."""
    anchors: tuple[Anchor, ...] = ()
    terrain: tuple[Terrain, ...] = ()
    units: tuple[Unit, ...] = ()
    options: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By the system's name."""
    turns: int | None = None
    """The turn limit."""
    statuses: tuple[str, ...] = ()
    """The referee's own, besides those of the rules."""
    briefing: str = ""
    """What every side is told before the game."""
    rules_text: str = ""
    """The text of the base system's rules file, if it has one."""
    detachments: tuple[Detachment, ...] = ()
    """Those that are declared. One also exists by being named."""
    objectives: tuple[Objective, ...] = ()
    zones: tuple[Zone, ...] = ()

    @property
    def camera(self) -> Camera:
        """The first camera, or one with no settings."""
        return self.cameras[0] if self.cameras else Camera()

    def with_fixes(self, fixes: Iterable[Fix]) -> "Scenario":
        """Put pieces where a camera found them, as if from the start, so that none counts as moved."""
        found = {fix.piece: fix for fix in fixes}

        def fixed(piece: _Piece) -> _Piece:
            fix = found.get(piece.id)
            return replace(piece, pose=fix.pose, state=fix.state, error=fix.error) if fix else piece

        return replace(self, units=tuple(map(fixed, self.units)), terrain=tuple(map(fixed, self.terrain)))

    @property
    def layout(self) -> Layout:
        """What vision needs to know of the table and its tags."""
        camera = self.camera
        return Layout(
            self.size, self.family, self.anchors, self.units, self.terrain, camera.height, camera.corners
        )
