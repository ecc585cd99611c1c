"""`[direction]`: warns when one detachment's turrets or search points disagree."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Self

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Notice
from tabletop_ar.rules.tables.keys.reader import FileReader, flag_key
from tabletop_ar.rules.tables.orders.search import search_of
from tabletop_ar.rules.tables.part import Part, own_units
from tabletop_ar.rules.tables.sight.arcs import Arcs
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import turn_between
from tabletop_ar.table.ranges import SLACK

_KEYS = (
    flag_key("warning", "Warn when a detachment's turrets or search points disagree", True),
    Field("tolerance", "number", "Degrees that they may differ", 15.0, least=0, most=180, house=True),
)


@dataclass(frozen=True)
class OneDirection(Part):
    """The rule that a detachment spots in one direction."""

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        if (section := reader.section("direction")) is None:
            return None
        reader.settings(section, "direction", _KEYS)
        return cls()

    def notices(self, situation: Situation) -> Iterator[Notice]:
        detachments: dict[tuple[str, str], list[Unit]] = {}
        for unit in own_units(situation) if self.game.options["direction_warning"] else ():
            if unit.detachment:
                detachments.setdefault((unit.side, unit.detachment), []).append(unit)
        for (_, name), units in detachments.items():
            if pair := next((two for two in combinations(units, 2) if self._disagree(*two)), None):
                text = f"{name} must spot in one direction, but {pair[0].name} and {pair[1].name} do not."
                yield Notice(f"{text} Bring them into line, or make one a detachment of its own.", pair[1].id)

    def _disagree(self, one: Unit, other: Unit) -> bool:
        options, arcs = self.game.options, self.game.part(Arcs)
        if (first := search_of(one)) and (second := search_of(other)):
            return bool(math.dist(first, second) > options.get("search_width", 0.0) / 2 + SLACK)
        if not (one.pose and other.pose and arcs and arcs.arc_of(one) and arcs.arc_of(other)):
            return False
        apart = turn_between(one.pose.heading + one.turret, other.pose.heading + other.turret)
        return bool(abs(apart) > options["direction_tolerance"] + SLACK)
