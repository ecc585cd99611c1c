"""`[sight]`: what blocks a line, Contact, true sight, and the cover that a target has."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from propcache.api import cached_property

from tabletop_ar.rules.fields import words_in
from tabletop_ar.rules.outcomes import Explanation, Step
from tabletop_ar.rules.sight_options import SIGHT_OPTIONS
from tabletop_ar.rules.tables.keys.reader import FileReader, length_key
from tabletop_ar.rules.tables.keys.values import flag_of
from tabletop_ar.rules.tables.part import Part
from tabletop_ar.rules.tables.sight.cover import Cover
from tabletop_ar.rules.tables.sight.observation import Observation, Pair, SightTest, Terms
from tabletop_ar.rules.tables.sight.terrain import ALWAYS, AT_DEPTH, NEVER, UNLESS_INSIDE, TerrainRules
from tabletop_ar.rules.terrain_steps import blocking_steps, on_top_steps
from tabletop_ar.rules.true_sight import TRUE_SIGHT_OPTIONS, TrueSight, obstacles_under
from tabletop_ar.rules.wording import RANGE_FROM, crossing_step, listed, names
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import Crossing, SightLine, SightLines
from tabletop_ar.table.true_sight.horizon import Obstacles

_LISTS = {ALWAYS: "blocked_by", UNLESS_INSIDE: "blocked_unless_inside", AT_DEPTH: "blocked_at_depth"}


@dataclass(frozen=True)
class Sight(Part):
    """What blocks sight. Every file has this part."""

    house: bool
    has_tables: bool

    @classmethod
    def read(cls, reader: FileReader) -> Self:
        section, has_tables = reader.top.section("sight"), reader.top.has("table")
        keys = (
            RANGE_FROM,
            length_key("contact", "Bases this close are in Contact, which always spots", 0.25),
            reader.terrain_key("blocked_by", "Terrain that blocks sight", "hill, smoke"),
            reader.terrain_key(
                "blocked_unless_inside", "Terrain that blocks unless either unit stands in it", "building"
            ),
            # Spotting tables say for themselves what a wood does.
            reader.terrain_key(
                "blocked_at_depth", "Terrain that blocks at the blocking depth", "" if has_tables else "woods"
            ),
            length_key("blocking_depth", "This much of that terrain, all added up, blocks a line", 2.0),
            *TRUE_SIGHT_OPTIONS,
            *SIGHT_OPTIONS,
        )
        reader.settings(section, "", keys)
        if terrain := reader.part(TerrainRules):
            for how, name in _LISTS.items():
                kinds = terrain.blocking(how, words_in(reader.options[name].default))
                reader.options[name] = replace(reader.options[name], default=", ".join(kinds))
        return cls(flag_of(section, "house"), has_tables)

    @cached_property
    def terrain(self) -> Obstacles:
        """The kinds that block the line between centres."""
        solid, unless_inside, thick = (words_in(self.game.options[name]) for name in _LISTS.values())
        return Obstacles(solid, unless_inside, thick, self.game.options["blocking_depth"])

    @cached_property
    def terrain_in_true_sight(self) -> Obstacles:
        """The same, with the walls: true sight finds just how much they hide."""
        plain, rules = self.terrain, self.game[TerrainRules]
        listed_kinds = {*plain.solid, *plain.solid_unless_inside, *plain.thick}
        walls = (w for w in rules.walls if w not in listed_kinds and rules.kinds[w].blocks != NEVER)
        return replace(plain, solid=(*plain.solid, *walls))

    def obstacles(self, units: Sequence[Unit]) -> Obstacles | None:
        return obstacles_under(self.game.options, self.terrain_in_true_sight, units)

    def blockers(self, line: SightLine) -> tuple[Crossing, ...]:
        """The terrain that blocks a line outright."""
        solid, unless_inside = self.terrain.solid, self.terrain.solid_unless_inside
        return line.blocking(*solid) + line.blocking(*unless_inside, unless_holding="either")

    def sight_test(self, observation: Observation) -> SightTest:
        return BlockingTest(observation, self)


class BlockingTest(SightTest):
    """Finds the pairs that are blocked or in Contact, and each target's cover."""

    def __init__(self, observation: Observation, sight: Sight) -> None:
        super().__init__(observation)
        self._sight, self._terrain = sight, sight.terrain
        self._by_centres = self.options["sight"] == "centres"
        self._shares: dict[tuple[bytes, bytes], TrueSight] = {}
        self.depths_that_count = [self._terrain.depth] if self._terrain.thick else []
        """Crossings are told precisely enough to be held against these. Other tests may add theirs."""

    def prepare(self) -> None:
        units, marks = self.observation.units, self.observation.stands.units[len(self.observation.units) :]
        # As hidden units, corridors and lanes are in nobody's way.
        self._obstacles = self._sight.obstacles((*units, *(replace(mark, hidden=True) for mark in marks)))

    def true_sight(self, lines: SightLines) -> TrueSight | None:
        """The shares seen. They allow for errors by themselves, so nudged lines share them."""
        if self._obstacles is None:
            return None
        if (key := (lines.observers.tobytes(), lines.targets.tobytes())) not in self._shares:
            self._shares[key] = TrueSight(lines, self._obstacles)
        return self._shares[key]

    def cover(self, terms: Terms) -> Cover:
        """Each target's cover."""
        shares = None if self._by_centres else self.true_sight(terms.lines)
        return terms.once("cover", lambda: Cover(self.game, terms.lines, self._obstacles, shares))

    def apply(self, terms: Terms) -> None:
        terms.contact = terms.lines.range() <= self.options["contact"] + SLACK
        terms.noted["cut"] = cut = self._is_cut(terms.lines)
        shares = self.true_sight(terms.lines)
        terms.blocked = (cut | shares.hidden if shares else cut) & ~terms.contact
        terms.screened_by = shares.screened_by if shares else None

    def hides_point(self, lines: SightLines) -> Flags:
        shares = self.true_sight(lines)
        return self._is_cut(lines) | shares.hidden if shares else self._is_cut(lines)

    def close_calls(self, terms: Terms, close: Flags) -> Flags:
        if (shares := self.true_sight(terms.lines)) is None:
            return close
        in_range = (terms.counted <= terms.entry + SLACK) & (terms.measured <= terms.cap + SLACK)
        settled: Flags = terms.contact | terms.ruled_out | terms.noted["cut"]
        return close | (shares.close_call & in_range & ~settled)

    def shown_cover(self, terms: Terms) -> NDArray[np.int8]:
        return (self.cover(terms).grade > 0).astype(np.int8)

    def details(self, terms: Terms) -> Mapping[str, NDArray[Any]]:
        details: dict[str, NDArray[Any]] = {}
        if not self._by_centres and (shares := self.true_sight(terms.lines)):
            details["visible"] = shares.visible
        if not self._sight.has_tables:
            details["cover_grade"] = np.where(terms.blocked, "none", self.cover(terms).names)
        return details

    def opening(self, pair: Pair) -> Explanation:
        terms, index, shares = pair.terms, pair.index, self.true_sight(pair.terms.lines)
        blocked, cut = bool(terms.blocked[index]), None
        if shares and not terms.noted["cut"][index] and (shares.hidden[index] or not self._by_centres):
            steps, cut = list(shares.steps(index)), shares.cut(index) if blocked else None
        else:
            steps = [crossing_step(self.situation, pair.line, *self.depths_that_count, blocked=blocked)]
            steps += on_top_steps(terms.lines, index)
            if blocked:
                why = self._why_cut(pair)
                steps, cut = [*steps, *why.steps], why.cut
        if terms.contact[index]:
            near = self.situation.length(self.options["contact"], 2)
            text = f"Bases within {near} are in Contact, which always spots."
            steps.append(Step(self.game.source(self._sight.house, "contact"), text))
        return Explanation(tuple(steps), cut)

    def steps(self, pair: Pair) -> Iterator[Step]:
        if not self._sight.has_tables:
            yield from self.cover(pair.terms).steps(self.situation, pair)

    def doubts(self, terms: Terms) -> Mapping[str, Flags]:
        doubts = {}
        if shares := self.true_sight(terms.lines):
            doubts["whether any of the target shows"] = shares.close_call
        if self._by_centres and self._terrain.thick:
            doubts[f"the depth of {listed(self._terrain.thick)}"] = terms.lines.wavers(self._is_too_deep)
        return doubts

    def _is_cut(self, lines: SightLines) -> Flags:
        """Whether the line between centres is blocked, under rules in which that matters."""
        if not self._by_centres:
            return np.zeros(len(lines.targets), bool)
        terrain = self._terrain
        cut = lines.blocked_by(terrain.solid) | lines.blocked_by(terrain.solid_unless_inside, "either")
        return cut | self._is_too_deep(lines) if terrain.thick else cut

    def _is_too_deep(self, lines: SightLines) -> Flags:
        return lines.depth(self._terrain.thick) >= max(self._terrain.depth - SLACK, SLACK)

    def _why_cut(self, pair: Pair) -> Explanation:
        line, source = pair.line, self.game.source(self._sight.house, "blocked")
        if solid := self._sight.blockers(line):
            steps = blocking_steps(pair.terms.lines, pair.index, line, solid)
            last = Step(source, f"The line is blocked by {names(solid)}.")
            return Explanation((*steps, last), line.cut(solid))
        thick, depth = line.through(*self._terrain.thick), self._terrain.depth
        amount = f"{self.situation.length(depth, 2)} or more of" if depth else "Any"
        text = f"{amount} {listed(crossing.kind for crossing in thick)} blocks the line."
        return Explanation((Step(source, text),), line.cut(thick, depth))
