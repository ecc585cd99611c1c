"""Work off the window's thread. Every callback comes back on it, unless its owner has gone."""

import functools
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from PyQt6 import sip
from PyQt6.QtCore import QCoreApplication, QObject, Qt, pyqtSignal, pyqtSlot
from PyQt6.QtWidgets import QProgressDialog, QWidget

from tabletop_ar.gui.common.messages import plain_label, show_problem
from tabletop_ar.problems import Problem

Result = TypeVar("Result")
OnProblem = Callable[[Problem], object]
Progress = Callable[[float], None]

_DISPATCHER_LOCK = threading.Lock()
_PROGRESS_STEPS = 1000
_PROGRESS_SHOWN_AFTER_MS = 300


class Cancelled(Exception):
    """The user pressed Cancel."""


class _Dispatcher(QObject):
    posted = pyqtSignal(object, object)
    application: QCoreApplication | None = None
    """Held until Python has waited for its threads: Qt aborts if it goes while one is drawing text."""

    @pyqtSlot(object, object)
    def deliver(self, owner: QObject, call: Callable[[], object]) -> None:
        if not sip.isdeleted(owner):
            call()


def _dispatcher() -> _Dispatcher:
    # If two threads each made one, the loser would be freed with calls still on their way through it.
    with _DISPATCHER_LOCK:
        return _make_dispatcher()


@functools.cache
def _make_dispatcher() -> _Dispatcher:
    dispatcher = _Dispatcher()
    if application := QCoreApplication.instance():
        dispatcher.application = application
        dispatcher.moveToThread(application.thread())
    dispatcher.posted.connect(dispatcher.deliver, Qt.ConnectionType.QueuedConnection)  # type: ignore[call-arg]
    return dispatcher


def post(owner: QObject, call: Callable[[], object]) -> None:
    """Make a call on the window's thread, from any thread, unless `owner` has gone by then."""
    _dispatcher().posted.emit(owner, call)


def attempt(
    job: Callable[[], Result], then: Callable[[Result], object] | None, otherwise: OnProblem
) -> Callable[[], object]:
    """Run a job on this thread, and return the call that reports its result or error, to be posted."""
    try:
        result = job()
    except Problem as problem:
        return functools.partial(otherwise, problem)
    except Cancelled:
        return lambda: None
    except Exception as error:
        return functools.partial(sys.excepthook, type(error), error, error.__traceback__)
    return lambda: then(result) if then else None


def in_background(
    owner: QObject,
    job: Callable[[], Result],
    then: Callable[[Result], object] | None = None,
    otherwise: OnProblem | None = None,
    finished: Callable[[], object] = lambda: None,
) -> None:
    """Run a job on a thread of its own, then call `then` with its result.

    Without `otherwise`, a Problem is shown. `finished` is called first, however the job ended.
    """
    _dispatcher()

    def work() -> None:
        report = attempt(job, then, otherwise or functools.partial(_show, owner))
        post(owner, lambda: (finished(), report()))

    threading.Thread(target=work, name="job").start()


def with_progress(
    parent: QWidget,
    title: str,
    job: Callable[[Progress], Result],
    then: Callable[[Result], object] | None = None,
) -> QProgressDialog:
    """Run a job in the background behind a progress dialog.

    The job calls its argument with the share done, which raises `Cancelled` if the user has had enough.
    """
    dialog = QProgressDialog(parent)
    dialog.setWindowTitle("tabletop-ar")
    dialog.setLabel(plain_label(title))
    dialog.setRange(0, _PROGRESS_STEPS)
    dialog.setMinimumDuration(_PROGRESS_SHOWN_AFTER_MS)
    dialog.setMinimumWidth(360)
    dialog.setAutoReset(False)
    dialog.setValue(0)
    cancelled = threading.Event()
    dialog.canceled.connect(cancelled.set)
    dialog.destroyed.connect(lambda: cancelled.set())

    def progress(share: float) -> None:
        if cancelled.is_set():
            raise Cancelled
        post(dialog, lambda: None if cancelled.is_set() else dialog.setValue(round(share * _PROGRESS_STEPS)))

    def put_away() -> None:
        dialog.hide()
        dialog.deleteLater()

    in_background(parent, lambda: job(progress), then, finished=put_away)
    return dialog


class LatestJobRunner:
    """Runs background jobs one at a time. Of those asked for meanwhile, only the last is run."""

    def __init__(self, owner: QObject) -> None:
        _dispatcher()
        self.busy = False
        self._owner = owner
        self._waiting: tuple[Callable[[], Any], Callable[[Any], object]] | None = None
        # Always the same thread, since Qt loads its fonts afresh for each.
        self._worker = ThreadPoolExecutor(1, "newest")
        owner.destroyed.connect(functools.partial(_dismiss, self._worker))

    def ask(self, job: Callable[[], Result], then: Callable[[Result], object]) -> None:
        """Run `job` when the worker is free, then call `then` with its result on the window's thread."""
        self._waiting = (job, then)
        if not self.busy:
            # Only once the window has finished with this event, or the two would share the interpreter.
            self.busy = True
            post(self._owner, self._next)

    def _next(self) -> None:
        waiting, self._waiting = self._waiting, None
        self.busy = waiting is not None
        if waiting:
            self._worker.submit(self._work, waiting[0], waiting[1])

    def _work(self, job: Callable[[], Any], then: Callable[[Any], object]) -> None:
        post(self._owner, attempt(job, then, functools.partial(_show, self._owner)))
        post(self._owner, self._next)


def _dismiss(worker: ThreadPoolExecutor, *_: object) -> None:
    worker.shutdown(wait=False)


def _show(owner: QObject, problem: Problem) -> None:
    show_problem(owner.window() if isinstance(owner, QWidget) else None, problem)
