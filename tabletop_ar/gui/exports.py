"""Saving a report, a briefing, a time-lapse or a spreadsheet: for whom, where, and how far it has got."""

import re
from pathlib import Path

from PyQt6.QtCore import QFileInfo, QStandardPaths, Qt, QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from tabletop_ar.documents.exports import BRIEFING, Export
from tabletop_ar.game.record.history import History
from tabletop_ar.gui.common.jobs import with_progress
from tabletop_ar.gui.common.messages import confirm, message_box, plain_label
from tabletop_ar.gui.common.settings import Settings
from tabletop_ar.gui.common.widgets import button
from tabletop_ar.table.lengths import LengthUnit

_FOLDER_SETTING = "export_folder"
_REFEREES = "It shows everything, hidden units and private notes included."
_SIDES = "It holds only what that side knew, and no photos or video."
_NOT_IN_FILE_NAMES = re.compile(r'[\\/:*?"<>|\x00-\x1f]+')
_LONGEST_NAME = 60


class ExportDialog(QDialog):
    """Asks whom an export is for and where to save it, then makes it in the background."""

    def __init__(
        self,
        parent: QWidget,
        history: History,
        export: Export,
        length_unit: LengthUnit,
        viewers: list[str | None] | None = None,
    ) -> None:
        """`viewers` are those on offer, None being the referee. Left out, everyone is."""
        super().__init__(parent)
        self._parent, self._history, self._export, self._length_unit = parent, history, export, length_unit
        position = history.last
        self._game, self._suggested = position.scenario.name, ""
        self.viewer, self.path, self._warning = QComboBox(), QLineEdit(), plain_label(role="muted")
        for side in viewers or [None, *(side.name for side in position.board.sides)]:
            self.viewer.addItem(side or "The referee", side)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self._save)
        self.buttons.rejected.connect(self.reject)
        self.viewer.currentIndexChanged.connect(self._suggest)
        self.setWindowTitle(export.title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._lay_out()
        self._suggest()

    def _lay_out(self) -> None:
        browse, row, form = button("Browse…", self._browse), QHBoxLayout(), QFormLayout(self)
        row.setSpacing(6)
        row.addWidget(self.path, 1)
        row.addWidget(browse)
        for each in self.buttons.buttons():
            each.setProperty(
                "role", "primary" if each is self.buttons.button(QDialogButtonBox.StandardButton.Save) else ""
            )
        form.setContentsMargins(18, 16, 18, 16)
        form.setSpacing(10)
        form.addRow(plain_label(self._export.title, "title"))
        form.addRow(plain_label(self._export.about))
        form.addRow("For", self.viewer)
        form.addRow("", self._warning)
        form.addRow("Save as", row)
        form.addRow(self.buttons)
        self.setMinimumWidth(600)

    def _suggest(self) -> None:
        side = self.viewer.currentData()
        self._warning.setText(_SIDES if side else _REFEREES)
        if self.path.text() == self._suggested:
            words = " - ".join(filter(None, (self._game[:_LONGEST_NAME], side and side[:_LONGEST_NAME])))
            words += " briefing" * (self._export is BRIEFING)  # or the report would be offered its name
            name = _NOT_IN_FILE_NAMES.sub(" ", words).strip(". ") or "Game"
            self._suggested = str(_usual_folder() / f"{name}{self._export.suffixes[0]}")
            self.path.setText(self._suggested)

    def _browse(self) -> None:
        kinds = f"{self._export.title} (*{self._export.suffixes[0]})"
        asked_later = QFileDialog.Option.DontConfirmOverwrite
        if chosen := QFileDialog.getSaveFileName(
            self, "Save as", self.path.text(), kinds, options=asked_later
        )[0]:
            self.path.setText(chosen)

    def _save(self) -> None:
        if not (typed := self.path.text().strip()):
            self.path.setFocus()
            return
        parent, history, export, unit = self._parent, self._history, self._export, self._length_unit
        ending = "" if typed.lower().endswith(export.suffixes) else export.suffixes[0]
        path, side = _usual_folder() / (typed + ending), self.viewer.currentData()
        if typed.startswith("~/"):
            path = Path(typed + ending).expanduser()
        if QFileInfo(str(path)).isFile() and not confirm(
            self, f"{path.name} is already there. Replace it?", "Replace"
        ):
            return
        self.accept()
        with_progress(
            parent,
            f"Making {path.name}…",
            lambda progress: export.write(history, path, side, unit, progress),
            lambda _: _offer_to_open(parent, path),
        )


def _usual_folder() -> Path:
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = (Path(name) for name in (Settings().get(_FOLDER_SETTING, ""), documents) if name)
    return next((folder for folder in folders if folder.is_dir()), Path.home())


def _offer_to_open(parent: QWidget, path: Path) -> None:
    Settings().put(_FOLDER_SETTING, str(path.parent))
    box = message_box(parent, f"Saved as {path}", QMessageBox.Icon.Information)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.addButton(QMessageBox.StandardButton.Close)
    if show := box.addButton(QMessageBox.StandardButton.Open):
        show.clicked.connect(lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(str(path))))
    box.open()
