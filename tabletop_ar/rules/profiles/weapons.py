"""Read and write a unit's weapons: as tables in a scenario, and as one line of text in a cell."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.rules.profiles.values import LONGEST_NAME, parse_text
from tabletop_ar.table.lengths import LengthUnit, parse_length, show_length
from tabletop_ar.table.weapons import Band, Weapon
from tabletop_ar.text_files.key_reader import KeyReader

EXAMPLE = "Rifle: short 12, long 24; Pistol: 6"
MOST_WEAPONS = 40
MOST_BANDS = 12
LONGEST_LENGTH = 2400.0
"""Inches: 200 ft, a sports hall."""

_LONGEST_TEXT = 2000
_LENGTH = r"""\d+(?:[.,]\d+)? ?(?:in(?:ch(?:es)?)?|cm|mm|ft|''|["”“])?"""
_NAMED_RANGE = re.compile(rf"(?i)(?:(.*?)[ =]+)??(?:({_LENGTH}) ?(?:-|–|to) ?)?({_LENGTH})")
_IN_INCHES = re.compile(r"""(?i)(\d+(?:\.\d+)?) ?(?:in(?:ch(?:es)?)?|''|["”“])\)?$""")
_COMMA = re.compile(r",(?!\d)")
_SHORTEST_RANGE = 4
_LARGEST_CALIBRE = 5
"""Inches. In 'Mortar 3"' the number is no range."""


def parse_weapons(value: object, unit: LengthUnit = "in") -> tuple[Weapon, ...]:
    """A list of tables, or text such as "Rifle: short 12, long 24; Mortar: 12-60; Pistol: 6"."""
    weapons: list[Weapon] = []
    for entry in value if isinstance(value, list) else [value]:
        if isinstance(entry, dict):
            weapons.append(_from_table(entry))
        else:
            weapons += (_from_text(part, unit) for part in _parts(entry))
        if len(weapons) > MOST_WEAPONS:
            break
    if fault := weapons_fault(weapons):
        raise Problem(fault)
    return tuple(weapons)


def are_weapons(texts: Sequence[str]) -> bool:
    """Whether every cell of a roster's column clearly gives ranges. "MG 42" and "Gun 75mm" are only names."""

    def has_range(part: str) -> bool:
        inches = _IN_INCHES.search(part)
        if ":" not in part:
            return bool(inches and float(inches[1]) > _LARGEST_CALIBRE)
        # "Main: 150mm" is a calibre, and "LMG: 1" a count.
        return bool(inches) or (not part.endswith("mm") and _from_text(part, "in").range >= _SHORTEST_RANGE)

    try:
        return all(all(map(has_range, _parts(text))) and parse_weapons(text) for text in texts)
    except Problem:
        return False


def weapons_fault(weapons: Sequence[Weapon]) -> str:
    """What is wrong with a unit's weapons; empty if nothing is."""
    if len(weapons) > MOST_WEAPONS:
        return f"there are more than the limit of {MOST_WEAPONS} weapons. List fewer."
    for weapon in weapons:
        name, reaches = weapon.name[:60], [band.limit for band in weapon.bands]
        names = [weapon.name, *(band.name for band in weapon.bands)]
        if not name or max(map(len, names)) > LONGEST_NAME:
            return f"a weapon needs a name, of up to {LONGEST_NAME} letters."
        if not 1 <= len(reaches) <= MOST_BANDS:
            return f'"{name}" needs a range, or from 1 to {MOST_BANDS} bands.'
        if len(reaches) > 1 and len({band.name for band in weapon.bands} - {""}) < len(reaches):
            return f'each band of "{name}" needs a name of its own, such as "short 12, long 24".'
        if not all(0 <= reach <= LONGEST_LENGTH for reach in (weapon.minimum, *reaches)):
            return f'a range of "{name}" is not from 0 to {LONGEST_LENGTH:g} in. Check its unit.'
        if any(near >= far for near, far in pairwise(reaches)):
            return f'two bands of "{name}" end at the same range. Give the range at which each one ends.'
        if weapon.minimum and weapon.minimum >= reaches[0]:
            return f'the minimum range of "{name}" is not below its first range. Make it less.'
    return ""


def weapons_text(weapons: Sequence[Weapon], unit: LengthUnit) -> str:
    """Weapons as they are shown and typed in a cell."""
    return "; ".join(f"{weapon.name}: {ranges_text(weapon, unit)}" for weapon in weapons)


def ranges_text(weapon: Weapon, unit: LengthUnit) -> str:
    """A weapon's ranges, such as "short 12 in, long 24 in"."""
    ends = [show_length(band.limit, unit, 2) for band in weapon.bands]
    if weapon.minimum:
        ends[0] = f"{show_length(weapon.minimum, unit, 2).split()[0]}–{ends[0]}"
    return ", ".join(f"{band.name} {end}".strip() for band, end in zip(weapon.bands, ends, strict=True))


def _from_table(table: dict[str, Any]) -> Weapon:
    mistakes: list[str] = []
    entry = KeyReader(table, lambda _key: "", mistakes)
    name = entry.need("name", parse_text, "", "Give every weapon a name.")
    entry.label = f'"{name[:60]}"' if name else ""
    bands, limit = entry.take("bands", parse_bands, ()), entry.take("range", parse_length, None)
    minimum = entry.take("minimum", parse_length, 0.0)
    entry.refuse_unasked()
    if not mistakes and bool(bands) == (limit is not None):
        entry.refuse("range", "give either range = 24, or bands = { short = 12, long = 24 }.")
    if mistakes:
        raise Problem(*mistakes)
    return Weapon(name, bands, minimum) if limit is None else Weapon.plain(name, limit, minimum)


def parse_bands(value: object) -> tuple[Band, ...]:
    """A table of the ranges at which bands end."""
    if not isinstance(value, dict):
        raise Problem("this is not a table. Write it as { short = 12, long = 24 }.")
    return _nearest_first([Band(parse_text(name), parse_length(limit)) for name, limit in value.items()])


def _nearest_first(bands: Sequence[Band]) -> tuple[Band, ...]:
    return tuple(sorted(bands, key=lambda band: band.limit))


def _parts(value: object) -> Iterator[str]:
    """The text of each weapon. After a colon, commas part a weapon's bands until the next colon."""
    if len(str(value)) > _LONGEST_TEXT:
        raise Problem(f"this is longer than the limit of {_LONGEST_TEXT} letters. Shorten it.")
    for line in re.split("[;\n]", value) if isinstance(value, str) else [parse_text(value)]:
        parts: list[str] = []
        for piece in filter(None, map(parse_text, _COMMA.split(line))):
            if parts and ":" in parts[-1] and ":" not in piece:
                parts[-1] += f", {piece}"
            else:
                parts.append(piece)
        yield from parts


def _from_text(text: str, unit: LengthUnit) -> Weapon:
    name, colon, ranges = text.rpartition(":")
    pieces = _COMMA.split(ranges) if colon else [re.sub(r"\(([^()]*)\)$", r" \1", text)]
    found = [match for piece in pieces if (match := _NAMED_RANGE.fullmatch(piece.strip()))]
    if len(found) < len(pieces) or any(match[2] for match in found[1:]):
        raise Problem(f'"{text[:60]}" gives no range that can be read. Write weapons as "{EXAMPLE}".')
    nearest, furthest = found[0][2], found[0][3]
    # In "30-150 cm" the unit belongs to both.
    shared = furthest.lstrip("0123456789.,") if nearest and nearest.strip()[-1].isdigit() else ""
    minimum = parse_length(nearest + shared, unit) if nearest else 0.0
    if not colon:
        return Weapon.plain(found[0][1] or "", parse_length(furthest, unit), minimum)
    bands = [Band(match[1] or "", parse_length(match[3], unit)) for match in found]
    return Weapon(name.strip(), _nearest_first(bands), minimum)
