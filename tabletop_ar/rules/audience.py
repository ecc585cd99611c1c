"""Which sides may be told of something that a unit did, and the lines that they hear."""

from collections.abc import Sequence

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import EVERYONE
from tabletop_ar.table.pieces import Unit


def knows(situation: Situation, side: str, unit: Unit) -> bool:
    """Whether a side may be told that the unit exists."""
    if not unit.hidden or not situation.board.enemies(side, unit.side):
        return True
    return any(unit.id in situation.spotted.get(friend, ()) for friend in situation.board.friends(side))


def audience(situation: Situation, *units: Unit) -> tuple[str, ...]:
    """The sides that know of every one of these units."""
    if not any(unit.hidden for unit in units):
        return EVERYONE
    sides = (side.name for side in situation.board.sides)
    return tuple(side for side in sides if all(knows(situation, side, unit) for unit in units))


def heard(situation: Situation, text: str, *units: Unit) -> dict[str, str]:
    """`Outcome.told` for a line that names these units."""
    return dict.fromkeys(audience(situation, *units), text)


def heard_of_each(situation: Situation, opening: str, units: Sequence[Unit]) -> dict[str, str]:
    """`Outcome.told` for a line that ends in a list: each side hears the names that it knows."""
    known = {
        side.name: ", ".join(unit.name for unit in units if knows(situation, side.name, unit))
        for side in situation.board.sides
    }
    return {side: f"{opening} {names}." for side, names in known.items() if names}
