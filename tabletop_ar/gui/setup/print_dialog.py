"""Choosing what to print, with the pages shown as they will come out."""

from collections.abc import Collection
from pathlib import Path

from PyQt6.QtCore import QLocale, QSize, QStandardPaths, Qt, QUrl
from PyQt6.QtGui import QDesktopServices
from PyQt6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from tabletop_ar.documents.sheets.drawing import PageDrawing
from tabletop_ar.documents.sheets.pages import board_page, scenario_pages
from tabletop_ar.documents.sheets.paper import PAPERS, RULER, Paper
from tabletop_ar.documents.sheets.saving import save_pages
from tabletop_ar.gui.common.jobs import LatestJobRunner, in_background
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.settings import Settings
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.setup.sketch_view import SketchView
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.model import Scenario

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked
_RULER_HELP = (
    f"Print at 100% and measure the ruler on the page. If it is not {RULER:g} mm (5 in), "
    "enter its length here and print again."
)


def print_tags(parent: QWidget, scenario: Scenario, only: Collection[str] = ()) -> "PrintDialog":
    """Open the print dialog and return at once. `only` gives the ids of the pieces to tick."""
    dialog = PrintDialog(scenario, parent, only)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()
    return dialog


class PrintDialog(QDialog):
    def __init__(self, scenario: Scenario, parent: QWidget | None = None, only: Collection[str] = ()) -> None:
        """`only` gives the ids of the pieces to tick. If none has a tag, everything is ticked."""
        super().__init__(parent)
        self.setWindowTitle("Print tags")
        self.pages: list[PageDrawing] = []
        self._scenario, self._settings, self._work, self._page = (
            scenario,
            Settings(),
            LatestJobRunner(self),
            0,
        )
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.items: dict[int, QTreeWidgetItem] = {}
        self._fill_tree(only)
        self.board = QCheckBox("Add the &board for calibrating a lens")
        self.paper = QComboBox()
        self.paper.addItems(PAPERS)
        letter = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        self.paper.setCurrentText(self._settings.get("paper", "Letter" if letter else "A4"))
        self.ruler = QLineEdit(self._settings.get("printed_ruler", ""))
        self.ruler.setPlaceholderText(f"{RULER:g} mm")
        self.status = plain_label()
        self._preview, self._page_label = SketchView(QSize(380, 480)), plain_label(wrap=False)
        self._earlier, self._later = QPushButton("Previous"), QPushButton("Next")
        self.save_button = QPushButton("Save PDF…")
        self._lay_out()
        for signal in (
            self.tree.itemChanged,
            self.board.toggled,
            self.paper.currentIndexChanged,
            self.ruler.textChanged,
        ):
            signal.connect(self._remake)
        self._earlier.clicked.connect(lambda: self._turn_to(self._page - 1))
        self._later.clicked.connect(lambda: self._turn_to(self._page + 1))
        self.save_button.clicked.connect(self._choose_file)
        self._remake()

    def save(self, file: Path) -> None:
        pages, title = self.pages, self._scenario.name
        self._settings.put("paper", self.paper.currentText())
        self._settings.put("printed_ruler", self.ruler.text())
        in_background(self, lambda: save_pages(pages, file, title), lambda _: self._saved(file))

    def _fill_tree(self, only: Collection[str]) -> None:
        scenario = self._scenario
        rows = [(unit.side, unit.name, unit.mount.tag, unit.id) for unit in scenario.units if unit.mount]
        rows += [
            ("Terrain", piece.name, piece.mount.tag, piece.id) for piece in scenario.terrain if piece.mount
        ]
        rows += [("Anchors", "Anchor", anchor.tag, "") for anchor in scenario.anchors]
        only = {key for *_, key in rows}.intersection(only)
        groups = {name: QTreeWidgetItem(self.tree, [name]) for name in dict.fromkeys(row[0] for row in rows)}
        for group in groups.values():
            group.setFlags(group.flags() | Qt.ItemFlag.ItemIsAutoTristate)
        for group_name, name, tag, key in rows:
            item = self.items[tag] = QTreeWidgetItem(groups[group_name], [f"{name}  (tag {tag})"])
            item.setCheckState(0, _TICKED if not only or key in only else _UNTICKED)
            if key in only:
                groups[group_name].setExpanded(True)

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.addRow(self.board)
        form.addRow("&Paper", self.paper)
        form.addRow("&Ruler measured", self.ruler)
        form.addRow(plain_label(_RULER_HELP, "muted"))
        choices, turning, preview = QVBoxLayout(), QHBoxLayout(), QVBoxLayout()
        choices.addWidget(self.tree, 1)
        choices.addLayout(form)
        turning.addWidget(self._earlier)
        turning.addWidget(self._page_label, 1, Qt.AlignmentFlag.AlignCenter)
        turning.addWidget(self._later)
        preview.addWidget(self._preview, 1)
        preview.addLayout(turning)
        columns = QHBoxLayout()
        columns.setSpacing(16)
        columns.addLayout(choices, 4)
        columns.addLayout(preview, 5)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.addButton(self.save_button, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.rejected.connect(self.reject)
        rows = QVBoxLayout(self)
        rows.addLayout(columns, 1)
        rows.addWidget(self.status)
        rows.addWidget(buttons)
        set_role(self.save_button, "primary")
        self.save_button.setDefault(True)
        self.resize(840, 680)

    def _remake(self) -> None:
        tags = {tag for tag, item in self.items.items() if item.checkState(0) == _TICKED}
        name, ruler, board = self.paper.currentText(), self.ruler.text(), self.board.isChecked()
        scenario, unit = self._scenario, self._settings.length_unit

        def pages() -> list[PageDrawing] | Problem:
            try:
                paper = Paper.named(name, ruler)
                return scenario_pages(scenario, paper, tags, unit) + ([board_page(paper)] if board else [])
            except Problem as problem:
                return problem

        self.save_button.setEnabled(False)
        self._work.ask(pages, self._show)

    def _show(self, made: list[PageDrawing] | Problem) -> None:
        self.pages = [] if isinstance(made, Problem) else made
        nothing = "Tick something to print." if self.items else "Nothing in this game has a tag yet."
        self.status.setText(str(made) if isinstance(made, Problem) else "" if made else nothing)
        self.save_button.setEnabled(bool(self.pages))
        self._turn_to(self._page)

    def _turn_to(self, page: int) -> None:
        count = len(self.pages)
        self._page = max(min(page, count - 1), 0)
        self._preview.show_sketch(self.pages[self._page] if count else None)
        self._page_label.setText(f"Page {self._page + 1} of {count}" if count else "")
        self._earlier.setEnabled(self._page > 0)
        self._later.setEnabled(self._page < count - 1)

    def _choose_file(self) -> None:
        folder = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        chooser = QFileDialog(self, "Save the pages", folder, "PDF (*.pdf)")
        chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.setDefaultSuffix("pdf")
        chooser.selectFile("tags.pdf")
        chooser.fileSelected.connect(lambda name: self.save(Path(name)))
        chooser.open()

    def _saved(self, file: Path) -> None:
        self.status.setText(f"Saved {file}. Print it at 100% (actual size), on matt paper.")
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(file)))
