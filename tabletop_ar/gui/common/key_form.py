"""A form for the keys that the rules declare for a side or for terrain. It follows a change of rules."""

from collections.abc import Mapping, Sequence
from typing import Any

from PyQt6.QtWidgets import QVBoxLayout, QWidget

from tabletop_ar.gui.common.field_form import FieldForm
from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field
from tabletop_ar.table.lengths import LengthUnit


class KeyForm(QWidget):
    """Edits the keys on offer, and passes on the other values that it was given untouched."""

    def __init__(self, given: Mapping[str, Any], length_unit: LengthUnit = "in") -> None:
        super().__init__()
        self._given, self._unit = dict(given), length_unit
        self._typed = dict(given)
        self._fields: tuple[Field, ...] = ()
        self.form = FieldForm(())
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addWidget(self.form)
        self.hide()

    def offer(self, fields: Sequence[Field]) -> None:
        """Show these keys. What was typed for others comes back if they are offered again."""
        if tuple(fields) == self._fields:
            return
        self._typed |= self.sound_values()
        former, self._fields = self.form, tuple(fields)
        self.form = FieldForm(fields, self._typed, length_unit=self._unit)
        self._layout.replaceWidget(former, self.form)
        former.hide()
        former.deleteLater()
        self.setVisible(bool(fields))

    def values(self) -> dict[str, Any]:
        """Without those left at their defaults. Raises a Problem if any is mistyped."""
        defaults = {field.name: field.default for field in self._fields}
        kept = {key: value for key, value in self._given.items() if key not in defaults}
        return kept | {key: value for key, value in self.form.values().items() if value != defaults[key]}

    def sound_values(self) -> dict[str, Any]:
        """The same, but while any is mistyped, the values that it was given."""
        try:
            return self.values()
        except Problem:
            return dict(self._given)
