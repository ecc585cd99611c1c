"""The set-up assistant: from choosing a camera to playing, a page at a time."""

from PyQt6.QtCore import QSize, Qt, QTimer
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QPushButton,
    QScrollArea,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.setup.camera_step import CameraStep
from tabletop_ar.gui.setup.check_step import CheckStep
from tabletop_ar.gui.setup.lens_step import LensStep
from tabletop_ar.gui.setup.picture_view import PictureView
from tabletop_ar.gui.setup.step import AssistantStep
from tabletop_ar.gui.setup.table_step import TableStep

_TICK_MS = 50
_COLUMN_LETTERS = 54


def open_assistant(parent: QWidget, client: GameClient) -> "Assistant":
    """Show a game's set-up assistant, of which there is only one. The game goes on behind it."""
    assistant = next((each for each in parent.findChildren(Assistant) if each.isVisible()), None)
    assistant = assistant or Assistant(parent, client)
    assistant.show()
    assistant.raise_()
    assistant.activateWindow()
    return assistant


class Assistant(QDialog):
    """The dialog that holds the set-up pages and moves between them."""

    def __init__(self, parent: QWidget | None, client: GameClient) -> None:
        super().__init__(parent)
        self.setWindowTitle("Set up the camera")
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.view = PictureView()
        self.steps: list[AssistantStep] = [
            kind(client, self.view) for kind in (CameraStep, TableStep, LensStep, CheckStep)
        ]
        self.step = self.steps[0]
        self.tabs = QTabWidget()
        self.back_button, self.next_button = QPushButton("Back"), QPushButton()
        self._lay_out()
        self.tabs.currentChanged.connect(self._turn_to)
        self.back_button.clicked.connect(lambda: self.tabs.setCurrentIndex(self.tabs.currentIndex() - 1))
        self.next_button.clicked.connect(self._next)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)
        self._timer.start(_TICK_MS)
        self.finished.connect(self._timer.stop)
        self._turn_to(0)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        """Enter finishes typing a length, and must not turn the page as well."""
        if event and event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        for number, step in enumerate(self.steps, 1):
            page = QScrollArea()
            page.setWidgetResizable(True)
            page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            page.setWidget(step)
            self.tabs.addTab(page, f"{number}  {step.title}")
        self.tabs.setFixedWidth(_COLUMN_LETTERS * self.fontMetrics().averageCharWidth())
        self.next_button.setProperty("role", "primary")
        buttons, left, whole = QHBoxLayout(), QVBoxLayout(), QHBoxLayout(self)
        buttons.addWidget(self.back_button)
        buttons.addWidget(self.next_button)
        left.addWidget(self.tabs)
        left.addLayout(buttons)
        whole.addLayout(left)
        whole.addWidget(self.view, 1)
        if screen := self.screen():
            self.resize((screen.availableSize() * 0.9).boundedTo(QSize(1360, 760)))

    def _turn_to(self, index: int) -> None:
        if self.step is not self.steps[index]:
            self.step.leave()
        self.step = self.steps[index]
        self.step.enter()
        self.back_button.setEnabled(index > 0)
        self.next_button.setText("Start playing" if self.step is self.steps[-1] else "Next")

    def _next(self) -> None:
        if self.step is self.steps[-1]:
            self.accept()
        else:
            self.tabs.setCurrentIndex(self.tabs.currentIndex() + 1)

    def _tick(self) -> None:
        self.step.tick()
