"""How many units a row stands for, and the tags that it lists for them."""

import re
from collections.abc import Sequence

MOST_IN_A_ROW = 99

_QUANTITY = re.compile(r"(?i)[x×]? ?(\d{1,4})(?:[.,]0+)? ?(?:[x×]|[^\W\d]+\.?)?")
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT_BEFORE = re.compile(r"(?i)(?P<count>[1-9]\d?) ?[x×] (?P<name>[^\W\d].*|\d+\S+ .+)")
_COUNT_AFTER = re.compile(r"(?i)(?P<name>.*\S) (?:[x×]|(?<!\d )[x×] |\([x×] ?)(?P<count>[1-9]\d?)\)?")
_LARGEST_USUAL = 30


def parse_quantity(text: str) -> int | None:
    """The number in "3", "x3", "3 tanks" or "three". None if there is none, or it is past the limit."""
    if text.casefold() in _NUMBER_WORDS:
        return _NUMBER_WORDS.index(text.casefold()) + 1
    found = _QUANTITY.fullmatch(text)
    return int(found[1]) if found and int(found[1]) <= MOST_IN_A_ROW else None


def looks_like_quantities(texts: Sequence[str]) -> bool:
    """Whether a column holds small counts, and not the rows' own numbers or the models' turret numbers."""
    counts = [count for text in texts if (count := parse_quantity(text)) is not None]
    if not counts or len(counts) < len(texts) or max(counts) > _LARGEST_USUAL:
        return False
    rising = len(counts) > 1 and counts == sorted(set(counts))
    return not (rising and (counts[0] == 1 or counts[-1] > 10))


def count_in_name(text: str) -> tuple[str, int] | None:
    """The name and the count in "3x Panther" or "Panther (x3)"."""
    found = _COUNT_BEFORE.fullmatch(text[:300]) or _COUNT_AFTER.fullmatch(text[:300])
    return (found["name"], int(found["count"])) if found else None


def parse_tags(text: str) -> list[int]:
    """The numbers in "10, 11, 14" or "10-12". Empty if the text is anything else."""
    tags: list[int] = []
    for part in re.split(r"[,;/\s]+", re.sub(r"\s*(?:[-–]|\bto\b)\s*", "-", text[:1000])):
        if not (found := re.fullmatch(r"#?(\d{1,4})(?:-(\d{1,4}))?", part)):
            return []
        first, last = int(found[1]), int(found[2] or found[1])
        if not 0 <= last - first < MOST_IN_A_ROW:
            return []
        tags += range(first, last + 1)
    return tags
