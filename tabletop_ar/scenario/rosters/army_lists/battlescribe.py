"""Read BattleScribe's and New Recruit's rosters. Their XML and JSON hold the same tree of selections."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from tabletop_ar.scenario.rosters.army_lists.squads import (
    ArmyList,
    ListedWeapon,
    Models,
    Squad,
    says_vehicle,
    words_shared,
)

Node = dict[str, Any]

_MODEL_PROFILE = re.compile(r"(?i)(\d+\W*)?(unit|model|operative|fighter|warrior|hero|vehicle|infantry)")
_MOVES, _RANGES = ("m", "move", "movement", "mv", "mov"), ("range", "rng")
_INCHES = re.compile(r"""(?:(\d{1,3})["”″]? ?[-–] ?)?(\d{1,3}(?:\.\d)?)\+? ?(?:["”″]|''|in)?\+?""")


def node_of(element: Element) -> Node:
    """An XML element in the shape that New Recruit's JSON has."""
    node: Node = {**element.attrib, "$text": element.text or ""}
    return node | {group.tag.rpartition("}")[2]: [node_of(each) for each in group] for group in element}


def read_battlescribe(roster: Node) -> ArmyList:
    """The squads of every force. Choices that are not models, such as a detachment's rules, are left out."""
    return ArmyList(tuple(squad for entry in _entries(roster) if (squad := _squad(entry))))


def _entries(node: Node) -> Iterator[Node]:
    for force in _children(node, "forces"):
        for entry in _children(force, "selections"):
            yield from _units_in(entry)
        yield from _entries(force)


def _units_in(entry: Node) -> Iterator[Node]:
    """The entry itself, or the units in it if it is only a heading, such as a platoon."""
    inner = _children(entry, "selections")
    units = [each for each in inner if each.get("type") == "unit" and not _own_profiles(entry)]
    if units and not any(each.get("type") == "model" for each in inner) and entry.get("type") != "model":
        for unit in units:
            yield from _units_in(unit)
    else:
        yield entry


def _squad(entry: Node) -> Squad | None:
    name, is_model = _name(entry), entry.get("type") == "model"
    # Some data files enter a squad's leader as an upgrade that has a model's profile.
    members = list(_members(entry, by_profile=not is_model))
    groups = [(member, _number(member)) for member in members]
    if not members and (counted := _counted_in_names(entry)):
        groups = [(entry, counted)]
    elif not members and (is_model or entry.get("type") == "unit" or _own_profiles(entry)):
        groups = [(entry, _number(entry))]
    elif is_model and _own_profiles(entry) and not any(words_shared(name, _name(each)) for each in members):
        groups.insert(0, (entry, _number(entry)))  # a commander with drones, or a gun with its crew
    for_all = (
        [] if any(node is entry for node, _ in groups) else list(_weapons(entry, members, whole_squad=True))
    )
    models = tuple(
        Models(_name(node), count, _move(node, entry), (*_weapons(node, members, node is entry), *for_all))
        for node, count in groups
        if count
    )
    return Squad(name, models, says_vehicle(map(_name, _children(entry, "categories")))) if models else None


def _members(node: Node, by_profile: bool) -> Iterator[Node]:
    for each in _children(node, "selections"):
        is_model = each.get("type") == "model"
        inner = list(_members(each, by_profile and not is_model))
        if is_model or (by_profile and _own_profiles(each) and not inner):
            yield each
        yield from inner


def _counted_in_names(entry: Node) -> int:
    """The models of a squad that is bought in blocks, as in "10 Spearmen"."""
    blocks = ((re.fullmatch(r"(\d{1,3}) (.+)", _name(each)), each) for each in _children(entry, "selections"))
    return sum(
        int(found[1]) * _number(each)
        for found, each in blocks
        if found and words_shared(found[2], _name(entry))
    )


def _weapons(
    node: Node, members: Sequence[Node], whole_squad: bool, count: int | None = None
) -> Iterator[ListedWeapon]:
    """The ranged weapons under a selection, other than those of the models in it."""
    for profile in _children(node, "profiles"):
        reach = _INCHES.fullmatch(_value(profile, _RANGES))
        if reach and "weapon" in _kind(profile).casefold():
            yield ListedWeapon(_name(profile), "-".join(filter(None, reach.groups())), count)
    for each in _children(node, "selections"):
        if not any(each is member for member in members):
            yield from _weapons(each, members, whole_squad, None if whole_squad else _number(each))


def _move(model: Node, entry: Node) -> str:
    """A model's move, from its own profile or the squad's most like it. A range of moves gives its most."""
    shared = sorted(_every_profile(entry), key=lambda profile: -words_shared(_name(profile), _name(model)))
    moves = (
        _INCHES.fullmatch(_value(profile, _MOVES)) for profile in (*_children(model, "profiles"), *shared)
    )
    return next((found[2] for found in moves if found), "")


def _every_profile(node: Node) -> Iterator[Node]:
    yield from _children(node, "profiles")
    for each in _children(node, "selections"):
        yield from _every_profile(each)


def _own_profiles(node: Node) -> list[Node]:
    """Its profiles that describe a model, and not a weapon or an ability."""
    return [profile for profile in _children(node, "profiles") if _MODEL_PROFILE.fullmatch(_kind(profile))]


def _kind(profile: Node) -> str:
    return str(profile.get("typeName") or profile.get("profileTypeName") or "")


def _value(profile: Node, names: Sequence[str]) -> str:
    found = (each for each in _children(profile, "characteristics") if _name(each).casefold() in names)
    return next((str(each.get("value") or each.get("$text") or "").strip() for each in found), "")


def _name(node: Node) -> str:
    return str(node.get("customName") or node.get("name") or "")[:200].strip()


def _number(node: Node) -> int:
    found = re.fullmatch(r"(\d{1,9})(\.0*)?", str(node.get("number", 1)))
    return int(found[1]) if found else 1


def _children(node: Node, key: str) -> list[Node]:
    found = node.get(key)
    return [each for each in found if isinstance(each, dict)] if isinstance(found, list) else []
