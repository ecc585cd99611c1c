"""Saving the game's set-up as a scenario file, and its tags as sheets to print."""

from pathlib import Path

from PyQt6.QtCore import QStandardPaths
from PyQt6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tabletop_ar.game.record.recent import remember
from tabletop_ar.gui.common.messages import confirm, message_box
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.scenario.files.collection import file_stem
from tabletop_ar.scenario.files.saving import save_scenario


def save_scenario_as(parent: QWidget, client: GameClient, places: bool = False) -> None:
    """Ask for a file and save the scenario in it. `places` saves where the camera sees each unit, too."""
    source = client.scenario_path
    start = (
        source if source and not source.is_relative_to(SAMPLES) else _new_file(client.position.scenario.name)
    )
    name, _ = QFileDialog.getSaveFileName(parent, "Save the scenario", str(start), "Scenarios (*.toml)")
    if not name:
        return
    path = Path(name)
    if path.suffix.casefold() != ".toml":
        path = Path(f"{name}.toml")
        if path.exists() and not confirm(parent, f"{path.name} already exists. Replace it?", "Replace"):
            return

    def saved(notes: list[str]) -> None:
        client.scenario_path = path
        remember(path)
        client.answered.emit(Outcome(f"Saved the scenario as {path}."))
        if notes:
            message_box(
                parent, "\n\n".join([f"Saved {path.name}.", *notes]), QMessageBox.Icon.Information
            ).open()

    client.run(lambda: save_scenario(client.host.position.scenario, path, source, places=places), saved)


def _new_file(name: str) -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(documents) if Path(documents).is_dir() else Path.home()
    return folder / f"{file_stem(name)}.toml"
