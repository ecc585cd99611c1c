"""Read rows of cells from CSV, a workbook or the clipboard."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time
from itertools import islice
from pathlib import Path
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.rosters.model import Cell
from tabletop_ar.text_files.decoding import decode, read_bytes

Row = Sequence[Cell]

HEADER_WITHIN = 50
"""Rows of titles and notes that may stand above the header."""
NO_RESULT = "(a formula)"
_SAVE_AS = "Save it from the spreadsheet as .xlsx or CSV."
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class CellSheet:
    """The cells of a text file, or of one sheet of a workbook."""

    name: str
    """For messages: the file, and the sheet if it has several."""
    rows: Sequence[Row]


def read_content(path: Path) -> bytes | str:
    """A file's bytes if it is an archive, as a workbook is, or else its text. Its name does not matter."""
    data = read_bytes(path)
    if data.startswith(_OLD_EXCEL):
        raise Problem(f"{path}: this is an old .xls workbook, or one with a password. {_SAVE_AS}")
    if data.startswith(b"%PDF"):
        raise Problem(f"{path}: this is a PDF, made for printing. Export the list as text, .rosz or CSV.")
    return data if data.startswith(_ZIP) else decode(data, str(path))


def best_separator(text: str, headings_in: Callable[[Row], int]) -> tuple[str, int]:
    """The separator that shows the most known headings in a row, and that row's score."""
    top = [line[:10_000] for line in re.split("\r\n?|\n", text, maxsplit=HEADER_WITHIN)[:HEADER_WITHIN]]

    def headings_with(separator: str) -> tuple[int, int]:
        known = max(headings_in([cell.strip('" ') for cell in line.split(separator)]) for line in top)
        return known, 0 if known else sum(separator in line for line in top)

    separator = max("\t;,|", key=headings_with)
    return separator, headings_with(separator)[0]


def text_sheet(text: str, name: str, separator: str) -> CellSheet:
    """Split text into cells."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = _within_limits(reader, name)
    except csv.Error as error:
        raise Problem(f"{name}, row {reader.line_num}: cannot be read ({error}). {_SAVE_AS}") from error
    if text.count('"') % 2:
        for number, row in enumerate(rows, 1):
            if any("\n" in (cell := str(one)) and separator in cell for one in row):
                raise Problem(
                    f'{name}, row {number}: a " takes in the rows below it. Close it, or remove it.'
                )
    return CellSheet(name, rows)


def workbook_sheets(data: bytes, name: str) -> list[CellSheet]:
    """Read every visible sheet of a workbook."""
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.MOST_UNPACKED_BYTES:
                raise Problem(
                    f"{name}: unpacks to more than the limit of {limits.MOST_UNPACKED_BYTES // 10**6} MB. "
                    "Copy the roster into a workbook of its own."
                )
        with warnings.catch_warnings(action="ignore"):  # about styles and validation that we do not read
            book, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=results)
                for results in (True, False)
            )
            pages = [page for page in book.worksheets if page.sheet_state == "visible"]
            sheets = []
            for page in pages[: limits.MOST_ROSTERS]:
                title = f'{name}, sheet "{page.title}"' if len(pages) > 1 else name
                sheets.append(CellSheet(title, _within_limits(_results(page, formulas[page.title]), title)))
            return sheets
    except Problem:
        raise
    except Exception as error:  # openpyxl fails in many ways on a damaged file
        raise Problem(f"{name}: this is not an .xlsx workbook, or it is damaged. {_SAVE_AS}") from error


def _results(page: Any, formulas: Any) -> Iterator[list[object]]:
    """The values of a sheet's cells, with formulas that have no result marked so as not to pass for empty."""
    for sheet in (page, formulas):
        sheet.reset_dimensions()  # some programs store a wrong size
    last = limits.MOST_COLUMNS
    for cells, typed in zip(
        page.iter_rows(max_col=last), formulas.iter_rows(max_col=last, values_only=True), strict=False
    ):
        pairs = zip(cells, typed, strict=False)
        yield [
            NO_RESULT if text and cell.value is None and cell.data_type == "n" else cell.value
            for cell, text in pairs
        ]


def _within_limits(rows: Iterable[Sequence[object]], name: str) -> list[Row]:
    """The rows, trimmed, unless there are too many. Spreadsheets pad with empty ones, which do no harm."""
    source = iter(rows)
    kept = [_trimmed(row) for row in islice(source, limits.MOST_ROWS)]
    if any(any(row) for row in islice(source, limits.MOST_ROWS)):
        raise Problem(f"{name}: has more than the limit of {limits.MOST_ROWS} rows. Remove some.")
    return kept


def _trimmed(row: Sequence[object]) -> Row:
    filled = [index for index, cell in enumerate(row[: limits.MOST_COLUMNS]) if cell not in (None, "")]
    return [_cell(cell) for cell in row[: filled[-1] + 1]] if filled else []


def _cell(value: object) -> Cell:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    if isinstance(value, int | float | date | time):
        return value
    text = "" if value is None else unicodedata.normalize("NFC", str(value)).strip()
    # Spreadsheets guard text against being taken for a number or a formula in these two ways.
    return re.sub(r"""^="(.*)"$|^'([-+=@\d].*)""", lambda guarded: guarded[1] or guarded[2] or "", text)
