"""Check one unit or terrain piece for mistakes."""

import math
from collections.abc import Iterator
from functools import lru_cache

import shapely

from tabletop_ar.problems import suggestion
from tabletop_ar.rules.profiles.weapons import weapons_fault
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.keys.rule_keys import rule_key_faults
from tabletop_ar.scenario.keys.values import counters_fault
from tabletop_ar.scenario.keys.vocabulary import Vocabulary
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.pieces import Piece, Terrain, Unit
from tabletop_ar.table.pose import Point

Fault = tuple[str, str]
"""A key, and what is wrong with it."""

_SHORTEST_LENGTH = 0.01
"""Inches. No tag, base or table is a quarter of a millimetre across."""
_LARGEST_TAG = 12.0
"""Inches: more than a sheet of paper holds, so millimetres were meant."""


def out_of_range(key: str, *lengths: float | None, positive: bool = False) -> Iterator[Fault]:
    """A fault for each length that is too large, or too small."""
    for length in lengths:
        if length is None:
            continue
        if not abs(length) <= limits.LONGEST_LENGTH:
            yield key, f"{length:g} in is past the limit of {limits.LONGEST_LENGTH:g} in. Check its unit."
        elif length < (_SHORTEST_LENGTH if positive else 0):
            yield key, f"{length:g} is too small. Give a length {'above 0' if positive else 'of 0 or more'}."


def tag_size_faults(key: str, size: float) -> Iterator[Fault]:
    """A fault if no tag could be of this size."""
    if size > _LARGEST_TAG:
        yield key, f'a plain number is inches, and {size:g} in is too large for a tag. Write "{size:g}mm".'
    else:
        yield from out_of_range(key, size, positive=True)


def name_faults(key: str, name: str) -> Iterator[Fault]:
    """A fault if a name is empty or too long."""
    if not name.strip():
        yield key, "is empty. Give it a name."
    elif len(name) > limits.LONGEST_NAME:
        yield key, f"is longer than the limit of {limits.LONGEST_NAME} letters. Shorten it."


def unit_faults(unit: Unit, scenario: Scenario, vocabulary: Vocabulary) -> Iterator[Fault]:
    """Every fault in a unit's lengths, side, type, statuses and keys."""
    yield from _piece_faults(unit, scenario)
    yield from out_of_range("base", unit.base.width, unit.base.depth, positive=True)
    yield from out_of_range("height", unit.height)
    yield from out_of_range("move", unit.move)
    if unit.known_as:
        yield from name_faults("known_as", unit.known_as)
    if fault := weapons_fault(unit.weapons):
        yield "weapons", fault
    if fault := counters_fault(unit.counters):
        yield "counters", fault
    if not math.isfinite(unit.turret):
        yield "turret", "is not a number. Give degrees."
    if unit.side not in (sides := [side.name for side in scenario.sides]):
        yield "side", f'no side is called "{unit.side}". {suggestion(unit.side, sides)}'
    if vocabulary.types and unit.type not in vocabulary.types:
        kind = unit.type[:60]
        yield "type", f'these rules have no type "{kind}". {suggestion(kind, vocabulary.types)}'
    if unknown := sorted(status[:60] for status in unit.status if not vocabulary.status(status)):
        yield (
            "status",
            f'these rules have no status "{unknown[0]}". {suggestion(unknown[0], vocabulary.statuses)}',
        )
    yield from rule_key_faults(unit.keys, vocabulary, "unit")


def terrain_faults(piece: Terrain, scenario: Scenario, vocabulary: Vocabulary) -> Iterator[Fault]:
    """Every fault in a terrain piece's lengths, outline and keys."""
    yield from rule_key_faults(piece.keys, vocabulary, "terrain")
    yield from _piece_faults(piece, scenario)
    yield from out_of_range("height", piece.height)
    yield from out_of_range("slope", piece.slope)
    if piece.slope and piece.kind != "hill":
        yield "slope", "only a hill has a slope. Remove it, or lay this piece over a hill that has one."
    if fault := outline_fault(tuple(map(tuple, piece.outline))):
        yield "outline", fault


@lru_cache(maxsize=limits.MOST_TERRAIN)
def outline_fault(outline: tuple[Point, ...]) -> str:
    """Why the points are not the rim of an area; empty if they are."""
    if len(outline) > limits.MOST_OUTLINE_POINTS:
        return f"{len(outline)} points are more than the limit of {limits.MOST_OUTLINE_POINTS}. Use fewer."
    if len(set(outline)) < 3:
        return "needs three or more different points. Give even a wall or a road some width."
    if not all(abs(length) <= limits.LONGEST_LENGTH for point in outline for length in point):
        return f"a point is past the limit of {limits.LONGEST_LENGTH:g} in. Check its unit."
    area = shapely.Polygon(outline)
    if area.convex_hull.area < _SHORTEST_LENGTH**2:
        return "its points lie in a line. Give even a wall or a road some width."
    if not area.is_valid:
        x, y = shapely.is_valid_reason(area).partition("[")[2].rstrip("]").split()
        return (
            f"crosses itself near [{float(x):.1f}, {float(y):.1f}]. List its points in order round the rim."
        )
    return ""


def _piece_faults(piece: Piece, scenario: Scenario) -> Iterator[Fault]:
    yield from name_faults("name", piece.name)
    if piece.id != piece.name:
        yield from name_faults("id", piece.id)
    yield from out_of_range("elevation", piece.elevation and abs(piece.elevation))
    if piece.mount:
        if piece.mount.size != scenario.tag_size:
            yield from tag_size_faults("tag_size", piece.mount.size)
        yield from out_of_range("tag_height", piece.mount.height)
        yield from out_of_range("tag_offset", *map(abs, piece.mount.offset))
    if piece.pose and min(scenario.size) > 0:
        (x, y), (width, depth) = piece.pose.at, scenario.size
        # Reserves and batteries may wait off the table, but not a whole table's length away.
        reach = max(width, depth)
        if not (-reach <= x <= width + reach and -reach <= y <= depth + reach):
            yield (
                "at",
                f"[{x:g}, {y:g}] is far off the {width:g} × {depth:g} in table. Check the unit of length.",
            )
        if not math.isfinite(piece.pose.heading):
            yield "heading", "is not a number. Give degrees."
