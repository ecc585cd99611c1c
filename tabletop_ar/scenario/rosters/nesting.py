"""Turn a roster's columns or headings for squad, platoon and company into nested detachments."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tabletop_ar.table.detachments import Detachment

_SIZES = (
    "squad section",
    "platoon zug troop",
    "company coy kompanie squadron battery",
    "battalion",
    "regiment battlegroup kampfgruppe",
    "brigade",
)


@dataclass(frozen=True)
class Posting:
    """Where one row's units belong."""

    side: str
    names: tuple[str, ...]
    """Their own detachment's, then those of the larger ones that it is in."""
    coherency: float | None = None


def with_heading(above: tuple[str, ...], heading: str) -> tuple[str, ...]:
    """The headings that a row is under after another, smallest first. A platoon stays in its company."""
    size = _size(heading)
    return (heading, *(name for name in above if size is not None and (_size(name) or 0) > size))


def named_in_full(cell: str, heading: str) -> str:
    """A detachment's name from its cell: "2" under "Platoon" is "Platoon 2"."""
    bare = re.fullmatch(r"\d{1,3}|[A-Z]|[IVX]{1,4}", cell) and _size(heading) is not None
    return f"{heading.capitalize()} {cell}" if bare else cell


def nested(postings: Sequence[Posting]) -> tuple[list[str], list[Detachment]]:
    """Each posting's own detachment's name, and the declarations that they need.

    Where two companies each have a "1st Platoon", both are named after their companies too.
    """
    chains = dict.fromkeys(
        (one.side, one.names[start:]) for one in postings for start in range(len(one.names))
    )
    places: dict[tuple[str, str], list[tuple[str, ...]]] = {}
    for side, names in sorted(chains, key=lambda chain: -len(chain[1])):
        known = places.setdefault((side, names[0]), [])
        # A row may leave out what another has said that its detachment is part of.
        if not any(other[: len(names)] == names for other in known):
            known.append(names)

    def name_of(side: str, names: tuple[str, ...]) -> str:
        shared = names[1:] and places[side, names[0]][1:]
        return f"{name_of(side, names[1:])} / {names[0]}" if shared else names[0]

    own = [name_of(one.side, one.names) if one.names else "" for one in postings]
    coherencies = {
        (one.side, name): one.coherency
        for one, name in zip(postings, own, strict=True)
        if one.coherency is not None
    }
    declared = {}
    for side, names in sorted(chains, key=lambda chain: len(chain[1])):
        name = name_of(side, names)
        part_of, coherency = name_of(side, names[1:]) if names[1:] else "", coherencies.get((side, name))
        if part_of or coherency is not None:
            declared[side, name] = Detachment(name, part_of, coherency, side)
    return own, list(declared.values())


def _size(name: str) -> int | None:
    words = re.findall(r"\w+", name.casefold())
    return next((size for size, known in enumerate(_SIZES) if {*known.split()} & {*words}), None)
