"""The chosen unit or detachment: its sightings, and the reasons for one of them."""

from collections.abc import Sequence

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QColor
from PyQt6.QtWidgets import QListWidget, QListWidgetItem, QPlainTextEdit, QVBoxLayout, QWidget

from tabletop_ar.game.views.view import View
from tabletop_ar.gui.common.eye_picture import EyePicture
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.overlay.unit_card import SightingLine
from tabletop_ar.presenters.order_of_battle import selection_facts
from tabletop_ar.presenters.seen_lines import listed_sightings
from tabletop_ar.presenters.units import title


class UnitPanel(QWidget):
    """Lists the sightings of a unit or a detachment, and explains the one that is picked."""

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
        self.sightings.setWordWrap(True)
        self.sightings.currentRowChanged.connect(self._choose)
        self.reasons.setReadOnly(True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.name)
        layout.addWidget(self.facts)
        layout.addWidget(self.sightings, 10)
        layout.addWidget(self.eye_picture)
        layout.addWidget(self.reasons, 10)

    def show_units(self, view: View, keys: Sequence[str], pair: tuple[str, str] | None) -> None:
        units = [view.board.by_id[key] for key in keys if key in view.board.by_id]
        self.setVisible(bool(units))
        self.name.setText(title(view.board, units) if units else "")
        self.facts.setText(selection_facts(view, units) if units else "")
        self._list(listed_sightings(view, units, pair) if units else [], pair)
        sighting = view.sightings.get(*pair) if units and pair and view.may_measure else None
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
        # A sum shares its pair with the nearest of its parts, which comes after it.
        self.sightings.setCurrentRow(
            max((row for row, line in enumerate(lines) if line.pair == pair), default=-1)
        )
        self.sightings.blockSignals(False)

    def _choose(self, row: int) -> None:
        self.pair_chosen.emit(self._lines[row].pair if row >= 0 else None)
