"""The keys that rule systems declare for sides, units and terrain: reading and checking their values."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field
from tabletop_ar.scenario.keys.values import parse_pair
from tabletop_ar.scenario.keys.vocabulary import Owner, Vocabulary
from tabletop_ar.scenario.limits import LONGEST_LENGTH
from tabletop_ar.table.pieces import Unit
from tabletop_ar.text_files.key_reader import KeyReader
from tabletop_ar.text_files.toml_reader import key_word


def read_rule_keys(entry: KeyReader, vocabulary: Vocabulary, owner: Owner) -> dict[str, Any]:
    """The values given for declared keys. Call it after the entry's other keys have been taken."""
    fields = [*vocabulary.fields_of(owner)]
    entry.asked |= dict.fromkeys(key_word(field.name) for field in fields)
    fields += filter(None, (vocabulary.field(key, owner) for key in entry.unasked))
    keys = {}
    for field in fields:
        value = entry.take(key_word(field.name), parse_pair if field.kind == "point" else field.parse, None)
        # A unit keeps even a default value, since its rules may look for the key itself.
        if value is not None and (owner == "unit" or value != field.default):
            keys[field.name] = value
    return keys


def rule_key_faults(
    keys: Mapping[str, Any], vocabulary: Vocabulary, owner: Owner
) -> Iterator[tuple[str, str]]:
    """Each key whose value its declaration refuses, with the reason."""
    for name, value in keys.items():
        try:
            if value is not None and (field := vocabulary.field(name, owner)):
                _check(field, value)
        except Problem as problem:
            yield name, str(problem)


def without_points(unit: Unit) -> Unit:
    """The unit without keys that name a place on this table, for a copy or a saved army."""
    return replace(unit, keys={key: value for key, value in unit.keys.items() if not is_point(value)})


def is_point(value: object) -> bool:
    """Whether a key's value is a place. No other kind of key holds a sequence: lists are kept as text."""
    return isinstance(value, list | tuple)


def _check(field: Field, value: object) -> None:
    parsed = field.parse(value)
    if field.kind == "point" and max(map(abs, parsed)) > LONGEST_LENGTH:
        raise Problem(f"this is further than the limit of {LONGEST_LENGTH:g} in. Check the unit.")
