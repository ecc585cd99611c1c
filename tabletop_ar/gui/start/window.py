"""The start page's window, which opens games and comes back when one is closed."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QByteArray, Qt
from PyQt6.QtWidgets import QMainWindow

from tabletop_ar.game.record.history import History
from tabletop_ar.gui.common.jobs import in_background
from tabletop_ar.gui.common.messages import show_problem
from tabletop_ar.gui.common.settings import Settings
from tabletop_ar.gui.common.widgets import size_within_screen
from tabletop_ar.gui.referee.window import USUAL_SIZE, RefereeWindow
from tabletop_ar.gui.replay.window import ReplayWindow
from tabletop_ar.gui.start.start_page import StartPage
from tabletop_ar.live.opening import Opening, open_game, open_new_game, open_sample
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.model import Scenario


class StartWindow(QMainWindow):
    """Holds the start page, and swaps it for each game's window."""

    def __init__(self) -> None:
        super().__init__()
        self.settings = Settings()
        self.game: RefereeWindow | None = None
        self._opening = False
        self.setWindowTitle("tabletop-ar")
        size_within_screen(self, *USUAL_SIZE)

    def play(self, opening: Opening) -> RefereeWindow:
        """Show a game in place of the start page, or of the game before it."""
        former = self.game
        if self.isVisible():
            self.settings.put("geometry", self.saveGeometry())
        elif former:
            former.remember_layout()
        game = self.game = RefereeWindow(opening, self.settings)
        game.game_menu.wants_start_page.connect(self.show_start_page)
        game.game_menu.wants_path.connect(self.open_path)
        game.game_menu.wants_new_game.connect(self.open_new)
        game.show()
        self.hide()
        if former:
            former.close()
        if opening.scenario_warnings:
            show_problem(game, Problem(*opening.scenario_warnings))
        return game

    def show_start_page(self) -> None:
        """Show the start page, and close any game."""
        game, self.game = self.game, None
        if game:
            game.remember_layout()
        page = StartPage(self.settings.length_unit)
        page.new_game.connect(self.open_new)
        page.open_path.connect(self.open_path)
        page.demo.connect(lambda name: self._open(lambda: open_sample(name)))
        page.replay.connect(lambda path: in_background(self, lambda: History.open(path), self._replay))
        self.setCentralWidget(page)
        self.restoreGeometry(self.settings.get("geometry", QByteArray()))
        self.show()
        if game:
            game.close()

    def open_path(self, path: Path) -> None:
        """Start a scenario, or resume a recorded game."""
        usual = self.settings.camera
        self._open(lambda: open_game(path, usual_camera=usual))

    def open_new(self, scenario: Scenario) -> None:
        """Start building a new game."""
        usual = self.settings.camera
        self._open(lambda: open_new_game(scenario, usual))

    def _open(self, job: Callable[[], Opening]) -> None:
        if self._opening:
            return
        self._opening, asker = True, self.game or self
        asker.setCursor(Qt.CursorShape.BusyCursor)

        def finished() -> None:
            self._opening = False
            asker.unsetCursor()

        in_background(asker, job, self.play, finished=finished)

    def _replay(self, history: History) -> None:
        window = ReplayWindow(history, None, self.settings.length_unit, self)
        window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        window.show()
