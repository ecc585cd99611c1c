"""All the terrain on a table as arrays of layers: which hold a point, and how high the ground is there."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import shapely
from numpy.typing import ArrayLike

from tabletop_ar.table.bodies import bodies_of
from tabletop_ar.table.obstacles import SKIN, Body
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.table.sight_rulings import SightRulings, rulings_of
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
        self.sloped = np.array([layer.slope is not None for layer in self.layers], bool)
        self.errors = np.array([layer.error for layer in self.layers])
        self.shapes = np.array([layer.shape for layer in self.layers], object)
        self.edges = shapely.boundary(self.shapes)
        bounds = shapely.bounds(self.shapes).reshape(-1, 4)
        self.centres = (bounds[:, :2] + bounds[:, 2:]) / 2
        self.radii = shapely.hausdorff_distance(self.shapes, shapely.points(self.centres))
        self._under_terrain: dict[Point | None, float] = {}  # every drawing asks again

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
        """The height of the ground, as `Surface` gives it, at each row of `inset`."""
        return np.asarray(self.hill_heights(inset).max(axis=1, initial=0.0))

    def hill_heights(self, inset: Floats) -> Floats:
        """The height of each hill's layer (column) at each row of `inset`. Hills' layers come first."""
        hills = np.count_nonzero(self.kinds == "hill")
        heights = np.tile(self.tops[:hills], (len(inset), 1))
        for index, layer in enumerate(self.layers[:hills]):
            if slope := layer.slope:
                heights[:, index] = slope.foot + inset[:, index].clip(0.0, slope.run) * slope.steepness
        return np.where(inset[:, :hills] >= -SKIN, heights, 0.0)

    def under(self, piece: Unit | Terrain) -> float:
        """The height of the ground that a piece stands on. A hill is measured from the table."""
        if isinstance(piece, Terrain) and piece.kind == "hill":
            return 0.0
        if piece.elevation is not None:
            return piece.elevation
        if not isinstance(piece, Terrain):
            return self._level_at(piece.pose.at if piece.pose else None)
        if (centre := piece.centre) not in self._under_terrain:
            self._under_terrain[centre] = self._level_at(centre)
        return self._under_terrain[centre]

    def _level_at(self, point: Point | None) -> float:
        return float(self.level(self.inset(point))[0]) if point else 0.0


# Terrain seldom changes between boards. A few are kept because each side may know a different table.
_grounds: deque[tuple[tuple[tuple[Terrain, ...], SightRulings], Ground]] = deque(maxlen=6)
_surfaces: deque[tuple[tuple[Terrain, ...], Surface]] = deque(maxlen=6)
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


def ground_of(terrain: Sequence[Terrain]) -> Ground:
    """The bodies that these pieces make, under their game's sight rulings. Cached."""
    pieces, rulings = tuple(terrain), rulings_of(terrain)
    return _cached(
        _grounds, (pieces, rulings), lambda: Ground(bodies_of(pieces, surface_of(pieces), rulings))
    )


def surface_of(terrain: Sequence[Terrain]) -> Surface:
    """The ground that the hills among these pieces make. Cached, so it may be asked for every frame."""
    hills = tuple(piece for piece in terrain if piece.kind == "hill")
    return _cached(_surfaces, hills, lambda: Surface(hills))


def ground_under(terrain: Sequence[Terrain], piece: Unit | Terrain) -> float:
    """The height of the ground that a piece stands on."""
    return ground_of(terrain).under(piece)


def _cached(recent: deque[tuple[_Key, _Value]], key: _Key, make: Callable[[], _Value]) -> _Value:
    """Pieces hold dictionaries and cannot be hashed, so keys are compared."""
    for known, value in reversed(tuple(recent)):
        if known == key:
            return value
    recent.append((key, value := make()))
    return value
