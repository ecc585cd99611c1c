"""A roster: a header of unit keys, then a row for each unit."""

import difflib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time
from pathlib import Path
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.keys.key_reader import KeyReader
from tabletop_ar.scenario.keys.values import parse_text
from tabletop_ar.scenario.keys.vocabulary import Vocabulary
from tabletop_ar.scenario.rosters.cells import (
    HEADER_WITHIN,
    NO_RESULT,
    Cell,
    CellSheet,
    Row,
    read_sheets,
    text_sheet,
)
from tabletop_ar.text_files.toml_reader import key_word

CLIPBOARD = "The pasted text"
COLUMNS = (
    *("name", "id", "side", "type", "tag", "tag_size", "tag_height", "tag_offset", "x", "y", "at", "heading"),
    *("base", "height", "elevation", "status", "turret", "search", "detachment", "hidden", "holds"),
)
LATER_COLUMNS = ("follow",)
"""Headings merely like these, such as "followers", were the user's own in older rosters, and stay so."""

_BY_LETTERS = {key.replace("_", ""): key for key in (*COLUMNS, *LATER_COLUMNS)} | {
    "unit": "name",
    "unitname": "name",
    "unittype": "type",
    "tagno": "tag",
    "tagnumber": "tag",
    "basesize": "base",
}
_HEADING = re.compile(r"(?i)(.*?)(?:[\s_(\[]+(mm|cm|in|inch|inches|ft)[)\]]?|\s*[(\[].*[)\]])?[\s:*#.?]*")
_NOTHING = ("", "-", "–", "—", "n/a", "#n/a", "na", "null", "none", "\\n")
_TOTAL = re.compile(r"(?i)(grand |sub-?)?totals?\b.*|sum:?")
_MISSPELT = 0.8
"""Likeness to a key above which a heading is a slip, such as "haeding", and not the user's own column."""


@dataclass(frozen=True)
class _Column:
    key: str
    unit: str = ""
    """Of length, from a heading such as "Base (mm)"."""
    own: bool = False
    """The user's own, such as points or notes: it goes into `extra`."""


def roster_entries(
    source: Path | str, vocabulary: Vocabulary, mistakes: list[str], defaults: Mapping[str, str] | None = None
) -> Iterator[KeyReader]:
    """An entry for each unit in a file or in pasted text. `defaults` stand in for empty cells."""
    if isinstance(source, Path):
        sheets = read_sheets(source, _headings_in)
    else:
        sheets = [text_sheet(source, CLIPBOARD, _headings_in)]
    name = source if isinstance(source, Path) else CLIPBOARD
    headed = [(sheet, header) for sheet in sheets if (header := _header_row(sheet)) is not None]
    if not any(row for sheet in sheets for row in sheet.rows):
        raise Problem(f"{name}: there is nothing in it. It needs a header row, then a row for each unit.")
    if not headed:
        raise Problem(
            f"{name}, row 1: there is no header with a name "
            "column. Put a row above the units with headings such as name, side, type, tag."
        )
    count = 0
    for sheet, header in headed:
        for entry in _entries(sheet, header, vocabulary, mistakes, defaults or {}):
            if (count := count + 1) > limits.MOST_UNITS:
                raise Problem(
                    f"{sheet.name}: has more than the limit of {limits.MOST_UNITS} units. Use fewer."
                )
            yield entry


def _known(cell: Cell) -> str | None:
    return _BY_LETTERS.get(key_word(_split_heading(cell)[0]).replace("_", ""))


def _split_heading(cell: Cell) -> tuple[str, str]:
    parts = _HEADING.fullmatch(parse_text(cell)[:60])
    return (parts[1], parts[2] or "") if parts else ("", "")


def _headings_in(row: Row) -> int:
    keys = {_known(cell) for cell in row[: limits.MOST_COLUMNS]} - {None}
    return len(keys) if "name" in keys else 0


def _header_row(sheet: CellSheet) -> int | None:
    counts = [_headings_in(row) for row in sheet.rows[:HEADER_WITHIN]]
    return counts.index(max(counts)) if any(counts) else None


def _columns(header: Row, place: str, vocabulary: Vocabulary) -> list[_Column | None]:
    columns: list[_Column | None] = []
    mistakes = []
    keys = [*COLUMNS, *(key_word(field.name) for field in vocabulary.fields)]
    has_name = any(key_word(_split_heading(cell)[0]) == "name" for cell in header)
    for cell in header:
        title, unit = _split_heading(cell)
        word = key_word(title)
        key = _known(cell) or (word if word and vocabulary.field(word) else None)
        if key == "name" and word != "name" and has_name:
            key = None
        if key and any(column and not column.own and column.key == key for column in columns):
            mistakes.append(f'{place}: two columns are headed "{key}". Remove or rename one.')
        elif not key and (meant := _meant(word, keys)) and meant not in map(_known, header):
            mistakes.append(f'{place}: there is no column "{title}". Did you mean "{meant}"?')
        own = _Column(re.sub(r"^extra[._]", "", word), own=True) if word else None
        columns.append(_Column(key, unit) if key else own)
    if mistakes:
        raise Problem(*mistakes)
    return columns


def _meant(word: str, keys: Sequence[str]) -> str | None:
    # Short words with two letters swapped, such as "tga", are too unlike for difflib.
    swapped = [key for key in keys if sorted(key) == sorted(word) and key[:1] == word[:1]]
    return next(iter(swapped or difflib.get_close_matches(word, keys, 1, _MISSPELT)), None)


def _entries(
    sheet: CellSheet, header: int, vocabulary: Vocabulary, mistakes: list[str], defaults: Mapping[str, str]
) -> Iterator[KeyReader]:
    headings, place = sheet.rows[header], f"{sheet.name}, row {header + 1}"
    columns = _columns(headings, place, vocabulary)
    keys = {column.key for column in columns if column and not column.own}
    needed = ["side"] if vocabulary.only_type else ["side", "type"]
    if lacking := [key for key in needed if key not in keys and key not in defaults]:
        raise Problem(*(f'{place}: there is no "{key}" column. Add one.' for key in lacking))
    for number, row in enumerate(sheet.rows[header + 1 :], header + 2):
        if _is_aside(row, headings, len(keys)):
            continue
        place = f"{sheet.name}, row {number}"
        if len(row) > len(columns):
            mistakes.append(
                f'{place}: "{str(row[-1])[:40]}" is under no heading. '
                "Give its column one, or put quotes round a cell that holds a comma."
            )
            continue
        values, faults = _values(row, columns)
        if values.keys() <= {"extra", "hidden", "follow"}:
            continue
        entry = KeyReader(
            {**defaults, **values}, _constant(place), mistakes, f'unit "{str(values.get("name", ""))[:60]}"'
        )
        for key, fault in faults.items():
            entry.refuse(key, fault)
        yield entry


def _constant(place: str) -> Callable[[str], str]:
    return lambda _key: place


def _is_aside(row: Row, headings: Row, key_columns: int) -> bool:
    """A blank row, a comment, a total, a rule under the header, or the header again."""
    filled = [str(cell) for cell in row if cell != ""]
    if not filled or row == headings or all(re.fullmatch("[-=:_ ]+|```.*", cell) for cell in filled):
        return True
    words = [cell for cell in filled if re.search(r"[^\W\d]", cell)]
    return (
        len(words) == 1 and key_columns > 1 and bool(_TOTAL.fullmatch(words[0]) or words[0].startswith("#"))
    )


def _values(row: Row, columns: Sequence[_Column | None]) -> tuple[dict[str, Any], dict[str, str]]:
    values: dict[str, Any] = {}
    faults = {}
    for column, cell in zip(columns, row, strict=False):
        if column is None or cell == "" or (column.key != "name" and str(cell).casefold() in _NOTHING):
            continue
        if column.own:
            values.setdefault("extra", {})[column.key] = _own_value(cell)
        elif isinstance(cell, date | time):
            faults[column.key] = (
                "the spreadsheet made this a date. Format the cell as text and type it again."
            )
            values[column.key] = str(cell)
        elif cell == NO_RESULT:
            faults[column.key] = (
                "its formula has no result yet. Open the workbook in a spreadsheet and save it."
            )
            values[column.key] = cell
        else:
            bare = column.unit and re.search(r"\d$", str(cell))
            values[column.key] = _with_unit(str(cell), column.unit) if bare else cell
    if "x" in values or "y" in values:
        if "x" in values and "y" in values:
            values["at"] = [values["x"], values["y"]]
        else:
            faults["y" if "x" in values else "x"] = "is empty. Give both x and y, or neither."
    return {key: value for key, value in values.items() if key not in ("x", "y")}, faults


def _with_unit(text: str, unit: str) -> str:
    return re.sub(r"(?<=\d)(?=;|, |$)", unit, text)


def _own_value(cell: Cell) -> Cell:
    """Numbers are numbers, whether they came from a workbook or from CSV."""
    if isinstance(cell, str) and re.fullmatch(r"-?(0|[1-9]\d{0,8})([.,]\d{1,2})?", cell):
        return int(cell) if cell.lstrip("-").isdigit() else float(cell.replace(",", "."))
    return cell
