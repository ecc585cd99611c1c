"""Filling in an action's form from what is selected, and reading the players' dice."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.dice import DiceWanted
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.rulebook import PLAIN_FIRE
from tabletop_ar.table.board import Board
from tabletop_ar.table.detachments import Formation
from tabletop_ar.table.lengths import LengthUnit, parse_length, show_length
from tabletop_ar.table.pieces import Unit

FIRE = "fire"
_ABOUT_UNITS = ("unit", "units", "piece")
_LARGEST_RING = 600.0


def is_about_units(action: Action) -> bool:
    """Whether an action needs a unit or a piece, and so belongs with the selection."""
    return any(field.kind in _ABOUT_UNITS and field.required for field in action.fields)


def with_enemy_fields(action: Action) -> Action:
    """The action with Fire's target marked as an enemy, even if its rule system has not said so."""
    fields = (replace(field, enemy=True) if field.name == "target" else field for field in action.fields)
    return replace(action, fields=tuple(fields)) if action.name == FIRE else action


def one_or_several(keys: Sequence[str]) -> str | tuple[str, ...]:
    """Ids as the value of a field for one unit."""
    return keys[0] if len(keys) == 1 else tuple(keys)


def acting_side(fields: Sequence[Field], values: Mapping[str, Any], board: Board) -> str | None:
    """The side of the units in an action's first unit field, once that is filled in."""
    value = next((values.get(field.name) for field in fields if field.kind in _ABOUT_UNITS), None)
    unit = board.by_id.get(value if isinstance(value, str) else value[0]) if value else None
    return unit.side if unit else None


def unit_choices(board: Board, enemies_of: str | None = None) -> list[tuple[str, str | tuple[str, ...]]]:
    """What a unit field offers, as names and values: detachments, then units."""
    wholes: list[Formation | Unit] = [*(each for each in board.formations if each.units[1:]), *board.units]
    return [
        (f"{each.name} (all {len(each.ids)})", each.ids)
        if isinstance(each, Formation)
        else (each.name, each.id)
        for each in wholes
        if enemies_of is None or board.enemies(enemies_of, each.side)
    ]


def prefilled(
    action: Action,
    board: Board,
    selection: Sequence[str],
    pair: tuple[str, str] | None,
    last: Mapping[str, Any],
) -> dict[str, Any]:
    """A form's first values, from the selection.

    The side picked first acts, on any enemies picked after. Several units go in a field together, as a
    tuple. Choices, such as a device, stay as they were `last`.
    """
    singles = [field for field in with_enemy_fields(action).fields if field.kind in ("unit", "piece")]
    picked = pair if pair and len(selection) <= 2 and (len(singles) > 1 or not selection) else selection
    hostile = [key for key in picked if board.enemies(board.by_id[picked[0]].side, board.by_id[key].side)]
    groups = [[key for key in picked if key not in hostile], hostile]
    if not hostile and singles[1:] and not singles[1].enemy and not board.formations.made_of(picked):
        groups = [[key] for key in picked]
    values: dict[str, Any] = {
        field.name: one_or_several(keys) for field, keys in zip(singles, groups, strict=False) if keys
    }
    for field in action.fields:
        if field.kind == "units" and selection:
            values[field.name] = tuple(selection)
        elif field.kind == "side" and field.required and selection:
            values[field.name] = board.by_id[selection[0]].side
        elif field.kind == "choice" and field.required and field.name in last:
            values[field.name] = last[field.name]
    return values


def next_to_click(action: Action, values: Mapping[str, Any]) -> Field | None:
    """The next unit or place that a form needs, to be clicked on the table instead of typed."""
    wanted = (
        field for field in with_enemy_fields(action).fields if field.required and field.name not in values
    )
    return next((field for field in wanted if field.kind in ("unit", "point")), None)


def needs_no_form(action: Action, values: Mapping[str, Any]) -> bool:
    """Whether an action can be taken at once, without showing its form.

    An order aimed at a place, or a detachment's fire, is given by the click. Otherwise any open question
    is worth a look.
    """
    left = [field for field in action.fields if field.name not in values]
    aimed = any(field.kind == "point" and field.name in values for field in action.fields)
    aimed |= action is PLAIN_FIRE  # its form, in the Play menu, is only for indirect fire
    aimed |= action.name == FIRE and [field.name for field in left] == ["weapon"]  # the rules take the best
    aimed |= action.name == FIRE and isinstance(values.get(action.fields[0].name), tuple)
    return not any(field.required for field in left) if aimed else not left and not _has_choice(action)


def _has_choice(action: Action) -> bool:
    return any(field.kind not in _ABOUT_UNITS for field in action.fields)


def chance_text(chance: Fraction) -> str:
    """A chance in words. It is never 0% or 100% unless it is certain."""
    percent = f"{float(chance):.0%}"
    if chance in (0, 1):
        return f"Chance: {percent}"
    percent = {"0%": "under 1%", "100%": "over 99%"}.get(percent, percent)
    odds = f" ({chance.numerator} in {chance.denominator})" if chance.denominator <= 216 else ""
    return f"Chance: {percent}{odds}"


def forecast(outcome: Outcome) -> tuple[str, list[str]]:
    """A preview as a headline and the lines under it."""
    lines = [
        line for line in dict.fromkeys((outcome.summary or outcome.text, *map(str, outcome.steps))) if line
    ]
    if outcome.chance is not None:
        return chance_text(outcome.chance), lines
    return (lines[0], lines[1:]) if lines else ("", [])


def read_faces(typed: str, wanted: DiceWanted) -> list[int]:
    """Read the dice that the players typed.

    Faces with anything between them. Dice of up to nine sides need nothing between.
    """
    if not re.fullmatch(r"[0-9\s,;+.]*", typed):
        raise Problem("Type the faces as numbers, such as 5 2.")
    faces = [int(face) for face in re.findall(r"\d" if wanted.sides < 10 else r"\d{1,4}", typed)]
    if len(faces) != wanted.count:
        raise Problem(
            f"The rules ask for {wanted.count}d{wanted.sides}, and you typed {counted(len(faces), 'face')}."
        )
    if wrong := [face for face in faces if not 1 <= face <= wanted.sides]:
        raise Problem(f"A d{wanted.sides} cannot show {wrong[0]}. Type faces from 1 to {wanted.sides}.")
    return faces


def read_rings(typed: str, unit: LengthUnit) -> tuple[float, ...]:
    """Read the ranges for rings, typed as "6 12 24", "6, 12" or "7,5 cm; 1 ft"."""
    parts = re.split(r";|,\s|\s+(?=\d)", typed.strip())
    rings = tuple(parse_length(part, unit) for part in parts if part.strip())
    if not rings or not all(0 < inches <= _LARGEST_RING for inches in rings):
        raise Problem("Give one or more ranges, such as 6 12 24.")
    return rings


def rings_text(rings: Sequence[float], unit: LengthUnit) -> str:
    """The ranges of rings, as `read_rings` reads them."""
    return "; ".join(show_length(inches, unit, 2) for inches in rings)
