"""One page of the set-up assistant: a column of controls beside the shared picture."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QImage
from PyQt6.QtWidgets import QDialog, QPushButton, QVBoxLayout, QWidget

from tabletop_ar.gui.canvas.painter import picture_image
from tabletop_ar.gui.common.jobs import in_background
from tabletop_ar.gui.common.messages import plain_label, show_problem
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.setup.picture_view import PictureMarks, PictureView
from tabletop_ar.scenario.cameras import camera_at
from tabletop_ar.scenario.model import Camera, Scenario
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.check.findings import Level
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.lens.profiles import lens_for

Result = TypeVar("Result")
ROLES: dict[Level, str] = {"good": "good", "warning": "warning", "fault": "danger"}


class AssistantStep(QWidget):
    """The base class of the assistant's pages."""

    title = ""
    pause = 0.1
    """Seconds between one look at the camera and the next, which leaves time for tracking."""

    def __init__(self, client: GameClient, view: PictureView, introduction: str) -> None:
        super().__init__()
        self.client, self.view = client, view
        self._busy = False
        self.status = plain_label()
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(0, 12, 8, 0)
        self.column.setSpacing(10)
        self.column.addWidget(plain_label(introduction))
        self._visit = 0
        self._due = 0.0
        self._looked_at: object = None

    @property
    def scenario(self) -> Scenario:
        return self.client.position.scenario

    @property
    def number(self) -> int:
        """The camera that is being set up."""
        return self.client.camera.shown

    @property
    def camera(self) -> Camera:
        """Its settings."""
        return camera_at(self.scenario, self.number)

    def layout_of(self, number: int) -> Layout:
        """The game's layout as one camera has it."""
        runner, camera = self.client.host.cameras.runners.get(number), camera_at(self.scenario, number)
        if runner and runner.processor.settings == camera:
            return runner.processor.layout  # with its corners as they are after any knock
        return replace(self.client.position.layout, camera_height=camera.height, corners=camera.corners)

    def enter(self) -> None:
        self.look_soon()

    def leave(self) -> None:
        self._visit += 1
        self.view.ask_for(())
        self.view.show_sketch(PictureMarks())

    def look_soon(self) -> None:
        """Ask for `look` to be called again, even on a photo that has not changed."""
        self._due, self._looked_at = 0.0, None

    def tick(self) -> None:
        runner, snapshot = self.client.runner, self.client.camera.shown_status
        if not (runner and snapshot and snapshot.health.size):
            self.view.show_message(snapshot.health.text if snapshot else "No camera has been chosen yet.")
            return
        subject = (runner, self.scenario)
        unchanged = snapshot.health.condition != "live" and subject == self._looked_at
        if not (self._busy or unchanged or time.monotonic() < self._due):
            self._looked_at = subject
            self.look()

    def look(self) -> None:
        """Examine the newest picture. Pages override this."""
        self.examine(lambda picture: (picture, None), lambda _: None)

    def examine(
        self, job: Callable[[Pixels], tuple[Pixels, Result]], then: Callable[[Result], object]
    ) -> None:
        """Off the window's thread, `job` turns the newest picture into one to show and a result."""
        runner, visit, width = self.client.runner, self._visit, self.view.width() * self.devicePixelRatioF()

        def work() -> tuple[QImage, QImage, Result] | None:
            if runner is None or (picture := runner.picture()) is None:
                return None
            shown, result = job(picture)
            return (
                picture_image(shown),
                picture_image(shown, (width, width * shown.shape[0] / shown.shape[1])),
                result,
            )

        def show(done: tuple[QImage, QImage, Result] | None) -> None:
            if done and visit == self._visit:
                self.view.show_picture(done[0], done[1])
                then(done[2])

        def rest() -> None:
            self._busy = False
            if self._due:  # else another look was asked for meanwhile
                self._due = time.monotonic() + self.pause

        self._busy, self._due = True, math.inf
        in_background(self, work, show, lambda problem: self.say(str(problem), "danger"), rest)

    def lens_finder(self, number: int | None = None) -> Callable[[Pixels], Lens | None]:
        """A function that gives a camera's lens. It may read a file, so call it from a job."""
        number = self.number if number is None else number
        runner, named = self.client.host.cameras.runners.get(number), camera_at(self.scenario, number).lens
        given, source = (runner.lens, runner.source) if runner else (None, "")
        return lambda picture: given or lens_for(source, (picture.shape[1], picture.shape[0]), named)

    def say(self, text: str, role: str = "") -> None:
        self.status.setText(text)
        set_role(self.status, role)

    def edit(self, change: Callable[[Scenario], Scenario], text: str) -> None:
        self.client.edit(change, text, otherwise=lambda problem: show_problem(self.window(), problem))

    def add_button(self, text: str, action: Callable[[], object]) -> QPushButton:
        button = QPushButton(text)
        button.setAutoDefault(False)
        button.clicked.connect(lambda: action())
        self.column.addWidget(button)
        return button


def pop_up(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def shares(pixels: ArrayLike, size: Size) -> tuple[Point, ...]:
    """Convert pixels (N, 2) to shares of the picture's width and height."""
    return tuple((u, v) for u, v in ((np.asarray(pixels, float) + 0.5) / size).tolist())
