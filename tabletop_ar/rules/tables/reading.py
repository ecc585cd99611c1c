"""Reads a rules file, and reports all its mistakes and holes at once."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Status
from tabletop_ar.rules.fields import Field, Words, plain_word, words_in
from tabletop_ar.rules.outcomes import BLOCKED, COVERS
from tabletop_ar.rules.tables import settings
from tabletop_ar.rules.tables.chart import CONTACT, Arc, Chart, Heading, Ruling, Table, option_name
from tabletop_ar.rules.tables.conditions import (
    ANY,
    Condition,
    Term,
    every_unit,
    parse_change,
    parse_condition,
)
from tabletop_ar.rules.tables.values import flag_of, numbered, remedy_for, text_of, value_of
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.pieces import BLIND
from tabletop_ar.text_files.document import Document, Section

FORMAT = 1
_MOST_STATUSES = 10
"""In one table's conditions: every mix of them is tried when looking for holes."""
_TERRAIN_TESTS = ("through", "inside", "behind", "screened_by")


def read_chart(text: str, file_name: str) -> Chart:
    """The tables and settings in a rules file. Raises a Problem that lists every mistake with its line."""
    document = Document(text, file_name, FORMAT)
    if {"unit", "rules"} & document.top.values.keys():
        raise Problem(f"{file_name}: this is a scenario, not a rules file. Name a rules file or a system.")
    chart = _Reader(document.top).chart()
    document.raise_mistakes()
    return chart


class _Reader:
    """Builds a chart from a file's sections, and collects the options that they offer."""

    def __init__(self, top: Section) -> None:
        self.top = top
        self.options: dict[str, Field] = {}
        self.scale = value_of(top, Field("metres_per_inch", "number", default=0.0, least=0.001, most=1e6))
        written = words_in(value_of(top, Words("types", "text", default="", required=True)))
        self.types = tuple(self._word(top, "types", word, ()) for word in written)
        self.known = list(self.types)
        self.statuses: list[Status] = []
        for part in numbered(top, "statuses", "status"):
            self._status(part)

    def chart(self) -> Chart:
        top = self.top
        name = plain_word(text_of(top, "name"))
        if name and not re.fullmatch(r"[\w-]+", name):
            top.note("name", f'"{name}" has punctuation in it. Use letters, digits and hyphens.')
        sight = top.section("sight")
        self._settings(sight, "", settings.SIGHT)
        columns: tuple[Heading, ...] = (Heading("", Condition()),)
        if top.has("columns"):
            columns = self._headings(top, "columns", "column")
        parts = numbered(top, "table", "table", required=True)
        tables = tuple(self._table(part, len(columns), part is parts[-1]) for part in parts)
        arcs = tuple(self._arc(part) for part in numbered(top, "arc", "arc"))
        rulings = tuple(self._ruling(part, tables) for part in numbered(top, "ruling", "ruling"))
        sections = {key: top.section(key) for key in settings.SECTIONS if top.has(key)}
        for key, part in sections.items():
            self._settings(part, key, settings.SECTIONS[key])
        observation_phase, fire_phase = self._phases(sections)
        status = Field("status", "choice", "", "", True, tuple(status.name for status in self.statuses))
        chart = Chart(
            name=name,
            title=text_of(top, "title", "") or name,
            metres_per_inch=self.scale,
            types=self.types,
            statuses=tuple(self.statuses),
            observation_phase=observation_phase,
            fire_phase=fire_phase,
            sight_is_house=flag_of(sight, "house"),
            columns=columns,
            tables=tables,
            arcs=arcs,
            rulings=rulings,
            options=tuple(self.options.values()),
            status_for={
                key: value_of(sections[key], status)
                for key in ("movement", "fire", "targeting", "reserve")
                if key in sections
            },
            order_names={
                key: text_of(sections[key], "name", "") or key.capitalize()
                for key in ("search", "targeting", "reserve")
                if key in sections
            },
        )
        if "targeting" in sections and "search" not in sections:
            sections["targeting"].note("", "this needs a [search] section. Add one, or remove this.")
        top.refuse_unasked_within()
        return chart

    def _word(self, part: Section, key: str, written: str, taken: Sequence[str]) -> str:
        word = plain_word(written)
        if word in (ANY, BLIND, "not", "or", "and", *taken):
            part.note(key, f'"{written}" already has a meaning. Choose another word.')
        elif word and not re.fullmatch(r"[\w-]+", word):
            part.note(key, f'"{written}" has punctuation in it. Use letters, digits and hyphens.')
        return word

    def _status(self, part: Section) -> None:
        name, key = (
            self._word(part, "name", text_of(part, "name"), self.known),
            text_of(part, "key", "").casefold(),
        )
        if key and not (len(key) == 1 and key.isalpha()):
            part.note("key", f'"{key}" is not one letter. Choose one, or leave the key out.')
        elif key and any(status.key == key for status in self.statuses):
            part.note("key", f'another status has "{key}". Choose another letter.')
        self.known.append(name)
        self.statuses.append(Status(name, text_of(part, "help", ""), key, flag_of(part, "secret")))

    def _phases(self, sections: dict[str, Section]) -> tuple[str, str]:
        top = self.top
        field = Words("phases", "text", "The phases of a turn, in order", "Play", house=True)
        written = value_of(top, field) or field.default
        phase = Field("observation_phase", "choice", default="", choices=words_in(written))
        observation = value_of(top, phase)
        fire = value_of(sections["fire"], replace(phase, name="phase")) if "fire" in sections else ""
        if "roll" in sections and "observation_phase" not in top.values:
            sections["roll"].note("", "the dice are rolled in the observation_phase. Name one at the top.")
        needed = tuple(name for name in (observation, fire) if name)
        self._offer(top, replace(field, default=written, required=True, needed=needed))
        if observation:
            help = "For the turn once it is observed, or only while a unit stays in sight"
            lasts = Field(
                "spotting_lasts", "choice", help, "turn", choices=("turn", "while-seen"), house=True
            )
            self._offer(top, lasts)
        return observation, fire

    def _offer(self, part: Section, option: Field) -> None:
        if option.name in self.options:
            part.note("", f'this would make a second option called "{option.name}". Choose another name.')
        self.options[option.name] = option

    def _settings(self, part: Section, prefix: str, fields: Sequence[Field], if_given: bool = False) -> None:
        for field in fields:
            value = value_of(part, field)
            if field.name in part.values or not if_given:
                name = option_name(prefix, field.name)
                self._offer(part, replace(field, name=name, default=value, required=False))

    def _condition(self, part: Section, key: str) -> Condition:
        """A key's condition. One that fits nothing stands in for a mistaken one."""
        return part.need(
            key, lambda written: parse_condition(written, self.known), Condition(()), remedy_for(key)
        )

    def _headings(self, part: Section, key: str, each: str, width: int | None = None) -> tuple[Heading, ...]:
        entries = numbered(part, key, each, required=True)
        headings = []
        for entry in entries:
            when = self._condition(entry, "when")
            name = text_of(entry, "name", "") or str(entry.values.get("when", "")).capitalize()
            headings.append(Heading(name, when, () if width is None else self._ranges(entry, width)))
        if entries and self.types and all(heading.when.ways for heading in headings):
            self._find_holes(part, key, each, headings, entries)
        return tuple(headings)

    def _find_holes(
        self, part: Section, key: str, each: str, headings: list[Heading], entries: list[Section]
    ) -> None:
        named = frozenset().union(*(heading.when.words for heading in headings))
        statuses = [status.name for status in self.statuses if status.name in named]
        if len(statuses) > _MOST_STATUSES:
            part.note(key, f"these turn on {len(statuses)} statuses. Use {_MOST_STATUSES} at most.")
            return
        used, holes = set(), dict[str, tuple[str, ...]]()
        for unit in every_unit(self.types, statuses):
            fitting = (index for index, heading in enumerate(headings) if heading.when.fits(frozenset(unit)))
            if (first := next(fitting, None)) is None:
                holes.setdefault(unit[0], unit)
            used.add(first)
        for kind, *mix in holes.values():
            who = f'"{kind}" that is {listed(mix)}' if mix else f'"{kind}" with no status'
            part.note(key, f"there is a hole: no {each} fits {who}. Add a {each} for it.")
        for index, entry in enumerate(entries):
            if index not in used:
                entry.note(
                    "when", f"no unit ever reaches this {each}. Move it higher, or change its condition."
                )

    def _ranges(self, row: Section, width: int) -> tuple[float, ...]:
        written = row.need(
            "ranges", lambda cells: cells if isinstance(cells, list) else [cells], None, remedy_for("ranges")
        )
        if written is not None and width and len(written) != width:
            row.note(
                "ranges", f"this needs {width}, one for each column, and has {len(written)}. Correct it."
            )
        ranges = []
        for number, cell in enumerate(written or (), 1):
            try:
                ranges.append(self._range(cell))
            except Problem as problem:
                row.note("ranges", str(problem), f"range {number}")
        return tuple(ranges)

    def _range(self, cell: object) -> float:
        text = cell.strip().casefold() if isinstance(cell, str) else ""
        if text == "contact":
            return CONTACT
        if metres := re.fullmatch(r"(\d+(?:\.\d+)?)\s?m", text):
            if not self.scale:
                raise Problem(f'"{cell}" needs a ground scale. Add metres_per_inch at the top.')
            cell = float(metres[1]) / self.scale
        return float(Field("range", "length", least=0, most=settings.LONGEST).parse(cell))

    def _table(self, part: Section, width: int, is_last: bool) -> Table:
        name = text_of(part, "name")
        self._settings(part, name, settings.TABLE, if_given=True)
        tests = [key for key in _TERRAIN_TESTS if key in part.values]
        if is_last and tests:
            part.note(tests[0], "there is a hole: the last table must take every other pair. Add one below.")
        elif not (is_last or tests):
            part.note(
                "", f"no table after this is reached. Put it last, or give it {listed(_TERRAIN_TESTS, 'or')}."
            )
        for key in ("depth", "both_inside"):
            if key in part.values and "through" not in part.values:
                part.note(key, 'this goes with a list of terrain. Add one, such as through = ["woods"].')
        look = Field("shown_as", "choice", default="open" if is_last else "cover", choices=COVERS[:BLOCKED])
        rows = self._headings(part, "rows", "row", width)
        return Table(
            name,
            text_of(part, "title", "") or name,
            COVERS.index(value_of(part, look)),
            flag_of(part, "house"),
            rows,
        )

    def _arc(self, part: Section) -> Arc:
        name = text_of(part, "name")
        self._settings(part, name, settings.ARC)
        return Arc(name, self._condition(part, "when"), flag_of(part, "house"))

    def _ruling(self, part: Section, tables: Sequence[Table]) -> Ruling:
        note, option, on = (
            text_of(part, "note"),
            option_name(text_of(part, "option", "")),
            flag_of(part, "on", True),
        )
        if option:
            self._offer(part, Field(option, "flag", note.rstrip("."), on, house=True))
        elif not on:
            part.note("on", "nothing could switch this ruling on. Give it an option, or remove it.")
        for_observer = part.has("observer")
        when = self._condition(part, "observer" if for_observer else "target")
        unchanged: tuple[Term, ...] = ()
        change = part.need(
            "counts_as", lambda written: parse_change(written, self.known), unchanged, remedy_for("counts_as")
        )
        if any(word in self.types and not wanted for word, wanted in change):
            part.note("counts_as", "a unit must keep a type. Name the type that it counts as.")
        only = []
        if not for_observer:
            table = Field("tables", "choice", choices=tuple(table.name for table in tables))
            for written in words_in(value_of(part, Words("tables", "text", default=""))):
                try:
                    only.append(table.parse(written))
                except Problem as problem:
                    part.note("tables", str(problem))
        return Ruling(note, option, for_observer, when, change, tuple(only))
