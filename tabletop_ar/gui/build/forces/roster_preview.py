"""The dialog that shows how a roster was understood, and lets the user correct that before adding it."""

import html
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtWidgets import (
    QCheckBox,
    QDialog,
    QGridLayout,
    QTableView,
    QTextEdit,
    QVBoxLayout,
    QWidget,
)

from tabletop_ar.gui.build.cells import CellEditors, PieceTableModel
from tabletop_ar.gui.build.controls import choice
from tabletop_ar.gui.build.forces.match_list import MatchLine, MatchList
from tabletop_ar.gui.common.jobs import LatestJobRunner, in_background
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.gui.common.widgets import button, row, size_within_screen
from tabletop_ar.rules.plurals import counted
from tabletop_ar.scenario.edits.columns import TAGGINGS, Column
from tabletop_ar.scenario.edits.forces import Tagging
from tabletop_ar.scenario.edits.roster_import import RosterImport, plan_import, preview_columns
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.rosters.army_lists.sizes import CHOICES, corrected_sizes, remember_sizes
from tabletop_ar.scenario.rosters.model import Certainty, Corrections, Roster, RosterColumn
from tabletop_ar.scenario.rosters.quantities import count_in_name
from tabletop_ar.table.lengths import LengthUnit

_SIZE = (1280, 680)
_LENGTH_UNITS = {"in": "inches", "mm": "millimetres", "cm": "centimetres", "ft": "feet"}
_MOST_WORDS = 100
"""Listed at once. More come only of a wrong column, and each box takes time to make."""
_ROWS_MEASURED = 60
_CELL_PADDING = 22


class RosterPreview(QDialog):
    """A roster's columns, its words and the units that come of them, side by side."""

    agreed = pyqtSignal(object, object)
    """The units to add, and their detachments."""

    def __init__(
        self,
        parent: QWidget,
        roster: Roster,
        scenario: Scenario,
        side: str,
        tagging: Tagging,
        length_unit: LengthUnit,
    ) -> None:
        super().__init__(parent)
        self._roster, self._scenario, self._length_unit = roster, scenario, length_unit
        self._corrections = Corrections(side=side)
        self._examples: dict[RosterColumn, str] = {}
        self.plan, self._jobs = RosterImport({}), LatestJobRunner(self)
        self.setWindowTitle(f"Add units: {Path(roster.name).name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.columns, self.words, self.table = MatchList(), MatchList(), QTableView()
        self._cells = PieceTableModel(self)
        self.messages = QTextEdit()
        self.tagging = choice("Tag", TAGGINGS, tip="Where each unit's tag sits, unless the roster says")
        self.tagging.setCurrentIndex(list(TAGGINGS.values()).index(tagging))
        self.counts = QCheckBox('Read "3x Panther" as three units')
        self.counts.setChecked(True)
        self.add = button("Add", self._agree, "primary")
        self._lay_out()
        self.counts.setVisible(any(count_in_name(str(c)) for one in roster.rows for c in one.cells.values()))
        self.tagging.currentIndexChanged.connect(self._refresh)
        self.counts.toggled.connect(self._set_counts_in_names)
        self._refresh()

    @property
    def busy(self) -> bool:
        """Whether a correction is still being worked out."""
        return self._jobs.busy or self.columns.busy or self.words.busy

    def _lay_out(self) -> None:
        table = self.table
        table.setModel(self._cells)
        table.setItemDelegate(CellEditors(self._cells, table))
        table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        table.setSelectionMode(QTableView.SelectionMode.NoSelection)
        table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        table.setWordWrap(False)
        table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        rows, columns = table.verticalHeader(), table.horizontalHeader()
        if rows is not None and columns is not None:
            rows.hide()
            rows.setDefaultSectionSize(self.fontMetrics().height() + 8)
            columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
            columns.setStretchLastSection(True)
        self.messages.setReadOnly(True)
        self.messages.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.messages.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 18)
        self.tagging.setMinimumContentsLength(14)
        self.add.setDefault(True)

        grid = QGridLayout()
        grid.setHorizontalSpacing(16)
        first = "Sizes of the models" if self._roster.sizes else "Your columns"
        panes = ((first, self.columns, 1), ("Your words", self.words, 1), ("The units", table, 2))
        for index, (title, pane, share) in enumerate(panes):
            grid.addWidget(plain_label(title, "title", wrap=False), 0, index)
            grid.addWidget(pane, 1, index, 1 if pane is table else 2, 1)
            grid.setColumnStretch(index, share)
        grid.addWidget(self.messages, 2, 2)
        layout = QVBoxLayout(self)
        layout.addLayout(grid)
        tag = plain_label("Tag", "muted", wrap=False)
        layout.addLayout(row(tag, self.tagging, self.counts, None, button("Cancel", self.reject), self.add))
        size_within_screen(self, *_SIZE)

    def _refresh(self) -> None:
        """Match the roster afresh, off the window's thread."""
        tagging, corrections = TAGGINGS[self.tagging.currentText()], self._corrections
        roster, scenario, length_unit = self._roster, self._scenario, self._length_unit
        examples = self._examples

        def job() -> tuple[RosterImport, list[Column]]:
            plan = plan_import(roster, scenario, corrections, tagging)
            for column in (match.column for match in plan.columns if match.column not in examples):
                examples[column] = ", ".join(list(dict.fromkeys(roster.texts(column)))[:5])
            return plan, preview_columns(scenario, plan.units, length_unit)

        def show(found: tuple[RosterImport, list[Column]]) -> None:
            if (tagging, corrections) == (TAGGINGS[self.tagging.currentText()], self._corrections):
                self._show(*found)

        self.add.setEnabled(False)  # what it would add is out of date
        self._jobs.ask(job, show)

    def _show(self, plan: RosterImport, columns: list[Column]) -> None:
        first, self.plan = not self.plan.column_choices, plan
        self.columns.show_lines(list(self._size_lines() if self._roster.sizes else self._column_lines()))
        self.words.show_lines(list(self._word_lines()))
        self._cells.fill(plan.units, columns)
        # From a sample, since Qt's own fitting would call into Python thousands of times.
        sample = plan.units[:: len(plan.units) // _ROWS_MEASURED + 1]
        for index, column in enumerate(columns):
            widths = map(self.fontMetrics().horizontalAdvance, {column.title, *map(column.show, sample)})
            self.table.setColumnWidth(index, max(widths) + _CELL_PADDING)
        lines = [(colours().danger, line) for line in plan.mistakes]
        lines += [(colours().warning, line) for line in plan.warnings]
        self.messages.setHtml(
            "".join(f'<div style="color: {colour}">{html.escape(line)}</div>' for colour, line in lines)
        )
        self.messages.setVisible(bool(plan.mistakes or plan.warnings))
        self.add.setText(f"Add {counted(len(plan.units), 'unit')}")
        self.add.setEnabled(not plan.mistakes)
        if first:
            self.add.setFocus()

    def _column_lines(self) -> Iterator[MatchLine]:
        for match in self.plan.columns:
            column = match.column
            examples = self._examples[column]
            choose = partial(self._correct, "columns", column)
            yield MatchLine(
                column.title,
                " ".join(examples[:200].split()) or "(empty)",
                self.plan.column_choices,
                match.key,
                match.certainty,
                choose,
            )

    def _size_lines(self) -> Iterator[MatchLine]:
        sizes = corrected_sizes(self._roster, self._corrections)[:_MOST_WORDS]
        for asked, size in zip(self._roster.sizes, sizes, strict=False):
            choices = {value: value for value in (*CHOICES[size.key], asked.value)}
            choose = partial(self._correct, "sizes", asked)
            yield MatchLine(
                f"{size.key.capitalize()}: {size.squad}",
                "",
                choices,
                size.value,
                size.certainty,
                choose,
            )

    def _word_lines(self) -> Iterator[MatchLine]:
        sides = [side.name for side in self._scenario.sides]
        for match in self.plan.columns:
            if match.length_unit:
                certainty: Certainty = "guessed" if match.unit_certainty == "guessed" else "sure"
                choose = partial(self._correct, "length_units", match.column)
                title = f"Numbers in {match.column.title}"
                yield MatchLine(title, "Length", _LENGTH_UNITS, match.length_unit, certainty, choose)
        # Those that still need an answer must be among the ones shown.
        urgent = sorted(self.plan.words, key=lambda word: word.certainty != "unknown")[:_MOST_WORDS]
        for word in self.plan.words if len(self.plan.words) <= _MOST_WORDS else urgent:
            kind = word.word.kind
            choices = {
                one: f"New side: {one}" if kind == "side" and one not in sides else one
                for one in word.choices
            }
            choose = partial(self._correct, "words", word.word)
            title = word.written[:60] or "No side given"
            yield MatchLine(title, kind.capitalize(), choices, word.meaning, word.certainty, choose)

    def _correct(self, part: str, subject: object, value: str) -> None:
        """Note the user's choice for one column, unit of length, word or size."""
        changed: dict[str, Any] = {part: {**getattr(self._corrections, part), subject: value}}
        self._corrections = replace(self._corrections, **changed)
        self._refresh()

    def _set_counts_in_names(self, on: bool) -> None:
        self._corrections = replace(self._corrections, counts_in_names=on)
        self._refresh()

    def _agree(self) -> None:
        self.agreed.emit(self.plan.units, self.plan.detachments)
        in_background(
            self.parent() or self, partial(remember_sizes, corrected_sizes(self._roster, self._corrections))
        )
        self.accept()
