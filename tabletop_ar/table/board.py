"""The whole table at one moment."""

from dataclasses import dataclass

from propcache.api import cached_property

from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Point


@dataclass(frozen=True)
class Side:
    name: str
    colour: str = ""
    """As #rrggbb; empty leaves the choice to the overlay."""
    allies: tuple[str, ...] = ()
    staff_orders: int = 0


@dataclass(frozen=True)
class Board:
    size: Point
    sides: tuple[Side, ...] = ()
    units: tuple[Unit, ...] = ()
    """Without casualties."""
    terrain: tuple[Terrain, ...] = ()
    grid: float | None = None

    @cached_property
    def standing(self) -> tuple[Unit, ...]:
        """The units that spot and are spotted: those with a position, Blinds aside."""
        return tuple(unit for unit in self.units if unit.pose and not unit.is_blind)

    @cached_property
    def by_id(self) -> dict[str, Unit]:
        return {unit.id: unit for unit in self.units}

    def holds(self, point: Point) -> bool:
        """Whether it is on the table."""
        return 0 <= point[0] <= self.size[0] and 0 <= point[1] <= self.size[1]

    def friends(self, side: str) -> frozenset[str]:
        """The side and its allies. Either side's word makes an alliance."""
        named = (ally for other in self.sides if other.name == side for ally in other.allies)
        naming = (other.name for other in self.sides if side in other.allies)
        return frozenset((side, *named, *naming))

    def enemies(self, one: str, other: str) -> bool:
        return other not in self.friends(one)
