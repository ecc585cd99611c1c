"""Reads `[[table]]` and `columns`, and looks for holes in them."""

import re
from dataclasses import dataclass

from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import BLOCKED, COVERS
from tabletop_ar.rules.tables.keys.conditions import Condition, every_unit
from tabletop_ar.rules.tables.keys.reader import LONGEST, FileReader, flag_key, length_key
from tabletop_ar.rules.tables.keys.values import flag_of, numbered, remedy_for, text_of, value_of
from tabletop_ar.rules.wording import listed
from tabletop_ar.text_files.document import Section

CONTACT = 0.0
"""In place of a range."""

_MOST_STATUSES = 10
"""In one table's conditions: every mix of them is tried when looking for holes."""
_TERRAIN_TESTS = ("through", "inside", "behind", "screened_by")


@dataclass(frozen=True)
class Heading:
    """A table's column, or with `ranges` its row: a name, and the units that it is for."""

    name: str
    when: Condition
    ranges: tuple[float, ...] = ()


@dataclass(frozen=True)
class Table:
    """One table of spotting ranges, such as Open or Cover."""

    name: str
    title: str
    cover: int
    """An index into `COVERS`."""
    house: bool
    rows: tuple[Heading, ...]


def read_columns(reader: FileReader) -> tuple[Heading, ...]:
    if not reader.top.has("columns"):
        return (Heading("", Condition()),)
    return _headings(reader, reader.top, "columns", "column")


def read_table(reader: FileReader, section: Section, width: int, is_last: bool) -> Table:
    """Read a table that has `width` columns."""
    name = text_of(section, "name")
    keys = (
        reader.terrain_key("through", "This table is used when the line runs deep enough through these"),
        length_key("depth", "How deep that is, all added up", 0.0, house=False),
        flag_key(
            "both_inside", "Also use this table whenever both units stand in one piece of that terrain", False
        ),
        reader.terrain_key("inside", "This table is used when the target stands in one of these"),
        reader.terrain_key("behind", "This table is used when the line crosses one of these"),
        reader.terrain_key("screened_by", "Likewise, unless the observer is standing in it"),
    )
    reader.settings(section, name, keys, if_given=True)
    tests = [key for key in _TERRAIN_TESTS if key in section.values]
    if is_last and tests:
        section.note(tests[0], "there is a hole: the last table must take every other pair. Add one below.")
    elif not (is_last or tests):
        needed = listed(_TERRAIN_TESTS, "or")
        section.note("", f"no table after this is reached. Put it last, or give it {needed}.")
    for key in ("depth", "both_inside"):
        if key in section.values and "through" not in section.values:
            section.note(key, 'this goes with a list of terrain. Add one, such as through = ["woods"].')
    look = Field("shown_as", "choice", default="open" if is_last else "cover", choices=COVERS[:BLOCKED])
    rows = _headings(reader, section, "rows", "row", width)
    title = text_of(section, "title", "") or name
    return Table(name, title, COVERS.index(value_of(section, look)), flag_of(section, "house"), rows)


def _headings(
    reader: FileReader, section: Section, key: str, each: str, width: int | None = None
) -> tuple[Heading, ...]:
    entries = numbered(section, key, each, required=True)
    headings = []
    for entry in entries:
        when = reader.condition(entry, "when")
        name = text_of(entry, "name", "") or str(entry.values.get("when", "")).capitalize()
        headings.append(Heading(name, when, () if width is None else _ranges(entry, width, reader.scale)))
    if entries and reader.types and all(heading.when.ways for heading in headings):
        _find_holes(reader, section, key, each, headings, entries)
    return tuple(headings)


def _find_holes(
    reader: FileReader, section: Section, key: str, each: str, headings: list[Heading], entries: list[Section]
) -> None:
    named = frozenset().union(*(heading.when.words for heading in headings))
    statuses = [status.name for status in reader.statuses if status.name in named]
    if len(statuses) > _MOST_STATUSES:
        section.note(key, f"these turn on {len(statuses)} statuses. Use {_MOST_STATUSES} at most.")
        return
    used, holes = set(), dict[str, tuple[str, ...]]()
    for unit in every_unit(reader.types, statuses):
        fitting = (index for index, heading in enumerate(headings) if heading.when.fits(frozenset(unit)))
        if (first := next(fitting, None)) is None:
            holes.setdefault(unit[0], unit)
        used.add(first)
    for kind, *mix in holes.values():
        who = f'"{kind}" that is {listed(mix)}' if mix else f'"{kind}" with no status'
        section.note(key, f"there is a hole: no {each} fits {who}. Add a {each} for it.")
    for index, entry in enumerate(entries):
        if index not in used:
            entry.note("when", f"no unit ever reaches this {each}. Move it higher, or change its condition.")


def _ranges(row: Section, width: int, scale: float) -> tuple[float, ...]:
    written = row.need(
        "ranges", lambda cells: cells if isinstance(cells, list) else [cells], None, remedy_for("ranges")
    )
    if written is not None and width and len(written) != width:
        row.note("ranges", f"this needs {width}, one for each column, and has {len(written)}. Correct it.")
    ranges = []
    for number, cell in enumerate(written or (), 1):
        try:
            ranges.append(_range(cell, scale))
        except Problem as problem:
            row.note("ranges", str(problem), f"range {number}")
    return tuple(ranges)


def _range(cell: object, scale: float) -> float:
    text = cell.strip().casefold() if isinstance(cell, str) else ""
    if text == "contact":
        return CONTACT
    if metres := re.fullmatch(r"(\d+(?:\.\d+)?)\s?m", text):
        if not scale:
            raise Problem(f'"{cell}" needs a ground scale. Add metres_per_inch at the top.')
        cell = float(metres[1]) / scale
    return float(Field("range", "length", least=0, most=LONGEST).parse(cell))
