"""The Camera menu, and remembering the camera that worked."""

from functools import partial

from tabletop_ar.gui.referee.menus.commands import WindowContext
from tabletop_ar.gui.setup.assistant import open_assistant
from tabletop_ar.gui.setup.camera_step import change_camera
from tabletop_ar.gui.setup.plan_dialog import PlanDialog
from tabletop_ar.live.opening import is_camera, without_password
from tabletop_ar.presenters.alerts import all_back


class CameraMenu:
    def __init__(self, context: WindowContext) -> None:
        self._context, self._desk = context, context.desk
        self._remembered = ""
        menu, desk = context.commands.menu("&Camera"), context.desk
        add = partial(context.commands.add, menu)
        add("Choose camera…", self.choose, "Ctrl+K")
        add("Set-up assistant…", self.assist, "Ctrl+Shift+K")
        add("Plan the camera…", self._plan)
        add("Play without a camera", partial(desk.use_camera, None), when=lambda: desk.runner)
        menu.addSeparator()
        add("Record video", self._switch_video, "Ctrl+Shift+V", when=lambda: desk.runner, on=self._filming)
        add(
            "Set the pieces out again",
            self._set_out,
            when=lambda: desk.source and not desk.resuming,
            tip="Outlines show where each piece goes, and no move is recorded meanwhile",
        )
        desk.camera.reported.connect(self._heed)

    def choose(self) -> None:
        change_camera(self._context.window, self._desk)

    def assist(self) -> None:
        open_assistant(self._context.window, self._desk)

    def _plan(self) -> None:
        scenario = self._desk.position.scenario
        PlanDialog(scenario.size, self._desk.length_unit, self._context.window, scenario.family).exec()

    def _filming(self) -> bool:
        return bool(self._desk.camera.snapshot and self._desk.camera.snapshot.video)

    def _switch_video(self) -> None:
        self._desk.record_video(not self._filming())

    def _set_out(self) -> None:
        self._desk.resuming = True
        self._desk.use_camera(self._desk.source, self._desk.runner.lens if self._desk.runner else None)

    def _heed(self) -> None:
        desk, snapshot = self._desk, self._desk.camera.snapshot
        if snapshot is None:
            return
        if snapshot.health.condition == "live" and desk.source != self._remembered:
            self._remembered = desk.source
            if is_camera(desk.source):
                self._context.settings.put("camera", without_password(desk.source))
        if desk.resuming and all_back(desk.view, snapshot):
            desk.finish_resuming()
            self._context.say("Every piece is in its place. Play on.")
