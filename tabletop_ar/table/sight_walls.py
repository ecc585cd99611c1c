"""The ruling that a unit looks over a wall that it stands at, so that wall gives its target no cover."""

import numpy as np

from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight_cuts import Cuts
from tabletop_ar.table.stands import Stands


class OwnWalls:
    """Finds where lines pass through a wall that their observer is at, and their target is not.

    A base is at a wall when it is near both the wall and the face that the line crosses, extended if need be.
    So a straight wall is one wall however many pieces it is laid in, and a field's far wall is another.
    """

    def __init__(self, stands: Stands, observers: Indices, targets: Indices, cuts: Cuts) -> None:
        self._stands, self._cuts, self._within = stands, cuts, stands.rulings.own_wall_within
        self._ends = observers[cuts.line], targets[cuts.line]
        self._outline = stands.ground.outline_of[cuts.layer]
        self._gaps = [stands.gaps_to(end, self._outline, self._within) for end in self._ends]

    def passages(self, aside: float, lean: float) -> Flags:
        """For each edge that `cuts` holds, whether a line goes in or out of its observer's own wall there."""
        cuts = self._cuts
        own = np.zeros(len(cuts.meeting), bool)
        edges = cuts.passages(aside, among=np.isfinite(self._gaps[0]))
        meeting = cuts.meeting[edges[0]]
        normal_x, normal_y, *distances = cuts.faces(edges)
        at_wall = []
        for end, gaps, distance, against in zip(
            self._ends, self._gaps, distances, (lean, -lean), strict=True
        ):
            unit = end[meeting]
            to_face: Floats = (distance - self._stands.extent(unit, normal_x, normal_y)).min(axis=0)
            doubt = self._stands.doubt[unit, self._outline[meeting]]
            at_wall.append(np.maximum(gaps[meeting], to_face) + against * doubt <= self._within + SLACK)
        own[edges[:, at_wall[0] & ~at_wall[1]]] = True
        return own
