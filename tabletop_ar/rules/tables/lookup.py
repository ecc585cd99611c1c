"""A chart with a game's options applied: which column, arc and rows a unit uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tabletop_ar.rules.fields import words_in
from tabletop_ar.rules.outcomes import Source
from tabletop_ar.rules.tables import settings
from tabletop_ar.rules.tables.chart import Arc, Chart, Heading, Table, option_name
from tabletop_ar.rules.tables.conditions import Traits, changed
from tabletop_ar.table.pieces import Unit


@dataclass(frozen=True)
class TerrainTests:
    """When a table is used."""

    through: tuple[str, ...]
    depth: float
    both_inside: bool
    inside: tuple[str, ...]
    behind: tuple[str, ...]
    screened_by: tuple[str, ...]


@dataclass(frozen=True)
class Profile:
    """How one mix of type and statuses observes, and is observed."""

    column: int
    arc: Arc | None
    either_side: float
    outside: float
    observer_notes: tuple[str, ...]
    rows: tuple[Heading, ...]
    target_notes: tuple[tuple[str, ...], ...]
    """Like `rows`, for each table."""


class Lookup:
    """Finds a unit's column, arc and rows in a chart, under one game's options."""

    def __init__(self, chart: Chart, options: Mapping[str, Any]) -> None:
        self.chart, self.options = chart, options
        self.tests = tuple(self._tests(table) for table in chart.tables)
        self.centres: bool = options["range_from"] == "centres"
        self.blocked_by = words_in(options["blocked_by"])
        self.blocked_unless_inside = words_in(options["blocked_unless_inside"])
        self.covers = np.array([table.cover for table in chart.tables], np.int8)
        self._altered = [option.name for option in chart.options if options[option.name] != option.default]
        self._profiles: dict[tuple[str, frozenset[str]], Profile] = {}

    def profile(self, kind: str, statuses: frozenset[str] = frozenset()) -> Profile:
        if (kind, statuses) not in self._profiles:
            self._profiles[kind, statuses] = self._profile(kind, statuses)
        return self._profiles[kind, statuses]

    def has(self, unit: Unit, section: str) -> bool:
        """Whether the unit has the status that a section of the file sets."""
        return self.chart.status_for.get(section) in unit.status

    def source(self, house: bool, prefix: str) -> Source:
        """Whether a step rests on a printed rule or a house ruling. A changed option makes it ours."""
        altered = self._altered and any(name.startswith(option_name(prefix)) for name in self._altered)
        return "house" if house or altered else "rule"

    def _tests(self, table: Table) -> TerrainTests:
        values = [self.options.get(option_name(table.name, key.name), key.default) for key in settings.TABLE]
        through, depth, both_inside, *others = values
        return TerrainTests(words_in(through), depth, both_inside, *map(words_in, others))

    def _profile(self, kind: str, statuses: frozenset[str]) -> Profile:
        chart = self.chart
        # A type that only an add-on knows has no row, so it takes the first type's.
        traits = statuses.difference(chart.types) | {kind if kind in chart.types else chart.types[0]}
        observer, observer_notes = self._ruled(traits, None)
        arc = next((arc for arc in chart.arcs if arc.when.fits(observer)), None)
        targets = [self._ruled(traits, table) for table in chart.tables]
        return Profile(
            _first(chart.columns, observer),
            arc,
            self.options[option_name(arc.name, "either_side")] if arc else 180.0,
            self.options[option_name(arc.name, "outside")] if arc else np.inf,
            observer_notes,
            tuple(
                t.rows[_first(t.rows, target)] for t, (target, _) in zip(chart.tables, targets, strict=True)
            ),
            tuple(notes for _, notes in targets),
        )

    def _ruled(self, traits: Traits, table: Table | None) -> tuple[Traits, tuple[str, ...]]:
        """What a unit counts as: as a target on a table, or with none as an observer."""
        notes = []
        for ruling in self.chart.rulings:
            here = ruling.for_observer if table is None else not ruling.for_observer
            here &= table is None or not ruling.tables or table.name in ruling.tables
            if here and self.options.get(ruling.option, True) and ruling.when.fits(traits):
                before, traits = traits, changed(traits, ruling.change, self.chart.types)
                if traits != before:
                    notes.append(ruling.note)
        return traits, tuple(notes)


def _first(headings: Sequence[Heading], traits: Traits) -> int:
    return next(index for index, heading in enumerate(headings) if heading.when.fits(traits))
