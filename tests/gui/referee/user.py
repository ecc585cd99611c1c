"""Someone at the window. Clicks and keys go in where the desktop's do, and reach what is really there."""

from PyQt6.QtCore import QPoint, Qt, QTimer
from PyQt6.QtGui import QKeySequence
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QAbstractButton, QApplication, QLabel, QTabWidget, QWidget

from tabletop_ar.gui.start.window import StartWindow

PLAIN, SHIFT = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ShiftModifier
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PATIENCE_MS = 60_000


class User:
    def __init__(self, qtbot):
        self._qtbot = qtbot
        self.start_window = StartWindow()

    @property
    def window(self):
        return self.start_window.game

    @property
    def client(self):
        return self.window.client

    @property
    def camera_session(self):
        """The game as a camera has it, for tests that stand in for one."""
        return self.client.host.cameras._session

    def unit(self, name):
        return next(unit for unit in self.client.position.scenario.units if unit.name == name)

    @property
    def selected(self):
        return [unit.name for unit in self.client.selected]

    def play(self, opening):
        self.start_window.play(opening)
        self.face(self.window)
        self.settle()

    def leave(self):
        if self.window:
            self.window.close()
        self.start_window.close()
        self.start_window.deleteLater()
        self._qtbot.wait(1)

    def until(self, test):
        self._qtbot.waitUntil(lambda: bool(test()), timeout=PATIENCE_MS)
        return test()

    def settle(self):
        QApplication.processEvents()
        self.until(lambda: self.window is None or self.window.settled)
        QApplication.processEvents()

    def face(self, widget):
        """With no window manager, nothing else gives a new window the keys."""
        if not (window := widget.window()).isActiveWindow():
            self.until(lambda: window.windowHandle() and window.windowHandle().isExposed())
            window.activateWindow()
            self.until(window.isActiveWindow)
        return window

    def press(self, *keys, on=None):
        for key in keys:
            combination = QKeySequence(key)[0]
            handle = self.face(on or self.window).windowHandle()
            QTest.keyClick(handle, combination.key(), combination.keyboardModifiers())
            self.settle()

    def type(self, text, into=None):
        if into:
            self.click(into)
            self.press("Ctrl+A", on=into)
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.settle()

    def click(self, widget, at=None, keys=PLAIN, button=LEFT):
        assert widget.isVisible() and widget.isEnabled()
        window = self.face(widget)
        QTest.mouseClick(
            window.windowHandle(), button, keys, widget.mapTo(window, at or widget.rect().center())
        )
        self.settle()

    def push(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        self.click(next(each for each in buttons if each.text().strip() == text and each.isVisible()))

    def turn_to(self, text):
        for tabs in self.window.findChildren(QTabWidget):
            for index in range(tabs.count()):
                if tabs.isVisible() and tabs.tabText(index).startswith(text):
                    return self.click(tabs.tabBar(), tabs.tabBar().tabRect(index).center())
        raise LookupError(text)

    def pick(self, box, text):
        box.setFocus()
        self.press("Home", on=box)
        self.press(*["Down"] * box.findText(text), on=box)
        assert box.currentText() == text

    def from_menu(self, *path):
        menu = self.window.menuBar()
        for text in path:
            action = next(each for each in menu.actions() if each.text().replace("&", "").startswith(text))
            assert action.isEnabled()
            if menu := action.menu():
                menu.aboutToShow.emit()
        action.trigger()
        self.settle()

    def spot(self, place):
        """Where a unit, given by name, or a point of the table is on the canvas."""
        at = self.unit(place).pose.at if isinstance(place, str) else place
        return self.window.canvas.widget_from_table(at).toPoint()

    def click_table(self, place, keys=PLAIN, button=LEFT):
        self.click(self.window.canvas, self.spot(place), keys, button)

    def hover(self, place):
        QTest.mouseMove(self.face(self.window).windowHandle(), self._in_window(place))
        self.settle()

    def double_click(self, place):
        QTest.mouseDClick(self.face(self.window).windowHandle(), LEFT, PLAIN, self._in_window(place))
        self.settle()

    def drag(self, start, end, button=LEFT, meanwhile=lambda: None):
        handle, first, last = (
            self.face(self.window).windowHandle(),
            self._in_window(start),
            self._in_window(end),
        )
        QTest.mousePress(handle, button, PLAIN, first)
        for point in ((first + last) / 2, last):
            QTest.mouseMove(handle, point)
            self.settle()
        meanwhile()
        QTest.mouseRelease(handle, button, PLAIN, last)
        self.settle()

    def dialog(self, kind):
        return self.until(lambda: next((w for w in _windows() if isinstance(w, kind)), None))

    def through_dialog(self, opener, kind, steps):
        """For a dialog that does not return until it is closed."""
        failures = []

        def act():
            dialog = self.dialog(kind)
            try:
                steps(dialog)
            except BaseException as failure:
                failures.append(failure)
                dialog.reject()

        def when_open():
            if any(isinstance(window, kind) for window in _windows()):
                timer.stop()
                act()

        timer = QTimer()
        timer.timeout.connect(when_open)
        timer.start(20)
        opener()
        timer.stop()
        if failures:
            raise failures[0]

    def _in_window(self, place):
        return self.window.canvas.mapTo(self.window, place if isinstance(place, QPoint) else self.spot(place))


def words_in(widget: QWidget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


def _windows():
    return [window for window in QApplication.topLevelWidgets() if window.isVisible()]
