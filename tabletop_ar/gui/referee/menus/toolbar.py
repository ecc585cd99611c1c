"""The toolbar: the commands that are wanted all evening, and the box for finding units by name."""

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QFocusEvent, QResizeEvent
from PyQt6.QtWidgets import QLineEdit, QSizePolicy, QToolBar, QToolButton, QWidget

from tabletop_ar.gui.referee.commands import WindowContext
from tabletop_ar.presenters.units import find, pair_of

_LEFT = (
    ("camera", "top-down", "map"),
    ("ruler", "ghost", "template", "rings", "sight", "freeze"),
    ("undo", "redo"),
)
_RIGHT = ("blank", "history", "report", "build")
_ICON_ONLY = ("undo", "redo")
_WORDS_DROPPED = (
    "freeze",
    "template",
    "blank",
    "history",
    "report",
    "top-down",
    "camera",
    "map",
    "rings",
    "ghost",
    "sight",
)


class Finder(QLineEdit):
    """Selects units as their names are typed. Enter gives the keys back to the table."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self.setPlaceholderText("Find units  ( / )")
        self.setAccessibleName("Find units")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.textEdited.connect(self._select)
        self.returnPressed.connect(self._finish)

    def focusOutEvent(self, event: QFocusEvent | None) -> None:
        super().focusOutEvent(event)
        self.clear()
        if (toolbar := self.parentWidget()) and self._context.window.isFullScreen():
            toolbar.hide()

    def _select(self, typed: str) -> None:
        client = self._context.client
        keys = [unit.id for unit in find(client.view.board, typed)]
        client.select(keys, pair_of(client.view.board, keys))

    def _finish(self) -> None:
        typed, units = self.text(), self._context.client.selected
        if typed.strip() and not units:
            self._context.say(f'No unit, detachment or side is called "{typed}".')
        if units and units[0].pose:
            self._context.canvas.bring_into_view(units[0].pose.at)
        self._context.canvas.setFocus()


class Toolbar(QToolBar):
    """Buttons for the menu items that have icons."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Toolbar")
        self.finder = Finder(context)
        self.finder.setFixedWidth(18 * self.fontMetrics().averageCharWidth())
        self._commands = context.commands
        self._buttons: dict[str, QToolButton] = {}
        self.setMovable(False)
        self.setIconSize(QSize(24, 20))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def fill(self) -> None:
        """Link the buttons to their menu items. Call it whenever the menus are rebuilt."""
        if not self._buttons:
            for index, group in enumerate(_LEFT):
                if index:
                    self.addSeparator()
                self._add(group)
            gap = QWidget()
            gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            self.addWidget(gap)
            self.addWidget(self.finder)
            self.addSeparator()
            self._add(_RIGHT)
        for name, tool in self._buttons.items():
            if tool.defaultAction() is not (action := self._commands.named[name]):
                tool.setDefaultAction(action)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """Drop the buttons' words, one by one, rather than lose a button in a narrow window."""
        named = [tool for name, tool in self._buttons.items() if name not in _ICON_ONLY]
        for tool in named:
            tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for name in _WORDS_DROPPED:
            if self.sizeHint().width() > self.width():
                self._buttons[name].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        super().resizeEvent(event)

    def _add(self, names: tuple[str, ...]) -> None:
        for name in names:
            self._buttons[name] = tool = QToolButton()
            tool.setIconSize(self.iconSize())
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self.addWidget(tool)
