"""One game as the windows hold it. Commands run on a worker, in order, and views come back ready to read."""

import functools
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal

from tabletop_ar.game.session import Session
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.camera_link import CameraLink
from tabletop_ar.gui.common.jobs import OnProblem, Result, attempt, post
from tabletop_ar.live.camera_runner import CameraRunner
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Unit
from tabletop_ar.vision.lens.model import Lens


class GameClient(QObject):
    changed = pyqtSignal()
    """There is a new `position` and `view`."""
    focused = pyqtSignal()
    """The selection, the hovered unit or the pair changed."""
    answered = pyqtSignal(object)
    """The `Outcome` of an action."""
    failed = pyqtSignal(object)
    """A `Problem` that its caller left to the window."""

    def __init__(self, session: Session, length_unit: LengthUnit = "in") -> None:
        super().__init__()
        self.session = session
        self.length_unit = session.length_unit = length_unit
        self.position = session.position
        self.view = View(self.position, None, length_unit)
        self.selection: tuple[str, ...] = ()
        self.hover: str | None = None
        self.pair: tuple[str, str] | None = None
        """The observer and target whose verdict is being explained."""
        self.scenario_path: Path | None = None
        """The scenario file that the game came from, or was last saved as."""
        self.source = ""
        """The words that named the camera."""
        self.resuming = False
        """The pieces are being put back, so whichever camera is chosen records no move yet."""
        self.camera = CameraLink(self)
        self._worker = ThreadPoolExecutor(1, "client")
        self._viewed = (self.position, length_unit)
        self._runner: CameraRunner | None = None
        self._filming = False
        self._jobs = 0
        self._closed = False
        self._unsubscribe = session.subscribe(lambda *_: post(self, lambda: self.run(lambda: None)))

    @property
    def runner(self) -> CameraRunner | None:
        return self.camera.runner

    @property
    def selected(self) -> tuple[Unit, ...]:
        return tuple(self.view.board.by_id[key] for key in self.selection)

    @property
    def busy(self) -> bool:
        return self._jobs > 0

    def run(
        self,
        job: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: OnProblem | None = None,
    ) -> None:
        """By the time either callback is called, `view` shows what the job did."""

        def work() -> None:
            report = attempt(job, then, otherwise or self.failed.emit)
            show = attempt(self._fresh_view, self._show, self.failed.emit)
            for call in (show, functools.partial(self._finish, report)):
                post(self, functools.partial(self._unless_closed, call))

        if not self._closed:
            self._jobs += 1
            self._worker.submit(work)

    def act(
        self,
        name: str,
        arguments: Mapping[str, object] | None = None,
        then: Callable[[Outcome], object] | None = None,
        otherwise: OnProblem | None = None,
    ) -> None:
        """The program rolls any dice."""

        def answer(outcome: Outcome) -> None:
            self.answered.emit(outcome)
            if then:
                then(outcome)

        self.run(lambda: self.session.act(name, arguments), answer, otherwise)

    def preview(
        self,
        name: str,
        arguments: Mapping[str, object],
        then: Callable[[Outcome], object],
        otherwise: OnProblem | None = None,
    ) -> None:
        self.run(lambda: self.session.preview(name, arguments), then, otherwise)

    def edit(
        self,
        change: Callable[[Scenario], Scenario],
        text: str,
        then: Callable[[], object] | None = None,
        otherwise: OnProblem | None = None,
    ) -> None:
        self.run(lambda: self.session.edit(change, text), lambda _: then() if then else None, otherwise)

    def select(self, units: Iterable[str], pair: tuple[str, str] | None = None) -> None:
        known = self.view.board.by_id
        selection = tuple(key for key in dict.fromkeys(units) if key in known)
        if pair and not all(key in known for key in pair):
            pair = None
        if (selection, pair) != (self.selection, self.pair):
            self.selection, self.pair = selection, pair
            self.focused.emit()

    def set_hover(self, unit: str | None) -> None:
        if unit != self.hover:
            self.hover = unit
            self.focused.emit()

    def set_length_unit(self, unit: LengthUnit) -> None:
        self.length_unit = self.session.length_unit = unit
        self.run(lambda: None)

    def use_camera(self, source: str | Path | None, lens: Lens | None = None) -> None:
        """Track through this source in place of any other; None lets the camera go."""
        resuming = self.resuming
        self.use_runner(
            lambda: CameraRunner(self.session, source, lens, resuming=resuming) if source else None
        )
        self.source = str(source or "")

    def finish_resuming(self) -> None:
        self.resuming = False
        self.run(lambda: self._runner.finish_resuming() if self._runner else None)

    def record_video(self, on: bool) -> None:
        """It goes on through a change of camera."""
        self._filming = on
        self.run(lambda: self._runner.record_video(on) if self._runner else None)
        if not on:
            self.run(lambda: self.session.attach("video-off", {}))

    def use_runner(self, make: Callable[[], CameraRunner | None]) -> None:
        def change() -> CameraRunner | None:
            self._close_runner()
            self._runner = make()
            if self._runner:
                self._runner.start()
                self._runner.record_video(self._filming)
            return self._runner

        self.camera.follow(None)
        self.run(change, self.camera.follow)

    def close(self) -> None:
        """Waits for the commands already given, so that none is lost."""
        if self._closed:
            return
        self._closed = True
        self._unsubscribe()
        self.camera.follow(None)
        self._worker.shutdown()
        self._close_runner()
        self.session.close()

    def _close_runner(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            runner.close()

    def _fresh_view(self) -> tuple[Position, View] | None:
        position, unit = wanted = (self.session.position, self.length_unit)
        if wanted == self._viewed:
            return None
        self._viewed = wanted
        return position, ready_view(position, unit)

    def _show(self, fresh: tuple[Position, View] | None) -> None:
        if fresh:
            self.position, self.view = fresh
            if self.hover not in self.view.board.by_id:
                self.hover = None
            self.select(self.selection, self.pair)
            self.changed.emit()

    def _finish(self, report: Callable[[], object]) -> None:
        """In one event, so that the client is never idle with an answer still on its way."""
        self._jobs -= 1
        report()

    def _unless_closed(self, call: Callable[[], object]) -> None:
        if not self._closed:
            call()


def ready_view(position: Position, length_unit: LengthUnit, side: str | None = None) -> View:
    """With the slow parts worked out already, for the window's thread to read."""
    view = View(position, side, length_unit)
    view.sightings, view.spotted, view.notices, view.read_aloud  # noqa: B018 - each is cached
    return view
