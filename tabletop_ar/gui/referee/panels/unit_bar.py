"""Under the table: the selected units and their statuses, or with none selected, how the sides stand."""

import functools
import time

from PyQt6.QtCore import QSize
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QFrame, QLabel, QPushButton, QStackedLayout, QVBoxLayout, QWidget

from tabletop_ar.gui.common.messages import plain_label, plain_tip
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.common.widgets import allow_shrinking, button, clear_layout, row, side_dot
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.action_prompter import ActionPrompter
from tabletop_ar.gui.referee.panels.counter_buttons import counter_buttons
from tabletop_ar.overlay.palette import side_colour
from tabletop_ar.presenters.forms import FIRE, is_about_units
from tabletop_ar.presenters.keys import status_keys
from tabletop_ar.presenters.units import describe, tally, title
from tabletop_ar.presenters.whole_game import counters_in_use
from tabletop_ar.rules.rulebook import Rulebook

_MARGIN = 14
_HOW_TO_SELECT = "Point at a unit to see whom it sees. Click it, or drag a box, to give orders."


class UnitBar(QFrame):
    """Describes the selection, with a button for each status and order."""

    def __init__(self, client: GameClient, prompter: ActionPrompter, orders: QPushButton) -> None:
        """`orders` opens the menu of what else can be done with the selection."""
        super().__init__()
        self._client, self._prompter, self._orders = client, prompter, orders
        self._rules: Rulebook | None = None
        self._counters: tuple[str, ...] = ()
        self._sides: list[tuple[str, object, str]] = []
        self.setProperty("role", "bar")
        self.chips: dict[str, QPushButton] = {}
        self._dot, self.name = QLabel(), plain_label(role="heading", wrap=False)
        self.facts = plain_label(role="muted", wrap=False)
        self._chip_row, self._tallies = row(), row(spacing=8)
        self._chosen, self._idle = QWidget(), QWidget()
        allow_shrinking(self.facts)
        top = row(self._dot, self.name, spacing=8)
        top.addWidget(self.facts, 1)
        bottom = row(orders)
        bottom.addLayout(self._chip_row)
        bottom.addStretch()
        for page, rows in ((self._chosen, (top, bottom)), (self._idle, (self._tallies, row(_hint())))):
            column = QVBoxLayout(page)
            column.setContentsMargins(_MARGIN, 7, _MARGIN, 8)
            column.setSpacing(5)
            for line in rows:
                column.addLayout(line)
        # Stacked, so that the bar keeps one height and the table does not jump.
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._idle)
        self._pages.addWidget(self._chosen)
        allow_shrinking(self)
        client.changed.connect(self.refresh)
        client.focused.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        view, units = self._client.view, self._client.selected
        counters = counters_in_use(view.board)
        if view.rules is not self._rules or counters != self._counters:
            self._counters = counters
            self._lay_chips(view.rules)
        self._pages.setCurrentWidget(self._chosen if units else self._idle)
        if not units:
            self._count_sides()
            return
        self._paint_dot(self._dot, units[0].side)
        self._dot.setVisible(len({unit.side for unit in units}) == 1)
        self.name.setText(title(view.board, units))
        self.facts.setText(facts := describe(view, units, time.time()))
        self.facts.setToolTip(plain_tip(facts))
        for status, chip in self.chips.items():
            having = sum(status in unit.status for unit in units)
            chip.setChecked(having == len(units))
            set_role(chip, "some-chip" if 0 < having < len(units) else "chip")

    def resizeEvent(self, _event: QResizeEvent | None) -> None:
        self._fit_chips()

    def _lay_chips(self, rules: Rulebook) -> None:
        self._rules, self.chips = rules, {}
        clear_layout(self._chip_row)
        letters = status_keys(rules)
        for status in (each for each in rules.statuses if not each.has_action):
            words = status.name.replace("-", " ").capitalize()
            text = f"{words} ({letters[status.name][0]})" if status.name in letters else words
            chip = self.chips[status.name] = button(
                text, functools.partial(self._toggle, status.name), "chip"
            )
            chip.setCheckable(True)
            chip.setToolTip(plain_tip(status.help))
            self._chip_row.addWidget(chip)
        orders = list(filter(is_about_units, rules.actions))
        for action in sorted(orders, key=lambda each: each.name == FIRE):
            order = button(f"{action.label}…", functools.partial(self._prompter.begin, action), "chip")
            order.setToolTip(plain_tip(action.help))
            # Fire comes first, with a lone order after it, so that they are the last to lose their room.
            first = action.name == FIRE or len(orders) <= 2
            self._chip_row.insertWidget(0 if first else -1, order)
        for each in counter_buttons(self._client, self._prompter, self._counters):
            self._chip_row.addWidget(each)
        self._fit_chips()

    def _fit_chips(self) -> None:
        """Hide the buttons that have no room. They are still in the menus."""
        room = self.width() - self._orders.sizeHint().width() - 2 * _MARGIN
        for index in range(self._chip_row.count()):
            if (item := self._chip_row.itemAt(index)) and (chip := item.widget()):
                room -= chip.sizeHint().width() + self._chip_row.spacing()
                chip.setVisible(room >= 0)

    def _toggle(self, status: str) -> None:
        self._prompter.perform("status", {"unit": self._client.selection, "status": status})
        self.refresh()  # the chip lights once the record has it, and not before

    def _count_sides(self) -> None:
        view = self._client.view
        sides = [(s.name, (s.colour, s.player, self.font()), tally(view, s.name)) for s in view.board.sides]
        if sides == self._sides:
            return
        self._sides = [*sides]
        clear_layout(self._tallies)
        for name, _, counts in sides:
            self._paint_dot(dot := QLabel(), name)
            for widget in (
                dot,
                plain_label(view.score.with_player(name), "heading", False),
                plain_label(counts + "    ", "muted", False),
            ):
                self._tallies.addWidget(widget)
        self._tallies.addStretch()

    def _paint_dot(self, label: QLabel, side: str) -> None:
        size = round(self.fontMetrics().height() * 0.8)
        dot = side_dot(side_colour(self._client.view.board, side))
        label.setPixmap(dot.pixmap(QSize(size, size), self.devicePixelRatioF()))


def _hint() -> QLabel:
    hint = plain_label(_HOW_TO_SELECT, "muted", wrap=False)
    allow_shrinking(hint)
    return hint
