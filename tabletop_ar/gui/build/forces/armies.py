"""Bringing units in from rosters, the clipboard and saved armies, and saving armies."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PyQt6.QtCore import QObject, QUrl, pyqtSignal
from PyQt6.QtGui import QDesktopServices, QGuiApplication
from PyQt6.QtWidgets import QFileDialog, QMenu, QWidget

from tabletop_ar.folders import data_folder
from tabletop_ar.gui.build.controls import add_menu_item, ask_name, submenu
from tabletop_ar.gui.build.forces.add_units import AddUnitsCard
from tabletop_ar.gui.build.forces.roster_drop import rosters_in
from tabletop_ar.gui.build.forces.roster_preview import RosterPreview
from tabletop_ar.gui.common.messages import confirm
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.rules.plurals import counted
from tabletop_ar.scenario.edits import forces
from tabletop_ar.scenario.files import collection
from tabletop_ar.scenario.keys.detachments import with_detachments_added
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.rosters.model import Roster
from tabletop_ar.scenario.rosters.reading import read_roster
from tabletop_ar.table.detachments import Detachment
from tabletop_ar.table.pieces import Unit

_ROSTERS = "Rosters and army lists (*.csv *.tsv *.txt *.xlsx *.xlsm *.ros *.rosz *.json);;All files (*)"
_MOST_NAMED = 8
_Newcomers = tuple[Sequence[Unit], Sequence[Detachment]]


def ask_saved_path(parent: QWidget, kind: collection.SavedKind, title: str, suggested: str) -> Path | None:
    """Ask what to call an army or a terrain piece. Returns its file, or None if the user cancels."""
    if not (name := ask_name(parent, title, suggested)):
        return None
    path = collection.saved_path(kind, name)
    if path.exists() and not confirm(parent, f'You have already saved "{path.stem}". Replace it?', "Replace"):
        return None
    return path


def add_folder_item(menu: QMenu, kind: collection.SavedKind) -> None:
    """Add the menu item that opens the folder of saved armies or terrain."""
    folder = QUrl.fromLocalFile(str(data_folder(kind)))
    add_menu_item(menu, "Show the folder", lambda: QDesktopServices.openUrl(folder))


class ArmiesMenu(QObject):
    """The Armies menu, and what each of its items does."""

    told = pyqtSignal(str)
    awaited = pyqtSignal(list)
    """The ids of new units that the camera is to follow by look, and whose models are to be put down."""

    def __init__(self, client: GameClient, panel: QWidget, card: AddUnitsCard) -> None:
        """The card's side and way of tagging stand in for a roster that gives none."""
        super().__init__(panel)
        self._client, self._panel, self._card = client, panel, card

    def fill(self, menu: QMenu, selected: Sequence[str]) -> None:
        """Put the menu's items in, for the game as it is."""
        scenario = self._client.position.scenario
        add_menu_item(menu, "Import a roster or army list…", self.import_roster)
        add_menu_item(menu, "Paste a roster or army list", self.paste)
        menu.addSeparator()
        saved = collection.saved_files("armies")
        for path in saved:
            sides = submenu(menu, f"Add {path.stem} to")
            for side in scenario.sides:
                add_menu_item(sides, side.name, partial(self.add_army, path, side.name))
        if saved:
            add_folder_item(menu, "armies")
            menu.addSeparator()
        for side in scenario.sides:
            units = [unit for unit in scenario.units if unit.side == side.name]
            add_menu_item(
                menu, f"Save {side.name} as an army…", partial(self.save, units, side.name), bool(units)
            )
        units = [unit for unit in scenario.units if unit.id in selected]
        add_menu_item(menu, "Save the selected units as an army…", partial(self.save, units, ""), bool(units))

    def import_roster(self) -> None:
        """Ask for a roster's file, and preview it."""
        name, _ = QFileDialog.getOpenFileName(self._panel, "Import a roster", "", _ROSTERS)
        if name:
            self.preview(Path(name))

    def paste(self) -> None:
        """Preview the rows or the files on the clipboard."""
        data = clipboard.mimeData() if (clipboard := QGuiApplication.clipboard()) else None
        for source in rosters_in(data) or [""]:
            self.preview(source)

    def preview(self, source: Path | str) -> None:
        """Show how a file or pasted text is understood, and add its units if the user agrees."""
        origin = source.name if isinstance(source, Path) else "the clipboard"

        def show(roster: Roster) -> None:
            card, position = self._card, self._client.position
            side, tagging = card.side.currentText(), card.chosen_tagging()
            dialog = RosterPreview(
                self._panel, roster, position.scenario, side, tagging, self._client.length_unit
            )
            dialog.agreed.connect(
                lambda units, declared: self._add_units(lambda _: (units, declared), origin)
            )
            dialog.open()

        self._client.run(partial(read_roster, source), show)

    def add_army(self, path: Path, side: str) -> None:
        """Add a saved army to a side."""
        tagging = self._card.chosen_tagging()

        def read(scenario: Scenario) -> _Newcomers:
            units = collection.read_army(path, scenario, side)
            tagged = (
                units
                if any(unit.mount for unit in units)
                else forces.with_free_tags(scenario, units, tagging)
            )
            return tagged, collection.read_army_detachments(path, side)

        self._add_units(read, path.stem)

    def save(self, units: Sequence[Unit], suggested: str) -> None:
        """Ask for a name, and save these units as an army."""
        if path := ask_saved_path(self._panel, "armies", "Save an army", suggested or units[0].detachment):
            self._client.run(
                partial(collection.save_army, path, units, self._client.position.scenario),
                lambda _: self.told.emit(f"Saved {counted(len(units), 'unit')} as {path.stem}."),
            )

    def _add_units(self, read: Callable[[Scenario], _Newcomers], origin: str) -> None:
        news: list[str] = []
        awaited: list[str] = []
        watched = self._client.runner is not None

        def add(scenario: Scenario) -> Scenario:
            units, declared = read(scenario)
            news.append(f"Added {counted(len(units), 'unit')} from {origin}.")
            if clashing := [unit.name for unit in forces.tag_clashes(scenario, units)]:
                names = ", ".join(clashing[:_MOST_NAMED]) + ", …" * (len(clashing) > _MOST_NAMED)
                news.append(f"Their tags were in use, so print new ones for: {names}.")
            joined = forces.import_units(scenario, units)
            unplaced = [unit for unit in joined.units[len(scenario.units) :] if not (unit.mount or unit.pose)]
            awaited[:] = (u.id for u in unplaced if watched and u.follow and not (u.hidden or u.arrives))
            if left := len(unplaced) - len(awaited):
                news.append(f"With no tag or place yet: {left}. Select them, then use the Selected menu.")
            return with_detachments_added(joined, declared)

        def added() -> None:
            self.told.emit(" ".join(news))
            if awaited:
                self.awaited.emit(awaited)

        self._client.edit(add, f"Added units from {origin}.", added)
