"""The help sheet: every key, read off the menus themselves, and what the overlay's signs mean."""

import html
from collections.abc import Iterable

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence
from PyQt6.QtWidgets import QDialog, QHBoxLayout, QMainWindow, QMenu, QTextBrowser

from tabletop_ar.gui.common.theme import colours
from tabletop_ar.overlay.legend import LEGEND

_MOUSE = (
    (
        "Click",
        "Select a detachment, and click again for one model. With Shift, add; an enemy added is explained.",
    ),
    ("Double-click", "Select the detachment."),
    ("Drag the table", "Select by box."),
    ("Drag a unit", "Move it if it was placed by hand; else try a ghost."),
    ("Right click", "Orders for the unit."),
    ("Wheel, right drag", "Zoom, pan."),
)


def keys_by_menu(window: QMainWindow) -> dict[str, list[tuple[str, str]]]:
    """For each menu, its shortcuts and what they do."""
    bar, found = window.menuBar(), {}
    for menu in (action.menu() for action in (bar.actions() if bar else ())):
        if isinstance(menu, QMenu):
            found[menu.title().replace("&", "")] = [
                (
                    action.shortcut().toString(QKeySequence.SequenceFormat.NativeText),
                    action.text().rstrip("…"),
                )
                for action in menu.actions()
                if action.shortcuts()
            ]
    return found


def show_key_sheet(window: QMainWindow) -> QDialog:
    """Open the help sheet."""
    sheet = QDialog(window)
    sheet.setWindowTitle("Keys and signs")
    sheet.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    keys = "".join(_table(title, rows) for title, rows in keys_by_menu(window).items())
    columns = QHBoxLayout(sheet)
    for page, share in ((keys, 2), (_table("Mouse", _MOUSE) + _table("Signs on the table", LEGEND), 3)):
        text = QTextBrowser()
        text.setHtml(page)
        columns.addWidget(text, share)
    sheet.resize(900, 620)
    sheet.show()
    return sheet


def _table(title: str, rows: Iterable[tuple[str, str]]) -> str:
    cell = f'<td width="36%" style="color: {colours().accent}">'
    lines = "".join(
        f"<tr>{cell}{html.escape(key)}</td><td>{html.escape(what)}</td></tr>" for key, what in rows
    )
    return f'<h3>{title}</h3><table width="100%" cellpadding="3">{lines}</table>'
