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
_REMEDY = 'Write a number of inches, or a number with a unit, such as "20mm", "2.5 cm" or "6ft".'


def parse_length(value: object) -> float:
    """Inches, from a number or from text such as 20mm, 2,5 cm, 1 1/2" or 5' 6"."""
    inches = math.nan
    if isinstance(value, str) and len(value) <= _LONGEST_TEXT:
        inches = _from_text(value)
    elif isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e300:
        inches = float(value)
    if not math.isfinite(inches):
        raise Problem(f'"{str(value)[:_LONGEST_TEXT]}" is not a length. {_REMEDY}')
    return inches


def show_length(inches: float, unit: LengthUnit = "in", places: int = 1) -> str:
    """For reading: "21.4 in", "2 in" or "54.4 cm"."""
    text = f"{inches * (2.54 if unit == 'cm' else 1):.{places}f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return f"{'0' if text == '-0' else text} {unit}"


def _from_text(typed: str) -> float:
    spaced = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", typed)  # or 1½ would become 11/2
    text = unicodedata.normalize("NFKC", spaced).casefold()
    text = " ".join(text.replace("⁄", "/").replace("′", "'").replace("−", "-").split())
    sign = -1 if text.startswith("-") else 1
    text = text[1:].lstrip() if text[:1] in ("+", "-") else text
    parts = list(_PART.finditer(text))
    if not parts or "".join(part[0] for part in parts) != text:
        return math.nan
    scales = [_INCHES_IN.get(part[2], math.nan) for part in parts]
    if len(parts) > 1 and scales != [12.0, 1.0]:
        return math.nan
    return sign * sum(_number(part[1]) * scale for part, scale in zip(parts, scales, strict=True))


def _number(text: str) -> float:
    if "/" in text:
        *whole, above, below = (int(digits) for digits in re.split("[ /-]", text))
        return sum(whole) + above / below if below else math.nan
    if _THOUSANDS.fullmatch(text):
        whole_number, decimal = text.replace(",", ""), text.replace(",", ".")
        raise Problem(f'"{text}" could be {whole_number} or {decimal}. Write it as one of those.')
    return float(text.replace(",", "."))
