"""The small widgets that the panels are made of."""

import functools
from collections.abc import Callable

from PyQt6.QtCore import QPoint, QSize, Qt
from PyQt6.QtGui import QColor, QIcon, QPainter, QPixmap
from PyQt6.QtWidgets import QFrame, QHBoxLayout, QLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from tabletop_ar.gui.common.messages import plain_caption, plain_label, plain_tip
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.overlay.marks.model import Colour

DIALOG_WIDTH = 420
# Room for a title bar and borders, whose size is not known until a window is shown.
_FRAME = QSize(8, 32)


def button(
    text: str, pressed: Callable[[], object] | None = None, role: str = "", tip: str = ""
) -> QPushButton:
    """A click leaves the keyboard with the table, so that the next key still does what it says."""
    made = QPushButton(plain_caption(text))
    made.setObjectName(text)
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setToolTip(plain_tip(tip))
    if pressed:
        made.clicked.connect(lambda: pressed())
    return made


def row(*widgets: QWidget | None, spacing: int = 6) -> QHBoxLayout:
    """None is a stretch."""
    line = QHBoxLayout()
    line.setContentsMargins(0, 0, 0, 0)
    line.setSpacing(spacing)
    for widget in widgets:
        if widget is None:
            line.addStretch()
        else:
            line.addWidget(widget)
    return line


def empty(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def size_within_screen(window: QWidget, width: int, height: int) -> None:
    room = screen.availableSize() - _FRAME if (screen := window.screen()) else QSize(width, height)
    window.resize(room.boundedTo(QSize(width, height)))


def stand_aside(dialog: QWidget) -> None:
    """Over its window's panel, since in the middle it would cover the units that it asks about."""
    if (window := dialog.parentWidget()) is not None:
        dialog.adjustSize()
        across = window.width() - dialog.width() - _FRAME.width()
        down = min(window.height() // 5, window.height() - dialog.height() - _FRAME.height())
        dialog.move(window.mapToGlobal(QPoint(max(across, 0), max(down, 0))))


def give_way(widget: QWidget) -> None:
    """However long its words, it never widens the window."""
    policy = widget.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    widget.setSizePolicy(policy)


@functools.lru_cache(maxsize=32)
def side_dot(colour: Colour) -> QIcon:
    pixmap = QPixmap(48, 48)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(*colour))
        painter.drawEllipse(4, 4, 40, 40)
    dot = QIcon(pixmap)
    dot.addPixmap(pixmap, QIcon.Mode.Selected)
    return dot


class Forecast(QFrame):
    """What an action would do, or its chance. Hidden while there is nothing to say."""

    def __init__(self) -> None:
        super().__init__()
        self.headline, self.lines = plain_label(role="heading"), plain_label(role="muted")
        column = QVBoxLayout(self)
        for label in (self.headline, self.lines):
            label.setFixedWidth(DIALOG_WIDTH - 24)
            column.addWidget(label)
        column.setContentsMargins(12, 10, 12, 10)
        self.hide()

    def tell(self, headline: str, lines: list[str], refused: bool = False) -> None:
        self.headline.setText(headline)
        self.lines.setText("\n".join(lines))
        self.lines.setVisible(bool(lines))
        set_role(self, "warning-card" if refused else "card")
        self.setVisible(bool(headline))
