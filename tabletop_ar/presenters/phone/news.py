"""A side's log as news: what was spotted, lost and fired on, with plain moves marked as routine."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

MOST_ITEMS = 150
"""Of each kind, so that a turn of moves cannot push out what was spotted."""

_HEADING = re.compile(r"(?:^|(?<=\. ))(Turn \d+(?:: [^.]+)?)\.(?: |$)")
# Not after a digit, as in "1. Company".
_SENTENCE_END = re.compile(r"(?<!\d)\. ")
_ROUTINE = re.compile(
    r"(?: moves?(?: [\d.]+ (?:in|cm))?| turns? \d+°"
    r"| (?:is|are) (?:on the table|moved|placed by hand|(?:not )?ready)"
    r"|^The table has changed)$"
)


@dataclass(frozen=True)
class NewsItem:
    """One line of news."""

    number: int
    """Its place in this side's own log, by which a page counts what is unread."""
    text: str
    kind: Literal["heading", "routine", "news"]


def news_items(log: Sequence[str]) -> list[NewsItem]:
    """The latest news, newest first, under a heading for each phase in which something happened."""
    items: list[NewsItem] = []
    since_heading: list[NewsItem] = []
    room = {"routine": MOST_ITEMS, "news": MOST_ITEMS}
    for number in range(len(log), 0, -1):
        heading = _HEADING.search(line := log[number - 1])
        if text := (line[: heading.start()] + line[heading.end() :]).strip() if heading else line:
            kind: Literal["routine", "news"] = "routine" if _is_routine(text) else "news"
            room[kind] -= 1
            if room[kind] >= 0:
                since_heading.append(NewsItem(number, _SENTENCE_END.sub(".\n", text), kind))
        if heading and since_heading:
            items += [NewsItem(number, heading[1], "heading"), *since_heading]
            since_heading = []
        if room["news"] < 0:
            break
    return items + since_heading


def _is_routine(text: str) -> bool:
    """Whether a line is routine, judged by its words alone, since an entry's kind could tell of a secret."""
    return all(_ROUTINE.search(sentence) for sentence in _SENTENCE_END.split(text.removesuffix(".")))
