"""Reads an action's arguments, as typed or clicked, into the values that its fields declare."""

from collections.abc import Iterable, Mapping
from typing import Any

from tabletop_ar.game.actions.groups import UnitGroup
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.viewer import find_side
from tabletop_ar.game.wording.lines import some_of
from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.fields import Field, plain_word
from tabletop_ar.rules.plurals import counted
from tabletop_ar.table.pieces import Piece, PieceT, Unit


class OutOfPlay(Exception):
    """The argument names a casualty or a reserve: the action is refused, though nothing was mistyped."""


def read_arguments(position: Position, action: Action, given: Mapping[str, object]) -> dict[str, Any]:
    """A value for each of an action's fields. Raises `Problem` with every mistake at once."""
    fields = {plain_word(field.name): field for field in action.fields}
    values = {plain_word(key): value for key, value in given.items() if value is not None and value != ""}
    mistakes = [
        f'{action.name} takes no "{key}". {suggestion(key, fields) if fields else "Leave it out."}'
        for key in values
        if key not in fields
    ]
    arguments = {}
    for key, field in fields.items():
        try:
            arguments[field.name] = _read(position, field, values[key]) if key in values else field.default
        except Problem as problem:
            mistakes.append(f"{action.name}, {field.name}: {problem}")
        if field.required and key not in values:
            mistakes.append(f"{action.name} needs {field.name}. Add {field.name}=…")
    if mistakes:
        raise Problem(*mistakes)
    return arguments


def stored_argument(value: object) -> Any:
    """An argument as the record keeps it."""
    if isinstance(value, Piece):
        return value.id
    if isinstance(value, UnitGroup):
        return [unit.id for unit in value.units]
    return [stored_argument(part) for part in value] if isinstance(value, list | tuple) else value


def _read(position: Position, field: Field, value: object) -> Any:
    match field.kind:
        case "unit":
            return _group(position, value) or _unit(position, _only(value))
        case "units":
            return _units(position, value)
        case "piece":
            return _group(position, value) or _find(position.pieces.values(), _only(value))
        case "side":
            return find_side(position.board, str(value).strip())
        case _:
            return field.parse(value)


def _group(position: Position, value: object) -> UnitGroup | None:
    """The units that a list or a detachment's name gives, where one unit could have been given."""
    if not isinstance(value := _only(value), list | tuple):
        name = str(stored_argument(value)).strip()
        if _matches(position.pieces.values(), name) or not (
            position.board.formations.called(name) or "," in name
        ):
            return None
    units = _units(position, value)
    if isinstance(value, str) and len(named := position.board.formations.called(value.strip())) > 1:
        raise Problem(f'Several sides have "{value}". Put the side first, as in "{named[0].side} {value}".')
    formation = position.board.formations.holding([unit.id for unit in units])
    return UnitGroup(some_of(units, formation) if formation else counted(len(units), "unit"), units)


def _only(value: object) -> object:
    """The one item of a list of one; any other value as it is."""
    return value[0] if isinstance(value, list | tuple) and len(value) == 1 else value


def _unit(position: Position, value: object) -> Unit:
    unit = _find(position.scenario.units, value)
    if unit.id in position.reserves:
        raise OutOfPlay(f"{unit.name} is in reserve until turn {unit.arrives}.")
    if unit.id not in position.board.by_id:
        raise OutOfPlay(f"{unit.name} is a casualty. Restore it first.")
    return unit


def _units(position: Position, value: object) -> tuple[Unit, ...]:
    if isinstance(value, list | tuple | set | frozenset):
        found = {unit.id: unit for part in value for unit in _units(position, part)}
        if not found:
            raise Problem("No unit is chosen. Name one or more.")
        return tuple(found.values())
    name = str(stored_argument(value)).strip()
    if not _matches(position.scenario.units, name):
        if formations := position.board.formations.called(name):
            return tuple(unit for formation in formations for unit in formation.units)
        if "," in name:
            return _units(position, [part for part in name.split(",") if part.strip()])
    return (_unit(position, name),)


def _matches(pieces: Iterable[PieceT], name: str) -> list[PieceT]:
    pieces = list(pieces)
    return (
        [piece for piece in pieces if piece.id == name]
        or [piece for piece in pieces if piece.name == name]
        or [piece for piece in pieces if piece.name.casefold() == name.casefold()]
    )


def _find(pieces: Iterable[PieceT], value: object) -> PieceT:
    name = str(stored_argument(value)).strip()
    found = _matches(pieces, name)
    if not found:
        raise Problem(f'Nothing is called "{name}". {suggestion(name, (piece.name for piece in pieces))}')
    if len(found) > 1:
        raise Problem(f'{len(found)} are called "{name}". Give an id: {", ".join(p.id for p in found)}.')
    return found[0]
