"""A game's entries, and its position after any of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tabletop_ar.game.record.entries import Entry
from tabletop_ar.game.record.folder import record_folder
from tabletop_ar.game.record.log_format import Log, read_log
from tabletop_ar.game.state.facts import Changes, Facts, changed, values_before
from tabletop_ar.game.state.position import Position, PositionCache
from tabletop_ar.problems import Problem

# A seek applies at most this many entries, which takes about a millisecond.
_CHECKPOINT_EVERY = 256


@dataclass(frozen=True, slots=True)
class Moment:
    """A line of the timeline."""

    index: int
    """For `History.position_at`. It counts entries that a side may not know of, so never show it."""
    time: float
    turn: int
    phase: str
    kind: str
    text: str
    undone: bool


class History:
    """A game's entries in order, with the position after each and the stacks for undo and redo.

    Entries are only ever added, so another thread may look back while the game goes on.
    """

    def __init__(self, folder: Path | None = None, log: Log | None = None) -> None:
        self.folder = folder
        self.damage = tuple(log.damage) if log else ()
        """Warnings of what the record lacked when it was opened."""
        self.copies = tuple(log.copies) if log else ()
        """Other versions of the log, beside it, that hold entries which this one lacks."""
        self.entries: list[Entry] = []
        self.undone: set[int] = set()
        """The numbers of the referee's actions that stand undone."""
        self.undoable: list[int] = []
        self.redoable: list[int] = []
        """Both are stacks of indices: of actions and redos, and of undos."""
        self.play_began = 0
        """The sides may not look back before this index, when a unit may have been placed, then hidden."""
        self._facts: dict[str, dict[str, Any]] = {}
        self._checkpoints: list[Facts] = []
        self._cache = PositionCache()
        self._first_done: dict[int, int] = {}
        for entry in log.entries if log else ():
            self.append(entry)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Read a record without writing to it. It takes no lock, so the game may still be in play."""
        return cls(record_folder(path), read_log(path))

    def append(self, entry: Entry) -> None:
        """Add the next entry and apply its changes."""
        for name, values in entry.changes.items():
            section = self._facts.setdefault(name, {})
            for key, value in values.items():
                if value is None:
                    section.pop(key, None)
                else:
                    section[key] = value
        if "building" in entry.changes.get("game", ()) and "building" not in self._facts["game"]:
            self.play_began = len(self.entries)
        if len(self.entries) % _CHECKPOINT_EVERY == 0:
            self._checkpoints.append({name: dict(section) for name, section in self._facts.items()})
        self._follow_undo(entry)
        self.entries.append(entry)

    @property
    def last(self) -> Position:
        return self.position_at(len(self.entries) - 1)

    def position_at(self, index: int) -> Position:
        """The game as it stood after the entry with this index."""
        position = Position(self._facts_at(index), self._cache)
        try:
            position.situation, position.calls  # noqa: B018 - decoded now, to name the record if it is unsound
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise Problem(
                f"{self.folder}, entry {self.entries[index].number}: the game cannot be made out from here, "
                "as if the record had been edited. Restore the folder from a copy."
            ) from error
        return position

    def values_before(self, index: int) -> Changes:
        """The changes that would reverse an entry."""
        return values_before(self._facts_at(index - 1), self.entries[index].changes)

    def action_behind(self, entry: Entry) -> int:
        """The number of the referee's action that an undo or redo is about."""
        return self._first_done.get(entry.number, entry.number)

    def timeline(self, side: str | None = None, start: int = 0) -> list[Moment]:
        """What the referee, or one side, heard of, from the entry with index `start` on."""
        moments, start = [], start if side is None else max(start, self.play_began)
        for index, entry in enumerate(self.entries[start:], start):
            heard = entry.text if side is None else entry.told.get(side, "")
            if entry.news:
                news = (f"{item.text}." for item in entry.news if side in (None, item.side))
                heard = " ".join((heard, *news)).strip()
            if heard:
                kind = entry.kind if side is None or side in entry.told else "news"
                undone = entry.number in self.undone
                moments.append(Moment(index, entry.time, entry.turn, entry.phase, kind, heard, undone))
        return moments

    def attachment(self, entry: Entry) -> Path | None:
        """The photo or video of such an entry, if it is still in the record's folder."""
        if self.folder is None or not isinstance(name := entry.details.get("file"), str):
            return None
        path = (self.folder / name).resolve()
        # A record from someone else must not draw this machine's other files into a report.
        return path if path.is_relative_to(self.folder.resolve()) and path.is_file() else None

    def _facts_at(self, index: int) -> Facts:
        checkpoint = index // _CHECKPOINT_EVERY
        facts = self._checkpoints[checkpoint]
        for entry in self.entries[checkpoint * _CHECKPOINT_EVERY + 1 : index + 1]:
            facts = changed(facts, entry.changes)
        return facts

    def _follow_undo(self, entry: Entry) -> None:
        index = len(self.entries)
        if entry.takes_back is None:
            if entry.by_referee:
                self.undoable.append(index)
                self.redoable.clear()
            return
        action = self._first_done[entry.number] = self._first_done.get(entry.takes_back, entry.takes_back)
        taken, given = (
            (self.undoable, self.redoable) if entry.kind == "undo" else (self.redoable, self.undoable)
        )
        if taken and self.entries[taken[-1]].number == entry.takes_back:
            taken.pop()
        given.append(index)
        self.undone ^= {action}
