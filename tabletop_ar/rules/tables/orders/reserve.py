"""`[reserve]`: a unit hurries, and sees only a lane ahead of it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tabletop_ar.rules.contract import Action, Arguments, Situation
from tabletop_ar.rules.outcomes import Outcome, Step
from tabletop_ar.rules.tables.keys.reader import LONGEST, FileReader, flag_key, length_key
from tabletop_ar.rules.tables.keys.values import text_of
from tabletop_ar.rules.tables.orders import watching
from tabletop_ar.rules.tables.part import is_own
from tabletop_ar.rules.tables.sight.explaining import LANE
from tabletop_ar.rules.tables.sight.observation import Observation, Pair, SightTest, Terms
from tabletop_ar.table.figures import Figure
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Point, Pose
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import SightLines

_KEYS = (
    length_key("lane", "It sees only this far either side of the line ahead", 1.0),
    flag_key("may_fire", "It may still fire that turn", False, house=False),
)


@dataclass(frozen=True)
class Reserve(watching.WatchOrder):
    """Reserve movement."""

    status: str
    game_has_fire: bool

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        if (section := reader.section("reserve")) is None:
            return None
        reader.settings(section, "reserve", _KEYS)
        return cls(text_of(section, "name", "") or "Reserve", reader.status(section), reader.top.has("fire"))

    def actions(self) -> Iterator[Action]:
        help = "Hurry this turn, watching only the way ahead"
        yield Action("reserve-movement", self.name, help, (watching.UNIT, watching.ALONE))

    def without(self, unit: Unit) -> Unit:
        return replace(unit, status=unit.status - {self.status})

    def give(self, situation: Situation, group: list[Unit], arguments: Arguments) -> Outcome:
        lane = situation.length(self.game.options["reserve_lane"], 2)
        steps = [Step("house", f"This turn, such a unit sees only {lane} either side of the line ahead.")]
        if self.game_has_fire and not self.game.options["reserve_may_fire"]:
            steps.append(Step("rule", "It cannot fire this turn."))
        plain = (watching.without_orders(self.game, unit) for unit in group)
        ordered = [replace(unit, status=unit.status | {self.status}) for unit in plain]
        return watching.order_given(ordered, f"will use {self.name}", steps)

    def bars_fire(self, unit: Unit) -> str:
        barred = self.status in unit.status and not self.game.options["reserve_may_fire"]
        return f"{unit.name} used {self.name} this turn, so it cannot fire." if barred else ""

    def sight_test(self, observation: Observation) -> SightTest:
        return LaneTest(observation, self)

    def hides_range_rings(self, situation: Situation, unit: Unit) -> bool:
        return self.status in unit.status and is_own(situation, unit)

    def figures(self, situation: Situation, selected: Unit | None) -> Iterator[Figure]:
        if (
            selected
            and selected.pose
            and not selected.is_blind
            and self.hides_range_rings(situation, selected)
        ):
            lane = self.lane(selected.pose, _to_the_edge(selected.pose, situation.board.size))
            yield watching.area_of(lane, "allowed", self.name)

    def lane(self, pose: Pose, length: float) -> Unit:
        """The strip ahead of a unit."""
        ahead = math.radians(pose.heading)
        x, y = pose.x + math.cos(ahead) * length / 2, pose.y + math.sin(ahead) * length / 2
        return watching.strip(Pose(x, y, pose.heading), 2 * self.game.options["reserve_lane"], length)


class LaneTest(SightTest):
    """Rules out the targets that are outside a hurrying unit's lane."""

    def __init__(self, observation: Observation, part: Reserve) -> None:
        super().__init__(observation)
        self._part = part
        self._lane = np.zeros(len(observation.units), np.intp)
        """Each unit's lane among the stands. Nought means none."""
        for index, unit in enumerate(observation.units):
            if unit.pose and part.status in unit.status:
                self._lane[index] = observation.add_mark(part.lane(unit.pose, LONGEST))

    def apply(self, terms: Terms) -> None:
        terms.noted["in_lane"] = inside = self._in_lane(terms.lines)
        terms.ruled_out |= ~inside

    def doubts(self, terms: Terms) -> Mapping[str, Flags]:
        return {LANE: terms.lines.wavers(self._in_lane)}

    def steps(self, pair: Pair) -> Iterator[Step]:
        if self._part.status in pair.observer.status:
            lane = self.situation.length(self.options["reserve_lane"], 2)
            sees = f"{pair.observer.name} sees only {lane} either side of the line ahead"
            where = "inside" if pair.noted("in_lane") else "outside"
            yield Step("house", f"Using {self._part.name}, {sees}; {pair.target.name} is {where} that.")

    def _in_lane(self, lines: SightLines) -> Flags:
        inside = (self._lane == 0)[lines.observers]
        if len(some := np.flatnonzero(~inside)):
            clear = lines.stands.clearances(self._lane[lines.observers[some]], lines.targets[some])
            inside[some] = clear + lines.lean * lines.aim_error[some] <= SLACK
        return np.asarray(inside)


def _to_the_edge(pose: Pose, size: Point) -> float:
    steps = math.cos(math.radians(pose.heading)), math.sin(math.radians(pose.heading))
    runs = [
        ((edge if step > 0 else 0) - at) / step
        for at, step, edge in zip(pose.at, steps, size, strict=True)
        if abs(step) > SLACK
    ]
    return max(min(runs), 1.0)
