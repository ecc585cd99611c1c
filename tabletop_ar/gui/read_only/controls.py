"""Keyboard actions and their toolbar buttons, for windows that have no menus."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QToolButton, QWidget

from tabletop_ar.gui.common.icons import icon


def action_button(does: QAction) -> QToolButton:
    """A button that triggers an action, showing its icon and text."""
    made = QToolButton()
    made.setDefaultAction(does)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def action(window: QWidget, text: str, keys: str, picture: str = "") -> QAction:
    """Add an action to a window, with a shortcut and an icon."""
    made = QAction(text, window)
    made.setShortcut(QKeySequence(keys))
    if keys:
        made.setToolTip(f"{text} ({made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})")
    if picture:
        made.setIcon(icon(picture))
    window.addAction(made)
    return made
