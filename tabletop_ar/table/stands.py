"""Units on the ground: how high each one's top is, and what it stands in."""

from collections.abc import Collection, Sequence

import numpy as np
import shapely

from tabletop_ar.table.ground import ground_of
from tabletop_ar.table.obstacles import SKIN, Body
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.table.ranges import Bases


class Stands(Bases):
    """Every unit must have a position."""

    def __init__(
        self, units: Sequence[Unit], terrain: Sequence[Terrain], reach: float | Floats = 0.0
    ) -> None:
        """`reach` is how far outside a piece of terrain `inset` still has to be right."""
        super().__init__(units)
        self.units = units
        self.ground = ground = ground_of(terrain)
        self.inset = ground.inset(np.column_stack([self.x, self.y]), self.error + reach)
        self.doubt: Floats = self.error[:, None] + ground.errors
        """How far each element of `inset` may be out."""
        self.exact = not (self.error.any() or ground.errors.any())

        level = other = ground.level(self.inset)
        if not self.exact:
            lower = ground.level(self.inset - self.doubt)
            other = np.where(lower < level, lower, ground.level(self.inset + self.doubt))
        self.slopes: list[tuple[int, int, Floats]] = []
        """A unit set below the top of a hill that holds it, the hill's layer, and which way is down."""
        for index, unit in enumerate(units):
            if unit.elevation is not None:
                level[index] = other[index] = unit.elevation
                self._note_slopes(index, unit.elevation)
        heights = np.array([unit.height for unit in units])
        self.top: Floats = level + heights
        self.other_top: Floats = other + heights
        """Differs from `top` where the unit may really be on the other side of a hill's edge."""

    def holding(self, kinds: Collection[str], lean: float = 0.0) -> Flags:
        """Which layers of these kinds (columns) hold each unit's centre.

        A `lean` of 1 takes in all that may, and -1 only those that are sure to.
        """
        columns = [layer for layer, kind in enumerate(self.ground.kinds.tolist()) if kind in kinds]
        held = (self.inset + lean * self.doubt if lean else self.inset) >= -SKIN
        return held.take(np.array(columns, np.intp), axis=1)

    def within(self, kinds: Collection[str], lean: float = 0.0) -> Flags:
        return np.asarray(self.holding(kinds, lean).any(axis=1))

    def pieces_holding(self, index: int, kinds: Collection[str]) -> list[Terrain]:
        """For each body of these kinds that the unit stands in, its nearest piece."""
        held = dict.fromkeys(self.ground.body_of[self.inset[index] >= -SKIN].tolist())
        bodies = (self.ground.bodies[body] for body in held)
        return [self.nearest_piece(index, body) for body in bodies if body.kind in kinds]

    def pieces_at_edge(self, index: int, kinds: Collection[str]) -> list[Terrain]:
        """Those that the unit's centre may be either inside or outside."""
        unsure = dict.fromkeys(self.ground.body_of[np.abs(self.inset[index]) < self.doubt[index]].tolist())
        bodies = (self.ground.bodies[body] for body in unsure)
        return [self.nearest_piece(index, body) for body in bodies if body.kind in kinds]

    def nearest_piece(self, index: int, body: Body) -> Terrain:
        if len(body.pieces) == 1:
            return body.pieces[0]
        centre = shapely.Point(self.x[index], self.y[index])
        return body.pieces[int(np.argmin(shapely.distance(body.shapes, centre)))]

    def _note_slopes(self, index: int, elevation: float) -> None:
        ground = self.ground
        above = (ground.kinds == "hill") & (self.inset[index] > 0) & (ground.tops > elevation + SKIN)
        centre = shapely.Point(self.x[index], self.y[index])
        for layer in np.flatnonzero(above).tolist():
            start, foot = shapely.get_coordinates(shapely.shortest_line(centre, ground.edges[layer]))
            self.slopes.append((index, layer, foot - start))
