"""Small controls that the building panels share."""

from collections.abc import Callable, Iterable

from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QComboBox, QInputDialog, QMenu, QPushButton, QWidget

from tabletop_ar.gui.common.messages import plain_caption, plain_tip
from tabletop_ar.gui.common.widgets import button
from tabletop_ar.scenario.keys.values import parse_text


def menu_button(text: str, fill: Callable[[QMenu], object], tip: str = "") -> QPushButton:
    """A button whose menu is filled afresh each time it opens."""
    made = button(text, tip=tip, role="chip")
    menu = QMenu(made)

    def refill() -> None:
        menu.clear()
        for former in menu.findChildren(QMenu):
            former.deleteLater()
        fill(menu)

    menu.aboutToShow.connect(refill)
    made.setText(f"{made.text()} ▾")
    made.setMenu(menu)
    return made


def add_menu_item(menu: QMenu, text: str, chosen: Callable[[], object], enabled: bool = True) -> None:
    """Add an item to a menu. Its text is never taken for a shortcut."""
    action = QAction(plain_caption(text), menu)
    action.triggered.connect(lambda: chosen())
    action.setEnabled(enabled)
    menu.addAction(action)


def submenu(menu: QMenu, text: str) -> QMenu:
    """Add a menu within a menu."""
    made = QMenu(plain_caption(text), menu)
    menu.addMenu(made)
    return made


def choice(name: str, items: Iterable[str] = (), editable: bool = False, tip: str = "") -> QComboBox:
    """A drop-down box that neither widens its panel for a long item nor keeps what is typed as a new one."""
    box = QComboBox()
    box.setObjectName(name)
    box.setAccessibleName(name)
    box.setToolTip(plain_tip(tip or name))
    box.setEditable(editable)
    if editable:
        box.setCompleter(None)  # it would turn a typed 1 into the first preset that begins so
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(5)
    box.setMaxVisibleItems(20)
    box.addItems(items)
    return box


def set_choices(box: QComboBox, items: Iterable[str]) -> None:
    """Replace a box's items, keeping what is chosen or typed."""
    wanted, chosen = list(items), box.currentText()
    if wanted != [box.itemText(index) for index in range(box.count())]:
        had_items = box.count() > 0
        box.clear()
        box.addItems(wanted)
        if chosen or had_items:
            box.setCurrentText(chosen)
        if line := box.lineEdit():
            line.home(False)  # or a long item would show only its end


def ask_name(parent: QWidget, title: str, suggested: str) -> str:
    """Ask for a name. Empty if the user cancels."""
    name, accepted = QInputDialog.getText(parent, title, "Name", text=suggested)
    return parse_text(name) if accepted else ""
