"""Turn a roster's rows into units, and say what was guessed or not understood on the way."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, time
from typing import Any

from tabletop_ar.scenario import limits
from tabletop_ar.scenario.keys.pieces import unit_from
from tabletop_ar.scenario.keys.values import parse_flag, parse_text
from tabletop_ar.scenario.rosters import quantities
from tabletop_ar.scenario.rosters.cells import NO_RESULT
from tabletop_ar.scenario.rosters.column_matching import (
    LEFT_OUT,
    OWN,
    STATUS_PREFIX,
    ColumnMatch,
    RosterContext,
    match_columns,
)
from tabletop_ar.scenario.rosters.copies import ListedUnit
from tabletop_ar.scenario.rosters.headings import are_flags, heading_word
from tabletop_ar.scenario.rosters.model import Cell, Corrections, Roster, RosterRow, is_blank
from tabletop_ar.scenario.rosters.nesting import Posting, named_in_full, nested
from tabletop_ar.scenario.rosters.reading import too_many_units
from tabletop_ar.scenario.rosters.word_matching import HIDDEN, IN_SIGHT, WordMatch, WordMatcher
from tabletop_ar.table.detachments import Detachment
from tabletop_ar.table.lengths import parse_length
from tabletop_ar.text_files.key_reader import KeyReader

_NESTING = ("detachment", "part_of", "part_of_2")
_TICKS = ("hidden", "follow")
"""Spreadsheets fill a column of tick boxes with FALSE, far below the last unit."""


@dataclass(frozen=True)
class MatchedRoster:
    """A roster's units, and how its columns and words were understood."""

    columns: Sequence[ColumnMatch]
    words: Sequence[WordMatch]
    listed: Sequence[ListedUnit]
    warnings: Sequence[str]
    """About single rows. See `matching_warnings` for the columns and words."""
    detachments: Sequence[Detachment] = ()
    """Those that the roster nests, or gives a coherency."""

    def matching_warnings(self) -> Iterator[str]:
        """Tell a user who has no preview of each column or word that was guessed or not understood."""
        for match in self.columns:
            about = f'{match.column.place}: the column "{match.column.title}"'
            own = f'head it "extra.{match.column.title}"'
            if match.certainty == "guessed":
                yield f'{about} was read as "{match.key}". If it means something else, {own}.'
            elif match.certainty == "unknown" and not match.column.heading:
                yield f"{about} has no heading, so it was not read. Give it one."
            elif match.certainty == "unknown":
                yield (
                    f"{about} was not understood. It is kept as a note, and has no effect on the game. "
                    f"Rename it after a unit's key, or {own} if it is a note."
                )
        for word in self.words:
            if word.certainty == "guessed" and word.written != word.meaning:
                kind = "mark" if word.word.kind == "hidden" else word.word.kind
                yield (
                    f'{word.place}: the {kind} "{word.written[:60]}" was read as "{word.meaning}". '
                    f"If that is wrong, write one of: {', '.join(word.choices)}."
                )


def match_roster(
    roster: Roster, context: RosterContext, corrections: Corrections, tag_size: float, mistakes: list[str]
) -> MatchedRoster:
    """Read every row as a unit. Mistakes in cells are added to `mistakes`."""
    columns = match_columns(roster, context, corrections)
    matcher = WordMatcher(context, corrections, any_type=roster.is_army_list)
    reader = _RowReader(columns, context, corrections, matcher, tag_size, mistakes)
    mistakes += roster.mistakes
    listed = [one for row in roster.rows if (one := reader.read(row))]
    if sum(one.quantity for one in listed) > limits.MOST_UNITS:
        raise too_many_units(roster.name)
    words = list(reader.words.matches.values())
    names, detachments = nested(reader.postings)
    listed = [
        replace(one, unit=replace(one.unit, detachment=name)) for one, name in zip(listed, names, strict=True)
    ]
    return MatchedRoster(columns, words, listed, [*roster.warnings, *reader.warnings], detachments)


class _RowReader:
    """Reads rows by the keys that their columns were given."""

    def __init__(
        self,
        columns: Sequence[ColumnMatch],
        context: RosterContext,
        corrections: Corrections,
        words: WordMatcher,
        tag_size: float,
        mistakes: list[str],
    ) -> None:
        self._columns = {match.column: match for match in columns if match.key != LEFT_OUT}
        self._reserved = {match.column for match in columns if match.key != OWN and match.reserved}
        self._has_names = any(match.key == "name" for match in columns)
        self._context, self._corrections = context, corrections
        self._tag_size, self._mistakes = tag_size, mistakes
        self.words = words
        self.warnings: list[str] = []
        self.postings: list[Posting] = []
        """One for each unit that has been read."""

    def read(self, row: RosterRow) -> ListedUnit | None:
        """The row's unit, or None if the row holds only notes."""
        values, faults, reserved = self._values(row)
        values |= {size.key: self._corrections.sizes.get(size, size.value) for size in row.sizes}
        if not self._has_names and "type" in values:
            values["name"] = values["type"]
        if "name" not in values and reserved <= set(_TICKS):
            if notes := [text for cell in row.cells.values() if not are_flags([text := str(cell)])]:
                self.warnings.append(
                    f'{row.place}: "{notes[0][:40]}" was passed over: its row names no unit.'
                )
            return None
        quantity, tags = self._quantity(values, row.place), []
        if quantity > 1 and (tags := quantities.parse_tags(str(values.get("tag", "")))):
            values["tag"] = tags[0]
            if len(tags) > quantity:
                faults["tag"] = f"lists {len(tags)} tags for {quantity} units. Give one for each."
        self._translate(values, reserved, row.place)
        names = self._detachments(values, row)
        label = f'unit "{str(values.get("name", ""))[:60]}"'
        entry = KeyReader(values, lambda _key: row.place, self._mistakes, label)
        for key, fault in faults.items():
            entry.refuse(key, fault)
        coherency = entry.take("coherency", parse_length, None)
        unit = unit_from(entry, self._context.vocabulary, self._tag_size)
        self.postings.append(Posting(unit.side, names, coherency))
        return ListedUnit(unit, entry, quantity, tags)

    def _detachments(self, values: dict[str, Any], row: RosterRow) -> tuple[str, ...]:
        """Take the names of a row's detachments out of `values`, smallest first."""
        cells = {key: parse_text(values.pop(key)) for key in _NESTING if key in values}
        header = next(iter(row.cells)).header
        matches = {match.key: match for column, match in self._columns.items() if column.header == header}
        own, larger = matches.get("detachment"), matches.get("part_of")
        if own and own.reserved and not (larger and larger.certainty != "guessed"):
            # A guess must not rename what the user has named.
            return (cells["detachment"],) if "detachment" in cells else row.detachments
        names = [
            named_in_full(cell, matches[key].column.title) if larger else cell for key, cell in cells.items()
        ]
        return tuple(dict.fromkeys(filter(None, (*names, *row.detachments))))

    def _values(self, row: RosterRow) -> tuple[dict[str, Any], dict[str, str], set[str]]:
        """The row's values by key, its faults by key, and the keys that it gives under their own headings."""
        values: dict[str, Any] = {}
        faults, reserved = {}, set()
        for column, cell in row.cells.items():
            match = self._columns.get(column)
            if match is None or cell == "" or (match.key != "name" and is_blank(cell)):
                continue
            if column in self._reserved:
                reserved.add(match.key)
            elif own := re.sub(r"^extra[._]", "", heading_word(column.heading)):
                values.setdefault("extra", {})[own] = _own_value(cell)
            if match.key == OWN:
                continue
            if column in self._reserved and (fault := _unreadable(cell)):
                faults[match.key] = fault
            values[match.key] = _with_unit(
                cell, match.length_unit if match.unit_certainty != "unknown" else ""
            )
        x, y = values.pop("x", None), values.pop("y", None)
        if x is not None and y is not None:
            values["at"] = [x, y]
        elif x is not None or y is not None:
            faults["y" if y is None else "x"] = "is empty. Give both x and y, or neither."
        return values, faults, reserved

    def _quantity(self, values: dict[str, Any], place: str) -> int:
        """Take the number of units out of `values`, from its own column or from the name."""
        name = str(values.get("name", ""))
        if "quantity" in values:
            text = str(values.pop("quantity"))
            quantity = quantities.parse_quantity(text)
            if quantity is None:
                self.warnings.append(
                    f'{place}: the quantity "{text[:40]}" was not understood, so "{name[:60]}" is one unit. '
                    f"Write a whole number, up to {quantities.MOST_IN_A_ROW}."
                )
            elif quantity == 0:
                self.warnings.append(f'{place}: "{name[:60]}" was left out, since its quantity is 0.')
            return 1 if quantity is None else quantity
        one_piece = "tag" in values or "at" in values
        if self._corrections.counts_in_names and not one_piece and (found := quantities.count_in_name(name)):
            values["name"] = found[0]
            self.warnings.append(f'{place}: "{name[:60]}" was read as {found[1]} × "{found[0][:60]}".')
            return found[1]
        return 1

    def _translate(self, values: dict[str, Any], reserved: set[str], place: str) -> None:
        """Put the game's words in place of the club's."""
        previewed, meaning = self._context.previewed, self.words.meaning
        if "type" in values:
            values["type"] = meaning("type", str(values["type"]), place)
        elif previewed and not self._context.vocabulary.only_type and "name" in values:
            # Asked once for "Panther 1" to "Panther 9", and guessed for such names as "Rifle squad".
            values["type"] = meaning("type", re.sub(r" \d$", "", str(values["name"])), place)
        if "side" in values or previewed:
            translate = previewed or "side" not in reserved
            values["side"] = meaning("side", str(values.get("side", "")), place, translate=translate)
        elif self._corrections.side:
            values["side"] = self._corrections.side
        if "hidden" in values:
            translate = previewed or "hidden" not in reserved
            mark = meaning("hidden", str(values["hidden"]), place, translate=translate)
            values["hidden"] = {HIDDEN: True, IN_SIGHT: False}.get(mark, mark)
        statuses = self.words.statuses(str(values.get("status", "")), place)
        for key in [key for key in values if key.startswith(STATUS_PREFIX)]:
            if not are_flags([tick := str(values.pop(key))]) or parse_flag(tick):
                statuses.append(key.removeprefix(STATUS_PREFIX))
        if HIDDEN in statuses and not self._context.vocabulary.status(HIDDEN):
            values["hidden"], statuses = True, [status for status in statuses if status != HIDDEN]
        values["status"] = statuses


def _unreadable(cell: Cell) -> str:
    """Why a workbook's cell cannot be used; empty if it can."""
    if isinstance(cell, date | time):
        return "the spreadsheet made this a date. Format the cell as text and type it again."
    if cell == NO_RESULT:
        return "its formula has no result yet. Open the workbook in a spreadsheet and save it."
    return ""


def _with_unit(cell: Cell, unit: str) -> Cell:
    """Write the column's unit of length after a cell's plain numbers, which are otherwise inches."""
    if isinstance(cell, date | time):
        return str(cell)
    if not unit or not re.search(r"(?i)\d( oval)?$", str(cell)):
        return cell
    return re.sub(r"(?i)(?<=\d)(?=;|, |( oval)?$)", unit, str(cell))


def _own_value(cell: Cell) -> Cell:
    """A cell of the user's own column, with numbers as numbers whether from a workbook or from CSV."""
    if isinstance(cell, str) and re.fullmatch(r"-?(0|[1-9]\d{0,8})([.,]\d{1,2})?", cell):
        return int(cell) if cell.lstrip("-").isdigit() else float(cell.replace(",", "."))
    return cell
