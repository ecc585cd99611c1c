"""`[targeting]`: a unit aims at one point for the turn, and searches there."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from tabletop_ar.rules.contract import Action, Arguments, Situation
from tabletop_ar.rules.outcomes import Notice, Outcome, Step
from tabletop_ar.rules.tables.keys.reader import FileReader, flag_key
from tabletop_ar.rules.tables.keys.values import text_of
from tabletop_ar.rules.tables.orders import watching
from tabletop_ar.rules.tables.orders.search import Search, search_of
from tabletop_ar.rules.tables.part import own_units
from tabletop_ar.table.pieces import Unit

_FORCES_SEARCH = flag_key("forces_search", "A unit that targets a point must search there", True)


@dataclass(frozen=True)
class Targeting(watching.WatchOrder):
    """Specific targeting. A file that has it has `[search]` too."""

    status: str
    implies_search: ClassVar[bool] = True

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        if (section := reader.section("targeting")) is None:
            return None
        reader.settings(section, "targeting", (_FORCES_SEARCH,))
        if not reader.part(Search):
            section.note("", "this needs a [search] section. Add one, or remove this.")
        return cls(text_of(section, "name", "") or "Targeting", reader.status(section))

    def actions(self) -> Iterator[Action]:
        help = "Aim at one point this turn, and search there"
        yield Action("specific-targeting", self.name, help, (watching.UNIT, watching.POINT, watching.ALONE))

    def without(self, unit: Unit) -> Unit:
        return replace(unit, status=unit.status - {self.status})

    def give(self, situation: Situation, group: list[Unit], arguments: Arguments) -> Outcome:
        search, forced = self.game[Search], self.game.options["targeting_forces_search"]
        group = [replace(unit, status=unit.status | {self.status}) for unit in group]
        step = Step("rule", f"It must make a {search.name} at its target point.")
        return search.at_point(situation, group, arguments["at"], self.name, step, search=forced)

    def notices(self, situation: Situation) -> Iterator[Notice]:
        for unit in own_units(situation) if self.game.options["targeting_forces_search"] else ():
            if self.status in unit.status and not search_of(unit):
                text = (
                    f"{unit.name} is using {self.name}, so it needs a point for its {self.game[Search].name}."
                )
                yield Notice(text, unit.id, watching.cancel_choice(unit))
