"""The horizon in each direction: the gradient below which terrain and other units hide the target."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.obstacles import SKIN
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.stands import Stands
from tabletop_ar.table.true_sight.directions import Looks, sort_keys, within_angles
from tabletop_ar.table.true_sight.silhouettes import Silhouettes
from tabletop_ar.table.true_sight.terrain_edges import TerrainEdges, tops_at

NOTHING = -1
# A slope's crest is sought at these shares of a stretch, then again about the best.
_CREST_SHARES, _CREST_ROUNDS = np.linspace(0, 1, 7), 3
# Trees on a slope are taken as straight-topped between these shares of a stretch.
_CANOPY_SHARES = np.linspace(0, 1, 6)
_FEW_TARGETS = 20
"""For each eye. With more, nearly every obstacle is near some line, and sorting them out saves nothing."""
_DEPTH_HALVINGS = 7


@dataclass(frozen=True)
class Obstacles:
    """What a game's rules let hide a target. Each hides only what is behind and below its own top."""

    solid: Collection[str] = ("hill", "smoke", "wall")
    solid_unless_inside: Collection[str] = ("building",)
    """These hide nothing from, or of, a unit that stands in them."""
    thick: Collection[str] = ("woods",)
    depth: float = 2.0
    """The `thick` kinds hide what a line reaches through this much of them."""
    units: Flags | None = None
    """Which units block. None does so for its own detachment."""


@dataclass(frozen=True)
class Horizons:
    """What is in the way, with an element for each direction."""

    gradient: Floats
    distance: Floats
    cause: Indices
    """A layer of the ground; or past those, a unit; or `NOTHING`."""
    spare_depth: Floats
    """How much more thick terrain would hide the target's top; negative if it is hidden already."""

    def raise_to(self, look: Indices, gradient: Floats, distance: Floats, cause: Indices) -> None:
        np.maximum.at(self.gradient, look, gradient)
        highest = np.flatnonzero(gradient == self.gradient[look])
        self.distance[look[highest]], self.cause[look[highest]] = distance[highest], cause[highest]


class HorizonFinder:
    """Finds horizons from some units' eyes."""

    def __init__(
        self,
        stands: Stands,
        observers: Indices,
        targets: Indices | None,
        obstacles: Obstacles,
        other_side: bool = False,
    ) -> None:
        """It will be asked only about these pairs, or with no `targets` about any direction.

        With `other_side`, a unit that may be either side of a hill's or house's edge is on the other.
        """
        self.stands, self._depth, ground = stands, obstacles.depth, stands.ground
        self.silhouettes = Silhouettes(stands, stands.other_top if other_side else stands.top)

        def of(*kinds: str) -> Flags:
            return np.asarray(np.isin(stands.kinds, kinds) & ground.solid)

        hollow, thick = of(*obstacles.solid_unless_inside), of(*obstacles.thick)
        solid = of(*obstacles.solid) | hollow | (thick & (obstacles.depth <= 0))
        slopes = solid & ground.sloped & (ground.kinds == "hill")
        # A line may begin or end inside these, as in smoke, so their edges alone do not give the horizon.
        entered = solid & ~hollow & (ground.kinds != "hill") & (stands.inset > -SKIN).any(axis=0)
        x, y = ground.centres.T
        eyes, layers = _near_lines(stands, observers, targets, x, y, ground.radii + ground.errors)
        self._solid, self._walked, self._thick = (
            TerrainEdges(stands, eyes[wanted[layers]], layers[wanted[layers]], self.silhouettes.top)
            for wanted in (solid & ~slopes, slopes | entered, thick & ~solid)
        )
        inside = (stands.inset >= -SKIN) ^ (other_side & (np.abs(stands.inset) < stands.doubt))
        self._inside = inside[:, ground.outline_of] & hollow

        self._may_be_inside = (stands.inset >= -stands.doubt - SKIN)[:, ground.outline_of]
        self._raised = np.array([unit.elevation is not None for unit in stands.units], bool)

        blockers = np.flatnonzero(obstacles.units) if obstacles.units is not None else np.empty(0, np.intp)
        squads: dict[object, int] = {}
        named = (
            (unit.side, unit.detachment) if unit.detachment else n for n, unit in enumerate(stands.units)
        )
        self._squad = np.array([squads.setdefault(name, len(squads)) for name in named], np.intp)
        reach = (self.silhouettes.radius + stands.error)[blockers]
        eyes, near = _near_lines(stands, observers, targets, stands.x[blockers], stands.y[blockers], reach)
        others = self._squad[eyes] != self._squad[blockers[near]]
        self._blocker = blockers[near[others]]
        self._in_the_way = self.silhouettes.screens(
            eyes[others], self._blocker, self._blocker + len(ground.layers)
        )

    def obstacle_ends(self) -> tuple[Indices, Floats, Floats, Floats, Indices]:
        """Where the horizon may jump: each place's eye, angle, distance, error and cause."""
        units = self._in_the_way
        middle = (units.near + units.far) / 2
        ends = [
            (units.eye, angle, middle, units.error, units.cause)
            for angle in (units.start, units.start + units.span)
        ]
        ends.append(self._solid.ends)
        eye, angle, distance, error, cause = map(np.concatenate, zip(*ends, strict=True))
        return eye, angle, distance, error, cause

    def sure_screens(self, observers: Indices, targets: Indices) -> tuple[Indices, Floats]:
        """A quick test that settles many pairs: one obstacle that hides all of a target, whatever the errors.

        Returns its cause, or `NOTHING`, and its distance.
        """
        stands, cause, distance = self.stands, np.full(len(targets), NOTHING), np.zeros(len(targets))
        sought = self.silhouettes.screens(observers, targets, targets)
        own, other = stands.error[observers], stands.error[targets]
        highest = sought.gradients[1] + (stands.height_error[observers] + stands.height_error[targets])
        order = np.argsort(keys := sort_keys(observers, sought.start))
        for screens in (self._in_the_way, self._solid.screens):
            screen, found = within_angles(keys[order], screens.eye, screens.start, screens.span)
            pair = order[found]
            kept = (screens.far[screen] < sought.near[pair]) & (screens.gradients[0][screen] >= highest[pair])
            screen, pair = screen[kept], pair[kept]
            doubt = (own[pair] + screens.error[screen]) / (screens.far[screen] / 2) + other[
                pair
            ] / sought.near[pair]
            into = (sought.start[pair] - screens.start[screen]) % (2 * np.pi)
            kept = (into > doubt) & (into + sought.span[pair] + doubt < screens.span[screen])
            if screens is self._in_the_way:
                unit = self._blocker[screen]
                kept &= (self._squad[unit] != self._squad[targets[pair]]) & ~self._raised[unit]
            else:
                kept &= ~(self._may_be_inside[[observers[pair], targets[pair]], screens.cause[screen]]).any(
                    axis=0
                )
            cause[pair[kept]], distance[pair[kept]] = screens.cause[screen[kept]], screens.far[screen[kept]]
        return cause, distance

    def of_same_squad(self, causes: Indices, units: Indices) -> Flags:
        """Whether each cause is a unit of the other's detachment, or that very unit."""
        others = causes - len(self.stands.ground.layers)
        return np.asarray((others >= 0) & (self._squad[np.maximum(others, 0)] == self._squad[units]))

    def find(self, looks: Looks) -> Horizons:
        """Each direction's horizon. Once one is well above the target, nothing higher is sought."""
        count = len(looks)
        found = Horizons(
            np.full(count, -np.inf), looks.reach.copy(), np.full(count, NOTHING), np.full(count, np.inf)
        )
        left, enough = np.arange(count), looks.high if self.stands.exact else looks.well_above
        for obstacles, step in (
            (self._solid, self._solid_terrain),
            (self._blocker, self._units),
            (self._walked, self._slopes_and_smoke),
            (self._thick, self._thick_terrain),
        ):
            if len(obstacles) and len(left):
                step(looks.only(left) if len(left) < count else looks, left, found)
                left = left[found.gradient[left] <= enough[left]]
        return found

    def _solid_terrain(self, looks: Looks, index: Indices, found: Horizons) -> None:
        look, layer, distance, _ = self._solid.crossings(looks)
        near = np.flatnonzero(distance < looks.reach[look])
        real = near[self._counts(looks, look[near], layer[near])]
        look, layer, distance = look[real], layer[real], distance[real]
        found.raise_to(index[look], self._rises(looks, look, layer, distance) / distance, distance, layer)

    def _units(self, looks: Looks, index: Indices, found: Horizons) -> None:
        units = self._in_the_way
        screen, look = within_angles(looks.key, units.eye, units.start, units.span)
        least, most = units.gradients
        real = np.flatnonzero(units.near[screen] < looks.reach[look])
        screen, look = screen[real], look[real]
        real = (most[screen] > looks.low[look]) & (
            self._squad[self._blocker[screen]] != self._squad[looks.target[look]]
        )
        screen, look = screen[real], look[real]
        # One that hides the target even at its lowest need not be measured.
        unit, whole = self._blocker[screen], least[screen] > looks.well_above[look]
        whole &= (units.far[screen] < looks.reach[look]) & ~self._raised[unit]
        found.raise_to(
            index[look[whole]], least[screen[whole]], units.near[screen[whole]], units.cause[screen[whole]]
        )
        real = np.flatnonzero(most[screen] > found.gradient[index[look]])
        real = real[~whole[real]]
        unit, look = unit[real], look[real]
        near, foot, top = self.silhouettes.gradients(
            looks.observer[look], unit, looks.along_x[look], looks.along_y[look]
        )
        # One that only shares the target's place hides nothing, and nor does an aircraft overhead.
        real = (near < looks.reach[look] - SKIN) & (foot < looks.high[look])
        found.raise_to(index[look[real]], top[real], near[real], unit[real] + len(self.stands.ground.layers))

    def _slopes_and_smoke(self, looks: Looks, index: Indices, found: Horizons) -> None:
        look, layer, start, end = self._walked.passages(looks)
        real = self._counts(looks, look, layer)
        look, layer, start, end = look[real], layer[real], np.maximum(start[real], SLACK), end[real]
        # Most passages are settled by their middle, or by the hill's whole height.
        middle = (start + end) / 2
        found.raise_to(index[look], self._rises(looks, look, layer, middle) / middle, middle, layer)
        rise = self.stands.ground.tops[layer] - self.silhouettes.top[looks.observer[look]]
        open_ = rise / np.where(rise > 0, start, end) > looks.low[look]
        for _ in range(_CREST_ROUNDS):
            open_ &= found.gradient[index[look]] < looks.well_above[look]
            if not open_.any():
                return
            look, layer, start, end = look[open_], layer[open_], start[open_], end[open_]
            distances = start[:, None] + (end - start)[:, None] * _CREST_SHARES
            gradients = self._rises(looks, look, layer, distances) / distances
            rows, best = np.arange(len(look)), gradients.argmax(axis=1)
            found.raise_to(index[look], gradients[rows, best], distances[rows, best], layer)
            last = len(_CREST_SHARES) - 1
            start, end = distances[rows, np.maximum(best - 1, 0)], distances[rows, np.minimum(best + 1, last)]
            fall = gradients[rows, best] - gradients[rows, np.where(best > 0, best - 1, 1)]
            fall = np.maximum(fall, gradients[rows, best] - gradients[rows, np.minimum(best + 1, last)])
            open_ = gradients[rows, best] + fall > looks.low[look]

    def _thick_terrain(self, looks: Looks, index: Indices, found: Horizons) -> None:
        look, layer, start, end = self._thick.passages(looks)
        ground, eye = self.stands.ground, looks.observer[look]
        start = np.minimum(
            np.maximum(start, self.stands.rim(eye, looks.along_x[look], looks.along_y[look])), end
        )
        ends = np.column_stack([start, end])
        if (sloped := ground.sloped[layer]).any():
            cuts = start[sloped, None] + (end - start)[sloped, None] * _CANOPY_SHARES
            ends = np.vstack([ends[~sloped], np.stack([cuts[:, :-1], cuts[:, 1:]], axis=-1).reshape(-1, 2)])
            look, layer = (np.append(a[~sloped], a[sloped].repeat(cuts.shape[1] - 1)) for a in (look, layer))
        tops = self._rises(looks, look, layer, ends)
        bottoms = np.minimum(
            (ground.bottoms[layer] - self.silhouettes.top[looks.observer[look]])[:, None], tops
        )

        def depths(gradients: Floats) -> Floats:
            line = gradients[look, None] * ends
            inside = (_share_above(tops - line) - _share_above(bottoms - line)) * (ends[:, 1] - ends[:, 0])
            return np.bincount(look, inside, len(looks)).astype(float, copy=False)

        limit, low, high = self._depth - SLACK, looks.low.copy(), looks.high.copy()
        found.spare_depth[index] = spare = limit - depths(high - SKIN)
        hiding = depths(low) >= limit
        first = np.flatnonzero(hiding[look])
        cause = (look[first], ends[first, 1] + SLACK, layer[first])
        partly = hiding & (spare > 0)
        kept = partly[look]
        look, ends, tops, bottoms = look[kept], ends[kept], tops[kept], bottoms[kept]
        for _ in range(_DEPTH_HALVINGS if len(look) else 0):
            hidden = depths(middle := (low + high) / 2) >= limit
            low, high = np.where(hidden, middle, low), np.where(hidden, high, middle)
        gradient = np.where(partly, (low + high) / 2, looks.high)
        found.raise_to(index[cause[0]], gradient[cause[0]], *cause[1:])

    def _rises(self, looks: Looks, look: Indices, layer: Indices, distances: Floats) -> Floats:
        """How far each layer's top is above the eye, at one distance or a row of them."""
        stands, shape = self.stands, (-1, *[1] * (distances.ndim - 1))
        eye = looks.observer[look].reshape(shape)
        if not stands.ground.sloped[layer].any():
            return np.broadcast_to(
                stands.ground.tops[layer].reshape(shape) - self.silhouettes.top[eye], distances.shape
            )
        x = stands.x[eye] + looks.along_x[look].reshape(shape) * distances
        y = stands.y[eye] + looks.along_y[look].reshape(shape) * distances
        return tops_at(stands.ground, layer, x, y) - self.silhouettes.top[eye]

    def _counts(self, looks: Looks, look: Indices, layer: Indices) -> Flags:
        """Whether each layer can hide anything in its direction."""
        observer, target = looks.observer[look], looks.target[look]
        counts = ~(self._inside[observer, layer] | self._inside[target, layer])
        # A hill must not wall in a unit that was given an elevation part of the way up it.
        for unit, hill, (down_x, down_y) in self.stands.set_into_hills:
            downhill = looks.along_x[look] * down_x + looks.along_y[look] * down_y
            counts &= (layer != hill) | ~(
                ((observer == unit) & (downhill > 0)) | ((target == unit) & (downhill < 0))
            )
        return np.asarray(counts)


def _near_lines(
    stands: Stands, observers: Indices, targets: Indices | None, x: Floats, y: Floats, radius: Floats
) -> tuple[Indices, Indices]:
    """Pair each observer with the circles that may lie between it and any of its targets."""
    eyes, row = np.unique(observers, return_inverse=True)
    near = np.full((len(eyes), len(x)), targets is None or len(observers) > _FEW_TARGETS * len(eyes))
    if targets is not None and not near.all():
        run = (stands.x + 1j * stands.y)[targets] - (start := (stands.x + 1j * stands.y)[observers])
        length = (np.abs(run) + SLACK).astype(np.float32)[:, None]
        at = ((x + 1j * y).astype(np.complex64) - start.astype(np.complex64)[:, None]) * (
            np.exp(-1j * np.angle(run))
        ).astype(np.complex64)[:, None]
        width = stands.radius + np.hypot(stands.half_width, stands.half_depth) + stands.error
        reach = (width[targets] + stands.error[observers] + 0.01).astype(np.float32)[:, None] + radius.astype(
            np.float32
        )
        pair, circle = np.nonzero((np.abs(at.imag) < reach) & (at.real > -reach) & (at.real < length + reach))
        near[row[pair], circle] = True
    row, circle = np.nonzero(near)
    return eyes[row], circle


def _share_above(heights: Floats) -> Floats:
    """The share of each stretch along which a height, given at both ends, is above nought."""
    one, other = heights[:, 0], heights[:, 1]
    return np.asarray((np.maximum(one, 0) + np.maximum(other, 0)) / (np.abs(one) + np.abs(other) + 1e-15))
