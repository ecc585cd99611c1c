"""The dialog that starts a game, and later changes its rules, table, tags and sides."""

from collections.abc import Callable
from typing import TypeVar

from PyQt6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLayout, QLineEdit, QVBoxLayout, QWidget

from tabletop_ar.gui.build.controls import choice
from tabletop_ar.gui.build.setting.rules_chooser import RulesChooser
from tabletop_ar.gui.build.setting.sides_editor import SidesEditor
from tabletop_ar.gui.common.messages import confirm, plain_label
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.problems import Problem
from tabletop_ar.rules.registry import DEFAULT_SYSTEM, load_rules
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.checks import check_scenario
from tabletop_ar.scenario.edits.setting import Setting, apply_setting, retyped_by
from tabletop_ar.scenario.keys.values import parse_pair, parse_text, parse_whole
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.layout import FAMILIES
from tabletop_ar.table.lengths import LengthUnit, parse_length, show_length, type_length
from tabletop_ar.table.pose import Point

T = TypeVar("T")

_TABLES = (
    "6 × 4 ft",
    "4 × 4 ft",
    "8 × 4 ft",
    "8 × 6 ft",
    "3 × 3 ft",
    "2 × 2 ft",
    "60 × 44 in",
    "180 × 120 cm",
    "120 × 120 cm",
)
_TAG_SIZES = ("14 mm", "16 mm", "20 mm", "25 mm", "30 mm")
_MOST_SHOWN = 5
_EMPTY_GAME = Scenario(
    name="",
    rules=(DEFAULT_SYSTEM,),
    anchors=standard_anchors(Scenario.size),
    sides=(Side("Blue"), Side("Red")),
)


def ask_new_game(parent: QWidget, length_unit: LengthUnit = "in") -> Scenario | None:
    """Ask for a new game's setting. Returns its empty scenario, or None if the user cancels."""
    setting = SettingDialog(parent, length_unit).ask()
    return apply_setting(_EMPTY_GAME, setting) if setting else None


class SettingDialog(QDialog):
    """Asks for a game's name, rules, table, tags and sides."""

    def __init__(self, parent: QWidget, length_unit: LengthUnit, game: Scenario | None = None) -> None:
        super().__init__(parent)
        self._game = scenario = game or _EMPTY_GAME
        self._unit = length_unit
        self._setting: Setting | None = None
        self.setWindowTitle("Rules, table and sides" if game else "New game")
        self.name = QLineEdit(scenario.name)
        self.name.setPlaceholderText(Scenario.name)
        self.rules = RulesChooser(scenario)
        self.table = choice(
            "Table", _TABLES, editable=True, tip="Width × depth: choose one, or type your own"
        )
        self.table.setCurrentText(_table_text(scenario.size, length_unit))
        self.grid = QLineEdit(type_length(scenario.grid, length_unit) if scenario.grid else "")
        self.grid.setPlaceholderText("None; or the side of one square")
        self.turns = QLineEdit(str(scenario.turns or ""))
        self.turns.setPlaceholderText("None; or the number of turns")
        self.sides = SidesEditor(scenario.sides or _EMPTY_GAME.sides)
        self.tag_size = choice("Tag size", _TAG_SIZES, editable=True, tip="The side of the black square")
        self.tag_size.setCurrentText(type_length(scenario.tag_size, length_unit))
        self.family = choice("Tag family", FAMILIES, tip="Keep the first unless you have tags of the other")
        self.family.setCurrentText(scenario.family)
        self.anchored = QCheckBox("Printed anchor cards (without them, you click the table's corners)")
        self.anchored.setChecked(bool(scenario.anchors))
        self.mistakes = plain_label(role="danger")
        self.mistakes.hide()
        self._first = {
            "Table": self.table.currentText(),
            "Squares": self.grid.text(),
            "Turn limit": self.turns.text(),
            "Tags": self.tag_size.currentText(),
        }
        self._usual_grid = self.rules.system.default_grid
        self.rules.changed.connect(self._suit_grid)
        for signal in (self.rules.changed, *(box.toggled for box in self.rules.addons.values())):
            signal.connect(self._offer_side_keys)
        self._offer_side_keys()
        self._lay_out("Apply" if game else "Start building")

    def ask(self) -> Setting | None:
        """Show the dialog. Returns what was chosen, or None if the user cancels."""
        self.exec()
        self.deleteLater()
        return self._setting

    def accept(self) -> None:
        """Close the dialog if nothing is wrong. Otherwise it stays open, with what was typed."""
        try:
            setting = self._read()
            check_scenario(apply_setting(self._game, setting))
        except Problem as problem:
            self.mistakes.setText("\n".join(problem.lines[:_MOST_SHOWN]))
            self.mistakes.show()
            return
        if retyped := retyped_by(self._game, setting.rules, setting.rules_text):
            lost, kind = ", ".join(retyped), next(iter(retyped.values()))
            if not confirm(
                self, f"These rules have no {lost}. Those units will become {kind}.", "Change the rules"
            ):
                return
        self._setting = setting
        super().accept()

    def _lay_out(self, verb: str) -> None:
        form = QFormLayout()
        form.setVerticalSpacing(12)
        form.setHorizontalSpacing(16)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("Name", self.name)
        form.addRow("Rules", self.rules)
        form.addRow("Table", self.table)
        form.addRow("Squares", self.grid)
        form.addRow("Turn limit", self.turns)
        form.addRow("Sides", self.sides)
        form.addRow("Tags", row(self.tag_size, self.family))
        form.addRow("", self.anchored)
        start = button(verb, self.accept, role="primary")
        start.setDefault(True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(24, 20, 24, 20)
        layout.setSpacing(14)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        title = plain_label(self.windowTitle(), "title", wrap=False)
        title.setMinimumWidth(540)
        layout.addWidget(title)
        layout.addLayout(form)
        layout.addWidget(self.mistakes)
        later = plain_label("All of this can be changed later.", "muted", wrap=False)
        layout.addLayout(row(later, None, button("Cancel", self.reject), start))

    def _offer_side_keys(self) -> None:
        self.sides.offer_keys(load_rules(self.rules.names, {}, self.rules.text).side_fields)

    def _suit_grid(self) -> None:
        """A system played on squares brings its own, unless the referee has typed a size."""
        former, self._usual_grid = self._usual_grid, self.rules.system.default_grid
        if self.grid.text() in ("", type_length(former or 0, self._unit)):
            self.grid.setText(type_length(self._usual_grid, self._unit) if self._usual_grid else "")

    def _read(self) -> Setting:
        game, mistakes = self._game, []

        def typed(label: str, text: str, parse: Callable[[str, LengthUnit], T], unchanged: T) -> T:
            try:
                return unchanged if text == self._first[label] else parse(text, self._unit)
            except Problem as problem:
                mistakes.append(f"{label}: {problem}")
                return unchanged

        setting = Setting(
            parse_text(self.name.text()) or Scenario.name,
            self.rules.names,
            self.rules.text,
            typed("Table", self.table.currentText(), parse_pair, game.size),
            typed("Squares", self.grid.text(), parse_length, game.grid) if self.grid.text().strip() else None,
            FAMILIES[self.family.currentIndex()],
            typed("Tags", self.tag_size.currentText(), _parse_tag_size, game.tag_size),
            self.anchored.isChecked(),
            self.sides.sides(),
            typed("Turn limit", self.turns.text(), _parse_turns, game.turns),
        )
        if mistakes:
            raise Problem(*mistakes)
        return setting


def _parse_turns(text: str, _unit: LengthUnit) -> int | None:
    return parse_whole(text) if text.strip() else None


def _parse_tag_size(text: str, _unit: LengthUnit) -> float:
    """A tag's size. The choices are in millimetres, so a plain number is too."""
    return parse_length(f"{text} mm" if text.strip()[-1:].isdigit() else text)


def _table_text(size: Point, unit: LengthUnit) -> str:
    usual = (text for text in _TABLES if parse_pair(text) == size)
    return next(usual, " × ".join(show_length(length, unit, 2) for length in size))
