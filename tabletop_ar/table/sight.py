"""What sight lines cross, and for how far. Each rule system decides what that means.

A line runs from the top of one unit to the top of the other, centre to centre. Terrain counts where the
line is below its top, and a line that just grazes is clear. Depth is measured between the two bases; what
blocks outright counts from centre to centre. `sight_rulings` has the rulings that a game may change.
"""

import copy
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from operator import attrgetter
from typing import NamedTuple

import numpy as np
from propcache.api import cached_property

from tabletop_ar.table.obstacles import SKIN, Body
from tabletop_ar.table.pieces import Terrain, Unit
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.sight_crossings import (
    Crossing,
    Measure,
    Owner,
    SightLine,
    in_stock_order,
    named_crossings,
)
from tabletop_ar.table.sight_cuts import TRACE, Cuts, Rays, Reading
from tabletop_ar.table.sight_walls import OwnWalls
from tabletop_ar.table.stands import Stands

__all__ = ["HEADING_ERROR", "Crossing", "SightLine", "SightLines", "sight_line"]

HEADING_ERROR = 1.0
"""Degrees. About what the camera's headings are good to; a piece placed by hand has none."""

_NUDGES = ((0.0, 1.0), (0.0, -1.0), (1.0, 0.41), (1.0, -0.41), (-1.0, 0.41), (-1.0, -0.41))
"""Shares of the errors, aside and apart. With 0.41 = √2 − 1, they follow the circle of error to within 8%."""


class _Measuring(NamedTuple):
    """How one kind of terrain is measured for some purpose, under the game's rulings."""

    kind: str
    under_bases: bool = False
    to_middle: bool = False
    """The line ends half way up the target."""
    spares_own_wall: bool = False
    only_own_wall: bool = False


class SightLines:
    """Many sight lines at once. Every array has an element for each pair of `observers` and `targets`."""

    aside = 0.0
    lean = 0.0
    """Towards 1, every doubt goes against seeing; towards -1, for it. See `close_calls`."""

    def __init__(self, stands: Stands, observers: Indices, targets: Indices, tops: Floats | None = None):
        self.stands, self.observers, self.targets = stands, observers, targets
        self._other_level = tops is not None
        tops = stands.top if tops is None else tops
        x, y = stands.x[observers], stands.y[observers]
        run_x, run_y = stands.x[targets] - x, stands.y[targets] - y
        run_x[(run_x == 0) & (run_y == 0)] = TRACE
        length = np.sqrt(run_x * run_x + run_y * run_y)
        along_x, along_y = run_x / length, run_y / length
        first = stands.rim(observers, along_x, along_y)
        last = length - stands.rim(targets, along_x, along_y)
        climb = (tops[targets] - tops[observers]) / length
        climb[climb == 0] = 1e-15
        errors = stands.error[observers], stands.error[targets]
        heights = stands.height_error[observers], stands.height_error[targets]
        self.rays = Rays(
            x, y, along_x, along_y, length, first, last, tops[observers], climb, *errors, *heights
        )
        self.error: Floats = errors[0] + errors[1]
        self.aim_error: Floats = self.error + (errors[0] > 0) * np.radians(HEADING_ERROR) * length
        """How far the target may be from where it seems, across the way that the observer faces."""
        self._cuts: dict[tuple[str, bool], Cuts | None] = {}
        self._own_walls: dict[Cuts, OwnWalls] = {}
        self._known_depths: dict[_Measuring, dict[tuple[float, float], Floats]] = {}

    @cached_property
    def _gap(self) -> Floats:
        return self.stands.gaps(self.observers, self.targets)

    def range(self, centres: bool = False) -> Floats:
        """The range between the bases' nearest edges, or their centres."""
        measured = self.rays.length if centres else self._gap
        return measured + self.lean * self.error if self.lean else measured

    def depth(self, kinds: Collection[str], unless_holding: Owner = "nobody") -> Floats:
        """Inches run through these kinds between the bases, leaving out bodies that a given end stands in."""
        return self._total(kinds, "depth", unless_holding)

    def depth_in(self, kind: str, bodies: Indices) -> Floats:
        """Inches run through one given body for each line."""
        if not (cuts := self._cuts_of(way := _Measuring(kind))):
            return np.zeros(len(bodies))
        own = self.stands.ground.body_of[cuts.layer] == bodies[cuts.line]
        return np.bincount(cuts.line, self._depths(way, cuts) * own, len(bodies)).astype(float, copy=False)

    def crosses(self, kinds: Collection[str], unless_holding: Owner = "nobody") -> Flags:
        """Whether each line has any `depth` in these kinds."""
        return self.depth(kinds, unless_holding) > TRACE

    def blocked_by(self, kinds: Collection[str], unless_holding: Owner = "nobody") -> Flags:
        """Whether each line meets these kinds, taken to block outright: so even under a base."""
        return self._total(kinds, "block", unless_holding) > TRACE

    def covered_by(self, kinds: Collection[str], unless_holding: Owner = "nobody") -> Flags:
        """Whether each target is behind these kinds.

        A wall counts if it hides the target's middle, and is not one that the observer alone stands at.
        """
        return self._total(kinds, "cover", unless_holding) > TRACE

    def share(self, kinds: Collection[str]) -> Flags:
        """Whether both ends stand in one body of these kinds."""
        held = self.stands.holding(kinds, self.lean)
        return np.asarray((held[self.observers] & held[self.targets]).any(axis=1))

    def wavers(self, test: Callable[["SightLines"], Flags], found: Flags | None = None) -> Flags:
        """Where a test's answer changes as the lines are moved every way, as far as the errors allow."""
        found = test(self) if found is None else found
        changed = np.zeros(len(found), bool)
        for aside, lean in () if self.stands.exact else _NUDGES:
            moved = copy.copy(self)
            moved.aside, moved.lean = aside, lean
            changed |= test(moved) != found
        return changed

    def grazed(self, pair: int) -> list[Body]:
        """Bodies that a line may or may not cross, of the kinds that `close_calls` had to ask about."""
        ground, bodies = self.stands.ground, set()
        for way, known in self._known_depths.items():
            if (cuts := self._cuts_of(way)) and len(meetings := np.flatnonzero(cuts.line == pair)):
                crossed = [depths[meetings] > TRACE for depths in known.values()]
                unsure = np.any(crossed, axis=0) & ~np.all(crossed, axis=0)
                bodies.update(ground.body_of[cuts.layer[meetings[unsure]]].tolist())
        return [ground.bodies[body] for body in sorted(bodies)]

    def close_calls(self, rule: Callable[["SightLines"], Flags], verdicts: Flags) -> Flags:
        """Where `rule` stops giving `verdicts` once the pieces are moved within their stated errors."""
        stands = self.stands
        close = self.wavers(rule, verdicts)
        on_edge = stands.other_top != stands.top
        some = np.flatnonzero(on_edge[self.observers] | on_edge[self.targets])
        if len(some):
            other_level = SightLines(stands, self.observers[some], self.targets[some], stands.other_top)
            close[some] |= rule(other_level) != verdicts[some]
        return close

    def in_full(self) -> list[SightLine]:
        """Each line with the names and places of what it crosses, for explaining its verdict."""
        rays, crossings_of = self.rays, cache(self._crossings)
        crossings: list[list[Crossing]] = [[] for _ in self.observers]
        for kind in in_stock_order(self.stands.stock_kinds):
            for line, found in crossings_of(kind, "depth").items():
                crossings[line] += found

        differing = cache(self._lines_unlike_depth)

        def measured(line: int, kind: str, measure: Measure) -> Sequence[Crossing]:
            return crossings_of(kind, measure if differing(kind, measure)[line] else "depth").get(line, ())

        starts = zip(rays.x.tolist(), rays.y.tolist(), strict=True)
        directions = zip(rays.along_x.tolist(), rays.along_y.tolist(), strict=True)
        return [
            SightLine(
                start, direction, tuple(sorted(found, key=attrgetter("stretches"))), partial(measured, n)
            )
            for n, (start, direction, found) in enumerate(zip(starts, directions, crossings, strict=True))
        ]

    def _way(self, kind: str, measure: Measure) -> _Measuring:
        rulings = self.stands.rulings
        if measure == "block":
            return _Measuring(kind, under_bases=rulings.block_under_bases)
        if measure == "depth" or self.stands.stock_kinds.get(kind) != "wall":
            return _Measuring(kind)
        middle = rulings.wall_hides_middle
        return _Measuring(kind, middle, middle, rulings.own_wall_within > 0, measure == "own wall")

    def _total(self, kinds: Collection[str], measure: Measure, unless_holding: Owner) -> Floats:
        total = np.zeros(len(self.observers))
        for kind in kinds:
            if cuts := self._cuts_of(way := self._way(kind, measure)):
                depths = self._depths(way, cuts)
                if unless_holding in ("observer", "either"):
                    depths = depths * ~self._holds(self.observers, cuts)
                if unless_holding in ("target", "either"):
                    depths = depths * ~self._holds(self.targets, cuts)
                total += np.bincount(cuts.line, depths, len(total))
        return total

    def _lines_unlike_depth(self, kind: str, measure: Measure) -> Flags:
        """The lines whose crossings by this measure may not be those between the bases. Most are."""
        way = self._way(kind, measure)
        if self.stands.stock_kinds.get(kind) == "wall" and measure != "block":
            return np.full(len(self.observers), measure == "own wall" or way != _Measuring(kind))
        return np.abs(self._total((kind,), measure, "nobody") - self.depth((kind,))) > TRACE / 2

    def _crossings(self, kind: str, measure: Measure) -> dict[int, list[Crossing]]:
        """By line, its crossings of one kind."""
        if not (cuts := self._cuts_of(way := self._way(kind, measure))):
            return {}
        rays = self.rays
        inside = cuts.stretches(way.under_bases, self._skipped(way, cuts))
        real = self._depths(way, cuts)[inside.owner] > TRACE
        if measure != "depth":
            real &= self._lines_unlike_depth(kind, measure)[cuts.line[inside.owner]]
        meeting, ends = inside.owner[real], np.column_stack([inside.start, inside.end])[real]
        line, layer = cuts.line[meeting], cuts.layer[meeting]
        x = rays.x[line, None] + ends * rays.along_x[line, None]
        y = rays.y[line, None] + ends * rays.along_y[line, None]
        holds = np.column_stack([self._holds(self.observers, cuts), self._holds(self.targets, cuts)])[meeting]
        return named_crossings(self.stands, line, layer, ends, np.stack([x, y], axis=-1), holds)

    def _cuts_of(self, way: _Measuring) -> Cuts | None:
        if (key := (way.kind, way.to_middle)) not in self._cuts:
            ground, rays = self.stands.ground, self.rays
            layers = np.flatnonzero((self.stands.kinds == way.kind) & ground.solid)
            if way.to_middle:
                climb = rays.climb - self.stands.height[self.targets] / 2 / rays.length
                rays = replace(rays, climb=np.where(climb == 0, 1e-15, climb))
            self._cuts[key] = cuts = Cuts(rays, ground, layers) if len(layers) and len(self.targets) else None
            if cuts and ground.kinds[layers[0]] in ("hill", "building") and not self.stands.exact:
                # A unit moved over such an edge would be on the hill or in the house, and not behind it.
                at_edge = (np.abs(self.stands.inset) < self.stands.doubt) & ~ground.sloped
                ends = np.array([self.observers[cuts.line], self.targets[cuts.line]])
                cuts.spared = (2 * self.stands.doubt * at_edge)[ends, cuts.layer]
        return self._cuts[key]

    def _skipped(self, way: _Measuring, cuts: Cuts) -> Flags | None:
        """The edges of the passages that this way of measuring leaves out."""
        if not way.spares_own_wall:
            return np.ones(len(cuts.meeting), bool) if way.only_own_wall else None
        if cuts not in self._own_walls:
            self._own_walls[cuts] = OwnWalls(self.stands, self.observers, self.targets, cuts)
        return self._own_walls[cuts].passages(self.aside, self.lean) ^ way.only_own_wall

    def _depths(self, way: _Measuring, cuts: Cuts) -> Floats:
        known = self._known_depths.setdefault(way, {})
        if (nudge := (self.aside, self.lean)) in known:
            return known[nudge]
        known[nudge] = depths = cuts.depths(
            Reading(way.under_bases, *nudge, self._other_level), self._skipped(way, cuts)
        )
        # A hill must not wall in a unit that was given an elevation part of the way up it.
        for unit, layer, (down_x, down_y) in self.stands.set_into_hills if way.kind == "hill" else ():
            meeting = np.flatnonzero(cuts.layer == layer)
            line = cuts.line[meeting]
            downhill = self.rays.along_x[line] * down_x + self.rays.along_y[line] * down_y
            looking_down = (self.observers[line] == unit) & (downhill > -SKIN)
            depths[meeting[looking_down | ((self.targets[line] == unit) & (downhill < SKIN))]] = 0.0
        return depths

    def _holds(self, ends: Indices, cuts: Cuts) -> Flags:
        """For each meeting, whether this end of its line stands in the body that it meets."""
        stands = self.stands
        cells = ends[cuts.line] * stands.inset.shape[1] + stands.ground.outline_of[cuts.layer]
        needed = self.lean * stands.doubt.take(cells) - SKIN if self.lean else -SKIN
        return np.asarray(stands.inset.take(cells) >= needed)


def sight_line(terrain: Sequence[Terrain], observer: Unit, target: Unit) -> SightLine:
    """The line between two units, in full."""
    return SightLines(Stands((observer, target), terrain), np.array([0]), np.array([1])).in_full()[0]
