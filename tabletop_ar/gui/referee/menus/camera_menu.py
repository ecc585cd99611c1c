"""The Camera menu, and remembering the camera that worked."""

from functools import partial

from tabletop_ar.gui.referee.menus.commands import WindowContext
from tabletop_ar.gui.setup.assistant import open_assistant
from tabletop_ar.gui.setup.camera_step import change_camera
from tabletop_ar.gui.setup.plan_dialog import PlanDialog
from tabletop_ar.live.usual_camera import is_camera
from tabletop_ar.presenters.alerts import all_back
from tabletop_ar.vision.sources.source import without_password


class CameraMenu:
    """Choosing, setting up and dropping the camera, and switching video on and off."""

    def __init__(self, context: WindowContext) -> None:
        self._context, self._client = context, context.client
        self._remembered = ""
        menu, client = context.commands.menu("&Camera"), context.client
        add = partial(context.commands.add, menu)
        add("Choose camera…", self.choose, "Ctrl+K")
        add("Set-up assistant…", self.assist, "Ctrl+Shift+K")
        add("Plan the camera…", self._plan)
        add("Play without a camera", partial(client.use_camera, None), when=lambda: client.runner)
        menu.addSeparator()
        add("Record video", self._switch_video, "Ctrl+Shift+V", when=lambda: client.runner, on=self._filming)
        add(
            "Set the pieces out again",
            self._set_out,
            when=lambda: client.source and not client.host.cameras.resuming,
            tip="Outlines show where each piece goes, and no move is recorded meanwhile",
        )
        client.camera.reported.connect(self._follow_camera)

    def choose(self) -> None:
        change_camera(self._context.window, self._client)

    def assist(self) -> None:
        open_assistant(self._context.window, self._client)

    def finish_resuming(self) -> None:
        """Record moves again, once the pieces have been put back."""
        self._client.when_done(self._client.host.cameras.finish_resuming())

    def _plan(self) -> None:
        scenario = self._client.position.scenario
        PlanDialog(scenario.size, self._client.length_unit, self._context.window, scenario.family).exec()

    def _filming(self) -> bool:
        return bool(self._client.camera.snapshot and self._client.camera.snapshot.video)

    def _switch_video(self) -> None:
        self._client.when_done(self._client.host.cameras.record_video(not self._filming()))

    def _set_out(self) -> None:
        self._client.show_camera(self._client.host.cameras.set_out_again())

    def _follow_camera(self) -> None:
        client, snapshot = self._client, self._client.camera.snapshot
        if snapshot is None:
            return
        if snapshot.health.condition == "live" and client.source != self._remembered:
            self._remembered = client.source
            if is_camera(client.source):
                self._context.settings.put("camera", without_password(client.source))
        if client.host.cameras.resuming and all_back(client.view, snapshot):
            self.finish_resuming()
            self._context.say("Every piece is in its place. Play on.")
