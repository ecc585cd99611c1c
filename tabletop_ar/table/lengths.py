"""Lengths as people type and read them. Inside the program every length is in inches."""

import math
import re
import unicodedata
from typing import Literal

from tabletop_ar.problems import Problem

LengthUnit = Literal["in", "cm"]
MM = 1 / 25.4

_INCHES_IN = {
    **dict.fromkeys(("", "in", "ins", "inch", "inches", '"', "''", "”", "“"), 1.0),
    **dict.fromkeys(("ft", "foot", "feet", "'", "’", "‘"), 12.0),
    **dict.fromkeys(("mm", "millimetre", "millimetres", "millimeter", "millimeters"), MM),
    **dict.fromkeys(("cm", "centimetre", "centimetres", "centimeter", "centimeters"), 10 * MM),
    **dict.fromkeys(("m", "metre", "metres", "meter", "meters"), 1000 * MM),
}
_NUMBER = r"(?:\d+[ -])?\d+/\d+|(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[+-]?\d+)?"
_PART = re.compile(rf"({_NUMBER}) ?([a-z]+|''|['\"”“’‘]|)\.? ?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_LONGEST_TEXT = 40
_LONGEST_IN_MM = 200 * MM
_REMEDY = 'Write a number, or a number with a unit, such as "20mm", "2.5 cm" or "6ft".'


def parse_length(value: object, unit: LengthUnit = "in") -> float:
    """Read a length as inches, from text such as 20mm, 2,5 cm, 1 1/2" or 5' 6", or a number of `unit`."""
    inches = math.nan
    if isinstance(value, str) and len(value) <= _LONGEST_TEXT:
        inches = _from_text(value, unit)
    elif isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300:
        inches = value * _INCHES_IN[unit]
    if not math.isfinite(inches):
        huge = isinstance(value, int) and abs(value) >= 1e300  # str() refuses thousands of digits
        shown = "That number" if huge else f'"{str(value)[:_LONGEST_TEXT]}"'
        raise Problem(f"{shown} is not a length. {_REMEDY}")
    return inches


def in_unit(inches: float, unit: LengthUnit) -> float:
    """The same length as a number of `unit`."""
    return inches * (2.54 if unit == "cm" else 1)


def show_length(inches: float, unit: LengthUnit = "in", places: int = 1) -> str:
    """A length as text for reading: "21.4 in", "2 in" or "54.4 cm"."""
    text = f"{in_unit(inches, unit):.{places}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return f"{'0' if text == '-0' else text} {unit}"


def type_length(inches: float, unit: LengthUnit = "in") -> str:
    """A length as text for editing. A small one given in millimetres, such as "20 mm", stays in them."""
    if abs(inches) < _LONGEST_IN_MM and (is_metric(inches) or (unit == "cm" and inches)):
        return f"{round(inches / MM, 1):g} mm"
    return show_length(inches, unit, 3 if unit == "in" else 2)


def is_metric(inches: float) -> bool:
    """Whether it is a round number of millimetres but not of inches."""
    return abs(round(inches / MM, 1) * MM - inches) < 1e-9 < abs(round(inches, 4) - inches)


def _from_text(typed: str, unit: LengthUnit) -> float:
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", typed)  # or 1½ would become 11/2
    text = unicodedata.normalize("NFKC", spaced).casefold()
    text = " ".join(text.replace("⁄", "/").replace("′", "'").replace("−", "-").split())
    sign = -1 if text.startswith("-") else 1
    text = text[1:].lstrip() if text[:1] in ("+", "-") else text
    parts = list(_PART.finditer(text))
    if not parts or "".join(part[0] for part in parts) != text:
        return math.nan
    scales = [_INCHES_IN.get(part[2], math.nan) for part in parts]
    if len(parts) == 1 and not parts[0][2]:
        scales = [_INCHES_IN[unit]]
    if len(parts) > 1 and scales != [12.0, 1.0]:
        return math.nan
    return sign * sum(_number(part[1]) * scale for part, scale in zip(parts, scales, strict=True))


def _number(text: str) -> float:
    if "/" in text:
        *whole, above, below = (int(digits) for digits in re.split("[ /-]", text))
        return sum(whole) + above / below if below else math.nan
    return decimal_number(text)


def decimal_number(text: str) -> float:
    """Read a number with a decimal point or comma. Raises ValueError if it is no number."""
    if _THOUSANDS.fullmatch(text):
        whole_number, decimal = text.replace(",", ""), text.replace(",", ".")
        raise Problem(f'"{text}" could be {whole_number} or {decimal}. Write it as one of those.')
    return float(text.replace(",", "."))
