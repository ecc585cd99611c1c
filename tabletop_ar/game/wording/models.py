"""Counts models as players do: "six T-34s and two trucks"."""

import re
from collections import Counter
from collections.abc import Iterable

from tabletop_ar.rules.wording import listed
from tabletop_ar.table.pieces import Unit

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NO_PLURAL = ("s", "infantry", "cavalry", "artillery", "men")
_MOST_KINDS = 3


def split_number(name: str) -> tuple[str, str]:
    """A name's stem and the number that follows it, as "T-34" and "2" from "T-34 2"."""
    parts = re.fullmatch(r"(.*\S) #?(\d{1,3})", name)
    return (parts[1], parts[2]) if parts else (name, "")


def kind_of(unit: Unit) -> str:
    """What an enemy would call one such model: its name without its number, or else its type."""
    if unit.known_as:
        return re.sub("(?i)^(an?|the|some) ", "", unit.known_as)
    stem, number = split_number(unit.name.removeprefix(f"{unit.side} "))
    named_for_detachment = unit.detachment and unit.detachment.casefold() in unit.name.casefold()
    return stem if number and len(stem) > 1 and not named_for_detachment else unit.type.replace("-", " ")


def counted_kinds(kinds: Iterable[str]) -> str:
    """Models counted by kind, the commonest first."""
    counts = Counter(kinds)
    if len(counts) > _MOST_KINDS:
        return _counted(counts.total(), "model")
    return listed(_counted(count, kind) for kind, count in counts.most_common())


def _counted(count: int, kind: str) -> str:
    if count != 1 and not kind.endswith(_NO_PLURAL):
        # Riflemen and marksmen, but Shermans.
        kind = f"{kind[:-2]}en" if re.search("([esw]|spear|ry|t)man$", kind) else f"{kind}s"
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {kind}"
