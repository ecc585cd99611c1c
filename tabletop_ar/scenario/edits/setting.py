"""Edits to the game as a whole: its rules, table, tags and sides."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.edits.tags import change_mounts, keep_tag_behind
from tabletop_ar.scenario.keys.game_keys import parse_briefing
from tabletop_ar.scenario.keys.vocabulary import Vocabulary
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.layout import Family
from tabletop_ar.table.pose import Point


@dataclass(frozen=True)
class Setting:
    """What the referee chooses before there is anything on the table."""

    name: str
    rules: tuple[str, ...]
    rules_text: str
    size: Point
    grid: float | None
    family: Family
    tag_size: float
    anchored: bool
    sides: tuple[tuple[str, Side], ...]
    """Each with the name that it had before, or "" if it is new."""
    turns: int | None = None


def apply_setting(scenario: Scenario, setting: Setting) -> Scenario:
    """Change a game's name, rules, table, tags and sides to those chosen."""
    scenario = _with_rules(replace(scenario, name=setting.name), setting.rules, setting.rules_text)
    scenario = _with_table(scenario, setting.size, setting.anchored)
    scenario = _with_tags(scenario, setting.family, setting.tag_size)
    return _with_sides(replace(scenario, grid=setting.grid, turns=setting.turns), setting.sides)


def set_options(scenario: Scenario, system: str, options: Mapping[str, Any]) -> Scenario:
    """Set all of one system's options. Those left out go back to their defaults."""
    return replace(scenario, options=scenario.options | {system: dict(options)})


def set_briefings(scenario: Scenario, general: str, orders: Mapping[str, str]) -> Scenario:
    """Set the briefing for everyone, and each side's own by its name."""
    sides = (replace(s, briefing=parse_briefing(orders.get(s.name, s.briefing))) for s in scenario.sides)
    return replace(scenario, briefing=parse_briefing(general), sides=tuple(sides))


def retyped_by(scenario: Scenario, rules: tuple[str, ...], rules_text: str) -> dict[str, str]:
    """The types in play that other rules do not know, and what each would become."""
    types = load_rules(rules, {}, rules_text).unit_types
    return {unit.type: types[0] for unit in scenario.units if types and unit.type not in types}


def _with_rules(scenario: Scenario, rules: tuple[str, ...], rules_text: str) -> Scenario:
    if (rules, rules_text) == (scenario.rules, scenario.rules_text):
        return scenario
    vocabulary = Vocabulary(rulebook := load_rules(rules, {}, rules_text).with_statuses(scenario.statuses))
    retyped = retyped_by(scenario, rules, rules_text)
    units = (
        replace(
            unit,
            type=retyped.get(unit.type, unit.type),
            status=unit.status.intersection(vocabulary.statuses),
            keys={key: value for key, value in unit.keys.items() if vocabulary.field(key)},
        )
        for unit in scenario.units
    )
    options = {
        system: {key: value for key, value in scenario.options.get(system, {}).items() if key in known}
        for system, known in rulebook.options.items()
    }
    return replace(scenario, rules=rules, rules_text=rules_text, units=tuple(units), options=options)


def _with_table(scenario: Scenario, size: Point, anchored: bool) -> Scenario:
    """Resize the table.

    Standard anchors follow the table's edges; measured ones stay where they were measured.
    """
    anchors = scenario.anchors if anchored else ()
    usual = zip(standard_anchors(scenario.size), standard_anchors(size), strict=True)
    moved = {(old.tag, old.at): new.at for old, new in usual}
    if anchored and not anchors:
        anchors = standard_anchors(size)
    elif all((anchor.tag, anchor.at) in moved for anchor in anchors):
        anchors = tuple(replace(anchor, at=moved[anchor.tag, anchor.at]) for anchor in anchors)
    return replace(scenario, size=size, anchors=anchors)


def _with_tags(scenario: Scenario, family: Family, size: float) -> Scenario:
    """Change the tags' family and size. Pieces with the usual size of tag take the new one."""
    if size != scenario.tag_size:
        tagged = scenario.layout.tagged.values()
        usual = {piece.id for piece in tagged if piece.mount and piece.mount.size == scenario.tag_size}
        scenario = change_mounts(scenario, usual, size=size)
    if family != scenario.family:
        units = tuple(keep_tag_behind(unit, unit, scenario.family, family) for unit in scenario.units)
        scenario = replace(scenario, units=units)
    return replace(scenario, family=family, tag_size=size)


def _with_sides(scenario: Scenario, sides: Sequence[tuple[str, Side]]) -> Scenario:
    renamed = {former: side.name for former, side in sides if former}
    if orphans := sorted({unit.side for unit in scenario.units} - renamed.keys()):
        raise Problem(
            *(f"{side} still has units. Remove them, or move them to another side." for side in orphans)
        )
    units = tuple(
        u if renamed[u.side] == u.side else replace(u, side=renamed[u.side]) for u in scenario.units
    )
    zones = tuple(replace(zone, side=renamed[zone.side]) for zone in scenario.zones if zone.side in renamed)
    renamed[""] = ""  # a detachment may be declared for every side
    declared = tuple(
        replace(one, side=renamed[one.side]) for one in scenario.detachments if one.side in renamed
    )
    return replace(
        scenario, zones=zones, detachments=declared, sides=tuple(side for _, side in sides), units=units
    )
