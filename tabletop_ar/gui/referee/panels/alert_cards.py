"""Warnings and questions as cards, each with the buttons that answer it."""

import functools
from collections.abc import Sequence

from PyQt6.QtCore import QEvent, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QMouseEvent
from PyQt6.QtWidgets import QFrame, QGridLayout, QPushButton, QScrollArea, QToolButton, QVBoxLayout, QWidget

from tabletop_ar.gui.common.icons import icon
from tabletop_ar.gui.common.messages import plain_caption, plain_label
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.gui.common.widgets import allow_shrinking, button, row
from tabletop_ar.presenters.alerts import Alert

# When the lights go out every unit has a question. The rest come up as these are answered.
_MOST_CARDS = 6
# Of the side panel's height, so that the sightings are never squeezed out.
_LARGEST_SHARE = 0.4


def card_role(alert: Alert) -> str:
    """The name of the style for an alert's tone."""
    return "card" if alert.tone == "plain" else f"{alert.tone}-card"


class AlertCard(QFrame):
    """One alert and its buttons. A click on it points out its unit."""

    def __init__(self, alert: Alert, owner: "AlertCards") -> None:
        super().__init__()
        self.alert, self._owner = alert, owner
        self.setProperty("role", card_role(alert))
        words = plain_label(alert.text, "heading" if alert.reasons else "")
        allow_shrinking(words)
        top = row()
        top.addWidget(words, 1)
        if alert.dismissible:
            close = QToolButton()
            close.setIcon(icon("close", colours().muted))
            close.setStyleSheet("padding: 0")
            close.setAccessibleName("Dismiss")
            close.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            close.clicked.connect(lambda: owner.dismiss(alert))
            top.addWidget(close, 0, Qt.AlignmentFlag.AlignTop)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 8, 10, 8)
        column.addLayout(top)
        if alert.reasons:
            allow_shrinking(reasons := plain_label("\n".join(alert.reasons), "muted"))
            column.addWidget(reasons)
        grid, across = QGridLayout(), 3 if len(alert.choices) == 3 else 2
        self.buttons: list[QPushButton] = []
        for index, choice in enumerate(alert.choices):
            answer = button(choice.label, functools.partial(owner.chosen.emit, choice), "chip")
            allow_shrinking(answer)
            self.buttons.append(answer)
            grid.addWidget(answer, *divmod(index, across))
        if alert.choices:
            column.addLayout(grid)
        if alert.unit:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, _event: QMouseEvent | None) -> None:
        if self.alert.unit:
            self._owner.pointed.emit(self.alert.unit)


class AlertCards(QScrollArea):
    """A scrolling stack of the most pressing alerts."""

    chosen = pyqtSignal(object)
    """A `Choice`."""
    pointed = pyqtSignal(str)
    """The id of the unit that a clicked card is about."""

    def __init__(self) -> None:
        super().__init__()
        self.cards: list[AlertCard] = []
        self._alerts: Sequence[Alert] = ()
        self._dismissed: set[str] = set()
        self._keyed: AlertCard | None = None
        self._more = plain_label(role="muted")
        self._holder = QWidget()
        self._column = QVBoxLayout(self._holder)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.addWidget(self._more)
        self.setWidget(self._holder)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.hide()

    def show_alerts(self, alerts: Sequence[Alert]) -> None:
        """Show these alerts. A card that still holds is kept, so no button goes from under the pointer."""
        self._alerts = alerts
        self._dismissed &= {alert.text for alert in alerts}
        standing = [alert for alert in alerts if alert.text not in self._dismissed]
        more = f"… and {len(standing) - _MOST_CARDS} more" if len(standing) > _MOST_CARDS else ""
        if [card.alert for card in self.cards] == standing[:_MOST_CARDS] and more == self._more.text():
            return
        former, self.cards = self.cards, []
        for index, alert in enumerate(standing[:_MOST_CARDS]):
            card = next((card for card in former if card.alert == alert), None)
            if card:
                former.remove(card)
                self._column.removeWidget(card)
            self.cards.append(card or AlertCard(alert, self))
            self._column.insertWidget(index, self.cards[-1])
            self.cards[-1].show()
        for card in former:
            card.hide()
            card.deleteLater()
        self._more.setText(more)
        self._more.setVisible(bool(more))
        self.setVisible(bool(standing))
        self.fit()

    def show_keys(self, keyed: AlertCard | None, keys: tuple[str, str]) -> None:
        """Name the yes and no keys on one card's buttons, and keep that card in sight."""
        for card in self.cards:
            for answer, choice, key in zip(card.buttons, card.alert.choices, keys, strict=False):
                answer.setText(plain_caption(f"{choice.label} ({key})" if card is keyed else choice.label))
        if keyed is not self._keyed:
            self._keyed = keyed
            QTimer.singleShot(0, self.fit)

    def dismiss(self, alert: Alert) -> None:
        self._dismissed.add(alert.text)
        self.show_alerts(self._alerts)

    def fit(self) -> None:
        """Take the height that the cards need, up to a share of the panel."""
        if panel := self.parentWidget():
            self._holder.ensurePolished()
            wanted = self._column.totalHeightForWidth(self.width())
            self.setFixedHeight(max(min(wanted, round(panel.height() * _LARGEST_SHARE)), 0))
            if self._keyed in self.cards:
                self.ensureWidgetVisible(self._keyed, 0, 0)

    def event(self, event: QEvent | None) -> bool:
        handled = super().event(event)
        if event and event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            QTimer.singleShot(0, self.fit)
        return handled
