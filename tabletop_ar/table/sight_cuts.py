"""How far many lines run inside terrain of one kind.

The length of a line inside an outline is the sum of its exits less the sum of its entries. That needs
no sorting and no shapes to be built, and it holds for outlines with bays and holes.
"""

from dataclasses import dataclass

import numpy as np

from tabletop_ar.table.ground import Ground
from tabletop_ar.table.obstacles import SKIN
from tabletop_ar.table.pose import Floats, Indices


@dataclass(frozen=True)
class Rays:
    """Lines from centre to centre. Distances along one are from its start."""

    x: Floats
    y: Floats
    along_x: Floats
    along_y: Floats
    length: Floats
    first: Floats
    last: Floats
    """The stretch between the two bases."""
    height: Floats
    climb: Floats
    """Never exactly nought."""
    start_error: Floats
    end_error: Floats


class Cuts:
    """One element of `line` and `layer` for each meeting of a line with a layer that it may enter."""

    def __init__(self, rays: Rays, ground: Ground, layers: Indices) -> None:
        self._rays, self._ground = rays, ground
        self._leeway = np.maximum(rays.start_error, rays.end_error)
        self._across = rays.along_x * rays.y - rays.along_y * rays.x
        self._behind = rays.along_x * rays.x + rays.along_y * rays.y
        self._meet(layers)
        self._find_edges(layers)
        self._crossings: dict[float, tuple[Floats, Floats]] = {}
        self._ends = self._window[0][self._meeting], self._window[1][self._meeting]
        self._doubts: list[Floats] = []

    def depths(self, aside: float = 0.0, apart: float = 0.0) -> Floats:
        """For each meeting, with the line moved to its left and lengthened by these shares of the errors."""
        low, high = self._ends
        if (aside or apart) and not self._doubts:
            self._doubts = list(self._doubt(np.array([self._from[1], self._to[1], low, high])))
        if apart:
            low, high = low - apart * self._doubts[2], high + apart * self._doubts[3]
        if aside not in self._crossings:
            self._crossings[aside] = self._cross(aside)
        at, leaving = self._crossings[aside]
        inside = leaving * np.minimum(np.maximum(at, low), high)
        return np.bincount(self._meeting, inside, len(self.line)).astype(float, copy=False)

    def stretches(self) -> tuple[Indices, Floats]:
        """Each unbroken run inside a layer: its meeting, and where it starts and ends."""
        at, leaving = self._cross(0.0)
        crossed = np.flatnonzero(leaving)
        crossed = crossed[np.lexsort((at[crossed], self._meeting[crossed]))]
        ends = np.clip(at, *self._ends)[crossed].reshape(-1, 2)
        real = ends[:, 1] > ends[:, 0]
        return self._meeting[crossed[::2]][real], ends[real]

    def _meet(self, layers: Indices) -> None:
        """Keep the lines that pass through a layer's bounding circle at its height."""
        rays, ground = self._rays, self._ground
        # Single precision halves the work on the largest arrays, and a hundredth of an inch covers its loss.
        halfway = self._behind + rays.length / 2
        along_x, along_y, across, halfway, leeway, half_length = np.array(
            [rays.along_x, rays.along_y, self._across, halfway, self._leeway, rays.length / 2], np.float32
        )
        x, y = ground.centres[layers].astype(np.float32).T[:, :, None]
        reach = (ground.radii + ground.errors + 0.01)[layers, None].astype(np.float32)
        beside, beyond = y * along_x, x * along_x
        beside -= x * along_y
        beside -= across
        beyond += y * along_y
        beyond -= halfway
        np.abs(beyond, out=beyond)
        beyond -= half_length
        np.maximum(np.abs(beside, out=beside), beyond, out=beside)
        beside -= leeway
        row, line = np.divmod(np.flatnonzero(beside < reach), len(rays.x))
        layer = layers[row]

        height, climb = rays.height[line] + SKIN, rays.climb[line]
        at_bottom, at_top = (ground.bottoms[layer] - height) / climb, (ground.tops[layer] - height) / climb
        lowest = np.maximum(rays.first[line], np.minimum(at_bottom, at_top))
        highest = np.minimum(rays.last[line], np.maximum(at_bottom, at_top))
        kept = np.flatnonzero(lowest < highest)
        self.line: Indices = line[kept]
        self.layer: Indices = layer[kept]
        self._window = lowest[kept], highest[kept]
        """The part of the stretch that is at the layer's height."""

    def _find_edges(self, layers: Indices) -> None:
        """Keep the edges that a line crosses, or would if it were moved by its errors."""
        rays, ground = self._rays, self._ground
        along_x, along_y = rays.along_x[self.line], rays.along_y[self.line]
        across, leeway = self._across[self.line], self._leeway[self.line] + ground.errors[self.layer] + SKIN
        upper, lower = across + leeway, across - leeway
        bounds = np.searchsorted(self.layer, [layers, layers + 1]).T.tolist()
        meetings, edges, rims, count = [np.empty(0, np.intp)], [np.empty(0, np.intp)], [np.empty((0, 2))], 0
        for layer, (start, end) in zip(layers.tolist(), bounds, strict=True):
            if start == end:
                continue
            corners, joined = ground.layers[layer].rim
            left = corners[:, 1:] * along_x[start:end]
            left -= corners[:, :1] * along_y[start:end]
            above, below = left > upper[start:end], left < lower[start:end]
            clear = (above[:-1] & above[1:]) | (below[:-1] & below[1:])
            edge, meeting = np.divmod((joined[:, None] > clear).ravel().nonzero()[0], end - start)
            meetings.append(meeting + start)
            edges.append(edge + count)
            rims.append(corners)
            count += len(corners)

        self._meeting = meeting = np.concatenate(meetings)
        edge, (x, y) = np.concatenate(edges), np.concatenate(rims).T.copy()
        along_x, along_y, across = along_x[meeting], along_y[meeting], across[meeting]
        behind = self._behind[self.line][meeting]
        self._from, self._to = (
            (at_y * along_x - at_x * along_y - across, at_x * along_x + at_y * along_y - behind)
            for at_x, at_y in ((x[edge], y[edge]), (x[edge + 1], y[edge + 1]))
        )

    def _doubt(self, at: Floats) -> Floats:
        """How far the line and the layer may be from where they seem, at a distance along the line."""
        rays, line, meeting = self._rays, self.line, self._meeting
        share = np.clip(at / rays.length[line][meeting], 0.0, 1.0)
        at_start = rays.start_error[line] + self._ground.errors[self.layer]
        return np.asarray(at_start[meeting] + share * (rays.end_error - rays.start_error)[line][meeting])

    def _cross(self, aside: float) -> tuple[Floats, Floats]:
        """Where the line meets each edge, and 1 if it leaves there, -1 if it enters, 0 if it misses."""
        (left, start), (next_left, end) = self._from, self._to
        if aside:
            left, next_left = left - aside * self._doubts[0], next_left - aside * self._doubts[1]
        leaving = (next_left > 0).astype(float) - (left > 0)
        return start + (end - start) * left / np.where(leaving, left - next_left, 1.0), leaving
