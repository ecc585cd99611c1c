"""Make a unit for each that a row stands for, and number those that would share a name."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from tabletop_ar.scenario.keys.pieces import with_holds_resolved
from tabletop_ar.scenario.placing import in_a_row
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point
from tabletop_ar.text_files.key_reader import KeyReader


@dataclass(frozen=True)
class ListedUnit:
    """A unit as one row or one `[[unit]]` section gives it."""

    unit: Unit
    entry: KeyReader
    quantity: int = 1
    tags: Sequence[int] = ()
    """One for each copy, where the row lists several."""
    renamable: bool = True
    """False for a scenario's own units, whose names are the user's to put right."""


def make_copies(
    listed: Sequence[ListedUnit], table_size: Point, warnings: list[str], taken: Collection[str] = ()
) -> list[list[Unit]]:
    """The units of each row. A Blind that holds "Pak" holds every Pak of its side.

    `taken` has the ids of the game's other pieces.
    """
    holds = [unit.holds for unit in with_holds_resolved([one.unit for one in listed])]
    held = {
        (one.unit.side.casefold(), name) for one, names in zip(listed, holds, strict=True) for name in names
    }
    fixed = {*taken, *(one.unit.id for one in listed if not _may_rename(one))}
    uses = Counter(one.unit.id for one in listed if _may_rename(one))
    used = fixed | uses.keys()
    rows: dict[int, list[Unit]] = {}
    ids: dict[tuple[str, str], list[str]] = defaultdict(list)
    numbers: dict[str, Iterator[int]] = {}

    def is_hidden(index: int) -> bool:
        unit = listed[index].unit
        return unit.hidden or (unit.side.casefold(), unit.id) in held

    # Hidden units are numbered last, or the gaps in the numbers would tell the enemy of them.
    for index in sorted(range(len(listed)), key=is_hidden):
        one, unit = listed[index], listed[index].unit
        rows[index] = copies = _copies(one, table_size, warnings)
        repeated = _may_rename(one) and (uses[unit.id] > 1 or unit.id in fixed)
        if unit.name and (repeated or one.quantity > 1):
            if repeated and unit.id not in numbers:
                warnings.append(
                    f'{one.entry.place("name")}: "{unit.name[:60]}" is repeated, so it was numbered.'
                )
            numbers.setdefault(unit.id, count(2 if _may_rename(one) and unit.id in fixed else 1))
            copies[:] = (_numbered(copy, numbers[unit.id], used, fixed) for copy in copies)
        ids[unit.side.casefold(), unit.id] += (copy.id for copy in copies)
    for index, names in enumerate(holds):
        if names and rows[index]:
            side = listed[index].unit.side.casefold()
            every = tuple(one for name in names for one in ids.get((side, name), [name]))
            rows[index][0] = replace(rows[index][0], holds=every)
    return [rows[index] for index in range(len(listed))]


def _may_rename(one: ListedUnit) -> bool:
    return one.renamable and one.unit.id == one.unit.name


def _numbered(unit: Unit, numbers: Iterator[int], used: set[str], fixed: set[str]) -> Unit:
    """Give a unit the next free number. "Panther 2" follows "Panther 1", but "Pak 40 1" is a "Pak 40"."""
    stem = unit.id.removesuffix(" 1")
    number = next(
        number
        for number in numbers
        if (new := f"{stem} {number}") not in used or (new == unit.id and new not in fixed)
    )
    used.add(f"{stem} {number}")
    return replace(unit, id=f"{stem} {number}", name=f"{unit.name.removesuffix(' 1')} {number}")


def _copies(one: ListedUnit, table_size: Point, warnings: list[str]) -> list[Unit]:
    """The row's units, still under one name. No two have the same tag or place."""
    unit, mount = one.unit, one.unit.mount
    if one.quantity <= 1:
        return [unit] * one.quantity
    mounts = [replace(mount, tag=tag) for tag in one.tags or [mount.tag]] if mount else []
    copies = [
        replace(unit, mount=mounts[number] if number < len(mounts) else None, holds=())
        for number in range(one.quantity)
    ]
    about = f'{one.entry.place("name")}: "{unit.name[:60]}" is {one.quantity} units'
    if 0 < len(mounts) < one.quantity:
        warnings.append(f'{about}, but has tags for only {len(mounts)}. List one for each, as in "10-12".')
    if unit.pose:
        warnings.append(f"{about} with one place, so they were set out in a line from there.")
        copies = in_a_row(copies, unit.pose, table_size)
    return copies
