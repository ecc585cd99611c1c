"""Starting Qt and its first window. Qt aborts without a screen or a library, so those are checked first."""

import contextlib
import ctypes
import functools
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from tabletop_ar import system_libraries
from tabletop_ar.folders import ICON
from tabletop_ar.problems import Problem

if TYPE_CHECKING:
    from PyQt6.QtWidgets import QWidget

# Each call from Qt into Python waits this long for a busy worker; Python's own 5 ms adds up to a stutter.
_SWITCH_SECONDS = 0.0001
_WORKER_NICENESS = 8
_NO_SCREEN = (
    "There is no screen to open the window on. Run this on a desktop, or with `ssh -X`. "
    "Without a screen, `analyse`, `track`, `act` and `report` still work."
)


def has_screen() -> bool:
    """Whether there is a screen that a person could be looking at."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if platform.startswith(("offscreen", "minimal")):
        return False
    if sys.platform != "linux" or (platform and not platform.startswith(("xcb", "wayland"))):
        return True
    return bool(os.environ.get("WAYLAND_DISPLAY")) or _x_answers(os.environ.get("DISPLAY", ""))


def require_qt() -> None:
    """Raise `Problem`, with the remedy, if Qt could not start here."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    on_desktop = not platform or platform.startswith(("xcb", "wayland"))
    if on_desktop and not has_screen():
        raise Problem(_NO_SCREEN)
    x11 = on_desktop and (platform == "xcb" or not os.environ.get("WAYLAND_DISPLAY"))
    if missing := system_libraries.missing_packages(x11) + system_libraries.missing_fonts():
        raise Problem(system_libraries.instruction(missing))


def run(make_window: Callable[[], "QWidget"]) -> None:
    """Show a window until it is closed. A `Problem` in making it is left to the command line."""
    require_qt()
    from PyQt6.QtCore import QTimer, qInstallMessageHandler
    from PyQt6.QtGui import QIcon
    from PyQt6.QtWidgets import QApplication

    from tabletop_ar.gui.common.settings import Settings
    from tabletop_ar.gui.common.theme import apply_theme
    from tabletop_ar.gui.crash import errors_reported

    qInstallMessageHandler(_while_starting)
    application = QApplication(["tabletop-ar"])
    qInstallMessageHandler(None)
    apply_theme(Settings().dark)
    application.setWindowIcon(QIcon(str(ICON)))
    window = make_window()
    if not any(other.isVisible() for other in application.topLevelWidgets()):
        window.show()
    keep_responsive()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QTimer.singleShot(0, application.closeAllWindows))
    pulse = QTimer(application)
    pulse.timeout.connect(lambda: None)  # Python only looks at signals while it has control
    pulse.start(250)
    with errors_reported(application):
        application.exec()


def keep_responsive() -> None:
    """Tune the interpreter so that worker threads do not stall the window. Call it once that is made."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()  # a full collection stops every thread, so spare it all that was imported
    if sys.platform == "linux":  # Windows and macOS already favour a window's thread
        for thread in threading.enumerate():
            _lower_priority(thread)
        threading.setprofile(_on_thread_start)


def _on_thread_start(*_: object) -> None:
    """Python has no hook for a new thread, so a profiler that removes itself stands in for one."""
    sys.setprofile(None)
    _lower_priority(threading.current_thread())


def _lower_priority(thread: threading.Thread) -> None:
    if sys.platform == "linux" and thread is not threading.main_thread() and thread.native_id:
        with contextlib.suppress(OSError):  # it has just ended, or is lower already
            os.setpriority(os.PRIO_PROCESS, thread.native_id, _WORKER_NICENESS)


@functools.cache
def _x_answers(display: str) -> bool:
    if not display:
        return False
    with contextlib.suppress(OSError):  # without the library there is no telling, and `require_qt` says so
        xcb = ctypes.CDLL("libxcb.so.1")
        xcb.xcb_connect.restype = ctypes.c_void_p
        # Left open: a server that loses its only client resets itself, and would turn Qt away meanwhile.
        connection = ctypes.c_void_p(xcb.xcb_connect(os.fsencode(display), None))
        return not xcb.xcb_connection_has_error(connection)
    return True


def _while_starting(kind: object, _context: object, message: str | None) -> None:
    from PyQt6.QtCore import QtMsgType

    if kind == QtMsgType.QtFatalMsg:
        reason = _NO_SCREEN if sys.platform == "linux" else message
        print(f"Qt could not use this screen. {reason}", file=sys.stderr, flush=True)
        os._exit(1)  # on return Qt would abort
    print(message, file=sys.stderr)
