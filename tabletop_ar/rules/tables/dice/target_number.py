"""A throw of dice against a target number, and its exact chance."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.tables.keys.reader import FileReader
from tabletop_ar.rules.tables.keys.values import value_of
from tabletop_ar.text_files.document import Section

_MOST_DICE, _MOST_SIDES = 10, 100


@dataclass(frozen=True)
class Throw:
    """Some dice that are added up. High is good."""

    count: int = 1
    sides: int = 6
    always: int | None = None
    """A total of this or more succeeds, whatever is needed."""
    never: int | None = None
    """A total of this or less fails, whatever is needed."""

    def least_that_succeeds(self, needs: int) -> int:
        """The total that is really needed. It is past the highest if none will do."""
        needs = max(needs, self.count if self.never is None else self.never + 1)
        return needs if self.always is None else min(needs, self.always)

    def chance(self, needs: int) -> Fraction:
        least = self.least_that_succeeds(needs)
        ways = sum(count for total, count in _totals(self.count, self.sides).items() if total >= least)
        return Fraction(ways, self.sides**self.count)

    def totals(self, faces: Sequence[int]) -> list[int]:
        """The total of each throw among some faces."""
        return [sum(faces[start : start + self.count]) for start in range(0, len(faces), self.count)]

    def needs_words(self, needs: int) -> str:
        """As "needs 5+", or "needs 9+ on 2d6" for anything but one d6."""
        dice = f" on {self.count if self.count > 1 else ''}d{self.sides}"
        return f"needs {self.least_that_succeeds(needs)}+{dice * ((self.count, self.sides) != (1, 6))}"


def read_throw(reader: FileReader, section: Section, prefix: str, help: str) -> Throw:
    """Read `dice`, `always` and `never`, and offer `needs` as an option."""
    count, sides = section.take("dice", _parse_dice, (1, 6))
    needs = Field("needs", "integer", help, count, True, least=-1000, most=1000)
    if written := re.fullmatch(r"\s*(\d+)\s*\+\s*", str(section.values.get("needs"))):
        section.values["needs"] = written[1]
    reader.settings(section, prefix, (needs,))
    least, most = (None, None) if "dice" in section.refused else (count, count * sides)
    always, never = (
        value_of(section, Field(key, "integer", least=least, most=most)) for key in ("always", "never")
    )
    if always is not None and never is not None and never >= always:
        section.note("never", f"a total of {always} cannot both always and never succeed. Make this less.")
    return Throw(count, sides, always, never)


def chance_words(chance: Fraction) -> str:
    """As "1 in 3 (33%)"."""
    if chance in (0, 1):
        return "certain" if chance else "none"
    percent = {"0%": "under 1%", "100%": "over 99%"}.get(shown := f"{float(chance):.0%}", shown)
    return (
        f"{chance.numerator} in {chance.denominator} ({percent})" if chance.denominator <= 1296 else percent
    )


def _parse_dice(written: object) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{0,3})\s*d\s*(\d{1,4})", str(written).strip().casefold())
    if not found or not (1 <= int(found[1] or 1) <= _MOST_DICE and 2 <= int(found[2]) <= _MOST_SIDES):
        raise Problem(
            f'"{str(written)[:40]}" is not dice. Write "d6" or "2d6", with up to {_MOST_DICE} dice '
            f"of 2 to {_MOST_SIDES} sides."
        )
    return int(found[1] or 1), int(found[2])


@cache
def _totals(count: int, sides: int) -> Counter[int]:
    """The number of ways to throw each total."""
    totals = Counter({0: 1})
    for _ in range(count):
        before, totals = totals, Counter()
        for total, ways in before.items():
            totals.update({total + face: ways for face in range(1, sides + 1)})
    return totals
