"""Any action's form, built from its declared fields, with its chance shown before anything is rolled."""

from collections.abc import Mapping
from typing import Any

from PyQt6 import sip
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import QDialog, QLayout, QLineEdit, QVBoxLayout

from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.common.field_form import FieldForm
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import DIALOG_WIDTH, PreviewCard, button, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.tools.click_tool import PlaceClick
from tabletop_ar.presenters.forms import forecast, one_or_several, with_enemy_fields
from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.table.board import Board
from tabletop_ar.table.pose import Point


class ActionForm(QDialog):
    """The form for one action. It is not modal, so that units and places can be picked on the table."""

    submitted = pyqtSignal(object)

    def __init__(
        self,
        client: GameClient,
        canvas: TableCanvas,
        action: Action,
        values: Mapping[str, Any],
        board: Board | None = None,
    ) -> None:
        """`board` has the units to choose from, if those are not all of the game's."""
        super().__init__(canvas.window())
        self._client, self._canvas, self._action = client, canvas, action
        self.setWindowTitle(action.label)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        offered = client.view.rules.with_suggestions(action, client.view.situation)
        self.fields = FieldForm(
            with_enemy_fields(offered).fields, values, board or client.view.board, client.length_unit
        )
        self.forecast = PreviewCard()
        self.go = button(action.label, self._submit, "primary")
        self.go.setDefault(True)
        column = QVBoxLayout(self)
        column.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        column.setContentsMargins(18, 16, 18, 16)
        column.setSpacing(12)
        purpose = plain_label(action.help, "muted")
        purpose.setFixedWidth(DIALOG_WIDTH)
        for widget in (plain_label(action.label, "title"), purpose, self.fields, self.forecast):
            column.addWidget(widget)
        column.addLayout(row(None, button("Cancel", self.reject), self.go))
        wanted = (field for field in action.fields if field.required and field.name not in values)
        self.fields.control(next(wanted, action.fields[0]).name).setFocus()
        self.fields.changed.connect(self._preview)
        self.fields.point_wanted.connect(self._pick_now)
        for line in self.fields.findChildren(QLineEdit):
            line.textEdited.connect(self._preview)
        client.changed.connect(self._preview)
        self._selection = client.selection
        client.focused.connect(self._take_clicked_unit)
        self._point_tool: PlaceClick | None = None
        self.fields.changed.connect(self._await_point)
        self.finished.connect(self._drop_point_tool)
        self._await_point()
        self._preview()

    def _take_clicked_unit(self) -> None:
        former, self._selection = self._selection, self._client.selection
        clicked = [key for key in self._selection if key not in former]
        whole = self._client.view.board.formations.made_of(clicked)
        if (len(clicked) == 1 or whole) and (name := self.fields.first_blank("unit")):
            self.fields.set_value(name, one_or_several(clicked))
            self._preview()
            self._await_point()
            if blank := self.fields.first_blank("unit", "choice", "side"):
                self.fields.control(blank).setFocus()
            if not self.fields.first_blank("unit"):
                self.activateWindow()

    def _preview(self) -> None:
        try:
            values = self.fields.values()
        except Problem:
            self.forecast.tell("", [])
            return
        self._client.preview(self._action.name, values, self._show, self._show_problem)

    def _show(self, outcome: Outcome) -> None:
        if self._open:
            self.forecast.tell(*forecast(outcome), refused=not outcome.accepted)

    def _show_problem(self, problem: Problem) -> None:
        if self._open:
            self.forecast.tell(problem.lines[0], list(problem.lines[1:]), refused=True)

    def _submit(self) -> None:
        try:
            values = self.fields.values()
        except Problem as problem:
            self._show_problem(problem)
            return
        self.accept()
        self.submitted.emit(values)

    def _await_point(self, latest: str = "") -> None:
        """Once no unit is wanted, a click on the table fills the next blank point, or moves the latest."""
        points = [field.name for field in self._action.fields if field.kind == "point"]
        if not points or self.fields.first_blank("unit"):
            self._drop_point_tool()
            return
        lines = {name: self.fields.control(name) for name in points}
        blank = (name for name, line in lines.items() if isinstance(line, QLineEdit) and not line.text())
        self._pick(next(blank, latest or points[0]))

    def _pick_now(self, name: str) -> None:
        self._canvas.activateWindow()
        self._pick(name)

    def _pick(self, name: str) -> None:
        def picked(at: Point) -> None:
            if self._open:
                self.fields.set_value(name, at)
                self._preview()
                self._await_point(name)
                self.activateWindow()

        self._point_tool = PlaceClick(self._canvas, f"{self._action.label}: click the place.", picked)
        self._canvas.set_tool(self._point_tool)

    def _drop_point_tool(self) -> None:
        if self._point_tool and self._canvas.tool is self._point_tool:
            self._canvas.set_tool(None)

    @property
    def _open(self) -> bool:
        return not sip.isdeleted(self)
