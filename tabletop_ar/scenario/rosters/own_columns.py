"""A roster's own columns, such as Armour or Points, to be shown with each unit."""

from collections.abc import Sequence

from tabletop_ar.scenario.rosters.headings import KEYS, RosterKey
from tabletop_ar.table.pieces import Unit


def own_columns(unit: Unit) -> list[tuple[str, str]]:
    """The headings and values in a unit's `extra`, less those that were also read as one of its keys."""
    return [
        (heading.replace("_", " ").capitalize(), text)
        for heading, value in unit.extra.items()
        if (text := _as_text(value)) and not _was_read(unit, heading, text)
    ]


def own_column_words(units: Sequence[Unit]) -> list[str]:
    """Those that all of these units have alike, each as "Armour 5"."""
    first, *rest = map(own_columns, units)
    return [f"{heading} {text}" for heading, text in first if all((heading, text) in each for each in rest)]


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(_as_text, value))
    if isinstance(value, dict):
        return ", ".join(f"{key} {_as_text(part)}" for key, part in value.items())
    return f"{value:g}" if isinstance(value, float) else " ".join(str(value).split())


def _was_read(unit: Unit, heading: str, text: str) -> bool:
    if heading in unit.keys or heading.replace("_", "-") in unit.status:
        return True
    word = heading.replace("_", "").casefold()
    keys = (key for key in KEYS if word in f"{key.known} {key.likely}".split())
    return any(key.fits([text]) and _has(unit, key, text) for key in keys)


def _has(unit: Unit, key: RosterKey, text: str) -> bool:
    """Whether a unit bears out that a cell was read as this key. A second such column was not."""
    match key.name:
        case "name" | "type" | "side" | "detachment":
            return text.casefold() in str(getattr(unit, key.name)).casefold()
        case "status":
            return text.casefold().replace(" ", "-") in unit.status
        case "move" | "weapons" | "known_as" | "arrives":
            return getattr(unit, key.name) not in (None, (), "")
        case "tag":
            return unit.mount is not None
    return True
