"""Reads a rules file's values by their declarations, and names its sections for messages."""

from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field, Words
from tabletop_ar.text_files.document import Section

_MOST_SECTIONS = 10_000


def value_of(section: Section, field: Field) -> Any:
    """The field's value, or its default. An empty list of words may be written as empty text."""

    def parse(written: object) -> Any:
        if not isinstance(field, Words) and isinstance(written, list | dict):
            raise Problem("this is a list or a table. Write a single value.")
        if (parsed := field.parse(_with_plain_spaces(written))) == "" and field.required:
            raise Problem("this is empty. Write something between the quotes.")
        return parsed

    if field.required:
        return section.need(field.name, parse, field.default, remedy_for(field.name))
    return section.take(field.name, parse, field.default, even_empty=field.kind in ("text", "flag"))


def text_of(section: Section, key: str, default: str | None = None) -> str:
    """A key's text, which is required unless it has a default."""
    return str(value_of(section, Field(key, "text", default=default or "", required=default is None)))


def flag_of(section: Section, key: str, default: bool = False) -> bool:
    return bool(value_of(section, Field(key, "flag", default=default)))


def numbered(parent: Section, key: str, noun: str, required: bool = False) -> list[Section]:
    """The sections under a key, each labelled for messages as in `table 2 "Open", row 3`."""
    sections = parent.sections(key, _MOST_SECTIONS)
    if required and not sections:
        parent.refuse(key, f"is missing or empty. Add a {noun}.")
    for number, section in enumerate(sections, 1):
        name = f' "{str(section.values["name"])[:60]}"' if "name" in section.values else ""
        section.label = f"{parent.label}, {noun} {number}{name}".removeprefix(", ")
    return sections


def remedy_for(missing_key: str) -> str:
    return f"Add {missing_key} = … here."


def _with_plain_spaces(written: object) -> object:
    if isinstance(written, list):
        return [_with_plain_spaces(item) for item in written]
    return written.replace("\xa0", " ").replace("\u202f", " ") if isinstance(written, str) else written
