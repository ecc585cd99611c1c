"""A side's own window, for a second screen or a projector."""

import sys

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QCloseEvent
from PyQt6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from tabletop_ar.game.viewer import Viewer
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.common.jobs import post
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import size_within_screen
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.read_only.controls import action, action_button
from tabletop_ar.gui.read_only.table import ReadOnlyTable
from tabletop_ar.live.host.subscriptions import Update
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.palette import hex_colour, side_colour
from tabletop_ar.presenters.order_of_battle import spotted_names
from tabletop_ar.presenters.whole_game import reserve_groups, score_lines
from tabletop_ar.problems import Problem

_PANEL_WIDTH = 310
_FULL_SCREEN_INK = 1.6


class SideScreen(QWidget):
    """The contents of a side's window. It is given that side's view, and has no way to anything else."""

    def __init__(self) -> None:
        super().__init__()
        self.table_view = table_view = ReadOnlyTable(self)
        self.title, self.clock = plain_label(role="title", wrap=False), plain_label(role="muted", wrap=False)
        self.key, self.news = plain_label(role="muted"), QListWidget()
        self._listed: dict[str, list[str]] = {}
        self.panel_action = action(self, "Panel", "Ctrl+L", "sight")
        self.full_screen_action = action(self, "Full screen", "F11", "screen")
        self._flag, self._beside = QWidget(), QWidget()
        self._flag.setFixedSize(8, 30)
        self.news.setWordWrap(True)
        self.news.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.news.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.news.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.panel_action.setCheckable(True)
        self.panel_action.setChecked(True)
        self.panel_action.toggled.connect(self._beside.setVisible)
        self._lay_out()
        table_view.canvas.set_mode("map")

    def show_view(self, view: View) -> None:
        if view.side is None:
            raise ValueError("A side's screen is never given the referee's view")
        self.title.setText(view.side)
        self.clock.setText(view.clock_words or view.name)
        self._flag.setStyleSheet(f"background: {hex_colour(side_colour(view.board, view.side))}")
        measuring = "" if view.may_measure else "\nPre-measuring is off."
        self.key.setText(f"A ringed enemy is spotted; a hollow one is unspotted.{measuring}")
        spotted = spotted_names(view)
        lines = [*view.read_aloud, *(notice.text for notice in view.notices)]
        waiting = list(reserve_groups(view))
        self._list(
            {
                "Score": score_lines(view),
                "This turn": lines,
                "Reserves": waiting,
                f"Enemies spotted ({len(view.spotted)})": spotted or ["None"],
            }
        )
        self.table_view.show_view(view, Focus())

    def _list(self, sections: dict[str, list[str]]) -> None:
        if sections != self._listed:
            self._listed, bold = sections, self.font()
            bold.setBold(True)
            self.news.clear()
            for heading, lines in sections.items():
                if lines:
                    QListWidgetItem(heading, self.news).setFont(bold)
                    self.news.addItems(lines)

    def _lay_out(self) -> None:
        table_view, top, beside, middle = (
            self.table_view,
            QHBoxLayout(),
            QVBoxLayout(self._beside),
            QHBoxLayout(),
        )
        for widget in (self._flag, self.title, self.clock):
            top.addWidget(widget)
            top.addSpacing(6)
        top.addStretch()
        for each in (
            table_view.ruler_action,
            table_view.fit_action,
            self.panel_action,
            self.full_screen_action,
        ):
            top.addWidget(action_button(each))
        self._beside.setFixedWidth(_PANEL_WIDTH)
        beside.setContentsMargins(0, 0, 0, 0)
        beside.addWidget(self.news, 2)
        beside.addWidget(table_view.panel, 3)
        beside.addWidget(self.key)
        middle.addWidget(table_view.canvas, 1)
        middle.addWidget(self._beside)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addLayout(middle, 1)
        layout.addWidget(table_view.hint)


class SideWindow(QWidget):
    """Keeps a `SideScreen` up to date with the game, as a subscriber of the host."""

    def __init__(self, client: GameClient, side: str, parent: QWidget | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.side, self.face = side, SideScreen()
        self._latest: Update | None = None
        self._shown: Update | None = None
        self.setWindowTitle(f"{side} · tabletop-ar")
        size_within_screen(self, 1280, 760)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.face)
        self.face.full_screen_action.triggered.connect(self._switch_full_screen)
        self._subscription = client.host.subscribe(Viewer(side), self._receive, self._lose_view)

    @property
    def settled(self) -> bool:
        """Whether every change so far has been drawn."""
        current = not self._subscription.busy and self._shown is self._latest
        return current and self.face.table_view.canvas.settled

    def closeEvent(self, _event: QCloseEvent | None) -> None:
        self._subscription.close()

    def _receive(self, update: Update) -> None:
        self._latest = update
        post(self, self._show_latest)

    def _show_latest(self) -> None:
        if (update := self._latest) and update is not self._shown:
            self._shown = update
            self.face.show_view(update.view)

    def _lose_view(self, error: Exception) -> None:
        if isinstance(error, Problem):  # the side has been renamed or removed
            post(self, self.close)
        else:
            post(self, lambda: sys.excepthook(type(error), error, error.__traceback__))

    def _switch_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)
        self.face.table_view.canvas.set_ink_scale(_FULL_SCREEN_INK if self.isFullScreen() else 1.0)
