"""Looking back over a recorded game, or over the one in play."""

from bisect import bisect_right

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QAction, QActionGroup
from PyQt6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tabletop_ar.documents.album import Album
from tabletop_ar.documents.exports import REPORT, SPREADSHEET, TIME_LAPSE, Export
from tabletop_ar.documents.looking_back import AFRESH, Backdrop, ReplayMoment, look_back
from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.record.history import History
from tabletop_ar.game.viewer import find_side
from tabletop_ar.gui.common.jobs import LatestJobRunner
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import size_within_screen
from tabletop_ar.gui.exports import ExportDialog
from tabletop_ar.gui.read_only.controls import action, action_button
from tabletop_ar.gui.read_only.table import ReadOnlyTable
from tabletop_ar.gui.replay.event_list import EventList
from tabletop_ar.gui.replay.playback_controls import PlaybackControls
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.table.lengths import LengthUnit

_CATCH_UP_MS = 1000
_BACKDROPS: dict[Backdrop, str] = {"photo": "camera", "video": "play", "map": "map"}
_DAMAGE_LINES = 3


class ReplayWindow(QWidget):
    """Shows a game at any moment of its record.

    Opened for one side, it stays that side's, so that it can be handed to a player.
    """

    def __init__(
        self,
        history: History,
        side: str | None = None,
        length_unit: LengthUnit = "in",
        parent: QWidget | None = None,
        at: int | None = None,
    ) -> None:
        """`at` is the index of the entry to begin at, if not the last."""
        super().__init__(parent, Qt.WindowType.Window)
        self._history, self._length_unit, last = history, length_unit, history.last
        sides = [each.name for each in last.board.sides]
        self._viewers: list[str | None] = [find_side(last.board, side)] if side else [None, *sides]
        self._reading: tuple[Timeline, Album] | None = None
        self._index = len(history.entries) if at is None else at
        self._loads, self._looks = LatestJobRunner(self), LatestJobRunner(self)
        self.table_view, self.playback, self.events = (
            ReadOnlyTable(self, AFRESH),
            PlaybackControls(self),
            EventList(),
        )
        self.viewer, self.search, self.text = QComboBox(), QLineEdit(), QPlainTextEdit()
        self.heading, self.about_shot = plain_label(role="heading"), plain_label(role="warning")
        self.damage = plain_label(_damage(history, for_side=bool(side)), "warning")
        self.backdrops = {name: self._backdrop(number, name) for number, name in enumerate(_BACKDROPS, 1)}
        self.setWindowTitle(f"{last.scenario.name} · replay")
        size_within_screen(self, 1320, 820)
        self._wire()
        self._lay_out()
        self._load()

    @property
    def settled(self) -> bool:
        return not (self._loads.busy or self._looks.busy) and self.table_view.canvas.settled

    def _backdrop(self, number: int, name: Backdrop) -> QAction:
        made = action(self, name.capitalize(), str(number), _BACKDROPS[name])
        made.setCheckable(True)
        made.setChecked(name == "map")
        made.triggered.connect(self._look)
        return made

    def _wire(self) -> None:
        group, clock = QActionGroup(self), QTimer(self)
        for each in self.backdrops.values():
            group.addAction(each)
        for side in self._viewers:
            self.viewer.addItem(f"As {side or 'the referee'} knew it", side)
        self.viewer.currentIndexChanged.connect(self._load)
        self.playback.moved.connect(self._look)
        self.events.chosen.connect(self.playback.slider.setValue)
        self.search.setPlaceholderText("Find a unit or word (Enter steps back)")
        self.search.returnPressed.connect(self._find)
        action(self, "Find", "Ctrl+F").triggered.connect(lambda: self.search.setFocus())
        action(self, "Close", "Ctrl+W").triggered.connect(self.close)
        clock.timeout.connect(self.catch_up)
        clock.start(_CATCH_UP_MS)

    def _lay_out(self) -> None:
        table_view, top = self.table_view, QHBoxLayout()
        top.addWidget(self.viewer)
        top.addSpacing(12)
        for each in self.backdrops.values():
            top.addWidget(action_button(each))
        top.addSpacing(12)
        top.addWidget(action_button(table_view.ruler_action))
        top.addWidget(action_button(table_view.fit_action))
        top.addSpacing(12)
        top.addWidget(table_view.hint, 1)
        top.addWidget(self._export_button())
        self.text.setReadOnly(True)
        self.text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.text.setFixedHeight(self.fontMetrics().lineSpacing() * 4 + 20)
        halves = QSplitter()
        halves.setChildrenCollapsible(False)
        halves.addWidget(_column((table_view.canvas, 1), (self.about_shot, 0), (self.playback, 0)))
        halves.addWidget(
            _column(
                (self.heading, 0), (self.text, 0), (self.search, 0), (self.events, 2), (table_view.panel, 3)
            )
        )
        halves.setStretchFactor(0, 1)
        halves.setSizes([920, 380])
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(self.damage)
        layout.addWidget(halves, 1)
        self.damage.setVisible(bool(self.damage.text()))
        table_view.canvas.setFocus()

    def _export_button(self) -> QToolButton:
        made, menu = action_button(action(self, "Export", "", "report")), QMenu(self)
        for export, keys in ((REPORT, "Ctrl+E"), (TIME_LAPSE, ""), (SPREADSHEET, "")):
            menu.addAction(choice := action(self, f"{export.title}…", keys))
            choice.triggered.connect(lambda _=False, export=export: self._export(export))
        made.setMenu(menu)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return made

    def _export(self, export: Export) -> None:
        dialog = ExportDialog(self, self._history, export, self._length_unit, self._viewers)
        dialog.viewer.setCurrentIndex(self.viewer.currentIndex())
        dialog.open()

    def _load(self) -> None:
        history, side = self._history, self.viewer.currentData()
        self._loads.ask(lambda: (Timeline(history, side), Album(history, side)), self._loaded)

    def _loaded(self, reading: tuple[Timeline, Album]) -> None:
        row = bisect_right(reading[0].moments, self._index, key=lambda moment: moment.index) - 1
        self._reading = None  # nothing is looked at while the slider is between two timelines
        self._show_timeline(*reading)
        self.playback.slider.setValue(row)
        self._reading = reading
        self._look()

    def catch_up(self) -> None:
        """Take in what has been recorded since, without moving from the moment on show."""
        if self._reading and self._reading[0].outdated:
            self._load()
        elif self._reading:
            timeline, album = self._reading
            timeline.extend(timeline.unread())
            album.catch_up()
            self._show_timeline(timeline, album)

    def _show_timeline(self, timeline: Timeline, album: Album) -> None:
        self.events.show_timeline(timeline)
        self.playback.show_timeline(timeline)
        self.backdrops["photo"].setEnabled(bool(album.photos))
        self.backdrops["video"].setEnabled(album.has_video)
        if not any(each.isChecked() and each.isEnabled() for each in self.backdrops.values()):
            self.backdrops["map"].setChecked(True)

    def _look(self) -> None:
        if self._reading is None or not self._reading[0].moments:
            return
        (timeline, album), row, unit = self._reading, self.playback.slider.value(), self._length_unit
        backdrop = next(name for name, each in self.backdrops.items() if each.isChecked())
        self._index = timeline.moments[row].index
        self.events.show_row(row)
        self._looks.ask(lambda: look_back(timeline, album, row, backdrop, unit), self._show)

    def _show(self, look: ReplayMoment) -> None:
        shot = look.shot
        self.table_view.canvas.show_picture(
            shot.pixels if shot else None, shot.registration if shot else None
        )
        self.table_view.show_view(look.view, Focus(moved_from=look.moved_from, now=look.time))
        self.heading.setText(look.heading)
        self.text.setPlainText(look.text)
        self.about_shot.setText(look.about_shot)

    def _find(self) -> None:
        slider = self.playback.slider
        if self._reading and (words := self.search.text().strip()):
            row = self._reading[0].find(words, slider.value())
            self.about_shot.setText(f'No event mentions "{words}".' if row is None else "")
            slider.setValue(slider.value() if row is None else row)


def _column(*widgets: tuple[QWidget, int]) -> QWidget:
    column = QWidget()
    layout = QVBoxLayout(column)
    layout.setContentsMargins(2, 0, 2, 0)
    for widget, stretch in widgets:
        layout.addWidget(widget, stretch)
    return column


def _damage(history: History, for_side: bool) -> str:
    """The warning above a damaged record. A side is given no details, which count secret entries too."""
    if not history.damage:
        return ""
    more = ["…"] if len(history.damage) > _DAMAGE_LINES else []
    lead = "Part of this record is damaged or missing. The rest is shown."
    return lead if for_side else "\n".join([lead, *history.damage[:_DAMAGE_LINES], *more])
