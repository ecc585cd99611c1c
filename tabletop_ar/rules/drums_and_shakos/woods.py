"""How each base lies against a wood, and which of its edges the base touches."""

from collections.abc import Mapping

import numpy as np
import shapely

from tabletop_ar.table.pose import Floats, Indices
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.stands import Stands

OUTSIDE, PARTLY, EDGE, DEEP = range(4)
PLACES = ("outside", "partly-in", "inside-edge", "deep-inside")
WORDS = ("outside", "partly in", "at the inside edge of", "deep inside")
NEARBY = 1.0
"""A base further than this from every wood cannot be ruled to be in one."""
NO_WOOD = -1

_ROUND_A_BEND = 2.0
"""Base widths. A curve is drawn as short straight edges; this clears them on a wood 12 in across."""


class Woods:
    """Every array has an element, or a row, for each unit."""

    def __init__(self, stands: Stands, tolerance: float, called: Mapping[int, int]) -> None:
        """`called` holds the referee's own classes, by unit."""
        self.stands, self._tolerance, ground = stands, tolerance, stands.ground
        count = len(stands.x)
        self.body = np.full(count, NO_WOOD)
        self.margin = np.full(count, -np.inf)
        """From the base's rim to the wood's edge; negative where the base overhangs it."""
        self._clear = np.full(count, np.inf)
        self._doubt = np.zeros(count)
        self._edges = np.zeros((count, 1, 5))
        """For each touched edge: its outward normal, its distance, and how far it runs to right and left."""
        outlines = np.unique(ground.outline_of[ground.kinds == "woods"])
        if len(outlines):
            nearest = outlines[stands.inset[:, outlines].argmax(axis=1)]
            inset = stands.inset[np.arange(count), nearest]
            for layer in outlines.tolist():
                if len(units := np.flatnonzero((nearest == layer) & np.isfinite(inset))):
                    self._measure(units, layer, inset[units])
        self.body[self._clear > NEARBY] = NO_WOOD
        self.called = {unit: place for unit, place in called.items() if self.body[unit] != NO_WOOD}

    def places(self, lean: float = 0.0) -> Indices:
        """With `lean`, every base is put deeper in by that share of its error."""
        margin, tolerance = self.margin + lean * self._doubt, self._tolerance + SLACK
        places = np.where(self._clear <= SLACK, PARTLY, OUTSIDE)
        places[margin >= -tolerance] = EDGE
        places[margin > tolerance] = DEEP
        places[list(self.called)] = list(self.called.values())
        return places

    def way_out(self, units: Indices, along_x: Floats, along_y: Floats, nudged: bool) -> Floats:
        """How much of its own wood a line may cross from a rim, and still leave by a touched edge."""
        out_x, out_y, distance, right, left = self._edges[units].transpose(2, 1, 0)
        outward = along_x * out_x + along_y * out_y
        leaving, outward = outward > SLACK, np.maximum(outward, SLACK)
        aside = (along_y * out_x - along_x * out_y) * distance / outward
        # An edge is seldom dead straight, so the line has the same leeway as the base.
        run = (distance + self._tolerance + SLACK + nudged * self._doubt[units]) / outward
        run -= self.stands.rim(units, along_x, along_y)
        bend = _ROUND_A_BEND * 2 * (self.stands.radius + self.stands.half_width)[units]
        run = np.where((aside >= right - SLACK) & (aside <= left + SLACK), run, np.minimum(run, bend))
        return np.asarray((run * leaving).max(axis=0, initial=0.0))

    def _measure(self, units: Indices, layer: int, inset: Floats) -> None:
        stands, ground = self.stands, self.stands.ground
        self.body[units] = ground.body_of[layer]
        self._doubt[units] = stands.doubt[units, layer]
        self.margin[units] = inset - stands.radius[units]
        self._clear[units] = -inset - stands.radius[units]
        if len(square := units[~stands.round[units]]):
            corners = np.stack(stands.corners(square), axis=-1).swapaxes(0, 1)
            bases, wood = shapely.polygons(corners), ground.shapes[layer]
            overhang = shapely.distance(shapely.points(corners), wood).max(axis=1)
            self.margin[square] = np.where(
                overhang > 0, -overhang, shapely.distance(bases, ground.edges[layer])
            )
            self._clear[square] = shapely.distance(bases, wood)
        self._find_edges(units, layer)

    def _find_edges(self, units: Indices, layer: int) -> None:
        """The edges within the tolerance of each base, or failing that the nearest."""
        stands = self.stands
        corners, joined = stands.ground.layers[layer].rim
        start, run = corners[:-1][joined], np.diff(corners, axis=0)[joined]
        if not len(run):
            return
        length = np.hypot(*run.T)
        along_x, along_y = run.T / length
        x, y = start[:, 0] - stands.x[units, None], start[:, 1] - stands.y[units, None]
        distance, right = x * along_y - y * along_x, x * along_x + y * along_y
        cos, sin = stands.cos[units, None], stands.sin[units, None]
        reach = stands.half_depth[units, None] * np.abs(along_y * cos - along_x * sin)
        reach += stands.half_width[units, None] * np.abs(along_y * sin + along_x * cos)
        gap = np.hypot(distance, np.clip(0.0, right, right + length)) - reach - stands.radius[units, None]
        touched = gap <= np.maximum(gap.min(axis=1, keepdims=True), self._tolerance) + SLACK
        unit, edge = np.nonzero(touched)
        slot = touched.cumsum(axis=1)[unit, edge] - 1
        if (short := slot.max() + 1 - self._edges.shape[1]) > 0:
            self._edges = np.pad(self._edges, ((0, 0), (0, short), (0, 0)))
        self._edges[units[unit], slot] = np.column_stack(
            [along_y[edge], -along_x[edge], distance[touched], right[touched], (right + length)[touched]]
        )
