"""Places and lists as they appear in the camera's warnings."""

from collections.abc import Iterable, Sequence

from tabletop_ar.table.lengths import LengthUnit, show_length

_MOST_NAMED = 8


def show_place(at: Iterable[float], unit: LengthUnit = "in") -> str:
    """A place on the table in words, such as "(12.5, 30) in"."""
    return f"({', '.join(show_length(each, unit).split()[0] for each in at)}) {unit}"


def first_few(names: Sequence[object], most: int = _MOST_NAMED, between: str = ", ") -> str:
    """A list in words, cut short with "and 3 more" if it is long."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return between.join(map(str, names[:most])) + more
