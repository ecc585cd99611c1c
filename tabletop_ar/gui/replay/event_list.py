"""The timeline as a list. Only the rows in view are ever looked at, so any length of game is quick."""

from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QFont
from PyQt6.QtWidgets import QHeaderView, QTableView

from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.gui.common.theme import colours

_LONGEST_LINE = 160
_TOP = QModelIndex()


class _Events(QAbstractTableModel):
    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self.timeline: Timeline | None = None
        self.rows = 0

    def rowCount(self, parent: QModelIndex = _TOP) -> int:
        return self.rows

    def columnCount(self, parent: QModelIndex = _TOP) -> int:
        return 1

    def data(self, index: QModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if self.timeline is None:
            return None
        moment = self.timeline.moments[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return " ".join(moment.text[:_LONGEST_LINE].split())
        if role == Qt.ItemDataRole.FontRole:
            font = QFont()
            font.setBold(moment.kind in ("start", "next-phase"))
            font.setItalic(moment.kind == "note")
            font.setStrikeOut(self.timeline.is_undone(moment))
            return font
        if role == Qt.ItemDataRole.ForegroundRole:
            hues = {"casualty": colours().danger, "note": colours().accent, "undo": colours().muted}
            return QColor(hues[moment.kind]) if moment.kind in hues else None
        return None


class EventList(QTableView):
    """A row for each moment of a timeline."""

    chosen = pyqtSignal(int)

    def __init__(self) -> None:
        super().__init__()
        self._events = _Events(self)
        self.setModel(self._events)
        across, down = self.horizontalHeader(), self.verticalHeader()
        assert across is not None and down is not None
        across.hide()
        across.setStretchLastSection(True)
        down.hide()
        down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        down.setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setAccessibleName("Events")

    def show_timeline(self, timeline: Timeline | None) -> None:
        """Show another timeline, or the rows that this one has gained."""
        events, rows = self._events, len(timeline.moments) if timeline else 0
        if timeline is not events.timeline:
            events.beginResetModel()
            events.timeline, events.rows = timeline, rows
            events.endResetModel()
            self.updateGeometries()  # or it cannot yet scroll to the row on show
        elif rows > events.rows:
            events.beginInsertRows(_TOP, events.rows, rows - 1)
            events.rows = rows
            events.endInsertRows()

    def show_row(self, row: int) -> None:
        self.setCurrentIndex(self._events.index(row, 0))

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:
        super().currentChanged(current, previous)
        if current.isValid():
            self.chosen.emit(current.row())
