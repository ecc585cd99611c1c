"""Terrain as solid shapes, with touching pieces of a kind joined into one body."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from propcache.api import cached_property
from shapely.geometry.base import BaseGeometry

from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Flags, Floats, Indices, Point

TOUCHING = 0.1
"""Pieces this close are one: two that really touch may each be measured 0.05 in astray."""
SKIN = 1e-6
"""Pared off every obstacle, so that a line exactly along an edge is clear however the table is turned."""
BEDROCK = -1e6
"""The bottom of whatever has nothing under it."""


@dataclass(frozen=True)
class Rise:
    """One rise in the ground, from `foot` at its outline to `top` at `run` inches in."""

    shape: BaseGeometry
    foot: float
    top: float
    run: float
    """Nought for sheer sides."""

    @cached_property
    def edge(self) -> BaseGeometry:
        return self.shape.boundary

    @cached_property
    def sides(self) -> tuple[Floats, Indices, Floats, Floats, Flags]:
        """Each edge's start, next edge, direction and length, and whether it starts at a concave corner."""
        corners, joined = _rim(self.shape)
        edges = np.flatnonzero(joined)
        steps = corners[edges + 1] - corners[edges]
        lengths = np.hypot(*steps.T)
        steps /= np.maximum(lengths, 1e-15)[:, None]
        following, firsts = np.arange(len(edges)) + 1, np.flatnonzero(np.diff(edges, prepend=-2) > 1)
        following[firsts - 1] = np.roll(firsts, 1)
        bay = np.zeros(len(edges), bool)
        bay[following] = steps[:, 0] * steps[following, 1] < steps[:, 1] * steps[following, 0]
        return corners[edges], following, steps, lengths, bay

    @cached_property
    def largest_circle(self) -> tuple[float, float, float]:
        """The centre, x and y, and the radius of the largest circle inside its outline."""
        radius = shapely.maximum_inscribed_circle(
            shapely.MultiPolygon(list(shapely.get_parts(self.shape))), 0.05
        )
        return radius.coords[0][0], radius.coords[0][1], radius.length

    @property
    def steepness(self) -> float:
        """Inches up for each inch in, on a sloped side."""
        return (self.top - self.foot) / self.run


@dataclass(frozen=True)
class Layer:
    """A slice of a body between two heights. Level slices never overlap, so lengths inside them add up."""

    shape: BaseGeometry
    bottom: float
    top: float
    error: float
    slope: Rise | None = None
    """If given, only what lies under this sloped surface is solid."""

    @cached_property
    def rim(self) -> tuple[Floats, Flags]:
        """Corners with the inside on their left, and for each but the last whether an edge joins the next."""
        return _rim(self.shape)


@dataclass(frozen=True)
class Seam:
    """What fills the crack between a piece and a touching neighbour that is not part of its body."""

    shape: BaseGeometry
    top: float
    neighbour: Terrain


@dataclass(frozen=True)
class Solid:
    """One piece as an upright prism."""

    piece: Terrain
    shape: BaseGeometry
    top: float
    """Above the table."""
    seams: tuple[Seam, ...] = ()


@dataclass(frozen=True)
class Body:
    """Touching pieces of one kind, which sight lines treat as one."""

    pieces: tuple[Terrain, ...]
    shapes: tuple[BaseGeometry, ...]
    tops: tuple[float, ...]
    """Of each piece, above the table."""
    layers: tuple[Layer, ...]
    """From the lowest, which has the outline of the whole."""
    seams: tuple[Seam, ...] = ()

    @property
    def kind(self) -> str:
        return self.pieces[0].kind

    @property
    def own_kind(self) -> str:
        return self.pieces[0].own_kind

    @property
    def shape(self) -> BaseGeometry:
        return self.layers[0].shape

    def piece_nearest(self, place: Point) -> Terrain:
        if len(self.pieces) == 1:
            return self.pieces[0]
        return self.pieces[int(np.argmin(shapely.distance(self.shapes, shapely.Point(place))))]

    @property
    def is_flat(self) -> bool:
        """Whether it has no height, like a road, so that no line crosses it."""
        return all(piece.height <= 0 for piece in self.pieces)


def shape_of(piece: Terrain) -> BaseGeometry:
    """A piece's outline as a polygon. One that crosses itself is mended; one with no area gets a little."""
    if len(piece.footprint) >= 3:
        shape = shapely.make_valid(shapely.Polygon(piece.footprint), method="structure", keep_collapsed=False)
        if shape.area > SKIN:
            return shape
    return shapely.MultiPoint(piece.footprint).convex_hull.buffer(TOUCHING / 2, quad_segs=2)


def touching_pairs(solids: Sequence[Solid]) -> list[tuple[int, int]]:
    """The positions of each two solids that touch, the earlier first."""
    if len(solids) < 2:
        return []
    shapes = [solid.shape for solid in solids]
    near = shapely.STRtree(shapes).query(shapes, predicate="dwithin", distance=TOUCHING - SKIN)
    return [(one, other) for one, other in near[:, near[0] < near[1]].T.tolist()]


def join(solids: Sequence[Solid]) -> list[Body]:
    """Join solids of one kind into bodies, wherever they touch."""
    parts = [(index, part.shape, part.top) for index, one in enumerate(solids) for part in _parts(one)]
    group = list(range(len(solids)))
    for one, other in touching_pairs(solids):
        group = [group[one] if label == group[other] else label for label in group]
        top = min(solids[one].top, solids[other].top)
        parts += [(one, filler, top) for filler in gap_fillers(solids[one].shape, solids[other].shape)]

    bodies = []
    for label in dict.fromkeys(group):
        members = [solid for solid, own in zip(solids, group, strict=True) if own == label]
        prisms = [(shape, top) for index, shape, top in parts if group[index] == label]
        levels = sorted({top for _, top in prisms})
        error = max(member.piece.error for member in members)
        layers = tuple(
            Layer(shapely.union_all([shape for shape, top in prisms if top >= level]), below, level, error)
            for below, level in zip([BEDROCK, *levels], levels, strict=False)
        )
        pieces, shapes, tops = zip(*((one.piece, one.shape, one.top) for one in members), strict=True)
        bodies.append(Body(pieces, shapes, tops, layers, tuple(s for one in members for s in one.seams)))
    return bodies


def gap_fillers(one: BaseGeometry, other: BaseGeometry) -> list[BaseGeometry]:
    """Shapes that fill the gap where two pieces meet, without standing proud of their faces."""
    if one.covers(other) or other.covers(one):
        return []
    reaches = shapely.buffer(np.array([one, other]), TOUCHING, join_style="mitre", mitre_limit=2)
    fillers = []
    for zone in shapely.get_parts(reaches[0].intersection(reaches[1])):
        ends = shapely.GeometryCollection([one.intersection(zone), other.intersection(zone)])
        fillers += [part for part in shapely.get_parts(ends.convex_hull.intersection(zone)) if part.area > 0]
    return fillers


def _parts(solid: Solid) -> tuple[Solid | Seam, ...]:
    return (solid, *solid.seams)


def _rim(shape: BaseGeometry) -> tuple[Floats, Flags]:
    # Joining pieces leaves needless corners along straight edges.
    plain = shape.simplify(SKIN / 100)
    pared = shapely.orient_polygons(plain.buffer(-SKIN, join_style="mitre", mitre_limit=1e3))
    corners, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(pared)), return_index=True)
    return corners, ring[:-1] == ring[1:]
