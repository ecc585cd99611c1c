"""`[search]`: a unit watches one corridor closely, and nothing else."""

import copy
import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from tabletop_ar.rules.contract import Action, Arguments, Situation
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Notice, Outcome, Step, refusal
from tabletop_ar.rules.tables.keys.reader import FileReader, flag_key, length_key
from tabletop_ar.rules.tables.keys.values import text_of
from tabletop_ar.rules.tables.orders import watching
from tabletop_ar.rules.tables.orders.movement import MovingStatus
from tabletop_ar.rules.tables.orders.reserve import Reserve
from tabletop_ar.rules.tables.part import is_own, own_units
from tabletop_ar.rules.tables.sight.arcs import ArcTest
from tabletop_ar.rules.tables.sight.blocking import Sight
from tabletop_ar.rules.tables.sight.observation import (
    Observation,
    Pair,
    SightTest,
    Terms,
    with_those_in_the_way,
)
from tabletop_ar.rules.tables.sight.spotting_tables import SpottingTables
from tabletop_ar.rules.wording import length_against, names
from tabletop_ar.table.figures import Figure, Line, Tone
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Indices, Point, Pose
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import SightLine, SightLines

SEARCH_KEY = Field("search", "point", "The point that it searches this turn")
_KEYS = (
    length_key("width", "Of the search corridor", 2.0, house=False),
    length_key("length", "Of the search corridor, along the line to its point", 12.0, house=False),
    Field("factor", "number", "The share of the range that counts in the corridor", 0.5, least=0.01, most=1),
    flag_key("stationary_only", "A moving unit cannot search", True),
    flag_key("needs_sight", "The searcher must be able to see the point", True),
    flag_key("any_part", "Any part of a base in the corridor counts, and not only its centre", True),
    flag_key("only", "A searcher sees nothing outside the corridor but by Contact", True),
)


def search_of(unit: Unit) -> Point | None:
    at = unit.keys.get(SEARCH_KEY.name)
    return (at[0], at[1]) if at else None


def with_search(unit: Unit, at: Point | None) -> Unit:
    """The unit searching there, or with None, not searching."""
    if at == search_of(unit):
        return unit
    keys = {key: value for key, value in unit.keys.items() if key != SEARCH_KEY.name}
    return replace(unit, keys=keys | {SEARCH_KEY.name: at} if at else keys)


@dataclass(frozen=True)
class Search(watching.WatchOrder):
    """The search of a corridor about a point."""

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        if (section := reader.section("search")) is None:
            return None
        reader.settings(section, "search", _KEYS)
        return cls(text_of(section, "name", "") or "Search")

    def actions(self) -> Iterator[Action]:
        help = "Watch one corridor closely this turn, and nothing else"
        yield Action("location-search", self.name, help, (watching.UNIT, watching.POINT, watching.ALONE))

    def unit_fields(self) -> Iterator[Field]:
        yield SEARCH_KEY

    def without(self, unit: Unit) -> Unit:
        return with_search(unit, None)

    def give(self, situation: Situation, group: list[Unit], arguments: Arguments) -> Outcome:
        for part in self.game.parts:
            if isinstance(part, watching.WatchOrder) and part.implies_search:
                group = [part.without(unit) for unit in group]
        return self.at_point(situation, group, arguments["at"], self.name)

    def at_point(
        self,
        situation: Situation,
        group: list[Unit],
        at: Point,
        order: str,
        *first: Step,
        search: bool = True,
    ) -> Outcome:
        """Give an order that is aimed at a point, and with `search` set the units searching there."""
        options, length = self.game.options, situation.length
        place = f"({length(at[0])}, {length(at[1])})"
        if not situation.board.holds(at):
            return refusal(f"{place} is off the table. Choose a point on it.", "measurement")
        doing = f"will use {order} at {place}"
        if not search:
            return watching.order_given(group, doing)
        group = [with_search(unit, at) for unit in group]
        obstacles = self.obstacles(situation, group)
        failures = [
            f"{u.name} cannot make a {self.name} there: {obstacles[u.id]}."
            for u in group
            if u.id in obstacles
        ]
        if group[0].id in obstacles:
            return refusal(failures[0])
        size = f"{length(options['search_width'], 2)} by {length(options['search_length'], 2)}"
        counts = f"ranges count as {options['search_factor']:.0%} of the truth"
        effect = Step(self.game.source(False, "search"), f"In a corridor {size} about the point, {counts}.")
        steps = [*first, effect, *(Step("rule", text) for text in failures)]
        return watching.order_given([unit for unit in group if unit.id not in obstacles], doing, steps)

    def is_moving(self, unit: Unit) -> bool:
        """Whether a unit is moving, where only a stationary one may search."""
        moving = {part.status for part in (self.game.part(MovingStatus), self.game.part(Reserve)) if part}
        return self.game.options["search_stationary_only"] and not moving.isdisjoint(unit.status)

    def corridor(self, pose: Pose, at: Point) -> Unit:
        """The strip about a search point, along the line to it."""
        heading = pose.heading if at == pose.at else math.degrees(math.atan2(at[1] - pose.y, at[0] - pose.x))
        options = self.game.options
        return watching.strip(Pose(*at, heading), options["search_width"], options["search_length"])

    def obstacles(self, situation: Situation, units: Iterable[Unit]) -> dict[str, str]:
        """Why each unit's search does not take place, by id, as the end of a sentence."""
        searchers = [unit for unit in units if search_of(unit)]
        obstacles = {unit.id: "it is not stationary" for unit in searchers if self.is_moving(unit)}
        obstacles |= {unit.id: "it is not on the table" for unit in searchers if unit.pose is None}
        if not (able := [unit for unit in searchers if unit.id not in obstacles]):
            return obstacles
        observation = Observation(self.game, situation, with_those_in_the_way(self.game, situation, *able))
        if test := observation.test(SearchTest):
            failing = np.flatnonzero(~test.searching[: len(able)])
            lines, arcs = test.lines_to_points(failing), observation.test(ArcTest)
            in_arc = arcs.in_arc(lines) if arcs else np.ones(len(failing), bool)
            for index, line, inside in zip(failing.tolist(), lines.in_full(), in_arc, strict=True):
                obstacles[able[index].id] = f"the point is {self._hidden_by(situation, line, inside)}"
        return obstacles

    def sight_test(self, observation: Observation) -> SightTest:
        return SearchTest(observation, self)

    def notices(self, situation: Situation) -> Iterator[Notice]:
        own = own_units(situation)
        obstacles = self.obstacles(situation, own)
        for unit in own:
            if obstacle := obstacles.get(unit.id):
                text = f"{unit.name} cannot make its {self.name}: {obstacle}."
                yield Notice(text, unit.id, watching.cancel_choice(unit))

    def hides_range_rings(self, situation: Situation, unit: Unit) -> bool:
        searching = search_of(unit) and is_own(situation, unit) and not self.obstacles(situation, [unit])
        return bool(searching and self.game.options["search_only"])

    def figures(self, situation: Situation, selected: Unit | None) -> Iterator[Figure]:
        # A detachment's corridors nearly coincide, so one stands for all until a unit is selected.
        every = {(unit.side, search_of(unit)): unit for unit in situation.board.standing}.values()
        shown = [u for u in ([selected] if selected else every) if search_of(u) and is_own(situation, u)]
        obstacles = self.obstacles(situation, shown)
        for unit in shown:
            if unit.pose and (at := search_of(unit)):
                tone: Tone = "warning" if unit.id in obstacles else "allowed"
                yield watching.area_of(self.corridor(unit.pose, at), tone, "" if selected else self.name)
                if selected:
                    yield Line((unit.pose.at, at))

    def remarks(self, situation: Situation, unit: Unit) -> Iterator[str]:
        if (at := search_of(unit)) and is_own(situation, unit):
            yield f"{self.name} at ({situation.length(at[0])}, {situation.length(at[1])})"

    def _hidden_by(self, situation: Situation, line: SightLine, in_arc: bool) -> str:
        sight, tables = self.game[Sight], self.game.part(SpottingTables)
        if solid := sight.blockers(line):
            return f"hidden by {names(solid)}"
        if not in_arc:
            return "outside its arc"
        deep = (kind for tests in (tables.tests if tables else ()) if tests.depth for kind in tests.through)
        kinds = (*deep, *sight.terrain.thick)
        if crossed := line.through(*kinds):
            return f"behind {situation.length(line.depth(*kinds))} of {names(crossed)}"
        return "out of its sight"


class SearchTest(SightTest):
    """Shortens the ranges in a searcher's corridor, and rules out targets elsewhere."""

    def __init__(self, observation: Observation, part: Search) -> None:
        super().__init__(observation)
        self._part = part
        self._corridor = np.zeros(len(observation.units), np.intp)
        """Each unit's corridor among the stands, with its point next after it. Nought means none."""
        for index, unit in enumerate(observation.units):
            if unit.pose and (at := search_of(unit)) and not part.is_moving(unit):
                self._corridor[index] = observation.add_mark(part.corridor(unit.pose, at))
                # The point is as high as a unit stands, or a hilltop could not be searched from below.
                observation.add_mark(watching.strip(Pose(*at), 0.0, 0.0))
        self.searching: Flags = self._corridor > 0
        self._in_doubt = np.zeros(len(self._corridor), bool)

    def prepare(self) -> None:
        if self.searching.any() and self.options["search_needs_sight"]:
            searchers = np.flatnonzero(self.searching)
            lines = self.lines_to_points(searchers)
            self.searching[searchers] = seen = self._sees_point(lines)
            self._in_doubt[searchers] = lines.close_calls(self._sees_point, seen)

    def lines_to_points(self, searchers: Indices) -> SightLines:
        return self.observation.lines(searchers, self._corridor[searchers] + 1)

    def apply(self, terms: Terms) -> None:
        searching = self.searching[terms.lines.observers]
        inside = self._in_corridor(terms.lines, searching)
        terms.noted |= {"searching": searching, "in_corridor": inside}
        if searching.any():
            terms.counted = np.where(inside, terms.measured * self.options["search_factor"], terms.measured)
            terms.ruled_out |= searching & ~inside & self.options["search_only"]

    def close_calls(self, terms: Terms, close: Flags) -> Flags:
        if not self._in_doubt.any():
            return close
        otherwise = copy.copy(self)
        otherwise.searching = self.searching ^ self._in_doubt
        tests = [otherwise if test is self else test for test in self.observation.tests]
        return np.asarray(close | (self.observation.terms_for(terms.lines, tests).spotted != terms.spotted))

    def doubts(self, terms: Terms) -> Mapping[str, Flags]:
        in_corridor = partial(self._in_corridor, searching=terms.noted["searching"])
        return {"the side of the corridor": terms.lines.wavers(in_corridor)}

    def steps(self, pair: Pair) -> Iterator[Step]:
        terms, situation, order = pair.terms, self.situation, self._part.name
        observer, target = pair.observer.name, pair.target.name
        if pair.noted("in_corridor"):
            counted = length_against(situation, float(terms.counted[pair.index]), terms.entry[pair.index])
            text = f"{target} is in the corridor of {observer}'s {order}, so the range counts as {counted}."
            yield Step(self.game.source(False, "search"), text)
            if math.isfinite(terms.cap[pair.index]):
                yield Step("house", "The limit outside the arc is held against the true range.")
        elif pair.noted("searching") and self.options["search_only"]:
            text = f"{target} is outside the corridor of {observer}'s {order}"
            yield Step("house", f"{text}, and a searcher sees nothing else but by Contact.")
        elif search_of(pair.observer):
            obstacles = terms.once(
                "obstacles", partial(self._part.obstacles, situation, self.observation.units)
            )
            if reason := obstacles.get(pair.observer.id):
                yield Step("house", f"{observer} observes normally, with no {order}: {reason}.")

    def _sees_point(self, lines: SightLines) -> Flags:
        hidden = np.zeros(len(lines.targets), bool)
        for test in self.observation.tests:
            hidden |= test.hides_point(lines)
        return ~hidden

    def _in_corridor(self, lines: SightLines, searching: Flags) -> Flags:
        inside, stands = np.zeros(len(searching), bool), lines.stands
        if len(some := np.flatnonzero(searching)):
            corridors, targets = self._corridor[lines.observers[some]], lines.targets[some]
            clearances = stands.clearances if self.options["search_any_part"] else stands.centre_clearances
            inside[some] = clearances(corridors, targets) + lines.lean * stands.error[targets] <= SLACK
        return inside
