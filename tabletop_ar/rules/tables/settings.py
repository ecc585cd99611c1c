"""The keys of a rules file that are also a scenario's options. The file gives each its default."""

from tabletop_ar.rules.fields import Field, Words
from tabletop_ar.rules.sight_options import SIGHT_OPTIONS
from tabletop_ar.rules.wording import RANGE_FROM
from tabletop_ar.table.pieces import TERRAIN_KINDS

LONGEST = 10_000.0
"""Inches. Longer than any table, so a larger figure is a slip."""


def _terrain(name: str, help: str, default: str = "") -> Field:
    return Words(name, "text", help, default, allowed=TERRAIN_KINDS, house=True)


def _length(name: str, help: str, default: float, house: bool = True) -> Field:
    return Field(name, "length", help, default, least=0, most=LONGEST, house=house)


def _flag(name: str, help: str, default: bool) -> Field:
    return Field(name, "flag", help, default, house=True)


SIGHT = (
    RANGE_FROM,
    _length("contact", "Bases this close are in Contact, which always spots", 0.25),
    _terrain("blocked_by", "Terrain that blocks sight", "hill, smoke"),
    _terrain("blocked_unless_inside", "Terrain that blocks unless either unit stands in it", "building"),
    *SIGHT_OPTIONS,
)
ARC = (
    Field("either_side", "number", "Degrees from the turret that are in arc", 45.0, True, least=0, most=180),
    _length("outside", "The furthest that it sees outside the arc", 0.0, house=False),
)
TABLE = (
    _terrain("through", "This table is used when the line runs deep enough through these"),
    _length("depth", "How deep that is, all added up", 0.0, house=False),
    _flag("both_inside", "Also use this table whenever both units stand in one piece of that terrain", False),
    _terrain("inside", "This table is used when the target stands in one of these"),
    _terrain("behind", "This table is used when the line crosses one of these"),
    _terrain("screened_by", "Likewise, unless the observer is standing in it"),
)
SECTIONS = {
    "movement": (
        _length("distance", "A unit further than this from where it began the turn is moving", 0.25),
    ),
    "fire": (_flag("clears", "Firing clears by itself once it has been observed", True),),
    "search": (
        _length("width", "Of the search corridor", 2.0, house=False),
        _length("length", "Of the search corridor, along the line to its point", 12.0, house=False),
        Field(
            "factor", "number", "The share of the range that counts in the corridor", 0.5, least=0.01, most=1
        ),
        _flag("stationary_only", "A moving unit cannot search", True),
        _flag("needs_sight", "The searcher must be able to see the point", True),
        _flag("any_part", "Any part of a base in the corridor counts, and not only its centre", True),
        _flag("only", "A searcher sees nothing outside the corridor but by Contact", True),
    ),
    "targeting": (_flag("forces_search", "A unit that targets a point must search there", True),),
    "reserve": (
        _length("lane", "It sees only this far either side of the line ahead", 1.0),
        Field("may_fire", "flag", "It may still fire that turn", False),
    ),
    "direction": (
        _flag("warning", "Warn when a detachment's turrets or search points disagree", True),
        Field("tolerance", "number", "Degrees that they may differ", 15.0, least=0, most=180, house=True),
    ),
    "roll": (
        _flag("near_limit", "Near a limit a d6 decides, once for each pair in a turn", False),
        Field("within", "number", "How near, in per cent of the limit", 10.0, least=0, most=100, house=True),
        Field("needs", "integer", "The least face that spots", 4, least=1, most=6, house=True),
    ),
}
