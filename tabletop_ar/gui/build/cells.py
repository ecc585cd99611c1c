"""The model and the editors behind a table of pieces."""

from collections.abc import Sequence
from typing import Any, Protocol

from PyQt6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QModelIndex,
    Qt,
    pyqtSignal,
)
from PyQt6.QtGui import QColor, QPalette
from PyQt6.QtWidgets import QComboBox, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from tabletop_ar.gui.build.controls import choice
from tabletop_ar.gui.common.messages import plain_tip
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.scenario.edits.columns import TICKED, Column
from tabletop_ar.scenario.keys.values import parse_text
from tabletop_ar.table.pose import Pose

_ROLE = Qt.ItemDataRole
_PLAIN = Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemNeverHasChildren
_TICKABLE, _EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsUserCheckable, _PLAIN | Qt.ItemFlag.ItemIsEditable
_FEATURE = QStyleOptionViewItem.ViewItemFeature
_NARROWEST_MENU = 150


class TableRow(Protocol):
    """What a table needs to know of a piece, an objective or a zone, besides what its columns show."""

    @property
    def id(self) -> str: ...

    @property
    def name(self) -> str: ...

    @property
    def pose(self) -> Pose | None: ...


class PieceTableModel(QAbstractTableModel):
    """Pieces as rows of a table. It changes nothing itself, but signals what was typed."""

    typed = pyqtSignal(int, int, str)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.pieces: Sequence[TableRow] = ()
        self.columns: list[Column] = []
        self._texts: dict[tuple[int, int], str] = {}
        """Only those that have been looked at: wording every cell of a large army would stall the window."""

    def fill(self, pieces: Sequence[TableRow], columns: list[Column]) -> bool:
        """Show these pieces, leaving alone a cell that is being typed in. True if rows or columns are new."""
        former = self._texts
        shape = ([piece.id for piece in pieces], [column.title for column in columns])
        reshaped = shape != ([piece.id for piece in self.pieces], [column.title for column in self.columns])
        if reshaped:
            self.beginResetModel()
        self.pieces, self.columns, self._texts = pieces, columns, {}
        if reshaped:
            self.endResetModel()
            return True
        for cell, old in former.items():
            if self.text(*cell) != old:
                self.dataChanged.emit(self.index(*cell), self.index(*cell))
        return False

    def text(self, row: int, column: int) -> str:
        if (row, column) not in self._texts:
            self._texts[row, column] = self.columns[column].show(self.pieces[row])
        return self._texts[row, column]

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.pieces)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _ROLE.DisplayRole) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        answers: dict[int, str] = {_ROLE.DisplayRole: column.title, _ROLE.ToolTipRole: plain_tip(column.help)}
        return answers.get(role)

    def flags(self, index: QModelIndex) -> Qt.ItemFlag:
        tick = index.isValid() and self.columns[index.column()].tick
        return _TICKABLE if tick else _EDITABLE

    def data(self, index: QModelIndex, role: int = _ROLE.DisplayRole) -> Any:
        text = self.text(index.row(), index.column())
        if self.columns[index.column()].tick:
            state = Qt.CheckState.Checked if text else Qt.CheckState.Unchecked
            return state if role == _ROLE.CheckStateRole else None
        if role == _ROLE.ToolTipRole and self.is_unplaced_name(index):
            return "Not on the table yet"
        return text if role in (_ROLE.DisplayRole, _ROLE.EditRole) else None

    def is_unplaced_name(self, index: QModelIndex) -> bool:
        """Whether this is the name of a piece that is not on the table yet."""
        return index.column() == 0 and self.pieces[index.row()].pose is None

    def setData(self, index: QModelIndex, value: Any, role: int = _ROLE.EditRole) -> bool:
        ticked = role == _ROLE.CheckStateRole and Qt.CheckState(value) == Qt.CheckState.Checked
        text = TICKED * ticked if role == _ROLE.CheckStateRole else parse_text(value)
        self.typed.emit(index.row(), index.column(), text)
        return True


class CellEditors(QStyledItemDelegate):
    """Paints the cells of a table of pieces, and makes the box in which one is edited."""

    def __init__(self, cells: PieceTableModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._cells = cells
        self._touched = False

    def initStyleOption(self, option: QStyleOptionViewItem | None, index: QModelIndex) -> None:
        """Describe a cell at once: Qt's own asks seven questions, and each waits behind the camera."""
        if option is None:
            return
        column = index.column()
        text, option.index = self._cells.text(index.row(), column), index
        if self._cells.columns[column].tick:
            option.features = _FEATURE.HasCheckIndicator
            option.checkState = Qt.CheckState.Checked if text else Qt.CheckState.Unchecked
        else:
            option.features = _FEATURE.HasDisplay
            option.text = text
        if column == 0 and self._cells.is_unplaced_name(index):
            option.palette.setColor(QPalette.ColorRole.Text, QColor(colours().muted))

    def createEditor(
        self, parent: QWidget | None, option: QStyleOptionViewItem, index: QModelIndex
    ) -> QWidget | None:
        column = self._cells.columns[index.column()]
        self._touched = False
        if not column.choices:
            return super().createEditor(parent, option, index)
        box = choice(column.title, column.choices, column.free)
        box.setParent(parent)
        box.setMinimumWidth(_NARROWEST_MENU)
        box.activated.connect(lambda: self._pick(box))
        return box

    def updateEditorGeometry(
        self, editor: QWidget | None, option: QStyleOptionViewItem, index: QModelIndex
    ) -> None:
        """Keep a list's arrow in sight, though the list is wider than its cell."""
        super().updateEditorGeometry(editor, option, index)
        if editor is not None and (viewport := editor.parentWidget()):
            editor.move(max(min(editor.x(), viewport.width() - editor.width()), 0), editor.y())

    def setEditorData(self, editor: QWidget | None, index: QModelIndex) -> None:
        if isinstance(editor, QComboBox):
            editor.setCurrentIndex(editor.findText(index.data()))
            editor.setCurrentText(index.data())
            if line := editor.lineEdit():
                line.selectAll()
        else:
            super().setEditorData(editor, index)

    def setModelData(
        self, editor: QWidget | None, model: QAbstractItemModel | None, index: QModelIndex
    ) -> None:
        """Apply an edit. Opening a cell and leaving it changes nothing, even with many rows selected."""
        text = editor.currentText() if isinstance(editor, QComboBox) else editor and editor.property("text")
        if self._touched or text != index.data():
            self._cells.setData(index, text)

    def _pick(self, box: QComboBox) -> None:
        self._touched = True
        self.commitData.emit(box)
        self.closeEditor.emit(box)
