"""Parse values as they are written in a scenario or typed in a roster's cell."""

import math
import re
from collections.abc import Callable, Sequence
from datetime import date, time
from typing import Any, TypeVar

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.fields import Field, plain_word
from tabletop_ar.rules.profiles.values import counters_fault as counters_fault
from tabletop_ar.rules.profiles.values import parse_colour as parse_colour
from tabletop_ar.rules.profiles.values import parse_counters as parse_counters
from tabletop_ar.rules.profiles.values import parse_names as parse_names
from tabletop_ar.rules.profiles.values import parse_text as parse_text
from tabletop_ar.rules.profiles.values import parse_whole as parse_whole
from tabletop_ar.scenario.limits import MOST_OUTLINE_POINTS
from tabletop_ar.table.lengths import LengthUnit, parse_length
from tabletop_ar.table.pieces import Base
from tabletop_ar.table.pose import Point

Word = TypeVar("Word", bound=str)

_BY = re.compile(r"[x×*]|\bby\b", re.IGNORECASE)
_UNIT_AT_END = re.compile(r"[^\d\s.,/¼-¾]+\.?$")
_OVAL = re.compile(r"\(?(?<![a-z])oval\b\)?", re.IGNORECASE)
_DEEPEST_EXTRA = 8

parse_flag: Callable[[object], bool] = Field("", "flag").parse


def parse_path(value: object) -> str:
    """A file's name, with the spaces inside it kept."""
    return str(value).strip().replace("\0", "") if parse_text(value) else ""


def parse_paths(value: object) -> tuple[str, ...]:
    """One file's name or a list of them, without repeats."""
    return tuple(dict.fromkeys(filter(None, map(parse_path, value if isinstance(value, list) else [value]))))


def parse_rosters(value: object) -> dict[str, str]:
    """Each roster's file, with the side given for it or "". An entry is a name, or `{ file, side }`."""
    rosters: dict[str, str] = {}
    for entry in value if isinstance(value, list) else [value]:
        keys = (
            {key.casefold(): one for key, one in entry.items()}
            if isinstance(entry, dict)
            else {"file": entry}
        )
        if "file" not in keys or keys.keys() - {"file", "side"}:
            raise Problem('write a roster as "army.csv", or as { file = "army.rosz", side = "Red" }.')
        file, side = parse_path(keys["file"]), parse_text(keys.get("side", ""))
        if file and rosters.setdefault(file, side) != side:
            raise Problem(f'"{file[:60]}" is given for two sides. Give the second a copy under another name.')
    return rosters


def parse_angle(value: object) -> float:
    """Degrees, with or without the sign or the word."""
    degrees = re.sub(r"(?i)(°|º|deg|degrees)$", "", parse_text(value))
    return float(Field("", "number", least=-3600, most=3600).parse(degrees))


def one_of(choices: Sequence[Word], what: str) -> Callable[[object], Word]:
    """A parser that accepts one of these words, in any letter case."""

    def parse(value: object) -> Word:
        text = parse_text(value)[:60]
        for choice in choices:
            if plain_word(choice) == plain_word(text):
                return choice
        raise Problem(f'"{text}" is not {what}. {suggestion(text, choices)}')

    return parse


def parse_pair(value: object, unit: LengthUnit = "in") -> Point:
    """Two lengths: [12, 30], "12, 30", "2,5; 30", "12 30" or "20 x 40 mm"."""
    parts = _split(value) if isinstance(value, str) else value
    if not isinstance(parts, list | tuple) or len(parts) != 2:
        raise Problem(f'"{str(value)[:40]}" is not two lengths. Write them as [12, 30.5] or "12; 30.5".')
    return (parse_length(parts[0], unit), parse_length(parts[1], unit))


def parse_base(value: object, unit: LengthUnit = "in") -> Base:
    """A round base's diameter, or a width and a depth, with "oval" if it is one."""
    if isinstance(value, str) and _OVAL.search(value):
        size = parse_base(_OVAL.sub("", value).strip(" ,"), unit)
        if size.round:
            raise Problem('an oval needs a width and a depth. Write it as "120x92mm oval".')
        return Base(size.width, size.depth, round=False, oval=True)
    if isinstance(value, str):
        value = re.sub(r"(?i)\bround\b|[ø⌀]", "", value).strip()
        if square := re.fullmatch(r"(?i)(.*) square", value):
            value = [square[1], square[1]]
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if isinstance(value, list) or (
        isinstance(value, str) and not _is_length(value) and len(_split(value)) > 1
    ):
        return Base(*parse_pair(value, unit), round=False)
    diameter = parse_length(value, unit)
    return Base(diameter, diameter, round=True)


def parse_points(value: object) -> tuple[Point, ...]:
    """A list of points, without a last one that repeats the first."""
    if not isinstance(value, list):
        raise Problem("this is not a list of points. Write it as [[0, 0], [6, 0], [6, 4]].")
    if len(value) > MOST_OUTLINE_POINTS:
        raise Problem(f"{len(value)} points are more than the limit of {MOST_OUTLINE_POINTS}. Use fewer.")
    points = [parse_pair(point) for point in value]
    return tuple(points[:-1] if len(points) > 1 and points[0] == points[-1] else points)


def parse_extra(value: object) -> dict[str, Any]:
    """A table of the user's own keys."""
    if not isinstance(value, dict):
        raise Problem("this is not a table. Write it as { morale = 4 }.")
    return {key: _storable(item, _DEEPEST_EXTRA) for key, item in value.items()}


def _storable(value: object, depth: int) -> object:
    """A value fit for a game record, which is JSON and so has no dates and no NaN."""
    if depth == 0 or (isinstance(value, int | float) and not (abs(value) < 1e300 and math.isfinite(value))):
        raise Problem("a value is not an ordinary number, or is nested too deeply. Write it as text.")
    if isinstance(value, dict):
        return {key: _storable(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item, depth - 1) for item in value]
    return value.isoformat() if isinstance(value, date | time) else value


def _split(typed: str) -> list[str]:
    text = typed[:200].strip("[]() ")
    if _BY.search(text):
        parts = [part.strip() for part in _BY.split(text)]
        # In "20x40mm" the unit belongs to both.
        if (unit := _UNIT_AT_END.search(parts[-1])) and not _UNIT_AT_END.search(parts[0]):
            parts[0] += unit[0]
        return parts
    for separator in (";", r",\s", r"\s+(?=[-−+.\d])", ","):
        if len(parts := re.split(separator, text)) == 2:
            return parts
    return [text]


def _is_length(text: str) -> bool:
    try:
        parse_length(text.replace(",", "."))
    except Problem:
        return False
    return True
