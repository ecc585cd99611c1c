"""The Camera menu, and remembering the camera that worked."""

from functools import partial

from PyQt6.QtWidgets import QMenu

from tabletop_ar.gui.common.messages import plain_caption
from tabletop_ar.gui.referee.commands import WindowContext
from tabletop_ar.gui.setup.assistant import open_assistant
from tabletop_ar.gui.setup.camera_changes import (
    add_camera,
    can_add_camera,
    change_camera,
    drop_camera,
    use_phone,
)
from tabletop_ar.gui.setup.phone_dialog import PhoneDialog
from tabletop_ar.gui.setup.plan_dialog import PlanDialog
from tabletop_ar.gui.setup.step import pop_up
from tabletop_ar.live.usual_camera import is_camera
from tabletop_ar.presenters.alerts import all_back
from tabletop_ar.scenario.cameras import camera_name
from tabletop_ar.vision.sources.phone.source import PhoneSource
from tabletop_ar.vision.sources.source import without_password


class CameraMenu:
    """Choosing, setting up and dropping cameras, and switching video on and off."""

    def __init__(self, context: WindowContext) -> None:
        self._context, self._client = context, context.client
        self._remembered, self._count = "", 0
        self._invited: set[PhoneSource] = set()
        menu, client = context.commands.menu("&Camera"), context.client
        add = partial(context.commands.add, menu)
        add("Choose camera…", self.choose, "Ctrl+K")
        add("Use a phone…", partial(use_phone, context.window, client))
        add("Show a phone's code again…", self._show_codes, when=self._silent_phones)
        add(
            "Add a camera…", partial(add_camera, context.window, client), when=partial(can_add_camera, client)
        )
        self._removing = QMenu("Remove a camera", menu)
        self._removing.aboutToShow.connect(self._list_cameras)
        self._removing.setEnabled(False)
        menu.addMenu(self._removing)
        add("Next camera's picture", self.show_next, "F4", when=lambda: len(client.camera.numbers) > 1)
        menu.addSeparator()
        add("Set-up assistant…", self.assist, "Ctrl+Shift+K")
        add("Plan the cameras…", self._plan)
        add("Play without a camera", self.drop_all, when=lambda: client.camera.snapshot)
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

    def drop_all(self) -> None:
        self._client.await_cameras(self._client.host.cameras.stop())

    def show_next(self) -> None:
        """Show a camera's own picture: the next one's, if one is on show already."""
        link, canvas = self._client.camera, self._context.canvas
        self._context.scene.freeze(False)
        if canvas.mode == "camera":
            link.show_next_camera()
        canvas.set_mode("camera")

    def assist(self) -> None:
        open_assistant(self._context.window, self._client)

    def finish_resuming(self) -> None:
        """Record moves again, once the pieces have been put back."""
        self._client.when_done(self._client.host.cameras.finish_resuming())

    def _list_cameras(self) -> None:
        self._removing.clear()
        runners = self._client.host.cameras.runners
        for number in self._client.camera.numbers:
            name = runners[number].feed.source.name if number in runners else "not in use"
            caption = plain_caption(f"{camera_name(number)}: {name}")
            self._removing.addAction(caption, partial(drop_camera, self._client, number))

    def _silent_phones(self) -> list[PhoneSource]:
        feeds = (runner.feed for runner in self._client.host.cameras.runners.values())
        return [
            feed.source
            for feed in feeds
            if isinstance(feed.source, PhoneSource) and feed.health.condition != "live"
        ]

    def _show_codes(self) -> None:
        for phone in reversed(self._silent_phones()):
            pop_up(PhoneDialog(self._context.window, phone))

    def _invite_phones(self) -> None:
        """Show the code of a phone that the game waits for, once, and one phone at a time."""
        waiting = [each for each in self._silent_phones() if not each.received and each not in self._invited]
        if waiting and not any(each.isVisible() for each in self._context.window.findChildren(PhoneDialog)):
            self._invited.add(waiting[0])
            pop_up(dialog := PhoneDialog(self._context.window, waiting[0]))
            dialog.finished.connect(self._invite_phones)

    def _plan(self) -> None:
        scenario, count = self._client.position.scenario, len(self._client.camera.numbers)
        PlanDialog(
            scenario.size, self._client.length_unit, self._context.window, scenario.family, count
        ).exec()

    def _filming(self) -> bool:
        return bool(self._client.camera.snapshot and self._client.camera.snapshot.video)

    def _switch_video(self) -> None:
        self._client.when_done(self._client.host.cameras.record_video(not self._filming()))

    def _set_out(self) -> None:
        self._client.await_cameras(self._client.host.cameras.set_out_again())

    def _follow_camera(self) -> None:
        client, snapshot = self._client, self._client.camera.snapshot
        before, self._count = self._count, len(snapshot.cameras) if snapshot else 0
        self._removing.setEnabled(snapshot is not None)
        if snapshot is None:
            return
        self._invite_phones()
        if before < 2 <= self._count and self._context.canvas.mode == "camera":
            self._context.canvas.set_mode("top-down")  # one camera's own picture may show half the table
        source = client.host.cameras.sources[snapshot.number]
        if snapshot.health.condition == "live" and self._count == 1 and source != self._remembered:
            self._remembered = source
            if is_camera(source):
                self._context.settings.put("camera", without_password(source))
        if client.host.cameras.resuming and all_back(client.view, snapshot):
            self.finish_resuming()
            self._context.say("Every piece is in its place. Play on.")
