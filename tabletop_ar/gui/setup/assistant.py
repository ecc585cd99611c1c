"""The set-up assistant: from choosing a camera to playing, a page at a time."""

from PyQt6.QtCore import QSize, Qt, QTimer
from PyQt6.QtGui import QKeyEvent
from PyQt6.QtWidgets import (
    QComboBox,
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
from tabletop_ar.scenario.cameras import camera_name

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
        self.tabs, self.which = QTabWidget(), QComboBox()
        self.which.setAccessibleName("The camera to set up")
        self.which.activated.connect(lambda _: client.camera.show_camera(self.which.currentData()))
        self._client, self._setting_up = client, client.camera.shown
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
        self._follow_cameras()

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
        left.addWidget(self.which)
        left.addWidget(self.tabs)
        left.addLayout(buttons)
        whole.addLayout(left)
        whole.addWidget(self.view, 1)
        self.which.setFixedWidth(self.tabs.width())
        if screen := self.screen():
            self.resize((screen.availableSize() * 0.9).boundedTo(QSize(1360, 760)))

    def _turn_to(self, index: int) -> None:
        if self.step is not self.steps[index]:
            self.step.leave()
        self.step = self.steps[index]
        self.step.enter()
        self.back_button.setEnabled(index > 0)
        self._word_next_button()

    def _later_cameras(self) -> list[int]:
        return [number for number in self._client.camera.numbers if number > self._setting_up]

    def _word_next_button(self) -> None:
        last = "Next camera" if self._later_cameras() else "Done"
        self.next_button.setText(last if self.step is self.steps[-1] else "Next")

    def _next(self) -> None:
        if self.step is not self.steps[-1]:
            self.tabs.setCurrentIndex(self.tabs.currentIndex() + 1)
        elif later := self._later_cameras():
            self._client.camera.show_camera(later[0])
            self.tabs.setCurrentIndex(0)
        else:
            self.accept()

    def _follow_cameras(self) -> None:
        """List the cameras in use, and begin the page again if another is to be set up."""
        link, runners = self._client.camera, self._client.host.cameras.runners
        names = {n: f"{camera_name(n)}: {runners[n].feed.source.name}" for n in link.numbers if n in runners}
        if list(names.values()) != [self.which.itemText(row) for row in range(self.which.count())]:
            self.which.clear()
            for number, name in names.items():
                self.which.addItem(name, number)
            self._word_next_button()
        self.which.setVisible(len(names) > 1)
        if (row := self.which.findData(link.shown)) != self.which.currentIndex():
            self.which.setCurrentIndex(row)
        if link.shown != self._setting_up:
            self._setting_up = link.shown
            self.step.leave()
            self._turn_to(self.tabs.currentIndex())

    def _tick(self) -> None:
        self._follow_cameras()
        self.step.tick()
