"""Converts scenarios and pieces to the JSON data that a record stores, and back."""

from typing import Any

from pydantic import TypeAdapter

from tabletop_ar.game.state.sections import (
    TERRAIN,
    UNIT,
    StateSection,
    StoredPlace,
    StoredTemplate,
    TurnStart,
)
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.markings import Template
from tabletop_ar.table.pieces import Piece, PieceT, Terrain, Unit
from tabletop_ar.table.pose import Point, Pose
from tabletop_ar.table.released_keys import with_key_inside, with_key_outside

# Kept apart from the rest of a piece, since the camera changes them all evening.
_PLACE_FIELDS = {"pose", "state", "error", "stale"}


_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (Scenario, Unit, Terrain)}


def section_of(piece: Piece) -> StateSection[dict[str, Any]]:
    return TERRAIN if isinstance(piece, Terrain) else UNIT


def pose_data(pose: Pose) -> list[float]:
    return [float(pose.x), float(pose.y), float(pose.heading)]


def settings_data(scenario: Scenario) -> dict[str, Any]:
    """A scenario without its pieces: the table, sides, rules and options."""
    data = dict(_ADAPTERS[Scenario].dump_python(scenario, mode="json", exclude={"units", "terrain"}))
    return data | {"sides": [with_key_outside(Side, side) for side in data["sides"]]}


def settings_from(data: dict[str, Any]) -> Scenario:
    sides = [with_key_inside(Side, side) for side in data.get("sides", ())]
    settings: Scenario = _ADAPTERS[Scenario].validate_python(data | {"sides": sides})
    return settings


def piece_data(piece: Piece) -> dict[str, Any]:
    """A piece without its place."""
    dumped = _ADAPTERS[type(piece)].dump_python(piece, mode="json", exclude=_PLACE_FIELDS)
    data = {key: value for key, value in with_key_outside(type(piece), dumped).items() if value is not None}
    if isinstance(piece, Unit):
        # A table rather than a list, so that undoing one status leaves the others.
        data["status"] = dict.fromkeys(sorted(piece.status), True)
    return data


def place_data(piece: Piece) -> StoredPlace | None:
    if piece.pose is None:
        return None
    error, stale = float(piece.error), bool(piece.stale)
    return {"pose": pose_data(piece.pose), "state": piece.state, "error": error, "stale": stale}


def stops_from(start: TurnStart, only_open: bool = False) -> tuple[Point, ...]:
    """The places where a unit settled on its way, or only those where the enemy could see its model."""
    return tuple(_point(stop["at"]) for stop in start.get("stops", ()) if stop["open"] or not only_open)


def template_from(name: str, laid: StoredTemplate) -> Template:
    at, to = laid["at"], laid.get("to")
    return Template(name, _point(at), float(laid["width"]), _point(to) if to else None, laid["unit"])


def _point(stored: list[float]) -> Point:
    x, y = map(float, stored)
    return (x, y)


def piece_from(kind: type[PieceT], data: dict[str, Any], place: StoredPlace | None) -> PieceT:
    """Put a piece together from its stored data and its place."""
    fields = data | {"status": list(data["status"])} if "status" in data else data
    if place:
        fields = fields | dict(place) | {"pose": dict(zip(("x", "y", "heading"), place["pose"], strict=True))}
    piece: PieceT = _ADAPTERS[kind].validate_python(with_key_inside(kind, fields))
    return piece
