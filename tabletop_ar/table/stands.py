"""Units on the ground: how high each one's top is, and what it stands in."""

from collections.abc import Collection, Sequence

import numpy as np
import shapely

from tabletop_ar.table.ground import ground_of
from tabletop_ar.table.obstacles import SKIN, Body
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.ranges import SLACK, Bases, core_of
from tabletop_ar.table.sight_rulings import rulings_of


class Stands(Bases):
    """Units among terrain, as arrays with an element or a row for each. Every unit must have a position."""

    def __init__(
        self,
        units: Sequence[Unit],
        terrain: Sequence[Terrain],
        reach: float | Floats = 0.0,
        own_kinds: Collection[str] = (),
    ) -> None:
        """`reach` is how far outside a piece of terrain `inset` still has to be right.

        The kinds in `own_kinds` are asked about by their own names. Any other counts as its stock kind.
        """
        super().__init__(units)
        self.units = units
        self.ground = ground = ground_of(terrain)
        self.rulings = rulings_of(terrain)
        self.body_kinds = [b.own_kind if b.own_kind in own_kinds else b.kind for b in ground.bodies]
        self.kinds = np.array(self.body_kinds, np.str_)[ground.body_of]
        """For each layer, the name that its kind is asked about by."""
        self.stock_kinds = dict(zip(self.body_kinds, (body.kind for body in ground.bodies), strict=True))
        """For each of those names, the stock kind that it is like."""
        self.inset = ground.inset(np.column_stack([self.x, self.y]), self.error + reach)
        """How far each unit's centre (row) is inside each layer (column); negative if it is not in it."""
        self.doubt: Floats = self.error[:, None] + ground.errors
        """How far each element of `inset` may be out."""
        self.exact = not (self.error.any() or ground.errors.any())

        on_ground = ground.level(self.inset)
        other, self.height_error = self._other_levels(on_ground)
        """How far each unit's height may be out, because it stands on a slope."""
        level = on_ground.copy()
        self.set_into_hills: list[tuple[int, int, Floats]] = []
        """A unit whose `elevation` is below a hill that holds it, the hill's layer, and which way is down."""
        for index, unit in enumerate(units):
            if unit.elevation is not None:
                level[index] = other[index] = unit.elevation
                self.height_error[index] = 0.0
                self._note_hills_above(index, unit.elevation)
        self.height: Floats = np.array([unit.height for unit in units], float)
        self.top: Floats = level + self.height
        self.other_top: Floats = other + self.height
        """Differs from `top` where the unit may really be on the other side of a sheer hill's edge."""

        self.on_top_of: dict[int, Terrain] = {}
        """By unit, a piece that it is not in only because it stands at or above its top."""
        if self.rulings.on_top_is_outside:
            self._leave_what_is_below(level, on_ground)
        if self.rulings.one_building:
            self._keep_one_building()

    def holding(self, kinds: Collection[str], lean: float = 0.0) -> Flags:
        """Which layers of these kinds (columns) hold each unit's centre.

        A `lean` of 1 takes in all that may, and -1 only those that are sure to.
        """
        columns = [layer for layer, kind in enumerate(self.kinds.tolist()) if kind in kinds]
        held = (self.inset + lean * self.doubt if lean else self.inset) >= -SKIN
        return held.take(np.array(columns, np.intp), axis=1)

    def within(self, kinds: Collection[str], lean: float = 0.0) -> Flags:
        """Whether each unit stands in terrain of these kinds."""
        return np.asarray(self.holding(kinds, lean).any(axis=1))

    def pieces_holding(self, index: int, kinds: Collection[str]) -> list[Terrain]:
        """For each body of these kinds that the unit stands in, its nearest piece."""
        held = dict.fromkeys(self.ground.body_of[self.inset[index] >= -SKIN].tolist())
        bodies = (self.ground.bodies[body] for body in held if self.body_kinds[body] in kinds)
        return [self.nearest_piece(index, body) for body in bodies]

    def pieces_at_edge(self, index: int, kinds: Collection[str]) -> list[Terrain]:
        """The pieces of these stock kinds that a unit's centre may be in or out of, given the errors."""
        unsure = dict.fromkeys(self.ground.body_of[np.abs(self.inset[index]) < self.doubt[index]].tolist())
        bodies = (self.ground.bodies[body] for body in unsure)
        return [self.nearest_piece(index, body) for body in bodies if body.kind in kinds]

    def nearest_piece(self, index: int, body: Body) -> Terrain:
        """The piece of a body that is nearest to a unit's centre."""
        return body.piece_nearest((self.x[index], self.y[index]))

    def gaps_to(self, units: Indices, layers: Indices, within: float) -> Floats:
        """From each unit's base to a layer's outline. Infinite where surely more than `within`."""
        ground, gaps = self.ground, np.full(len(units), np.inf)
        apart = np.hypot(self.x[units] - ground.centres[layers, 0], self.y[units] - ground.centres[layers, 1])
        reach = within + SLACK + self.doubt[units, layers]
        size = (self.radius + np.hypot(self.half_width, self.half_depth))[units]
        near = np.flatnonzero(apart <= ground.radii[layers] + size + reach)
        if len(near):
            cells, cell_of = np.unique(units[near] * len(ground.layers) + layers[near], return_inverse=True)
            unit, layer = np.divmod(cells, len(ground.layers))
            cores = np.asarray(
                shapely.convex_hull(shapely.multipoints(np.stack(self.corners(unit), axis=-1).swapaxes(0, 1)))
            )
            for cell in np.flatnonzero(self.oval[unit]):
                cores[cell] = core_of(self.units[unit[cell]])[0]
            gaps[near] = (shapely.distance(cores, ground.shapes[layer]) - self.radius[unit])[cell_of]
        return np.where(gaps <= reach, gaps, np.inf)

    def _other_levels(self, level: Floats) -> tuple[Floats, Floats]:
        """Within the errors: the level across any sheer edge, and how far a slope moves it."""
        ground = self.ground
        if self.exact:
            return level.copy(), np.zeros(len(level))
        sheer, sloped = self.doubt * ~ground.sloped, self.doubt * ground.sloped
        lower = ground.level(self.inset - sheer)
        other = np.where(lower < level, lower, ground.level(self.inset + sheer))
        if not ground.sloped.any():
            return other, np.zeros(len(level))
        down, up = ground.level(self.inset - sloped), ground.level(self.inset + sloped)
        return other, np.maximum(level - down, up - level)

    def _leave_what_is_below(self, level: Floats, on_ground: Floats) -> None:
        """Take each unit out of the bodies whose top it stands at or above. Hills are its ground."""
        ground = self.ground
        for index in np.flatnonzero(level > 0).tolist():
            holding = np.flatnonzero((self.inset[index] >= -SKIN) & (ground.kinds != "hill"))
            for number in set(ground.body_of[holding].tolist()):
                body, own = ground.bodies[number], holding[ground.body_of[holding] == number]
                if body.is_flat:
                    # A trench or a road lies on the ground, so only a unit above the ground is out of it.
                    above = level[index] > max(ground.tops[own].max(), on_ground[index]) + SLACK
                else:
                    height = self.nearest_piece(index, body).height
                    tops = np.where(ground.sloped[own], on_ground[index] + height, ground.tops[own])
                    above = level[index] >= tops.max() - SLACK
                if above:
                    self.on_top_of[index] = self.nearest_piece(index, body)
                    self.inset[index, ground.body_of == number] = -np.inf

    def _keep_one_building(self) -> None:
        """A centre exactly on a party wall is in the first of the two houses alone."""
        houses = np.flatnonzero(self.ground.kinds == "building")
        held, body = self.inset[:, houses] >= -SKIN, self.ground.body_of[houses]
        if held.any():
            unit, layer = np.nonzero(held & (body != body[held.argmax(axis=1), None]))
            self.inset[unit, houses[layer]] = -2 * SKIN

    def _note_hills_above(self, index: int, elevation: float) -> None:
        ground = self.ground
        heights = ground.hill_heights(self.inset[index : index + 1])[0]
        above = (self.inset[index, : len(heights)] > 0) & (heights > elevation + SKIN)
        centre = shapely.Point(self.x[index], self.y[index])
        for layer in np.flatnonzero(above).tolist():
            start, foot = shapely.get_coordinates(shapely.shortest_line(centre, ground.edges[layer]))
            self.set_into_hills.append((index, layer, foot - start))
