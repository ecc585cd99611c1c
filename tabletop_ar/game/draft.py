"""The next entry of the record, while it is being worked out."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, cast

from tabletop_ar.game.log_line import LogLine
from tabletop_ar.game.record.entries import News
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.facts import Changes, pair_from, pair_key
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.state.sections import StateSection, T
from tabletop_ar.game.state.stored import piece_data, place_data, pose_data, section_of
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import EVERYONE, Outcome, Put, Remember, Remove, Step
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Piece, Unit, placed_by_hand


class Draft:
    """Collects changes to a position, and the lines that tell of them. None is real until it is recorded."""

    def __init__(
        self, position: Position, time: float = 0.0, length_unit: LengthUnit = "in", number: int = 0
    ) -> None:
        """`number` is the one that the entry will have."""
        self.before, self.time, self.length_unit, self.number = position, time, length_unit, number
        self.changes: Changes = {}
        self.lines: list[str] = []
        """For the referee's log."""
        self.told: dict[str, list[LogLine]] = {}
        """For each side's log, and under "*" for the public's."""
        self.steps: list[Step] = []
        self.news: list[News] = []
        self.keeps_spotted = False
        """This change must not take away what has been spotted in this turn's observation phase."""
        self.verbatim = False
        """Its lines are someone's own words, and are not to be condensed."""
        self._position = position
        self._pending: Changes = {}

    @property
    def position(self) -> Position:
        """The game with the changes so far."""
        if self._pending:
            self._position, self._pending = self._position.after(self._pending), {}
        return self._position

    @property
    def situation(self) -> Situation:
        """What the rules are told of the game with the changes so far."""
        return replace(self.position.situation, length_unit=self.length_unit, calls=self.position.calls)

    def get(self, section: StateSection[T], key: str) -> T | None:
        pending = self._pending.get(section, {})
        return cast(T | None, pending[key]) if key in pending else self._position.get(section, key)

    def set(self, section: StateSection[T], key: str, value: T | None) -> None:
        """Change one fact. None deletes it."""
        # Through JSON and back, so that the live game holds exactly what a replay will read.
        stored: Any = json.loads(json.dumps(value))
        if stored != self.get(section, key):
            self._pending.setdefault(str(section), {})[key] = stored
            self.changes.setdefault(str(section), {})[key] = stored

    def clear(self, section: StateSection[Any]) -> None:
        for key in self.position.section(section):
            self.set(section, key, None)

    def put(self, piece: Piece) -> None:
        """Store a piece and its place."""
        self.set(section_of(piece), piece.id, piece_data(piece))
        self.place(piece)

    def place(self, piece: Piece) -> None:
        """Store where a piece is, and nothing else about it."""
        self.set(sections.PLACE, piece.id, place_data(piece))
        since = self.get(sections.HELD_SINCE, piece.id) or self.time
        self.set(sections.HELD_SINCE, piece.id, since if piece.state == "held" else None)
        if piece.state != "seen":
            self.set(sections.FOUND_BY_LOOK, piece.id, None)
        if isinstance(piece, Unit) and (piece.pose is None or not self.get(sections.TURN_START, piece.id)):
            self.start_from(piece)

    def start_from(self, unit: Unit) -> None:
        """Count the unit's movement from where it is."""
        if unit.pose is None:
            self.set(sections.TURN_START, unit.id, None)
        else:
            self.set(
                sections.TURN_START,
                unit.id,
                sections.TurnStart(pose=pose_data(unit.pose), open=not unit.hidden),
            )

    def discard(self, piece: str) -> None:
        """Delete a piece. What the sides remember of it stays."""
        for section in sections.SECTIONS:
            if section.keyed_by == "piece":
                self.set(section, piece, None)
        self.lift_calls(piece)

    def lift_calls(self, unit: str) -> None:
        """Drop the referee's verdicts on every pair that the unit is in."""
        for section in sections.SECTIONS:
            for key in self.position.section(section) if section.keyed_by == "two units" else ():
                if unit in pair_from(key):
                    self.set(section, key, None)

    def remove_casualty(self, unit: Unit) -> None:
        """Take a unit out of play, noting which sides know of it."""
        fallen = sections.Casualty(turn=self.position.turn, known_to=self.sides_watching(unit))
        on_table = unit.pose and self.position.board.on_table(unit) and pose_data(unit.pose)
        if pose := on_table or self.get(sections.LAST_ON_TABLE, unit.id):
            fallen["pose"] = pose
        self.set(sections.CASUALTY, unit.id, fallen)
        self.set(sections.LEFT_TABLE, unit.id, None)

    def say(self, line: str, sides: Iterable[str] = ()) -> None:
        """Add a line that holds no true length to the referee's log, and to those sides'."""
        self.lines.append(line)
        self.tell(sides, LogLine(line))

    def tell(self, sides: Iterable[str], line: LogLine) -> None:
        """Add a line to the logs of those sides and their allies."""
        for side in self.audience(sides):
            self.told.setdefault(side, []).append(line)

    def tell_only(self, side: str, line: str) -> None:
        """Add a line to one side's log, or with "*" to the public's alone."""
        self.told.setdefault(side, []).append(LogLine(line))

    def audience(self, sides: Iterable[str]) -> list[str]:
        """Those sides and their allies; for `EVERYONE`, all sides and the public."""
        board, named = self.position.board, tuple(sides)
        if EVERYONE[0] in named:
            return [*(side.name for side in board.sides), *EVERYONE]
        return [side.name for side in board.sides if board.friends(side.name).intersection(named)]

    def sides_watching(self, unit: Unit) -> list[str]:
        """The sides that know of a unit, and "*" if the public does."""
        return [side for side in self.audience(EVERYONE) if self.position.knows_of(side, unit)]

    def apply(self, outcome: Outcome) -> None:
        """Take in what a rule system has ruled."""
        if outcome.text:
            self.lines.append(outcome.text)
        self.steps += outcome.steps
        for side, text in outcome.told.items():
            names = (piece.name for piece in self.position.pieces.values())
            self.tell([side], LogLine(text) if outcome.lengths_granted else LogLine.from_text(text, names))
        for change in outcome.changes:
            match change:
                case Remember(key, None):
                    self.set(sections.MEMORY, key, None)
                case Remember(key, value, sides):
                    self.set(sections.MEMORY, key, sections.RuleMemory(value=value, sides=list(sides)))
                case Put(unit):
                    self._put_by_rule(unit)
                case Remove(key, casualty) if casualty:
                    self.remove_casualty(self.position.board.by_id[key])
                case Remove(key):
                    self._remove_marker(key)

    def _put_by_rule(self, unit: Unit) -> None:
        old = self.position.pieces.get(unit.id)
        if old is None or old.pose != unit.pose:
            unit = placed_by_hand(unit, unit.pose)
            self.lift_calls(unit.id)
        self.put(unit)

    def _remove_marker(self, key: str) -> None:
        """Delete a marker that a rule has taken away.

        A Blind goes in everyone's sight, so nobody is left looking for it.
        """
        board = self.position.board
        if key in board.by_id and board.by_id[key].is_blind:
            for side in board.sides:
                self.set(sections.LAST_SEEN, pair_key(side.name, key), None)
        self.discard(key)
