"""The whole table at one moment."""

import math
from dataclasses import dataclass, field
from typing import Any

from propcache.api import cached_property

from tabletop_ar.table.detachments import Detachment, Formations
from tabletop_ar.table.landmarks import Landmarks
from tabletop_ar.table.markings import Objective, Template, Zone
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Point
from tabletop_ar.table.released_keys import released_key
from tabletop_ar.table.sight_rulings import DEFAULT_RULINGS, RuledTerrain, SightRulings

EDGE_MARGIN = 0.25
"""How far, in inches, a centre may lie past the edge and still be on the table: bases overhang it."""


def is_off_table(size: Point, point: Point, error: float = 0.0) -> bool:
    """Whether a centre is beyond the table's edge by more than `EDGE_MARGIN` plus its stated error."""
    (x, y), (width, depth) = point, size
    if 0 <= x <= width and 0 <= y <= depth:
        return False
    return math.hypot(max(-x, x - width, 0.0), max(-y, y - depth, 0.0)) > EDGE_MARGIN + error


@released_key("staff_orders", 0)
@dataclass(frozen=True)
class Side:
    """One of the sides in a game."""

    name: str
    colour: str = ""
    """As #rrggbb; empty leaves the choice to the overlay."""
    allies: tuple[str, ...] = ()
    keys: dict[str, Any] = field(default_factory=dict, hash=False, kw_only=True)
    """Values for the keys that rule systems declare, where they were given. Its enemies never learn them."""
    player: str = field(default="", kw_only=True)
    briefing: str = field(default="", kw_only=True)
    """Its orders, which its enemies never learn."""


@dataclass(frozen=True)
class Board:
    """The table's size, its sides, units and terrain, and the rulings that sight is measured by."""

    size: Point
    sides: tuple[Side, ...] = ()
    units: tuple[Unit, ...] = ()
    """Without casualties."""
    terrain: tuple[Terrain, ...] = ()
    grid: float | None = None
    rulings: SightRulings = DEFAULT_RULINGS
    detachments: tuple[Detachment, ...] = ()
    """Those that the scenario declares. `formations` has them all."""
    objectives: tuple[Objective, ...] = ()
    zones: tuple[Zone, ...] = ()
    templates: tuple[Template, ...] = ()
    """Those that the referee has laid. A rule system may have more."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "terrain", RuledTerrain(self.terrain, self.rulings))

    @cached_property
    def standing(self) -> tuple[Unit, ...]:
        """The units that spot and are spotted: those on the table, Blinds aside."""
        return tuple(unit for unit in self.units if self.on_table(unit) and not unit.is_blind)

    @cached_property
    def on_the_table(self) -> tuple[Unit, ...]:
        """The standing units and the Blinds."""
        return tuple(filter(self.on_table, self.units))

    @cached_property
    def by_id(self) -> dict[str, Unit]:
        return {unit.id: unit for unit in self.units}

    @cached_property
    def formations(self) -> Formations:
        """The detachments that have models in play, nested as declared."""
        return Formations(self.units, self.detachments, {unit.id for unit in self.standing})

    @cached_property
    def landmarks(self) -> Landmarks:
        return Landmarks(self.terrain)

    def on_table(self, unit: Unit) -> bool:
        """Whether a unit has a position, and that position is not off the table."""
        return unit.pose is not None and not self.off_table(unit)

    def off_table(self, unit: Unit) -> bool:
        """Whether a unit stands beside the table, as a reserve or a casualty does. False with no position."""
        return unit.pose is not None and is_off_table(self.size, unit.pose.at, unit.error)

    def holds(self, point: Point) -> bool:
        """Whether a point lies within the table's edges, with no margin."""
        return 0 <= point[0] <= self.size[0] and 0 <= point[1] <= self.size[1]

    def friends(self, side: str) -> frozenset[str]:
        """The side and its allies. Either side's word makes an alliance."""
        named = (ally for other in self.sides if other.name == side for ally in other.allies)
        naming = (other.name for other in self.sides if side in other.allies)
        return frozenset((side, *named, *naming))

    def enemies(self, one: str, other: str) -> bool:
        return other not in self.friends(one)
