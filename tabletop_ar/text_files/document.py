"""A scenario, army, terrain or rules file, as sections whose mistakes are told with their line numbers."""

from collections.abc import Mapping
from typing import Any

from propcache.api import cached_property

from tabletop_ar.problems import Problem
from tabletop_ar.text_files.key_lines import KeyPath, key_lines
from tabletop_ar.text_files.key_reader import KeyReader, file_and_line, raise_mistakes
from tabletop_ar.text_files.toml_reader import Address, key_word, parse_toml

FORMAT = 1
"""The version of scenarios, armies and saved terrain."""


class Document:
    """One TOML file. It raises a Problem if it cannot be parsed, is empty, or is newer than `newest`."""

    def __init__(self, text: str, name: str, newest: int = FORMAT) -> None:
        values, self.text = parse_toml(text, name)
        if not values:
            raise Problem(f"{name}: the file is empty. Check that it is the right one.")
        self.name = name
        self.mistakes: list[str] = []
        self.top = Section(self, (), values)
        self.entries: dict[tuple[str, int], KeyReader] = {("", 0): self.top}
        """The top-level sections that have been read, by name and index."""
        version = self.top.take("format", _parse_version, newest)
        if version > newest:
            raise Problem(
                f"{self.top.place('format')}: format {version} is from a newer version of tabletop-ar, "
                f"and this one reads format {newest}. Upgrade tabletop-ar to open it."
            )
        if version < 1:
            self.top.refuse("format", f"there is no format {version}. Write format = {newest}.")

    def section(self, name: str) -> "Section":
        section = self.entries[name, 0] = self.top.section(name)
        return section

    def sections(self, name: str, most: int) -> list["Section"]:
        sections = self.top.sections(name, most)
        self.entries |= {(name, index): section for index, section in enumerate(sections)}
        return sections

    def place(self, address: Address) -> str:
        """Where a key stands, in words. A section within another is named with a dot."""
        section, index, key = address
        steps = [step for name in section.split(".") if name for step in (name, index)]
        return self.place_of((*steps, key))

    def place_of(self, path: KeyPath) -> str:
        """The file and line of a key, or of the nearest thing round it that is written."""
        nearest = (path[:length] for length in range(len(path), 0, -1))
        line = next((self._lines[one] for one in nearest if one in self._lines), None)
        return f"{self.name}, line {line}" if line else self.name

    def raise_mistakes(self) -> None:
        raise_mistakes(sorted(self.mistakes, key=file_and_line))

    @cached_property
    def _lines(self) -> dict[KeyPath, int]:
        return key_lines(self.text)


class Section(KeyReader):
    """A table of a document, which may hold further sections."""

    def __init__(self, document: Document, path: KeyPath, values: Mapping[str, Any], label: str = "") -> None:
        super().__init__(
            values, lambda key: document.place_of((*path, key_word(key))), document.mistakes, label
        )
        self._document, self._path = document, path
        self._inner: list[Section] = []

    def section(self, name: str) -> "Section":
        """A section that comes once, such as [table]; empty if it is absent."""
        return next(iter(self.sections(name, 1)), None) or self._adopt(name, 0, {})

    def sections(self, name: str, most: int) -> list["Section"]:
        """Sections that repeat, such as [[unit]]. A lone one may have single brackets."""
        given = self.take(name, lambda value: value if isinstance(value, list) else [value], [])
        if not all(isinstance(values, dict) for values in given):
            heading = f"[{name}]" if most == 1 else f"[[{name}]]"
            remedy = (
                "Put each in { }." if self._path else f"Write {heading}, then its keys on the lines below."
            )
            self.refuse(name, f"should be a section. {remedy}")
            return []
        if len(given) > most:
            count = f"{len(given)} {name} sections"
            raise Problem(f"{self.place(name)}: {count} are more than the limit of {most}. Use fewer.")
        return [self._adopt(name, index, values) for index, values in enumerate(given)]

    def refuse_unasked_within(self) -> None:
        """`refuse_unasked`, here and in every section that was read from here."""
        self.refuse_unasked()
        for section in self._inner:
            section.refuse_unasked_within()

    def _adopt(self, name: str, index: int, values: Mapping[str, Any]) -> "Section":
        self._inner.append(Section(self._document, (*self._path, key_word(name), index), values, name))
        return self._inner[-1]


def _parse_version(value: object) -> int:
    text = str(value).strip().removesuffix(".0")
    if not (text.removeprefix("-").isdecimal() and len(text) < 10):
        raise Problem(f'"{text[:40]}" is not a whole number. Write format = 1.')
    return int(text)
