"""Finds the line on which each key and section of a TOML file stands, which tomllib does not report."""

import re
from collections import Counter
from collections.abc import Iterator

from tabletop_ar.text_files.toml_reader import key_word

KeyPath = tuple[str | int, ...]
"""Keys from the top down, each section's followed by its index: ("table", 1, "rows", 0, "when").

A section that comes only once has the index 0.
"""

_TOKEN = re.compile(
    r"""
    "{3}(?:\\.|[^\\])*?"{3,5} | '{3}.*?'{3,5} | "(?:\\.|[^"\\])*" | '[^']*'
    | \#[^\n]* | [\[\]{},=.\n] | [^\s\[\]{},=."'\#]+
    """,
    re.DOTALL | re.VERBOSE,
)


def key_lines(text: str) -> dict[KeyPath, int]:
    """The line of every key, section and section in a list. The text must be valid TOML."""
    return _Scanner(text).lines


class _Scanner:
    def __init__(self, text: str) -> None:
        self.lines: dict[KeyPath, int] = {}
        self._tokens, self._line = self._each_token(text), 1
        self._counts: Counter[KeyPath] = Counter()
        section: KeyPath = ()
        for token in self._tokens:
            if token == "[":
                section = self._heading()
            elif token != "\n":
                self._pair(section, token)
            while token != "\n":
                token = next(self._tokens, "\n")

    def _each_token(self, text: str) -> Iterator[str]:
        for match in _TOKEN.finditer(text):
            if not match[0].startswith("#"):
                yield match[0]
            self._line += match[0].count("\n")

    def _heading(self) -> KeyPath:
        first = next(self._tokens)
        repeats = first == "["
        key = self._key((), next(self._tokens) if repeats else first, "]")
        self._counts[key] += repeats
        return self._mark(self._latest(key))

    def _pair(self, section: KeyPath, first: str) -> None:
        self._value(self._key(section, first, "="), next(self._tokens))

    def _key(self, path: KeyPath, token: str, end: str) -> KeyPath:
        """Read a key, which may have dots in it, up to `end`."""
        while token != end:
            path = self._latest(path) if token == "." else self._mark((*path, key_word(token.strip("\"'"))))
            token = next(self._tokens)
        return path

    def _value(self, key: KeyPath, token: str) -> None:
        if token == "{":
            self._inline_section((*key, 0))
            return
        depth, index = int(token == "["), 0
        while depth:
            token = next(self._tokens)
            depth += (token == "[") - (token == "]")
            if token == "{":
                self._inline_section(self._mark((*key, index)))
                index += 1

    def _inline_section(self, section: KeyPath) -> None:
        starts_pair = True  # a number or a date may be several tokens, so only a comma starts another
        while (token := next(self._tokens)) != "}":
            if starts_pair and token != "\n":
                self._pair(section, token)
            starts_pair = token == "," or (starts_pair and token == "\n")

    def _latest(self, key: KeyPath) -> KeyPath:
        return (*key, max(self._counts[key] - 1, 0))

    def _mark(self, path: KeyPath) -> KeyPath:
        self.lines.setdefault(path, self._line)
        return path
