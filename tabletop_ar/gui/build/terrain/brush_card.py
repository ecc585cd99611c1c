"""The card that says what the next terrain piece will be."""

from PyQt6.QtCore import QSignalBlocker
from PyQt6.QtWidgets import QFrame, QGridLayout, QLineEdit, QWidget

from tabletop_ar.gui.build.controls import choice, set_choices
from tabletop_ar.gui.build.tools.drawing_tools import Brush
from tabletop_ar.gui.common.key_form import KeyForm
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.edits import terrain
from tabletop_ar.table.lengths import parse_length, type_length
from tabletop_ar.table.terrain_kinds import KindOfTerrain


class BrushCard(QFrame):
    """A form for the kind, shape and size of the next terrain piece."""

    def __init__(self, client: GameClient) -> None:
        super().__init__()
        self._client = client
        self.setProperty("role", "card")
        self._kinds = client.position.rules.terrain_kinds
        self.kind = choice("Kind", (kind.capitalize() for kind in self._kinds))
        self.shape = choice("Shape", terrain.STOCK_SHAPES)
        self.tall, self.wide, self.slope = QLineEdit(), QLineEdit(), QLineEdit()
        self.slope.setToolTip("How far in from its outline the hill reaches its height. 0 is sheer")
        self.grid = QGridLayout(self)
        self.grid.setVerticalSpacing(2)
        self._titles: dict[QWidget, QWidget] = {}
        fields = (("Kind", self.kind, 0), ("Shape", self.shape, 1), ("Height", self.tall, 2))
        for title, control, column in (*fields, ("Width", self.wide, 3), ("Slope", self.slope, 3)):
            control.setAccessibleName(title)
            self._titles[control] = plain_label(title, "muted", wrap=False)
            self.grid.addWidget(self._titles[control], 0, column)
            self.grid.addWidget(control, 1, column)
            self.grid.setColumnStretch(column, 1)
        self.keys = KeyForm({}, client.length_unit)
        self.grid.addWidget(self.keys, 2, 0, 1, 4)
        client.changed.connect(self._follow_rules)
        self.kind.currentIndexChanged.connect(self._suit_kind)
        self.kind.setCurrentText("Woods")
        for line in (self.tall, self.wide, self.slope):
            line.editingFinished.connect(self._tidy)

    def brush(self) -> Brush:
        kind = self._chosen_kind()
        height = self._length(self.tall, kind.height)
        width = self._length(self.wide, 0) or terrain.USUAL_SHAPES[kind.like][1][1]
        slope = self._length(self.slope, 0) if kind.like == "hill" else 0.0
        return Brush(kind, self.shape.currentText(), height, width, self.keys.sound_values(), slope)

    def _chosen_kind(self) -> KindOfTerrain:
        return list(self._kinds.values())[self.kind.currentIndex()]

    def _follow_rules(self) -> None:
        """Offer the kinds and keys of the rules in play, which may have been changed."""
        if (kinds := self._client.position.rules.terrain_kinds) != self._kinds:
            self._kinds = kinds
            with QSignalBlocker(self.kind):
                set_choices(self.kind, (kind.capitalize() for kind in kinds))
            self._suit_kind()
        self._offer_keys()

    def _length(self, line: QLineEdit, usual: float) -> float:
        try:
            return abs(parse_length(line.text(), self._client.length_unit))
        except Problem:
            return usual

    def _suit_kind(self) -> None:
        self.tall.clear()
        self.wide.clear()
        self._tidy()
        brush = self.brush()
        self.shape.setCurrentText(terrain.USUAL_SHAPES[brush.kind.like][0])
        for line, wanted in ((self.wide, brush.linear), (self.slope, brush.kind.like == "hill")):
            line.setVisible(wanted)
            self._titles[line].setVisible(wanted)
        self._offer_keys()

    def _offer_keys(self) -> None:
        kind = self._chosen_kind().like
        self.keys.offer([key for key in self._client.position.rules.terrain_fields if key.suits(kind)])

    def _tidy(self) -> None:
        """The boxes show what will be used, whatever was typed."""
        brush = self.brush()
        self.tall.setText(type_length(brush.height, self._client.length_unit))
        self.slope.setText(type_length(brush.slope, self._client.length_unit))
        self.wide.setText(type_length(brush.width, self._client.length_unit))
