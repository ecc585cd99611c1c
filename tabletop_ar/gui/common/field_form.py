"""A form that builds itself from the fields that a rule system declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QWheelEvent
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from tabletop_ar.gui.common.messages import plain_label, plain_tip
from tabletop_ar.gui.common.widgets import button
from tabletop_ar.presenters.forms import acting_side, unit_choices
from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field
from tabletop_ar.scenario.keys.values import parse_pair
from tabletop_ar.table.board import Board
from tabletop_ar.table.lengths import LengthUnit, parse_length, type_length

_LIST_HEIGHT = 130


@dataclass(frozen=True)
class _Control:
    widget: QWidget
    read: Callable[[], Any]
    write: Callable[[Any], None]


class _Menu(QComboBox):
    def wheelEvent(self, event: QWheelEvent | None) -> None:
        """Scrolling down a long form must not change a rule on the way."""
        if event:
            event.ignore()


class FieldForm(QWidget):
    """A form with a control for each declared field."""

    changed = pyqtSignal()
    """The user has finished changing a value."""
    point_wanted = pyqtSignal(str)
    """The user wants to pick this field's point on the table; answer with `set_value`."""

    def __init__(
        self,
        fields: Sequence[Field],
        values: Mapping[str, Any] | None = None,
        board: Board | None = None,
        length_unit: LengthUnit = "in",
        *,
        explained: bool = False,
    ) -> None:
        """`board` supplies the pieces and sides to choose from. `explained` prints each field's help."""
        super().__init__()
        self._fields = tuple(fields)
        self._board = board
        self._unit = length_unit
        self._acting: str | None = None
        self._controls = {field.name: self._control(field) for field in fields}
        rows = QFormLayout(self)
        rows.setContentsMargins(0, 0, 0, 0)
        rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for field in fields:
            self._add_row(rows, field, explained)
            self.set_value(field.name, (values or {}).get(field.name, field.default))

    def control(self, name: str) -> QWidget:
        return self._controls[name].widget

    def set_value(self, name: str, value: Any) -> None:
        """Fill in a field, without signalling `changed`. Pieces are given by id."""
        self._controls[name].write(value)
        self._offer_enemies()

    def first_blank(self, *kinds: str) -> str | None:
        """The name of a field, of one of those kinds, that must still be filled in."""
        needed = (field.name for field in self._fields if field.required and field.kind in kinds)
        return next((name for name in needed if self._controls[name].read() is None), None)

    def values(self) -> dict[str, Any]:
        """Read the form: lengths in inches, pieces as ids, and no empty fields. Mistakes raise `Problem`."""
        values, mistakes = {}, []
        for field in self._fields:
            try:
                if (value := self._controls[field.name].read()) is not None:
                    values[field.name] = value
                elif field.required:
                    mistakes.append(f"{field.label}: is needed. Fill it in.")
            except Problem as problem:
                mistakes.append(f"{field.label}: {problem}")
        if mistakes:
            raise Problem(*mistakes)
        return values

    def _offer_enemies(self) -> None:
        """In each field for an enemy, offer only the enemies of whoever acts."""
        aimed = [field for field in self._fields if field.enemy]
        if aimed and self._board:
            chosen = {
                f.name: self._controls[f.name].read() for f in self._fields if f.kind in ("unit", "units")
            }
            if (side := acting_side(self._fields, chosen, self._board)) != self._acting:
                self._acting = side
                for field in aimed:
                    self._controls[field.name].write(chosen[field.name])

    def _add_row(self, rows: QFormLayout, field: Field, explained: bool) -> None:
        widget = self.control(field.name)
        note = f"{field.help} (house ruling)".strip() if field.house else field.help
        widget.setObjectName(field.name)
        widget.setAccessibleName(field.label)
        widget.setToolTip(plain_tip(note))
        label = plain_label(field.label, wrap=False)
        if field.kind == "point" and self._board:
            pick = button(
                "Pick", lambda: self.point_wanted.emit(field.name), tip="Click the point on the table"
            )
            pair = QHBoxLayout()
            pair.addWidget(widget)
            pair.addWidget(pick)
            rows.addRow(label, pair)
        else:
            rows.addRow(label, widget)
        if explained and note:
            help_line = plain_label(note, "muted")
            help_line.setContentsMargins(0, 0, 0, 8)
            rows.addRow(help_line)

    def _control(self, field: Field) -> _Control:
        if field.kind == "flag":
            box = QCheckBox()
            box.clicked.connect(self.changed)
            return _Control(box, box.isChecked, lambda value: box.setChecked(bool(value)))
        if field.kind == "units":
            return self._ticks(field)
        if field.kind in ("choice", "unit", "piece", "side"):
            return self._menu(field)
        return self._names(field) if field.kind == "text" and field.choices else self._line(field)

    def _choices(self, field: Field) -> list[tuple[str, Any]]:
        """What is shown, and what it stands for."""
        board = self._board or Board((0, 0))
        if field.kind == "choice":
            return [(choice.replace("-", " "), choice) for choice in field.choices]
        if field.kind == "side":
            return [(side.name, side.name) for side in board.sides]
        if field.kind == "units":
            return [(unit.name, unit.id) for unit in board.units]
        terrain = board.terrain if field.kind == "piece" else ()
        units = unit_choices(board, self._acting if field.enemy else None)
        return [*units, *((piece.name, piece.id) for piece in terrain)]

    def _menu(self, field: Field) -> _Control:
        menu = _Menu()
        menu.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        menu.setMinimumContentsLength(10)
        blank = "automatic" if field.kind == "choice" and not field.required else ""
        offered: list[tuple[str, Any]] = []

        def write(value: Any) -> None:
            choices = [(blank, None)] * (field.default is None) + self._choices(field)
            values = [{*each} if isinstance(each, tuple) else each for _, each in choices]
            if isinstance(value, tuple) and {*value} not in values and all(key in values for key in value):
                choices.append((f"The {len(value)} selected", value))
                values.append({*value})
            if choices != offered:
                offered[:] = choices
                menu.clear()
                for text, each in choices:
                    menu.addItem(text, each if isinstance(each, str) else None)
            wanted = {*value} if isinstance(value, tuple) else value
            menu.setCurrentIndex(values.index(wanted) if wanted in values else 0)

        menu.activated.connect(self._offer_enemies)
        menu.activated.connect(self.changed)
        return _Control(menu, lambda: offered[menu.currentIndex()][1] if offered else None, write)

    def _names(self, field: Field) -> _Control:
        """Text that may be typed, or picked from the names on offer."""
        menu = _Menu()
        menu.setEditable(True)
        menu.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        menu.addItems(field.choices)
        menu.activated.connect(self.changed)

        def write(value: Any) -> None:
            menu.setCurrentText(field.choices[0] if value in (None, field.default) else str(value))

        return _Control(menu, lambda: menu.currentText().strip() or None, write)

    def _ticks(self, field: Field) -> _Control:
        box = QListWidget()
        box.setMaximumHeight(_LIST_HEIGHT)
        items = {value: QListWidgetItem(text, box) for text, value in self._choices(field)}
        box.itemChanged.connect(self.changed)

        def read() -> tuple[str, ...] | None:
            return (
                tuple(key for key, item in items.items() if item.checkState() == Qt.CheckState.Checked)
                or None
            )

        def write(ticked: Sequence[str] | None) -> None:
            box.blockSignals(True)
            for key, item in items.items():
                item.setCheckState(
                    Qt.CheckState.Checked if key in (ticked or ()) else Qt.CheckState.Unchecked
                )
            box.blockSignals(False)

        return _Control(box, read, write)

    def _line(self, field: Field) -> _Control:
        line = QLineEdit()
        line.setPlaceholderText("x; y" if field.kind == "point" else self._text(field, field.default))
        exact: dict[str, Any] = {}  # the text is rounded, so an untouched value is not read back from it

        def read() -> Any:
            text = line.text().strip()
            return exact[text] if text in exact else self._parse(field, text)

        def write(value: Any) -> None:
            line.setText(self._text(field, value))
            exact.clear()
            exact[line.text().strip()] = value

        def finish() -> None:
            if line.isModified():
                line.setModified(False)
                self.changed.emit()

        line.editingFinished.connect(finish)
        return _Control(line, read, write)

    def _parse(self, field: Field, text: str) -> Any:
        if not text:
            return field.default
        if field.kind == "point":
            return parse_pair(text, self._unit)
        return field.parse(parse_length(text, self._unit) if field.kind == "length" else text)

    def _text(self, field: Field, value: Any) -> str:
        if value is None:
            return ""
        if field.kind == "point":
            return "; ".join(type_length(part, self._unit) for part in value)
        if field.kind == "length":
            return type_length(value, self._unit)
        return f"{value:g}" if isinstance(value, float) else str(value)
