"""Read, check and write a scenario's `[[detachment]]` sections."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tabletop_ar.problems import suggestion
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.keys import values
from tabletop_ar.scenario.keys.written import Key, Keys, lengths
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.piece_checks import Fault, name_faults, out_of_range
from tabletop_ar.table.detachments import Detachment, Formations
from tabletop_ar.table.lengths import parse_length
from tabletop_ar.text_files.key_reader import KeyReader


def detachment_from(entry: KeyReader, sides: Sequence[str] = ()) -> Detachment:
    """Read a detachment. Its side is spelt as in `sides`."""
    name = entry.need("name", values.parse_text, "", "Give every detachment a name.")
    entry.label = f'detachment "{name[:60]}"' if name else "detachment"
    side = entry.take("side", values.parse_text, "")
    detachment = Detachment(
        name,
        entry.take("part_of", values.parse_text, ""),
        entry.take("coherency", parse_length, None),
        next((known for known in sides if known.casefold() == side.casefold()), side),
        entry.take("known_as", values.parse_text, ""),
    )
    entry.refuse_unasked()
    return detachment


def detachment_keys(detachment: Detachment) -> Keys:
    """The keys of a `[[detachment]]` section."""
    return {
        "name": Key(detachment.name),
        "side": Key(detachment.side or None),
        "part_of": Key(detachment.part_of or None),
        "coherency": Key(lengths(detachment.coherency)),
        "known_as": Key(detachment.known_as or None),
    }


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


def unused_detachments(scenario: Scenario) -> Iterator[tuple[int, str]]:
    """Each detachment's index and a warning, where no unit is in it: its name is probably misspelt."""
    used = {each.key for each in Formations(scenario.units, scenario.detachments)}
    used |= {("", name) for _, name in used}
    names = list(dict.fromkeys(unit.detachment for unit in scenario.units if unit.detachment))
    for index, one in enumerate(scenario.detachments):
        if (one.side, one.name.casefold()) not in used:
            advice = suggestion(one.name, names) if names else "Name it in its units' detachment key."
            yield index, f'no unit is in the detachment "{one.name[:60]}". {advice}'


def with_detachments_added(scenario: Scenario, added: Sequence[Detachment]) -> Scenario:
    """Add detachments to a scenario. What it already says of one stands."""
    declared = {(one.side, one.name.casefold()): one for one in scenario.detachments}
    sides, result = {side.name.casefold(): side.name for side in scenario.sides}, list(scenario.detachments)
    for one in added:
        side, name = sides.get(one.side.casefold(), one.side), one.name.casefold()
        if (known := declared.get((side, name)) or declared.get(("", name))) is None:
            result.append(declared.setdefault((side, name), replace(one, side=side)))
        elif known in result:
            coherency = one.coherency if known.coherency is None else known.coherency
            result[result.index(known)] = replace(
                known, part_of=known.part_of or one.part_of, coherency=coherency
            )
    return replace(scenario, detachments=tuple(result))


def _nests_without_end(one: Detachment, side: str, declared: dict[tuple[str, str], Detachment]) -> bool:
    for _ in range(limits.DEEPEST_NESTING):
        name = one.part_of.casefold()
        if not name or (parent := declared.get((side, name)) or declared.get(("", name))) is None:
            return False
        one = parent
    return True
