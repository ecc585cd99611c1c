"""Takes values out of a rules file, noting each mistake by its place and carrying on."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.fields import Field, Words

T = TypeVar("T")


class RulesSection:
    """One TOML table. Keys that nobody has asked for by `finish` are mistakes."""

    def __init__(self, values: Mapping[str, Any], place: str, mistakes: list[str]) -> None:
        self.values, self.place, self.mistakes = values, place, mistakes
        self._asked: list[str] = []
        self._parts: list[RulesSection] = []

    def note(self, key: str, mistake: str) -> None:
        self.mistakes.append(f"{', '.join(part for part in (self.place, key) if part)}: {mistake}")

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        try:
            yield
        except Problem as problem:
            for line in problem.lines:
                self.note(key, line)

    def has(self, key: str) -> bool:
        self._asked.append(key)
        return key in self.values

    def read(self, key: str, parse: Callable[[Any], T], default: T, required: bool = False) -> T:
        self._asked.append(key)
        if key in self.values:
            with self.at(key):
                return parse(self.values[key])
        elif required:
            self.note(key, f"this is missing. Add {key} = … here.")
        return default

    def value(self, field: Field) -> Any:
        def parse(written: object) -> Any:
            if not isinstance(field, Words) and isinstance(written, list | dict):
                raise Problem("this is a list or a table. Write a single value.")
            if (parsed := field.parse(written)) == "" and field.required:
                raise Problem("this is empty. Write something between the quotes.")
            return parsed

        return self.read(field.name, parse, field.default, field.required)

    def text(self, key: str, default: str | None = None) -> str:
        """Required unless it has a default."""
        return str(self.value(Field(key, "text", default=default or "", required=default is None)))

    def flag(self, key: str, default: bool = False) -> bool:
        return bool(self.value(Field(key, "flag", default=default)))

    def part(self, key: str) -> "RulesSection | None":
        values = self.read(key, lambda written: written, None)
        if isinstance(values, dict):
            return self._adopt(values, f"[{key}]")
        if values is not None:
            self.note(key, f"this is not a section. Write [{key}], then its keys below.")
        return None

    def parts(self, key: str, each: str, required: bool = False) -> list["RulesSection"]:
        entries = self.read(key, lambda written: written, None, required)
        if entries is None:
            return []
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            self.note(
                key, f"this is not a list of sections. Begin each with [[{key}]], or put each in {{ }}."
            )
            return []
        if required and not entries:
            self.note(key, f"the list is empty. Add a {each}.")
        return [
            self._adopt(
                entry, f'{each} {number} "{entry["name"]}"' if "name" in entry else f"{each} {number}"
            )
            for number, entry in enumerate(entries, 1)
        ]

    def finish(self) -> None:
        for key in self.values:
            if key not in self._asked:
                self.note(key, f"there is no such key here. {suggestion(key, self._asked)}")
        for part in self._parts:
            part.finish()

    def _adopt(self, values: Mapping[str, Any], place: str) -> "RulesSection":
        self._parts.append(
            RulesSection(values, f"{self.place}, {place}" if self.place else place, self.mistakes)
        )
        return self._parts[-1]
