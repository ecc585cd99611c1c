"""`[[arc]]`: limits on the directions in which some units can observe."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from propcache.api import cached_property

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.rules.tables.keys.conditions import Condition, Traits
from tabletop_ar.rules.tables.keys.reader import FileReader, length_key, option_name
from tabletop_ar.rules.tables.keys.values import flag_of, numbered, text_of
from tabletop_ar.rules.tables.part import Part, RulesInPlay
from tabletop_ar.rules.tables.sight.blocking import Sight
from tabletop_ar.rules.tables.sight.explaining import ARC
from tabletop_ar.rules.tables.sight.observation import Observation, Pair, SightTest, Terms
from tabletop_ar.rules.tables.sight.rulings import Rulings
from tabletop_ar.table.figures import Figure, Ring
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import SightLines

_KEYS = (
    Field("either_side", "number", "Degrees from the turret that are in arc", 45.0, True, least=0, most=180),
    length_key("outside", "The furthest that it sees outside the arc", 0.0, house=False),
)


@dataclass(frozen=True)
class Arc:
    """One arc. Its figures are options, which `Arcs.arc_of` fills in."""

    name: str
    when: Condition
    house: bool
    either_side: float = 180.0
    outside: float = math.inf

    def rings(self, situation: Situation, unit: Unit, radius: float) -> Iterator[Ring]:
        """The arc out to a radius, and how far the unit sees outside it, both from its centre."""
        if unit.pose:
            heading, span = unit.pose.heading + unit.turret, 2 * self.either_side
            yield Ring(unit.pose.at, radius, "guide", f"{self.name} arc", heading, span)
            if self.outside:
                label = f"outside the arc {situation.length(self.outside)}"
                yield Ring(unit.pose.at, self.outside, "range", label, heading + 180, 360 - span)


@dataclass(frozen=True)
class Arcs(Part):
    """The file's arcs. A unit has the first that fits it."""

    arcs: tuple[Arc, ...]

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        arcs = []
        for section in numbered(reader.top, "arc", "arc"):
            reader.settings(section, name := text_of(section, "name"), _KEYS)
            arcs.append(Arc(name, reader.condition(section, "when"), flag_of(section, "house")))
        return cls(tuple(arcs)) if arcs else None

    def arc_of(self, unit: Unit) -> Arc | None:
        if (sort := (unit.type, unit.status)) not in self._found:
            traits, options = self.game[Rulings].counts_as(*sort, None)[0], self.game.options
            arc = next((arc for arc in self.arcs if arc.when.fits(traits)), None)
            self._found[sort] = arc and replace(
                arc,
                either_side=options[option_name(arc.name, "either_side")],
                outside=options[option_name(arc.name, "outside")],
            )
        return self._found[sort]

    def sight_test(self, observation: Observation) -> SightTest:
        return ArcTest(observation, self)

    def figures(self, situation: Situation, selected: Unit | None) -> Iterator[Figure]:
        """A selected unit's arc, as far as its weapons reach. Spotting tables draw it with their ranges."""
        game = self.game
        if not selected or game[Sight].has_tables or not shows_rings(game, situation, selected):
            return
        if arc := self.arc_of(selected):
            reach = max(
                (w.range for w in situation.weapons_of(selected)), default=min(situation.board.size) / 2
            )
            for ring in arc.rings(situation, selected, reach):
                yield ring if game.centres else ring.from_edge_of(selected)

    @cached_property
    def _found(self) -> dict[tuple[str, Traits], Arc | None]:
        return {}


class ArcTest(SightTest):
    """Caps the range of targets that are outside the observer's arc."""

    def __init__(self, observation: Observation, part: Arcs) -> None:
        super().__init__(observation)
        self._part, arcs = part, [part.arc_of(unit) for unit in observation.units]
        self._either_side = np.radians([arc.either_side if arc else 180.0 for arc in arcs])
        self._outside = np.array([arc.outside if arc else np.inf for arc in arcs])
        self._turret = np.radians([unit.turret for unit in observation.units])

    def in_arc(self, lines: SightLines) -> Flags:
        inside = (self._either_side >= np.pi)[lines.observers]
        if len(some := np.flatnonzero(~inside)):
            spare = self._either_side[lines.observers[some]] - self._off_turret(lines, some)
            inside[some] = spare * lines.rays.length[some] + SLACK >= lines.lean * lines.aim_error[some]
        return np.asarray(inside)

    def apply(self, terms: Terms) -> None:
        terms.noted["in_arc"] = inside = self.in_arc(terms.lines)
        terms.cap = np.minimum(terms.cap, np.where(inside, np.inf, self._outside[terms.lines.observers]))

    def hides_point(self, lines: SightLines) -> Flags:
        return ~self.in_arc(lines)

    def doubts(self, terms: Terms) -> Mapping[str, Flags]:
        return {ARC: terms.lines.wavers(self.in_arc)}

    def steps(self, pair: Pair) -> Iterator[Step]:
        if (arc := self._part.arc_of(pair.observer)) is None:
            return
        lines = pair.terms.lines
        every = pair.terms.once("off", lambda: self._off_turret(lines, np.arange(len(lines.observers))))
        off = float(np.degrees(every[pair.index]))
        shown = f"{off:.1f}" if abs(off - arc.either_side) < 1 else f"{off:.0f}"
        where = f"{pair.target.name} is {shown}° off the way that {pair.observer.name} is looking"
        words = f"the {arc.name} arc of {arc.either_side:g}° either side"
        if pair.noted("in_arc"):
            yield Step("measurement", f"{where}, inside {words}.")
            return
        yield Step("measurement", f"{where}, outside {words}.")
        lesser = "the lesser of the entry and " * self.game[Sight].has_tables
        text = f"Outside the arc, the limit is {lesser}{reach_words(self.game, self.situation, arc.outside)}."
        yield Step(self.game.source(arc.house, arc.name), text)

    def _off_turret(self, lines: SightLines, some: Indices) -> Floats:
        """The angle between each observer's turret and its target, in radians from 0 to π."""
        rays, observers = lines.rays, lines.observers[some]
        turret = np.radians(lines.stands.heading[: len(self._turret)]) + self._turret
        cos, sin = np.cos(turret)[observers], np.sin(turret)[observers]
        along_x, along_y = rays.along_x[some], rays.along_y[some]
        return np.asarray(np.arctan2(np.abs(cos * along_y - sin * along_x), cos * along_x + sin * along_y))


def shows_rings(game: RulesInPlay, situation: Situation, unit: Unit) -> bool:
    """Whether a selected unit's usual ranges and arc are worth drawing."""
    return not unit.is_blind and not any(part.hides_range_rings(situation, unit) for part in game.parts)


def reach_words(game: RulesInPlay, situation: Situation, inches: float) -> str:
    """A spotting range in words, such as "Contact" or "10 in (500 m)"."""
    if not inches:
        return "Contact"
    in_game = game.system.game_range(inches)
    return situation.length(inches, 2) + (f" ({in_game})" if in_game else "")
