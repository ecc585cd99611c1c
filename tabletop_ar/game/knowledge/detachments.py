"""What a side learns of enemy detachments: which one a model is in, once it has spotted that model.

It never learns what a detachment is part of, its coherency, or any member that it has not spotted.
"""

from tabletop_ar.game.state import sections
from tabletop_ar.game.state.position import Position
from tabletop_ar.rules.outcomes import EVERYONE
from tabletop_ar.table.detachments import Detachment
from tabletop_ar.table.pieces import Unit


def name_for_enemies(position: Position, unit: Unit) -> str:
    """What enemies who spot a unit are told that its detachment is called; empty if they are not told."""
    formation = position.board.formations.of(unit.id)
    if formation is None or unit.is_blind:
        return ""
    # "Pak battery" would give away a model that is known only as "a gun".
    return formation.declared.known_as or ("" if unit.known_as else formation.name)


def identified_by(position: Position, side: str) -> frozenset[str]:
    """The ids of the enemies whose detachments a side knows. The public knows what all their enemies do."""
    board = position.board
    if side not in EVERYONE:
        # Last turn's too, or formations would fall apart on its map until each observation phase.
        return position.spotted_by(side).union(position.get(sections.SPOTTED_LAST_TURN, side) or ())
    known = {each.name: identified_by(position, each.name) for each in board.sides}
    foes = {one: [other for other in known if board.enemies(one, other)] for one in known}
    return frozenset(
        unit.id
        for unit in board.units
        if {unit.id in known[foe] for foe in foes.get(unit.side, ())} == {True}
    )


def declared_for(position: Position, friends: frozenset[str]) -> tuple[Detachment, ...]:
    """The declarations of these sides' own detachments, each tied to its side."""
    return tuple(
        Detachment(each.name, each.parent.name if each.parent else "", each.declared.coherency, each.side)
        for each in position.board.formations
        if each.side in friends and each.declared != Detachment(each.name)
    )
