"""Words for who is under a template, for the referee and for each side."""

from collections.abc import Callable, Iterable

from tabletop_ar.rules.audience import knows
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.occupancy import Occupancy
from tabletop_ar.table.pieces import Unit


def who_is_under(under: Occupancy, known: Callable[[Unit], bool] = lambda _unit: True) -> str:
    """As "Hale and Dunn; partly Pike; too close to call: Pike", naming only the `known` units."""
    partly = {unit.id for unit in under.partly}
    wholly = [unit for unit in under.units if unit.id not in partly]
    groups = (("", wholly), ("partly ", under.partly), ("too close to call: ", under.close))
    named = [(words, [unit.name for unit in units if known(unit)]) for words, units in groups]
    return "; ".join(words + listed(names) for words, names in named if names) or "nobody"


def heard_under(situation: Situation, opening: str, under: Occupancy, sides: Iterable[str]) -> dict[str, str]:
    """`Outcome.told` for a line that ends with who is under a template, as far as each side knows."""

    def line(side: str) -> str:
        return f"{opening} {who_is_under(under, lambda unit: knows(situation, side, unit))}."

    return {side: line(side) for side in sides}
