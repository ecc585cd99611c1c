"""A game's entries, and its position after any of them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from tabletop_ar.game.log_line import LogLine
from tabletop_ar.game.record.entries import Entry, News
from tabletop_ar.game.record.folder import record_folder
from tabletop_ar.game.record.grouped_news import grouped_news
from tabletop_ar.game.record.log_format import Log, read_log
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.facts import Changes, Facts, changed, pair_key, values_before
from tabletop_ar.game.state.position import Position, PositionCache
from tabletop_ar.game.state.sections import StateSection, T
from tabletop_ar.game.viewer import Viewer, Who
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
        self._play_began = 0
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
            self._play_began = len(self.entries)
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

    def timeline(self, who: Who = None, start: int = 0) -> list[Moment]:
        """What a viewer heard of, from the entry with index `start` on.

        While pre-measuring is off, a side's lines have no true lengths, whenever they were written.
        """
        viewer, moments = Viewer.of(who), []
        side, may_measure = viewer.side, viewer.may_measure
        if may_measure is None:
            may_measure = self._fact(*sections.PRE_MEASURING) is not False
        start = max(start, 0 if side is None else self.story_start(side))
        for index, entry in enumerate(self.entries[start:], start):
            heard = entry.text if side is None else entry.told.get(side, "")
            if heard and side is not None and not may_measure:
                heard = self.line_told(entry, side).shown(may_measure)
            if (
                index
                and entry.turn > self.entries[index - 1].turn
                and entry.phase == self.entries[index - 1].phase
            ):
                # Where a turn has only one phase, its name says nothing.
                heard = heard.replace(f"Turn {entry.turn}: {entry.phase}.", f"Turn {entry.turn}.")
            if entry.news:
                groups = grouped_news(item for item in self.news_of(entry) if side in (None, item.side))
                news = (f"{group.text()}." for group in groups)
                heard = " ".join((heard, *news)).strip()
            if heard and side is None and entry.actor.role == "player":
                heard = f"{entry.actor}: {heard}"
            if heard:
                kind = entry.kind if side is None or side in entry.told else "news"
                moments.append(Moment(index, entry.time, entry.turn, entry.phase, kind, heard))
        return moments

    def story_start(self, side: str | None) -> int:
        """The index at which replays and reports begin: at Play, for a game that was built in the window.

        Until Play the referee may look back over the building. A side may not, since a unit may have been
        placed and then hidden.
        """
        if self._fact(*sections.BUILDING):
            return 0 if side is None else len(self.entries) - 1
        return self._play_began

    def line_told(self, entry: Entry, side: str) -> LogLine:
        """The line that a side heard in an entry, with its lengths."""
        text = entry.told.get(side, "")
        if entry.lengths is not None or entry.kind == "note":
            return LogLine(text, (entry.lengths or {}).get(side, ()))
        pieces = (*self._values(sections.UNIT), *self._values(sections.TERRAIN))
        return LogLine.from_text(text, (piece["name"] for piece in pieces))

    def news_of(self, entry: Entry) -> list[News]:
        """An entry's sightings, less those that the referee later took back."""
        withdrawn = {(each["side"], each["target"]) for each in self._withdrawn_at(entry.number)}
        return [news for news in entry.news if (news.side, news.target) not in withdrawn]

    def as_corrected(self, position: Position, index: int) -> Position:
        """The position at an entry, without the sightings that the referee later took back."""
        for each in self._withdrawn_at(self.entries[index].number):
            side, key = each["side"], pair_key(each["side"], each["target"])
            position = position.after(
                {
                    sections.SPOTTED: {side: sorted(position.spotted_by(side) - {each["target"]})},
                    sections.LAST_SEEN: {key: each["marker"]},
                    sections.READ_ALOUD: {key: None},
                }
            )
        return position

    def attachment(self, entry: Entry) -> Path | None:
        """The photo or video of such an entry, if it is still in the record's folder."""
        if self.folder is None or not isinstance(name := entry.details.get("file"), str):
            return None
        path = (self.folder / name).resolve()
        # A record from someone else must not draw this machine's other files into a report.
        return path if path.is_relative_to(self.folder.resolve()) and path.is_file() else None

    def _fact(self, section: StateSection[T], key: str) -> T | None:
        return self._facts.get(section, {}).get(key)

    def _values(self, section: StateSection[T]) -> list[T]:
        return list(self._facts.get(section, {}).values())  # a copy, since the game may be going on

    def _withdrawn_at(self, number: int) -> list[sections.Withdrawal]:
        return [each for each in self._values(sections.WITHDRAWN) if each["since"] <= number < each["until"]]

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
