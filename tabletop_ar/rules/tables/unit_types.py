"""`types`, `[[type]]` and `counters`: the types of unit, and what a unit of each has unless it says."""

from dataclasses import dataclass, field
from typing import Self

from tabletop_ar.rules.fields import Field, Words, plain_word, words_in
from tabletop_ar.rules.profiles.defaults import NO_DEFAULTS, TypeDefaults
from tabletop_ar.rules.profiles.values import parse_counters
from tabletop_ar.rules.profiles.weapons import LONGEST_LENGTH, parse_weapons
from tabletop_ar.rules.tables.keys.reader import FileReader
from tabletop_ar.rules.tables.keys.values import numbered, text_of, value_of
from tabletop_ar.rules.tables.part import Part
from tabletop_ar.table.pieces import BLIND, Unit
from tabletop_ar.table.weapons import Weapon
from tabletop_ar.text_files.document import Section


@dataclass(frozen=True)
class TypeProfile:
    """What the file says of one type."""

    move: float | None = None
    weapons: tuple[Weapon, ...] = ()
    facings: bool | None = None
    """Whether shots strike its front, side or rear. None leaves it to the type's name."""
    defaults: TypeDefaults = field(default_factory=TypeDefaults)


@dataclass(frozen=True)
class UnitTypes(Part):
    """The types of unit. Every file has this part, which reads the statuses too."""

    profiles: dict[str, TypeProfile]

    @classmethod
    def read(cls, reader: FileReader) -> Self:
        top, sections = reader.top, numbered(reader.top, "type", "type")
        written = words_in(value_of(top, Words("types", "text", default="", required=not sections)))
        reader.types += (reader.new_word(top, "types", word, ()) for word in written)
        shared: dict[str, int] = top.take("counters", parse_counters, {})
        profiles: dict[str, TypeProfile] = {}
        for section in sections:
            name = text_of(section, "name")
            # A Blind is a type in every game, and may be given a move and a height like any other.
            is_blind = plain_word(name) == BLIND
            kind = BLIND if is_blind else reader.new_word(section, "name", name, list(profiles))
            profiles[kind] = _profile(section, {} if is_blind else shared)
            if not is_blind and kind not in reader.types:
                reader.types.append(kind)
        if sections and not reader.types:
            top.refuse("types", "is missing. Add a type other than a Blind.")
        plain = TypeProfile(defaults=TypeDefaults(counters=shared))
        profiles = dict.fromkeys(reader.types, plain) | profiles
        reader.counters += dict.fromkeys(name for one in profiles.values() for name in one.defaults.counters)
        reader.read_statuses()
        return cls(profiles)

    @property
    def defaults(self) -> dict[str, TypeDefaults]:
        return {kind: one.defaults for kind, one in self.profiles.items() if one.defaults != NO_DEFAULTS}

    @property
    def weapons(self) -> list[Weapon]:
        """Every weapon that the file names."""
        return [weapon for profile in self.profiles.values() for weapon in profile.weapons]

    def profile(self, unit: Unit) -> TypeProfile:
        return self.profiles.get(unit.type) or TypeProfile()

    def move_allowance(self, unit: Unit, allowance: float | None) -> float | None:
        return self.profile(unit).move if allowance is None else allowance


def _profile(section: Section, shared_counters: dict[str, int]) -> TypeProfile:
    height = value_of(section, Field("height", "length", default=Unit.height, least=0, most=LONGEST_LENGTH))
    counters: dict[str, int] = section.take("counters", parse_counters, {})
    return TypeProfile(
        value_of(section, Field("move", "length", least=0, most=LONGEST_LENGTH)),
        section.take("weapons", parse_weapons, ()),
        value_of(section, Field("facings", "flag")),
        TypeDefaults(height, shared_counters | counters),
    )
