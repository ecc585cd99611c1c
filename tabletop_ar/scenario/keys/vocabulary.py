"""The types, statuses and rule keys that a scenario may use."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from tabletop_ar.rules.fields import Field, plain_word
from tabletop_ar.rules.profiles.defaults import NO_DEFAULTS, TypeDefaults
from tabletop_ar.rules.registry import DEFAULT_SYSTEM, catalogue, load_rules
from tabletop_ar.rules.rulebook import Rulebook
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.pieces import BLIND
from tabletop_ar.table.terrain_kinds import STOCK_KINDS, KindOfTerrain
from tabletop_ar.text_files.toml_reader import key_word

ANY_TYPE = "unit"
Owner = Literal["unit", "side", "terrain"]
"""What a key belongs to."""


@dataclass(frozen=True)
class Vocabulary:
    """The types, statuses and keys that the rules in play accept.

    Statuses and keys of systems that are out of play are kept, so that one army serves every game.
    """

    rulebook: Rulebook | None
    """None while the rules themselves are wrong; then any word passes."""

    @classmethod
    def of(cls, scenario: Scenario) -> "Vocabulary":
        """What a scenario's rules accept, with its own statuses."""
        rules = load_rules(scenario.rules, scenario.options, scenario.rules_text)
        return cls(rules.with_statuses(scenario.statuses))

    @property
    def types(self) -> tuple[str, ...]:
        return self.rulebook.unit_types if self.rulebook else ()

    @property
    def statuses(self) -> tuple[str, ...]:
        return tuple(status.name for status in self.rulebook.statuses) if self.rulebook else ()

    @property
    def terrain_kinds(self) -> dict[str, KindOfTerrain]:
        return self.rulebook.terrain_kinds if self.rulebook else STOCK_KINDS

    def defaults_for(self, unit_type: str) -> TypeDefaults:
        return self.rulebook.defaults_for(unit_type) if self.rulebook else NO_DEFAULTS

    @property
    def fields(self) -> tuple[Field, ...]:
        return self.fields_of("unit")

    def fields_of(self, owner: Owner) -> tuple[Field, ...]:
        """The keys that the rules in play declare."""
        return _declared(self.rulebook, owner) if self.rulebook else ()

    @property
    def only_type(self) -> str | None:
        """The type that a unit has without saying, where there is no choice to make."""
        types = [kind for kind in self.types if kind != BLIND] or [ANY_TYPE]
        return types[0] if len(types) == 1 else None

    def type(self, word: str) -> str:
        """A type as the rules spell it, if they know it."""
        spellings = {plain_word(kind): kind for kind in (*self.types, BLIND)}
        return spellings.get(plain_word(word), word)

    def status(self, word: str) -> str | None:
        """A status as the rules spell it. None if no system has it."""
        plain = plain_word(word)
        for status in self.statuses:
            if plain_word(status) == plain:
                return status
        elsewhere = (status.name for rules in _every_rulebook() for status in rules.statuses)
        return plain if self.rulebook is None or plain in elsewhere else None

    def field(self, key: str, owner: Owner = "unit") -> Field | None:
        """A key's declaration, by the rules in play or by any other system."""
        word = key_word(key)
        for field in self.fields_of(owner):
            if key_word(field.name) == word:
                return field
        elsewhere = (field for rules in _every_rulebook() for field in _declared(rules, owner))
        return next((field for field in elsewhere if key_word(field.name) == word), None)


def _declared(rules: Rulebook, owner: Owner) -> tuple[Field, ...]:
    return {"unit": rules.unit_fields, "side": rules.side_fields, "terrain": rules.terrain_fields}[owner]


@cache
def _every_rulebook() -> tuple[Rulebook, ...]:
    return tuple(load_rules([one.name] if one.base else [DEFAULT_SYSTEM, one.name]) for one in catalogue())
