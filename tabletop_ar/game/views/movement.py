"""Each unit's move this turn against its allowance, and the warnings about moves and deployment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import shapely

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.moving import NUDGE, path_length, path_of
from tabletop_ar.rules.outcomes import Choice, Notice
from tabletop_ar.rules.rulebook import Rulebook
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.markings import Region
from tabletop_ar.table.occupancy import is_wholly_in
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point

_LEEWAY = 0.05
"""Inches that no tape would show, so that nobody reads "6 in of 6 in" as too far."""
_OVERHANG = 12.0
"""How far a base may hang over the table's edge and still be in its zone."""
_MOST_WARNINGS = 3
_MOST_NAMED = 4


@dataclass(frozen=True)
class Movement:
    """How a unit has moved this turn."""

    path: tuple[Point, ...]
    """The places where it has settled, in order."""
    allowance: float | None
    too_far: bool
    """It is past its allowance by more than the camera could be out, and the referee has not allowed it."""
    allowed: bool

    @property
    def inches(self) -> float:
        return path_length(self.path)

    @property
    def left(self) -> float | None:
        """How much further it may go. None if it has no allowance."""
        return None if self.allowance is None else max(self.allowance - self.inches, 0.0)


def movements(rules: Rulebook, situation: Situation, setting_up: bool = False) -> dict[str, Movement]:
    """The moves that a viewer knows of, by unit id.

    A side learns no enemy's allowance, nor the move of one that began the turn hidden.
    """
    if not situation.may_measure:
        return {}
    board, found = situation.board, {}
    friends = board.friends(situation.side) if situation.side else None
    for unit in board.units:
        own = friends is None or unit.side in friends
        if own or unit.id in situation.turn_start:
            path = () if setting_up else path_of(situation, unit)
            allowance = rules.move_allowance(situation, unit) if own else None
            inches, granted = path_length(path), situation.moves_allowed.get(unit.id)
            over = allowance is not None and inches > allowance + _LEEWAY + 2 * unit.error
            allowed = over and granted is not None and inches <= granted + NUDGE
            found[unit.id] = Movement(path, allowance, over and not allowed, allowed)
    return found


def move_notices(situation: Situation, moves: dict[str, Movement], keeping_turns: bool) -> Iterator[Notice]:
    """A warning for each unit or detachment that has gone too far, or a single one if there are many."""
    groups: dict[object, list[Unit]] = {}
    for unit in situation.board.units:
        if unit.id in moves and moves[unit.id].too_far:
            groups.setdefault((unit.side, unit.detachment) if unit.detachment else unit.id, []).append(unit)
    flagged = list(groups.values())
    for units in flagged if len(flagged) <= _MOST_WARNINGS else [[unit for one in flagged for unit in one]]:
        worst = max(units, key=lambda unit: moves[unit.id].inches - (moves[unit.id].allowance or 0))
        move, about = moves[worst.id], {"unit": tuple(unit.id for unit in units)}
        lengths = f"{situation.length(move.inches)} of {situation.length(move.allowance or 0)}"
        text = f"{worst.name} has moved too far: {lengths}."
        if len(units) > 1:
            text = f"{_called(units)} have moved too far. The furthest is {worst.name}: {lengths}."
        ids = tuple(unit.id for unit in units)
        choices = [Choice("Allow", "allow-distance", about)]
        if any(len(moves[unit.id].path) > 2 for unit in units):
            choices.append(Choice("Measure straight", "measure-straight", about))
        if not keeping_turns:
            choices.append(Choice("That was deploying", "start-here"))
        yield Notice(text, worst.id, tuple(choices), reported=True, units=ids if ids[1:] else ())


def zone_notices(situation: Situation) -> Iterator[Notice]:
    """A warning for each side with units outside its zones. One that began inside has merely moved out."""
    board = situation.board
    beside_table = shapely.box(0, 0, *board.size).boundary.buffer(_OVERHANG) - shapely.box(0, 0, *board.size)
    for side in dict.fromkeys(zone.side for zone in board.zones):
        if situation.side is not None and board.enemies(situation.side, side):
            continue
        zones = [zone.region.core for zone in board.zones if zone.side == side]
        ground = Region(shapely.union_all([*zones, beside_table]))
        astray = [
            unit
            for unit in board.on_the_table
            if unit.side == side and not _was_ever_in(ground, unit, situation)
        ]
        if astray:
            verb = "is" if len(astray) == 1 else "are"
            yield Notice(f"{_called(astray)} {verb} outside {side}'s deployment zone.", astray[0].id)


def _was_ever_in(ground: Region, unit: Unit, situation: Situation) -> bool:
    """Whether a unit's base is wholly on some ground, or was when the turn began."""
    at_start = replace(unit, pose=situation.turn_start.get(unit.id))
    placed = filter(situation.board.on_table, (unit, at_start))
    return any(is_wholly_in(ground, each, _LEEWAY + unit.error) for each in placed)


def _called(units: Sequence[Unit]) -> str:
    """As "Hale", "3 of 1st Section" or "Hale, Dunn, Pike, Ward and 7 more"."""
    if len(units) > 1 and units[0].detachment and len({(u.side, u.detachment) for u in units}) == 1:
        return f"{len(units)} of {units[0].detachment}"
    more = len(units) - _MOST_NAMED
    return listed([*(unit.name for unit in units[:_MOST_NAMED]), *[f"{more} more"] * (more > 0)])
