"""Edits that units and terrain share: naming, changing and removing."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from itertools import count
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.pieces import PieceT, Terrain, Unit


def pieces_of(scenario: Scenario) -> tuple[Unit | Terrain, ...]:
    """Every unit, then every terrain piece."""
    return (*scenario.units, *scenario.terrain)


def piece_called(scenario: Scenario, piece_id: str) -> Unit | Terrain:
    """The piece with this id. Raises a Problem if it is gone."""
    for piece in pieces_of(scenario):
        if piece.id == piece_id:
            return piece
    raise Problem(f'"{piece_id}" is no longer in the game. Choose another piece.')


def numbered(name: str) -> str:
    """The name of the first of several. A large number, as in "Pak 40", is part of the name."""
    return name if re.search(r" 1?\d$", name) else f"{name} 1"


def next_name(name: str, taken: Collection[str]) -> str:
    """The name itself if it is free; otherwise "Panther 2" follows "Panther 1" or "Panther"."""
    if name not in taken:
        return name
    # The number must stand apart, or the next T-34 would be a T-35.
    parts = re.fullmatch(r"(.*\S) (\d{1,6})", name)
    counted = parts and (numbered(name) == name or f"{parts[1]} {int(parts[2]) - 1}" in taken)
    stem, last = (parts[1], int(parts[2])) if parts and counted else (name, 1)
    return next(new for number in count(last + 1) if (new := f"{stem} {number}") not in taken)


def with_unique_names(scenario: Scenario, newcomers: Iterable[PieceT]) -> list[PieceT]:
    """Rename new pieces so that no name or id is one that the game has, or had under that id."""
    taken = {word for piece in pieces_of(scenario) for word in (piece.id, piece.name)}
    named = []
    for piece in newcomers:
        taken.add(name := next_name(piece.name, taken))
        named.append(replace(piece, id=name, name=name))
    return named


def revise(scenario: Scenario, ids: Collection[str], revision: Callable[[Any], Any]) -> Scenario:
    """Replace each of these pieces with what `revision` makes of it."""
    return replace(
        scenario,
        units=tuple(revision(unit) if unit.id in ids else unit for unit in scenario.units),
        terrain=tuple(revision(piece) if piece.id in ids else piece for piece in scenario.terrain),
    )


def change(scenario: Scenario, ids: Collection[str], **values: Any) -> Scenario:
    """Set fields of these pieces."""
    return revise(scenario, ids, lambda piece: replace(piece, **values))


def rename(scenario: Scenario, piece_id: str, name: str) -> Scenario:
    """Rename a piece, unless another has that name."""
    if any(piece.name == name and piece.id != piece_id for piece in pieces_of(scenario)):
        raise Problem(f'Another piece is already called "{name}". Choose a different name.')
    return change(scenario, [piece_id], name=name)


def remove(scenario: Scenario, ids: Collection[str]) -> Scenario:
    """Remove pieces from the game, and from any Blind that holds them."""

    def without(unit: Unit) -> Unit:
        holds = tuple(held for held in unit.holds if held not in ids)
        return unit if holds == unit.holds else replace(unit, holds=holds)

    return replace(
        scenario,
        units=tuple(without(unit) for unit in scenario.units if unit.id not in ids),
        terrain=tuple(piece for piece in scenario.terrain if piece.id not in ids),
    )
