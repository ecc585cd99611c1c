"""Check a scenario's detachments for mistakes."""

from collections.abc import Iterator

from tabletop_ar.problems import suggestion
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.piece_checks import Fault, name_faults, out_of_range
from tabletop_ar.table.detachments import Detachment


def detachment_faults(scenario: Scenario) -> Iterator[tuple[int, Fault]]:
    """Every fault in a scenario's detachments, each with its detachment's index."""
    sides = [side.name for side in scenario.sides]
    first = {(one.side, one.name.casefold()): one for one in reversed(scenario.detachments)}
    for index, one in enumerate(scenario.detachments):
        faults = [*name_faults("name", one.name), *out_of_range("coherency", one.coherency)]
        for key in ("part_of", "known_as"):
            faults += name_faults(key, text) if (text := getattr(one, key)) else ()
        if first[one.side, one.name.casefold()] is not one:
            faults.append(("name", "is used twice. Rename one, or give each its side."))
        if one.side and one.side not in sides:
            faults.append(("side", f'no side is called "{one.side[:60]}". {suggestion(one.side, sides)}'))
        if any(_nests_without_end(one, side, first) for side in ([one.side] if one.side else ["", *sides])):
            deep = f"is part of itself, or nests more than {limits.DEEPEST_NESTING} deep"
            faults.append(("part_of", f"{deep}. Leave the key out of the largest detachment."))
        yield from ((index, fault) for fault in faults)


def _nests_without_end(one: Detachment, side: str, declared: dict[tuple[str, str], Detachment]) -> bool:
    for _ in range(limits.DEEPEST_NESTING):
        name = one.part_of.casefold()
        if not name or (parent := declared.get((side, name)) or declared.get(("", name))) is None:
            return False
        one = parent
    return True
