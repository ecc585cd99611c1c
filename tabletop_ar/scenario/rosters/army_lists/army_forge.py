"""Read One Page Rules' Army Forge lists: the text that it shares, and its JSON with the units in full."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tabletop_ar.scenario.rosters.army_lists.squads import ArmyList, ListedWeapon, Models, Squad, says_vehicle

_UNIT = re.compile(r"(?:(\d{1,2})x )?(.{1,150}?) \[(\d{1,4})\] Q\d\+? D\d\+?(.*)")
_WEAPON = re.compile(r"""(?:^|[,(|] ?)(?:(\d{1,3})x )?([^,()|]{1,80}?) ?\((\d{1,3})(?:["”″]|'')""")


def read_forge_text(lines: list[str]) -> ArmyList | None:
    """The squads, each a line with its size and then one with its weapons. None if this is no such list."""
    squads: list[Squad] = []
    lines = [line.strip() for line in lines if line.strip()]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if unit := _UNIT.fullmatch(line):
            copies, name, size, rules = unit.groups()
            armed = [rules, "" if _UNIT.fullmatch(following) else following]
            found = (weapon.groups() for text in armed for weapon in _WEAPON.finditer(text))
            weapons = tuple(ListedWeapon(gun, reach, int(count or 1)) for count, gun, reach in found)
            squad = Squad(name, (Models(name, int(size), weapons=weapons),), says_vehicle([name, rules]))
            squads += [squad] * int(copies or 1)
    return ArmyList(tuple(squads)) if squads else None


def read_forge_json(units: list[dict[str, Any]]) -> ArmyList:
    """The squads. The two halves of a combined unit make one; a hero who joins a unit stays apart."""
    squads = [_squad(unit) for unit in units]
    places = {
        str(unit.get("selectionId")): index for index, unit in enumerate(units) if not unit.get("joinToUnit")
    }
    for index, unit in enumerate(units):
        if (
            unit.get("combined")
            and unit.get("joinToUnit")
            and (host := places.get(str(unit["joinToUnit"]))) is not None
        ):
            squads[host] = replace(squads[host], models=squads[host].models + squads[index].models)
            squads[index] = replace(squads[index], models=())
    return ArmyList(tuple(squad for squad in squads if squad.models))


def _squad(unit: dict[str, Any]) -> Squad:
    name, size = str(unit.get("customName") or unit["name"]), unit.get("size", 1)
    carried = unit.get("loadout") or unit.get("weapons") or unit.get("equipment") or []
    base = str((unit.get("bases") or {}).get("round", ""))
    shape = "mm" if base.isdecimal() else "mm oval" if re.fullmatch(r"\d+x\d+", base) else ""
    # Makers give an oval's length first, and a base here is its width, then its depth.
    base = "x".join(sorted(base.split("x"), key=int)) + shape if shape else ""
    rules = [str(rule.get("name", "")) for rule in unit.get("rules") or unit.get("specialRules") or []]
    models = Models(name, int(size), weapons=tuple(_weapons(carried)), base=base)
    return Squad(name, (models,), says_vehicle([name, *rules]))


def _weapons(items: list[dict[str, Any]], count: int = 1) -> Iterator[ListedWeapon]:
    for item in items:
        own = int(item.get("count") or count)
        if reach := int(item.get("range") or 0):
            yield ListedWeapon(str(item.get("name", "")), str(reach), own)
        yield from _weapons(item.get("content") or [], own)
