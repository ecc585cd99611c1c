"""A line of a side's log, with its lengths kept as data so that they can be withheld."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tabletop_ar.table.lengths import LengthUnit, show_length

_PER_INCH = {"in": 1.0, "cm": 2.54}


class LengthSpan(NamedTuple):
    """A length, and the letters of a line that give it."""

    start: int
    end: int
    inches: float


@dataclass(frozen=True)
class LogLine:
    """Text, and the true lengths in it. Numbers that anyone may know are not listed among them."""

    text: str = ""
    lengths: tuple[LengthSpan, ...] = ()

    @classmethod
    def length(cls, inches: float, unit: LengthUnit) -> "LogLine":
        """A true length alone, to be joined to the words around it."""
        text = show_length(inches, unit)
        return cls(text, (LengthSpan(0, len(text), round(inches, 3)),))

    @classmethod
    def join(cls, parts: Iterable["str | LogLine"], between: str = "") -> "LogLine":
        """One line from several parts."""
        text, lengths = "", list[LengthSpan]()
        for part in parts:
            line = cls(part) if isinstance(part, str) else part
            text += between if text else ""
            lengths += (LengthSpan(a + len(text), b + len(text), inches) for a, b, inches in line.lengths)
            text += line.text
        return cls(text, tuple(lengths))

    @classmethod
    def from_text(cls, text: str, names: Iterable[str] = ()) -> "LogLine":
        """Find the lengths in plain text, as rule systems write it and as older records hold it.

        `names` are those of the pieces, since "6 in Howitzer" and "Tank 2 in reserve" measure nothing.
        """
        found = list(_numbers_with_units(text))
        named = [span for name in names for span in _occurrences(name, text)] if found else []
        return cls(
            text, tuple(each for each in found if not any(start <= each.start < end for start, end in named))
        )

    def shown(self, may_measure: bool) -> str:
        """The line as a viewer reads it: "Tank moves 5 in.", or without measuring "Tank moves."."""
        text = self.text
        for start, end, _ in () if may_measure else reversed(self.lengths):
            before = text[:start]
            text = (before[:-1] if before.endswith(" moves ") else f"{before}some distance") + text[end:]
        return text


def _numbers_with_units(text: str) -> Iterator[LengthSpan]:
    after_word = 0
    for word, following in pairwise(text.split(" ")):
        after_word += len(word) + 1
        number, unit = word.lstrip("(±-"), following.rstrip(".,:;)")
        if unit in _PER_INCH and number.replace(".", "", 1).isdecimal():
            inches = round(float(number) / _PER_INCH[unit], 3)
            yield LengthSpan(after_word - 1 - len(number), after_word + len(unit), inches)


def _occurrences(name: str, text: str) -> Iterator[tuple[int, int]]:
    """Where a name stands as whole words. One that is only a number could be any length, so it is ignored."""
    start = text.find(name) if any(letter.isalpha() for letter in name) else -1
    while start >= 0:
        end = start + len(name)
        if not text[start - 1 : start].isalnum() and not text[end : end + 1].isalnum():
            yield (start, end)
        start = text.find(name, end)
