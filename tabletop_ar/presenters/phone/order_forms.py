"""An action's form for a phone, built from the fields that the action declares; and an order in words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tabletop_ar.game.views.view import View
from tabletop_ar.presenters.forms import one_or_several, prefilled, unit_choices, with_enemy_fields
from tabletop_ar.presenters.units import title
from tabletop_ar.presenters.whole_game import counter_form
from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.fields import Field, parse_point, plain_word
from tabletop_ar.table.lengths import in_unit
from tabletop_ar.table.pieces import Unit

UNIT_KINDS = ("unit", "units", "piece")
_GROUPS = ("Spotted", "Unspotted", "Yours", "Allies")


@dataclass(frozen=True)
class FieldOption:
    """Something to choose in a field."""

    value: str | tuple[str, ...]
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
    action = with_enemy_fields(view.rules.with_suggestions(action, view.situation))
    action = counter_form(view.board, action) if action.name == "counter" else action
    side = next((field for field in action.fields if field.kind == "side"), None)
    about_units = [field for field in action.fields if field.kind in UNIT_KINDS]
    actor = None if side else next(iter(about_units), None)
    ids = [unit.id for unit in selected]
    if all(unit.side == view.side for unit in selected):
        values = prefilled(action, view.board, ids, pair, {})
    else:
        values = {field.name: tuple(ids) for field in about_units if field is not actor}
    fields = []
    for field in (field for field in action.fields if field is not side):
        value, options = values.get(field.name, field.default), _options(view, field, field is actor)
        if field.kind == "length" and value is not None:
            value = round(in_unit(value, view.length_unit), 2)
        elif field.kind in UNIT_KINDS and value and not isinstance(value, str):
            value = one_or_several(value)
            if all(option.value != value for option in options):
                options.insert(0, FieldOption(value, title(view.board, selected)))
        fields.append(
            FormField(field.name, field.label, field.kind, field.help, field.required, value, options)
        )
    return OrderForm(action.name, action.label, action.help, fields)


def order_in_words(view: View, actions: Sequence[Action], name: str, arguments: Mapping[str, object]) -> str:
    """An order that has yet to be ruled on, as "Fire: Pak 40, target T-34 2"."""
    action = next((action for action in actions if action.name == name), Action(name, name))
    given = {plain_word(key): value for key, value in arguments.items() if value not in (None, "")}
    if name == "status" and given.keys() == {"unit", "status", "on"}:
        who, _, on = (_value_in_words(view, field, given[field.name]) for field in action.fields)
        return f"{who}: {'not ' * (on == 'no')}{given['status']}"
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
    board, found = view.board, []
    for label, value in unit_choices(board, view.side if field.enemy else None):
        units = [board.by_id[key] for key in ([value] if isinstance(value, str) else value)]
        if not board.enemies(view.side or "", units[0].side):
            group = "Yours" if units[0].side == view.side else "Allies"
        else:
            group = "Spotted" if any(unit.id in view.spotted for unit in units) else "Unspotted"
        if group == "Yours" or not is_actor:
            found.append(FieldOption(value, label, group))
    return sorted(found, key=lambda option: _GROUPS.index(option.group))


def _value_in_words(view: View, field: Field, value: object) -> str:
    if field.kind in UNIT_KINDS:
        keys = value if isinstance(value, list | tuple) else [value]
        units = [view.board.by_id[str(key)] for key in keys if str(key) in view.board.by_id]
        return title(view.board, units) if units else str(value)
    try:
        if field.kind == "point":
            return " × ".join(f"{in_unit(inches, view.length_unit):.1f}" for inches in parse_point(value))
        if field.kind == "flag":
            return "yes" if field.parse(value) else "no"
    except Problem:
        pass
    return f"{value:.4g}" if isinstance(value, float) else str(value)
