"""The banner for what is wrong, and the line for what just happened. Neither covers or moves the table."""

import functools

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QResizeEvent
from PyQt6.QtWidgets import QFrame, QLabel, QSizePolicy, QVBoxLayout

from tabletop_ar.gui.common.messages import plain_label, plain_tip
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.common.widgets import allow_shrinking, button, clear_layout, row
from tabletop_ar.gui.referee.panels.alert_cards import card_role
from tabletop_ar.presenters.alerts import Alert

_READING_MS, _MS_PER_LETTER = 2500, 35
_LONGEST_READING_MS = 12_000
_TOAST_LINES = 2
_TOAST_PADDING = 10


class Banner(QFrame):
    """The most pressing alert, at the top of the panel in both playing and building."""

    chosen = pyqtSignal(object)
    """A `Choice`."""

    def __init__(self) -> None:
        super().__init__()
        self.alert: Alert | None = None
        self._words, self._reasons, self._buttons = plain_label(role="heading"), plain_label(), row()
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 10, 12, 10)
        for label in (self._words, self._reasons):
            allow_shrinking(label)
            column.addWidget(label)
        column.addLayout(self._buttons)
        self.setStyleSheet("Banner { border-radius: 0; }")
        self.hide()

    def show_alert(self, alert: Alert | None) -> None:
        former, self.alert = self.alert, alert
        if alert and alert != former:
            self._words.setText(alert.text)
            self._reasons.setText("\n".join(alert.reasons))
            self._reasons.setVisible(bool(alert.reasons))
            set_role(self, card_role(alert))
            if former is None or former.choices != alert.choices:
                clear_layout(self._buttons)
                for choice in alert.choices:
                    self._buttons.addWidget(button(choice.label, functools.partial(self.chosen.emit, choice)))
        self.setVisible(alert is not None)


class Toast(QLabel):
    """Shows news for as long as it takes to read, and otherwise the hint of the tool in hand."""

    switched = pyqtSignal(bool)
    """Whether it has anything to show."""

    def __init__(self) -> None:
        super().__init__()
        self._hint = self._words = ""
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(lambda: self._put(self._hint, "toast"))
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setIndent(_TOAST_PADDING)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.hide()

    def say(self, text: str, refused: bool = False) -> None:
        self._put(text, "refusal" if refused else "toast")
        self._timer.start(min(_READING_MS + _MS_PER_LETTER * len(text), _LONGEST_READING_MS))

    def set_hint(self, hint: str) -> None:
        if hint != self._hint:
            former, self._hint = self._hint, hint
            if hint or self._words == former:
                self._put(hint, "toast")

    @property
    def wanted_height(self) -> int:
        self.ensurePolished()
        return self.fontMetrics().lineSpacing() * _TOAST_LINES + 4

    def resizeEvent(self, _event: QResizeEvent | None) -> None:
        self._fit()

    def _put(self, text: str, role: str) -> None:
        set_role(self, role)
        self._words = " ".join(text.split())
        self.setToolTip(plain_tip(text))
        self.setVisible(bool(text))
        self.switched.emit(bool(text))
        self._fit()

    def _fit(self) -> None:
        # Some room is lost where each line breaks.
        room = round((self.width() - 2 * _TOAST_PADDING) * _TOAST_LINES * 0.9)
        self.setText(self.fontMetrics().elidedText(self._words, Qt.TextElideMode.ElideRight, room))
