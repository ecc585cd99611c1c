"""Detachments: how a scenario declares them, and the formations that their models make in play."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
from propcache.api import cached_property

from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.ranges import SLACK, Bases


@dataclass(frozen=True)
class Detachment:
    """What a scenario says of a squad, platoon or company. Field names are stored: never rename them."""

    name: str
    part_of: str = ""
    coherency: float | None = None
    """Its models must form one chain, each within this of the next, edge to edge."""
    side: str = ""
    """Empty means every side that has a detachment of this name."""
    known_as: str = ""
    """The only name that its enemies are given."""


@dataclass(eq=False)
class Formation:
    """One side's detachment, with those of its models that a board holds. Only `Formations` fills one in."""

    name: str
    side: str
    declared: Detachment
    parent: "Formation | None" = field(default=None, repr=False)
    parts: list["Formation"] = field(default_factory=list)
    own_units: list[Unit] = field(default_factory=list)
    """Those that name it as their detachment."""
    units: list[Unit] = field(default_factory=list)
    """Its own, and those of its parts."""
    placed: list[Unit] = field(default_factory=list)
    """Those of `units` that are on the table, Blinds aside."""
    complete: bool = True
    """False if it may have more models than its board's viewer knows of."""

    @property
    def key(self) -> tuple[str, str]:
        """What tells it from the others, from one position to the next."""
        return (self.side, self.name.casefold())

    @cached_property
    def ids(self) -> tuple[str, ...]:
        return tuple(unit.id for unit in self.units)

    @cached_property
    def stragglers(self) -> tuple[Unit, ...]:
        """The models outside its largest chain. With no coherency there are none."""
        limit = self.declared.coherency
        return () if limit is None else outside_largest_chain(self.placed, limit)

    def upwards(self) -> Iterator["Formation"]:
        """This formation, then each that it is part of."""
        formation: Formation | None = self
        while formation:
            yield formation
            formation = formation.parent

    def downwards(self) -> Iterator["Formation"]:
        """This formation and all within it, each before its parts."""
        yield self
        for part in self.parts:
            yield from part.downwards()


class Formations:
    """All the formations of some units. One exists by being named, in any letter case, and has a model."""

    def __init__(
        self, units: Iterable[Unit], declared: Sequence[Detachment] = (), on_table: Collection[str] = ()
    ) -> None:
        self._declared = {(one.side, one.name.casefold()): one for one in declared}
        self._by_key: dict[tuple[str, str], Formation] = {}
        self._of_unit: dict[str, Formation] = {}
        for unit in units:
            if unit.detachment:
                own = self._of_unit[unit.id] = self._find_or_add(unit.side, unit.detachment)
                own.own_units.append(unit)
                for formation in own.upwards():
                    formation.units.append(unit)
                    if unit.id in on_table:
                        formation.placed.append(unit)

    def __iter__(self) -> Iterator[Formation]:
        """Each formation before its parts."""
        return (each for top in self.tops for each in top.downwards())

    def __len__(self) -> int:
        return len(self._by_key)

    @property
    def tops(self) -> list[Formation]:
        """Those that are part of no other."""
        return [formation for formation in self._by_key.values() if formation.parent is None]

    @cached_property
    def stragglers(self) -> frozenset[str]:
        """The ids of the models that are out of coherency in any formation."""
        return frozenset(unit.id for formation in self for unit in formation.stragglers)

    def of(self, unit: str) -> Formation | None:
        """The smallest formation that the unit with this id is in."""
        return self._of_unit.get(unit)

    def get(self, side: str, name: str) -> Formation | None:
        return self._by_key.get((side, name.casefold()))

    def called(self, name: str) -> list[Formation]:
        """The formations of this name, of which each side may have one. The side's name may go first."""
        name = name.casefold()
        found = [each for each in self if each.key[1] == name]
        return found or [each for each in self if f"{each.side} {each.name}".casefold() == name]

    def holding(self, units: Collection[str]) -> Formation | None:
        """The smallest formation that has all of these ids."""
        first = next((self.of(key) for key in units), None)
        return next((each for each in first.upwards() if {*units} <= {*each.ids}), None) if first else None

    def made_of(self, units: Collection[str]) -> Formation | None:
        """The smallest formation that has these ids and no others."""
        found = self.holding(units)
        return found if found and len(found.ids) == len({*units}) else None

    def _find_or_add(self, side: str, name: str) -> Formation:
        if found := self.get(side, name):
            return found
        plain = name.casefold()
        declared = self._declared.get((side, plain)) or self._declared.get(("", plain)) or Detachment(name)
        formation = self._by_key[side, plain] = Formation(declared.name, side, declared)
        parent = self._find_or_add(side, declared.part_of) if declared.part_of else None
        if parent and formation not in parent.upwards():
            formation.parent = parent
            parent.parts.append(formation)
        return formation


def outside_largest_chain(units: Sequence[Unit], limit: float) -> tuple[Unit, ...]:
    """The placed units that are not in the largest chain. Of equal chains, the first unit's counts."""
    count = len(units)
    if count < 2:
        return ()
    ones, others = np.triu_indices(count, 1)
    linked = np.zeros((count, count), bool)
    linked[ones, others] = linked[others, ones] = Bases(units).gaps(ones, others) <= limit + SLACK
    unvisited, largest = np.ones(count, bool), np.zeros(count, bool)
    while unvisited.sum() > largest.sum():
        chain = newest = np.arange(count) == unvisited.argmax()
        while newest.any():
            newest = linked[newest].any(axis=0) & ~chain
            chain = chain | newest
        unvisited &= ~chain
        largest = chain if chain.sum() > largest.sum() else largest
    return tuple(unit for unit, within in zip(units, largest, strict=True) if not within)
