"""The two lists of sentences: what to read aloud now, and the log of the game so far."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QColor, QFont
from PyQt6.QtWidgets import QAbstractItemView, QListView, QListWidget, QListWidgetItem

from tabletop_ar.game.record.history import Moment
from tabletop_ar.game.record.moments import in_runs, run_text
from tabletop_ar.gui.common.messages import plain_tip
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.gui.game_client import GameClient

# Earlier lines are in Look back, which is made for finding them.
_MOST_LINES = 80
_ENTRIES_SEARCHED = 600
_LONGEST_LINE = 400


class _Sentences(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setWordWrap(True)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)


class ReadAloud(_Sentences):
    """This turn's announcements. Those for one side's ears are amber. A click lists a line's models."""

    def __init__(self, client: GameClient) -> None:
        super().__init__()
        self._client = client
        self._shown: object = None
        self.setProperty("role", "large")
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self._opened = ""
        self.itemClicked.connect(self._open)

    def _open(self, item: QListWidgetItem) -> None:
        self._opened = "" if item.text() == self._opened else item.text()
        self.refresh()

    def refresh(self) -> None:
        view, theme = self._client.view, colours()
        if (wanted := (view.announcements, self._opened, view.rules, theme)) == self._shown:
            return
        self._shown = wanted
        self.clear()
        for line, by_model in view.announcements:
            item = QListWidgetItem(line, self)
            if line.startswith("Tell "):
                item.setForeground(QColor(theme.warning))
            for text in by_model if by_model[1:] and line == self._opened else ():
                QListWidgetItem(f"    {text}", self).setForeground(QColor(theme.muted))
        if not view.read_aloud:
            when = view.rules.base.observation_phase
            nothing = (
                f"Nothing new. Each {when} phase lists who is newly spotted, and who is lost from sight."
            )
            QListWidgetItem(nothing, self).setForeground(QColor(theme.muted))


class LogList(_Sentences):
    """The latest lines of the game's log, newest first."""

    looked_back = pyqtSignal(int)
    """The index of a double-clicked line's entry."""

    def __init__(self, client: GameClient) -> None:
        super().__init__()
        self._client, self._history = client, client.host.history
        self._latest_run: list[Moment] = []
        self._read = 0
        self._theme = colours()
        self._moments: list[Moment] = []
        self.itemDoubleClicked.connect(
            lambda item: self.looked_back.emit(self._moments[self.row(item)].index)
        )

    def refresh(self) -> None:
        history, count = self._history, len(self._history.entries)
        start = max(self._read, count - _ENTRIES_SEARCHED)
        fresh = [moment for moment in history.timeline(start=start) if moment.index < count][-_MOST_LINES:]
        self._read = count
        board = self._client.view.board
        runs = in_runs([*self._latest_run, *fresh], board) if fresh else []
        if runs and self._latest_run:
            self._moments.pop(0)  # it is written again, with any lines that continue it
            self.takeItem(0)
        for run in runs:
            text, self._latest_run = run_text(run, board), run
            item = QListWidgetItem(f"{text[:_LONGEST_LINE]}…" if len(text) > _LONGEST_LINE else text)
            under = [moment.text for moment in run] if run[1:] else history.entries[run[0].index].why
            item.setToolTip(plain_tip("\n".join(under)))
            self.insertItem(0, item)
            self._moments.insert(0, run[-1])
        while len(self._moments) > _MOST_LINES:
            self._moments.pop()
            self.takeItem(_MOST_LINES)
        recoloured, self._theme = self._theme is not colours(), colours()
        undoing = any(moment.kind in ("undo", "redo") for moment in fresh)
        for index in range(self.count() if undoing or recoloured else min(len(runs), self.count())):
            self._style(index)

    def _style(self, index: int) -> None:
        moment, item, theme = self._moments[index], self.item(index), self._theme
        assert item is not None
        undone = self._history.entries[moment.index].number in self._history.undone
        font, heading = QFont(), moment.kind in ("next-phase", "start")
        font.setStrikeOut(undone)
        font.setBold(heading)
        item.setFont(font)
        item.setForeground(QColor(theme.muted if undone else theme.accent if heading else theme.text))
