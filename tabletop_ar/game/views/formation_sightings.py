"""Verdicts between groups of models, summed up from the verdicts on their pairs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tabletop_ar.game.views.sightings import Sighting, Sightings
from tabletop_ar.rules.outcomes import COVER, WOODS
from tabletop_ar.table.detachments import Formation, Formations
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags


@dataclass(frozen=True)
class Party:
    """One end of a summed verdict: some or all of a detachment's models, or a unit that is in none."""

    name: str
    side: str
    ids: tuple[str, ...]

    @classmethod
    def of(cls, whole: Formation | Unit) -> "Party":
        return cls(whole.name, whole.side, whole.ids if isinstance(whole, Formation) else (whole.id,))


class GroupSighting:
    """What one party sees of another."""

    def __init__(self, sightings: Sightings, observer: Party, target: Party) -> None:
        self.observer, self.target, self._sightings = observer, target, sightings
        self._rows, self._columns = sightings.rows_of(observer.ids), sightings.rows_of(target.ids)
        self._block = (np.array(self._rows, np.intp)[:, None], np.array(self._columns, np.intp))
        self._ruled, self._seen = sightings.ruled[self._block], sightings.seen[self._block]

    @property
    def has_verdicts(self) -> bool:
        return bool(self._ruled.any())

    @property
    def strength(self) -> int:
        """How many of the observer's models are placed to look."""
        return int(self._ruled.any(axis=1).sum())

    @cached_property
    def observers(self) -> int:
        """How many of the observer's models see any of the target's."""
        return int(self._seen.any(axis=1).sum())

    @cached_property
    def targets(self) -> int:
        """How many of the target's models are seen."""
        return int(self._seen.any(axis=0).sum())

    @property
    def in_cover(self) -> int:
        """How many of the models that are seen have cover from all who see them."""
        return self.targets - int((self._seen & ~self._covered).any(axis=0).sum())

    @cached_property
    def nearest(self) -> Sighting:
        """The nearest pair that sees, or if none does the nearest of all. It needs `has_verdicts`."""
        ranges = self._sightings.known_ranges[self._block]
        best = np.where(self._seen if self.observers else self._ruled, ranges, np.inf).argmin()
        row, column = divmod(int(best), ranges.shape[1])
        return self._sightings.at(self._rows[row], self._columns[column])

    @cached_property
    def close_calls(self) -> list[Sighting]:
        """The close calls whose answer could change how many see, are seen or have cover."""
        close = self._sightings.close[self._block]
        sure, bare = self._seen & ~close, ~self._covered
        blocked = self._sightings.cover[self._block] > WOODS
        settled = sure.any(axis=1)[:, None] & sure.any(axis=0) & ((sure & bare).any(axis=0) | ~bare | blocked)
        return list(self._where(close & ~settled))

    def pairs(self, seen_only: bool = False) -> list[Sighting]:
        """The verdicts behind the sum."""
        return list(self._where(self._seen if seen_only else self._ruled))

    @cached_property
    def _covered(self) -> Flags:
        cover = self._sightings.cover[self._block]
        return np.asarray((cover == COVER) | (cover == WOODS))

    def _where(self, flags: Flags) -> Iterator[Sighting]:
        return (self._sightings.at(self._rows[a], self._columns[b]) for a, b in np.argwhere(flags).tolist())


def parties_of(formations: Formations, units: Iterable[Unit], fewest: int = 2) -> list[Party]:
    """Sort units into parties by their own detachments. Fewer than `fewest` of one are a party each."""
    groups: dict[object, list[Unit]] = {}
    for unit in units:
        groups.setdefault(formations.of(unit.id) or unit.id, []).append(unit)
    parties = []
    for key, members in groups.items():
        if isinstance(key, Formation) and len(members) >= fewest:
            parties.append(Party(key.name, key.side, tuple(unit.id for unit in members)))
        else:
            parties += map(Party.of, members)
    return parties


def between(
    sightings: Sightings, observers: Sequence[Party], targets: Sequence[Party]
) -> list[GroupSighting]:
    """What each of some parties sees of each of the others, where there are any verdicts."""
    sums = (GroupSighting(sightings, a, b) for a in observers for b in targets if a.side != b.side)
    return [each for each in sums if each.has_verdicts]


def facing(
    sightings: Sightings, near: Sequence[Party], far: Sequence[Party]
) -> Iterator[tuple[GroupSighting, GroupSighting]]:
    """The sums out and back between each two parties in sight or in doubt, unless both are single models."""
    if not (near and far):
        return
    ones, others = (_membership(sightings, parties) for parties in (near, far))
    live = (sightings.seen | sightings.close).astype(np.float32)
    met: set[frozenset[Party]] = set()
    for row, column in np.argwhere(ones @ (live + live.T) @ others.T).tolist():
        one, other = near[row], far[column]
        if (one.ids[1:] or other.ids[1:]) and (ends := frozenset((one, other))) not in met:
            met.add(ends)
            yield GroupSighting(sightings, one, other), GroupSighting(sightings, other, one)


def _membership(sightings: Sightings, parties: Sequence[Party]) -> NDArray[np.float32]:
    table = np.zeros((len(parties), len(sightings.units)), np.float32)
    for row, party in enumerate(parties):
        table[row, sightings.rows_of(party.ids)] = 1
    return table
