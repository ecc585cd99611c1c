"""What is in the way: the terrain that blocks a line, and why a unit cannot make its search."""

from collections.abc import Iterable

import numpy as np

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.tables.judging import Observation, cannot_search
from tabletop_ar.rules.tables.lookup import Lookup
from tabletop_ar.rules.tables.search_key import search_of
from tabletop_ar.rules.wording import (
    names,
)
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.sight import Crossing, SightLine


def blockers(lookup: Lookup, line: SightLine) -> tuple[Crossing, ...]:
    """The terrain on a line that blocks it under this chart."""
    return line.blocking(*lookup.blocked_by) + line.blocking(
        *lookup.blocked_unless_inside, unless_holding="either"
    )


def search_obstacles(lookup: Lookup, situation: Situation, units: Iterable[Unit]) -> dict[str, str]:
    """Why each unit's search does not take place, by id, as the end of a sentence."""
    searchers = [unit for unit in units if search_of(unit) and "search" in lookup.chart.order_names]
    obstacles = {unit.id: "it is not stationary" for unit in searchers if cannot_search(lookup, unit)}
    obstacles |= {unit.id: "it is not on the table" for unit in searchers if unit.pose is None}
    if not (able := [unit for unit in searchers if unit.id not in obstacles]):
        return obstacles
    observation = Observation(lookup, able, situation.board.terrain, {})
    failing = np.flatnonzero(~observation.searching)
    lines = observation.lines_to_search_points(failing)
    through = [kind for tests in lookup.tests if tests.depth for kind in tests.through]
    for index, line, in_arc in zip(failing.tolist(), lines.in_full(), observation.in_arc(lines), strict=True):
        if solid := blockers(lookup, line):
            where = f"hidden by {names(solid)}"
        elif not in_arc:
            where = "outside its arc"
        else:
            where = f"behind {situation.length(line.depth(*through))} of {names(line.through(*through))}"
        obstacles[able[index].id] = f"the point is {where}"
    return obstacles
