"""The set-up assistant's first page: choose the cameras, and give each one's rough height."""

from PyQt6.QtWidgets import QLineEdit

from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.setup.camera_changes import (
    add_camera,
    can_add_camera,
    change_camera,
    drop_camera,
    use_phone,
)
from tabletop_ar.gui.setup.picture_view import PictureView
from tabletop_ar.gui.setup.plan_dialog import PlanDialog
from tabletop_ar.gui.setup.step import AssistantStep, pop_up
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.edits.camera import set_camera
from tabletop_ar.table.lengths import parse_length, show_length


class CameraStep(AssistantStep):
    """The page for choosing the camera."""

    title = "Camera"

    def __init__(self, client: GameClient, view: PictureView) -> None:
        super().__init__(
            client,
            view,
            "Mount the camera so that the table just fills its picture. It may be tilted. "
            "Several cameras can share a table, if each has four anchors in view.",
        )
        self.choose_button = self.add_button("Choose a camera…", lambda: change_camera(self, client))
        self.add_button("Use a phone…", lambda: use_phone(self, client))
        self.add_another = self.add_button("Add another camera…", lambda: add_camera(self, client))
        self.remove_button = self.add_button("Remove this camera", lambda: drop_camera(client, self.number))
        self.add_button("Work out how many, how high, and the tags' size…", self._plan)
        self.column.addWidget(self.status)
        self.column.addSpacing(8)
        self.column.addWidget(plain_label("Height of the lens above the table", "heading"))
        self.height_box = QLineEdit()
        self.height_box.setAccessibleName("Height of the lens above the table")
        self.height_box.editingFinished.connect(self._set_height)
        self.column.addWidget(self.height_box)
        self.height_note = plain_label("", "muted")
        self.column.addWidget(self.height_note)
        self.column.addStretch()

    def enter(self) -> None:
        super().enter()
        unit, height = self.client.length_unit, self.camera.height
        self.height_box.setPlaceholderText(f"such as {show_length(65, unit, 0)}")
        self.height_box.setText(show_length(height, unit) if height else "")
        self._note(f"Within {show_length(3, unit, 0)} is enough. It tightens positions on hills and roofs.")

    def tick(self) -> None:
        super().tick()
        set_role(self.choose_button, "" if self.client.runner else "primary")
        in_use = len(self.client.camera.numbers)
        self.add_another.setVisible(in_use > 0 and can_add_camera(self.client))
        self.remove_button.setVisible(in_use > 1)
        if snapshot := self.client.camera.shown_status:
            health = snapshot.health
            self.say("\n".join((health.text, *health.warnings)), "warning" if health.failing else "good")
        else:
            self.say("")

    def _plan(self) -> None:
        scenario, count = self.scenario, len(self.client.camera.numbers)
        pop_up(PlanDialog(scenario.size, self.client.length_unit, self, scenario.family, count))

    def _set_height(self) -> None:
        if not self.height_box.isModified():
            return
        self.height_box.setModified(False)
        try:
            typed = self.height_box.text().strip()
            height = parse_length(typed, self.client.length_unit) if typed else None
        except Problem as problem:
            self._refuse(problem)
            return
        text, number = "The camera's height was set.", self.number
        self.client.edit(
            lambda scenario: set_camera(scenario, number, height=height), text, self.enter, self._refuse
        )

    def _refuse(self, problem: Problem) -> None:
        self._note(str(problem), "danger")

    def _note(self, text: str, role: str = "muted") -> None:
        self.height_note.setText(text)
        set_role(self.height_note, role)
