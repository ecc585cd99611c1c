"""An action's form for a phone, built from the fields that the action declares; and an order in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tabletop_ar.game.views.view import View
from tabletop_ar.presenters.forms import prefilled
from tabletop_ar.presenters.units import title
from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.fields import Field, parse_point, plain_word
from tabletop_ar.table.lengths import in_unit
from tabletop_ar.table.pieces import Unit

UNIT_KINDS = ("unit", "units", "piece")


@dataclass(frozen=True)
class FieldOption:
    """Something to choose in a field."""

    value: str | list[str]
    label: str
    group: str = ""


@dataclass(frozen=True)
class FormField:
    """One control of a form. A length is in the game's unit, and a point in inches."""

    name: str
    label: str
    kind: str
    help: str
    required: bool
    value: Any
    options: list[FieldOption]


@dataclass(frozen=True)
class OrderForm:
    """An action with a control for each thing that a player must or may say."""

    action: str
    label: str
    help: str
    fields: list[FormField]


def order_form(
    view: View, action: Action, selected: Sequence[Unit], pair: tuple[str, str] | None
) -> OrderForm:
    """An action's form, filled in from the selection. A player is not asked which side they are."""
    action = view.rules.with_suggestions(action, view.situation)
    side = next((field for field in action.fields if field.kind == "side"), None)
    about_units = [field for field in action.fields if field.kind in UNIT_KINDS]
    actor = None if side else next(iter(about_units), None)
    own = [unit for unit in selected if unit.side == view.side]
    values = prefilled(action, view.board, [unit.id for unit in own[:1]], pair, {})
    if len(own) > 1 and about_units:
        values[about_units[0].name] = [unit.id for unit in own]
    elif selected and not own and not pair and (aimed := [each for each in about_units if each is not actor]):
        values[aimed[0].name] = selected[0].id
    fields = []
    for field in (field for field in action.fields if field is not side):
        value = values.get(field.name, field.default)
        if field.kind == "length" and value is not None:
            value = round(in_unit(value, view.length_unit), 2)
        if field.kind == "units" and value and len(value) == 1:
            value = value[0]
        options = _options(view, field, field is actor)
        if isinstance(value, list) and field.kind in UNIT_KINDS and value not in (o.value for o in options):
            options.insert(0, FieldOption(value, title(own)))
        fields.append(
            FormField(field.name, field.label, field.kind, field.help, field.required, value, options)
        )
    return OrderForm(action.name, action.label, action.help, fields)


def order_in_words(view: View, actions: Sequence[Action], name: str, arguments: Mapping[str, object]) -> str:
    """An order that has yet to be ruled on, as "Fire: Pak 40, target T-34 2"."""
    action = next((action for action in actions if action.name == name), Action(name, name))
    given = {plain_word(key): value for key, value in arguments.items() if value not in (None, "")}
    parts: list[str] = []
    for field in action.fields:
        if (key := plain_word(field.name)) in given and field.kind != "side":
            words = _value_in_words(view, field, given[key])
            parts.append(
                words if field.kind in UNIT_KINDS and not parts else f"{field.label.lower()} {words}"
            )
    label = "Move" if action.name == "move" else action.label
    return f"{label}: {', '.join(parts)}" if parts else label


def _options(view: View, field: Field, is_actor: bool) -> list[FieldOption]:
    if field.kind == "side":
        return [FieldOption(side.name, side.name) for side in view.board.sides]
    if field.kind not in UNIT_KINDS:
        return [FieldOption(choice, choice) for choice in field.choices]
    groups: dict[str, list[Unit]] = {"Spotted": [], "Unspotted": [], "Yours": [], "Allies": []}
    for unit in view.board.units:
        if view.board.enemies(view.side or "", unit.side):
            groups["Spotted" if unit.id in view.spotted else "Unspotted"].append(unit)
        else:
            groups["Yours" if unit.side == view.side else "Allies"].append(unit)
    if is_actor:
        groups = {"": groups["Yours"]}
    return [FieldOption(unit.id, unit.name, group) for group, units in groups.items() for unit in units]


def _value_in_words(view: View, field: Field, value: object) -> str:
    if field.kind in UNIT_KINDS:
        keys = value if isinstance(value, list | tuple) else [value]
        units = [view.board.by_id[str(key)] for key in keys if str(key) in view.board.by_id]
        return title(units) if units else str(value)
    try:
        if field.kind == "point":
            return " × ".join(f"{in_unit(inches, view.length_unit):.1f}" for inches in parse_point(value))
        if field.kind == "flag":
            return "yes" if field.parse(value) else "no"
    except Problem:
        pass
    return f"{value:.4g}" if isinstance(value, float) else str(value)
