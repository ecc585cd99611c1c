"""Lengths that are allowed but unlikely, such as a base of 25 in where 25 mm was meant."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from tabletop_ar.problems import Problem
from tabletop_ar.scenario.keys.values import parse_base
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.text_files.toml_reader import Address

_TOO_LARGE = {"base": 10, "height": 10, "elevation": 15, "tag_size": 8, "tag_height": 10, "tag_offset": 10}
"""The inches from which a unit's length is more likely millimetres. The smallest usual base is 10 mm."""
_TALLEST_TERRAIN = 15
_TALLEST_WALL = 6
_LARGEST_SQUARE = 20
_LARGEST_TABLE_IN_FEET = 12
_DEEPEST_TABLE = 90
"""Nobody reaches the middle of a table 90 in deep, but 90 cm is a usual size."""
_LOWEST_CAMERA, _HIGHEST_CAMERA = 10, 150
_SMALLEST_IN_MILLIMETRES = 500
"""For tables and cameras: larger numbers are too large even for centimetres."""
_MOST_NAMED = 3


@dataclass(frozen=True)
class Doubt:
    """One unlikely length, and the unit that would make it likely."""

    address: Address
    subject: str
    """The piece's name, or such words as "the table"."""
    numbers: tuple[float, ...]
    unit: str


def likely_unit(key: str, text: str) -> str:
    """Whether a plain number typed for one of a unit's lengths is more likely "mm" or "in"."""
    try:
        base = parse_base(text)
    except Problem:
        return "in"
    return "mm" if max(abs(base.width), abs(base.depth)) >= _TOO_LARGE.get(key, math.inf) else "in"


def doubts_in(scenario: Scenario) -> Iterator[Doubt]:
    """Every length in a scenario that was probably meant in another unit."""
    if max(scenario.size) <= _LARGEST_TABLE_IN_FEET:
        yield Doubt(("table", 0, "size"), "the table", scenario.size, "ft")
    elif min(scenario.size) >= _DEEPEST_TABLE:
        yield Doubt(("table", 0, "size"), "the table", scenario.size, _metric(min(scenario.size)))
    if scenario.grid and scenario.grid >= _LARGEST_SQUARE:
        yield Doubt(("table", 0, "grid"), "the table", (scenario.grid,), "mm")
    if scenario.tag_size >= _TOO_LARGE["tag_size"]:
        yield Doubt(("tags", 0, "size"), "the tags", (scenario.tag_size,), "mm")
    for index, camera in enumerate(scenario.cameras):
        if (height := camera.height) and not _LOWEST_CAMERA < height < _HIGHEST_CAMERA:
            unit = "m" if height < 3 else "ft" if height <= _LOWEST_CAMERA else _metric(height)
            yield Doubt(("camera", index, "height"), "the camera", (height,), unit)
    sections: dict[str, Sequence[Unit | Terrain]] = {"terrain": scenario.terrain, "unit": scenario.units}
    for section, pieces in sections.items():
        for index, piece in enumerate(pieces):
            for key, numbers, limit in _lengths(piece, scenario):
                if max(map(abs, numbers)) >= limit:
                    yield Doubt((section, index, key), f'"{piece.name[:60]}"', numbers, "mm")


def is_plain_number(written: object) -> bool:
    """Whether a length was written with no unit. One written as "12in" is meant as it stands."""
    if isinstance(written, list):
        return any(map(is_plain_number, written))
    return bool(re.search(r"(?i)\d\s*(round|square|oval)?[)\]]?$", str(written)))


def word_doubts(doubts: Sequence[Doubt], place: Callable[[Address], str] = lambda _: "") -> list[str]:
    """A warning for each unlikely value, which names the first few pieces that have it."""
    alike: dict[tuple[object, ...], list[Doubt]] = {}
    for doubt in doubts:
        alike.setdefault((doubt.address[0], doubt.address[2], doubt.numbers), []).append(doubt)
    warnings = []
    for group in alike.values():
        first, more = group[0], len(group) - _MOST_NAMED
        subjects = ", ".join(one.subject for one in group[:_MOST_NAMED]) + f" and {more} more" * (more > 0)
        value, key = "x".join(f"{number:g}" for number in first.numbers), first.address[2].replace("_", " ")
        text = f'the {key} of {subjects} is {value} inches. Did you mean "{value}{first.unit}"?'
        where = place(first.address)
        warnings.append(f'{where}: {text} If not, write "{value}in".' if where else f"T{text[1:]}")
    return warnings


def _metric(number: float) -> str:
    return "mm" if number >= _SMALLEST_IN_MILLIMETRES else "cm"


def _lengths(piece: Unit | Terrain, scenario: Scenario) -> Iterator[tuple[str, tuple[float, ...], float]]:
    """Each of a piece's lengths, with the value from which it is unlikely."""
    mount = piece.mount
    yield "elevation", (piece.elevation or 0,), _TOO_LARGE["elevation"]
    if mount and mount.size != scenario.tag_size:
        yield "tag_size", (mount.size,), _TOO_LARGE["tag_size"]
    if isinstance(piece, Terrain):
        yield "height", (piece.height,), _TALLEST_WALL if piece.kind == "wall" else _TALLEST_TERRAIN
        yield "tag_height", (mount.height if mount else 0,), _TALLEST_TERRAIN
        return
    base = piece.base
    yield "base", (base.width,) if base.round else (base.width, base.depth), _TOO_LARGE["base"]
    yield "height", (piece.height,), _TOO_LARGE["height"]
    if mount:
        yield "tag_height", (mount.height,), _TOO_LARGE["tag_height"]
        # A tag behind an oversized base is far out only because of the base.
        yield "tag_offset", mount.offset, max(_TOO_LARGE["tag_offset"], base.depth)
