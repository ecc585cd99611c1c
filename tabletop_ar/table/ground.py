"""The lie of the land: how high the ground is at a point, and what terrain holds it."""

from collections import deque
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike

from tabletop_ar.table.obstacles import SKIN, Body, join
from tabletop_ar.table.pieces import TERRAIN_KINDS, Terrain, Unit
from tabletop_ar.table.pose import Floats
from tabletop_ar.table.surface import Surface


class Ground:
    """Bodies of terrain, with their layers in one list. Get one from `ground_of`."""

    def __init__(self, bodies: Sequence[Body]) -> None:
        self.bodies = tuple(bodies)
        self.layers = tuple(layer for body in bodies for layer in body.layers)
        counts = np.array([len(body.layers) for body in bodies], np.intp)
        self.body_of = np.repeat(np.arange(len(bodies)), counts)
        self.outline_of = (np.cumsum(counts) - counts)[self.body_of]
        """For each layer, its body's lowest."""
        self.kinds = np.array([body.kind for body in bodies], np.str_)[self.body_of]
        self.solid = ~np.array([body.is_flat for body in bodies], bool)[self.body_of]
        self.bottoms = np.array([layer.bottom for layer in self.layers])
        self.tops = np.array([layer.top for layer in self.layers])
        self.errors = np.array([layer.error for layer in self.layers])
        self.shapes = np.array([layer.shape for layer in self.layers], object)
        self.edges = shapely.boundary(self.shapes)
        bounds = shapely.bounds(self.shapes).reshape(-1, 4)
        self.centres = (bounds[:, :2] + bounds[:, 2:]) / 2
        self.radii = shapely.hausdorff_distance(self.shapes, shapely.points(self.centres))

    def inset(self, points: ArrayLike, reach: ArrayLike = 0.0) -> Floats:
        """How far each point (row) is inside each layer (column); negative outside.

        Beyond `reach` and the layer's own error, it may be given as minus infinity.
        """
        at = np.asarray(points, float).reshape(-1, 2)
        apart = (at[:, :1] - self.centres[:, 0]) ** 2 + (at[:, 1:] - self.centres[:, 1]) ** 2
        within = self.radii + self.errors + SKIN + np.asarray(reach).reshape(-1, 1)
        point, layer = np.nonzero(apart <= within**2)
        places = shapely.points(at[point])
        distance = shapely.distance(self.edges[layer], places)
        inset = np.full(apart.shape, -np.inf)
        inset[point, layer] = np.where(shapely.intersects(self.shapes[layer], places), distance, -distance)
        return inset

    def level(self, inset: Floats) -> Floats:
        """The top of the highest hill that holds each row of `inset`."""
        hills = self.kinds == "hill"
        heights: Floats = np.where(inset[:, hills] >= -SKIN, self.tops[hills], 0.0).max(axis=1, initial=0.0)
        return heights

    def under(self, piece: Unit | Terrain) -> float:
        """The height of the ground that a piece stands on. A hill is measured from the table."""
        if isinstance(piece, Terrain) and piece.kind == "hill":
            return 0.0
        if piece.elevation is not None:
            return piece.elevation
        centre = piece.centre if isinstance(piece, Terrain) else piece.pose and piece.pose.at
        return float(self.level(self.inset(centre))[0]) if centre else 0.0


# Terrain seldom changes between boards. A few are kept because each side may know a different table.
_recent: deque[tuple[tuple[Terrain, ...], Ground]] = deque(maxlen=6)


def ground_of(terrain: Sequence[Terrain]) -> Ground:
    pieces = tuple(terrain)
    for known, ground in reversed(tuple(_recent)):
        if known == pieces:
            return ground
    placed = [piece for piece in pieces if len(piece.footprint)]
    hills = [piece for piece in placed if piece.kind == "hill"]
    bodies = join(hills, [hill.height for hill in hills])
    bare = Ground(bodies)
    for kind in TERRAIN_KINDS:
        if kind != "hill":
            alike = [piece for piece in placed if piece.kind == kind]
            bodies += join(alike, [bare.under(piece) + piece.height for piece in alike])
    ground = Ground(bodies)
    _recent.append((pieces, ground))
    return ground


_surfaces: deque[tuple[tuple[Terrain, ...], Surface]] = deque(maxlen=6)


def surface_of(terrain: Sequence[Terrain]) -> Surface:
    """The ground that the hills among these pieces make. Cached, so it may be asked for every frame."""
    hills = tuple(piece for piece in terrain if piece.kind == "hill")
    for known, surface in reversed(tuple(_surfaces)):
        if known == hills:
            return surface
    surface = Surface(hills)
    _surfaces.append((hills, surface))
    return surface


def ground_under(terrain: Sequence[Terrain], piece: Unit | Terrain) -> float:
    return ground_of(terrain).under(piece)
