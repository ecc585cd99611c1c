"""The table from where a player stands: which edge is theirs, and where to put a model."""

import math
from dataclasses import dataclass

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.mark_types import DASHED, Label, Mark, Shape
from tabletop_ar.overlay.marks.context import MarkContext, as_place, at_height, circle, corner_radius
from tabletop_ar.overlay.palette import BLACK, ORANGE, faded
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point

# The way out of the table over its near, right, far and left edge. An edge is its index here.
_OUTWARDS = ((0, -1), (1, 0), (0, 1), (-1, 0))
_FROM_A_PLAYER = ("your edge", "the right edge", "the far edge", "the left edge")


@dataclass(frozen=True)
class Placement:
    """Where the model of a spotted hidden unit goes."""

    unit: str
    title: str
    text: str


def home_edge(view: View) -> int | None:
    """The edge that a side's units stand nearest to, taken together.

    None while most have no place: a lone ambush, perhaps far forward, says nothing of where its army is.
    """
    units = [unit for unit in view.board.units if unit.side == view.side]
    places = [unit.pose.at for unit in units if unit.pose]
    if not places or 2 * len(places) < len(units):
        return None
    x, y = (sum(at[axis] for at in places) / len(places) / view.board.size[axis] - 0.5 for axis in (0, 1))
    return max(range(4), key=lambda edge: _OUTWARDS[edge][0] * x + _OUTWARDS[edge][1] * y)


def placement(view: View, unit: Unit, own_edge: int) -> Placement:
    """A model's place, measured from the two nearest edges as they lie for a player at `own_edge`."""
    assert unit.pose is not None
    length = view.situation.granted_length
    lengths = " and ".join(
        f"{length(math.dist(unit.pose.at, foot))} from {_FROM_A_PLAYER[edge - own_edge]}"
        for edge, foot in _nearest_edges(view.board.size, unit.pose.at)
    )
    hour = round((90 + 90 * own_edge - unit.pose.heading) / 30) % 12 or 12
    text = f"Put its centre {lengths}, facing {hour} o'clock."
    return Placement(unit.id, f"{unit.name} has been spotted", text)


def placement_marks(context: MarkContext, units: list[Unit]) -> list[Mark]:
    """A ring for each model to be put down, and for the first its measurements from the edges."""
    pen = context.palette.pen(ORANGE, 2.5, DASHED)
    marks: list[Mark] = [
        Shape(circle(context.places[unit.id], corner_radius(unit) + 0.8), pen, faded(ORANGE, 0.2))
        for unit in units
    ]
    for at in (unit.pose.at for unit in units[:1] if unit.pose):
        for _, foot in _nearest_edges(context.board.size, at):
            line = at_height([foot, at], 0)
            text = context.view.situation.granted_length(math.dist(at, foot))
            marks += [
                Shape(line, context.palette.pen(ORANGE, 2), closed=False, arrows="both"),
                Label(as_place(line.mean(axis=0)), text, BLACK, ORANGE, 120, size=12, bold=True, needed=True),
            ]
    return marks


def _nearest_edges(size: Point, at: Point) -> list[tuple[int, Point]]:
    """The nearer edge in each direction, with its point that is nearest to a place."""
    (width, depth), (x, y) = size, at
    return [
        (0, (x, 0.0)) if y <= depth / 2 else (2, (x, depth)),
        (3, (0.0, y)) if x <= width / 2 else (1, (width, y)),
    ]
