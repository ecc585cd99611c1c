"""What a player may order: the side's own units, and nothing that is the referee's to decide."""

from collections.abc import Sequence

from tabletop_ar.game.state.position import Position
from tabletop_ar.live.host.requests import Command
from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.fields import plain_word
from tabletop_ar.table.board import Board
from tabletop_ar.table.pieces import Unit

# Of the actions that every game has. A rule system marks those of its own that are the referee's.
_FOR_PLAYERS = ("move", "status", "counter", "turret", "deploy", "reveal", "note", "ready")
_UNIT_FIELDS = ("unit", "units", "piece")


class NotPermitted(Problem):
    """This actor may not do that."""


def player_actions(position: Position, actions: Sequence[Action]) -> tuple[Action, ...]:
    """Those of a game's actions that a player may take.

    One of the rules' must name a side or a unit, or there is no telling whose it is.
    """
    ruled = {
        action.name
        for action in position.rules.actions
        if not getattr(action, "referee_only", True)
        and any(field.kind in (*_UNIT_FIELDS, "side") for field in action.fields)
    }
    return tuple(action for action in actions if action.name in _FOR_PLAYERS or action.name in ruled)


def may_be_dragged(unit: Unit) -> bool:
    """Whether its player may move a unit on the map. One that the camera follows is moved on the table."""
    return unit.hidden or unit.state not in ("seen", "held")


def as_order(position: Position, actions: Sequence[Action], side: str, command: Command) -> Command:
    """Check a player's command, and return it with its own side and units spelt out.

    An action is taken by the side in its side field, or else by the units in its first unit field. Raises
    `NotPermitted`, in words that depend on the side's own units alone.
    """
    allowed = {action.name: action for action in player_actions(position, actions)}
    if (action := allowed.get(plain_word(command.name))) is None:
        raise NotPermitted(f'Players have no action "{command.name}". {suggestion(command.name, allowed)}')
    if command.dice:
        raise NotPermitted("Only the referee enters dice. Leave them out, and the program rolls.")
    arguments = {plain_word(key): value for key, value in command.arguments.items()}
    whose = [field for field in action.fields if field.kind == "side"]
    whose += [field for field in action.fields if field.kind in _UNIT_FIELDS]
    if action.name == "note":
        arguments["public"] = False
    elif whose[0].kind == "side":
        key = plain_word(whose[0].name)
        if str(arguments.get(key) or side).strip().casefold() != side.casefold():
            raise NotPermitted(f"You command {side}, and no other side.")
        arguments[key] = side
    else:
        key = plain_word(whose[0].name)
        units = _own_units(position.board, side, arguments.get(key))
        if action.name == "move" and (followed := [unit for unit in units if not may_be_dragged(unit)]):
            raise NotPermitted(f"The camera follows {followed[0].name}. Move its model on the table.")
        arguments[key] = [unit.id for unit in units] if whose[0].kind == "units" or units[1:] else units[0].id
    return Command(action.name, arguments)


def _own_units(board: Board, side: str, named: object) -> list[Unit]:
    """The units meant by an id, a name, a detachment's name, or several of those."""
    if not named:
        raise NotPermitted("Say which of your units does it.")
    if isinstance(named, list | tuple):
        return list({unit.id: unit for part in named for unit in _own_units(board, side, str(part))}.values())
    name, own = str(named).strip(), [unit for unit in board.units if unit.side == side]
    found = (
        [unit for unit in own if unit.id == name]
        or [unit for unit in own if unit.name.casefold() == name.casefold()]
        or [unit for each in board.formations.called(name) if each.side == side for unit in each.units]
    )
    if not found and "," in name:
        return _own_units(board, side, [part for part in name.split(",") if part.strip()])
    if not found:
        raise NotPermitted(f'You command no unit called "{name}". {suggestion(name, (u.name for u in own))}')
    return found
