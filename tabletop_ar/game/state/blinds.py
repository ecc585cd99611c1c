"""Blinds in sight lines: a Blind's units spot and are spotted from where it stands."""

from dataclasses import replace

from tabletop_ar.rules.blinds import BLINDS_SPOTTED, held_units
from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.table.board import Board
from tabletop_ar.table.pieces import Unit

_DUMMY_TYPE = "vehicle"


def sighted_blinds(board: Board, system: BaseSystem) -> list[Unit]:
    """The Blinds on the table, if these rules let them spot and be spotted from the ground."""
    if not system.options.get(BLINDS_SPOTTED.name):
        return []
    return [unit for unit in board.units if unit.is_blind and board.on_table(unit)]


def with_stand_ins(situation: Situation, system: BaseSystem) -> tuple[Situation, set[str]]:
    """The situation to judge sight lines in, and the ids of the empty Blinds in it, which observe nothing.

    A Blind's units that have no place of their own take the Blind's, and an empty Blind becomes a vehicle.
    A side does not know what an enemy Blind holds, so it has no verdicts on one.
    """
    board, stand_ins, empty = situation.board, dict[str, Unit](), set[str]()
    for blind in sighted_blinds(board, system):
        held = held_units(board, blind)
        stand_ins |= {unit.id: _in_place_of(blind, unit) for unit in held if unit.pose is None}
        if not held and situation.side is None:
            types = system.unit_types or (_DUMMY_TYPE,)
            kind = _DUMMY_TYPE if _DUMMY_TYPE in types else types[0]
            stand_ins[blind.id] = replace(blind, type=kind, hidden=True)
            empty.add(blind.id)
    if not stand_ins:
        return situation, empty
    units = tuple(stand_ins.get(unit.id, unit) for unit in board.units)
    return replace(situation, board=replace(board, units=units)), empty


def _in_place_of(blind: Unit, unit: Unit) -> Unit:
    return replace(
        unit,
        pose=blind.pose,
        state=blind.state,
        error=blind.error,
        stale=blind.stale,
        elevation=blind.elevation,
        base=blind.base,
        status=unit.status | blind.status,
        hidden=True,
    )
