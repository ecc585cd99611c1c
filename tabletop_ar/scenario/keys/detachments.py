"""Read and write a scenario's `[[detachment]]` sections."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from tabletop_ar.problems import suggestion
from tabletop_ar.scenario.keys import values
from tabletop_ar.scenario.keys.written import Key, Keys, lengths
from tabletop_ar.scenario.model import Scenario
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


def declarations_of(scenario: Scenario, ids: Collection[str]) -> list[Detachment]:
    """What is declared of the detachments that these units are in, for no side in particular."""
    formations = Formations([unit for unit in scenario.units if unit.id in ids], scenario.detachments)
    found = {each.key[1]: replace(each.declared, side="") for each in formations}
    return [one for one in found.values() if one != Detachment(one.name)]
