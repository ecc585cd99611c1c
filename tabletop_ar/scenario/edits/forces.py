"""Adding units and arranging them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any, Literal

from tabletop_ar.problems import Problem
from tabletop_ar.rules.profiles.defaults import NO_DEFAULTS
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.rules.rulebook import Rulebook
from tabletop_ar.scenario.edits.pieces import change, numbered, piece_called, revise, with_unique_names
from tabletop_ar.scenario.edits.tags import keep_tag_behind, offset_behind, spare_tags, taken_tags
from tabletop_ar.scenario.keys.rule_keys import without_points
from tabletop_ar.scenario.keys.sides import with_forces
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.placing import in_a_row
from tabletop_ar.table.layout import FAMILY_SIZES
from tabletop_ar.table.lengths import MM
from tabletop_ar.table.pieces import BLIND, Base, Mount, Terrain, Unit, placed_by_hand
from tabletop_ar.table.pose import Pose

Tagging = Literal["behind", "centre", "look", "none"]

BASE_PRESETS = (
    Base(),
    *(Base(across * MM, across * MM) for across in (15, 20, 25, 32, 40, 60)),
    Base(1.0, 1.5, round=False),
    Base(1.25, 1.0, round=False),
    *(
        Base(width * MM, depth * MM, round=False)
        for width, depth in ((20, 20), (25, 25), (25, 50), (30, 30), (32, 25), (40, 20), (40, 40), (50, 32))
    ),
    *(
        Base(width * MM, depth * MM, round=False, oval=True)
        for width, depth in ((35, 60), (42, 75), (52, 90), (70, 105), (92, 120), (105, 170))
    ),
)
_BLIND_BASE = Base(3.0, 2.0, round=False)
"""A small card."""


def add_units(scenario: Scenario, model: Unit, count: int, tagging: Tagging) -> Scenario:
    """Add `count` units like `model`, numbered if there are several, each with the next free tag."""
    model = _rules_of(scenario).defaults_for(model.type).given_to(model, NO_DEFAULTS)
    units = with_free_tags(
        scenario, [model if count == 1 else replace(model, name=numbered(model.name))] * count, tagging
    )
    return with_forces(scenario, scenario.sides, [*scenario.units, *with_unique_names(scenario, units)])


def with_free_tags(scenario: Scenario, newcomers: Sequence[Unit], tagging: Tagging) -> list[Unit]:
    """Give each new unit the next free tag, unless it is to have none or be followed by its look."""
    if tagging == "look":
        return [replace(unit, follow=True) for unit in newcomers]
    size, spare = scenario.tag_size, spare_tags(scenario)

    def mount(base: Base) -> Mount:
        return Mount(
            next(spare),
            size,
            0.0,
            offset_behind(base, size, scenario.family) if tagging == "behind" else (0.0, 0.0),
        )

    return [unit if tagging == "none" else replace(unit, mount=mount(unit.base)) for unit in newcomers]


def add_like(scenario: Scenario, unit_id: str, count: int) -> Scenario:
    """Add copies of a unit.

    Copies follow their model in the list. Those that the camera follows wait for it; others stand beside it.
    """
    model, spare = piece_called(scenario, unit_id), spare_tags(scenario)
    if not isinstance(model, Unit):
        raise Problem(f"{model.name} is not a unit. Select a unit to copy.")
    blank = replace(placed_by_hand(without_points(model), None), holds=())
    copies = with_unique_names(scenario, [blank] * count)
    if model.mount:
        copies = [replace(copy, mount=replace(model.mount, tag=next(spare))) for copy in copies]
    elif model.pose and not model.follow:
        copies = in_a_row([model, *copies], model.pose, scenario.size)[1:]
    stem = model.name.rstrip("0123456789")
    after = max(
        i for i, unit in enumerate(scenario.units) if unit is model or unit.name.rstrip("0123456789") == stem
    )
    return replace(scenario, units=(*scenario.units[: after + 1], *copies, *scenario.units[after + 1 :]))


def import_units(scenario: Scenario, units: Sequence[Unit]) -> Scenario:
    """Add the units of a roster or a saved army, keeping their names and tags where those are free."""
    named = with_unique_names(scenario, units)
    ids = {old.id: new.id for old, new in zip(units, named, strict=True)}
    spare = spare_tags(scenario, [unit.mount.tag for unit in units if unit.mount])
    clashing = {unit.id for unit in tag_clashes(scenario, units)}
    joined = [
        replace(
            new,
            mount=replace(new.mount, tag=next(spare)) if new.mount and old.id in clashing else new.mount,
            holds=tuple(ids.get(held, held) for held in new.holds),
        )
        for old, new in zip(units, named, strict=True)
    ]
    return with_forces(scenario, scenario.sides, [*scenario.units, *joined])


def tag_clashes(scenario: Scenario, units: Sequence[Unit]) -> list[Unit]:
    """The new units whose tags cannot be used in this game, and so need new ones printed."""
    taken, most = taken_tags(scenario), FAMILY_SIZES[scenario.family]
    return [unit for unit in units if unit.mount and (unit.mount.tag in taken or unit.mount.tag >= most)]


def set_base(scenario: Scenario, ids: Collection[str], base: Base) -> Scenario:
    """Change units' bases. A tag behind its base stays against it."""
    return revise(
        scenario, ids, lambda unit: keep_tag_behind(unit, replace(unit, base=base), scenario.family)
    )


def set_side(scenario: Scenario, ids: Collection[str], side: str) -> Scenario:
    """Move units to another side.

    A Blind takes what it holds along; a unit that changes side alone leaves its Blind.
    """
    moving = {*ids, *(held for unit in scenario.units if unit.id in ids for held in unit.holds)}
    scenario = _out_of_blinds(change(scenario, moving, side=side), moving, keeping=moving)
    return with_forces(scenario, scenario.sides, scenario.units)


def set_type(scenario: Scenario, ids: Collection[str], kind: str) -> Scenario:
    """Change units' type. One that stops being a Blind holds nothing.

    A height or a counter that came from the old type follows the new one.
    """
    rules = _rules_of(scenario)

    def retyped(unit: Unit) -> Unit:
        new = rules.defaults_for(kind).given_to(replace(unit, type=kind), rules.defaults_for(unit.type))
        return new if new.is_blind else replace(new, holds=())

    return revise(scenario, ids, retyped)


def _rules_of(scenario: Scenario) -> Rulebook:
    return load_rules(scenario.rules, {}, scenario.rules_text)


def set_hidden(scenario: Scenario, ids: Collection[str], hidden: bool) -> Scenario:
    """Hide or show units. A unit that is no longer hidden leaves its Blind."""
    return change(scenario if hidden else _out_of_blinds(scenario, ids), ids, hidden=hidden)


def set_holds(scenario: Scenario, blind_id: str, ids: Sequence[str]) -> Scenario:
    """Say which units a Blind holds. They leave any other Blind, and are hidden."""
    return change(change(_out_of_blinds(scenario, ids), [blind_id], holds=tuple(ids)), ids, hidden=True)


def put_in_blind(scenario: Scenario, ids: Sequence[str], blind_id: str | None) -> Scenario:
    """Add units to a Blind.

    With None, a new Blind is made for them, tagged if they are. It is the scenario's last unit.
    """
    if blind_id is None:
        first = next(unit for unit in scenario.units if unit.id in ids)
        model = Unit(id="", name="Blind 1", side=first.side, type=BLIND, base=_BLIND_BASE)
        scenario = add_units(scenario, model, 1, "centre" if first.mount else "none")
        blind_id = scenario.units[-1].id
    held = next(unit.holds for unit in scenario.units if unit.id == blind_id)
    return set_holds(scenario, blind_id, list(dict.fromkeys([*held, *ids])))


def set_key(scenario: Scenario, ids: Collection[str], key: str, value: Any) -> Scenario:
    """Set a key that the rules declare. None takes it away."""

    def keyed(piece: Unit | Terrain) -> Unit | Terrain:
        keys = piece.keys | {key: value}
        return replace(piece, keys={name: given for name, given in keys.items() if given is not None})

    return revise(scenario, ids, keyed)


def set_out(scenario: Scenario, ids: Collection[str], pose: Pose) -> Scenario:
    """Place units by hand: the first at `pose`, and the rest abreast of it."""
    row = in_a_row([unit for unit in scenario.units if unit.id in ids], pose, scenario.size)
    placed = {unit.id: unit for unit in row}
    return revise(scenario, placed, lambda unit: placed[unit.id])


def point_out(scenario: Scenario, unit_id: str, pose: Pose) -> Scenario:
    """Say where a unit's model already stands, for the camera to follow it from there by its look."""
    return revise(scenario, [unit_id], lambda unit: placed_by_hand(replace(unit, follow=True), pose))


def is_spot_taken(units: Sequence[Unit], pose: Pose) -> bool:
    """Whether a place is in the middle of a model that the camera follows already."""
    return any(
        math.dist(unit.pose.at, pose.at) < min(unit.base.width, unit.base.depth) / 2
        for unit in units
        if unit.pose and unit.state == "seen"
    )


def _out_of_blinds(scenario: Scenario, ids: Collection[str], keeping: Collection[str] = ()) -> Scenario:
    blinds = [unit.id for unit in scenario.units if unit.holds and unit.id not in keeping]
    return revise(
        scenario, blinds, lambda b: replace(b, holds=tuple(held for held in b.holds if held not in ids))
    )
