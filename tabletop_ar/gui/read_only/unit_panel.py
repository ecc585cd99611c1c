"""The chosen unit: its sightings, and the reasons for one of them."""

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QVBoxLayout, QWidget

from tabletop_ar.game.views.view import View
from tabletop_ar.gui.common.eye_picture import EyePicture
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.overlay.unit_card import SightingLine, sighting_lines, unit_facts


class UnitPanel(QWidget):
    """Lists a unit's sightings, and explains the one that is picked."""

    pair_chosen = pyqtSignal(object)

    def __init__(self, caveat: str = "") -> None:
        """`caveat` heads every explanation."""
        super().__init__()
        self.name, self.facts = plain_label(role="heading"), plain_label(role="muted")
        self.sightings, self.reasons = QListWidget(), QPlainTextEdit()
        self.eye_picture = EyePicture()
        self._caveat = caveat
        self._lines: list[SightingLine] = []
        self.sightings.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sightings.currentRowChanged.connect(self._choose)
        self.reasons.setReadOnly(True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.name)
        layout.addWidget(self.facts)
        layout.addWidget(self.sightings, 10)
        layout.addWidget(self.eye_picture)
        layout.addWidget(self.reasons, 10)

    def show_unit(self, view: View, key: str | None, pair: tuple[str, str] | None) -> None:
        unit = view.board.by_id.get(key or "")
        self.setVisible(unit is not None)
        self.name.setText(unit.name if unit else "")
        self.facts.setText(unit_facts(view, unit) if unit else "")
        self._list(sighting_lines(view, unit) if unit else [], pair)
        sighting = view.sightings.get(*pair) if unit and pair and view.may_measure else None
        self.eye_picture.show_sighting(view, sighting)
        steps = [self._caveat, *map(str, view.explain(sighting).steps)] if sighting else []
        if (text := "\n".join(filter(None, steps))) != self.reasons.toPlainText():
            self.reasons.setPlainText(text)
        self.reasons.setVisible(bool(text))

    def _list(self, lines: list[SightingLine], pair: tuple[str, str] | None) -> None:
        self.sightings.blockSignals(True)
        if lines != self._lines:
            self._lines = lines
            self.sightings.clear()
            for line in lines:
                item = QListWidgetItem(line.text, self.sightings)
                if not line.spotted:
                    item.setForeground(QColor(colours().muted))
        self.sightings.setCurrentRow(next((row for row, line in enumerate(lines) if line.pair == pair), -1))
        self.sightings.blockSignals(False)

    def _choose(self, row: int) -> None:
        self.pair_chosen.emit(self._lines[row].pair if row >= 0 else None)
