"""What floats over the table: a banner for what is wrong, and a line for what just happened or is wanted."""

import functools

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtWidgets import QFrame, QGridLayout, QLabel, QWidget

from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.common.widgets import button, empty, give_way, row
from tabletop_ar.gui.referee.panels.alert_cards import card_role
from tabletop_ar.presenters.alerts import Alert

_READING_MS, _MS_PER_LETTER = 2500, 35
_LONGEST_LINE = 260


class Banner(QFrame):
    chosen = pyqtSignal(object)

    def __init__(self) -> None:
        super().__init__()
        self.alert: Alert | None = None
        self._words, self._buttons = plain_label(role="heading"), row()
        give_way(self._words)
        line = row(spacing=12)
        line.setContentsMargins(14, 8, 10, 8)
        line.addWidget(self._words, 1)
        line.addLayout(self._buttons)
        self.setLayout(line)
        self.hide()

    def show_alert(self, alert: Alert | None) -> None:
        former, self.alert = self.alert, alert
        if alert and alert != former:
            self._words.setText(alert.text)
            set_role(self, card_role(alert))
            if former is None or former.choices != alert.choices:
                empty(self._buttons)
                for choice in alert.choices:
                    self._buttons.addWidget(button(choice.label, functools.partial(self.chosen.emit, choice)))
        self.setVisible(alert is not None)


class Toast(QLabel):
    """News shows for as long as it takes to read; then the tool's hint, if any, comes back."""

    def __init__(self, canvas: TableCanvas) -> None:
        super().__init__()
        self._canvas, self._hint = canvas, ""
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(lambda: self._put(self._hint, "toast"))
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setWordWrap(True)
        self.setMargin(9)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def say(self, text: str, refused: bool = False) -> None:
        text = text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"
        self._put(text, "refusal" if refused else "toast")
        self._timer.start(_READING_MS + _MS_PER_LETTER * len(text))

    def set_hint(self, hint: str) -> None:
        if hint != self._hint:
            former, self._hint = self._hint, hint
            if hint or self.text() == former:
                self._put(hint, "toast")

    def _put(self, text: str, role: str) -> None:
        set_role(self, role)
        self.setText(text)
        self.ensurePolished()
        self.setFixedWidth(min(self.fontMetrics().horizontalAdvance(text) + 44, self._canvas.width() - 40))
        self.setMinimumHeight(0)  # or it would never be measured as any lower
        self.setFixedHeight(self.heightForWidth(self.width()))
        self.setVisible(bool(text))


def float_over(canvas: TableCanvas, banner: Banner, aids: QWidget, toast: Toast) -> None:
    """Over the canvas rather than beside it, so that the table never jumps when one appears."""
    grid = QGridLayout(canvas)
    grid.setSizeConstraint(QGridLayout.SizeConstraint.SetNoConstraint)
    grid.setContentsMargins(10, 10, 10, 10)
    grid.addWidget(banner, 0, 0)
    grid.addWidget(aids, 1, 0, Qt.AlignmentFlag.AlignHCenter)
    grid.setRowStretch(2, 1)
    grid.addWidget(toast, 3, 0, Qt.AlignmentFlag.AlignHCenter)
