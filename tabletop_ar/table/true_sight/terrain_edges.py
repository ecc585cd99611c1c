"""The edges of some terrain as seen from each eye, and where directions cross them."""

from weakref import WeakKeyDictionary

import numpy as np
import shapely

from tabletop_ar.table.ground import Ground
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.stands import Stands
from tabletop_ar.table.true_sight.directions import Looks, Screens, runs, within_angles, wrapped

_CELL, _MOST_CELLS_ALONG = 0.1, 250
"""A slope's inset is kept on a grid of this many inches. Between its points it is all but linear."""
_insets: WeakKeyDictionary[Ground, dict[int, tuple[Floats, Floats, float]]] = WeakKeyDictionary()


class TerrainEdges:
    """The outlines of the ground's layers, each as one eye sees it."""

    def __init__(self, stands: Stands, eyes: Indices, layers: Indices, tops: Floats) -> None:
        """`eyes` and `layers` go in pairs. `tops` has every unit's eye level."""
        ground, (used, which) = stands.ground, np.unique(layers, return_inverse=True)
        rims = [ground.layers[layer].rim for layer in used]
        counts = np.array([len(points) for points, _ in rims], np.intp)
        corner_x, corner_y = np.concatenate([np.empty((0, 2)), *(points for points, _ in rims)]).T
        joined = np.concatenate(
            [np.empty(0, bool), *(np.append(joins, False)[: len(at)] for at, joins in rims)]
        )
        corners = runs((np.cumsum(counts) - counts)[which], counts[which])
        eye, edges = eyes.repeat(counts[which]), np.flatnonzero(joined[corners])
        x, y = corner_x[corners] - stands.x[eye], corner_y[corners] - stands.y[eye]
        angles = np.arctan2(y, x)
        # From here on each array has an element for each edge.
        self._eye, self._layer = eye[edges], layers.repeat(counts[which])[edges]
        self._step_x, self._step_y = np.diff(x)[edges], np.diff(y)[edges]
        turns, angles, x, y = wrapped(np.diff(angles)[edges]), angles[edges], x[edges], y[edges]
        self._offset, distances = x * self._step_y - y * self._step_x, np.sqrt(x * x + y * y)
        previous, following = np.arange(len(edges)) - 1, np.arange(len(edges)) + 1
        firsts = np.flatnonzero(np.diff(edges, prepend=-2) > 1)
        lasts = np.append(firsts[1:], len(edges))[: len(firsts)] - 1
        previous[firsts], following[lasts] = lasts, firsts
        self._start, self._width = np.where(turns > 0, angles, angles[following]), np.abs(turns)

        ends = np.flatnonzero((turns > 0) != (turns[previous] > 0))
        layer = self._layer[ends]
        self.ends = (self._eye[ends], angles[ends], distances[ends], ground.errors[layer], layer)
        """Where an outline ends to left or right: the eye, angle, distance, error and layer."""

        # Following each outline round gives the angles that it covers: a full turn if the eye is inside.
        swept, eye, layer = np.cumsum(turns) - turns, self._eye[firsts], self._layer[firsts]
        least, most = np.minimum.reduceat(swept, firsts), np.maximum.reduceat(swept, firsts)
        far, rise = np.maximum.reduceat(distances, firsts), ground.tops[layer] - tops[eye]
        tall = (np.abs(np.add.reduceat(turns, firsts)) < 1) & (rise >= 0) & ~ground.sloped[layer]
        columns = (angles[firsts] + least - swept[firsts], most - least, far, far, rise, ground.errors[layer])
        self.screens = Screens(eye[tall], layer[tall], *(column[tall] for column in columns))
        """The level outlines that rise above their eye. Their nearest parts do not matter."""

    def __len__(self) -> int:
        return len(self._eye)

    def crossings(self, looks: Looks) -> tuple[Indices, Indices, Floats, Flags]:
        """Every crossing, however far: its direction, layer and distance, and whether it is a way out."""
        edge, look = within_angles(looks.key, self._eye, self._start, self._width)
        offset = self._offset[edge]
        slant = looks.along_x[look] * self._step_y[edge] - looks.along_y[look] * self._step_x[edge]
        return look, self._layer[edge], (np.abs(offset) + 1e-12) / (np.abs(slant) + 1e-12), offset > 0

    def passages(self, looks: Looks) -> tuple[Indices, Indices, Floats, Floats]:
        """Each stretch inside a layer, short of the target: its direction, layer, start and end."""
        look, layer, distance, way_out = self.crossings(looks)
        group = look * (layer.max(initial=0) + 1) + layer
        order = np.argsort(group + distance / (distance + 100))
        group, distance = group[order], distance[order]
        last = np.flatnonzero(way_out[order])
        start = np.where((last > 0) & (group[last - 1] == group[last]), distance[last - 1], 0.0)
        look, layer = look[order[last]], layer[order[last]]
        end = np.minimum(distance[last], looks.reach[look])
        real = np.flatnonzero(start < end)
        return look[real], layer[real], start[real], end[real]


def tops_at(ground: Ground, layers: Indices, x: Floats, y: Floats) -> Floats:
    """The height of each layer's top at places inside it. `x` and `y` have a row for each of `layers`."""
    tops = np.broadcast_to(ground.tops[layers].reshape(-1, *[1] * (x.ndim - 1)), x.shape).copy()
    for layer in np.unique(layers[ground.sloped[layers]]).tolist():
        if slope := ground.layers[layer].slope:
            rows = np.flatnonzero(layers == layer)
            inset = _inset_at(ground, layer, x[rows], y[rows])
            tops[rows] = slope.foot + inset.clip(0.0, slope.run) * slope.steepness
    return tops


def _inset_at(ground: Ground, layer: int, x: Floats, y: Floats) -> Floats:
    """How far places are inside the outline of a layer's slope."""
    known = _insets.setdefault(ground, {})
    if layer not in known and (slope := ground.layers[layer].slope):
        low, high = np.reshape(ground.shapes[layer].bounds, (2, 2))
        cell = max(_CELL, float((high - low).max()) / _MOST_CELLS_ALONG)
        xs, ys = np.meshgrid(*(np.arange(a, b + 2 * cell, cell) for a, b in zip(low, high, strict=True)))
        distances = shapely.distance(slope.edge.simplify(cell / 20), shapely.points(xs, ys))
        known[layer] = (np.where(shapely.contains_xy(slope.shape, xs, ys), distances, -distances), low, cell)
    grid, low, cell = known[layer]
    rows, columns = grid.shape
    u, v = ((x - low[0]) / cell).clip(0, columns - 1.001), ((y - low[1]) / cell).clip(0, rows - 1.001)
    column, row = u.astype(np.intp), v.astype(np.intp)
    at, u, v = row * columns + column, u - column, v - row
    near, far = grid.take(at), grid.take(at + columns)
    near, far = near + (grid.take(at + 1) - near) * u, far + (grid.take(at + columns + 1) - far) * u
    return np.asarray(near + (far - near) * v)
