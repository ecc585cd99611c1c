"""Check one objective or deployment zone for mistakes."""

from collections.abc import Iterator, Sequence

import shapely

from tabletop_ar.problems import suggestion
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.piece_checks import Fault, name_faults, out_of_range, outline_fault
from tabletop_ar.table.markings import Objective, Zone


def objective_faults(index: int, scenario: Scenario) -> Iterator[Fault]:
    """Every fault in one of a scenario's objectives."""
    objective = scenario.objectives[index]
    faults = list(out_of_range("radius", objective.radius))
    if objective.outline and (fault := outline_fault(objective.outline)):
        faults.append(("outline", fault))
    elif not objective.outline and objective.at is None:
        faults.append(("at", "is missing. Give its centre, such as [36, 24], or an outline."))
    yield from faults or _off_the_table(objective, scenario)
    yield from _name_faults(index, scenario.objectives)
    if abs(objective.points) > limits.LARGEST_COUNT:
        yield "points", f"is past the limit of {limits.LARGEST_COUNT}. Give a smaller number."


def zone_faults(index: int, scenario: Scenario) -> Iterator[Fault]:
    """Every fault in one of a scenario's deployment zones."""
    zone = scenario.zones[index]
    fault = outline_fault(zone.outline)
    yield from [("outline", fault)] if fault else _off_the_table(zone, scenario)
    yield from _name_faults(index, scenario.zones)
    if zone.side not in (sides := [side.name for side in scenario.sides]):
        yield "side", f'no side is called "{zone.side[:60]}". {suggestion(zone.side[:60], sides)}'


def _name_faults(index: int, markings: Sequence[Objective | Zone]) -> Iterator[Fault]:
    yield from name_faults("name", markings[index].name)
    if any(earlier.name == markings[index].name for earlier in markings[:index]):
        yield "name", "is used twice. Rename one."


def _off_the_table(marking: Objective | Zone, scenario: Scenario) -> Iterator[Fault]:
    region, (width, depth) = marking.region, scenario.size
    if min(width, depth) > 0 and not region.core.distance(shapely.box(0, 0, width, depth)) <= region.margin:
        key = "outline" if marking.outline else "at"
        yield key, f"it is off the {width:g} × {depth:g} in table. Move it, or check the unit of length."
