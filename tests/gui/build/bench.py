"""The referee's window with its Build panel open, worked by mouse and keys."""

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QApplication, QComboBox, QDialog, QPushButton

from tabletop_ar.gui.common.settings import Settings
from tabletop_ar.gui.referee.window import RefereeWindow
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.opening import Opening
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
EMPTY = Scenario(
    rules=("lightning-war", "rangefinding"),
    anchors=standard_anchors((72, 48)),
    sides=(Side("German"), Side("Soviet")),
)


def press(qtbot, parent, text):
    (button,) = (one for one in parent.findChildren(QPushButton, text) if one.isVisible())
    qtbot.mouseClick(button, LEFT)


def fill(qtbot, control, text):
    """Type over what a box holds, or pick from a list."""
    control.setFocus()
    if isinstance(control, QComboBox) and not control.isEditable():
        qtbot.keyClick(control, Qt.Key.Key_Home)
        for _ in range(control.findText(text)):
            qtbot.keyClick(control, Qt.Key.Key_Down)
        assert control.currentText() == text
    else:
        qtbot.keyClick(control, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        qtbot.keyClicks(control, text)


def in_dialog(work):
    """Work the next modal dialog. It is closed whatever happens, so that a failure cannot hang the test."""

    def run():
        dialog = QApplication.activeModalWidget()
        try:
            work(dialog)
        finally:
            if dialog.isVisible():
                dialog.reject()

    QTimer.singleShot(0, run)


class Bench:
    def __init__(self, qtbot, scenario=EMPTY, source=""):
        self.qtbot = qtbot
        self.window = RefereeWindow(Opening(Host.start(scenario), source), Settings())
        qtbot.addWidget(self.window)
        self.client, self.canvas, self.problems = self.window.client, self.window.canvas, []
        self.client.failed.disconnect()
        self.client.failed.connect(lambda problem: self.problems.append(str(problem)))
        with qtbot.waitActive(self.window):
            self.window.show()
            self.window.activateWindow()
        self.window.workspace.set_building(True)
        self.panel = self.window.workspace.build
        self.forces, self.terrain = self.panel.forces, self.panel.terrain

    @property
    def game(self):
        """Once everything that was asked for has been done."""
        QApplication.processEvents()
        self.qtbot.waitUntil(lambda: not self.client.busy, timeout=20_000)
        QApplication.processEvents()
        return self.client.position.scenario

    def open_tab(self, page):
        bar = self.panel.tabs.tabBar()
        self.qtbot.mouseClick(bar, LEFT, pos=bar.tabRect(self.panel.tabs.indexOf(page)).center())

    def press(self, text):
        press(self.qtbot, self.panel, text)

    def choose(self, button, *texts, dialog=None):
        """An item of a button's menu, or of a menu within it."""
        (menu,) = (one.menu() for one in self.panel.findChildren(QPushButton, button) if one.isVisible())
        menu.popup(self.panel.mapToGlobal(self.panel.rect().center()))
        for text in texts:
            (action,) = (one for one in menu.actions() if one.text() == text)
            assert action.isEnabled()
            self.qtbot.waitUntil(menu.isVisible)
            if dialog and text == texts[-1]:
                in_dialog(dialog)
            self.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            menu = action.menu()
        self.window.activateWindow()
        return self.game

    def add_units(self, name, count, **choices):
        card = self.forces.adding
        for control, text in {"name": name, "count": str(count), **choices}.items():
            fill(self.qtbot, getattr(card, control), text)
        self.qtbot.keyClick(card.name, Qt.Key.Key_Return)
        return self.game

    @property
    def preview(self):
        """The roster's preview, if one is open."""
        assert self.game
        found = next((one for one in self.window.findChildren(QDialog) if one.isVisible()), None)
        self.qtbot.waitUntil(lambda: not getattr(found, "busy", False), timeout=30_000)
        return found

    def add_previewed(self):
        if preview := self.preview:
            self.qtbot.mouseClick(preview.add, LEFT)
            self.window.activateWindow()
        return self.game

    def click_cell(self, table, piece, title="Name", keys=PLAIN):
        table.scrollTo(index := table.cell(piece, title))
        box = table.visualRect(index)
        at = box.center()
        at.setX(box.left() + 10)
        self.qtbot.mouseClick(table.viewport(), LEFT, keys, at)

    def type_in_cell(self, table, text):
        self.qtbot.keyClick(table, text[0])
        editor = table.indexWidget(table.currentIndex())
        self.qtbot.keyClicks(editor, text[1:])
        self.qtbot.keyClick(editor, Qt.Key.Key_Return)
        return self.game

    def click(self, *places):
        for at in places:
            self.qtbot.mouseClick(self.canvas, LEFT, pos=self._on_screen(at))
        return self.game

    def double_click(self, at):
        self.qtbot.mouseDClick(self.canvas, LEFT, pos=self._on_screen(at))
        return self.game

    def drag(self, start, *places, keys=PLAIN):
        self.qtbot.mousePress(self.canvas, LEFT, keys, self._on_screen(start))
        for at in places:
            self.qtbot.mouseMove(self.canvas, self._on_screen(at))
        self.canvas.repaint()
        self.qtbot.mouseRelease(self.canvas, LEFT, keys, self._on_screen(places[-1]))
        return self.game

    def key(self, key, keys=PLAIN):
        self.qtbot.keyClick(self.canvas, key, keys)
        return self.game

    def _on_screen(self, at):
        return self.canvas.widget_from_table(at).toPoint()
