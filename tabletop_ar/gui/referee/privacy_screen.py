"""Blanking the referee's screen."""

from collections.abc import Callable

from PyQt6 import sip
from PyQt6.QtCore import QEvent, QObject, Qt, pyqtSlot
from PyQt6.QtGui import QAction, QKeyEvent
from PyQt6.QtWidgets import QApplication, QMainWindow, QVBoxLayout, QWidget

from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import button

_BLANK_KEYS = (Qt.Key.Key_Period, Qt.Key.Key_F12)


class _Cover(QWidget):
    """Hides a whole window and takes every key, so that nothing is given away or done unseen."""

    def __init__(self, window: QWidget, lift: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._lift, self._focus = window, lift, window.focusWidget()
        self.setAutoFillBackground(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        column = QVBoxLayout(self)
        column.addStretch()
        show = button("Show it ( . )", lift)
        show.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        title = plain_label("The referee's screen is blanked", "title", wrap=False)
        for widget in (title, plain_label("The game is still being recorded.", "muted", wrap=False), show):
            column.addWidget(widget, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()
        window.installEventFilter(self)
        self.setGeometry(window.rect())
        self.show()
        self.setFocus()

    def take_off(self) -> None:
        self.hide()
        self.deleteLater()
        if self._focus and not sip.isdeleted(self._focus):
            self._focus.setFocus()

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QKeyEvent):
            pressed = event.type() == QEvent.Type.KeyPress and not event.isAutoRepeat()
            if pressed and event.key() in _BLANK_KEYS:
                self._lift()
            event.accept()
            return True
        return super().event(event)

    def eventFilter(self, _window: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Resize:
            self.setGeometry(self._window.rect())
        return False


class PrivacyScreen(QObject):
    """Covers the referee's windows, and brings them back as they were."""

    def __init__(self, window: QMainWindow, key: QAction) -> None:
        """`key` is the action that blanks the screen."""
        super().__init__(window)
        self._window, self._key = window, key
        self._put_away: list[QWidget] = []
        self._covers: dict[QWidget, _Cover] = {}
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusWindowChanged.connect(self._add_key_to_dialog)

    def cover(self, others: list[QWidget]) -> None:
        """Blank the screen. `others` are the referee's other windows, which are hidden meanwhile."""
        # Hiding a dialog that is waiting in `exec` would cancel it, so that kind is covered where it stands.
        waiting = [one for one in others if one.windowModality() == Qt.WindowModality.ApplicationModal]
        for other in others:
            if other not in waiting:
                self._put_away.append(other)
                other.hide()
        self._allow_menus(False)
        for window in (self._window, *waiting):
            if window not in self._covers:
                self._covers[window] = _Cover(window, self.lift)
        (QApplication.activeModalWidget() or self._window).activateWindow()

    def lift(self) -> None:
        """Show the referee's windows again."""
        self._allow_menus(True)
        for sheet in self._covers.values():
            if not sip.isdeleted(sheet):
                sheet.take_off()
        for other in self._put_away:
            if not sip.isdeleted(other):
                other.show()
        self._put_away, self._covers = [], {}
        (QApplication.activeModalWidget() or self._window).activateWindow()

    @pyqtSlot()
    def _add_key_to_dialog(self) -> None:
        """Make the blanking key work in a modal dialog, which shuts out other shortcuts."""
        if dialog := QApplication.activeModalWidget():
            dialog.addAction(self._key)

    def _allow_menus(self, allowed: bool) -> None:
        if (bar := self._window.menuBar()) is not None:
            bar.setEnabled(allowed)
