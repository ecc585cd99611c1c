"""`[[ruling]]`: makes one sort of unit count as another, before a row, a column or an arc is chosen."""

from dataclasses import dataclass
from typing import Self

from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field, Words, words_in
from tabletop_ar.rules.tables.keys.conditions import Condition, Term, Traits, changed, parse_change
from tabletop_ar.rules.tables.keys.reader import FileReader, option_name
from tabletop_ar.rules.tables.keys.values import flag_of, numbered, remedy_for, text_of, value_of
from tabletop_ar.rules.tables.part import Part
from tabletop_ar.text_files.document import Section


@dataclass(frozen=True)
class Ruling:
    """Makes one sort of unit count as another."""

    note: str
    option: str
    """Empty if it always applies."""
    for_observer: bool
    when: Condition
    change: tuple[Term, ...]
    tables: tuple[str, ...]
    """Empty means all."""


@dataclass(frozen=True)
class Rulings(Part):
    """The file's rulings, in order. Every file has this part, though it may hold none."""

    rulings: tuple[Ruling, ...]

    @classmethod
    def read(cls, reader: FileReader) -> Self:
        return cls(tuple(_ruling(reader, section) for section in numbered(reader.top, "ruling", "ruling")))

    def counts_as(self, kind: str, statuses: Traits, table: str | None) -> tuple[Traits, tuple[str, ...]]:
        """What a unit counts as, and the notes that say why: on a table, or with none as an observer."""
        types, notes = self.game.file.types, []
        # A type that only an add-on knows has no row, so it takes the first type's.
        traits = statuses.difference(types) | {kind if kind in types else types[0]}
        for ruling in self.rulings:
            here = ruling.for_observer == (table is None)
            here &= table is None or not ruling.tables or table in ruling.tables
            if here and self.game.options.get(ruling.option, True) and ruling.when.fits(traits):
                before, traits = traits, changed(traits, ruling.change, types)
                if traits != before:
                    notes.append(ruling.note)
        return traits, tuple(notes)


def _ruling(reader: FileReader, section: Section) -> Ruling:
    note, option = text_of(section, "note"), option_name(text_of(section, "option", ""))
    on = flag_of(section, "on", True)
    if option:
        reader.offer(section, Field(option, "flag", note.rstrip("."), on, house=True))
    elif not on:
        section.note("on", "nothing could switch this ruling on. Give it an option, or remove it.")
    for_observer = section.has("observer")
    when = reader.condition(section, "observer" if for_observer else "target")
    unchanged: tuple[Term, ...] = ()
    change = section.need(
        "counts_as", lambda written: parse_change(written, reader.words), unchanged, remedy_for("counts_as")
    )
    if any(word in reader.types and not wanted for word, wanted in change):
        section.note("counts_as", "a unit must keep a type. Name the type that it counts as.")
    only = []
    if not for_observer:
        table = Field("tables", "choice", choices=tuple(reader.tables))
        for written in words_in(value_of(section, Words("tables", "text", default=""))):
            try:
                only.append(table.parse(written))
            except Problem as problem:
                section.note("tables", str(problem))
    return Ruling(note, option, for_observer, when, change, tuple(only))
