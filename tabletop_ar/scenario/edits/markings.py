"""Edits to objectives and deployment zones, and the columns of their tables."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tabletop_ar.problems import Problem
from tabletop_ar.scenario.edits.columns import TICKED, Column
from tabletop_ar.scenario.edits.pieces import next_name
from tabletop_ar.scenario.keys import values
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.lengths import LengthUnit, parse_length, type_length
from tabletop_ar.table.markings import Objective, Zone
from tabletop_ar.table.pose import Point, Pose

ZONE_LAYOUTS = ("Near and far edges", "Left and right edges", "Opposite corners")


@dataclass(frozen=True)
class MarkingRow:
    """An objective or a zone as a row of a table, where its name tells it from the others."""

    marking: Objective | Zone

    @property
    def name(self) -> str:
        return self.marking.name

    @property
    def id(self) -> str:
        return self.name

    @property
    def pose(self) -> Pose:
        return Pose(*self.marking.region.middle)


def add_objective(scenario: Scenario, objective: Objective) -> Scenario:
    """Add an objective, numbered if its name is taken."""
    name = next_name(objective.name, {other.name for other in scenario.objectives})
    return replace(scenario, objectives=(*scenario.objectives, replace(objective, name=name)))


def add_zone(scenario: Scenario, side: str, outline: Sequence[Point]) -> Scenario:
    """Add a deployment zone, named after its side."""
    name = next_name(f"{side} deploys", {other.name for other in scenario.zones})
    return replace(scenario, zones=(*scenario.zones, Zone(name, side, tuple(outline))))


def with_standard_zones(scenario: Scenario, layout: str, depth: float) -> Scenario:
    """Replace the zones with one for each of the first two sides, in one of `ZONE_LAYOUTS`.

    They are `depth` deep. In opposite corners, each stays that far from the diagonal between them.
    """
    if len(scenario.sides) < 2:
        raise Problem('Standard zones need two sides. Add one under "Rules, table and sides".')
    across, up = scenario.size
    share = 1 - depth * math.hypot(across, up) / (across * up)
    room, outline = {
        ZONE_LAYOUTS[0]: (up / 2 - depth, ((0, 0), (across, 0), (across, depth), (0, depth))),
        ZONE_LAYOUTS[1]: (across / 2 - depth, ((0, 0), (depth, 0), (depth, up), (0, up))),
        ZONE_LAYOUTS[2]: (share - 0.01, ((0, 0), (round(across * share, 2), 0), (0, round(up * share, 2)))),
    }[layout]
    if room < 0 or depth <= 0:
        raise Problem("Zones of that depth do not fit on the table. Give another depth.")
    scenario = add_zone(replace(scenario, zones=()), scenario.sides[0].name, outline)
    return add_zone(scenario, scenario.sides[1].name, [(across - x, up - y) for x, y in outline])


def replace_marking(scenario: Scenario, old: Objective | Zone, new: Objective | Zone) -> Scenario:
    """Put a changed objective or zone in the place of the one that it was."""
    return replace(
        scenario,
        objectives=tuple(
            new if one == old and isinstance(new, Objective) else one for one in scenario.objectives
        ),
        zones=tuple(new if one == old and isinstance(new, Zone) else one for one in scenario.zones),
    )


def shifted(marking: Objective | Zone, by: Point, corner: int | None = None) -> Objective | Zone:
    """An objective or zone moved whole, or with one corner of its outline moved."""

    def moved(point: Point) -> Point:
        return (round(point[0] + by[0], 2), round(point[1] + by[1], 2))

    outline = tuple(
        moved(point) if corner in (None, index) else point for index, point in enumerate(marking.outline)
    )
    if isinstance(marking, Objective) and marking.at and corner is None:
        return replace(marking, at=moved(marking.at), outline=outline)
    return replace(marking, outline=outline)


def remove_objectives(scenario: Scenario, names: Collection[str]) -> Scenario:
    return replace(scenario, objectives=tuple(one for one in scenario.objectives if one.name not in names))


def remove_zones(scenario: Scenario, names: Collection[str]) -> Scenario:
    return replace(scenario, zones=tuple(one for one in scenario.zones if one.name not in names))


def objective_columns(unit: LengthUnit) -> list[Column]:
    """The columns of the table of objectives."""

    def place(one: Objective) -> str:
        return "; ".join(type_length(along, unit) for along in one.region.middle)

    def move(one: Objective, text: str) -> Objective | Zone:
        (x, y), (from_x, from_y) = values.parse_pair(text, unit), one.region.middle
        return shifted(one, (x - from_x, y - from_y))

    def make_round(one: Objective, text: str) -> Objective:
        return replace(one, at=one.region.middle, radius=parse_length(text, unit), outline=())

    def column(title: str, about: str, show: Callable[[Objective], str], write: Any, **more: Any) -> Column:
        return _column("objectives", title, about, show, write, **more)

    return [
        column("Name", "", lambda one: one.name, _setting("name", values.parse_text)),
        column("At", "From the table's near left corner: across; away", place, move),
        column(
            "Radius",
            "A model counts if any part of its base is this near. Blank for an outline",
            lambda one: "" if one.outline else type_length(one.radius, unit),
            make_round,
        ),
        column(
            "Points",
            "The victory points for holding it",
            lambda one: str(one.points),
            _setting("points", lambda text: values.parse_whole(text or 0)),
        ),
        column(
            "Each turn",
            "They are scored at the end of every turn, and not only of the game",
            lambda one: TICKED * one.each_turn,
            _setting("each_turn", values.parse_flag),
            tick=True,
        ),
    ]


def zone_columns(scenario: Scenario) -> list[Column]:
    """The columns of the table of deployment zones."""
    sides = tuple(side.name for side in scenario.sides)
    return [
        _column("zones", "Name", "", lambda one: one.name, _setting("name", values.parse_text)),
        _column("zones", "Side", "", lambda one: one.side, _setting("side", str), choices=sides, free=False),
        _column(
            "zones",
            "Secret",
            "Its side's enemies are not shown it",
            lambda one: TICKED * one.secret,
            _setting("secret", values.parse_flag),
            tick=True,
        ),
    ]


def _setting(key: str, parse: Callable[[str], object]) -> Callable[[Any, str], Any]:
    return lambda marking, text: replace(marking, **{key: parse(text)})


def _column(
    kind: str,
    title: str,
    about: str,
    show: Callable[[Any], str],
    change: Callable[[Any, str], Any],
    **more: Any,
) -> Column:
    """A column of a scenario's "objectives" or "zones". `change` gives one of them with a text typed in."""

    def write(scenario: Scenario, names: Sequence[str], text: str) -> Scenario:
        for marking in getattr(scenario, kind):
            if marking.name in names:
                scenario = replace_marking(scenario, marking, change(marking, text))
        return scenario

    return Column(title, about, lambda row: show(row.marking), write, **more)
