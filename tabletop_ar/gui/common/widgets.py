"""The small widgets that the panels are made of."""

import functools
from collections.abc import Callable

from PyQt6.QtCore import QPoint, QSize, Qt
from PyQt6.QtGui import QColor, QIcon, QPainter, QPixmap
from PyQt6.QtWidgets import QFrame, QHBoxLayout, QLayout, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from tabletop_ar.gui.common.messages import plain_caption, plain_label, plain_tip
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.overlay.mark_types import Colour

DIALOG_WIDTH = 420
# Room for a title bar and borders, whose size is not known until a window is shown.
_FRAME = QSize(8, 32)


def button(
    text: str, pressed: Callable[[], object] | None = None, role: str = "", tip: str = ""
) -> QPushButton:
    """A push button that leaves the keyboard with the table when clicked, so that keys go on working."""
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
    """Lay widgets out side by side. None is a stretch."""
    line = QHBoxLayout()
    line.setContentsMargins(0, 0, 0, 0)
    line.setSpacing(spacing)
    for widget in widgets:
        if widget is None:
            line.addStretch()
        else:
            line.addWidget(widget)
    return line


def clear_layout(layout: QLayout) -> None:
    """Remove and delete a layout's widgets."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def size_within_screen(window: QWidget, width: int, height: int) -> None:
    """Give a window this size, or as much of it as the screen has room for."""
    room = screen.availableSize() - _FRAME if (screen := window.screen()) else QSize(width, height)
    window.resize(room.boundedTo(QSize(width, height)))


def move_beside_table(dialog: QWidget) -> None:
    """Put a dialog over its window's panel, where it does not cover the units that it asks about."""
    if (window := dialog.parentWidget()) is not None:
        dialog.adjustSize()
        across = window.width() - dialog.width() - _FRAME.width()
        down = min(window.height() // 5, window.height() - dialog.height() - _FRAME.height())
        dialog.move(window.mapToGlobal(QPoint(max(across, 0), max(down, 0))))


def allow_shrinking(widget: QWidget) -> None:
    """Keep a widget from widening the window, however long its text."""
    policy = widget.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    widget.setSizePolicy(policy)


@functools.lru_cache(maxsize=32)
def side_dot(colour: Colour) -> QIcon:
    """A round icon in a side's colour."""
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


class PreviewCard(QFrame):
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
        """Show a headline and the lines under it."""
        self.headline.setText(headline)
        self.lines.setText("\n".join(lines))
        self.lines.setVisible(bool(lines))
        set_role(self, "warning-card" if refused else "card")
        self.setVisible(bool(headline))
