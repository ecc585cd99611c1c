"""The events of a game as one viewer knew them, and steps through them by event, phase or turn."""

from bisect import bisect_left, bisect_right
from typing import Literal

from tabletop_ar.game.knowledge.private_names import public_ids
from tabletop_ar.game.record.history import History, Moment
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.viewer import Viewer, Who
from tabletop_ar.game.views.view import View
from tabletop_ar.table.lengths import LengthUnit

StepSize = Literal["event", "phase", "turn"]


class Timeline:
    """One viewer's events, in rows.

    Rows are numbered among this viewer's own lines, so they say nothing of what it did not hear.
    """

    def __init__(self, history: History, who: Who = None) -> None:
        self.history, last = history, history.last
        self.viewer = Viewer.of(who).in_game(last.board, last.pre_measuring)
        """It may measure, at every moment, only if the game allows that now."""
        self.side = self.viewer.side
        self.public_ids = {} if self.side is None else public_ids(last, self.side)
        """The viewer's own ids for the enemies whose true ones it may not know."""
        self.start = history.story_start(self.side)
        """The index of the first entry of the story."""
        self._told_as = self._way_of_telling(last)
        self.moments: list[Moment] = []
        self.starts: dict[StepSize, list[int]] = {"phase": [], "turn": []}
        """The rows at which each begins."""
        self._read = self.start
        self.extend(self.unread())

    @property
    def outdated(self) -> bool:
        """Whether something has happened that changes the lines already read, so that a new one is needed."""
        return self._told_as != self._way_of_telling(self.history.last)

    def view_at(self, index: int, unit: LengthUnit = "in", position: Position | None = None) -> View:
        """The game after an entry, as this viewer knew it. Give its `position` if that is at hand."""
        corrected = self.history.as_corrected(position or self.history.position_at(index), index)
        return View(corrected, self.viewer, unit)

    def unread(self) -> list[Moment]:
        """Lines written since, while the game goes on. They must be given to `extend`."""
        start, written = self._read, len(self.history.entries)
        fresh = self.history.timeline(self.viewer, start)
        self._read = max(written, fresh[-1].index + 1 if fresh else 0)
        return fresh

    def extend(self, fresh: list[Moment]) -> None:
        """Add new events, noting where each turn and phase begins."""
        turn, phase = (self.moments[-1].turn, self.moments[-1].phase) if self.moments else (0, "")
        for row, moment in enumerate(fresh, len(self.moments)):
            if moment.turn != turn:
                self.starts["turn"].append(row)
            if moment.turn != turn or moment.phase != phase:
                self.starts["phase"].append(row)
            turn, phase = moment.turn, moment.phase
        self.moments += fresh

    def step(self, row: int, size: StepSize, forwards: bool) -> int:
        """The next row at which such a thing begins; failing that, the first or last row."""
        last = len(self.moments) - 1
        if size == "event":
            return min(max(row + (1 if forwards else -1), 0), last)
        starts = self.starts[size]
        found = bisect_right(starts, row) if forwards else bisect_left(starts, row) - 1
        return starts[found] if 0 <= found < len(starts) else last if forwards else 0

    def find(self, words: str, row: int, forwards: bool = False) -> int | None:
        """The nearest other row that has the words in it, going round the ends."""
        wanted, count, way = words.casefold().strip(), len(self.moments), 1 if forwards else -1
        rows = ((row + way * steps) % count for steps in range(1, count + 1))
        return next((each for each in rows if wanted in self.moments[each].text.casefold()), None)

    def is_undone(self, moment: Moment) -> bool:
        """Whether an event was later undone.

        A side is not told that its news came of an action of the referee's.
        """
        return moment.kind != "news" and self.history.entries[moment.index].number in self.history.undone

    def standing(self) -> list[Moment]:
        """The events without undone actions, or the undoing."""
        undone, entries = self.history.undone, self.history.entries
        return [
            moment
            for moment in self.moments
            if moment.kind not in ("undo", "redo") and entries[moment.index].number not in undone
        ]

    def settled(self) -> list[Moment]:
        """Those of `standing` at which no action that was later undone is in force."""
        settled, pending = [], 0
        kept = {moment.index for moment in self.standing()}
        for moment in self.moments:
            if moment.kind == "undo":
                pending = max(pending - 1, 0)
            elif self.is_undone(moment):
                pending += 1
            elif moment.index in kept and not pending:
                settled.append(moment)
        return settled

    def _way_of_telling(self, last: Position) -> tuple[object, ...]:
        return (self.history.story_start(self.side), last.pre_measuring, *last.section(sections.WITHDRAWN))
