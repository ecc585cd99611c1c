"""Map shapes for flagged moves, and for a selected unit's moves and targets."""

from collections.abc import Iterator

import numpy as np

from tabletop_ar.rules.portable_wargame.battle import Battle
from tabletop_ar.rules.portable_wargame.fire.shots import shots
from tabletop_ar.rules.portable_wargame.moves.checking import open_squares
from tabletop_ar.table.figures import Area, Figure, Line
from tabletop_ar.table.grid import Square
from tabletop_ar.table.pieces import Unit

_INSET = 0.06
"""Of a side: enough for marked squares to stand apart from the grid and from each other."""


def table_figures(battle: Battle) -> Iterator[Figure]:
    """Where each flagged move began, and which units artillery has destroyed."""
    grid = battle.field.grid
    for unit in battle.situation.board.units:
        activity = battle.activity(unit)
        if unit.pose and activity.fault:
            yield Area(grid.outline(Square(*activity.origin), _INSET), "warning", "Came from here")
            yield Line((grid.centre(Square(*activity.origin)), grid.centre(battle.square(unit))), "warning")
        elif unit.pose and activity.doomed:
            yield Area(grid.outline(battle.square(unit), _INSET), "warning", "Destroyed")


def unit_figures(battle: Battle, unit: Unit) -> Iterator[Figure]:
    """The squares that a selected unit may move to or fire at."""
    viewer = battle.situation.side
    if unit.pose is None or (viewer and battle.situation.board.enemies(viewer, unit.side)):
        return
    grid = battle.field.grid
    for square in sorted(open_squares(battle, unit)):
        yield Area(grid.outline(square, _INSET), "allowed", square.name)
    for target, manner in _targets_of(battle, unit):
        yield Area(grid.outline(battle.square(target), _INSET), "target", manner)


def _targets_of(battle: Battle, unit: Unit) -> list[tuple[Unit, str]]:
    """The enemies that it may fire at, each with a word for how."""
    board = battle.situation.board
    enemies = [other for other in board.standing if board.enemies(unit.side, other.side)]
    if unit.is_blind or not enemies:
        return []
    facts = shots(battle, (*enemies, unit), np.full(len(enemies), len(enemies)), np.arange(len(enemies)))
    words = np.select([facts.indirect, facts.partly_hidden | facts.in_cover], ["indirect", "cover"], "open")
    return [(enemies[index], str(words[index])) for index in np.flatnonzero(facts.allowed)]
