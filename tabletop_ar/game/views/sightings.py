"""Verdicts one pair at a time, for lists, overlays and JSON."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from propcache.api import cached_property

from tabletop_ar.game.state.verdict_table import VerdictTable
from tabletop_ar.rules.outcomes import COVERS
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Floats, Indices

Estimate = Callable[[Unit, Unit, float], float | None]
_NEVER_LENGTHS = ("modifier", "visible", "fire")
_BY_TRUE_BAND = ("weapon", "to_hit", "to_hit_modifier", "chance")


@dataclass(frozen=True, slots=True)
class Sighting:
    """The verdict on one observer and one target."""

    observer: Unit
    target: Unit
    range: float | None
    """None for a viewer that may not measure."""
    spotted: bool
    cover: str
    close_call: bool
    overruled: bool
    estimated: bool
    """`range` is what a side believes, not the truth."""
    details: Mapping[str, Any]

    @property
    def nearest_first(self) -> float:
        """A key for sorting. Where ranges are withheld it is the same for all."""
        return self.range or 0.0

    @property
    def stale(self) -> bool:
        return self.observer.stale or self.target.stale


class Sightings:
    """A verdict for each ordered pair of enemies. There can be 20,000, so each is made on demand."""

    def __init__(
        self,
        table: VerdictTable,
        calls: Collection[tuple[str, str]],
        estimate: Estimate | None = None,
        unknown_statuses: Collection[str] = (),
    ) -> None:
        """`unknown_statuses` holds the targets whose statuses the viewer does not know."""
        self.board, self._may_measure = table.situation.board, table.situation.may_measure
        self.units = self.board.standing
        self.unknown_statuses = unknown_statuses
        self._table, self._calls, self._estimate = table, calls, estimate
        # A system's own details are often lengths in another form: squares, sticks or a range band.
        self._details = {
            name: values
            for name, values in table.verdicts.details.items()
            if self._may_measure or name in _NEVER_LENGTHS
        }
        self._rows = {unit.id: row for row, unit in enumerate(self.units)}
        known = np.array([unit.id not in unknown_statuses for unit in self.units], bool)
        self.seen = table.ruled & table.verdicts.spotted & known
        self.close = table.ruled & table.verdicts.close_call & known & self._may_measure
        self.ruled, self.cover = table.ruled, table.verdicts.cover
        """With `seen` and `close`: square arrays by observer and target, in the order of `units`."""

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
        """The ids of the targets that anyone spots, less hidden units that could only be shelled blind."""
        in_the_open = np.array([not unit.hidden for unit in self.units], bool)
        return self._targets(self.seen & (self._table.verdicts.in_sight | in_the_open))

    @cached_property
    def doubtful_targets(self) -> frozenset[str]:
        """The targets for which nothing but a close call decides whether anyone spots them."""
        return self._targets(self.close) - self._targets(self.seen & ~self.close)

    @cached_property
    def known_ranges(self) -> Floats:
        """Every pair's range as the viewer believes it. All are nought for one that may not measure."""
        true = self._table.verdicts.range
        ranges = true.copy() if self._may_measure else np.zeros_like(true)
        if self._estimate:
            for row, column in np.argwhere(self.ruled).tolist():
                believed = self._estimate(self.units[row], self.units[column], float(true[row, column]))
                ranges[row, column] = ranges[row, column] if believed is None else believed
        return ranges

    def rows_of(self, units: Iterable[str]) -> list[int]:
        """The indices in `units` of those of these ids that are there."""
        return [self._rows[key] for key in units if key in self._rows]

    def get(self, observer: str, target: str) -> Sighting | None:
        """The verdict on a pair of ids, or None if they have none."""
        row, column = self._rows.get(observer), self._rows.get(target)
        if row is None or column is None or not self._table.ruled[row, column]:
            return None
        return self.at(row, column)

    def by(self, observer: str) -> list[Sighting]:
        """A unit's verdicts on its enemies; for a Blind, those of its units."""
        return [found for key in self._meant(observer) for u in self.units if (found := self.get(key, u.id))]

    def of(self, target: str) -> list[Sighting]:
        """Its enemies' verdicts on a unit; for a Blind, on its units."""
        return [found for key in self._meant(target) for u in self.units if (found := self.get(u.id, key))]

    def shown_as(self, unit: str) -> str:
        """The id of the Blind that holds a unit, or else the unit's own."""
        return next((blind.id for blind in self.board.units if unit in blind.holds), unit)

    def successful(
        self, touching: Iterable[str] | None = None, without: Iterable[str] = ()
    ) -> Iterator[Sighting]:
        """The pairs in which the observer spots the target: those with an end in `touching`, if given."""
        wanted, allowed = np.full(len(self.units), touching is None), np.ones(len(self.units), bool)
        wanted[self.rows_of(touching or ())], allowed[self.rows_of(without)] = True, False
        return self._where(self.seen & (wanted[:, None] | wanted) & allowed[:, None] & allowed)

    def close_calls(self) -> Iterator[Sighting]:
        return self._where(self.close)

    def _meant(self, key: str) -> tuple[str, ...]:
        return (key, *self.board.by_id[key].holds) if key in self.board.by_id else ()

    def _targets(self, pairs: Flags) -> frozenset[str]:
        return frozenset(self.units[column].id for column in np.flatnonzero(pairs.any(axis=0)))

    def _where(self, pairs: Flags) -> Iterator[Sighting]:
        return (self.at(row, column) for row, column in np.argwhere(pairs).tolist())

    def at(self, row: int, column: int) -> Sighting:
        """The verdict on a pair of indices into `units`."""
        observer, target, verdicts = self.units[row], self.units[column], self._table.verdicts
        true_range = float(verdicts.range[row, column])
        believed = self._estimate(observer, target, true_range) if self._estimate else None
        known = target.id not in self.unknown_statuses
        details = self._details if known else {}
        if believed is not None:
            details = {name: values for name, values in details.items() if name not in _BY_TRUE_BAND}
        return Sighting(
            observer,
            target,
            believed if believed is not None else true_range if self._may_measure else None,
            bool(self.seen[row, column]),
            COVERS[verdicts.cover[row, column]],
            bool(self.close[row, column]) and believed is None,
            known and (observer.id, target.id) in self._calls,
            believed is not None,
            {name: values.item(row, column) for name, values in details.items()},
        )
