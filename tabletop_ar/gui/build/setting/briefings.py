"""The dialog in which the referee writes the general briefing and each side's orders."""

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QDialog, QPlainTextEdit, QTabWidget, QVBoxLayout, QWidget

from tabletop_ar.gui.common.messages import plain_caption, plain_label
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.checks import check_scenario
from tabletop_ar.scenario.edits.setting import set_briefings
from tabletop_ar.scenario.model import Scenario


class BriefingsDialog(QDialog):
    """A page of text for everyone, and one for each side."""

    def __init__(self, parent: QWidget, client: GameClient) -> None:
        super().__init__(parent)
        self._client, scenario = client, client.position.scenario
        self.setWindowTitle("Briefings")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.general = QPlainTextEdit(scenario.briefing)
        self.general.setPlaceholderText("The situation, as every side knows it.")
        self.orders = {side.name: QPlainTextEdit(side.briefing) for side in scenario.sides}
        self.tabs = QTabWidget()
        self.tabs.addTab(self.general, "Everyone")
        for side, page in self.orders.items():
            page.setPlaceholderText(f"Orders for {side} alone.")
            self.tabs.addTab(page, plain_caption(side))
        self._mistakes = plain_label(role="danger")
        self._mistakes.hide()
        about = "A side's printed briefing has these words, the objectives, its map and its forces."
        layout = QVBoxLayout(self)
        layout.setContentsMargins(18, 16, 18, 16)
        layout.setSpacing(10)
        for widget in (
            plain_label("Briefings", "title"),
            plain_label(about, "muted"),
            self.tabs,
            self._mistakes,
        ):
            layout.addWidget(widget)
        layout.addLayout(row(None, button("Cancel", self.reject), button("Save", self.accept, "primary")))
        self.resize(620, 460)

    def accept(self) -> None:
        """Record the texts. If one cannot be used, the dialog stays open with what was typed."""
        general = self.general.toPlainText()
        orders = {side: page.toPlainText() for side, page in self.orders.items()}

        def edited(scenario: Scenario) -> Scenario:
            return set_briefings(scenario, general, orders)

        try:
            check_scenario(edited(self._client.position.scenario))
        except Problem as problem:
            self._mistakes.setText(problem.lines[0])
            self._mistakes.show()
            return
        self._client.edit(edited, "Changed the briefings.")
        super().accept()
