"""Detachments on the table: one outline each, and which of them are too crowded to show model by model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import median

import numpy as np
import shapely

from tabletop_ar.game.wording.lines import FEWEST
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import DOTTED, Mark, Shape
from tabletop_ar.overlay.marks.context import MarkContext, at_height, corner_radius, ring_round
from tabletop_ar.overlay.palette import ORANGE
from tabletop_ar.table.detachments import Formation
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Floats, Point

_ROOM_FOR_NAMES = 44.0
"""Pixels between neighbours at which each has room for its own name."""
_LAPTOP_TABLE = (950.0, 590.0)
_MARGIN = 0.3
_SMOOTHING = 1.5
"""Inches. Bays in an outline that are narrower than twice this are filled in."""
_NECK = 0.2


class ModelGroup:
    """Two or more of a detachment's own models on the table, whatever the zoom and the selection."""

    def __init__(self, context: MarkContext, formation: Formation, units: tuple[Unit, ...]) -> None:
        """`units` includes the stragglers."""
        self.formation, self.units, self.ids = formation, units, tuple(unit.id for unit in units)
        stragglers = context.board.formations.stragglers
        self.body = tuple(unit for unit in units if unit.id not in stragglers) or units
        """The models within its outline."""
        self.spacing = _median_gap(tuple(unit.pose.at for unit in units if unit.pose))
        """The usual distance from a model's centre to its nearest neighbour's."""
        self.shared_statuses = frozenset.intersection(*(unit.status for unit in units))
        self.outline = outline_round(context, self.body)

    @property
    def shoulder_to_shoulder(self) -> bool:
        """Whether rings of the usual size round its models would overlap."""
        return self.spacing < 2 * (corner_radius(self.units[0]) + _MARGIN)


@dataclass(frozen=True, eq=False)
class DrawnFormation:
    """A detachment's models, as they are drawn at one zoom and with one selection."""

    group: ModelGroup
    closed: bool
    """At this zoom, its one label stands for its models' names."""
    selected: bool
    pointed_at: bool

    @property
    def formation(self) -> Formation:
        return self.group.formation

    @property
    def units(self) -> tuple[Unit, ...]:
        return self.group.units

    @property
    def body(self) -> tuple[Unit, ...]:
        return self.group.body

    @property
    def ids(self) -> tuple[str, ...]:
        return self.group.ids


def scale_of(context: MarkContext, focus: Focus) -> float:
    """The pixels to an inch that the marks are made for."""
    return focus.pixels_per_inch or float(np.divide(_LAPTOP_TABLE, context.board.size).min())


def drawn_formations(context: MarkContext, focus: Focus) -> list[DrawnFormation]:
    """Every detachment that has two or more of its own models on the table."""
    scale, selected = scale_of(context, focus), {*focus.selected}
    return [
        DrawnFormation(
            group,
            len(group.units) >= FEWEST and group.spacing * scale < _ROOM_FOR_NAMES,
            selected.issuperset(group.ids),
            focus.hovered in group.ids,
        )
        for group in context.once(_model_groups)
    ]


def _model_groups(context: MarkContext) -> list[ModelGroup]:
    formations, found = context.board.formations, []
    for formation in formations:
        units = tuple(context.units[u.id] for u in formation.placed if formations.of(u.id) is formation)
        if len(units) > 1:
            found.append(ModelGroup(context, formation, units))
    return found


def straggler_marks(context: MarkContext) -> Iterator[Mark]:
    """A ring round each model that is out of coherency, and a line to the nearest that is not."""
    pen = context.palette.pen(ORANGE, 1.8)
    for formation in context.board.formations:
        if not (lost := {unit.id for unit in formation.stragglers}):
            continue
        others = np.array([context.places[unit.id] for unit in formation.placed if unit.id not in lost])
        for key in sorted(lost):
            place = context.places[key]
            nearest = others[np.linalg.norm(others - place, axis=1).argmin()]
            yield Shape(np.array([place, nearest]), context.palette.pen(ORANGE, 1.6, DOTTED), closed=False)
            yield Shape(ring_round(context.units[key], place, _MARGIN + 0.15), pen, solid=True)


def outline_round(context: MarkContext, units: Sequence[Unit]) -> Floats:
    """One ring round some models, at their height."""
    bases = tuple((*unit.pose.at, corner_radius(unit)) for unit in units if unit.pose)
    return at_height(_outline(bases), median(context.places[unit.id][2] for unit in units))


@lru_cache(maxsize=256)
def _median_gap(centres: tuple[Point, ...]) -> float:
    apart = _distances(centres)
    np.fill_diagonal(apart, np.inf)
    return float(np.median(apart.min(axis=1)))


def _distances(centres: Sequence[Point]) -> Floats:
    points = np.array(centres)
    return np.asarray(np.linalg.norm(points[:, None] - points, axis=2))


@lru_cache(maxsize=256)
def _outline(bases: tuple[tuple[float, float, float], ...]) -> Floats:
    """One ring round bases, each given as x, y and radius, which are joined by the shortest necks."""
    centres = [(x, y) for x, y, _ in bases]
    parts = list(shapely.buffer(shapely.points(centres), [r + _MARGIN for *_, r in bases], quad_segs=5))
    apart, joined = _distances(centres), np.arange(len(bases)) == 0
    while not joined.all():
        one, other = divmod(int(np.where(joined[:, None] & ~joined, apart, np.inf).argmin()), len(bases))
        width = min(bases[one][2], bases[other][2]) + _MARGIN if apart[one, other] < 4 * _SMOOTHING else _NECK
        parts.append(shapely.LineString([centres[one], centres[other]]).buffer(width, quad_segs=3))
        joined[other] = True
    whole = shapely.union_all(parts).buffer(_SMOOTHING, quad_segs=5).buffer(-_SMOOTHING, quad_segs=5)
    largest = max(shapely.get_parts(whole), key=lambda part: part.area)
    return shapely.get_coordinates(largest.exterior.simplify(0.01))[:-1]
