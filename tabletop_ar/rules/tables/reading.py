"""Reads a rules file, and reports all its mistakes and holes at once."""

import re
import tomllib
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
from tabletop_ar.rules.tables.sections import RulesSection
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.pieces import BLIND

FORMAT = 1
_MOST_STATUSES = 10
"""In one table's conditions: every mix of them is tried when looking for holes."""
_TERRAIN_TESTS = ("through", "inside", "behind", "screened_by")


def read_chart(text: str, file_name: str) -> Chart:
    try:
        values = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise Problem(
            f"{file_name}: this is not TOML: {error}. Check the quotes and brackets there."
        ) from None
    if isinstance(written := values.get("format"), int) and written > FORMAT:
        raise Problem(f"{file_name}: format {written} is newer than this program reads. Update tabletop-ar.")
    if "unit" in values or "rules" in values:
        raise Problem(f"{file_name}: this is a scenario, not a rules file. Name a rules file or a system.")
    mistakes: list[str] = []
    chart = _Reader(RulesSection(values, "", mistakes)).chart()
    if mistakes:
        raise Problem(*(f"{file_name}: {mistake}" for mistake in mistakes))
    return chart


class _Reader:
    def __init__(self, top: RulesSection) -> None:
        self.top = top
        self.options: dict[str, Field] = {}
        top.value(Field("format", "integer", required=True, least=FORMAT, most=FORMAT))
        self.scale = top.value(Field("metres_per_inch", "number", default=0.0, least=0.001, most=1e6))
        written = words_in(top.value(Words("types", "text", default="", required=True)))
        self.types = tuple(self._word(top, "types", word, ()) for word in written)
        self.known = list(self.types)
        self.statuses: list[Status] = []
        for part in top.parts("statuses", "status"):
            self._status(part)

    def chart(self) -> Chart:
        top = self.top
        name = plain_word(top.text("name"))
        if name and not re.fullmatch(r"[\w-]+", name):
            top.note("name", f'"{name}" has punctuation in it. Use letters, digits and hyphens.')
        sight = top.part("sight") or RulesSection({}, "[sight]", top.mistakes)
        self._settings(sight, "", settings.SIGHT)
        columns: tuple[Heading, ...] = (Heading("", Condition()),)
        if top.has("columns"):
            columns = self._headings(top, "columns", "column")
        parts = top.parts("table", "table", required=True)
        tables = tuple(self._table(part, len(columns), part is parts[-1]) for part in parts)
        arcs = tuple(self._arc(part) for part in top.parts("arc", "arc"))
        rulings = tuple(self._ruling(part, tables) for part in top.parts("ruling", "ruling"))
        sections = {key: part for key in settings.SECTIONS if (part := top.part(key))}
        for key, part in sections.items():
            self._settings(part, key, settings.SECTIONS[key])
        observation_phase, fire_phase = self._phases(sections)
        status = Field("status", "choice", "", "", True, tuple(status.name for status in self.statuses))
        chart = Chart(
            name=name,
            title=top.text("title", "") or name,
            metres_per_inch=self.scale,
            types=self.types,
            statuses=tuple(self.statuses),
            observation_phase=observation_phase,
            fire_phase=fire_phase,
            sight_is_house=sight.flag("house"),
            columns=columns,
            tables=tables,
            arcs=arcs,
            rulings=rulings,
            options=tuple(self.options.values()),
            status_for={
                key: sections[key].value(status)
                for key in ("movement", "fire", "targeting", "reserve")
                if key in sections
            },
            order_names={
                key: sections[key].text("name", "") or key.capitalize()
                for key in ("search", "targeting", "reserve")
                if key in sections
            },
        )
        if "targeting" in sections and "search" not in sections:
            sections["targeting"].note("", "this needs a [search] section. Add one, or remove this.")
        top.finish()
        return chart

    def _word(self, part: RulesSection, key: str, written: str, taken: Sequence[str]) -> str:
        word = plain_word(written)
        if word in (ANY, BLIND, "not", "or", "and", *taken):
            part.note(key, f'"{written}" already has a meaning. Choose another word.')
        elif word and not re.fullmatch(r"[\w-]+", word):
            part.note(key, f'"{written}" has punctuation in it. Use letters, digits and hyphens.')
        return word

    def _status(self, part: RulesSection) -> None:
        name, key = self._word(part, "name", part.text("name"), self.known), part.text("key", "").casefold()
        if key and not (len(key) == 1 and key.isalpha()):
            part.note("key", f'"{key}" is not one letter. Choose one, or leave the key out.')
        elif key and any(status.key == key for status in self.statuses):
            part.note("key", f'another status has "{key}". Choose another letter.')
        self.known.append(name)
        self.statuses.append(Status(name, part.text("help", ""), key, part.flag("secret")))

    def _phases(self, sections: dict[str, RulesSection]) -> tuple[str, str]:
        top = self.top
        field = Words("phases", "text", "The phases of a turn, in order", "Play", house=True)
        written = top.value(field) or field.default
        phase = Field("observation_phase", "choice", default="", choices=words_in(written))
        observation = top.value(phase)
        fire = sections["fire"].value(replace(phase, name="phase")) if "fire" in sections else ""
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

    def _offer(self, part: RulesSection, option: Field) -> None:
        if option.name in self.options:
            part.note("", f'this would make a second option called "{option.name}". Choose another name.')
        self.options[option.name] = option

    def _settings(
        self, part: RulesSection, prefix: str, fields: Sequence[Field], if_given: bool = False
    ) -> None:
        for field in fields:
            value = part.value(field)
            if field.name in part.values or not if_given:
                name = option_name(prefix, field.name)
                self._offer(part, replace(field, name=name, default=value, required=False))

    def _condition(self, part: RulesSection, key: str) -> Condition:
        """One that fits nothing stands in for a mistaken one."""
        return part.read(key, lambda written: parse_condition(written, self.known), Condition(()), True)

    def _headings(
        self, part: RulesSection, key: str, each: str, width: int | None = None
    ) -> tuple[Heading, ...]:
        entries = part.parts(key, each, required=True)
        headings = []
        for entry in entries:
            when = self._condition(entry, "when")
            name = entry.text("name", "") or str(entry.values.get("when", "")).capitalize()
            headings.append(Heading(name, when, () if width is None else self._ranges(entry, width)))
        if entries and self.types and all(heading.when.ways for heading in headings):
            self._find_holes(part, key, each, headings, entries)
        return tuple(headings)

    def _find_holes(
        self, part: RulesSection, key: str, each: str, headings: list[Heading], entries: list[RulesSection]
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

    def _ranges(self, row: RulesSection, width: int) -> tuple[float, ...]:
        written = row.read("ranges", lambda cells: cells if isinstance(cells, list) else [cells], None, True)
        if written is not None and width and len(written) != width:
            row.note(
                "ranges", f"this needs {width}, one for each column, and has {len(written)}. Correct it."
            )
        ranges = []
        for number, cell in enumerate(written or (), 1):
            with row.at(f"range {number}"):
                ranges.append(self._range(cell))
        return tuple(ranges)

    def _range(self, cell: object) -> float:
        text = cell.strip().casefold() if isinstance(cell, str) else ""
        if text == "contact":
            return CONTACT
        if metres := re.fullmatch(r"(\d+(?:\.\d+)?) ?m", text):
            if not self.scale:
                raise Problem(f'"{cell}" needs a ground scale. Add metres_per_inch at the top.')
            cell = float(metres[1]) / self.scale
        return float(Field("range", "length", least=0, most=settings.LONGEST).parse(cell))

    def _table(self, part: RulesSection, width: int, is_last: bool) -> Table:
        name = part.text("name")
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
            name, part.text("title", "") or name, COVERS.index(part.value(look)), part.flag("house"), rows
        )

    def _arc(self, part: RulesSection) -> Arc:
        name = part.text("name")
        self._settings(part, name, settings.ARC)
        return Arc(name, self._condition(part, "when"), part.flag("house"))

    def _ruling(self, part: RulesSection, tables: Sequence[Table]) -> Ruling:
        note, option, on = part.text("note"), option_name(part.text("option", "")), part.flag("on", True)
        if option:
            self._offer(part, Field(option, "flag", note.rstrip("."), on, house=True))
        elif not on:
            part.note("on", "nothing could switch this ruling on. Give it an option, or remove it.")
        for_observer = part.has("observer")
        when = self._condition(part, "observer" if for_observer else "target")
        unchanged: tuple[Term, ...] = ()
        change = part.read("counts_as", lambda written: parse_change(written, self.known), unchanged, True)
        if any(word in self.types and not wanted for word, wanted in change):
            part.note("counts_as", "a unit must keep a type. Name the type that it counts as.")
        only = []
        if not for_observer:
            table = Field("tables", "choice", choices=tuple(table.name for table in tables))
            for written in words_in(part.value(Words("tables", "text", default=""))):
                with part.at("tables"):
                    only.append(table.parse(written))
        return Ruling(note, option, for_observer, when, change, tuple(only))
