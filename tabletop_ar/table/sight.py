"""What sight lines cross, and for how far. Each rule system decides what that means.

A line runs from the top of one unit to the top of the other, centre to centre. Only the stretch between
the bases counts, and only where it is below the top of the terrain. A line that just grazes is clear.
"""

import copy
from collections.abc import Callable, Collection, Iterator, Sequence
from operator import attrgetter

import numpy as np
from propcache.api import cached_property

from tabletop_ar.table.obstacles import SKIN, Body
from tabletop_ar.table.pieces import TERRAIN_KINDS, Terrain, Unit
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.sight_crossings import Crossing, Owner, SightLine, pieces_passed
from tabletop_ar.table.sight_cuts import Cuts, Rays
from tabletop_ar.table.stands import Stands

__all__ = ["HEADING_ERROR", "Crossing", "SightLine", "SightLines", "sight_line"]

HEADING_ERROR = 1.0
"""Degrees. About what the camera's headings are good to; a piece placed by hand has none."""

_TRACE = SKIN / 10
"""A smaller depth is only rounding."""
_NUDGES = ((0.0, 1.0), (0.0, -1.0), (1.0, 0.41), (1.0, -0.41), (-1.0, 0.41), (-1.0, -0.41))
"""Shares of the errors, aside and apart. With 0.41 = √2 − 1, they follow the circle of error to within 8%."""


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
        self.aim_error: Floats = self.error + (errors[0] > 0) * np.radians(HEADING_ERROR) * length
        """How far the target may be from where it seems, across the way that the observer faces."""
        self._cuts: dict[str, Cuts | None] = {}
        self._known_depths: dict[tuple[str, float, float], Floats] = {}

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
                    depths = depths * ~self._holds(self.observers, cuts)
                if unless_holding in ("target", "either"):
                    depths = depths * ~self._holds(self.targets, cuts)
                total += np.bincount(cuts.line, depths, len(total))
        return total

    def depth_in(self, kind: str, bodies: Indices) -> Floats:
        """Inches run through one given body for each line."""
        if not (cuts := self._cuts_of(kind)):
            return np.zeros(len(bodies))
        own = self.stands.ground.body_of[cuts.layer] == bodies[cuts.line]
        return np.bincount(cuts.line, self._depths(kind, cuts) * own, len(bodies)).astype(float, copy=False)

    def crosses(self, kinds: Collection[str], unless_holding: Owner = "nobody") -> Flags:
        return self.depth(kinds, unless_holding) > _TRACE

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
        for kind, cuts in self._cuts.items():
            if cuts and len(meetings := np.flatnonzero(cuts.line == pair)):
                crossed = [
                    depths[meetings] > _TRACE for key, depths in self._known_depths.items() if key[0] == kind
                ]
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
        rays = self.rays
        crossings: list[list[Crossing]] = [[] for _ in self.observers]
        for kind in TERRAIN_KINDS:
            for line, crossing in self._crossings(kind):
                crossings[line].append(crossing)
        starts = zip(rays.x.tolist(), rays.y.tolist(), strict=True)
        directions = zip(rays.along_x.tolist(), rays.along_y.tolist(), strict=True)
        return [
            SightLine(start, direction, tuple(sorted(found, key=attrgetter("stretches"))))
            for start, direction, found in zip(starts, directions, crossings, strict=True)
        ]

    def _crossings(self, kind: str) -> Iterator[tuple[int, Crossing]]:
        if not (cuts := self._cuts_of(kind)):
            return
        ground, rays = self.stands.ground, self.rays
        meeting, ends = cuts.stretches()
        real = self._depths(kind, cuts)[meeting] > _TRACE
        meeting, ends = meeting[real], ends[real]
        line, layer = cuts.line[meeting], cuts.layer[meeting]
        x = rays.x[line, None] + ends * rays.along_x[line, None]
        y = rays.y[line, None] + ends * rays.along_y[line, None]
        points = np.stack([x, y], axis=-1)
        holds = np.column_stack([self._holds(self.observers, cuts), self._holds(self.targets, cuts)])[meeting]

        found: dict[tuple[int, int], tuple[list[tuple[float, float]], set[int], list[bool]]] = {}
        for each in np.unique(layer).tolist():
            here, index = layer == each, int(ground.body_of[each])
            passed = pieces_passed(ground.bodies[index], ground.tops[each], points[here])
            rows = zip(line[here].tolist(), ends[here].tolist(), passed, holds[here].tolist(), strict=True)
            for number, (start, end), pieces, held in rows:
                stretches, names, _ = found.setdefault((number, index), ([], set(), held))
                stretches.append((start, end))
                names.update(pieces)
        for (number, index), (stretches, names, held) in found.items():
            crossed = tuple([ground.bodies[index].pieces[piece] for piece in sorted(names)])
            depth = sum([end - start for start, end in stretches])
            yield number, Crossing(kind, crossed, depth, tuple(sorted(stretches)), *held)

    def _cuts_of(self, kind: str) -> Cuts | None:
        if kind not in self._cuts:
            ground = self.stands.ground
            layers = np.flatnonzero((ground.kinds == kind) & ground.solid)
            self._cuts[kind] = Cuts(self.rays, ground, layers) if len(layers) and len(self.targets) else None
        return self._cuts[kind]

    def _depths(self, kind: str, cuts: Cuts) -> Floats:
        if (key := (kind, self.aside, self.lean)) in self._known_depths:
            return self._known_depths[key]
        self._known_depths[key] = depths = cuts.depths(self.aside, self.lean)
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
        cells = ends[cuts.line] * stands.inset.shape[1] + stands.ground.outline_of[cuts.layer]
        needed = self.lean * stands.doubt.take(cells) - SKIN if self.lean else -SKIN
        return np.asarray(stands.inset.take(cells) >= needed)


def sight_line(terrain: Sequence[Terrain], observer: Unit, target: Unit) -> SightLine:
    return SightLines(Stands((observer, target), terrain), np.array([0]), np.array([1])).in_full()[0]
