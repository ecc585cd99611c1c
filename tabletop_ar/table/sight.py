"""What sight lines cross, and for how far. Each rule system decides what that means.

A line runs from the top of one unit to the top of the other, centre to centre. Only the stretch between
the bases counts, and only where it is below the top of the terrain. A line that just grazes is clear.
"""

import copy
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import shapely

from tabletop_ar.table.obstacles import SKIN, TOUCHING, shape_of
from tabletop_ar.table.pieces import TERRAIN_KINDS, Terrain, Unit
from tabletop_ar.table.pose import Flags, Floats, Indices, Point
from tabletop_ar.table.sight_cuts import Cuts, Rays
from tabletop_ar.table.stands import Stands

Owner = Literal["nobody", "observer", "target", "either"]

_TRACE = SKIN / 10
"""A smaller depth is only rounding."""
_NUDGES = ((0.0, 1.0), (0.0, -1.0), (1.0, 0.41), (1.0, -0.41), (-1.0, 0.41), (-1.0, -0.41))
"""Shares of the errors, aside and apart. With 0.41 = √2 − 1, they follow the circle of error to within 8%."""


@dataclass(frozen=True)
class Crossing:
    """A line's passage through one body of terrain."""

    kind: str
    pieces: tuple[Terrain, ...]
    """Those of the body that the line passes through."""
    depth: float
    stretches: tuple[tuple[float, float], ...]
    """From and to, measured from the observer's centre."""
    holds_observer: bool
    holds_target: bool

    @property
    def name(self) -> str:
        return " and ".join(dict.fromkeys(piece.name for piece in self.pieces))


@dataclass(frozen=True)
class SightLine:
    start: Point
    direction: Point
    crossings: tuple[Crossing, ...]
    """In order from the observer."""

    def through(self, *kinds: str, unless_holding: Owner = "nobody") -> tuple[Crossing, ...]:
        return tuple(
            crossing
            for crossing in self.crossings
            if crossing.kind in kinds
            and not (crossing.holds_observer and unless_holding in ("observer", "either"))
            and not (crossing.holds_target and unless_holding in ("target", "either"))
        )

    def depth(self, *kinds: str) -> float:
        return sum(crossing.depth for crossing in self.through(*kinds))

    def cut(self, crossings: Sequence[Crossing], after: float = 0.0) -> Point | None:
        """Where the line has run `after` inches through these crossings; None if there are none."""
        reached = None
        for start, end in sorted(stretch for crossing in crossings for stretch in crossing.stretches):
            reached, after = min(start + after, end), after - (end - start)
            if after <= 0:
                break
        if reached is None:
            return None
        return (self.start[0] + self.direction[0] * reached, self.start[1] + self.direction[1] * reached)


class SightLines:
    """Many lines at once. Every array has one element for each pair of `observers` and `targets`."""

    aside = 0.0
    lean = 0.0
    """Towards 1, every doubt goes against seeing; towards -1, for it. See `close_calls`."""

    def __init__(self, stands: Stands, observers: Indices, targets: Indices, tops: Floats | None = None):
        self.stands, self.observers, self.targets = stands, observers, targets
        tops = stands.top if tops is None else tops
        x, y = stands.x[observers], stands.y[observers]
        run_x, run_y = stands.x[targets] - x, stands.y[targets] - y
        run_x[(run_x == 0) & (run_y == 0)] = _TRACE
        length = np.sqrt(run_x * run_x + run_y * run_y)
        along_x, along_y = run_x / length, run_y / length
        first = stands.rim(observers, along_x, along_y)
        last = length - stands.rim(targets, along_x, along_y)
        climb = (tops[targets] - tops[observers]) / length
        climb[climb == 0] = 1e-15
        errors = stands.error[observers], stands.error[targets]
        self.rays = Rays(x, y, along_x, along_y, length, first, last, tops[observers], climb, *errors)
        self.error: Floats = errors[0] + errors[1]
        self._cuts: dict[str, Cuts | None] = {}

    @cached_property
    def _gap(self) -> Floats:
        return self.stands.gaps(self.observers, self.targets)

    def range(self, centres: bool = False) -> Floats:
        """Between nearest edges, or centres."""
        measured = self.rays.length if centres else self._gap
        return measured + self.lean * self.error if self.lean else measured

    def depth(self, kinds: Collection[str], unless_holding: Owner = "nobody") -> Floats:
        """Inches run through terrain of these kinds, leaving out bodies that a given end stands in."""
        total = np.zeros(len(self.observers))
        for kind in kinds:
            if cuts := self._cuts_of(kind):
                depths = self._depths(kind, cuts)
                if unless_holding in ("observer", "either"):
                    depths[self._holds(self.observers, cuts)] = 0.0
                if unless_holding in ("target", "either"):
                    depths[self._holds(self.targets, cuts)] = 0.0
                total += np.bincount(cuts.line, depths, len(total))
        return total

    def crosses(self, kinds: Collection[str], unless_holding: Owner = "nobody") -> Flags:
        return self.depth(kinds, unless_holding) > _TRACE

    def share(self, kinds: Collection[str]) -> Flags:
        """Whether both ends stand in one body of these kinds."""
        held = self.stands.holding(kinds, self.lean)
        return np.asarray((held[self.observers] & held[self.targets]).any(axis=1))

    def close_calls(self, rule: Callable[["SightLines"], Flags], verdicts: Flags) -> Flags:
        """Where `rule` stops giving `verdicts` once the pieces are moved within their stated errors."""
        stands = self.stands
        close = np.zeros(len(verdicts), bool)
        if stands.exact:
            return close
        for aside, lean in _NUDGES:
            nudged = copy.copy(self)
            nudged.aside, nudged.lean = aside, lean
            close |= rule(nudged) != verdicts
        on_edge = stands.other_top != stands.top
        some = np.flatnonzero(on_edge[self.observers] | on_edge[self.targets])
        if len(some):
            other_level = SightLines(stands, self.observers[some], self.targets[some], stands.other_top)
            close[some] |= rule(other_level) != verdicts[some]
        return close

    def line(self, index: int) -> SightLine:
        """One line in full, with names and places, for an explanation."""
        rays, ground = self.rays, self.stands.ground
        start = np.array([rays.x[index], rays.y[index]])
        direction = np.array([rays.along_x[index], rays.along_y[index]])
        found: dict[int, list[tuple[Cuts, int, float]]] = {}
        for kind in TERRAIN_KINDS:
            if cuts := self._cuts_of(kind):
                depths = self._depths(kind, cuts)
                for meeting in np.flatnonzero((cuts.line == index) & (depths > _TRACE)).tolist():
                    body = int(ground.body_of[cuts.layer[meeting]])
                    found.setdefault(body, []).append((cuts, meeting, float(depths[meeting])))
        crossings = sorted(
            (self._crossing(body, meetings, start, direction) for body, meetings in found.items()),
            key=lambda crossing: crossing.stretches,
        )
        return SightLine(tuple(start.tolist()), tuple(direction.tolist()), tuple(crossings))

    def _crossing(
        self, index: int, meetings: list[tuple[Cuts, int, float]], start: Floats, direction: Floats
    ) -> Crossing:
        ground = self.stands.ground
        body = ground.bodies[index]
        stretches: list[tuple[float, float]] = []
        passed = set()
        for cuts, meeting, _ in meetings:
            layer = ground.layers[cuts.layer[meeting]]
            window = start + np.outer([cuts.lowest[meeting], cuts.highest[meeting]], direction)
            inside = shapely.LineString(window).intersection(layer.shape)
            for part in shapely.get_parts(inside):
                if part.length > 0:
                    along = (shapely.get_coordinates(part) - start) @ direction
                    stretches.append((float(along.min()), float(along.max())))
            tall = [number for number, top in enumerate(body.tops) if top >= layer.top]
            apart = {number: shape_of(body.pieces[number]).distance(inside) for number in tall}
            # A line down the seam between two pieces touches neither.
            reach = SKIN if min(apart.values()) <= SKIN else TOUCHING * 2
            passed |= {number for number in tall if apart[number] <= reach}
        cuts, meeting, _ = meetings[0]
        return Crossing(
            body.kind,
            tuple(body.pieces[number] for number in sorted(passed)) or body.pieces,
            sum(depth for _, _, depth in meetings),
            tuple(sorted(stretches)),
            bool(self._holds(self.observers, cuts)[meeting]),
            bool(self._holds(self.targets, cuts)[meeting]),
        )

    def _cuts_of(self, kind: str) -> Cuts | None:
        if kind not in self._cuts:
            ground = self.stands.ground
            layers = np.flatnonzero((ground.kinds == kind) & ground.solid)
            self._cuts[kind] = Cuts(self.rays, ground, layers) if len(layers) and len(self.targets) else None
        return self._cuts[kind]

    def _depths(self, kind: str, cuts: Cuts) -> Floats:
        depths = cuts.depths(self.aside, self.lean)
        # Hills are modelled with sheer sides, which must not wall in a unit that was set on a slope.
        for unit, layer, (down_x, down_y) in self.stands.slopes if kind == "hill" else ():
            meeting = np.flatnonzero(cuts.layer == layer)
            line = cuts.line[meeting]
            downhill = self.rays.along_x[line] * down_x + self.rays.along_y[line] * down_y
            looking_down = (self.observers[line] == unit) & (downhill > -SKIN)
            depths[meeting[looking_down | ((self.targets[line] == unit) & (downhill < SKIN))]] = 0.0
        return depths

    def _holds(self, ends: Indices, cuts: Cuts) -> Flags:
        stands = self.stands
        held = stands.inset - self.lean * stands.doubt >= -SKIN
        return held.ravel()[ends[cuts.line] * held.shape[1] + stands.ground.outline_of[cuts.layer]]


def pair_lines(terrain: Sequence[Terrain], observer: Unit, target: Unit) -> SightLines:
    return SightLines(Stands((observer, target), terrain), np.array([0]), np.array([1]))


def sight_line(terrain: Sequence[Terrain], observer: Unit, target: Unit) -> SightLine:
    return pair_lines(terrain, observer, target).line(0)
