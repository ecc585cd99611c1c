"""Find a roster's header and its rows of units among the cells of a file or of pasted text."""

import re
from collections.abc import Sequence
from pathlib import Path

from tabletop_ar.problems import Problem
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.keys.values import parse_text
from tabletop_ar.scenario.rosters.army_lists.reading import (
    army_list_in_archive,
    army_list_in_text,
    structured_army_list,
)
from tabletop_ar.scenario.rosters.army_lists.rows import as_roster
from tabletop_ar.scenario.rosters.army_lists.squads import ArmyList
from tabletop_ar.scenario.rosters.cells import (
    HEADER_WITHIN,
    CellSheet,
    Row,
    best_separator,
    read_content,
    text_sheet,
    workbook_sheets,
)
from tabletop_ar.scenario.rosters.headings import FAMILIAR, RESERVED, letters
from tabletop_ar.scenario.rosters.model import Roster, RosterColumn, RosterRow
from tabletop_ar.scenario.rosters.nesting import with_heading
from tabletop_ar.text_files.decoding import MOST_FILE_BYTES

CLIPBOARD = "The pasted text"

_TOTAL = re.compile(r"(?i)(?:grand |sub-?)?totals?\b(.*)|sum:?")
_FORMATION = re.compile(
    r"(?i).*\b(company|coy|kompanie|squadron|platoon|zug|troop|section|squad|battery|battalion|regiment|"
    r"brigade|detachment|group|kampfgruppe)\b.*|.*:"
)
_NAMED = 10_000
"""The score of a header that is sure to have a column of names."""


def read_roster(source: Path | str, *, needs_header: bool = False) -> Roster:
    """Read a roster, or an army builder's export, from a file or from pasted text."""
    name, content = (str(source), read_content(source)) if isinstance(source, Path) else (CLIPBOARD, source)
    if isinstance(content, bytes):
        if army := army_list_in_archive(content, name):
            return _from_army_list(army, name)
        sheets = workbook_sheets(content, name)
    else:
        if len(content) > MOST_FILE_BYTES:
            raise Problem(f"{name}: larger than the limit of {MOST_FILE_BYTES // 10**6} MB. Use less.")
        separator, score = best_separator(content, _header_score)
        if army := structured_army_list(content, name) or (
            army_list_in_text(content) if score < _NAMED else None
        ):
            return _from_army_list(army, name)
        sheets = [text_sheet(content, name, separator)]
    sheets = [sheet for sheet in sheets if any(sheet.rows)]
    if not sheets:
        raise Problem(f"{name}: there is nothing in it. It needs a header row, then a row for each unit.")
    scores = [[_header_score(row) for row in sheet.rows[:HEADER_WITHIN]] for sheet in sheets]
    # Beside a sheet that surely lists units, one with vaguer headings is more likely a price list.
    least = max((least for least in (_NAMED, 1) if max(map(max, scores)) >= least), default=0)
    if needs_header and not least:
        raise no_names(f"{name}, row 1")
    collected = _RowCollector()
    for sheet, by_row in zip(sheets, scores, strict=True):
        if max(by_row) >= least:
            collected.add(sheet, by_row.index(max(by_row)) if least else None)
        else:
            collected.warnings.append(f'{sheet.name}: was not read, since it has no column headed "Name".')
    if len(collected.rows) > limits.MOST_UNITS:
        raise too_many_units(name)
    return Roster(
        name,
        tuple(collected.columns),
        tuple(collected.rows),
        tuple(collected.warnings),
        tuple(collected.mistakes),
    )


def no_names(place: str) -> Problem:
    """The refusal of a roster in which no column gives the units' names."""
    return Problem(
        f"{place}: there is no header with a name column. "
        "Put a row above the units with headings such as name, side, type, tag."
    )


def too_many_units(name: str) -> Problem:
    """The refusal of a roster that is past the limit."""
    return Problem(f"{name}: has more than the limit of {limits.MOST_UNITS} units. Use fewer.")


def _from_army_list(army: ArmyList, name: str) -> Roster:
    models = sum(max(group.count, 0) for squad in army.squads for group in squad.models)
    if models > limits.MOST_UNITS:
        raise too_many_units(name)
    if not models:
        raise Problem(f"{name}: this army list has no models in it. Add its units, and export it again.")
    return as_roster(army, name)


def _header_score(row: Row) -> int:
    """How much a row looks like a header; 0 if it does not."""
    headings = {letters(cell) for cell in row[: limits.MOST_COLUMNS]}
    keys, familiar = {RESERVED[one] for one in headings & RESERVED.keys()}, len(headings & FAMILIAR)
    if "name" in keys:
        return _NAMED + 100 * len(keys) + familiar
    has_numbers = any(re.fullmatch(r"[\d.,]+", str(cell)) for cell in row)
    return familiar if familiar > 1 and not has_numbers else 0


class _RowCollector:
    """Gathers the rows of units from sheets, and says which others it passes over."""

    def __init__(self) -> None:
        self.columns: dict[RosterColumn, None] = {}
        self.rows: list[RosterRow] = []
        self.warnings: list[str] = []
        self.mistakes: list[str] = []

    def add(self, sheet: CellSheet, header_row: int | None) -> None:
        first = 0 if header_row is None else header_row + 1
        headings = [""] * max(map(len, sheet.rows)) if header_row is None else sheet.rows[header_row]
        header, place = tuple(map(parse_text, headings)), f"{sheet.name}, row {max(first, 1)}"
        columns = [RosterColumn(header, index, place) for index in range(len(header))]
        self.columns |= dict.fromkeys(columns)
        words = [letters(heading) for heading in header]
        # Where every unit states its side or type, a lone cell cannot be a unit.
        stated = [index for index, word in enumerate(words) if RESERVED.get(word) in ("side", "type")]
        below = sheet.rows[first:]
        may_group = any(row[index] != "" for row in below for index in stated if index < len(row))
        above: tuple[str, ...] = ()
        for number, row in enumerate(below, first + 1):
            place, filled = f"{sheet.name}, row {number}", [str(cell) for cell in row if cell != ""]
            if row == headings or all(re.fullmatch("[-=:_ ]+|```.*", cell) for cell in filled):
                continue
            if self._is_total_or_comment(filled, words, place):
                continue
            # In a column of notes, "Support platoon arrives later" is only a note.
            alone = (
                len(filled) == 1
                and len(row) <= len(words)
                and (len(row) == 1 or words[len(row) - 1] in FAMILIAR)
            )
            if may_group and alone and _FORMATION.fullmatch(filled[0][:200]):
                detachment = parse_text(filled[0]).rstrip(": ")
                above = with_heading(above, detachment)
                self.warnings.append(
                    f'{place}: "{detachment[:60]}" was read as a heading for the units below, not as a unit.'
                )
            elif len(row) > len(columns):
                self.mistakes.append(
                    f'{place}: "{str(row[-1])[:40]}" is under no heading. '
                    "Give its column one, or put quotes round a cell that holds a comma."
                )
            else:
                self.rows.append(RosterRow(place, dict(zip(columns, row, strict=False)), above))

    def _is_total_or_comment(self, filled: Sequence[str], headings: Sequence[str], place: str) -> bool:
        words = [cell for cell in filled if re.search(r"[^\W\d]", cell)]
        if len(words) != 1:
            return False
        total, surely_keys = _TOTAL.fullmatch(words[0]), sum(word in RESERVED for word in headings) > 1
        if total and not (total[1] or "").strip(": "):
            return surely_keys or len(filled) > 1
        if surely_keys and (total or words[0].startswith("#")):
            self.warnings.append(f'{place}: "{words[0][:40]}" was passed over as a total or a comment.')
            return True
        return False
