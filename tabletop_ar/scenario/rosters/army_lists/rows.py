"""Lay an army list out as a roster: a row for each model, and a detachment for each squad."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from tabletop_ar.rules.profiles.weapons import MOST_WEAPONS
from tabletop_ar.scenario.rosters.army_lists.sizes import remembered_sizes, size_of
from tabletop_ar.scenario.rosters.army_lists.squads import ArmyList, Models
from tabletop_ar.scenario.rosters.model import ModelSize, Roster, RosterColumn, RosterRow, SizeKey

_HEADER = ("Name", "Type", "Detachment", "Move", "Weapons", "Base", "Height")
_LONGEST_NAME, _LONGEST_WEAPON = 80, 38


def as_roster(army: ArmyList, name: str) -> Roster:
    """The list as a roster. Repeated names are numbered, and sizes that it lacks are in `Roster.sizes`."""
    columns = [RosterColumn(_HEADER, index, name) for index in range(len(_HEADER))]
    squads = _numbered([squad.name for squad in army.squads])
    models = _numbered([m.name for squad in army.squads for m in squad.models for _ in range(m.count)])
    remembered, rows = remembered_sizes(), []
    sizes: dict[ModelSize, None] = {}
    for squad in army.squads:
        detachment, kind = next(squads), "vehicle" if squad.is_vehicle else "infantry"
        for group in squad.models:
            lacking: tuple[SizeKey, ...] = ("height",) if group.base else ("base", "height")
            own = tuple(size_of(_plain(squad.name), key, squad.is_vehicle, remembered) for key in lacking)
            sizes |= dict.fromkeys(own)
            for weapons in _weapons_of_each(group):
                cells = (next(models), kind, detachment, group.move, weapons, group.base, "")
                rows.append(
                    RosterRow(f"{name}, {detachment}", dict(zip(columns, cells, strict=True)), sizes=own)
                )
    filled = tuple(column for column in columns if any(row.cells[column] for row in rows))
    warnings = tuple(f"{name}: {warning}" for warning in army.warnings)
    return Roster(name, filled, tuple(rows), warnings, sizes=tuple(sizes), is_army_list=True)


def _numbered(names: Sequence[str]) -> Iterator[str]:
    names = [_plain(name) for name in names]
    uses, last = Counter(name.casefold() for name in names), Counter[str]()
    for name in names:
        numbered = name
        while uses[numbered.casefold()] > (numbered == name):
            last[name.casefold()] += 1
            numbered = f"{name} {last[name.casefold()]}"
        yield numbered


def _plain(name: str, longest: int = _LONGEST_NAME) -> str:
    """A name without the signs that part a list of names or weapons."""
    return " ".join(re.sub(r"[,;:➤\x00-\x1f]", " ", name).split())[:longest].strip() or "Unnamed"


def _weapons_of_each(models: Models) -> list[str]:
    """Each model's weapons as a cell. Those that only some have are dealt out in turn."""
    carried: list[dict[str, str]] = [{} for _ in range(models.count)]
    turn = 0
    for weapon in models.weapons if carried else ():
        low, _, high = weapon.range.rpartition("-")
        count = len(carried) if weapon.count is None else min(weapon.count, len(carried))
        for index in range(turn, turn + count) if float(high) > float(low or 0) else ():
            carried[index % len(carried)].setdefault(_plain(weapon.name, _LONGEST_WEAPON), weapon.range)
        turn += count
    return [
        "; ".join(f"{name}: {reach}" for name, reach in list(own.items())[:MOST_WEAPONS]) for own in carried
    ]
