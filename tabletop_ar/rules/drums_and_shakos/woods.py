"""How each base lies against a wood, and which of its edges the base touches."""

from collections.abc import Mapping

import numpy as np
import shapely

from tabletop_ar.table.pose import Floats, Indices
from tabletop_ar.table.ranges import SLACK, core_of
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
    """Each unit's place against its nearest wood. Every array has an element, or a row, for each unit."""

    def __init__(self, stands: Stands, tolerance: float, called: Mapping[int, int]) -> None:
        """`called` holds the referee's own classes, by unit."""
        self.stands, self._tolerance, ground = stands, tolerance, stands.ground
        count = len(stands.x)
        self.body = np.full(count, NO_WOOD)
        self.margin = np.full(count, -np.inf)
        """From the base's rim to the wood's edge; negative where the base overhangs it."""
        self._clear = np.full(count, np.inf)
        self.doubt = np.zeros(count)
        self._edges = np.zeros((count, 1, 5))
        """For each touched edge: its outward normal, its distance, and how far it runs to right and left."""
        outlines = np.unique(ground.outline_of[ground.kinds == "woods"])
        if len(outlines):
            # Of two woods equally near, the one listed first: rounding must not choose.
            insets = stands.inset[:, outlines]
            nearest = outlines[(insets >= insets.max(axis=1, keepdims=True) - SLACK).argmax(axis=1)]
            inset = stands.inset[np.arange(count), nearest]
            if len(units := np.flatnonzero(np.isfinite(inset))):
                self._measure(units, nearest[units], inset[units])
            if len(units := np.flatnonzero(self._clear <= NEARBY)):
                self._find_edges(units, nearest[units])
        self.body[self._clear > NEARBY] = NO_WOOD
        self.called = {unit: place for unit, place in called.items() if self.body[unit] != NO_WOOD}

    def places(self, lean: float = 0.0) -> Indices:
        """Each unit's place, such as `EDGE`. `lean` puts every base deeper by that share of its error."""
        margin, tolerance = self.margin + lean * self.doubt, self._tolerance + SLACK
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
        run = (distance + self._tolerance + SLACK + nudged * self.doubt[units]) / outward
        run -= self.stands.rim(units, along_x, along_y)
        bend = _ROUND_A_BEND * 2 * (self.stands.radius + self.stands.half_width)[units]
        run = np.where((aside >= right - SLACK) & (aside <= left + SLACK), run, np.minimum(run, bend))
        return np.asarray((run * leaving).max(axis=0, initial=0.0))

    def _measure(self, units: Indices, layers: Indices, inset: Floats) -> None:
        stands, ground = self.stands, self.stands.ground
        self.body[units] = ground.body_of[layers]
        self.doubt[units] = stands.doubt[units, layers]
        self.margin[units] = inset - stands.radius[units]
        self._clear[units] = -inset - stands.radius[units]
        square, layers = units[~stands.round[units]], layers[~stands.round[units]]
        if len(square):
            bases = np.array([core_of(stands.units[unit])[0] for unit in square])
            woods, overhang = ground.shapes[layers], np.zeros(len(square))
            corners, owner = shapely.get_coordinates(bases, return_index=True)
            np.maximum.at(overhang, owner, shapely.distance(shapely.points(corners), woods[owner]))
            self.margin[square] = np.where(
                overhang > 0, -overhang, shapely.distance(bases, ground.edges[layers])
            )
            self._clear[square] = shapely.distance(bases, woods)

    def _find_edges(self, units: Indices, layers: Indices) -> None:
        """The edges within the tolerance of each base, or failing that the nearest."""
        stands = self.stands
        woods, wood_of = np.unique(layers, return_inverse=True)
        rims = [stands.ground.layers[layer].rim for layer in woods.tolist()]
        # One row of edges for each wood, filled out with edges that are nowhere.
        edges = np.full((len(rims), max(len(corners) for corners, _ in rims) + 1, 4), np.nan)
        for row, (corners, joined) in zip(edges, rims, strict=True):
            row[: joined.sum()] = np.hstack([corners[:-1], corners[1:] - corners[:-1]])[joined]
        x, y, run_x, run_y = edges[wood_of].transpose(2, 0, 1)
        x, y, length = x - stands.x[units, None], y - stands.y[units, None], np.hypot(run_x, run_y)
        along_x, along_y = run_x / length, run_y / length
        distance, right = x * along_y - y * along_x, x * along_x + y * along_y
        reach = stands.extent(units[:, None], along_y, -along_x)
        gap = np.hypot(distance, np.clip(0.0, right, right + length)) - reach
        touched = gap <= np.maximum(np.fmin.reduce(gap, axis=1, keepdims=True), self._tolerance) + SLACK
        unit, edge = np.nonzero(touched)
        slot = touched.cumsum(axis=1)[unit, edge] - 1
        self._edges = np.zeros((len(stands.x), slot.max(initial=0) + 1, 5))
        self._edges[units[unit], slot] = np.stack([along_y, -along_x, distance, right, right + length], -1)[
            touched
        ]
