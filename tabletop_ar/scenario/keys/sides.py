"""Gather a scenario's sides from its units, and catch misspelt names, which would create a new side."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabletop_ar.scenario.keys.pieces import with_holds_resolved
from tabletop_ar.scenario.limits import MOST_SIDES
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Unit

_SHORTEST_WORD = 4
"""Shorter names, such as UN and UNA, differ by one letter on purpose."""


def with_forces(scenario: Scenario, sides: Sequence[Side], units: Sequence[Unit]) -> Scenario:
    """Set a scenario's sides and units, adding any side that only a unit names.

    A side may be named in any letter case. It is spelt as declared, or else as most units have it.
    """
    spellings = {_plain(side.name): side.name for side in reversed(sides)}
    for name, _ in Counter(unit.side for unit in units).most_common():
        spellings.setdefault(_plain(name), name)

    def spelt(name: str) -> str:
        return spellings.get(_plain(name), name)

    declared = {side.name for side in sides}
    # The order of the sides is public, so a hidden unit at the top of the file must not set it.
    in_order = dict.fromkeys(spelt(unit.side) for unit in sorted(units, key=lambda unit: unit.hidden))
    named = [Side(name) for name in in_order if name and name not in declared]
    return replace(
        scenario,
        sides=(*(replace(side, allies=tuple(map(spelt, side.allies))) for side in sides), *named),
        units=with_holds_resolved([replace(unit, side=spelt(unit.side)) for unit in units]),
    )


def misspelt_sides(scenario: Scenario, declared: Sequence[Side]) -> Iterator[tuple[int, str]]:
    """Each unit's index and mistake, where its side is a slip away from a declared or a larger one."""
    if len(scenario.sides) > MOST_SIDES:
        return
    known = [side.name for side in declared]
    for name, _ in Counter(unit.side for unit in scenario.units).most_common():
        meant = name not in known and next((other for other in known if _is_typo(name, other)), "")
        if not meant:
            known.append(name)
            continue
        text = f'did you mean "{meant}"? If "{name}" really is another side, add it as a side first.'
        yield from ((index, text) for index, unit in enumerate(scenario.units) if unit.side == name)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".,; ")


def _is_typo(one: str, other: str) -> bool:
    """Whether two names differ by one letter left out or two swapped. Russian is not Prussian."""
    short, long = sorted((_plain(one), _plain(other)), key=len)
    if len(short) < _SHORTEST_WORD or not long.isalpha() or len(long) > 40:
        return False
    dropped = {long[:at] + long[at + 1 :] for at in range(1, len(long))}
    swapped = {long[:at] + long[at + 1] + long[at] + long[at + 2 :] for at in range(len(long) - 1)}
    return short in dropped | swapped
