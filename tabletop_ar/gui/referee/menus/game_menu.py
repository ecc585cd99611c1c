"""The Game menu: opening and leaving, building, and what is made from the record."""

from collections.abc import Callable
from pathlib import Path

from PyQt6.QtCore import QObject, QUrl, pyqtSignal
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import QFileDialog

from tabletop_ar.documents.exports import REPORT, SPREADSHEET, TIME_LAPSE, Export
from tabletop_ar.game.record.folder import LOG, new_record_folder, unused
from tabletop_ar.game.record.recent import remember
from tabletop_ar.gui.build.saving import save_scenario_as
from tabletop_ar.gui.build.setting.new_game import ask_new_game
from tabletop_ar.gui.exports import ExportDialog
from tabletop_ar.gui.referee.commands import Condition, WindowContext
from tabletop_ar.gui.replay.window import ReplayWindow
from tabletop_ar.gui.setup.print_dialog import print_tags


class GameMenu(QObject):
    """The Game menu. It signals when another game or the start page is wanted."""

    wants_start_page = pyqtSignal()
    wants_path = pyqtSignal(object)
    wants_new_game = pyqtSignal(object)

    def __init__(
        self, context: WindowContext, switch_building: Callable[[], object], building: Condition
    ) -> None:
        super().__init__(context.window)
        self._context, self._client, self._window = context, context.client, context.window
        menu, add = context.commands.menu("&Game"), context.commands.add
        add(menu, "New game…", self._new, "Ctrl+N")
        add(menu, "Open or resume…", self._open, "Ctrl+O")
        add(menu, "Start page", self.wants_start_page.emit, "Ctrl+W", tip="This game is kept, to resume")
        menu.addSeparator()
        add(
            menu,
            "Build",
            switch_building,
            "Ctrl+B",
            on=building,
            picture="build",
            tip="Forces, terrain and options",
        )
        add(menu, "Save scenario…", lambda: save_scenario_as(self._window, self._client), "Ctrl+S")
        add(menu, "Print tags…", self._print, "Ctrl+P")
        menu.addSeparator()
        add(menu, "Look back", self.look_back, "Ctrl+L", picture="history", tip="Recording goes on meanwhile")
        add(menu, "Battle report…", self.report, "Ctrl+R", picture="report").setIconText("Report")
        add(menu, "Export a time-lapse…", lambda: self._export(TIME_LAPSE))
        add(menu, "Export a spreadsheet…", lambda: self._export(SPREADSHEET))
        menu.addSeparator()
        add(menu, "Show the record's folder", self._show_folder)
        add(menu, "Record elsewhere…", self.record_elsewhere)
        menu.addSeparator()
        add(menu, "Quit", self._window.close, "Ctrl+Q")

    def look_back(self, index: int | None = None) -> None:
        """Open the replay beside the game, at an entry's index or at the end."""
        client = self._client
        replay = ReplayWindow(client.host.history, None, client.length_unit, at=index)
        self._context.open_beside(replay)

    def report(self) -> None:
        self._export(REPORT)

    def record_elsewhere(self) -> None:
        """Ask for a folder, and go on recording in it."""
        if chosen := QFileDialog.getExistingDirectory(self._window, "Go on recording in", str(Path.home())):
            folder = self._client.host.folder or new_record_folder(self._client.view.name)
            self._record_in(unused(Path(chosen, folder.name)))

    def record_beside(self) -> None:
        """Leave the record's folder to whatever changed it, and go on in a new one next to it."""
        self._record_in(unused(self._client.host.folder or new_record_folder(self._client.view.name)))

    def _record_in(self, folder: Path) -> None:
        def moved(_: None) -> None:
            remember(folder)
            self._context.say(f"The whole game is now recorded in {folder}.")

        self._client.when_done(self._client.host.record_in(folder), moved)

    def _new(self) -> None:
        if scenario := ask_new_game(self._window, self._client.length_unit):
            self.wants_new_game.emit(scenario)

    def _open(self) -> None:
        kinds = f"Scenarios and recorded games (*.toml {LOG});;All files (*)"
        if name := QFileDialog.getOpenFileName(self._window, "Open or resume", "", kinds)[0]:
            self.wants_path.emit(Path(name))

    def _print(self) -> None:
        print_tags(self._window, self._client.position.scenario)

    def _export(self, export: Export) -> None:
        ExportDialog(self._window, self._client.host.history, export, self._client.length_unit).open()

    def _show_folder(self) -> None:
        if folder := self._client.host.folder:
            self._context.say(str(folder.absolute()))
            QDesktopServices.openUrl(QUrl.fromLocalFile(str(folder.absolute())))
