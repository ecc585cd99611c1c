"""The controls that choose a base system or the user's own rules file, and add-ons."""

from pathlib import Path

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QCheckBox, QFileDialog, QVBoxLayout, QWidget

from tabletop_ar.gui.build.controls import choice
from tabletop_ar.gui.common.messages import plain_caption, show_problem
from tabletop_ar.gui.common.widgets import row
from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import BaseSystem
from tabletop_ar.rules.registry import catalogue, load_rules
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.text_files.decoding import read_text

_OWN = "Your own rules file…"


class RulesChooser(QWidget):
    """Chooses the rules of a game."""

    changed = pyqtSignal()

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self.base = choice("Rules")
        self.addons: dict[str, QCheckBox] = {}
        self._texts = {scenario.rules[0]: scenario.rules_text}
        for listing in catalogue():
            if listing.base:
                self.base.addItem(listing.title, listing.name)
            else:
                box = self.addons[listing.name] = QCheckBox(plain_caption(listing.title))
                box.setChecked(listing.name in scenario.rules)
        self.base.addItem(_OWN, None)
        self._choose(scenario.rules[0])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.base)
        layout.addLayout(row(*self.addons.values(), None, spacing=18))
        self.base.currentIndexChanged.connect(self._chosen)

    @property
    def names(self) -> tuple[str, ...]:
        return (self._name, *(name for name, box in self.addons.items() if box.isChecked()))

    @property
    def text(self) -> str:
        return self._texts.get(self._name, "")

    @property
    def system(self) -> BaseSystem:
        return load_rules([self._name], {}, self.text).base

    def _choose(self, name: str) -> None:
        self._name = name
        self.base.blockSignals(True)
        if self.base.findData(name) < 0:
            self.base.insertItem(self.base.count() - 1, f"{self.system.title} ({Path(name).name})", name)
        self.base.setCurrentIndex(self.base.findData(name))
        self.base.blockSignals(False)

    def _chosen(self) -> None:
        self._choose(self.base.currentData() or self._ask_file() or self._name)
        self.changed.emit()

    def _ask_file(self) -> str | None:
        name, _ = QFileDialog.getOpenFileName(self, "Open your rules", "", "Rules (*.toml)")
        try:
            if name:
                load_rules([name], {}, text := read_text(Path(name)))
                self._texts[name] = text
        except Problem as problem:
            show_problem(self, problem)
            return None
        return name
