"""Parse the text, numbers, counters and colours that both scenarios and rules files hold."""

import re

from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field

LONGEST_NAME = 200
MOST_COUNTERS = 20
LARGEST_COUNT = 9999


def parse_text(value: object) -> str:
    """One line, without stray spaces or invisible characters."""
    if isinstance(value, list | dict):
        raise Problem("a list does not belong here. Write one piece of text, in quotes.")
    return " ".join(re.sub("[\0-\x1f\x7f\u200b\ufeff]", " ", str(value)).split())


def parse_whole(value: object) -> int:
    """A whole number, with or without # before it."""
    if isinstance(value, int) and not isinstance(value, bool) and abs(value) < 10**9:
        return value
    return int(Field("", "integer", least=-1e9, most=1e9).parse(parse_text(value).removeprefix("#")))


def parse_names(value: object) -> tuple[str, ...]:
    """A list, or text with commas or semicolons between names that may hold spaces."""
    parts = value if isinstance(value, list) else re.split("[,;\n]", str(value))
    return tuple(dict.fromkeys(filter(None, (parse_text(part) for part in parts))))


def parse_counters(value: object) -> dict[str, int]:
    """A table such as { pins = 2 }, or text such as "pins 2, hits 1"."""
    if not isinstance(value, dict):
        found = [re.fullmatch(r"(.*?[^ :=])[ :=]+(-?\d+)", part[:300]) for part in parse_names(value)]
        if not all(found):
            raise Problem('this does not give counters. Write them as { pins = 2 } or "pins 2, hits 1".')
        value = {match[1]: match[2] for match in found if match}
    counters = {parse_text(name): parse_whole(count) for name, count in value.items()}
    if fault := counters_fault(counters):
        raise Problem(fault)
    return counters


def counters_fault(counters: dict[str, int]) -> str:
    """What is wrong with a unit's counters; empty if nothing is."""
    if len(counters) > MOST_COUNTERS:
        return f"there are more than the limit of {MOST_COUNTERS} counters. Use fewer."
    for name, count in counters.items():
        if not 0 < len(name) <= LONGEST_NAME:
            return f"a counter needs a name, of up to {LONGEST_NAME} letters."
        if abs(count) > LARGEST_COUNT:
            return f'"{name[:60]}" is past the limit of {LARGEST_COUNT}. Give a smaller number.'
    return ""


def parse_colour(value: object) -> str:
    """A colour's name or code, as "#0072b2"."""
    from PIL import ImageColor

    text = parse_text(value)[:40]
    try:
        name = re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", text.replace(" ", ""))
        return "#" + bytes(ImageColor.getrgb(name)[:3]).hex()
    except ValueError as error:
        raise Problem(f'"{text}" is not a colour. Write a name such as "blue", or "#0072b2".') from error
