"""The dialog that forms a detachment from the selected units, or changes or disbands one."""

from collections.abc import Callable, Sequence

from PyQt6 import sip
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog, QVBoxLayout, QWidget

from tabletop_ar.gui.build.controls import choice
from tabletop_ar.gui.common.field_form import FieldForm
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import DIALOG_WIDTH, button, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.plurals import counted
from tabletop_ar.scenario.edits import detachments
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.detachments import Detachment, Formation, Formations

_FIELDS = (
    Field("name", "text", "Such as 1st Section", required=True),
    Field("part_of", "text", "A larger detachment, such as 1st Platoon. Naming one is enough to make it"),
    Field("coherency", "length", "Each model must be within this of the next, in one chain", least=0),
    Field("known_as", "text", "The only name that its enemies are given"),
)


class DetachmentDialog(QDialog):
    """A choice of detachment, above its name, parent and coherency."""

    def __init__(self, parent: QWidget, client: GameClient, selected: Sequence[str]) -> None:
        super().__init__(parent)
        self._client, self._selected = client, tuple(selected)
        scenario = client.position.scenario
        formations = Formations(scenario.units, scenario.detachments)
        self._offered: list[Formation | None] = [*([None] if selected else []), *formations]
        self.setWindowTitle("Detachments")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.which = choice("Which detachment", map(self._caption, self._offered))
        self.fields = FieldForm(_FIELDS, length_unit=client.length_unit, explained=True)
        self.complaint = plain_label(role="danger")
        self.save, self.disband = button("Save", self._save, "primary"), button("Disband", self._disband)
        self.save.setDefault(True)
        self.complaint.setFixedWidth(DIALOG_WIDTH)
        column = QVBoxLayout(self)
        column.setContentsMargins(18, 16, 18, 16)
        column.setSpacing(12)
        for widget in (self.which, self.fields, self.complaint):
            column.addWidget(widget)
        column.addLayout(row(self.disband, None, button("Cancel", self.reject), self.save))
        whole = formations.made_of(selected)
        self.which.setCurrentIndex(self._offered.index(whole) if whole else 0)
        self.which.currentIndexChanged.connect(self._fill)
        self._fill()
        self.fields.control("name").setFocus()

    @property
    def _chosen(self) -> Formation | None:
        return self._offered[self.which.currentIndex()] if self._offered else None

    def _caption(self, formation: Formation | None) -> str:
        if formation is None:
            return f"New, from the {counted(len(self._selected), 'selected unit')}"
        indent = "    " * (len(list(formation.upwards())) - 1)
        return f"{indent}{formation.name} ({formation.side}, {len(formation.units)})"

    def _fill(self) -> None:
        declared = self._chosen.declared if self._chosen else Detachment("")
        for field in _FIELDS:
            value = getattr(declared, field.name)
            self.fields.set_value(field.name, None if value == "" else value)
        self.disband.setEnabled(self._chosen is not None)
        self.complaint.setText("" if self._offered else "Select some units first, to make a detachment of.")

    def _save(self) -> None:
        try:
            values = self.fields.values()
        except Problem as problem:
            self._complain(problem)
            return
        if chosen := self._chosen:
            new = Detachment(**values, side=chosen.side)
            self._edit(lambda game: detachments.amend(game, chosen.name, new), f"{new.name} is changed.")
        else:
            new, ids = Detachment(**values), self._selected
            self._edit(lambda game: detachments.form(game, ids, new), f"{new.name} is formed.")

    def _disband(self) -> None:
        if chosen := self._chosen:
            text = f"{chosen.name} is disbanded."
            self._edit(lambda game: detachments.disband(game, chosen.side, chosen.name), text)

    def _edit(self, change: Callable[[Scenario], Scenario], text: str) -> None:
        self._client.edit(change, text, self._close, self._complain)

    def _close(self) -> None:
        if not sip.isdeleted(self):
            self.accept()

    def _complain(self, problem: Problem) -> None:
        if not sip.isdeleted(self):
            self.complaint.setText("\n".join(problem.lines[:3]))
