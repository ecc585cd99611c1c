"""Reads one section of a file, or one row of a roster, key by key, and collects its mistakes."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.text_files.toml_reader import key_word

T = TypeVar("T")
D = TypeVar("D")

MOST_MISTAKES = 100
"""Listed at once; the rest are counted."""


def raise_mistakes(mistakes: Iterable[str]) -> None:
    """Raise one Problem that lists the mistakes, if there are any."""
    lines = list(dict.fromkeys(mistakes))
    if len(lines) > MOST_MISTAKES:
        lines[MOST_MISTAKES:] = [f"… and {len(lines) - MOST_MISTAKES} more. Put these right first."]
    if lines:
        raise Problem(*lines)


def file_and_line(mistake: str) -> tuple[str, int]:
    """The key for sorting mistakes into the order in which they stand."""
    place = re.match(r"(.*?), (?:line|row) (\d+):", mistake)
    return (place[1], int(place[2])) if place else ("", 0)


class KeyReader:
    """Hands out values by key, in any letter case. A mistake is noted in `mistakes`, and reading goes on."""

    def __init__(
        self, values: Mapping[str, Any], place: Callable[[str], str], mistakes: list[str], label: str = ""
    ) -> None:
        """`place` words where a key stands, such as "ridge.toml, line 12"."""
        self.place = place
        self.mistakes = mistakes
        self.label = label
        self.values: dict[str, Any] = {}
        self.asked: dict[str, None] = {}
        self.refused: set[str] = set()
        for key, value in values.items():
            if key_word(key) in self.values:
                self.refuse(key_word(key), "is given twice. Keep one.")
            self.values[key_word(key)] = value

    def has(self, key: str) -> bool:
        """Whether the key is written, even with an empty value."""
        self.asked[key] = None
        return key_word(key) in self.values

    def take(self, key: str, parse: Callable[[Any], T], default: D, *, even_empty: bool = False) -> T | D:
        """The key's value; the default if it is absent, or wrong and so noted as a mistake.

        Empty text counts as absent, unless `even_empty`.
        """
        if not self.has(key) or (self.values[key_word(key)] == "" and not even_empty):
            return default
        try:
            return parse(self.values[key_word(key)])
        except Problem as problem:
            self.refuse(key, " ".join(problem.lines))
            return default

    def need(self, key: str, parse: Callable[[Any], T], stand_in: D, remedy: str) -> T | D:
        """Like `take`, but an absent key is a mistake too."""
        if self.values.get(key_word(key), "") == "":
            self.refuse(key, f"is missing. {remedy}")
        return self.take(key, parse, stand_in)

    def refuse(self, key: str, text: str) -> None:
        """Note a mistake, unless the key has one already: later ones usually follow from the first."""
        if key not in self.refused:
            self.refused.add(key)
            self.note(key, text)

    def note(self, key: str, text: str, part: str = "") -> None:
        """Note one of a key's several mistakes. `part` names what is wrong in place of the key."""
        subject = ", ".join(filter(None, (self.label, part or key[:60])))
        self.mistakes.append(f"{self.place(key)}: {subject}: {text}".removeprefix(": "))

    @property
    def unasked(self) -> list[str]:
        asked = set(map(key_word, self.asked))
        return [key for key in self.values if key not in asked]

    def refuse_unasked(self) -> None:
        """Note every key that nothing has asked for, with the likeliest spelling."""
        for key in self.unasked[: MOST_MISTAKES + 1]:
            advice = suggestion(key[:60], self.asked) if len(self.mistakes) <= MOST_MISTAKES else ""
            self.refuse(key, f"there is no such key. {advice}")
