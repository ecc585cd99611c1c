"""The tape measure. It is given a view, so it cannot tell a side what that side may not know."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.mark_types import Label, Mark, Place, Shape, Symbol
from tabletop_ar.overlay.marks.context import MarkContext, as_place
from tabletop_ar.overlay.palette import BLACK, LIGHT, PHOTO, SKY, Palette
from tabletop_ar.table.lengths import show_length
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point, Pose
from tabletop_ar.table.ranges import nearest_points

End = Unit | Point

ESTIMATES_ONLY = "Ranges are estimated: measure from your unit to an enemy"
NO_MEASURING = "Pre-measuring is off"


@dataclass(frozen=True)
class Measurement:
    """A reading of the ruler: its two ends, its length and the words for it."""

    start: Place
    end: Place
    inches: float | None
    """None where the viewer may not know."""
    error: float
    """The true length is within this much, 95% of the time."""
    text: str


def measure(view: View, one: End, other: End) -> Measurement:
    """Measure between units or places: edge to edge, or between centres where the rules do so."""
    one, other = (_as_known(view, end) for end in (one, other))
    centres = view.rules.base.options.get("range_from") == "centres"
    first, last = nearest_points(one, other, centres)
    context, inches = MarkContext(view, PHOTO), math.dist(first, last)
    start, end = (
        (*point, context.places[held.id][2]) if isinstance(held, Unit) else context.place(point)
        for point, held in ((first, one), (last, other))
    )
    units = sorted((end for end in (one, other) if isinstance(end, Unit)), key=context.is_enemy)
    enemies = [context.is_enemy(unit) for unit in units]
    if enemies == [False, True] and (belief := view.estimate(units[0], units[1], inches)) is not None:
        return Measurement(start, end, belief, 0.0, f"about {_lengths(view, belief, 0.0)}")
    if not view.may_measure:
        return Measurement(start, end, None, 0.0, NO_MEASURING)
    if enemies not in ([False, False], [False, True]) and ranges_are_estimated(view):
        # Measuring to the ground beside an enemy would give its true range.
        return Measurement(start, end, None, 0.0, ESTIMATES_ONLY)
    error = math.hypot(*(unit.error for unit in units))
    stale = " · stale" if any(unit.stale for unit in units) else ""
    return Measurement(start, end, inches, error, _lengths(view, inches, error) + stale)


def ranges_are_estimated(view: View) -> bool:
    """Whether this viewer would have to guess the range to an enemy that it has not ranged."""
    own = next((unit for unit in view.board.standing if unit.side == view.side), None)
    foe = next(
        (s.name for s in view.board.sides if view.side and view.board.enemies(view.side, s.name)), None
    )
    if own is None or foe is None:
        return False
    return view.estimate(own, replace(own, id="", side=foe, pose=Pose(0, 0)), 1.0) is not None


def ruler_marks(measurement: Measurement, palette: Palette = LIGHT) -> list[Mark]:
    """The line, end dots and label that show a measurement."""
    ends = np.array([measurement.start, measurement.end])
    middle, *others = (as_place(ends[0] + (ends[1] - ends[0]) * share) for share in (0.5, 0.3, 0.7, 0.1, 0.9))
    line = palette.pen(palette.tone("range"), 2.2)
    return [
        Shape(ends, line, closed=False),
        *(Symbol(end, "dot", line.colour, 4, palette.ink) for end in (measurement.start, measurement.end)),
        Label(
            middle, measurement.text, BLACK, SKY, 150, 0.5, size=13, bold=True, needed=True, others=(*others,)
        ),
    ]


def _as_known(view: View, end: End) -> End:
    """The unit as it now stands. One that has gone since it was picked is a place like any other."""
    if not isinstance(end, Unit):
        return end
    known = view.board.by_id.get(end.id)
    return known if known and known.pose else end.pose.at if end.pose else (0.0, 0.0)


def _lengths(view: View, inches: float, error: float) -> str:
    first = view.length_unit
    chief = show_length(inches, first)
    if error:
        # Rounded up, since a doubt shown as nought would be a boast.
        step = 0.01 if first == "in" else 0.1 / 2.54
        chief += f" ± {show_length(math.ceil(error / step - 1e-9) * step, first, 2).split()[0]}"
    second = show_length(inches, "cm" if first == "in" else "in")
    return " · ".join(filter(None, (chief, second, view.rules.game_range(inches))))
