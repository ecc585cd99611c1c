"""Hands the parts their sections, and keeps the words and options that a file has declared so far."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from tabletop_ar.rules.contract import Status
from tabletop_ar.rules.fields import Field, Words, plain_word, words_in
from tabletop_ar.rules.tables.keys.conditions import ANY, Condition, parse_condition
from tabletop_ar.rules.tables.keys.values import flag_of, numbered, remedy_for, text_of, value_of
from tabletop_ar.table.pieces import BLIND, TERRAIN_KINDS
from tabletop_ar.text_files.document import Section

LONGEST = 10_000.0
"""Inches. Longer than any table, so a larger figure is a slip."""

T = TypeVar("T")


def option_name(*words: str) -> str:
    """Words joined into an option's name, such as "woods_depth"."""
    return re.sub(r"[\W_]+", "_", " ".join(words).casefold()).strip("_")


def length_key(name: str, help: str, default: float | None, house: bool = True) -> Field:
    return Field(name, "length", help, default, least=0, most=LONGEST, house=house)


def flag_key(name: str, help: str, default: bool, house: bool = True) -> Field:
    return Field(name, "flag", help, default, house=house)


class FileReader:
    """One rules file while its parts are being read. A part may use what earlier ones have declared."""

    def __init__(self, top: Section) -> None:
        self.top = top
        self.parts: list[Any] = []
        self.options: dict[str, Field] = {}
        self.scale: float = value_of(
            top, Field("metres_per_inch", "number", default=0.0, least=0.001, most=1e6)
        )
        self.types: list[str] = []
        self.statuses: list[Status] = []
        self.counters: list[str] = []
        self.added_traits: list[str] = []
        """Words that only conditions during play may test, such as "in-command"."""
        self.terrain_kinds: list[str] = list(TERRAIN_KINDS)
        self.tables: list[str] = []
        phases = Words("phases", "text", "The phases of a turn, in order", "Play", house=True)
        self._phases = replace(phases, default=value_of(top, phases) or phases.default, required=True)
        self.observation_phase = self.phase(top, "observation_phase")

    def part(self, kind: type[T]) -> T | None:
        """A part that has been read already, if the file has it."""
        return next((part for part in self.parts if isinstance(part, kind)), None)

    def section(self, name: str) -> Section | None:
        return self.top.section(name) if self.top.has(name) else None

    @property
    def words(self) -> list[str]:
        """The types and statuses."""
        return [*self.types, *(status.name for status in self.statuses)]

    def new_word(self, section: Section, key: str, written: str, taken: Sequence[str]) -> str:
        """Check a name that the file gives to a type, a status or the like."""
        word = plain_word(written)
        if word in (ANY, BLIND, "not", "or", "and", *taken):
            section.note(key, f'"{written}" already has a meaning. Choose another word.')
        elif word and not re.fullmatch(r"[\w-]+", word):
            section.note(key, f'"{written}" has punctuation in it. Use letters, digits and hyphens.')
        return word

    def read_statuses(self) -> None:
        for section in numbered(self.top, "statuses", "status"):
            name = self.new_word(section, "name", text_of(section, "name"), self.words)
            key = text_of(section, "key", "").casefold()
            if key and not (len(key) == 1 and key.isalpha()):
                section.note("key", f'"{key}" is not one letter. Choose one, or leave the key out.')
            elif key and any(status.key == key for status in self.statuses):
                section.note("key", f'another status has "{key}". Choose another letter.')
            self.statuses.append(Status(name, text_of(section, "help", ""), key, flag_of(section, "secret")))

    def status(self, section: Section, required: bool = True) -> str:
        """The status that a section sets."""
        names = tuple(status.name for status in self.statuses)
        return str(value_of(section, Field("status", "choice", "", "", required, names)))

    def phase(self, section: Section, key: str = "phase") -> str:
        """The phase that a key names, if any. A scenario cannot then take that phase away."""
        phases = self._phases
        name: str = value_of(section, Field(key, "choice", default="", choices=words_in(phases.default)))
        if name and name not in phases.needed:
            self._phases = replace(phases, needed=(*phases.needed, name))
        return name

    def offer_phases(self) -> None:
        self.offer(self.top, self._phases)
        if self.observation_phase:
            help = "For the turn once it is observed, or only while a unit stays in sight"
            choices = ("turn", "while-seen")
            self.offer(self.top, Field("spotting_lasts", "choice", help, "turn", choices=choices, house=True))

    def terrain_key(self, name: str, help: str, default: str = "") -> Field:
        """A key that lists kinds of terrain."""
        return Words(name, "text", help, default, allowed=tuple(self.terrain_kinds), house=True)

    def offer(self, section: Section, option: Field) -> None:
        """Let scenarios set an option."""
        if option.name in self.options:
            section.note("", f'this would make a second option called "{option.name}". Choose another name.')
        self.options[option.name] = option

    def settings(self, section: Section, prefix: str, keys: Sequence[Field], if_given: bool = False) -> None:
        """Read keys that are also options. The file gives each its default."""
        for key in keys:
            value = value_of(section, key)
            if key.name in section.values or not if_given:
                name = option_name(prefix, key.name)
                self.offer(section, replace(key, name=name, default=value, required=False))

    def condition(self, section: Section, key: str) -> Condition:
        """A condition on types and statuses. One that fits nothing stands in for a mistaken one."""
        return section.need(
            key, lambda written: parse_condition(written, self.words), Condition(()), remedy_for(key)
        )

    def condition_in_play(self, section: Section, key: str, *more_words: str) -> Condition | None:
        """A condition that may also test counters and command; None if the key is left out."""
        known = [*self.words, *self.added_traits, *more_words]
        return section.take(key, lambda written: parse_condition(written, known, self.counters), None)
