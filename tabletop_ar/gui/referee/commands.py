"""Building menu items that enable and tick themselves, and the context that every menu is given."""

from collections.abc import Callable
from dataclasses import dataclass, field

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction, QKeySequence
from PyQt6.QtWidgets import QMainWindow, QMenu, QWidget

from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.common.icons import icon
from tabletop_ar.gui.common.messages import plain_tip
from tabletop_ar.gui.common.settings import Settings
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.action_prompter import ActionPrompter
from tabletop_ar.gui.referee.scene import Scene

Condition = Callable[[], object]


class MenuCommands:
    """Adds a window's menus and their items, and keeps each item enabled and ticked as it should be."""

    def __init__(self, window: QMainWindow) -> None:
        self.named: dict[str, QAction] = {}
        """Those that have an icon, by its name."""
        self._window = window
        self._conditions: dict[QAction, tuple[Condition | None, Condition | None]] = {}

    def menu(self, title: str) -> QMenu:
        menu, bar = QMenu(title, self._window), self._window.menuBar()
        menu.setToolTipsVisible(True)
        if bar:
            bar.addMenu(menu)
        return menu

    def add(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        *keys: str,
        when: Condition | None = None,
        on: Condition | None = None,
        picture: str = "",
        tip: str = "",
    ) -> QAction:
        """Add an item. `when` says whether it can be used; with `on` it is a switch that shows a tick."""
        action = QAction(text, menu)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setShortcutVisibleInContextMenu(True)
        action.setIconVisibleInMenu(False)
        action.setAutoRepeat(False)
        action.setCheckable(on is not None)
        action.setMenuRole(QAction.MenuRole.NoRole)
        action.setToolTip(plain_tip(tip))
        action.triggered.connect(lambda: self._trigger(run))
        menu.addAction(action)
        self._window.addAction(action)  # so that its key works in full screen, where there are no menus
        self._conditions[action] = (when, on)
        if picture:
            key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
            action.setToolTip(plain_tip(f"{text.rstrip('…')}  ({key})\n{tip}".strip()))
            self.named[picture] = action
            action.setIcon(icon(picture))
        return action

    def clear(self, menu: QMenu) -> None:
        for action in menu.actions():
            menu.removeAction(action)
            if action.parent() is menu:
                self._conditions.pop(action, None)
                action.setShortcuts([])  # at once, or its successor's key would be ambiguous
                self._window.removeAction(action)
                action.deleteLater()

    def refresh(self) -> None:
        """Enable and tick every item according to its conditions."""
        for action, (when, on) in self._conditions.items():
            if when:
                action.setEnabled(bool(when()))
            if on:
                action.setChecked(bool(on()))

    def recolour(self) -> None:
        for name, action in self.named.items():
            action.setIcon(icon(name))

    def _trigger(self, run: Callable[[], object]) -> None:
        run()
        self.refresh()


@dataclass(frozen=True)
class WindowContext:
    """The parts of the referee's window that its menus act upon."""

    window: QMainWindow
    settings: Settings
    client: GameClient
    canvas: TableCanvas
    scene: Scene
    prompter: ActionPrompter
    commands: MenuCommands
    say: Callable[[str], object]
    companions: list[QWidget] = field(default_factory=list)

    def open_beside(self, window: QWidget) -> None:
        """Show another window, which is closed when this one is."""
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.companions.append(window)
        window.destroyed.connect(lambda: self.companions.remove(window))
        window.show()
