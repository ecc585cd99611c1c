"""Keyboard shortcuts: each status's letter, and the yes and no keys, which take Shift if a status has one."""

from tabletop_ar.rules.rulebook import Rulebook


def status_keys(rules: Rulebook) -> dict[str, tuple[str]]:
    """Each status's letter. Where an add-on asks for a letter that is taken, the first keeps it."""
    by_letter: dict[str, str] = {}
    for status in rules.statuses:
        if len(status.key) == 1 and status.key.isalpha():
            by_letter.setdefault(status.key.upper(), status.name)
    return {name: (letter,) for letter, name in by_letter.items()}


def call_keys(rules: Rulebook) -> tuple[str, str]:
    """The two keys for calling a verdict yes and no."""
    taken = {letter for (letter,) in status_keys(rules).values()}
    return ("Shift+Y", "Shift+N") if taken & {"Y", "N"} else ("Y", "N")
