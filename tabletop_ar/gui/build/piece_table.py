"""An editable table of units, terrain or markings. What is typed in a cell goes to every selected row."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from PyQt6.QtCore import (
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    Qt,
    QTimer,
    pyqtSignal,
)
from PyQt6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QShowEvent
from PyQt6.QtWidgets import QMenu, QTableView

from tabletop_ar.gui.build.cells import CellEditors, PieceTableModel, TableRow
from tabletop_ar.gui.build.controls import add_menu_item
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.rules.plurals import counted
from tabletop_ar.scenario.edits.columns import Column
from tabletop_ar.scenario.edits.pieces import remove
from tabletop_ar.scenario.model import Scenario

Contents = Callable[[], tuple[Sequence[TableRow], list[Column]]]
Removal = Callable[[Scenario, Collection[str]], Scenario]

_WIDEST_COLUMN = 220
_CELL_PADDING = 18
_ROWS_MEASURED = 30
_FRAME_MS = 16


class PieceTable(QTableView):
    """Shows pieces by the columns that it is given, and turns typing into edits of the game."""

    chosen = pyqtSignal()
    """The user changed the selection."""
    shown = pyqtSignal()
    """It has come into view, and caught up with the game."""
    menu_wanted = pyqtSignal(QMenu)
    paste_wanted = pyqtSignal()

    def __init__(
        self, client: GameClient, contents: Contents, noun: str, when_empty: str, removal: Removal = remove
    ) -> None:
        super().__init__()
        self._removal = removal
        self._client, self._contents, self._noun, self._when_empty = client, contents, noun, when_empty
        self._cells = PieceTableModel(self)
        self._selecting = False
        self._next_frame = QTimer(self)
        self._next_frame.setSingleShot(True)
        self._next_frame.setInterval(_FRAME_MS)
        self._next_frame.timeout.connect(lambda: self.setUpdatesEnabled(True))
        self.setModel(self._cells)
        self.setItemDelegate(CellEditors(self._cells, self))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        rows, columns = self.verticalHeader(), self.horizontalHeader()
        if rows is not None and columns is not None:
            rows.hide()
            rows.setDefaultSectionSize(self.fontMetrics().height() + 10)
            columns.setHighlightSections(False)
            columns.setMaximumSectionSize(_WIDEST_COLUMN)
            columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.customContextMenuRequested.connect(self._show_menu)
        self._cells.typed.connect(self._write)
        client.changed.connect(self.refresh)

    @property
    def ids(self) -> list[str]:
        """The ids of the selected rows, from the top."""
        selection = self.selectionModel()
        rows = {index.row() for index in selection.selectedRows()} if selection else set()
        return [self._cells.pieces[row].id for row in sorted(rows)]

    def cell(self, piece_id: str, title: str) -> QModelIndex:
        """The index of a piece's cell under a column's title."""
        row = [piece.id for piece in self._cells.pieces].index(piece_id)
        return self._cells.index(row, [column.title for column in self._cells.columns].index(title))

    def describe(self, ids: Collection[str]) -> str:
        """One piece's name or a count of several, for the game's log."""
        names = [piece.name for piece in self._cells.pieces if piece.id in ids]
        return names[0] if len(names) == 1 else counted(len(names), self._noun)

    def choose(self, ids: Collection[str]) -> None:
        """Select these pieces, without signalling `chosen`."""
        rows = [self._cells.index(row, 0) for row, piece in enumerate(self._cells.pieces) if piece.id in ids]
        selection, flag = QItemSelection(), QItemSelectionModel.SelectionFlag
        for index in rows:
            selection.select(index, index)
        self._selecting = True
        if model := self.selectionModel():
            if rows and self.currentIndex().row() not in [index.row() for index in rows]:
                model.setCurrentIndex(rows[-1], flag.NoUpdate)
            model.select(selection, flag.ClearAndSelect | flag.Rows)
        self._selecting = False

    def refresh(self) -> None:
        """Catch up with the game, if the table is in view."""
        if self.isVisible():
            ids = self.ids
            if self._cells.fill(*self._contents()):
                for column in range(len(self._cells.columns)):
                    self._fit(column)
                self.choose(ids)
            elif viewport := self.viewport():
                viewport.update()

    def remove_selected(self) -> None:
        if ids := self.ids:
            self._client.edit(lambda scenario: self._removal(scenario, ids), f"Removed {self.describe(ids)}.")

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        if not self._selecting:
            self.chosen.emit()

    def showEvent(self, event: QShowEvent | None) -> None:
        """Refresh, and paint the cells a frame after the rest of the window: both at once is a stall."""
        super().showEvent(event)
        self.refresh()
        self.shown.emit()
        self.setUpdatesEnabled(False)
        self._next_frame.start()

    def event(self, event: Any) -> bool:
        # The window's one-key shortcuts must not fire on the first letter typed into a cell.
        if isinstance(event, QKeyEvent) and event.type() == event.Type.ShortcutOverride and _is_ours(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() == Qt.Key.Key_Delete:
            self.remove_selected()
        elif event and event.matches(QKeySequence.StandardKey.Paste):
            self.paste_wanted.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        super().paintEvent(event)
        if not self._cells.pieces and (viewport := self.viewport()):
            with QPainter(viewport) as painter:
                painter.setPen(QColor(colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(viewport.rect().adjusted(30, 0, -30, 0), flags, self._when_empty)

    def _write(self, row: int, column: int, text: str) -> None:
        piece, heading = self._cells.pieces[row], self._cells.columns[column]
        ids = self.ids if piece.id in self.ids else [piece.id]
        line = f"{self.describe(ids)}: {heading.title.lower()} {f'set to {text}' if text else 'cleared'}."
        self._client.edit(
            lambda scenario: heading.write(scenario, ids, text), line, lambda: self._fit(column)
        )

    def _fit(self, column: int) -> None:
        """Fit a column to a sample of its cells. Qt's own would call into Python thousands of times."""
        count, heading = len(self._cells.pieces), self.horizontalHeader()
        rows = {*range(0, count, count // _ROWS_MEASURED + 1), count - 1, self.currentIndex().row()} - {-1}
        texts = {self._cells.text(row, column) for row in rows}
        widest = max(map(self.fontMetrics().horizontalAdvance, texts), default=0) + _CELL_PADDING
        least = heading.sectionSizeHint(column) if heading is not None else 0
        self.setColumnWidth(column, max(widest, least))

    def _show_menu(self, at: QPoint) -> None:
        index, menu = self.indexAt(at), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if index.isValid() and not (column := self._cells.columns[index.column()]).tick:
            add_menu_item(
                menu, f"Change {column.title.lower()} of {self.describe(self.ids)}", lambda: self.edit(index)
            )
            menu.addSeparator()
        self.menu_wanted.emit(menu)
        if viewport := self.viewport():
            menu.popup(viewport.mapToGlobal(at))


def _is_ours(event: QKeyEvent) -> bool:
    commanded = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    standard = (QKeySequence.StandardKey.Paste, QKeySequence.StandardKey.SelectAll)
    typed = event.text().isprintable() and bool(event.text()) and not commanded
    return typed or event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_F2) or any(map(event.matches, standard))
