"""Terrain as solid shapes, with touching pieces of a kind joined into one body."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from propcache.api import cached_property
from shapely.geometry.base import BaseGeometry

from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Flags, Floats

TOUCHING = 0.1
"""Pieces this close are one: two that really touch may each be measured 0.05 in astray."""
SKIN = 1e-6
"""Pared off every obstacle, so that a line exactly along an edge is clear however the table is turned."""
_BEDROCK = -1e6


@dataclass(frozen=True)
class Layer:
    """A level slice of a body. Slices never overlap, so the lengths of line inside them add up."""

    shape: BaseGeometry
    bottom: float
    top: float
    error: float

    @cached_property
    def rim(self) -> tuple[Floats, Flags]:
        """Corners with the inside on their left, and for each but the last whether an edge joins the next."""
        # Joining pieces leaves needless corners along straight edges.
        plain = self.shape.simplify(SKIN / 100)
        pared = shapely.orient_polygons(plain.buffer(-SKIN, join_style="mitre", mitre_limit=1e3))
        corners, ring = shapely.get_coordinates(
            shapely.get_rings(shapely.get_parts(pared)), return_index=True
        )
        return corners, ring[:-1] == ring[1:]


@dataclass(frozen=True)
class Body:
    pieces: tuple[Terrain, ...]
    shapes: tuple[BaseGeometry, ...]
    tops: tuple[float, ...]
    """Of each piece, above the table."""
    layers: tuple[Layer, ...]
    """From the lowest, which has the outline of the whole."""

    @property
    def kind(self) -> str:
        return self.pieces[0].kind

    @property
    def shape(self) -> BaseGeometry:
        return self.layers[0].shape

    @property
    def is_flat(self) -> bool:
        return all(piece.height <= 0 for piece in self.pieces)


def shape_of(piece: Terrain) -> BaseGeometry:
    """An outline that crosses itself is mended, and one with no area is given a little."""
    if len(piece.footprint) >= 3:
        shape = shapely.make_valid(shapely.Polygon(piece.footprint), method="structure", keep_collapsed=False)
        if shape.area > SKIN:
            return shape
    return shapely.MultiPoint(piece.footprint).convex_hull.buffer(TOUCHING / 2, quad_segs=2)


def join(pieces: Sequence[Terrain], tops: Sequence[float]) -> list[Body]:
    """The bodies that pieces of one kind make."""
    if not pieces:
        return []
    shapes = [shape_of(piece) for piece in pieces]
    parts = list(zip(range(len(shapes)), shapes, tops, strict=True))
    group = list(range(len(shapes)))
    near = shapely.STRtree(shapes).query(shapes, predicate="dwithin", distance=TOUCHING - SKIN)
    for one, other in near[:, near[0] < near[1]].T.tolist():
        group = [group[one] if label == group[other] else label for label in group]
        parts += [(one, seam, min(tops[one], tops[other])) for seam in _seams(shapes[one], shapes[other])]

    bodies = []
    for label in dict.fromkeys(group):
        members = [index for index, own in enumerate(group) if own == label]
        solids = [(shape, top) for index, shape, top in parts if group[index] == label]
        levels = sorted({tops[index] for index in members})
        error = max(pieces[index].error for index in members)
        layers = tuple(
            Layer(shapely.union_all([shape for shape, top in solids if top >= level]), below, level, error)
            for below, level in zip([_BEDROCK, *levels], levels, strict=False)
        )
        own_pieces, own_shapes, own_tops = zip(
            *((pieces[i], shapes[i], tops[i]) for i in members), strict=True
        )
        bodies.append(Body(own_pieces, own_shapes, own_tops, layers))
    return bodies


def _seams(one: BaseGeometry, other: BaseGeometry) -> list[BaseGeometry]:
    """What fills the gap where two pieces meet, without standing proud of their faces."""
    if one.covers(other) or other.covers(one):
        return []
    reaches = shapely.buffer(np.array([one, other]), TOUCHING, join_style="mitre", mitre_limit=2)
    seams = []
    for zone in shapely.get_parts(reaches[0].intersection(reaches[1])):
        ends = shapely.GeometryCollection([one.intersection(zone), other.intersection(zone)])
        seams += [part for part in shapely.get_parts(ends.convex_hull.intersection(zone)) if part.area > 0]
    return seams
