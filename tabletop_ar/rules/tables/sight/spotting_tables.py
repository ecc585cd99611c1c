"""`[[table]]` and `columns`: how far each sort of observer spots each sort of target, by the ground."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.fields import words_in
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.rules.tables.keys.conditions import Traits
from tabletop_ar.rules.tables.keys.reader import FileReader, option_name
from tabletop_ar.rules.tables.keys.values import numbered
from tabletop_ar.rules.tables.part import Part
from tabletop_ar.rules.tables.sight.arcs import Arcs, reach_words, shows_rings
from tabletop_ar.rules.tables.sight.blocking import BlockingTest
from tabletop_ar.rules.tables.sight.observation import Observation, Pair, SightTest, Terms
from tabletop_ar.rules.tables.sight.rulings import Rulings
from tabletop_ar.rules.tables.sight.table_keys import Heading, Table, read_columns, read_table
from tabletop_ar.rules.tables.sight.terrain import TerrainRules
from tabletop_ar.rules.terrain_steps import wall_steps
from tabletop_ar.rules.wording import listed, names
from tabletop_ar.table.figures import Figure, Ring
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import SightLines


@dataclass(frozen=True)
class TerrainTests:
    """When a table is used."""

    through: tuple[str, ...]
    depth: float
    both_inside: bool
    inside: tuple[str, ...]
    behind: tuple[str, ...]
    screened_by: tuple[str, ...]

    def too_deep(self, lines: SightLines) -> Flags:
        return lines.depth(self.through) >= max(self.depth - SLACK, SLACK)

    def fit(self, lines: SightLines) -> Flags:
        fits = self.too_deep(lines) if self.through else np.zeros(len(lines.targets), bool)
        if self.both_inside:
            fits |= lines.share(self.through)
        if self.inside:
            fits |= lines.stands.within(self.inside, lines.lean)[lines.targets]
        if self.behind:
            fits |= lines.covered_by(self.behind)
        if self.screened_by:
            fits |= lines.covered_by(self.screened_by, "observer")
        return fits


@dataclass(frozen=True)
class Entries:
    """The column and the rows for one mix of type and statuses, with the rulings that chose them."""

    column: int
    observer_notes: tuple[str, ...]
    rows: tuple[Heading, ...]
    target_notes: tuple[tuple[str, ...], ...]
    """Like `rows`, for each table."""


@dataclass(frozen=True)
class SpottingTables(Part):
    """The tables of spotting ranges. Without them, a unit sees whatever nothing hides."""

    columns: tuple[Heading, ...]
    tables: tuple[Table, ...]

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        if not (reader.top.has("table") or reader.top.has("columns")):
            return None
        columns, sections = read_columns(reader), numbered(reader.top, "table", "table", required=True)
        tables = tuple(read_table(reader, one, len(columns), one is sections[-1]) for one in sections)
        reader.tables += (table.name for table in tables)
        return cls(columns, tables)

    @cached_property
    def tests(self) -> tuple[TerrainTests, ...]:
        """For each table, under this game's options."""
        return tuple(map(self._tests, self.tables))

    def entries(self, kind: str, statuses: Traits = frozenset()) -> Entries:
        if (kind, statuses) not in self._entries:
            rulings = self.game[Rulings]
            observer, observer_notes = rulings.counts_as(kind, statuses, None)
            targets = [(table, *rulings.counts_as(kind, statuses, table.name)) for table in self.tables]
            self._entries[kind, statuses] = Entries(
                _first(self.columns, observer),
                observer_notes,
                tuple(table.rows[_first(table.rows, traits)] for table, traits, _ in targets),
                tuple(notes for _, _, notes in targets),
            )
        return self._entries[kind, statuses]

    def sight_test(self, observation: Observation) -> SightTest:
        return TablesTest(observation, self)

    def figures(self, situation: Situation, selected: Unit | None) -> Iterator[Figure]:
        """How far the selected unit sees each type of unit that has no status, on the last table."""
        if not (selected and selected.pose and shows_rings(self.game, situation, selected)):
            return
        column, arcs = self.entries(selected.type, selected.status).column, self.game.part(Arcs)
        arc = arcs.arc_of(selected) if arcs else None
        heading, span = selected.pose.heading + selected.turret, 2 * arc.either_side if arc else 360.0
        by_range: dict[float, list[str]] = {}
        for kind in self.game.file.types:
            by_range.setdefault(self.entries(kind).rows[-1].ranges[column], []).append(kind)
        rings = [
            Ring(
                selected.pose.at,
                inches,
                "range",
                f"{listed(kinds)} {situation.length(inches)}",
                heading,
                span,
            )
            for inches, kinds in sorted(by_range.items())
            if inches
        ]
        if arc:
            furthest = max(row.ranges[column] for table in self.tables for row in table.rows)
            rings += arc.rings(situation, selected, furthest)
        yield from (ring if self.game.centres else ring.from_edge_of(selected) for ring in rings)

    @cached_property
    def _entries(self) -> dict[tuple[str, Traits], Entries]:
        return {}

    def _tests(self, table: Table) -> TerrainTests:
        def option(key: str, default: Any = "") -> Any:
            return self.game.options.get(option_name(table.name, key), default)

        return TerrainTests(
            words_in(option("through")),
            option("depth", 0.0),
            option("both_inside", False),
            *(words_in(option(key)) for key in ("inside", "behind", "screened_by")),
        )


class TablesTest(SightTest):
    """Finds each pair's table, and the range in it."""

    def __init__(self, observation: Observation, part: SpottingTables) -> None:
        super().__init__(observation)
        self._part, self._tests = part, part.tests
        sorts: dict[tuple[str, Traits], int] = {}
        sort = np.array(
            [sorts.setdefault((u.type, u.status), len(sorts)) for u in observation.units], np.intp
        )
        entries = [part.entries(*each) for each in sorts]
        self._ranges = np.array([[row.ranges for row in each.rows] for each in entries], float).ravel()
        self._row = sort * len(part.tables) * len(part.columns)
        self._column = np.array([each.column for each in entries], np.intp)[sort]

    def prepare(self) -> None:
        if blocking := self.observation.test(BlockingTest):
            blocking.depths_that_count += (tests.depth for tests in self._tests)

    def apply(self, terms: Terms) -> None:
        lines = terms.lines
        table = terms.noted["table"] = np.full(len(lines.observers), len(self._tests) - 1)
        for index in reversed(range(len(self._tests) - 1)):
            table[self._tests[index].fit(lines)] = index
        cell = self._row[lines.targets] + table * len(self._part.columns) + self._column[lines.observers]
        terms.entry = self._ranges[cell]

    def hides_point(self, lines: SightLines) -> Flags:
        hidden = np.zeros(len(lines.targets), bool)
        for tests in self._tests:
            if tests.depth:
                hidden |= tests.too_deep(lines)
        return hidden

    def shown_cover(self, terms: Terms) -> NDArray[np.int8]:
        return np.asarray(
            np.array([table.cover for table in self._part.tables], np.int8)[terms.noted["table"]]
        )

    def details(self, terms: Terms) -> Mapping[str, NDArray[Any]]:
        return {"limit": terms.limit}

    def doubts(self, terms: Terms) -> Mapping[str, Flags]:
        deep = (tests for tests in self._tests if tests.depth)
        return {f"the depth of {listed(tests.through)}": terms.lines.wavers(tests.too_deep) for tests in deep}

    def steps(self, pair: Pair) -> Iterator[Step]:
        part, index = self._part, int(pair.noted("table"))
        table = part.tables[index]
        screens = {kind for tests in self._tests[: index + 1] for kind in tests.behind + tests.screened_by}
        if walls := [kind for kind in self.game[TerrainRules].walls if kind in screens]:
            yield from wall_steps(self.situation, pair.terms.lines, pair.index, pair.line, walls)
        if reason := self._reason_for_table(pair, index):
            yield Step(
                self.game.source(table.house, table.name), f'{reason}, so the table is "{table.title}".'
            )
        watching = part.entries(pair.observer.type, pair.observer.status)
        watched = part.entries(pair.target.type, pair.target.status)
        yield from (Step("house", note) for note in watching.observer_notes + watched.target_notes[index])
        heading = part.columns[watching.column].name
        column = f', column "{heading}"' if heading else ""
        entry = reach_words(self.game, self.situation, float(pair.terms.entry[pair.index]))
        yield Step("rule", f'Table "{table.title}", row "{watched.rows[index].name}"{column}: {entry}.')

    def _reason_for_table(self, pair: Pair, index: int) -> str:
        tests, line, terms, lines = self._tests[index], pair.line, pair.terms, pair.terms.lines

        def holding(kinds: tuple[str, ...]) -> str:
            pieces = lines.stands.pieces_holding(int(lines.targets[pair.index]), kinds)
            return listed(piece.name for piece in pieces)

        if tests.through and terms.once(f"too deep {index}", partial(tests.too_deep, lines))[pair.index]:
            depth = f"{self.situation.length(tests.depth, 2)} or more of " if tests.depth else ""
            return f"The line runs through {depth}{listed(tests.through)}"
        if (
            tests.both_inside
            and terms.once(f"share {index}", partial(lines.share, tests.through))[pair.index]
        ):
            return f"Both stand in {holding(tests.through)}"
        if held := holding(tests.inside):
            return f"{pair.target.name} stands in {held}"
        screens = line.covering(*tests.behind) + line.covering(*tests.screened_by, unless_holding="observer")
        return f"{pair.target.name} is behind {names(screens)}" if screens else ""


def _first(headings: Sequence[Heading], traits: Traits) -> int:
    return next(index for index, heading in enumerate(headings) if heading.when.fits(traits))
