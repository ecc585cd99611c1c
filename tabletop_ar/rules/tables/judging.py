"""The verdicts of a table-driven system, for many pairs at once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tabletop_ar.rules.outcomes import BLOCKED, Verdicts
from tabletop_ar.rules.tables import lanes
from tabletop_ar.rules.tables.lookup import Lookup, TerrainTests
from tabletop_ar.rules.tables.search_key import search_of
from tabletop_ar.rules.tables.settings import LONGEST
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import SightLines
from tabletop_ar.table.stands import Stands


@dataclass(frozen=True)
class SpottingTerms:
    """How each verdict was reached. Explanations are read from this, so they cannot disagree with it."""

    contact: Flags
    blocked: Flags
    table: Indices
    entry: Floats
    in_arc: Flags
    limit: Floats
    searching: Flags
    in_corridor: Flags
    in_lane: Flags
    counted: Floats
    """The range that is held against the table."""
    near_limit: Flags
    """Only the range is left to decide it, and narrowly."""
    face: Indices
    """The die that decided it, or nought."""
    spotted: Flags


def rolls_key(system: str, side: str = "") -> str:
    """The memory key for the rolls that a side may know of; with no side, for the referee's alone."""
    return f"{system}.rolls.{side}"


class Observation:
    """Judges spotting among some units, by a chart's tables, arcs and orders."""

    def __init__(
        self, lookup: Lookup, units: Sequence[Unit], terrain: Sequence[Terrain], memory: Mapping[str, Any]
    ) -> None:
        self.lookup, chart = lookup, lookup.chart
        sorts: dict[tuple[str, frozenset[str]], int] = {}
        self._sort = np.array([sorts.setdefault((u.type, u.status), len(sorts)) for u in units], np.intp)
        profiles = [lookup.profile(*sort) for sort in sorts]
        ranges = [[row.ranges for row in profile.rows] for profile in profiles]
        self._ranges = np.array(ranges, float).ravel()
        self._row = self._sort * len(chart.tables) * len(chart.columns)
        self._column = np.array([profile.column for profile in profiles], np.intp)[self._sort]
        self._either_side = np.radians([profile.either_side for profile in profiles])[self._sort]
        self._outside = np.array([profile.outside for profile in profiles])[self._sort]
        self._turret = np.radians([unit.turret for unit in units])
        self._faces = _faces(chart.name, units, memory) if lookup.options.get("roll_near_limit") else {}

        # Corridors, lanes and search points follow the units in one set of stands. Nought means none.
        marks: list[Unit] = []
        self._corridor, self._lane = np.zeros((2, len(units)), np.intp)
        reserve, searches = chart.status_for.get("reserve"), "search" in chart.order_names
        for index, unit in enumerate(units):
            if unit.pose and searches and (at := search_of(unit)) and not cannot_search(lookup, unit):
                self._corridor[index] = len(units) + len(marks)
                marks += [lanes.corridor(lookup, unit.pose, at), lanes.search_point(at)]
            if unit.pose and reserve in unit.status:
                self._lane[index] = len(units) + len(marks)
                marks.append(lanes.lane(lookup, unit.pose, LONGEST))
        self.stands = Stands((*units, *marks), terrain)

        self.searching: Flags = self._corridor > 0
        self._search_in_doubt = np.zeros(len(units), bool)
        if self.searching.any() and lookup.options["search_needs_sight"]:
            searchers = np.flatnonzero(self.searching)
            lines = self.lines_to_search_points(searchers)
            self.searching[searchers] = seen = self._sees_point(lines)
            self._search_in_doubt[searchers] = lines.close_calls(self._sees_point, seen)

    def lines_to_search_points(self, searchers: Indices) -> SightLines:
        return SightLines(self.stands, searchers, self._corridor[searchers] + 1)

    def verdicts(self, lines: SightLines) -> Verdicts:
        terms = self.terms_for(lines)
        close = lines.close_calls(lambda moved: self.terms_for(moved).spotted, terms.spotted)
        if self._search_in_doubt.any():
            close |= self.terms_for(lines, self.searching ^ self._search_in_doubt).spotted != terms.spotted
        return Verdicts(
            range=lines.range(self.lookup.centres),
            spotted=terms.spotted,
            cover=np.where(terms.blocked, np.int8(BLOCKED), self.lookup.covers[terms.table]),
            close_call=close,
            in_sight=terms.spotted,
            details={"limit": terms.limit},
        )

    def terms_for(self, lines: SightLines, searchers: Flags | None = None) -> SpottingTerms:
        """Every quantity that the verdicts on these lines rest on."""
        lookup, options, observers = self.lookup, self.lookup.options, lines.observers
        contact = lines.range() <= options["contact"] + SLACK
        blocked = self.blocked(lines) & ~contact
        table = np.full(len(observers), len(lookup.tests) - 1)
        for index in reversed(range(len(lookup.tests) - 1)):
            table[self._fits(lines, lookup.tests[index])] = index
        cell = self._row[lines.targets] + table * len(lookup.chart.columns) + self._column[observers]
        entry, in_arc = self._ranges[cell], self.in_arc(lines)
        cap = np.where(in_arc, np.inf, self._outside[observers])

        measured = counted = lines.range(lookup.centres)
        searching = (self.searching if searchers is None else searchers)[observers]
        in_corridor = self.in_corridor(lines, searching)
        in_lane = self.in_lane(lines)
        possible = ~blocked & in_lane
        if searching.any():
            counted = np.where(in_corridor, measured * options["search_factor"], measured)
            possible &= in_corridor | ~searching | (not options["search_only"])

        limit = np.minimum(entry, cap)
        within = (counted <= entry + SLACK) & (measured <= cap + SLACK)
        near_limit, face = np.zeros(len(observers), bool), np.zeros(len(observers), np.intp)
        if options.get("roll_near_limit"):
            share = np.maximum(counted / np.maximum(entry, SLACK), measured / np.maximum(cap, SLACK))
            near = np.abs(share - 1) * limit <= limit * options["roll_within"] / 100 + SLACK
            near_limit = possible & ~contact & (limit > 0) & near
            for index in np.flatnonzero(near_limit).tolist() if self._faces else ():
                face[index] = self._faces.get((int(observers[index]), int(lines.targets[index])), 0)
            within = np.where(face > 0, face >= options["roll_needs"], within)
        return SpottingTerms(
            contact=contact,
            blocked=blocked,
            table=table,
            entry=entry,
            in_arc=in_arc,
            limit=limit,
            searching=searching,
            in_corridor=in_corridor,
            in_lane=in_lane,
            counted=counted,
            near_limit=near_limit,
            face=face,
            spotted=contact | (possible & within),
        )

    def blocked(self, lines: SightLines) -> Flags:
        lookup = self.lookup
        return lines.blocked_by(lookup.blocked_by) | lines.blocked_by(lookup.blocked_unless_inside, "either")

    def too_deep(self, lines: SightLines, tests: TerrainTests) -> Flags:
        """Whether each line runs deep enough through terrain for this table to be used."""
        return lines.depth(tests.through) >= max(tests.depth - SLACK, SLACK)

    def off_turret(self, lines: SightLines, some: Indices) -> Floats:
        """The angle between each observer's turret and its target, in radians from 0 to π."""
        rays, observers = lines.rays, lines.observers[some]
        turret = np.radians(self.stands.heading[: len(self._turret)]) + self._turret
        cos, sin = np.cos(turret)[observers], np.sin(turret)[observers]
        along_x, along_y = rays.along_x[some], rays.along_y[some]
        return np.asarray(np.arctan2(np.abs(cos * along_y - sin * along_x), cos * along_x + sin * along_y))

    def in_arc(self, lines: SightLines) -> Flags:
        inside = (self._either_side >= np.pi)[lines.observers]
        some = np.flatnonzero(~inside)
        if len(some):
            spare = self._either_side[lines.observers[some]] - self.off_turret(lines, some)
            inside[some] = spare * lines.rays.length[some] + SLACK >= lines.lean * lines.aim_error[some]
        return inside

    def _fits(self, lines: SightLines, tests: TerrainTests) -> Flags:
        fits = self.too_deep(lines, tests) if tests.through else np.zeros(len(lines.targets), bool)
        if tests.both_inside:
            fits |= lines.share(tests.through)
        if tests.inside:
            fits |= self.stands.within(tests.inside, lines.lean)[lines.targets]
        if tests.behind:
            fits |= lines.covered_by(tests.behind)
        if tests.screened_by:
            fits |= lines.covered_by(tests.screened_by, "observer")
        return fits

    def _sees_point(self, lines: SightLines) -> Flags:
        seen = ~self.blocked(lines) & self.in_arc(lines)
        for tests in self.lookup.tests:
            if tests.depth:
                seen &= ~self.too_deep(lines, tests)
        return seen

    def in_corridor(self, lines: SightLines, searching: Flags) -> Flags:
        inside = np.zeros(len(searching), bool)
        if len(some := np.flatnonzero(searching)):
            corridors, targets = self._corridor[lines.observers[some]], lines.targets[some]
            any_part = self.lookup.options["search_any_part"]
            clear = (self.stands.clearances if any_part else self.stands.centre_clearances)(
                corridors, targets
            )
            inside[some] = clear + lines.lean * self.stands.error[targets] <= SLACK
        return inside

    def in_lane(self, lines: SightLines) -> Flags:
        inside = (self._lane == 0)[lines.observers]
        if len(some := np.flatnonzero(~inside)):
            clear = self.stands.clearances(self._lane[lines.observers[some]], lines.targets[some])
            inside[some] = clear + lines.lean * lines.aim_error[some] <= SLACK
        return np.asarray(inside)


def cannot_search(lookup: Lookup, unit: Unit) -> bool:
    """Whether a unit is moving, where only a stationary one may search."""
    return lookup.options["search_stationary_only"] and (
        lookup.has(unit, "movement") or lookup.has(unit, "reserve")
    )


def _faces(system: str, units: Sequence[Unit], memory: Mapping[str, Any]) -> dict[tuple[int, int], int]:
    index = {unit.id: number for number, unit in enumerate(units)}
    return {
        (index[observer], index[target]): face
        for key, rolls in memory.items()
        if key.startswith(rolls_key(system))
        for observer, target, face in rolls
        if observer in index and target in index
    }
