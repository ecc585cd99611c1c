"""Puts the verdicts of a table-driven system into words."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from propcache.api import cached_property

from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.rules.outcomes import Explanation, Step
from tabletop_ar.rules.tables.chart import CONTACT
from tabletop_ar.rules.tables.judging import Observation
from tabletop_ar.rules.tables.obstructions import blockers, search_obstacles
from tabletop_ar.rules.terrain_steps import blocking_steps, on_top_steps, wall_steps
from tabletop_ar.rules.wording import (
    close_call_step,
    crossing_step,
    length_against,
    listed,
    names,
    range_step,
)
from tabletop_ar.table.pose import Flags
from tabletop_ar.table.sight import HEADING_ERROR, SightLines

_ARC, _LANE = "the side of the arc", "the side of the lane"


class Explainer:
    """Explains many pairs in turn. Its private methods speak of the pair that it has reached."""

    def __init__(
        self, system: BaseSystem, situation: Situation, observation: Observation, lines: SightLines
    ) -> None:
        self.system, self.situation, self.observation, self.lines = system, situation, observation, lines
        self.lookup = lookup = observation.lookup
        self.terms = observation.terms_for(lines)
        self.verdicts = observation.verdicts(lines)
        self.off_turret = np.degrees(observation.off_turret(lines, np.arange(len(lines.observers))))
        self.too_deep = [observation.too_deep(lines, tests) for tests in lookup.tests]
        self.sharing = [lines.share(tests.through) for tests in lookup.tests]
        self.obstacles = search_obstacles(lookup, situation, lines.stands.units)

    def explanations(self) -> Iterator[Explanation]:
        lines, units = self.lines, self.lines.stands.units
        for pair, line in enumerate(lines.in_full()):
            self.pair, self.line = pair, line
            self.observer, self.target = units[lines.observers[pair]], units[lines.targets[pair]]
            yield self._explanation()

    def _explanation(self) -> Explanation:
        lookup, terms, situation = self.lookup, self.terms, self.situation
        contact, limit = lookup.options["contact"], float(terms.limit[self.pair])
        steps = [
            range_step(self.system, situation, float(self.verdicts.range[self.pair]), limit, contact),
            crossing_step(
                situation,
                self.line,
                *(tests.depth for tests in lookup.tests),
                blocked=terms.blocked[self.pair],
            ),
            *on_top_steps(self.lines, self.pair),
        ]
        cut = None
        if terms.contact[self.pair]:
            text = f"Bases within {situation.length(contact, 2)} are in Contact, which always spots."
            steps += [Step(lookup.source(lookup.chart.sight_is_house, "contact"), text), self._verdict()]
        elif terms.blocked[self.pair]:
            solid = blockers(lookup, self.line)
            cut = self.line.cut(solid)
            steps += blocking_steps(self.lines, self.pair, self.line, solid)
            text = f"The line is blocked by {names(solid)}."
            steps += [Step(lookup.source(lookup.chart.sight_is_house, "blocked"), text), self._verdict()]
        else:
            steps += [*self._table(), *self._arc(), *self._orders(), *self._conclusion()]
        if self.verdicts.close_call[self.pair]:
            steps.append(self._close_call())
        return Explanation(tuple(steps), cut)

    @cached_property
    def _doubts(self) -> dict[str, Flags]:
        observation, lines, terms = self.observation, self.lines, self.terms
        ranges = self.verdicts.range
        misses = (
            terms.counted - terms.entry,
            ranges - terms.limit,
            lines.range() - self.lookup.options["contact"],
        )
        return {
            "the range": np.abs(misses).min(axis=0) <= lines.error,
            _ARC: lines.wavers(observation.in_arc),
            "the side of the corridor": lines.wavers(
                partial(observation.in_corridor, searching=terms.searching)
            ),
            _LANE: lines.wavers(observation.in_lane),
            **{
                f"the depth of {listed(tests.through)}": lines.wavers(
                    partial(observation.too_deep, tests=tests)
                )
                for tests in self.lookup.tests
                if tests.depth
            },
        }

    def _close_call(self) -> Step:
        checks = (check for check, doubtful in self._doubts.items() if doubtful[self.pair])
        step = close_call_step(self.situation, self.lines, self.pair, *checks)
        if self.observer.error and (self._doubts[_ARC][self.pair] or self._doubts[_LANE][self.pair]):
            return Step(step.source, f"{step.text} A heading is good to ±{HEADING_ERROR:g}°.")
        return step

    def _verdict(self, because: str = "") -> Step:
        spots = "spots" if self.terms.spotted[self.pair] else "does not spot"
        return Step("rule", f"{because}{self.observer.name} {spots} {self.target.name}.")

    def _reach(self, inches: float) -> str:
        if inches == CONTACT:
            return "Contact"
        in_game = self.system.game_range(inches)
        return self.situation.length(inches, 2) + (f" ({in_game})" if in_game else "")

    def _table(self) -> Iterator[Step]:
        lookup, index = self.lookup, int(self.terms.table[self.pair])
        table = lookup.chart.tables[index]
        if any("wall" in tests.behind + tests.screened_by for tests in lookup.tests[: index + 1]):
            yield from wall_steps(self.situation, self.lines, self.pair, self.line)
        if reason := self._reason_for_table(index):
            yield Step(lookup.source(table.house, table.name), f'{reason}, so the table is "{table.title}".')
        watching = lookup.profile(self.observer.type, self.observer.status)
        watched = lookup.profile(self.target.type, self.target.status)
        yield from (Step("house", note) for note in watching.observer_notes + watched.target_notes[index])
        heading = lookup.chart.columns[watching.column].name
        column = f', column "{heading}"' if heading else ""
        entry = self._reach(float(self.terms.entry[self.pair]))
        yield Step("rule", f'Table "{table.title}", row "{watched.rows[index].name}"{column}: {entry}.')

    def _reason_for_table(self, index: int) -> str:
        tests, line = self.lookup.tests[index], self.line
        if tests.through and self.too_deep[index][self.pair]:
            depth = f"{self.situation.length(tests.depth, 2)} or more of " if tests.depth else ""
            return f"The line runs through {depth}{listed(tests.through)}"
        if tests.both_inside and self.sharing[index][self.pair]:
            return f"Both stand in {self._holding(tests.through)}"
        if holding := self._holding(tests.inside):
            return f"{self.target.name} stands in {holding}"
        screens = line.covering(*tests.behind) + line.covering(*tests.screened_by, unless_holding="observer")
        return f"{self.target.name} is behind {names(screens)}" if screens else ""

    def _holding(self, kinds: tuple[str, ...]) -> str:
        return listed(
            piece.name
            for piece in self.observation.stands.pieces_holding(int(self.lines.targets[self.pair]), kinds)
        )

    def _arc(self) -> Iterator[Step]:
        profile = self.lookup.profile(self.observer.type, self.observer.status)
        if profile.arc is None:
            return
        off = float(self.off_turret[self.pair])
        shown = f"{off:.1f}" if abs(off - profile.either_side) < 1 else f"{off:.0f}"
        where = f"{self.target.name} is {shown}° off the way that {self.observer.name} is looking"
        arc = f"the {profile.arc.name} arc of {profile.either_side:g}° either side"
        if self.terms.in_arc[self.pair]:
            yield Step("measurement", f"{where}, inside {arc}.")
            return
        yield Step("measurement", f"{where}, outside {arc}.")
        text = f"Outside the arc, the limit is the lesser of the entry and {self._reach(profile.outside)}."
        yield Step(self.lookup.source(profile.arc.house, profile.arc.name), text)

    def _orders(self) -> Iterator[Step]:
        lookup, terms, situation = self.lookup, self.terms, self.situation
        observer, target, orders = self.observer.name, self.target.name, lookup.chart.order_names
        if terms.in_corridor[self.pair]:
            counted = length_against(
                situation, float(terms.counted[self.pair]), float(terms.entry[self.pair])
            )
            text = f"{target} is in the corridor of {observer}'s {orders['search']}, so the range counts as"
            yield Step(lookup.source(False, "search"), f"{text} {counted}.")
            if not terms.in_arc[self.pair]:
                yield Step("house", "The limit outside the arc is held against the true range.")
        elif terms.searching[self.pair] and lookup.options["search_only"]:
            text = f"{target} is outside the corridor of {observer}'s {orders['search']}"
            yield Step("house", f"{text}, and a searcher sees nothing else but by Contact.")
        elif reason := self.obstacles.get(self.observer.id):
            yield Step("house", f"{observer} observes normally, with no {orders['search']}: {reason}.")
        if lookup.has(self.observer, "reserve"):
            lane = situation.length(lookup.options["reserve_lane"], 2)
            text = f"Using {orders['reserve']}, {observer} sees only {lane} either side of the line ahead"
            yield Step(
                "house", f"{text}; {target} is {'inside' if terms.in_lane[self.pair] else 'outside'} that."
            )

    def _conclusion(self) -> Iterator[Step]:
        terms, options = self.terms, self.lookup.options
        entry, limit = float(terms.entry[self.pair]), float(terms.limit[self.pair])
        looking_elsewhere = (
            terms.searching[self.pair] and options["search_only"] and not terms.in_corridor[self.pair]
        )
        if looking_elsewhere or not terms.in_lane[self.pair]:
            yield self._verdict()
        elif limit == CONTACT:
            text = f"Contact means bases within {self.situation.length(options['contact'], 2)}."
            yield Step(self.lookup.source(self.lookup.chart.sight_is_house, "contact"), text)
            yield self._verdict()
        elif terms.face[self.pair]:
            yield Step("house", f"Within {options['roll_within']:g}% of the limit, a die decides.")
            yield Step("roll", f"It showed {terms.face[self.pair]}, needing {options['roll_needs']} or more.")
            yield self._verdict()
        else:
            if terms.near_limit[self.pair]:
                yield Step("house", "This is near the limit, so a die decides when the units next observe.")
            counted = float(terms.counted[self.pair])
            if limit < entry and (terms.spotted[self.pair] or counted <= entry):
                counted = float(self.verdicts.range[self.pair])
            shown = length_against(self.situation, counted, limit)
            side = "within" if terms.spotted[self.pair] else "beyond"
            yield self._verdict(f"{shown} is {side} {self.situation.length(limit, 2)}: ")
