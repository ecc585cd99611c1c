"""Labels and message boxes that show text as it is, so that users' names are never taken for markup."""

import html

from PyQt6 import sip
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLabel, QMessageBox, QWidget

from tabletop_ar.problems import Problem

# More than this would run off a laptop's screen; the rest go under "Show Details".
_MOST_LINES = 10


def plain_label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """A label that never reads markup. `role` is a style in art/style.qss, such as title or muted."""
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setProperty("role", role)
    return label


def plain_tip(text: str) -> str:
    """Escape text for `setToolTip`, which otherwise guesses whether it was given markup."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def plain_caption(text: str) -> str:
    """Escape text for a button, tab or menu, where & would underline a letter."""
    return " ".join(text.split()).replace("&", "&&")


def show_problem(parent: QWidget | None, problem: Problem) -> QMessageBox:
    """Show a `Problem` in a message box. It returns at once, and the game goes on behind it."""
    lines = problem.lines
    box = message_box(parent, "\n\n".join(lines[:_MOST_LINES]), QMessageBox.Icon.Warning)
    if len(lines) > _MOST_LINES:
        box.setText(f"{box.text()}\n\n… and {len(lines) - _MOST_LINES} more.")
        box.setDetailedText("\n".join(lines))
    return opened(box)


def opened(box: QMessageBox) -> QMessageBox:
    """Open a message box, and keep it alive until it is closed, with or without a parent."""
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    sip.transferto(box, box)
    box.open()
    return box


def confirm(parent: QWidget, question: str, yes: str) -> bool:
    """Ask a question and wait. Returns whether the button labelled `yes` was pressed."""
    box = message_box(parent, question, QMessageBox.Icon.Question)
    agree = box.addButton(plain_caption(yes), QMessageBox.ButtonRole.AcceptRole)
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


def message_box(parent: QWidget | None, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    """A plain-text message box, not yet shown."""
    box = QMessageBox(parent)
    box.setWindowTitle("tabletop-ar")
    box.setIcon(icon)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setText(text)
    return box
