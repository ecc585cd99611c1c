"""Filling in an action's form from what is selected, and reading the players' dice."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.dice import DiceWanted
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.rules.plurals import counted
from tabletop_ar.table.board import Board
from tabletop_ar.table.lengths import LengthUnit, parse_length, show_length

_ABOUT_UNITS = ("unit", "units", "piece")
_LARGEST_RING = 600.0


def is_about_units(action: Action) -> bool:
    """Whether an action needs a unit or a piece, and so belongs with the selection."""
    return any(field.kind in _ABOUT_UNITS and field.required for field in action.fields)


def prefilled(
    action: Action,
    board: Board,
    selection: Sequence[str],
    pair: tuple[str, str] | None,
    last: Mapping[str, Any],
) -> dict[str, Any]:
    """A form's first values, from the selection.

    Units go into its fields in the order picked. Choices, such as a device, stay as they were `last`.
    """
    singles = [field.name for field in action.fields if field.kind in ("unit", "piece")]
    picked = pair if pair and (len(singles) > 1 or not selection) else selection
    values: dict[str, Any] = dict(zip(singles, picked, strict=False))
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
    wanted = (field for field in action.fields if field.required and field.name not in values)
    return next((field for field in wanted if field.kind in ("unit", "point")), None)


def needs_no_form(action: Action, values: Mapping[str, Any]) -> bool:
    """Whether an action can be taken at once, without showing its form.

    An order aimed at a place is given by the click. Otherwise any open question is worth a look.
    """
    left = [field for field in action.fields if field.name not in values]
    aimed = any(field.kind == "point" and field.name in values for field in action.fields)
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
    lines = [line for line in dict.fromkeys((outcome.text, *map(str, outcome.steps))) if line]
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
