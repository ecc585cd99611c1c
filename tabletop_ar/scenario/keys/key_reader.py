"""One section of a file or one row of a roster, read key by key while its mistakes are collected."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.scenario.limits import MOST_MISTAKES
from tabletop_ar.text_files.toml_reader import key_word

T = TypeVar("T")
D = TypeVar("D")


def raise_mistakes(mistakes: Iterable[str]) -> None:
    lines = list(dict.fromkeys(mistakes))
    if len(lines) > MOST_MISTAKES:
        lines[MOST_MISTAKES:] = [f"… and {len(lines) - MOST_MISTAKES} more. Put these right first."]
    if lines:
        raise Problem(*lines)


class KeyReader:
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

    def take(self, key: str, parse: Callable[[Any], T], default: D) -> T | D:
        """The key's value; the default if it is absent, or wrong and so noted as a mistake."""
        self.asked[key] = None
        if self.values.get(key, "") == "":
            return default
        try:
            return parse(self.values[key])
        except Problem as problem:
            self.refuse(key, " ".join(problem.lines))
            return default

    def need(self, key: str, parse: Callable[[Any], T], stand_in: D, remedy: str) -> T | D:
        if self.values.get(key, "") == "":
            self.refuse(key, f"is missing. {remedy}")
        return self.take(key, parse, stand_in)

    def refuse(self, key: str, text: str) -> None:
        """Note a mistake. Only a key's first is told, since the others follow from it."""
        if key not in self.refused:
            self.refused.add(key)
            subject = ", ".join(filter(None, (self.label, key[:60])))
            self.mistakes.append(f"{self.place(key)}: {subject}: {text}".removeprefix(": "))

    @property
    def unasked(self) -> list[str]:
        return [key for key in self.values if key not in self.asked]

    def refuse_unasked(self) -> None:
        for key in self.unasked[: MOST_MISTAKES + 1]:
            advice = suggestion(key[:60], self.asked) if len(self.mistakes) <= MOST_MISTAKES else ""
            self.refuse(key, f"there is no such key. {advice}")
