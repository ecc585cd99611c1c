"""Scenarios and pieces to facts, and back."""

from typing import Any

from pydantic import TypeAdapter

from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Piece, PieceT, Terrain, Unit
from tabletop_ar.table.pose import Pose
from tabletop_ar.table.released_keys import with_key_inside, with_key_outside

# Kept apart from the rest of a piece, since the camera changes them all evening.
_PLACE_FIELDS = {"pose", "state", "error", "stale"}


_ADAPTERS: dict[type, TypeAdapter[Any]] = {kind: TypeAdapter(kind) for kind in (Scenario, Unit, Terrain)}


def section_of(piece: Piece) -> str:
    return "terrain" if isinstance(piece, Terrain) else "unit"


def pose_data(pose: Pose) -> list[float]:
    return [float(pose.x), float(pose.y), float(pose.heading)]


def head_data(scenario: Scenario) -> dict[str, Any]:
    """Everything but the pieces."""
    data = dict(_ADAPTERS[Scenario].dump_python(scenario, mode="json", exclude={"units", "terrain"}))
    return data | {"sides": [with_key_outside(Side, side) for side in data["sides"]]}


def head_from(data: dict[str, Any]) -> Scenario:
    sides = [with_key_inside(Side, side) for side in data.get("sides", ())]
    head: Scenario = _ADAPTERS[Scenario].validate_python(data | {"sides": sides})
    return head


def piece_data(piece: Piece) -> dict[str, Any]:
    dumped = _ADAPTERS[type(piece)].dump_python(piece, mode="json", exclude=_PLACE_FIELDS)
    data = {key: value for key, value in with_key_outside(type(piece), dumped).items() if value is not None}
    if isinstance(piece, Unit):
        # A table rather than a list, so that undoing one status leaves the others.
        data["status"] = dict.fromkeys(sorted(piece.status), True)
    return data


def place_data(piece: Piece) -> dict[str, Any] | None:
    if piece.pose is None:
        return None
    error, stale = float(piece.error), bool(piece.stale)
    return {"pose": pose_data(piece.pose), "state": piece.state, "error": error, "stale": stale}


def piece_from(kind: type[PieceT], data: dict[str, Any], place: dict[str, Any] | None) -> PieceT:
    fields = data | {"status": list(data["status"])} if "status" in data else data
    if place:
        fields = fields | place | {"pose": dict(zip(("x", "y", "heading"), place["pose"], strict=True))}
    piece: PieceT = _ADAPTERS[kind].validate_python(with_key_inside(kind, fields))
    return piece
