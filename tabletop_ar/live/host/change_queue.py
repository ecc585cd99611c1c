"""The queue through which every change to a game passes, one at a time and in order."""

import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

from tabletop_ar.problems import Problem

Result = TypeVar("Result")

_IDLE_SECONDS = 2.0


class ChangeQueue:
    """Runs jobs on one thread of its own. Any thread may add to it."""

    def __init__(self, when_idle: Callable[[], object]) -> None:
        """`when_idle` is called on that thread every few seconds while there is no job."""
        self._when_idle = when_idle
        self._jobs: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._lock, self._closed = threading.Lock(), False
        self._thread = threading.Thread(target=self._run, name="changes", daemon=True)
        self._thread.start()

    def add(self, job: Callable[[], Result]) -> Future[Result]:
        """Run a job after all that were added before it. One that a running job adds is run at once."""
        future: Future[Result] = Future()
        if threading.current_thread() is self._thread:
            fulfil(future, job)
            return future
        with self._lock:
            if self._closed:
                future.set_exception(Problem("This game has been closed. Resume it to go on."))
            else:
                self._jobs.put(partial(fulfil, future, job))
        return future

    def close(self) -> None:
        """Finish the jobs already added, and take no more."""
        with self._lock:
            self._closed = True
            self._jobs.put(None)
        if threading.current_thread() is not self._thread:
            self._thread.join()

    def _run(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=_IDLE_SECONDS)
            except queue.Empty:
                job = partial(fulfil, Future(), self._when_idle)
            if job is None:
                return
            job()


def fulfil(future: Future[Result], job: Callable[[], Result]) -> None:
    """Run a job, and give the future its result or its exception."""
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)
