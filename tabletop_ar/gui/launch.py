"""Opening each kind of window from the command line. None is imported until Qt is known to work."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tabletop_ar.gui.app import require_qt, run

if TYPE_CHECKING:
    from PyQt6.QtWidgets import QWidget

    from tabletop_ar.live.opening import Opening
    from tabletop_ar.table.lengths import LengthUnit


def open_start_page() -> None:
    """Show the start page, and return when the last window is closed."""
    open_window(lambda _usual_camera: None)


def open_window(prepare: Callable[[str], "Opening | None"]) -> None:
    """Show the referee's window. `prepare` is given the camera last used, and gives the game or None."""

    def first_window() -> "QWidget":
        from tabletop_ar.gui.start.window import StartWindow

        start_window = StartWindow()
        if opening := prepare(start_window.settings.camera):
            start_window.play(opening)
        else:
            start_window.show_start_page()
        return start_window

    run(first_window)


def open_replay(path: Path, side: str | None = None, length_unit: "LengthUnit | None" = None) -> None:
    """Show the replay of a recorded game, as the referee or one side knew it."""
    require_qt()
    from tabletop_ar.game.record.history import History
    from tabletop_ar.gui.common.settings import Settings
    from tabletop_ar.gui.replay.window import ReplayWindow

    history = History.open(path)
    run(lambda: ReplayWindow(history, side, length_unit or Settings().length_unit))
