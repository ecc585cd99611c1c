"""The sides of a game: their names, players, colours and alliances."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PyQt6.QtGui import QColor, QIcon, QPixmap
from PyQt6.QtWidgets import QColorDialog, QLineEdit, QVBoxLayout, QWidget

from tabletop_ar.gui.build.controls import choice
from tabletop_ar.gui.common.icons import icon
from tabletop_ar.gui.common.key_form import KeyForm
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.overlay.palette import hex_colour, side_colour
from tabletop_ar.rules.fields import Field
from tabletop_ar.scenario.keys.values import parse_text
from tabletop_ar.scenario.limits import MOST_SIDES
from tabletop_ar.table.board import Board, Side

_ALONE = "No allies"
_ALLIANCES = (_ALONE, "Alliance A", "Alliance B", "Alliance C", "Alliance D")


class SideRow(QWidget):
    """The controls for one side."""

    def __init__(self, side: Side, former: str, shown_colour: str) -> None:
        super().__init__()
        self.side, self.former, self.colour = side, former, side.colour
        self.swatch = button("", self._pick_colour, "chip", "Its colour")
        self.swatch.setAccessibleName("Colour")
        self.name = QLineEdit(side.name)
        self.name.setAccessibleName("Side's name")
        self.player = QLineEdit(side.player)
        self.player.setAccessibleName("Player's name")
        self.player.setPlaceholderText("Player")
        self.alliance = choice("Alliance", _ALLIANCES, tip="Sides in one alliance share what they spot")
        self.alliance.setMinimumContentsLength(9)
        self.keys = KeyForm(side.keys)
        self.remove = button("", tip="Remove this side", role="chip")
        self.remove.setIcon(icon("close"))
        self.remove.setAccessibleName("Remove")
        layout = QVBoxLayout(self)
        layout.addLayout(row(self.swatch, self.name, self.player, self.alliance, self.remove))
        layout.addWidget(self.keys)
        layout.setContentsMargins(0, 0, 0, 0)
        self._show(QColor(shown_colour))

    def _show(self, colour: QColor) -> None:
        self._shown = colour
        patch = QPixmap(16, 16)
        patch.fill(colour)
        self.swatch.setIcon(QIcon(patch))

    def _pick_colour(self) -> None:
        if (colour := QColorDialog.getColor(self._shown, self)).isValid():
            self.colour = colour.name()
            self._show(colour)


class SidesEditor(QWidget):
    """A row for each side, and a button that adds one."""

    def __init__(self, sides: Sequence[Side]) -> None:
        super().__init__()
        self.rows: list[SideRow] = []
        self._fields: Sequence[Field] = ()
        self._add = button("Add a side", self._add_new, role="chip")
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.addLayout(row(self._add, None))
        board = Board((0, 0), tuple(sides))
        alliances = list(dict.fromkeys(one for side in sides if len(one := board.friends(side.name)) > 1))
        for side in sides:
            number = next((n for n, members in enumerate(alliances, 1) if side.name in members), 0)
            self._append(side, side.name).alliance.setCurrentIndex(min(number, len(_ALLIANCES) - 1))
        self._first_alliances = [one.alliance.currentText() for one in self.rows]

    def offer_keys(self, fields: Sequence[Field]) -> None:
        """Ask each side for the keys that the chosen rules declare."""
        self._fields = fields
        for one in self.rows:
            one.keys.offer(fields)

    def sides(self) -> tuple[tuple[str, Side], ...]:
        """The sides as typed, each with its former name. A file's alliances stay until they are changed."""
        names = [parse_text(one.name.text()) for one in self.rows]
        alliances = [one.alliance.currentText() for one in self.rows]
        renamed = {one.former: name for one, name in zip(self.rows, names, strict=True)}
        sides = []
        for one, name, alliance in zip(self.rows, names, alliances, strict=True):
            if alliances == self._first_alliances and all(other.former for other in self.rows):
                allies = tuple(renamed[ally] for ally in one.side.allies if ally in renamed)
            else:
                members = (
                    other for other, its in zip(names, alliances, strict=True) if its == alliance != _ALONE
                )
                allies = tuple(other for other in members if other != name)
            side = replace(one.side, name=name, colour=one.colour, allies=allies, keys=one.keys.values())
            sides.append((one.former, replace(side, player=parse_text(one.player.text()))))
        return tuple(sides)

    def _append(self, side: Side, former: str) -> SideRow:
        every = (*(one.side for one in self.rows), side)
        made = SideRow(side, former, hex_colour(side_colour(Board((0, 0), every), side.name)))
        made.keys.offer(self._fields)
        made.remove.clicked.connect(partial(self._remove, made))
        self._layout.insertWidget(len(self.rows), made)
        self.rows.append(made)
        self._enable()
        return made

    def _add_new(self) -> None:
        name = self._append(Side(f"Side {len(self.rows) + 1}"), "").name
        name.setFocus()
        name.selectAll()

    def _remove(self, gone: SideRow) -> None:
        self.rows.remove(gone)
        gone.deleteLater()
        self._enable()

    def _enable(self) -> None:
        self._add.setEnabled(len(self.rows) < MOST_SIDES)
        for one in self.rows:
            one.remove.setEnabled(len(self.rows) > 1)
