"""What the orders that change how a unit observes have in common: search, targeting and reserve."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from tabletop_ar.rules.contract import Arguments, Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Choice, Outcome, Put, Step, refusal
from tabletop_ar.rules.tables.part import Part, RulesInPlay, starts_turn
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.figures import Area, Tone
from tabletop_ar.table.pieces import Base, Unit
from tabletop_ar.table.pose import Pose

CANCEL = "cancel-orders"
UNIT = Field("unit", "unit", "Who does it", required=True)
POINT = Field("at", "point", "The point on the table", required=True)
ALONE = Field("alone", "flag", "Only this unit, and not the rest of its detachment", False)


@dataclass(frozen=True)
class WatchOrder(Part):
    """An order that lasts a turn, and goes to a unit's whole detachment unless it is given `alone`."""

    name: str
    """What the game calls it."""
    implies_search: ClassVar[bool] = False
    """It brings a search of its own, so a plain search takes its place."""

    def without(self, unit: Unit) -> Unit:
        """The unit without this order."""
        raise NotImplementedError

    def give(self, situation: Situation, group: list[Unit], arguments: Arguments) -> Outcome:
        raise NotImplementedError

    def lapse(self, situation: Situation, unit: Unit) -> Unit:
        return self.without(unit) if starts_turn(situation) else unit

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        if arguments["unit"].is_blind:
            return only_a_marker(arguments["unit"])
        phases, observation = situation.phases, self.game.file.observation_phase
        if observation in phases and situation.phase in phases[phases.index(observation) + 1 :]:
            return refusal(f"This turn's {observation} Phase is over. Give the order next turn.", "house")
        return self.give(situation, ordered_group(situation, arguments), arguments)


def only_a_marker(blind: Unit) -> Outcome:
    return refusal(f"{blind.name} is only a marker. Choose one of the units that it stands for.")


def ordered_group(situation: Situation, arguments: Arguments) -> list[Unit]:
    """The unit that was named, and then the rest of its detachment."""
    unit: Unit = arguments["unit"]
    if not unit.detachment or arguments.get("alone"):
        return [unit]
    fellows = (u for u in situation.board.units if (u.side, u.detachment) == (unit.side, unit.detachment))
    return [unit, *(other for other in fellows if other.id != unit.id and not other.is_blind)]


def without_orders(game: RulesInPlay, unit: Unit) -> Unit:
    """The unit with no search, targeting or reserve order."""
    for part in game.parts:
        if isinstance(part, WatchOrder):
            unit = part.without(unit)
    return unit


def order_given(units: Sequence[Unit], doing: str, steps: Sequence[Step] = ()) -> Outcome:
    """Only the side that gives an order hears of it."""
    text = f"{listed(unit.name for unit in units)} {doing}."
    changes = tuple(Put(unit) for unit in units)
    return Outcome(
        text, (Step("referee", text), *steps), changes, told={units[0].side: text}, lengths_granted=True
    )


def cancel_choice(unit: Unit) -> tuple[Choice]:
    return (Choice("Observe normally", CANCEL, {"unit": unit.id, "alone": "true"}),)


def strip(pose: Pose, width: float, length: float) -> Unit:
    """A corridor or a lane, made as a unit's base so that it can be measured like one."""
    return Unit(id="", name="", side="", type="", pose=pose, base=Base(width, length, round=False))


def area_of(shape: Unit, tone: Tone, label: str) -> Area:
    """A strip, for the map."""
    return Area(tuple((x, y) for x, y in shape.footprint.tolist()), tone, label)
