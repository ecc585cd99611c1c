"""The unit key `search`: the point that a unit has been ordered to search this turn."""

from dataclasses import replace

from tabletop_ar.rules.fields import Field
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point

SEARCH_KEY = Field("search", "point", "The point that it searches this turn")


def search_of(unit: Unit) -> Point | None:
    at = unit.keys.get(SEARCH_KEY.name)
    return (at[0], at[1]) if at else None


def with_search(unit: Unit, at: Point | None) -> Unit:
    """The unit searching there, or with None, not searching."""
    if at == search_of(unit):
        return unit
    keys = {key: value for key, value in unit.keys.items() if key != SEARCH_KEY.name}
    return replace(unit, keys=keys | {SEARCH_KEY.name: at} if at else keys)
