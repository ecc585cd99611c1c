"""TOML as people type it, and the line that each key stands on."""

import re
import tomllib
from collections import Counter
from functools import lru_cache
from typing import Any

from tabletop_ar.problems import Problem

Address = tuple[str, int, str]
"""A section, which one of that name, and a key in it. The top of the file is the section ""."""

_HEADER = re.compile(r"\s*(\[\[?)\s*([A-Za-z\"'][^\[\],]*?)\s*\]\]?\s*(?:#.*)?")
_KEY = re.compile(r"\s*([\w\"' .-]{1,100}?)\s*=")
_DEEP_KEY = re.compile(r"^[ \t\[]*(?:[\w\"' \t-]{1,100}+\.){32}", re.MULTILINE)  # costs tomllib gigabytes
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_SMART = str.maketrans("“”„«»\xa0\u202f−", '"""""  -')
_MOST_SYNTAX_MISTAKES = 8
_OTHER_SPELLINGS = {"color": "colour", "facing": "heading", "statuses": "status", "tag_id": "tag"}


@lru_cache(maxsize=1024)
def key_word(key: str) -> str:
    """A key with letter case, spaces and hyphens set aside."""
    word = re.sub(r"[\s_-]+", "_", key.strip().casefold())
    return _OTHER_SPELLINGS.get(word, word)


def parse_toml(text: str, name: str) -> tuple[dict[str, Any], str]:
    """The values, and the text they came from once a word processor's changes are undone."""
    if _DEEP_KEY.search(text):
        raise Problem(f"{name}: a key has too many dots in it. Check that this is the right file.")
    try:
        try:
            return tomllib.loads(text), text
        except tomllib.TOMLDecodeError:
            text = "\n".join(_mended(line) for line in text.split("\n"))
        try:
            return tomllib.loads(text), text
        except tomllib.TOMLDecodeError as error:
            raise Problem(*_syntax_mistakes(text, name, error)) from error
    except (RecursionError, ValueError) as error:
        raise Problem(f"{name}: a value is too long or nested too deeply. Shorten it.") from error


def line_numbers(text: str) -> dict[Address, int]:
    """Where each section (with the key "") and each key begins."""
    lines: dict[Address, int] = {}
    seen: Counter[str] = Counter()
    section, index = "", 0
    for number, line in enumerate(text.split("\n"), 1):
        if header := _HEADER.fullmatch(line):
            section = ".".join(key_word(part.strip("\"' ")) for part in header[2].split("."))
            index = seen[section]
            seen[section] += 1
            lines[section, index, ""] = number
        elif key := _KEY.match(line):
            lines.setdefault((section, index, key_word(key[1].split(".")[0].strip("\"' "))), number)
    return lines


def _mended(line: str) -> str:
    """The line with plain quotes, spaces and true or false, if that alone makes it right."""
    plain = re.sub(r"(?i)(?<==)\s*(true|false)\s*(?=#|$)", lambda word: word[0].lower(), line)
    if plain == line and line.isascii():
        return line
    if _stands_alone(line):
        return line
    plain = plain.translate(_SMART)
    return next((text for text in (plain, re.sub("[‘’]", "'", plain)) if _stands_alone(text)), line)


def _stands_alone(line: str) -> bool:
    for text in (line, f"row = [{line}\n]"):
        try:
            tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            continue
        return True
    return False


def _syntax_mistakes(text: str, name: str, error: tomllib.TOMLDecodeError) -> list[str]:
    """The parser stops at the first, so each bad line is set aside to find the next."""
    lines = text.split("\n")
    mistakes: list[str] = []
    while len(mistakes) < _MOST_SYNTAX_MISTAKES:
        place = _PLACE.search(str(error))
        number = int(place[1]) if place and place[1] else len(text.rstrip().split("\n"))
        number = _unclosed_above(lines, number) or number
        line = lines[number - 1].strip()
        cause = _PLACE.sub("", str(error))
        mistakes.append(f"{name}, line {number}: cannot read `{line[:60]}` ({cause}). {_remedy(line, cause)}")
        following = next((later.strip() for later in lines[number:] if later.strip()), "[x]")
        if not _KEY.match(line) or not (_KEY.match(following) or _HEADER.fullmatch(following)):
            break
        lines[number - 1] = ""
        try:
            tomllib.loads("\n".join(lines))
            break
        except tomllib.TOMLDecodeError as later_error:
            error = later_error
    return mistakes


def _unclosed_above(lines: list[str], number: int) -> int | None:
    """A list that lacks its ] trips the parser only at the next key, or at the end."""
    tripped = lines[number - 1]
    if _KEY.match(tripped) or _HEADER.fullmatch(tripped):
        depth = 0
        for above in range(number - 1, 0, -1):
            code = lines[above - 1].partition("#")[0]
            depth += code.count("[") - code.count("]")
            if _KEY.match(code):
                return above if depth > 0 else None
    return None


def _remedy(line: str, cause: str) -> str:
    if "\\" in line:
        return "Write a path with / between its folders."
    if "twice" in cause or "overwrite" in cause:
        if line.startswith("["):
            return "Give this section once; each unit, terrain piece or anchor begins with double brackets."
        return "Give each key once. Is a heading such as [[unit]] missing above it?"
    if line.count("[") != line.count("]"):
        return "Close every [ with a ]."
    if line.count('"') % 2:
        return 'Close the text with a ". Write inches as "2 in".'
    return 'Write key = value, with quotes round text and round a length that has a unit: size = "20mm".'
