"""The card that adds units: how many, of what, for which side."""

from itertools import pairwise

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QFrame, QGridLayout, QLineEdit, QSpinBox, QVBoxLayout

from tabletop_ar.gui.build.controls import choice, set_choices
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import button
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.edits import columns, forces
from tabletop_ar.scenario.keys.values import parse_base, parse_text
from tabletop_ar.scenario.keys.vocabulary import ANY_TYPE, Vocabulary
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.lengths import parse_length
from tabletop_ar.table.pieces import Unit

MOST_AT_ONCE = 99


def _tagging_without_print(scenario: Scenario) -> str:
    """The Tag box's choice for a game with nothing printed. Empty for any other game."""
    if scenario.anchors or scenario.layout.tagged:
        return ""
    if any(camera.corners for camera in scenario.cameras):
        return columns.BY_LOOK
    return "" if scenario.cameras else "No tag"


class AddUnitsCard(QFrame):
    """A form that adds a number of like units to a side."""

    added = pyqtSignal(list, bool)
    """The new units' ids, and whether they have tags."""

    def __init__(self, client: GameClient) -> None:
        super().__init__()
        self._client = client
        self._usual_tagging = ""
        self.setProperty("role", "card")
        self.name = QLineEdit()
        self.name.setPlaceholderText("e.g. Panther")
        self.count = QSpinBox()
        self.count.setRange(1, MOST_AT_ONCE)
        self.side, self.type = choice("Side"), choice("Type")
        self.base = choice("Base", editable=True, tip="Choose one, or type a diameter or width × depth")
        self.model_height = QLineEdit()
        self.model_height.setPlaceholderText("e.g. 35mm")
        self.model_height.setToolTip("From the ground to the model's top. Left empty, it is the type's own")
        self.detachment = choice("Detachment", editable=True, tip="Units that share one set of orders")
        self.tagging = choice(
            "Tag", columns.TAGGINGS, tip="Where each unit's tag sits. Numbers are given out for you"
        )
        self.add = button("Add", self._add, "primary", "Add these units (Enter)")

        # Each control has its title and its share of the line's width.
        lines = (
            (
                ("Name", self.name, 9),
                ("How many", self.count, 4),
                ("Type", self.type, 7),
                ("Side", self.side, 6),
            ),
            (
                *(
                    ("Detachment", self.detachment, 7),
                    ("Base", self.base, 6),
                    ("Height", self.model_height, 4),
                ),
                *(("Tag", self.tagging, 9), ("", self.add, 3)),
            ),
        )
        layout = QVBoxLayout(self)
        layout.setSpacing(2)
        for line in lines:
            layout.addLayout(grid := QGridLayout())
            grid.setHorizontalSpacing(6)
            for column, (title, control, share) in enumerate(line):
                control.setAccessibleName(title or "Add")
                grid.addWidget(plain_label(title, "muted", wrap=False), 0, column)
                grid.addWidget(control, 1, column)
                grid.setColumnStretch(column, share)
        for before, after in pairwise(control for line in lines for _, control, _ in line):
            self.setTabOrder(before, after)
        client.changed.connect(self._refresh_choices)
        self._refresh_choices()

    def chosen_tagging(self) -> forces.Tagging:
        """Where the Tag box says that new units' tags sit."""
        return columns.TAGGINGS[self.tagging.currentText()]

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._add()
        else:
            super().keyPressEvent(event)

    def _refresh_choices(self) -> None:
        scenario, rules = self._client.position.scenario, self._client.position.rules
        set_choices(self.side, (side.name for side in scenario.sides))
        self.type.setEditable(not rules.unit_types)
        set_choices(self.type, columns.type_choices(scenario, rules))
        set_choices(self.base, columns.base_choices(self._client.length_unit))
        set_choices(self.detachment, sorted({"", *(unit.detachment for unit in scenario.units)}))
        if (usual := _tagging_without_print(scenario)) and usual != self._usual_tagging:
            self.tagging.setCurrentText(usual)
        self._usual_tagging = usual

    def _add(self) -> None:
        client, count, tagging = self._client, self.count.value(), self.chosen_tagging()
        kind = Vocabulary(client.position.rules).type(parse_text(self.type.currentText()) or ANY_TYPE)
        try:
            base = parse_base(self.base.currentText(), client.length_unit)
        except Problem as problem:
            client.failed.emit(Problem(f"Base: {problem}"))
            return
        try:
            typed = self.model_height.text().strip()
            height = parse_length(typed, client.length_unit) if typed else Unit.height
        except Problem as problem:
            client.failed.emit(Problem(f"Height: {problem}"))
            return
        name = parse_text(self.name.text()) or f"{kind.replace('-', ' ').capitalize()} 1"
        detachment = parse_text(self.detachment.currentText())
        model = Unit(
            id="",
            name=name,
            side=self.side.currentText(),
            type=kind,
            base=base,
            height=height,
            detachment=detachment,
        )
        ids: list[str] = []

        def add(scenario: Scenario) -> Scenario:
            scenario = forces.add_units(scenario, model, count, tagging)
            ids[:] = (unit.id for unit in scenario.units[-count:])
            return scenario

        client.edit(
            add,
            f"Added {count} × {name} to {model.side}.",
            lambda: self.added.emit(ids, tagging in ("behind", "centre")),
        )
        self.name.setFocus()
        self.name.selectAll()
