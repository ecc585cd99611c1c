"""The table, and beside it the panel for playing or the one for building."""

from collections.abc import Sequence

from PyQt6.QtCore import QEvent, Qt
from PyQt6.QtGui import QKeyEvent, QResizeEvent
from PyQt6.QtWidgets import QFrame, QSplitter, QVBoxLayout, QWidget

from tabletop_ar.gui.build.panel import BuildPanel
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.gui.referee.commands import WindowContext

_USUAL_WIDTHS = {"play": (380, 0.235), "build": (540, 0.33)}
"""Of the panel: in pixels, or as a share of a wide window."""
# On a 15 in laptop this gives capitals 3.7 mm high: 6′ of arc at two metres, where 5′ can just be read.
_LINES_ON_A_FAR_SCREEN = 36
_FAR_TYPE = {"*": 1.0, 'QLabel[role="title"]': 1.6, "QPushButton": 0.75, "QCheckBox": 0.75, "QTabBar": 0.85}
_FAR_PANEL = 0.36
"""The share of the screen that holds two names of ten letters in that type."""
_NEAR_LETTERING = 13
_TYPING_MODIFIERS = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.KeypadModifier


class _BuildSide(QWidget):
    """Holds the Build panel, and keeps typed letters, digits and Space from acting as shortcuts."""

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            typed = event.text() and not event.modifiers() & ~_TYPING_MODIFIERS
            if typed and event.key() != Qt.Key.Key_Escape:
                event.accept()
                return True
        return super().event(event)


class Workspace(QSplitter):
    """The splitter between the table and its panel. It switches between playing and building."""

    def __init__(
        self, context: WindowContext, bars: Sequence[QWidget], banner: QWidget, playing: QWidget
    ) -> None:
        """`bars` go under the table, and `banner` above whichever panel is shown."""
        super().__init__()
        self._context, self._playing = context, playing
        self.building = False
        self.build = BuildPanel(context.client, context.canvas)
        self.build.tabs.setCornerWidget(button("Play", self._play, "primary"))
        self._large_type = False
        table, side = QWidget(), QFrame()
        side.setProperty("role", "side")
        self._enlarged = (table, banner, playing)
        left, self._right = QVBoxLayout(table), QVBoxLayout(side)
        for column in (left, self._right):
            column.setContentsMargins(0, 0, 0, 0)
            column.setSpacing(0)
        left.addWidget(context.canvas, 1)
        for bar in bars:
            left.addWidget(bar)
        self._right.addWidget(banner)
        self._right.addWidget(playing, 1)
        self._build_side = _BuildSide()
        self._right.addWidget(self._build_side, 1)
        self._build_side.setLayout(row(self.build))
        self.addWidget(table)
        self.addWidget(side)
        self.setHandleWidth(1)
        self.setStretchFactor(0, 1)
        self.setChildrenCollapsible(False)
        self.splitterMoved.connect(self._remember_width)

    def set_building(self, building: bool) -> None:
        context, self.building = self._context, building
        context.canvas.set_tool(None)
        self._playing.setVisible(not building)
        self._build_side.setVisible(building)
        context.canvas.setFocus()
        context.commands.refresh()
        self._size_panel()

    def _play(self) -> None:
        self.set_building(False)
        if self._context.client.position.being_built:
            self._context.prompter.perform("start-here")

    def add_smoke(self) -> None:
        self.set_building(True)
        self.build.tabs.setCurrentWidget(self.build.terrain)
        self.build.terrain.add_smoke()

    def set_large_type(self, large_type: bool) -> None:
        """Enlarge all lettering, so that a full screen can be read from across the table."""
        if large_type == self._large_type:
            return
        self._large_type, screen = large_type, self.screen()
        pixels = round((screen.size().height() if screen else 1080) / _LINES_ON_A_FAR_SCREEN)
        sheet = " ".join(
            f"{what} {{ font-size: {round(pixels * share)}px; }}" for what, share in _FAR_TYPE.items()
        )
        for widget in self._enlarged:
            widget.setStyleSheet(sheet if large_type else "")
        self._context.canvas.set_ink_scale(max(pixels / _NEAR_LETTERING * 0.85, 1.4) if large_type else 1.0)
        self._context.client.changed.emit()
        self._size_panel()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._size_panel()

    @property
    def _purpose(self) -> str:
        return "build" if self.building else "play"

    def _size_panel(self) -> None:
        least, share = _USUAL_WIDTHS[self._purpose]
        width = self._context.settings.get(f"panel/{self._purpose}", max(least, round(self.width() * share)))
        if self._large_type and not self.building:
            width = round(self.width() * _FAR_PANEL)
        width = min(width, round(self.width() * 0.6))
        self.setSizes([self.width() - width, width])

    def _remember_width(self) -> None:
        if not self._large_type:
            self._context.settings.put(f"panel/{self._purpose}", self.sizes()[1])
