"""Verdicts one pair at a time, for lists, overlays and JSON."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from propcache.api import cached_property

from tabletop_ar.game.state.verdict_table import VerdictTable
from tabletop_ar.rules.outcomes import COVERS
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Indices

Estimate = Callable[[Unit, Unit, float], float | None]


@dataclass(frozen=True, slots=True)
class Sighting:
    observer: Unit
    target: Unit
    range: float
    spotted: bool
    cover: str
    close_call: bool
    overruled: bool
    estimated: bool
    """`range` is what a side believes, not the truth."""
    details: Mapping[str, Any]

    @property
    def stale(self) -> bool:
        return self.observer.stale or self.target.stale


class Sightings:
    """One for each ordered pair of enemies. There can be 20,000, so each is made only when asked for."""

    def __init__(
        self,
        table: VerdictTable,
        calls: Collection[tuple[str, str]],
        estimate: Estimate | None = None,
        unread: Collection[str] = (),
    ) -> None:
        """`unread` holds the targets whose statuses the viewer does not know."""
        self.units = table.situation.board.standing
        self.unread = unread
        self._table, self._calls, self._estimate = table, calls, estimate
        self._rows = {unit.id: row for row, unit in enumerate(self.units)}
        known = np.array([unit.id not in unread for unit in self.units], bool)
        self._spotted = table.ruled & table.verdicts.spotted & known
        self._close = table.ruled & table.verdicts.close_call & known

    def __len__(self) -> int:
        return int(self._table.ruled.sum())

    def __iter__(self) -> Iterator[Sighting]:
        return self._where(self._table.ruled)

    @property
    def pairs(self) -> tuple[Indices, Indices]:
        """Observers and targets as indices into `units`, in the order of iteration."""
        observers, targets = np.nonzero(self._table.ruled)
        return observers, targets

    @cached_property
    def spotted_targets(self) -> frozenset[str]:
        """A hidden unit that could only be shelled blind is not among them."""
        in_the_open = np.array([not unit.hidden for unit in self.units], bool)
        return self._targets(self._spotted & (self._table.verdicts.in_sight | in_the_open))

    @cached_property
    def doubtful_targets(self) -> frozenset[str]:
        """Those for which nothing but a close call decides whether anyone spots them."""
        return self._targets(self._close) - self._targets(self._spotted & ~self._close)

    def get(self, observer: str, target: str) -> Sighting | None:
        row, column = self._rows.get(observer), self._rows.get(target)
        if row is None or column is None or not self._table.ruled[row, column]:
            return None
        return self._sighting(row, column)

    def by(self, observer: str) -> list[Sighting]:
        return [found for unit in self.units if (found := self.get(observer, unit.id))]

    def of(self, target: str) -> list[Sighting]:
        return [found for unit in self.units if (found := self.get(unit.id, target))]

    def successful(self) -> Iterator[Sighting]:
        return self._where(self._spotted)

    def close_calls(self) -> Iterator[Sighting]:
        return self._where(self._close)

    def _targets(self, pairs: Flags) -> frozenset[str]:
        return frozenset(self.units[column].id for column in np.flatnonzero(pairs.any(axis=0)))

    def _where(self, pairs: Flags) -> Iterator[Sighting]:
        return (self._sighting(row, column) for row, column in np.argwhere(pairs).tolist())

    def _sighting(self, row: int, column: int) -> Sighting:
        observer, target, verdicts = self.units[row], self.units[column], self._table.verdicts
        true_range = float(verdicts.range[row, column])
        believed = self._estimate(observer, target, true_range) if self._estimate else None
        read = target.id not in self.unread
        return Sighting(
            observer,
            target,
            true_range if believed is None else believed,
            bool(self._spotted[row, column]),
            COVERS[verdicts.cover[row, column]],
            bool(self._close[row, column]) and believed is None,
            read and (observer.id, target.id) in self._calls,
            believed is not None,
            {name: values.item(row, column) for name, values in verdicts.details.items() if read},
        )
