"""One sight line in full, with names and places, for explaining a verdict."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Literal

import numpy as np
import shapely

from tabletop_ar.table.obstacles import SKIN, Body, Layer
from tabletop_ar.table.pieces import TERRAIN_KINDS, Terrain
from tabletop_ar.table.pose import Flags, Floats, Indices, Point
from tabletop_ar.table.stands import Stands

Owner = Literal["nobody", "observer", "target", "either"]
Measure = Literal["depth", "block", "cover", "own wall"]
"""What a crossing is measured for. Each counts its own part of the line: see `SightLines`."""


@dataclass(frozen=True, slots=True)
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
    seam_with: tuple[Terrain, ...] = ()
    """If the line only runs down the crack between the body and its neighbours: those neighbours."""

    @property
    def name(self) -> str:
        return " and ".join(dict.fromkeys(piece.name for piece in self.pieces))


@dataclass(frozen=True, slots=True)
class SightLine:
    """One line's crossings of terrain, in plan from the observer's centre."""

    start: Point
    direction: Point
    crossings: tuple[Crossing, ...]
    """Those between the bases, in order from the observer."""
    measure: Callable[[str, Measure], Sequence[Crossing]] | None = field(
        default=None, compare=False, repr=False
    )
    """Gives the crossings of one kind for another purpose, when they are asked for."""

    def through(self, *kinds: str, unless_holding: Owner = "nobody") -> tuple[Crossing, ...]:
        """The crossings of these kinds between the bases, leaving out bodies that a given end stands in."""
        return _unless_holding([each for each in self.crossings if each.kind in kinds], unless_holding)

    def blocking(self, *kinds: str, unless_holding: Owner = "nobody") -> tuple[Crossing, ...]:
        """The crossings behind `SightLines.blocked_by`."""
        return _unless_holding(self._measured(kinds, "block"), unless_holding)

    def covering(self, *kinds: str, unless_holding: Owner = "nobody") -> tuple[Crossing, ...]:
        """The crossings behind `SightLines.covered_by`."""
        return _unless_holding(self._measured(kinds, "cover"), unless_holding)

    def own_walls(self, kinds: Sequence[str] = ("wall",)) -> tuple[Crossing, ...]:
        """The walls that would give cover, if the observer were not standing at them."""
        return tuple(self._measured(kinds, "own wall"))

    def depth(self, *kinds: str) -> float:
        """Inches run through terrain of these kinds, between the bases."""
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

    def _measured(self, kinds: Sequence[str], measure: Measure) -> Sequence[Crossing]:
        if self.measure is None:
            return () if measure == "own wall" else self.through(*kinds)
        found = (crossing for kind in in_stock_order(kinds) for crossing in self.measure(kind, measure))
        return sorted(found, key=attrgetter("stretches"))


def in_stock_order(kinds: Collection[str]) -> list[str]:
    """Kinds of terrain in a fixed order, which settles ties: the stock kinds, then users' own."""
    return [*(kind for kind in TERRAIN_KINDS if kind in kinds), *sorted(set(kinds).difference(TERRAIN_KINDS))]


def _unless_holding(crossings: Sequence[Crossing], owner: Owner) -> tuple[Crossing, ...]:
    return tuple(
        crossing
        for crossing in crossings
        if not (crossing.holds_observer and owner in ("observer", "either"))
        and not (crossing.holds_target and owner in ("target", "either"))
    )


def named_crossings(
    stands: Stands, line: Indices, layer: Indices, ends: Floats, points: Floats, holds: Flags
) -> dict[int, list[Crossing]]:
    """Gather stretches into one crossing for each line and body, by line.

    Each stretch has a line, a layer, two distances, two points, and whether its body holds each end.
    """
    ground = stands.ground
    runs: dict[tuple[int, int], list[tuple[list[float], list[int], list[Terrain], list[bool]]]] = {}
    for each in np.unique(layer).tolist():
        here, number = layer == each, int(ground.body_of[each])
        body = ground.bodies[number]
        pieces, seams = (
            pieces_passed(body, ground.layers[each], points[here]),
            seams_passed(body, points[here]),
        )
        found = zip(ends[here].tolist(), pieces, seams, holds[here].tolist(), strict=True)
        for owner, run in zip(line[here].tolist(), found, strict=True):
            runs.setdefault((owner, number), []).append(run)
    crossings: dict[int, list[Crossing]] = {}
    for (owner, number), own in runs.items():
        body, stretches = ground.bodies[number], [(run[0][0], run[0][1]) for run in own]
        crossed = tuple([body.pieces[piece] for piece in sorted({piece for run in own for piece in run[1]})])
        depth, held = sum([end - start for start, end in stretches]), own[0][3]
        seam = (
            tuple(piece for run in own for piece in run[2]) if body.seams and all(r[2] for r in own) else ()
        )
        kind = stands.body_kinds[number]
        crossing = Crossing(kind, crossed, depth, tuple(sorted(stretches)), held[0], held[1], seam)
        crossings.setdefault(owner, []).append(crossing)
    return crossings


def pieces_passed(body: Body, layer: Layer, stretches: Floats) -> list[list[int]]:
    """For each stretch (a pair of points) in one of a body's layers, the pieces that it runs through."""
    if len(body.pieces) == 1:
        return [[0]] * len(stretches)
    tall = np.flatnonzero(np.array(body.tops) >= (-np.inf if layer.slope else layer.top))
    lines = np.asarray(shapely.linestrings(stretches))
    apart = shapely.distance(np.array(body.shapes, object)[tall], lines[:, None])
    # A line down the seam between two pieces touches neither, so it takes the nearest.
    passed = apart <= apart.min(axis=1, keepdims=True) + SKIN
    return [tall[row].tolist() for row in passed]


def seams_passed(body: Body, stretches: Floats) -> list[list[Terrain]]:
    """For each stretch that is in a body's seams and misses its pieces, the neighbours across them."""
    neighbours: list[list[Terrain]] = [[] for _ in stretches]
    if body.seams:
        lines = np.asarray(shapely.linestrings(stretches))
        missing = np.flatnonzero(~shapely.intersects(shapely.union_all(body.shapes).buffer(-SKIN), lines))
        for seam in body.seams:
            for index in missing[shapely.intersects(seam.shape, lines[missing])].tolist():
                neighbours[index].append(seam.neighbour)
    return neighbours
