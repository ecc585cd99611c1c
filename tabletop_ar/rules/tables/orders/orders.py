"""`[[order]]`: what a unit is told to do this turn, which sets how far it moves and whether it may fire."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Action, Arguments, Situation, Status
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Notice, Outcome, Put, Step, refusal
from tabletop_ar.rules.tables.keys.conditions import Condition
from tabletop_ar.rules.tables.keys.counters import counter_steps, read_counter_changes, with_counters_added
from tabletop_ar.rules.tables.keys.reader import LONGEST, FileReader
from tabletop_ar.rules.tables.keys.values import flag_of, numbered, text_of
from tabletop_ar.rules.tables.part import Part, own_units, starts_turn
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.pieces import BLIND, Unit


@dataclass(frozen=True)
class OrderedMove:
    """A move as `times` the unit's own, plus some inches. With `times` of nought, it is fixed."""

    times: float = 1.0
    plus: float = 0.0

    def of(self, allowance: float | None) -> float | None:
        if allowance is None:
            return None if self.times else self.plus
        return max(allowance * self.times + self.plus, 0.0)


@dataclass(frozen=True)
class Order:
    """One order. It is also a status, so conditions can test for it."""

    name: str
    help: str
    move: OrderedMove
    may_fire: bool
    when: Condition | None
    """Who may be given it."""
    counters: dict[str, int]
    """Added to the unit's, once in a turn."""

    @property
    def label(self) -> str:
        return self.name.replace("-", " ").capitalize()

    @property
    def action(self) -> str:
        return f"order-{self.name}"


@dataclass(frozen=True)
class Orders(Part):
    """The orders, of which a unit has one at most. All lapse when the next turn begins."""

    orders: tuple[Order, ...]

    @classmethod
    def read(cls, reader: FileReader) -> Self | None:
        sections = numbered(reader.top, "order", "order")
        for section in sections:
            name = reader.new_word(section, "name", text_of(section, "name"), reader.words)
            help = text_of(section, "help", "") or "An order for this turn"
            reader.statuses.append(Status(name, help, secret=flag_of(section, "secret"), has_action=True))
        orders = tuple(
            Order(
                status.name,
                status.help,
                section.take("move", _parse_move, OrderedMove()),
                flag_of(section, "may_fire", True),
                reader.condition_in_play(section, "when", BLIND),
                read_counter_changes(reader, section, "counters"),
            )
            for section, status in zip(reversed(sections), reversed(reader.statuses), strict=False)
        )
        return cls(orders[::-1]) if orders else None

    def actions(self) -> Iterator[Action]:
        unit = Field("unit", "unit", "Who is given the order", required=True)
        return (Action(order.action, order.label, order.help, (unit,)) for order in self.orders)

    def orders_of(self, unit: Unit) -> list[Order]:
        return [order for order in self.orders if order.name in unit.status]

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        unit, order = arguments["unit"], next(order for order in self.orders if order.action == action)
        for former in self.orders_of(unit):
            # An order that changed counters cannot simply be swapped, or it could be given again and again.
            if former == order or former.counters:
                return refusal(f"{unit.name} already has the order {former.label}. To change it, undo it.")
            unit = replace(unit, status=unit.status - {former.name})
        if order.when and not order.when.fits(self.game.traits(situation, [unit])[0], unit.counters):
            return refusal(
                f"{unit.name} cannot take the order {order.label}, which needs: {order.when.written}."
            )
        ordered = with_counters_added(replace(unit, status=unit.status | {order.name}), order.counters)
        text = f"{unit.name} has the order {order.label}."
        steps = [Step("referee", text)]
        if (move := self.game.system.move_allowance(situation, ordered, ordered.move)) is not None:
            may = f"may move {situation.granted_length(move)}" if move else "may not move"
            steps.append(Step("rule", f"{unit.name} {may}."))
        if not order.may_fire:
            steps.append(Step("rule", f"{unit.name} may not fire."))
        steps += counter_steps(unit, ordered)
        return Outcome(text, tuple(steps), (Put(ordered),), told={unit.side: text})

    def lapse(self, situation: Situation, unit: Unit) -> Unit:
        lapsing = {order.name for order in self.orders} if starts_turn(situation) else set()
        return replace(unit, status=unit.status - lapsing)

    def move_allowance(self, unit: Unit, allowance: float | None) -> float | None:
        orders = self.orders_of(unit)
        return orders[0].move.of(allowance) if orders else allowance

    def bars_fire(self, unit: Unit) -> str:
        barring = [order.label for order in self.orders_of(unit) if not order.may_fire]
        return f"{unit.name} has the order {barring[0]}, so it cannot fire." if barring else ""

    def notices(self, situation: Situation) -> Iterator[Notice]:
        for unit in own_units(situation):
            if len(orders := self.orders_of(unit)) > 1:
                both = listed(order.label for order in orders)
                yield Notice(
                    f"{unit.name} has the orders {both}. Clear all but one in the Units menu.", unit.id
                )


def _parse_move(written: object) -> OrderedMove:
    """A length, a multiple such as "x2", or a change such as "+3"."""
    text = str(written).strip().casefold().replace("−", "-").replace("–", "-")
    length = Field("move", "length", least=0, most=LONGEST).parse
    try:
        if times := re.fullmatch(r"[x×*]\s*(.+)|(.+?)\s*[x×]", text):
            return OrderedMove(Field("move", "number", least=0, most=100).parse(times[1] or times[2]))
        if text.startswith(("+", "-")):
            return OrderedMove(1.0, length(text[1:]) * (1 if text[0] == "+" else -1))
        return OrderedMove(0.0, length(written))
    except Problem as problem:
        ways = 'a length such as 12, a multiple such as "x2", or a change such as "+3"'
        raise Problem(f'"{text[:40]}" is not a move. Write {ways}.') from problem
