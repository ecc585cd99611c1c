"""The action that takes back a search, targeting or reserve order."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from tabletop_ar.rules.contract import Action, Arguments, Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.outcomes import Outcome, refusal
from tabletop_ar.rules.tables.keys.reader import FileReader
from tabletop_ar.rules.tables.orders import watching
from tabletop_ar.rules.tables.part import Part
from tabletop_ar.rules.wording import listed


@dataclass(frozen=True)
class ObserveNormally(Part):
    """The Observe normally action. It has no section of its own, and comes with any of those orders."""

    orders: tuple[str, ...]

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        orders = tuple(part.name for part in reader.parts if isinstance(part, watching.WatchOrder))
        return cls(orders) if orders else None

    def actions(self) -> Iterator[Action]:
        help = f"Take back {listed(self.orders, 'or')}"
        yield Action(watching.CANCEL, "Observe normally", help, (watching.UNIT, watching.ALONE))

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        if (unit := arguments["unit"]).is_blind:
            return watching.only_a_marker(unit)
        group = watching.ordered_group(situation, arguments)
        freed = [plain for each in group if (plain := watching.without_orders(self.game, each)) != each]
        if not freed:
            return refusal(f"{unit.name} has no order to take back.")
        return watching.order_given(freed, "will observe normally")
