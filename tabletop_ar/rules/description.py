"""What a rule system declares, as lines of text."""

from collections.abc import Iterator

from tabletop_ar.rules.contract import BaseSystem, Rules
from tabletop_ar.rules.fields import Field


def describe(rules: Rules) -> Iterator[str]:
    """The phases, statuses, keys, actions and options of a system, for `tabletop-ar rules`."""
    yield f"{rules.title} ({rules.name})"
    if isinstance(rules, BaseSystem):
        yield f"Phases: {', '.join(rules.phases)}"
        yield f"Unit types: {', '.join(rules.unit_types) or 'any'}"
        if own := [f"{kind.name} (like {kind.like})" for kind in rules.terrain_kinds if kind.own_kind]:
            yield f"Its own terrain: {', '.join(own)}"
    sections = {
        "Statuses": [(status.name, status.help) for status in rules.statuses],
        "Unit keys": [(key.name, key.help) for key in rules.unit_fields],
        "Side keys": [(key.name, key.help) for key in rules.side_fields],
        "Terrain keys": [(key.name, key.help) for key in rules.terrain_fields],
        "Actions": [
            (" ".join([action.name, *map(_argument, action.fields)]), action.help) for action in rules.actions
        ],
        f"Options, under [options.{rules.name}]": [
            (f"{option.name} = {_written(option.default)}", option.help + " (house ruling)" * option.house)
            for option in rules.option_fields
        ],
    }
    for heading, entries in sections.items():
        if entries:
            yield from ("", heading)
            yield from (f"  {name:38}  {help}".rstrip() for name, help in entries)


def _argument(field: Field) -> str:
    return f"{field.name}=" if field.required else f"[{field.name}=]"


def _written(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value:.4g}"
    return "(unset)" if value is None else f'"{value}"'
