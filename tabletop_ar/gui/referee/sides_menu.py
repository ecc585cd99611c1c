"""The Sides menu: what the players may see, and keeping the referee's screen from them."""

from functools import partial

from PyQt6 import sip
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QApplication, QMenu, QToolTip, QWidget

from tabletop_ar.gui.messages import plain_caption
from tabletop_ar.gui.referee.commands import Parts
from tabletop_ar.gui.referee.cover import Cover
from tabletop_ar.gui.side_window import SideWindow


class SidesMenu:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._desk = parts, parts.desk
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
        self.cover = Cover(parts.window, blank)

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
