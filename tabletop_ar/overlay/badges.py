"""Statuses and counters as the short badges that go on labels and in lists."""

from collections import Counter
from collections.abc import Mapping, Sequence

from tabletop_ar.game.views.view import View
from tabletop_ar.table.pieces import Unit


def status_badges(view: View, units: Sequence[Unit], brief: bool = False) -> list[str]:
    """Each status that any of the units has, as "moving" or "3 moving". If `brief`, as its letter."""
    if not any(unit.status for unit in units):
        return []
    letters = {status.name: status.key.upper() for status in view.rules.statuses} if brief else {}
    words = (letters.get(name) or name.replace("-", " ") for unit in units for name in sorted(unit.status))
    return counted_words(Counter(words), len(units))


def counter_badges(units: Sequence[Unit]) -> list[str]:
    """Each counter that is not nought, added up as "pins 2", or if all have the same as "pins 2 each"."""
    if not any(unit.counters for unit in units):
        return []
    totals = Counter[str]()
    for unit in units:
        totals.update(unit.counters)
    badges = []
    for name, total in sorted(totals.items()):
        first, *rest = (unit.counters.get(name, 0) for unit in units)
        if total:
            badges.append(f"{name} {first} each" if set(rest) == {first} else f"{name} {total}")
    return badges


def counted_words(counts: Mapping[str, int], strength: int) -> list[str]:
    """Each word alone if it is true of all the models, and otherwise after its count."""
    return [word if count == strength else f"{count} {word}" for word, count in counts.items() if count]
