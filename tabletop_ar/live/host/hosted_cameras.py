"""The cameras of a hosted game: starting, changing and stopping them, and their video."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar, cast

from tabletop_ar.game.record.history import History
from tabletop_ar.live.camera_runner import CameraRunner
from tabletop_ar.live.demo import demo_runner
from tabletop_ar.live.host.camera_session import CameraSession
from tabletop_ar.live.host.change_queue import ChangeQueue
from tabletop_ar.live.shared_table import SharedTable
from tabletop_ar.vision.lens.model import Lens

Result = TypeVar("Result")

_VIDEO_OFF = "video-off"


class HostedCameras:
    """Owns the running camera. Each method returns at once, and takes effect in the order called.

    The work is done on a thread of its own: stopping a camera can take a second, and the camera may
    itself be waiting for the queue of changes.
    """

    def __init__(self, session: CameraSession, queue: ChangeQueue, history: History) -> None:
        self.source = ""
        """The words that named the camera."""
        self.resuming = False
        """The pieces are being put back, so whichever camera is chosen records no move yet."""
        self.filming = _was_filming(history)
        """Video is switched on. That lasts through a change of camera, and when the game is resumed."""
        self._session, self._queue = session, queue
        self._runner: CameraRunner | None = None
        self._worker = ThreadPoolExecutor(1, "cameras")

    def use(self, source: str | Path | None, lens: Lens | None = None) -> Future[CameraRunner | None]:
        """Track through this source in place of any other; None lets the camera go."""
        self.source, resuming = str(source or ""), self.resuming
        return self._swap(
            lambda: CameraRunner(self._session, source, lens, resuming=resuming) if source else None
        )

    def play_demo(self) -> Future[CameraRunner | None]:
        """Track the demo's video, with its script playing the referee."""
        return self._swap(lambda: demo_runner(self._session))

    def set_out_again(self) -> Future[CameraRunner | None]:
        """Record no moves until `finish_resuming`, so that the pieces can be put back in their places."""
        self.resuming = True
        return self.use(self.source, self._runner.lens if self._runner else None)

    def finish_resuming(self) -> Future[None]:
        """Record moves again."""
        self.resuming = False
        return self._later(lambda: self._runner.finish_resuming() if self._runner else None)

    def record_video(self, on: bool) -> Future[None]:
        """Switch the video on or off."""

        def switch() -> None:
            if self._runner:
                self._runner.record_video(on)
            if not on:
                self._session.attach(_VIDEO_OFF, {})

        self.filming = on
        return self._later(switch)

    def new_table(self) -> SharedTable:
        """A fusion that feeds this game, for a caller that steps through frames itself, as `track` does."""
        return SharedTable(self._session)

    def close(self) -> None:
        """Stop the camera, and wait for that."""
        self._worker.shutdown()
        self._stop()

    def _later(self, job: Callable[[], Result]) -> Future[Result]:
        """A job also waits for the changes before it, which may have edited the camera's settings."""
        earlier = self._queue.add(lambda: None)
        if earlier.done() and earlier.exception():
            return cast("Future[Result]", earlier)  # the game has been closed

        def run() -> Result:
            earlier.result()
            return job()

        return self._worker.submit(run)

    def _swap(self, make: Callable[[], CameraRunner | None]) -> Future[CameraRunner | None]:
        def swap() -> CameraRunner | None:
            self._stop()
            self._runner = make()
            if self._runner:
                self._runner.start()
                self._runner.record_video(self.filming)
            return self._runner

        return self._later(swap)

    def _stop(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            runner.close()


def _was_filming(history: History) -> bool:
    switches = (entry.kind for entry in reversed(history.entries) if entry.kind in ("video", _VIDEO_OFF))
    return next(switches, "") == "video"
