"""A TOML file as its author laid it out, changed one section at a time.

tomlkit edits inside a section. It cannot do the whole file: it gives the comment above a heading to the
section before, and gathers sections of one name together.
"""

from dataclasses import dataclass, field
from typing import Any

import tomlkit
from propcache.api import cached_property
from tomlkit.items import Array, InlineTable

from tabletop_ar.scenario.keys.written import Inches, Key, Keys, nearly_equal, toml_value
from tabletop_ar.text_files.toml_reader import key_word, section_headings

_REPEATED = ("camera", "side", "anchor", "terrain", "objective", "zone", "detachment", "unit")
_ORDER = ("", "table", "tags", *_REPEATED, "options")


@dataclass(eq=False)
class TomlSection:
    """One section of a TOML file, as text, with the comments above it."""

    name: str
    above: str = ""
    """The blank lines and comments before the heading."""
    heading: str = ""
    body: str = ""
    parts: list["TomlSection"] = field(default_factory=list)
    """Its own subsections, such as [unit.extra]."""

    def __str__(self) -> str:
        body = self.table.as_string() if "table" in vars(self) else self.body
        return self.above + self.heading + body + "".join(map(str, self.parts))

    @property
    def key(self) -> str:
        """For a subsection, the key of its owner that it gives."""
        return self.name.split(".")[1]

    @cached_property
    def table(self) -> tomlkit.TOMLDocument:
        """Its keys, parsed only if they have to change, since tomlkit is slow."""
        return tomlkit.parse(self.body)

    def update(self, new: Keys, old: Keys | None = None) -> None:
        """Touch only the keys whose values have changed. `old` is what the section says now."""
        if old and nearly_equal(new, old):
            return
        apart = {part.key for part in self.parts}
        kept = {name for name in apart if old and nearly_equal(new.get(name), old.get(name))}
        self.parts = [part for part in self.parts if part.key in kept]
        new, old = (
            {name: key for name, key in keys.items() if name not in kept} for keys in (new, old or {})
        )
        _revise(self.table, new, old or {})


@dataclass(eq=False)
class InlineRow:
    """A section written on one line, in a list such as unit = [{ name = "Scout" }, …]."""

    rows: Array
    table: InlineTable

    def update(self, new: Keys, old: Keys | None = None) -> None:
        keys = list(self.table)
        _revise(self.table, new, old or {})
        if list(self.table) != keys:  # tomlkit misplaces the spaces and commas round a key that comes or goes
            index = self.index
            self.rows[index] = self.table = _tidy(self.table)

    @property
    def index(self) -> int:
        return next(index for index, row in enumerate(self.rows) if row is self.table)


class TomlEditor:
    """Adds, changes and removes a TOML file's sections, and leaves the rest of its text alone."""

    def __init__(self, text: str = "") -> None:
        lines = [f"{line}\n" for line in text.rstrip("\n").split("\n")] if text.strip() else []
        headings = section_headings(text)
        self.top = current = TomlSection("")
        self._sections = [current]
        self._end = ""
        for number, line in enumerate(lines, 1):
            if name := headings.get(number):
                current, self._end = TomlSection(name, self._end, line), ""
                kind, dot, _ = name.partition(".")
                owners = self._headed(kind) if dot and kind in _REPEATED else []
                (owners[-1].parts if owners else self._sections).append(current)
            elif not line.strip() or line.lstrip().startswith("#"):
                self._end += line
            else:
                current.body, self._end = current.body + self._end + line, ""

        # Rarer ways of writing a section, such as table.size = …, give way to the usual one.
        self._lists: dict[str, Array] = {}
        for name in [name for name in self.top.table if key_word(name) in _ORDER]:
            if isinstance(rows := self.top.table[name], Array) and key_word(name) in _REPEATED:
                self._lists[key_word(name)] = rows
            else:
                del self.top.table[name]
        for section in self._headed("options"):
            self.remove(section)

    def __str__(self) -> str:
        return "".join(map(str, self._sections)) + self._end

    def called(self, name: str) -> list[TomlSection | InlineRow]:
        """The sections of this name, in the file's order."""
        if (rows := self._lists.get(name)) is not None:
            return [InlineRow(rows, table) for table in rows]
        return [*self._headed(name)]

    def add(self, name: str, keys: Keys) -> None:
        """Add a section after the last of its kind, or in its usual place. An empty one is left out."""
        kind, _, child = name.partition(".")
        given = {key: _item(one.value) for key, one in keys.items() if _worth_writing(one)}
        if kind in self._lists:
            self._lists[kind].append(_tidy(given))
        elif given or kind in _REPEATED:
            title = f"{kind}.{tomlkit.key(child).as_string()}" if child else kind
            heading = f"[[{title}]]\n" if kind in _REPEATED else f"[{title}]\n"
            body = "".join(f"{_pair(key, value)}\n" for key, value in given.items())
            kinds = [other.name.partition(".")[0] for other in self._sections]
            nearest = next(earlier for earlier in _ORDER[_ORDER.index(kind) :: -1] if earlier in kinds)
            self._sections.insert(
                len(kinds) - kinds[::-1].index(nearest), TomlSection(name, "\n", heading, body)
            )
            if nearest == kind and kind in _REPEATED:
                first = self._sections[kinds.index(kind)]  # which may be a lone [camera]
                first.heading = first.heading if "[[" in first.heading else heading

    def remove(self, section: TomlSection | InlineRow) -> None:
        """Remove a section. The comment above it stays, since it may head the sections that follow."""
        if isinstance(section, InlineRow):
            del section.rows[section.index]
        else:
            index = self._sections.index(section)
            self._sections[index : index + 1] = (
                [TomlSection("#", section.above)] if section.above.strip() else []
            )

    def _headed(self, name: str) -> list[TomlSection]:
        return [section for section in self._sections if section.name == name]


def _revise(table: tomlkit.TOMLDocument | InlineTable, new: Keys, old: Keys) -> None:
    spellings = {key_word(name): name for name in table}
    for name in new | old:
        key, written = new.get(name, Key(None)), spellings.get(key_word(name))
        if written is None:
            if _worth_writing(key):
                table[name] = _item(key.value)
        elif not nearly_equal(key.value, old.get(name, Key(None)).value):
            if key.value is None:
                del table[written]
            else:
                table[written] = _item(key.value, table.unwrap()[written])


def _worth_writing(key: Key) -> bool:
    return key.value is not None and not nearly_equal(key.value, key.default)


def _pair(key: str, value: Any) -> str:
    text = "true" if value is True else "false" if value is False else tomlkit.item(value).as_string()
    return f"{tomlkit.key(key).as_string()} = {text}"


def _tidy(values: Any) -> InlineTable:
    table = tomlkit.value(f"{{ {', '.join(_pair(key, value) for key, value in values.items())} }}")
    assert isinstance(table, InlineTable)
    return table


def _item(value: Any, former: Any = None) -> Any:
    has_tables = any(isinstance(item, dict) for item in (value if isinstance(value, list) else [value]))
    return _inline(value) if has_tables else toml_value(value, former)


def _inline(value: Any) -> Any:
    if isinstance(value, Inches):
        return toml_value(value)
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(_inline, value))
        return items
    return _tidy({key: _inline(item) for key, item in value.items()}) if isinstance(value, dict) else value
