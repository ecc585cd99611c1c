"""The cameras of a hosted game: starting, changing and stopping them, and their video."""

import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar, cast

from tabletop_ar.game.record.history import History
from tabletop_ar.live.cameras.camera_runner import CameraRunner
from tabletop_ar.live.cameras.camera_session import CameraSession
from tabletop_ar.live.cameras.filming import Filming, picture_to_film
from tabletop_ar.live.cameras.screen_feed import ScreenFeed
from tabletop_ar.live.cameras.shared_table import SharedTable
from tabletop_ar.live.demo import Script
from tabletop_ar.live.host.camera_choice import CameraChoice
from tabletop_ar.live.host.change_queue import ChangeQueue
from tabletop_ar.presenters.camera_status import CameraStatus, status_of_all
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.cameras import MOST_IN_USE, camera_name
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.frames import Frame
from tabletop_ar.vision.sources.feed import CLOSE_SECONDS
from tabletop_ar.vision.sources.phone.phones import PHONES
from tabletop_ar.vision.sources.source import phone_number

Result = TypeVar("Result")

_VIDEO_OFF = "video-off"


class HostedCameras:
    """Owns the running cameras. Each method returns at once, and takes effect in the order called.

    The work is done on a thread of its own: stopping a camera can take a second, and the camera may
    itself be waiting for the queue of changes. Cameras are added and removed by editing the scenario.
    """

    def __init__(self, session: CameraSession, queue: ChangeQueue, history: History) -> None:
        self.resuming = False
        """The pieces are being put back, so whichever camera is chosen records no move yet."""
        self.filming = _was_filming(history)
        """Video is switched on. That lasts through a change of camera, and when the game is resumed."""
        self.runners: Mapping[int, CameraRunner] = {}
        """By the cameras' numbers. It is replaced whole, so any thread may read it."""
        self.demo: Script | None = None
        """The demo's script, once that has been started."""
        self.screen = ScreenFeed(session, lambda: self.runners)
        self._session, self._queue, self._history = session, queue, history
        self._choice, self._lock = CameraChoice(session.position.scenario), threading.RLock()
        self._settings = session.position.scenario.cameras
        self._lenses: dict[str, Lens | None] = {}
        self._script: Callable[[Frame], None] | None = None
        self._table = self.new_table()
        self._video: Filming | None = None
        self._failures: tuple[str, ...] = ()
        self._worker = ThreadPoolExecutor(1, "cameras")

    @property
    def sources(self) -> tuple[str, ...]:
        """The words that name each camera, by its number; empty for one that is off."""
        return self._choice.sources

    @property
    def status(self) -> CameraStatus | None:
        """How the cameras stand, taken together; None if none is running."""
        runners, video = self.runners, self._video
        if not runners:
            return None
        warnings = (*self._table.fusion.warnings, *self._failures, video.failure if video else "")
        own = [runner.snapshot for runner in runners.values()]
        return status_of_all(own, tuple(filter(None, warnings)), bool(video and video.running))

    def start(self, sources: Sequence[str], lens: Lens | None = None) -> Future[None]:
        """Start the first cameras on these sources, and the rest on the scenario's. `lens` is the first's."""
        with self._lock:
            self._choice.begin(sources)
            self._lenses[self.sources[0]] = lens
            return self._run_chosen()

    def use(self, source: str | Path | None, lens: Lens | None = None, number: int = 0) -> Future[None]:
        """Start one camera afresh on this source; None lets it go. The others are not disturbed."""
        with self._lock:
            self._choice.choose(number, str(source or ""))
            self._lenses[str(source or "")] = lens
            return self._run_chosen(afresh=(number,))

    def stop(self) -> Future[None]:
        """Let every camera go."""
        return self.start([""] * MOST_IN_USE)

    def note_password(self, source: str) -> None:
        """Give a stream's whole address, before the scenario lists it without its password."""
        with self._lock:
            self._choice.note(source)

    def follow_scenario(self) -> None:
        """Take up any change to the scenario's cameras. The host calls this after every change."""
        with self._lock:
            scenario = self._session.position.scenario
            if scenario.cameras != self._settings:
                self._settings = scenario.cameras
                self._choice.follow(scenario)
                self._run_chosen()

    def settle(self) -> Future[None]:
        """Done once the changes submitted so far have taken effect, and unused phones' links are dead."""
        return self._later(lambda: self._keep_phones(self.sources))

    def play_demo(self) -> Future[None]:
        """Track the demo's video, with its script playing the referee."""
        self._script = self.demo = Script(self._session)
        return self.use(self._session.position.scenario.camera.source)

    def set_out_again(self) -> Future[None]:
        """Record no moves until `finish_resuming`, so that the pieces can be put back in their places."""
        with self._lock:
            self.resuming = True
            return self._run_chosen(afresh=range(MOST_IN_USE))

    def finish_resuming(self) -> Future[None]:
        """Record moves again."""

        def finish() -> None:
            self._table.fusion.resuming = False

        self.resuming = False
        return self._later(finish)

    def record_video(self, on: bool) -> Future[None]:
        """Switch the video on or off."""

        def switch() -> None:
            self._film(on and bool(self.runners))
            if not on:
                self._session.attach(_VIDEO_OFF, {})

        self.filming = on
        return self._later(switch)

    def new_table(self, resuming: bool = False) -> SharedTable:
        """A fusion that feeds this game, for a caller that steps through frames itself, as `track` does."""
        return SharedTable(self._session, resuming, self._history.entries)

    def close(self) -> None:
        """Stop the cameras and the phones' server, and wait for that."""
        self._worker.shutdown()
        if self._video:
            self._video.stop(CLOSE_SECONDS)
        runners, self.runners = self.runners, {}
        _close_all(list(runners.values()))
        self.screen.close()
        self._keep_phones(())

    def _later(self, job: Callable[[], Result]) -> Future[Result]:
        """A job also waits for the changes before it, which may have edited the camera's settings."""
        earlier = self._queue.add(lambda: None)
        if earlier.done() and earlier.exception():
            return cast("Future[Result]", earlier)  # the game has been closed

        def run() -> Result:
            earlier.result()
            return job()

        try:
            return self._worker.submit(run)
        except RuntimeError:  # the game is closing, and this came with one of its last changes
            return cast("Future[Result]", earlier)

    def _run_chosen(self, afresh: Sequence[int] = ()) -> Future[None]:
        resuming = self.resuming
        # The sources are read late, when any edit submitted before this call has changed them.
        return self._later(lambda: self._run(self.sources, afresh, resuming))

    def _run(self, sources: Sequence[str], afresh: Sequence[int], resuming: bool) -> None:
        """Make the running cameras those of `sources`. One whose number has changed goes on running."""
        spare, runners = list(self.runners.values()), {}
        for number, source in enumerate(sources):
            if number not in afresh and (kept := next((r for r in spare if r.source == source), None)):
                spare.remove(kept)
                kept.processor.take_place(number)
                runners[number] = kept
        self.runners = dict(runners)
        _close_all(spare)
        if not runners:
            self._table = self.new_table(resuming)
        self._keep_phones(sources)
        problems = {}
        for number, source in enumerate(sources):
            if source and number not in runners:
                try:
                    runners[number] = self._start_camera(number, source)
                except Problem as problem:
                    problems[number] = problem
        self.runners = dict(sorted(runners.items()))
        self._failures = tuple(f"{camera_name(n)} is not in use. {each}" for n, each in problems.items())
        self._film(self.filming and bool(runners))
        if runners:
            self.screen.start()
        elif problems:
            raise Problem(*(line for each in problems.values() for line in each.lines))

    def _start_camera(self, number: int, source: str) -> CameraRunner:
        script, self._script = self._script, None
        runner = CameraRunner(
            self._table, source, self._lenses.get(source), number, script or (lambda _: None)
        )
        runner.start()
        return runner

    def _film(self, on: bool) -> None:
        if not on and self._video:
            self._video.stop()
        elif on and not (self._video and self._video.running):
            self._video = Filming(
                self._session, lambda: picture_to_film(self.runners, self._session.position.layout)
            )

    def _keep_phones(self, sources: Sequence[str]) -> None:
        PHONES.keep(self, filter(None, map(phone_number, sources)))


def _close_all(runners: Sequence[CameraRunner]) -> None:
    for wait in (0, CLOSE_SECONDS):  # all are told first, so that they stop side by side
        for runner in runners:
            runner.close(wait)


def _was_filming(history: History) -> bool:
    switches = (entry.kind for entry in reversed(history.entries) if entry.kind in ("video", _VIDEO_OFF))
    return next(switches, "") == "video"
