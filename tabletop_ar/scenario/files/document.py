"""One of our TOML files, split into entries that know their lines."""

from collections.abc import Mapping
from typing import Any

from propcache.api import cached_property

from tabletop_ar.problems import Problem
from tabletop_ar.scenario.keys.key_reader import KeyReader
from tabletop_ar.scenario.keys.values import parse_whole
from tabletop_ar.text_files.toml_reader import Address, line_numbers, parse_toml

FORMAT = 1


class Document:
    def __init__(self, text: str, name: str) -> None:
        values, self.text = parse_toml(text, name)
        if not values:
            raise Problem(f"{name}: the file is empty. Check that it is the right one.")
        self.name = name
        self.mistakes: list[str] = []
        self.entries: dict[tuple[str, int], KeyReader] = {}
        self.top = self._entry("", 0, values)
        version = self.top.take("format", parse_whole, FORMAT)
        if version > FORMAT:
            raise Problem(
                f"{self.place(('', 0, 'format'))}: format {version} is from a newer version of tabletop-ar, "
                f"and this one reads format {FORMAT}. Upgrade tabletop-ar to open it."
            )
        if version < 1:
            self.top.refuse("format", f"there is no format {version}. Write format = {FORMAT}.")

    def section(self, name: str) -> KeyReader:
        """A section that comes once, such as [table]; empty if it is absent."""
        return next(iter(self.sections(name, 1)), None) or self._entry(name, 0, {})

    def sections(self, name: str, most: int) -> list[KeyReader]:
        """Sections that repeat, such as [[unit]]. A lone one may have single brackets."""
        given = self.top.take(name, lambda value: value if isinstance(value, list) else [value], [])
        if not all(isinstance(values, dict) for values in given):
            heading = f"[{name}]" if most == 1 else f"[[{name}]]"
            self.top.refuse(name, f"should be a section. Write {heading}, then its keys on the lines below.")
            return []
        if len(given) > most:
            raise Problem(
                f"{self.name}: {len(given)} {name} sections are more than the limit of {most}. Use fewer."
            )
        return [self._entry(name, index, values) for index, values in enumerate(given)]

    def place(self, address: Address) -> str:
        section, index, key = address
        parent, _, child = section.partition(".")
        nearest = (address, (section, index, ""), (key, 0, ""), (parent, 0, child), ("", 0, parent))
        line = next((self._lines[one] for one in nearest if one in self._lines), None)
        return f"{self.name}, line {line}" if line else self.name

    @cached_property
    def _lines(self) -> dict[Address, int]:
        return line_numbers(self.text)

    def _entry(self, section: str, index: int, values: Mapping[str, Any]) -> KeyReader:
        entry = KeyReader(values, lambda key: self.place((section, index, key)), self.mistakes, section)
        self.entries[section, index] = entry
        return entry
