"""`Problem`, the one error for bad input, and "did you mean" suggestions for its messages."""

import difflib
from collections.abc import Iterable


class Problem(Exception):
    """Something the user can put right. Each line names the place, the cause and the remedy."""

    def __init__(self, *lines: str) -> None:
        super().__init__("\n".join(lines))
        self.lines = lines


class NotYet(Problem):
    """Nothing is wrong, but someone has still to do their part, such as scanning a code."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or lists a few when none is near."""
    known = {choice.casefold(): choice for choice in choices}
    if near := difflib.get_close_matches(word.casefold(), known, n=1):
        return f'Did you mean "{known[near[0]]}"?'
    names = list(known.values())
    if not names:
        return "There are none to choose from."
    return f"Choose from: {', '.join(names[:16])}{', …' if len(names) > 16 else '.'}"
