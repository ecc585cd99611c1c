"""Parses TOML as people type it: undoes a word processor's changes, and words syntax mistakes plainly."""

import re
import tomllib
from functools import lru_cache
from typing import Any

from tabletop_ar.problems import Problem

Address = tuple[str, int, str]
"""A section, which one of that name, and a key in it. The top of the file is the section ""."""

_HEADER = re.compile(r"\s*(\[\[?)\s*([A-Za-z\"'][^\[\],]*?)\s*\]\]?\s*(?:#.*)?")
_KEY = re.compile(r"\s*([\w\"' .-]{1,100}?)\s*=")
_DEEP_KEY = re.compile(r"^[ \t\[]*(?:[\w\"' \t-]{1,100}+\.){32}", re.MULTILINE)  # costs tomllib gigabytes
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)$")
_ODD_SPACES = str.maketrans("\xa0\u202f\u2007\u2009\u3000", " " * 5, "\u200b\ufeff")
_SMART = str.maketrans("“”„«»−–", '"""""--')
_CAPITAL_FLAG = re.compile(r"(?<==)\s*(True|TRUE|False|FALSE)\s*(?=[#,}]|$)")
_MOST_SYNTAX_MISTAKES = 8
_OTHER_SPELLINGS = {"color": "colour", "facing": "heading", "statuses": "status", "tag_id": "tag"}


@lru_cache(maxsize=1024)
def key_word(key: str) -> str:
    """A key with letter case, spaces and hyphens set aside."""
    word = re.sub(r"[\s_-]+", "_", key.strip().casefold())
    return _OTHER_SPELLINGS.get(word, word)


def parse_toml(text: str, name: str) -> tuple[dict[str, Any], str]:
    """The values, and the text they came from once a word processor's changes are undone."""
    text = text.removeprefix("\ufeff")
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


def section_headings(text: str) -> dict[int, str]:
    """The name of the section that each heading begins, by line number."""
    headings = ((number, _HEADER.fullmatch(line)) for number, line in enumerate(text.split("\n"), 1))
    return {
        number: ".".join(key_word(part.strip("\"' ")) for part in heading[2].split("."))
        for number, heading in headings
        if heading
    }


def _mended(line: str) -> str:
    """The line with plain spaces, quotes and true or false, changing no more than makes it right."""
    if (line.isascii() and not _CAPITAL_FLAG.search(line)) or _is_valid(line):
        return line
    spaced = _CAPITAL_FLAG.sub(lambda word: word[0].lower(), line.translate(_ODD_SPACES))
    quoted = spaced.translate(_SMART)
    only_quotes = re.sub("[“”„]", '"', spaced)
    tries = (spaced, only_quotes, quoted, re.sub("[‘’]", "'", quoted))
    return next(filter(_is_valid, tries), line)


def _is_valid(line: str) -> bool:
    """Whether it is TOML by itself, or as the beginning, a middle line or the end of a list."""
    for text in (line, f"{line}\n]", f"row = [{line}\n]", f"row = [{line}"):
        try:
            tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            continue
        return True
    return False


def _syntax_mistakes(text: str, name: str, error: tomllib.TOMLDecodeError) -> list[str]:
    """Word each syntax mistake. The parser stops at the first, so each is set aside to find the next."""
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
    """The line of a list that lacks its ], which trips the parser only at the next key or at the end."""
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
