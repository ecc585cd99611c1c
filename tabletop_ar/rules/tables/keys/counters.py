"""Keys that name a file's counters, and changes to a unit's."""

from collections.abc import Mapping
from dataclasses import replace

from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.rules.profiles.values import LARGEST_COUNT, parse_counters, parse_text
from tabletop_ar.rules.tables.keys.conditions import counter_called
from tabletop_ar.rules.tables.keys.reader import FileReader
from tabletop_ar.table.pieces import Unit
from tabletop_ar.text_files.document import Section


def read_counter(reader: FileReader, section: Section, key: str) -> str:
    """The counter that a key names; empty if it is left out."""
    return section.take(key, lambda written: _declared(reader, parse_text(written)), "")


def read_counter_changes(reader: FileReader, section: Section, key: str) -> dict[str, int]:
    """A table such as { pins = 1 }, of the file's own counters."""

    def parse(written: object) -> dict[str, int]:
        return {_declared(reader, name): count for name, count in parse_counters(written).items()}

    return section.take(key, parse, {})


def with_counters_added(unit: Unit, changes: Mapping[str, int], times: int = 1) -> Unit:
    """The unit with these added to its counters. Taking away stops at nought."""
    counters = dict(unit.counters)
    for written, change in changes.items():
        name = counter_called(counters, written) or written
        former = counters.get(name, 0)
        counters[name] = min(max(former + change * times, min(former, 0)), LARGEST_COUNT)
    return replace(unit, counters=counters)


def counter_steps(before: Unit, after: Unit) -> list[Step]:
    """A step for each of a unit's counters that has changed."""
    changed = (
        (name, count) for name, count in after.counters.items() if before.counters.get(name, 0) != count
    )
    return [Step("rule", f"{after.name}: {name} {count}.") for name, count in changed]


def _declared(reader: FileReader, written: str) -> str:
    if name := counter_called(reader.counters, written):
        return name
    declare = f"Declare it at the top, as counters = {{ {written[:40]} = 0 }}."
    remedy = suggestion(written[:60], reader.counters) if reader.counters else declare
    raise Problem(f'"{written[:60]}" is not one of this file\'s counters. {remedy}')
