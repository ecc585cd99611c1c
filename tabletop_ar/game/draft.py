"""An entry in the making: changes pile up on a position, and none is real until it is recorded."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from tabletop_ar.game.record.entries import News
from tabletop_ar.game.state.facts import Changes, pair_from
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.state.stored import piece_data, place_data, pose_data, section_of
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import EVERYONE, Outcome, Put, Remember, Remove, Step
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Piece, Unit, placed_by_hand


class Draft:
    def __init__(self, position: Position, time: float = 0.0, length_unit: LengthUnit = "in") -> None:
        self.before, self.time, self.length_unit = position, time, length_unit
        self.changes: Changes = {}
        self.lines: list[str] = []
        self.told: dict[str, list[str]] = {}
        self.steps: list[Step] = []
        self.news: list[News] = []
        self._position = position
        self._pending: Changes = {}

    @property
    def position(self) -> Position:
        if self._pending:
            self._position, self._pending = self._position.after(self._pending), {}
        return self._position

    @property
    def situation(self) -> Situation:
        return replace(self.position.situation, length_unit=self.length_unit)

    def get(self, section: str, key: str) -> Any:
        pending = self._pending.get(section, {})
        return pending[key] if key in pending else self._position.section(section).get(key)

    def set(self, section: str, key: str, value: Any) -> None:
        # Through JSON and back, so that the live game holds exactly what a replay will read.
        value = json.loads(json.dumps(value))
        if value != self.get(section, key):
            self._pending.setdefault(section, {})[key] = value
            self.changes.setdefault(section, {})[key] = value

    def clear(self, section: str) -> None:
        for key in self.position.section(section):
            self.set(section, key, None)

    def put(self, piece: Piece) -> None:
        self.set(section_of(piece), piece.id, piece_data(piece))
        self.place(piece)

    def place(self, piece: Piece) -> None:
        self.set("place", piece.id, place_data(piece))
        self.set(
            "held", piece.id, (self.get("held", piece.id) or self.time) if piece.state == "held" else None
        )
        if isinstance(piece, Unit) and (piece.pose is None or not self.get("start", piece.id)):
            self.start_from(piece)

    def start_from(self, unit: Unit) -> None:
        """Count the unit's movement from where it is. `open` says whether the enemy saw it there."""
        self.set("start", unit.id, unit.pose and {"pose": pose_data(unit.pose), "open": not unit.hidden})

    def discard(self, piece: str) -> None:
        for section in ("unit", "terrain", "place", "held", "start", "called", "casualty"):
            self.set(section, piece, None)
        self.lift_calls(piece)

    def lift_calls(self, unit: str) -> None:
        for key in self.position.section("call"):
            if unit in pair_from(key):
                self.set("call", key, None)

    def remove_casualty(self, unit: Unit) -> None:
        watching = self.sides_watching(unit)
        self.set("casualty", unit.id, {"turn": self.position.turn, "known_to": watching})

    def say(self, line: str, sides: Iterable[str] = ()) -> None:
        """A line for the referee's log, and for those sides'."""
        self.lines.append(line)
        self.tell(sides, line)

    def tell(self, sides: Iterable[str], line: str) -> None:
        for side in self.audience(sides):
            self.told.setdefault(side, []).append(line)

    def audience(self, sides: Iterable[str]) -> list[str]:
        board, named = self.position.board, tuple(sides)
        everyone = EVERYONE[0] in named
        return [side.name for side in board.sides if everyone or board.friends(side.name).intersection(named)]

    def sides_watching(self, unit: Unit) -> list[str]:
        position = self.position
        return [side.name for side in position.board.sides if position.knows_of(side.name, unit)]

    def apply(self, outcome: Outcome) -> None:
        if outcome.text:
            self.lines.append(outcome.text)
        self.steps += outcome.steps
        for side, line in outcome.told.items():
            self.tell([side], line)
        for change in outcome.changes:
            match change:
                case Remember(key, value, sides):
                    self.set("memory", key, None if value is None else {"value": value, "sides": sides})
                case Put(unit):
                    self._put_by_rule(unit)
                case Remove(key, casualty) if casualty:
                    self.remove_casualty(self.position.board.by_id[key])
                case Remove(key):
                    self.discard(key)

    def _put_by_rule(self, unit: Unit) -> None:
        old = self.position.pieces.get(unit.id)
        if old is None or old.pose != unit.pose:
            unit = placed_by_hand(unit, unit.pose)
            self.lift_calls(unit.id)
        self.put(unit)
