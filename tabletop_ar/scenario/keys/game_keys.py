"""Reads and checks the keys for a whole game: the turn limit, own statuses, players and briefings."""

import re
from collections.abc import Iterator, Sequence

from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import plain_word
from tabletop_ar.scenario.keys import values
from tabletop_ar.scenario.limits import LONGEST_NAME
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.text_files.toml_reader import Address

MOST_TURNS = 999
_MOST_STATUSES = 30
_LONGEST_STATUS = 40
_LONGEST_BRIEFING = 20_000


def parse_briefing(value: object) -> str:
    """Text with its line breaks kept."""
    if isinstance(value, list | dict):
        raise Problem('a list does not belong here. Write the text between """ and """.')
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(values.parse_text, str(value).splitlines()))).strip()


def parse_statuses(value: object) -> tuple[str, ...]:
    """The names of the referee's own statuses, spelt as keywords."""
    return tuple(dict.fromkeys(map(plain_word, values.parse_names(value))))


def parse_turn(value: object) -> int:
    """A turn's number, written as 3 or "turn 3"."""
    return values.parse_whole(re.sub(r"(?i)^\s*turn\s*", "", value) if isinstance(value, str) else value)


def statuses_fault(statuses: Sequence[str]) -> str:
    """What is wrong with a game's own statuses; empty if nothing is."""
    if len(statuses) > _MOST_STATUSES:
        return f"there are more than the limit of {_MOST_STATUSES}. Use fewer."
    if not all(0 < len(name) <= _LONGEST_STATUS and not re.search("[,;]", name) for name in statuses):
        return f"a status needs a name of up to {_LONGEST_STATUS} letters, with no comma or semicolon."
    return ""


def game_mistakes(scenario: Scenario) -> Iterator[tuple[Address, str]]:
    """Every mistake in those keys."""
    turns: list[tuple[Address, int | None]] = [(("", 0, "turns"), scenario.turns)]
    turns += ((("unit", index, "arrives"), unit.arrives) for index, unit in enumerate(scenario.units))
    for address, turn in turns:
        if turn is not None and not 1 <= turn <= MOST_TURNS:
            yield address, f"{turn} is not a turn. Give a number from 1 to {MOST_TURNS}, or leave it out."
    if fault := statuses_fault(scenario.statuses):
        yield ("", 0, "statuses"), fault
    texts: list[tuple[Address, str, int]] = [(("", 0, "briefing"), scenario.briefing, _LONGEST_BRIEFING)]
    for index, side in enumerate(scenario.sides):
        texts.append((("side", index, "player"), side.player, LONGEST_NAME))
        texts.append((("side", index, "briefing"), side.briefing, _LONGEST_BRIEFING))
    for address, text, most in texts:
        if len(text) > most:
            yield address, f"is longer than the limit of {most} letters. Shorten it."
