"""Where the ground lets a unit go in one move."""

import heapq
import itertools

from tabletop_ar.rules.audience import knows
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.portable_wargame.battle import Battle
from tabletop_ar.table.grid import Square
from tabletop_ar.table.pieces import Unit


def reachable(battle: Battle, unit: Unit, origin: Square, allowance: int) -> set[Square]:
    """The squares in which a move of `allowance` from `origin` may end."""
    squares = _within(battle, unit, origin, allowance) - {origin}
    return squares - set(_occupants(battle, unit)) if battle.options["one_unit_a_square"] else squares


def obstruction(battle: Battle, unit: Unit, origin: Square, end: Square, allowance: int) -> Step | None:
    """Why a unit cannot get from one square to another, if it cannot."""
    if end in reachable(battle, unit, origin, allowance):
        return None
    if battle.field.kind[end] == "river":
        return Step("rule", f"{end.name} is a river with no ford")
    if (steps := origin.steps_to(end)) > allowance:
        return Step("house", f"that is too far: {counted(steps, 'square')}, and its move is {allowance}")
    if end in _within(battle, unit, origin, allowance):
        return Step("house", f"{_occupants(battle, unit)[end].name} already holds {end.name}")
    for here, there in itertools.pairwise(_straight_route(origin, end)):
        if barrier := _barrier(battle, here, there):
            return barrier
        if there != end and battle.field.kind[there] == "ford":
            return Step("rule", f"it must stop in the ford at {there.name}")
        if there in _enemy_squares(battle, unit):
            return Step("house", f"an enemy holds {there.name}")
    return Step("house", "that is too far: each change of contour costs it a square")


def _within(battle: Battle, unit: Unit, origin: Square, allowance: int) -> set[Square]:
    field, barred = battle.field, _enemy_squares(battle, unit)
    found: set[Square] = set()
    queue = [(0, origin)]
    while queue and allowance:
        spent, here = heapq.heappop(queue)
        if here in found:
            continue
        found.add(here)
        if here != origin and field.kind[here] == "ford":
            continue
        for there in field.grid.neighbours(here):
            climb = abs(int(field.contours[there] - field.contours[here]))
            cost = spent + 1 + climb * battle.options["contour_cost"]
            # However steep the slope, a unit can always move one square.
            if (
                (cost <= allowance or here == origin)
                and there not in barred
                and not _barrier(battle, here, there)
            ):
                heapq.heappush(queue, (cost, there))
    return found


def _barrier(battle: Battle, here: Square, there: Square) -> Step | None:
    if battle.field.kind[there] == "river":
        return Step("rule", f"{there.name} is a river with no ford")
    if abs(battle.field.contours[there] - battle.field.contours[here]) >= battle.options["cliff"]:
        return Step("rule", f"there is a cliff between {here.name} and {there.name}")
    return None


def _occupants(battle: Battle, unit: Unit) -> dict[Square, Unit]:
    """Only those that its side knows of, or a flagged move would give an ambush away."""
    situation = battle.situation
    others = (other for other in situation.board.standing if other.id not in (unit.id, *unit.holds))
    return {battle.square(other): other for other in others if knows(situation, unit.side, other)}


def _enemy_squares(battle: Battle, unit: Unit) -> set[Square]:
    if not battle.options["units_block"]:
        return set()
    enemies = battle.situation.board.enemies
    return {square for square, other in _occupants(battle, unit).items() if enemies(unit.side, other.side)}


def _straight_route(origin: Square, end: Square) -> list[Square]:
    """Along the row, then along the column."""
    route = [origin]
    while (here := route[-1]) != end:
        if here.column != end.column:
            route.append(Square(here.column + (1 if end.column > here.column else -1), here.row))
        else:
            route.append(Square(here.column, here.row + (1 if end.row > here.row else -1)))
    return route
