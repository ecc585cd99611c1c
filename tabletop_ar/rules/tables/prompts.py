"""What a table-driven system shows beside its verdicts: warnings, shapes on the map and remarks."""

import math
from collections.abc import Iterator
from itertools import combinations

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import Choice, Notice
from tabletop_ar.rules.tables import lanes
from tabletop_ar.rules.tables.lookup import Lookup
from tabletop_ar.rules.tables.obstructions import search_obstacles
from tabletop_ar.rules.tables.orders import CANCEL
from tabletop_ar.rules.tables.search_key import search_of
from tabletop_ar.rules.tables.turns import moved
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.figures import Area, Figure, Line, Ring, Tone
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point, Pose, turn_between
from tabletop_ar.table.ranges import SLACK


def notices(lookup: Lookup, situation: Situation) -> Iterator[Notice]:
    """Warnings of searches that cannot be made, and of detachments that look different ways."""
    orders = lookup.chart.order_names
    detachments: dict[tuple[str, str], list[Unit]] = {}
    own = _own_units(situation)
    obstacles = search_obstacles(lookup, situation, own)
    for unit in own:
        if unit.detachment:
            detachments.setdefault((unit.side, unit.detachment), []).append(unit)
        cancel = (Choice("Observe normally", CANCEL, {"unit": unit.id, "alone": "true"}),)
        if search_of(unit) and "search" in orders:
            if obstacle := obstacles.get(unit.id):
                yield Notice(f"{unit.name} cannot make its {orders['search']}: {obstacle}.", unit.id, cancel)
        elif lookup.has(unit, "targeting") and lookup.options["targeting_forces_search"]:
            text = (
                f"{unit.name} is using {orders['targeting']}, so it needs a point for its {orders['search']}."
            )
            yield Notice(text, unit.id, cancel)
    if lookup.options.get("direction_warning"):
        for (_, name), units in detachments.items():
            if pair := next((two for two in combinations(units, 2) if _disagree(lookup, *two)), None):
                text = f"{name} must spot in one direction, but {pair[0].name} and {pair[1].name} do not."
                yield Notice(f"{text} Bring them into line, or make one a detachment of its own.", pair[1].id)


def figures(lookup: Lookup, situation: Situation, selected: Unit | None) -> Iterator[Figure]:
    """Search corridors, and a selected unit's lane, arc and spotting ranges."""
    orders = lookup.chart.order_names
    # A detachment's corridors nearly coincide, so one stands for all until a unit is selected.
    shown = [selected] if selected else {(u.side, search_of(u)): u for u in situation.board.standing}.values()
    searchers = [
        unit for unit in shown if search_of(unit) and "search" in orders and _is_own(situation, unit)
    ]
    obstacles = search_obstacles(lookup, situation, searchers)
    for unit in searchers:
        if unit.pose and (at := search_of(unit)):
            tone: Tone = "warning" if unit.id in obstacles else "allowed"
            outline = _outline(lanes.corridor(lookup, unit.pose, at))
            yield Area(outline, tone, "" if selected else orders["search"])
            if selected:
                yield Line((unit.pose.at, at))
    if selected is None or selected.pose is None or selected.is_blind:
        return
    if lookup.has(selected, "reserve") and _is_own(situation, selected):
        lane = lanes.lane(lookup, selected.pose, _to_the_edge(selected.pose, situation.board.size))
        yield Area(_outline(lane), "allowed", orders["reserve"])
    elif not searchers or obstacles or not lookup.options["search_only"]:
        yield from _rings(lookup, situation, selected, selected.pose)


def remarks(lookup: Lookup, situation: Situation, unit: Unit) -> Iterator[str]:
    """How far a unit has moved this turn, and where it is searching."""
    if distance := moved(lookup, situation, unit, unit.pose):
        yield f"moved {situation.length(distance)} this turn"
    if (at := search_of(unit)) and "search" in lookup.chart.order_names and _is_own(situation, unit):
        x, y = at
        yield f"{lookup.chart.order_names['search']} at ({situation.length(x)}, {situation.length(y)})"


def _is_own(situation: Situation, unit: Unit) -> bool:
    return situation.side is None or not situation.board.enemies(situation.side, unit.side)


def _own_units(situation: Situation) -> list[Unit]:
    return [unit for unit in situation.board.standing if _is_own(situation, unit)]


def _disagree(lookup: Lookup, one: Unit, other: Unit) -> bool:
    if (first := search_of(one)) and (second := search_of(other)):
        width: float = lookup.options.get("search_width", 0.0)
        return math.dist(first, second) > width / 2 + SLACK
    if not (one.pose and other.pose and all(lookup.profile(u.type, u.status).arc for u in (one, other))):
        return False
    apart = turn_between(one.pose.heading + one.turret, other.pose.heading + other.turret)
    return bool(abs(apart) > lookup.options["direction_tolerance"] + SLACK)


def _rings(lookup: Lookup, situation: Situation, unit: Unit, pose: Pose) -> Iterator[Figure]:
    """The rings of its ranges, measured as the rules measure them."""
    for ring in _rings_from_centre(lookup, situation, unit, pose):
        yield ring if lookup.centres else ring.from_edge_of(unit)


def _rings_from_centre(lookup: Lookup, situation: Situation, unit: Unit, pose: Pose) -> Iterator[Ring]:
    """How far it sees each type of unit that has no status, on the last table."""
    profile = lookup.profile(unit.type, unit.status)
    heading, span = pose.heading + unit.turret, 2 * profile.either_side
    by_range: dict[float, list[str]] = {}
    for kind in lookup.chart.types:
        by_range.setdefault(lookup.profile(kind).rows[-1].ranges[profile.column], []).append(kind)
    for inches, kinds in sorted(by_range.items()):
        if inches:
            label = f"{listed(kinds)} {situation.length(inches)}"
            yield Ring(pose.at, inches, "range", label, heading, span)
    if profile.arc:
        furthest = max(row.ranges[profile.column] for table in lookup.chart.tables for row in table.rows)
        yield Ring(pose.at, furthest, "guide", f"{profile.arc.name} arc", heading, span)
        if profile.outside:
            label = f"outside the arc {situation.length(profile.outside)}"
            yield Ring(pose.at, profile.outside, "range", label, heading + 180, 360 - span)


def _outline(strip: Unit) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in strip.footprint.tolist())


def _to_the_edge(pose: Pose, size: Point) -> float:
    steps = math.cos(math.radians(pose.heading)), math.sin(math.radians(pose.heading))
    runs = [
        ((edge if step > 0 else 0) - at) / step
        for at, step, edge in zip(pose.at, steps, size, strict=True)
        if abs(step) > SLACK
    ]
    return max(min(runs), 1.0)
