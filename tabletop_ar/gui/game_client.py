"""The referee's connection to the host, for Qt: its answers and updates arrive on the window's thread."""

import sys
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QObject, pyqtSignal

from tabletop_ar.game.record.actor import REFEREE
from tabletop_ar.game.viewer import Viewer
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.camera_link import CameraLink
from tabletop_ar.gui.common.jobs import OnProblem, Result, attempt, post
from tabletop_ar.live.cameras.camera_runner import CameraRunner
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.host.requests import Command, Edit
from tabletop_ar.live.host.subscriptions import Update
from tabletop_ar.problems import Problem
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Unit
from tabletop_ar.vision.camera.lens import Lens


class GameClient(QObject):
    """Turns the host's futures and updates into callbacks and signals, and holds the selection."""

    changed = pyqtSignal()
    """There is a new `position` and `view`."""
    focused = pyqtSignal()
    """The selection, the hovered unit or the pair changed."""
    answered = pyqtSignal(object)
    """The `Outcome` of an action."""
    failed = pyqtSignal(object)
    """A `Problem` that its caller left to the window."""

    def __init__(self, host: Host, length_unit: LengthUnit = "in") -> None:
        super().__init__()
        self.host, self.length_unit = host, length_unit
        self.position = host.position
        self.view = View(self.position, None, length_unit)
        self.selection: tuple[str, ...] = ()
        self.hover: str | None = None
        self.pair: tuple[str, str] | None = None
        """The observer and target whose verdict is being explained."""
        self.scenario_path: Path | None = None
        """The scenario file that the game came from, or was last saved as."""
        self.camera = CameraLink(self, host.cameras)
        self._awaited, self._closed = 0, False
        host.set_length_unit(length_unit).result()
        self._subscription = host.subscribe(
            Viewer(), lambda update: self._post(partial(self._show, update)), self._update_failed
        )
        self.run(lambda: None)  # busy until the first update has been shown

    @property
    def runner(self) -> CameraRunner | None:
        return self.camera.runner

    @property
    def source(self) -> str:
        """The words that name the camera shown."""
        return self.host.cameras.sources[self.camera.shown]

    @property
    def selected(self) -> tuple[Unit, ...]:
        return tuple(self.view.board.by_id[key] for key in self.selection)

    @property
    def busy(self) -> bool:
        """Whether an answer or an update is still on its way."""
        return not self._closed and (self._awaited > 0 or self.position is not self.host.position)

    def when_done(
        self,
        future: Future[Result],
        then: Callable[[Result], object] | None = None,
        otherwise: OnProblem | None = None,
    ) -> None:
        """Pass on one of the host's results, or its `Problem`, once `view` shows what was done."""

        def report() -> None:
            self._awaited -= 1
            attempt(future.result, then, otherwise or self.failed.emit)()

        self._awaited += 1
        future.add_done_callback(lambda _: self._subscription.when_current(partial(self._post, report)))

    def run(
        self,
        job: Callable[[], Result],
        then: Callable[[Result], object] | None = None,
        otherwise: OnProblem | None = None,
    ) -> None:
        """Run a job off the window's thread, after the changes submitted so far."""
        self.when_done(self.host.in_turn(job), then, otherwise)

    def act(
        self,
        name: str,
        arguments: Mapping[str, object] | None = None,
        then: Callable[[Outcome], object] | None = None,
        otherwise: OnProblem | None = None,
    ) -> None:
        """Take an action, with the program rolling any dice."""

        def answer(outcome: Outcome) -> None:
            self.answered.emit(outcome)
            if then:
                then(outcome)

        self.when_done(self.host.submit(REFEREE, Command(name, arguments or {})), answer, otherwise)

    def preview(
        self,
        name: str,
        arguments: Mapping[str, object],
        then: Callable[[Outcome], object],
        otherwise: OnProblem | None = None,
    ) -> None:
        """Ask what an action would do."""
        self.when_done(self.host.preview(REFEREE, Command(name, arguments)), then, otherwise)

    def edit(
        self,
        change: Callable[[Scenario], Scenario],
        text: str,
        then: Callable[[], object] | None = None,
        otherwise: OnProblem | None = None,
    ) -> None:
        """Change the set-up, with `text` as the log's line."""
        self.when_done(self.host.submit(REFEREE, Edit(change, text)), lambda _: then and then(), otherwise)

    def set_length_unit(self, unit: LengthUnit) -> None:
        self.length_unit = unit
        self.when_done(self.host.set_length_unit(unit))

    def use_camera(self, source: str | Path | None, lens: Lens | None = None, number: int = 0) -> None:
        """Start one camera afresh on this source; None lets it go."""
        self.await_cameras(self.host.cameras.use(source, lens, number))

    def await_cameras(self, changed: Future[None]) -> None:
        """Show the cameras as they are once the host has changed them."""
        self.when_done(changed, lambda _: self.camera.poll())

    def select(self, units: Iterable[str], pair: tuple[str, str] | None = None) -> None:
        """Select units by id, and choose the pair to explain. Unknown ids are dropped."""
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

    def close(self) -> None:
        """Close the game. It waits for the commands already given, so that none is lost."""
        if not self._closed:
            self._closed = True
            self.camera.close()
            self.host.close()

    def _post(self, call: Callable[[], object]) -> None:
        post(self, lambda: None if self._closed else call())

    def _update_failed(self, error: Exception) -> None:
        if isinstance(error, Problem):
            self._post(partial(self.failed.emit, error))
        else:
            self._post(partial(sys.excepthook, type(error), error, error.__traceback__))

    def _show(self, update: Update) -> None:
        assert update.position
        self.position, self.view = update.position, update.view
        if self.hover not in self.view.board.by_id:
            self.hover = None
        self.select(self.selection, self.pair)
        self.changed.emit()
