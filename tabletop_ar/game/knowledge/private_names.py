"""Keeps the private names of units that have `known_as` from their enemies, and their ids too.

Whatever a side is given starts from `named_for`: the game with public names and ids in place of the
private ones. Nothing made from it can hold a private name, so no text is ever searched for one.
"""

import hashlib
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.facts import pair_from, pair_key
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.state.sections import Alias, StateSection
from tabletop_ar.rules.outcomes import EVERYONE

Aliases = Mapping[str, Alias]
"""By the unit's true id."""

# Stored values under these keys are words, even where a unit has the same word for its id.
_NOT_IDS = frozenset(("name", "text", "reason", "side", "sides", "known_to", "type", "detachment", "phase"))
_pair_from = lru_cache(maxsize=4096)(pair_from)


def named_for(position: Position, side: str) -> Position:
    """The game with its enemies named as a side knows them. It still holds every other secret."""
    if not position.has_private_names:
        return position
    if side not in position.renamed:
        aliases, cache = aliases_for(position, side), position.cache_for(side)
        facts = {}
        for section in sections.SECTIONS:
            values, last = position.section(section), cache.renamed_sections.get(section)
            # Unchanged sections stay the same objects, so that pieces and verdicts are not worked out again.
            if last is None or last[0] is not values or last[1] != aliases:
                last = cache.renamed_sections[section] = (values, aliases, _section(section, values, aliases))
            facts[str(section)] = last[2]
        position.renamed[side] = Position(facts, cache)
    return position.renamed[side]


@lru_cache(maxsize=16)
def aliases_for(position: Position, side: str) -> Aliases:
    """The name and id that a side has, or would be given, for each enemy with a private name."""
    known = _known_aliases(position, side)
    return known | {
        unit.id: Alias(id=hashlib.sha256(unit.id.encode(errors="replace")).hexdigest(), name=unit.known_as)
        for unit in position.scenario.units
        if unit.known_as and unit.id not in known and position.board.enemies(side, unit.side)
    }


def public_ids(position: Position, side: str) -> dict[str, str]:
    """A side's id for each true id that it may not know."""
    aliases = aliases_for(position, side) if position.has_private_names else {}
    return {key: alias["id"] for key, alias in aliases.items()}


def true_ids(position: Position, side: str) -> dict[str, str]:
    """The reverse of `public_ids`."""
    return {public: true for true, public in public_ids(position, side).items()}


def numbered_ids(position: Position) -> dict[str, str]:
    """For each unit with a private name, an id that is the same whatever that name and its own id are."""
    ids, counts = {}, Counter[str]()
    for unit in position.scenario.units if position.has_private_names else ():
        if unit.known_as:
            counts[unit.known_as] += 1
            ids[unit.id] = f"{unit.known_as} [{counts[unit.known_as]}]"
    return ids


def keep_aliases(draft: Draft) -> None:
    """Store the ids that the sides have just been given, so that each lasts for the whole game."""
    position = draft.position
    for side in draft.audience(EVERYONE) if position.has_private_names else ():
        known, stored = _known_aliases(position, side), _stored(position, side)
        for key in stored.keys() - known.keys():
            draft.set(sections.ALIAS, pair_key(side, key), None)
        for key, alias in known.items():
            if alias != stored.get(key):
                draft.set(sections.ALIAS, pair_key(side, key), alias)


def with_ids(value: Any, ids: Mapping[str, str], names: Mapping[str, str] = {}, unit: str = "") -> Any:
    """JSON data with other ids. A "name" is replaced too, in data that is about one of those units."""
    if isinstance(value, str):
        return ids.get(value, value)
    if isinstance(value, list | tuple):
        return [with_ids(part, ids, names, unit) for part in value]
    if not isinstance(value, dict):
        return value
    unit = value["unit"] if isinstance(value.get("unit"), str) else unit
    renamed = {
        ids.get(key, key): part if key in _NOT_IDS else with_ids(part, ids, names, unit)
        for key, part in value.items()
    }
    return renamed | {"name": names[unit]} if unit in names and "name" in value else renamed


def _stored(position: Position, side: str) -> dict[str, Alias]:
    pairs = ((_pair_from(key), alias) for key, alias in position.section(sections.ALIAS).items())
    return {unit: alias for (whose, unit), alias in pairs if whose == side}


def _known_aliases(position: Position, side: str) -> dict[str, Alias]:
    """Ids are numbered as the side meets the units, so they say nothing of those that it has not met."""
    aliases = _stored(position, side)
    taken = {alias["id"] for alias in aliases.values()} | position.pieces.keys()
    for unit in position.scenario.units:
        if not (unit.known_as and position.board.enemies(side, unit.side)):
            aliases.pop(unit.id, None)
        elif unit.id in aliases:
            if position.knows_of(side, unit):
                aliases[unit.id] = Alias(id=aliases[unit.id]["id"], name=unit.known_as)
        elif _has_met(position, side, unit.id):
            number = 1
            while (key := f"{unit.known_as} (#{number})") in taken:
                number += 1
            taken.add(key)
            aliases[unit.id] = Alias(id=key, name=unit.known_as)
    return aliases


def _has_met(position: Position, side: str, key: str) -> bool:
    if fallen := position.get(sections.CASUALTY, key):
        if side in fallen["known_to"]:
            return True
    elif (unit := position.board.by_id.get(key)) and position.knows_of(side, unit):
        return True
    return position.get(sections.LAST_SEEN, pair_key(side, key)) is not None


def _section(section: StateSection[Any], values: Mapping[str, Any], aliases: Aliases) -> Mapping[str, Any]:
    ids = {key: alias["id"] for key, alias in aliases.items()}
    names = {key: alias["name"] for key, alias in aliases.items()}
    if section is sections.ALIAS:
        return {}
    if section is sections.GAME:
        order = sections.PIECE_ORDER[1]
        return {**values, order: with_ids(values.get(order, ()), ids)}
    if section is sections.UNIT:
        return {ids.get(key, key): _unit(data, aliases, ids) for key, data in values.items()}
    if section.keyed_by == "piece":
        return {ids.get(key, key): value for key, value in values.items()}
    if section.keyed_by == "side":
        return {
            side: sorted(with_ids(value, ids)) if isinstance(value, list) else value
            for side, value in values.items()
        }
    plain, renamed = dict[str, Any](), dict[str, Any]()
    for key, value in values.items():
        new_key, unit = _key(section, key, ids)
        (plain if new_key == key else renamed)[new_key] = with_ids(value, ids, names, unit)
    # They may have been stored in the order of their true ids.
    return plain | dict(sorted(renamed.items()))


def _key(section: StateSection[Any], key: str, ids: Mapping[str, str]) -> tuple[str, str]:
    """An entry's key with public ids, and the true id of the unit that it is about."""
    if section.keyed_by == "name":
        if section is not sections.MEMORY:
            return (key, "")
        # Rule systems end the keys of their memory with a unit's id.
        unit = max((each for each in ids if key.endswith(f".{each}")), key=len, default="")
        return (key.removesuffix(unit) + ids.get(unit, ""), unit)
    first, unit = pair_from(key)
    first = ids.get(first, first) if section.keyed_by == "two units" else first
    return (pair_key(first, ids.get(unit, unit)), unit)


def _unit(data: dict[str, Any], aliases: Aliases, ids: Mapping[str, str]) -> dict[str, Any]:
    if data.get("holds"):
        data = data | {"holds": with_ids(data["holds"], ids)}
    return data | dict(aliases[data["id"]]) if data["id"] in aliases else data
