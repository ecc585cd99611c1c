"""Logging an unexpected error and telling the user. The game, which is already on the disk, goes on."""

import contextlib
import logging
import logging.handlers
import sys
import threading
from collections.abc import Iterator
from types import TracebackType

from PyQt6.QtWidgets import QApplication, QMessageBox

from tabletop_ar.folders import data_folder
from tabletop_ar.gui.common.jobs import post
from tabletop_ar.gui.common.messages import message_box, opened, show_problem
from tabletop_ar.problems import Problem

_LARGEST_LOG = 2**20


@contextlib.contextmanager
def errors_reported(application: QApplication) -> Iterator[None]:
    """Log and show uncaught exceptions, from any thread.

    Without a hook of our own, PyQt aborts on any exception in a slot.
    """
    path = data_folder() / "errors.log"
    handler = logging.handlers.RotatingFileHandler(path, "a", _LARGEST_LOG, 1, "utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(threadName)s %(message)s"))
    log, told = logging.getLogger("tabletop_ar"), set[tuple[str, int]]()

    def hook(_kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, Problem):
            post(application, lambda: show_problem(application.activeWindow(), error))
        # A fault in drawing recurs with every frame, and one message is enough.
        elif (place := _place_of(trace)) not in told:
            told.add(place)
            with contextlib.suppress(OSError):
                log.error("Unexpected error", exc_info=error)
            post(application, lambda: _show_error(application, error, str(path)))

    former = sys.excepthook, threading.excepthook
    sys.excepthook = hook
    threading.excepthook = lambda news: hook(news.exc_type, news.exc_value or Exception(), news.exc_traceback)
    log.addHandler(handler)
    try:
        yield
    finally:
        sys.excepthook, threading.excepthook = former
        log.removeHandler(handler)
        handler.close()


def _place_of(trace: TracebackType | None) -> tuple[str, int]:
    while trace and trace.tb_next:
        trace = trace.tb_next
    return (trace.tb_frame.f_code.co_filename, trace.tb_lineno) if trace else ("", 0)


def _show_error(application: QApplication, error: BaseException, log: str) -> None:
    text = (
        "Something went wrong inside tabletop-ar. Your game is safe: everything shown so far is recorded, "
        f"and you can play on.\n\n{type(error).__name__}: {str(error)[:300]}\n\n"
        f"The details are in {log}. Please send that file with a report."
    )
    opened(message_box(application.activeWindow(), text, QMessageBox.Icon.Critical))
