"""One sight line in full, with names and places, for explaining a verdict."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import shapely

from tabletop_ar.table.obstacles import SKIN, Body
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Floats, Point

Owner = Literal["nobody", "observer", "target", "either"]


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

    @property
    def name(self) -> str:
        return " and ".join(dict.fromkeys(piece.name for piece in self.pieces))


@dataclass(frozen=True, slots=True)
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


def pieces_passed(body: Body, top: float, stretches: Floats) -> list[list[int]]:
    """For each stretch (a pair of points) in the layer with this top, the pieces that it runs through."""
    if len(body.pieces) == 1:
        return [[0]] * len(stretches)
    tall = np.flatnonzero(np.array(body.tops) >= top)
    lines = np.asarray(shapely.linestrings(stretches))
    apart = shapely.distance(np.array(body.shapes, object)[tall], lines[:, None])
    # A line down the seam between two pieces touches neither, so it takes the nearest.
    passed = apart <= apart.min(axis=1, keepdims=True) + SKIN
    return [tall[row].tolist() for row in passed]
