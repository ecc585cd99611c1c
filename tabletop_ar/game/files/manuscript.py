"""A TOML file as its author laid it out, changed one section at a time.

tomlkit edits inside a section. It cannot do the whole file: it gives the comment above a heading to the
section before, and gathers sections of one name together.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import tomlkit

from tabletop_ar.game.files.entries import key_word
from tabletop_ar.game.files.syntax import line_numbers
from tabletop_ar.game.files.written import Key, Keys, alike, spelt

_ORDER = ("", "table", "tags", "camera", "side", "anchor", "terrain", "unit", "options")
_REPEATED = ("camera", "side", "anchor", "terrain", "unit")


@dataclass(eq=False)
class Section:
    name: str
    above: str = ""
    """The blank lines and comments before the heading."""
    heading: str = ""
    body: str = ""
    parts: list["Section"] = field(default_factory=list)
    """Its own subsections, such as [unit.extra]."""

    def __str__(self) -> str:
        return self.above + self.heading + self.body + "".join(map(str, self.parts))

    def update(self, new: Keys, old: Keys | None = None) -> None:
        """Touch only the keys whose values have changed. `old` is what the section says now."""
        old = old or {}
        if (
            all(name in old and alike(key, old[name]) for name, key in new.items())
            and new.keys() == old.keys()
        ):
            return
        body = tomlkit.parse(self.body)
        spellings = {key_word(name): name for name in body}
        for name in new | old:
            key, was = new.get(name, Key(None)), old.get(name, Key(None))
            written = spellings.get(key_word(name))
            if name == "extra" and self.parts:
                if alike(key.value, was.value):
                    continue
                self.parts.clear()
            if written is None:
                if key.value is not None and not alike(key.value, key.default):
                    body[name] = _item(key.value)
            elif not alike(key.value, was.value):
                if key.value is None:
                    del body[written]
                else:
                    body[written] = _item(key.value, body.item(written).unwrap())
        self.body = body.as_string()

    def drop(self, names: Collection[str]) -> None:
        body = tomlkit.parse(self.body)
        for name in [name for name in body if key_word(name) in names]:
            del body[name]
        self.body = body.as_string()


class Manuscript:
    def __init__(self, text: str = "") -> None:
        lines = [f"{line}\n" for line in text.rstrip("\n").split("\n")] if text.strip() else []
        headings = {number: name for (name, _, key), number in line_numbers(text).items() if name and not key}
        self.sections = [current := Section("")]
        self._end = ""
        for number, line in enumerate(lines, 1):
            if name := headings.get(number):
                current, self._end = Section(name, self._end, line), ""
                owners = self.called(name.partition(".")[0]) if name.endswith(".extra") else []
                (owners[-1].parts if owners else self.sections).append(current)
            elif not line.strip() or line.lstrip().startswith("#"):
                self._end += line
            else:
                current.body, self._end = current.body + self._end + line, ""
        # Sections written inline, such as table = {size = …}, are written again in full.
        self.top.drop(_ORDER)
        for section in self.called("options"):
            self.remove(section)

    def __str__(self) -> str:
        return "".join(map(str, self.sections)) + self._end

    @property
    def top(self) -> Section:
        return self.sections[0]

    def called(self, name: str) -> list[Section]:
        return [section for section in self.sections if section.name == name]

    def add(self, name: str, keys: Keys) -> None:
        """After the last section of its kind, or where that kind usually goes. An empty one is left out."""
        kind, _, child = name.partition(".")
        title = f"{kind}.{tomlkit.key(child).as_string()}" if child else kind
        heading = f"[[{title}]]\n" if kind in _REPEATED else f"[{title}]\n"
        section = Section(".".join(map(key_word, name.split("."))), "\n", heading)
        section.update(keys)
        if not section.body and kind not in _REPEATED:
            return
        kinds = [other.name.partition(".")[0] for other in self.sections]
        nearest = next(earlier for earlier in _ORDER[_ORDER.index(kind) :: -1] if earlier in kinds)
        after = len(kinds) - kinds[::-1].index(nearest)
        self.sections.insert(after, section)
        if kind in _REPEATED:  # a lone [camera] cannot stand beside a [[camera]]
            for other in (other for other in self.called(kind) if "[[" not in other.heading):
                other.heading = heading

    def remove(self, section: Section) -> None:
        """The comment above it stays, since it may head the sections that follow."""
        index = self.sections.index(section)
        self.sections[index : index + 1] = [Section("#", section.above)] if section.above.strip() else []


def _item(value: Any, former: Any = None) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    return spelt(value, former)


def _inline(value: Any) -> Any:
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(map(_inline, value))
        return items
    return _item(value) if isinstance(value, dict) else value
