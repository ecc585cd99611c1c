"""The controls of the template tool: its shape, its size and who is shown it."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QComboBox, QLineEdit, QWidget

from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.settings import Settings
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.tools.template_tool import TemplateShape, TemplateTool
from tabletop_ar.problems import Problem
from tabletop_ar.table.lengths import parse_length, show_length
from tabletop_ar.table.markings import LARGEST_TEMPLATE

_USUAL_WIDTHS = {"Round": 3.0, "Line": 1.0}
_BOX_WIDTH = 78


class TemplateControls(QWidget):
    """Sets what the template tool lays. It is shown only while that tool is in hand."""

    def __init__(self, client: GameClient, canvas: TableCanvas, settings: Settings) -> None:
        super().__init__()
        self._client, self._canvas, self._settings = client, canvas, settings
        self.tool = TemplateTool(client, canvas)
        self.kind, self.shown_to = QComboBox(), QComboBox()
        self.kind.addItems(_USUAL_WIDTHS)
        self.across, self.length = QLineEdit(), QLineEdit()
        self.length.setPlaceholderText("any")
        for box, changed in ((self.kind, self._recall), (self.shown_to, self._read)):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(changed)
        for line in (self.across, self.length):
            line.setFixedWidth(_BOX_WIDTH)
            line.textEdited.connect(self._read)
            line.returnPressed.connect(canvas.setFocus)
            line.editingFinished.connect(self._show_shape)
        self._across, self._long, seen_by = (
            plain_label(text, wrap=False) for text in ("", "Length", "Seen by")
        )
        lift = button("Lift all", lambda: client.act("lift-template"), "chip")
        self.setLayout(
            row(self.kind, self._across, self.across, self._long, self.length, seen_by, self.shown_to, lift)
        )
        canvas.tool_changed.connect(self._follow_tool)
        self.hide()

    def _follow_tool(self) -> None:
        in_hand, was_in_hand = self._canvas.tool is self.tool, not self.isHidden()
        self.setVisible(in_hand)
        if in_hand and not was_in_hand:
            self.shown_to.clear()
            self.shown_to.addItem("everyone", None)
            for side in self._client.view.board.sides:
                self.shown_to.addItem(f"{side.name} only", side.name)
            self.shown_to.setCurrentIndex(max(self.shown_to.findData(self.tool.shape.side), 0))
            self._recall()

    def _recall(self) -> None:
        """Take up the size that this kind of template last had."""
        kind = self.kind.currentText()
        try:
            width = parse_length(self._settings.get(f"template/{kind}", ""))
        except Problem:
            width = _USUAL_WIDTHS[kind]
        self.tool.set_shape(
            TemplateShape(kind == "Line", width, self.tool.shape.length, self.shown_to.currentData())
        )
        self._show_shape()

    def _show_shape(self) -> None:
        shape, unit = self.tool.shape, self._client.length_unit
        self._across.setText("Width" if shape.is_line else "Diameter")
        self.across.setText(show_length(shape.width, unit, 2))
        self.length.setText(show_length(shape.length, unit, 2) if shape.length else "")
        self._long.setVisible(shape.is_line)
        self.length.setVisible(shape.is_line)

    def _read(self) -> None:
        shape, unit = self.tool.shape, self._client.length_unit
        try:
            width, length = (
                parse_length(self.across.text(), unit),
                parse_length(self.length.text() or 0, unit),
            )
        except Problem:
            width, length = shape.width, shape.length or 0  # half typed
        if min(width, length) >= 0 and max(width, length) <= LARGEST_TEMPLATE:
            self._settings.put(f"template/{self.kind.currentText()}", show_length(width, "in", 4))
            self.tool.set_shape(
                TemplateShape(shape.is_line, width, length or None, self.shown_to.currentData())
            )
