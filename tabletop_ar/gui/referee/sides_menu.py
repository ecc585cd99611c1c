"""The Sides menu: what the players may see, and keeping the referee's screen from them."""

from functools import partial

from PyQt6 import sip
from PyQt6.QtCore import QEvent, QObject, Qt
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import QApplication, QMainWindow, QMenu, QToolTip, QVBoxLayout, QWidget

from tabletop_ar.gui.messages import plain_caption, plain_label
from tabletop_ar.gui.referee.commands import Parts
from tabletop_ar.gui.side_window import SideWindow
from tabletop_ar.gui.widgets import button

_BLANK_KEYS = (Qt.Key.Key_Period, Qt.Key.Key_F12)


class Cover(QWidget):
    """It hides the whole window and takes every key, so that nothing is given away or done unseen."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._put_away: list[QWidget] = []
        self._focus: QWidget | None = None
        self.setAutoFillBackground(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        column = QVBoxLayout(self)
        column.addStretch()
        show = button("Show it ( . )", self.lift)
        show.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        title = plain_label("The referee's screen is blanked", "title", wrap=False)
        for widget in (title, plain_label("The game is still being recorded.", "muted", wrap=False), show):
            column.addWidget(widget, 0, Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()
        self.hide()
        window.installEventFilter(self)

    def lower_over(self, others: list[QWidget]) -> None:
        """`others` are the referee's other windows, which go away meanwhile."""
        self._put_away += others
        for other in others:
            other.hide()
        self._focus = self._focus or self._window.focusWidget()
        self.setGeometry(self._window.rect())
        self._allow_menus(False)
        self.show()
        self.raise_()
        self._window.activateWindow()
        self.setFocus()

    def lift(self) -> None:
        self.hide()
        self._allow_menus(True)
        for other in self._put_away:
            if not sip.isdeleted(other):
                other.show()
        if self._focus and not sip.isdeleted(self._focus):
            self._focus.setFocus()
        self._put_away, self._focus = [], None

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QKeyEvent):
            if (
                event.type() == QEvent.Type.KeyPress
                and event.key() in _BLANK_KEYS
                and not event.isAutoRepeat()
            ):
                self.lift()
            event.accept()
            return True
        return super().event(event)

    def _allow_menus(self, allowed: bool) -> None:
        if (bar := self._window.menuBar()) is not None:
            bar.setEnabled(allowed)

    def eventFilter(self, _window: QObject | None, event: QEvent | None) -> bool:
        if event and event.type() == QEvent.Type.Resize:
            self.setGeometry(self._window.rect())
        return False


class SidesMenu:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._desk = parts, parts.desk
        self.cover = Cover(parts.window)
        self.windows: dict[str, QWidget] = {}
        menu, desk = parts.commands.menu("&Sides"), parts.desk
        self._list = QMenu("Open a side's window", parts.window)
        self._list.aboutToShow.connect(self._list_sides)
        menu.addMenu(self._list)
        desk.pre_measuring = parts.settings.get("pre_measuring", True)
        parts.commands.add(
            menu, "Allow them to pre-measure", self._switch_measuring, on=lambda: desk.pre_measuring
        )
        menu.addSeparator()
        blank = parts.commands.add(menu, "Blank my screen", self.blank, ".", "F12", picture="blank")
        blank.setShortcutContext(Qt.ShortcutContext.ApplicationShortcut)
        blank.setIconText("Blank")

    def open_window(self, side: str) -> None:
        if side not in self.windows or sip.isdeleted(self.windows[side]):
            self.windows[side] = SideWindow(self._desk, side)
            self._parts.open_beside(self.windows[side])
        self.windows[side].raise_()

    def blank(self) -> None:
        while popup := QApplication.activePopupWidget():
            popup.close()
        QToolTip.hideText()
        players = list(self.windows.values())
        shown = (
            window
            for window in QApplication.topLevelWidgets()
            if window.isVisible() and not window.inherits("QTipLabel")
        )
        self.cover.lower_over([w for w in shown if w is not self._parts.window and w not in players])

    def _list_sides(self) -> None:
        self._parts.commands.clear(self._list)
        for side in self._desk.view.board.sides:
            self._parts.commands.add(
                self._list, plain_caption(side.name), partial(self.open_window, side.name)
            )

    def _switch_measuring(self) -> None:
        self._desk.set_pre_measuring(not self._desk.pre_measuring)
        self._parts.settings.put("pre_measuring", self._desk.pre_measuring)
