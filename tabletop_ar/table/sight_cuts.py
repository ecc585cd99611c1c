"""How far many lines run inside terrain of one kind.

The length of a line inside an outline is the sum of its exits less the sum of its entries. That needs
no sorting and no shapes to be built, and it holds for outlines with bays and holes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from propcache.api import cached_property

from tabletop_ar.table.ground import Ground
from tabletop_ar.table.obstacles import SKIN, Rise
from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight_slopes import clear_of, surely_under
from tabletop_ar.table.stretches import Stretches, order_by

TRACE = SKIN / 10
"""A smaller depth is only rounding."""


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
    start_height_error: Floats
    end_height_error: Floats


@dataclass(frozen=True)
class Reading:
    """How to read a set of `Cuts`: over which part of each line, and with the line moved how far."""

    under_bases: bool = False
    """From centre to centre, and not only between the bases."""
    aside: float = 0.0
    """The line is moved to its left by this share of the errors."""
    lean: float = 0.0
    """It is lengthened and lowered, and slopes are pushed out, by this share of the errors."""
    other_level: bool = False
    """An end has been put on the other side of a hill's edge."""


class Cuts:
    """Lines cut by layers. `line` and `layer` have an element for each meeting of one with the other."""

    def __init__(self, rays: Rays, ground: Ground, layers: Indices) -> None:
        self._rays, self._ground = rays, ground
        self._leeway = np.maximum(rays.start_error, rays.end_error)
        self._across = rays.along_x * rays.y - rays.along_y * rays.x
        self._behind = rays.along_x * rays.x + rays.along_y * rays.y
        self._heights_in_doubt = bool(rays.start_height_error.any() or rays.end_height_error.any())
        self._meet(layers)
        self._find_edges(layers)
        self.spared = np.zeros((2, len(self.line)))
        """For each meeting, how much of a moved line's start (first row) and end is left out under bases."""
        self._line_and_body = self.line * len(ground.bodies) + ground.body_of[self.layer]
        self._on_slope = ground.sloped[self.layer]
        """The meetings whose line meets a sloped layer of the same body."""
        self._hills = ground.kinds[layers[0]] == "hill"
        if self._on_slope.any() and not self._hills:
            self._on_slope = np.isin(self._line_and_body, self._line_and_body[self._on_slope])
        self._crossings: dict[float, tuple[Floats, Floats]] = {}
        self._windows: dict[tuple[bool, bool, float], tuple[Floats, Floats]] = {}
        self._clear: dict[float, Stretches] = {}
        self._met: dict[float, Flags] = {}

    def depths(self, reading: Reading, skipped: Flags | None = None) -> Floats:
        """Inches inside the layer, for each meeting. `skipped` marks the edges of passages to omit.

        Under the bases a sloped hill only ever blocks, so it is given as 1 or 0, which is far quicker.
        """
        at, leaving = self._cross(reading.aside)
        low, high = self._window(reading)
        inside = leaving * np.minimum(np.maximum(at, low[self.meeting]), high[self.meeting])
        inside = inside if skipped is None else inside * ~skipped
        depths = np.bincount(self.meeting, inside, len(self.line)).astype(float, copy=False)
        if self._hills and reading.under_bases and self._on_slope.any():
            depths = np.where(self._on_slope, self._under_hills(reading.lean), depths)
        elif self._on_slope.any():
            under = self._under_slopes(reading, skipped)
            depths = depths * ~self._on_slope + np.bincount(under.owner, under.end - under.start, len(depths))
        return depths

    def stretches(self, under_bases: bool = False, skipped: Flags | None = None) -> Stretches:
        """Each unbroken run inside a layer, owned by its meeting."""
        reading = Reading(under_bases)
        level = self._inside(reading, ~self._on_slope, skipped)
        return (
            Stretches.together([level, self._under_slopes(reading, skipped)])
            if self._on_slope.any()
            else level
        )

    def passages(self, aside: float, among: Flags) -> Indices:
        """The edges by which these meetings' lines enter (first row) and then leave (second) their layers."""
        at, leaving = self._cross(aside)
        crossed = np.flatnonzero((leaving != 0) & among[self.meeting])
        return np.asarray(crossed[order_by(self.meeting[crossed], at[crossed])].reshape(-1, 2).T)

    def faces(self, edges: Indices) -> tuple[Floats, Floats, Floats, Floats]:
        """Each edge's unit normal, x and y, and how far the edge, extended, is from each end of its line.

        A line through a corner belongs to neither of its edges, so that face is taken square to the line.
        """
        rays, line = self._rays, self.line[self.meeting[edges]]
        left, start = self._from[0][edges], self._from[1][edges]
        ahead, aside = self._to[0][edges] - left, start - self._to[1][edges]
        ahead, aside = np.array([ahead, aside]) / np.maximum(np.hypot(ahead, aside), 1e-15)
        at_first, at_last = np.abs(left) < SLACK, np.abs(self._to[0][edges]) < SLACK
        start, corner = np.where(at_last, self._to[1][edges], start), at_first | at_last
        ahead, aside = np.where(corner, 1.0, ahead), np.where(corner, 0.0, aside)
        along_x, along_y, offset = rays.along_x[line], rays.along_y[line], start * ahead + left * aside
        normal = ahead * along_x - aside * along_y, ahead * along_y + aside * along_x
        return *normal, np.abs(offset), np.abs(offset - rays.length[line] * ahead)

    def _inside(self, reading: Reading, among: Flags, skipped: Flags | None) -> Stretches:
        """Where these meetings' lines are within their layers' outlines and heights, slopes aside."""
        edges = self.passages(reading.aside, among)
        edges = edges if skipped is None else edges[:, ~skipped[edges[0]]]
        meeting, (low, high) = self.meeting[edges[0]], self._window(reading)
        start, end = np.minimum(np.maximum(self._cross(reading.aside)[0][edges], low[meeting]), high[meeting])
        real = end > start
        return Stretches(meeting[real], start[real], end[real])

    def _under_slopes(self, reading: Reading, skipped: Flags | None) -> Stretches:
        """The runs inside bodies whose slopes a line meets. Where layers overlap, a run counts once."""
        if reading.lean not in self._clear:
            self._clear[reading.lean] = self._clear_of_slopes(reading.lean, self._on_slope)
        under = self._inside(reading, self._on_slope, skipped).without(self._clear[reading.lean])
        return under.without_overlaps(self._line_and_body[under.owner])

    def _under_hills(self, lean: float) -> Flags:
        """Which meetings pass under a sloped hill. A slope is pushed out every way by `lean`."""
        if lean not in self._met:
            met, unsettled = self._surely_under.copy(), self._on_slope & ~self._surely_under
            if lean:
                # Pushing a slope out clears no line, and pulling it in blocks none.
                plain = self._under_hills(0.0)
                met, unsettled = (plain.copy(), unsettled & ~plain) if lean > 0 else (met, unsettled & plain)
            inside = self._inside(Reading(True, 0.0, lean), unsettled, None)
            under = inside.without(self._clear_of_slopes(lean, np.bincount(inside.owner, None, len(met)) > 0))
            met[under.owner[under.end - under.start > TRACE]] = True
            self._met[lean] = met
        return self._met[lean]

    @cached_property
    def _surely_under(self) -> Flags:
        sure = np.zeros(len(self.line), bool)
        for slope, meetings, lines in self._by_slope(-1.0, self._on_slope):
            sure[meetings] = surely_under(slope, lines)
        return sure

    def _clear_of_slopes(self, lean: float, among: Flags) -> Stretches:
        """Where these meetings' lines are above their layers' slopes."""
        found = []
        for slope, meetings, lines in self._by_slope(lean, among):
            clear = clear_of(slope, lines)
            found.append(replace(clear, owner=meetings[clear.owner]))
        return Stretches.together(found)

    def _by_slope(self, lean: float, among: Flags) -> Iterator[tuple[Rise, Indices, Floats]]:
        """Each slope, those of these meetings that are with it, and their lines as `clear_of` takes them."""
        rays, ground = self._rays, self._ground
        low, high = self._window(Reading(True, 0.0, lean))
        wanted = np.flatnonzero(among & (low < high))
        for layer in np.unique(self.layer[wanted]).tolist():
            if slope := ground.layers[layer].slope:
                meetings = wanted[self.layer[wanted] == layer]
                line = self.line[meetings]
                height, climb = self._course(line, lean)
                doubt = rays.start_error[line] + ground.errors[layer]
                doubt_growth = (rays.end_error[line] - rays.start_error[line]) / rays.length[line]
                inset = (height - slope.foot) / slope.steepness - lean * doubt + SKIN
                growth = climb / slope.steepness - lean * doubt_growth
                plan = rays.x[line], rays.y[line], rays.along_x[line], rays.along_y[line]
                yield slope, meetings, np.array([*plan, low[meetings], high[meetings], inset, growth])

    def _course(self, line: Indices, lean: float) -> tuple[Floats, Floats]:
        """Each line's height at its start, and its climb, lowered by this share of its errors of height."""
        rays = self._rays
        height, climb = rays.height[line] + SKIN, rays.climb[line]
        if lean and self._heights_in_doubt:
            start, end = lean * rays.start_height_error[line], lean * rays.end_height_error[line]
            height, climb = height - start, climb - (end - start) / rays.length[line]
            climb[climb == 0] = 1e-15
        return height, climb

    def _at_height(self, line: Indices, layer: Indices, lean: float) -> tuple[Floats, Floats]:
        """From where to where each line is at its layer's height."""
        height, climb = self._course(line, lean)
        at_bottom, at_top = (
            (levels[layer] - height) / climb for levels in (self._ground.bottoms, self._ground.tops)
        )
        return np.minimum(at_bottom, at_top), np.maximum(at_bottom, at_top)

    def _window(self, reading: Reading) -> tuple[Floats, Floats]:
        """For each meeting, the part of the line that counts and is at the layer's height."""
        lean, moved = reading.lean, bool(reading.aside or reading.lean or reading.other_level)
        if (key := (reading.under_bases, moved, lean)) not in self._windows:
            rays, line = self._rays, self.line
            low, high = self._at_height(line, self.layer, lean)
            first, last = rays.first[line], rays.last[line]
            if reading.under_bases:
                near, far = self.spared * (moved * (1 + max(lean, 0.0) / 2))
                first, last = np.minimum(first, near), np.maximum(last, rays.length[line] - far)
            low, high = np.maximum(low, first), np.minimum(high, last)
            real, every = low < high, np.arange(len(line))
            if lean:
                low, high = low - lean * self._doubt(every, low), high + lean * self._doubt(every, high)
            self._windows[key] = np.where(real, low, 0.0), np.where(real, high, 0.0)
        return self._windows[key]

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

        kept = np.zeros(len(line), bool)
        for lean in (-1.0, 0.0, 1.0) if self._heights_in_doubt else (0.0,):
            low, high = self._at_height(line, layer, lean)
            kept |= np.maximum(low, 0.0) < np.minimum(high, rays.length[line])
        self.line: Indices = line[kept]
        self.layer: Indices = layer[kept]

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

        self.meeting = meeting = np.concatenate(meetings)
        """For each edge that is kept, its meeting."""
        edge, (x, y) = np.concatenate(edges), np.concatenate(rims).T.copy()
        along_x, along_y, across = along_x[meeting], along_y[meeting], across[meeting]
        behind = self._behind[self.line][meeting]
        self._from, self._to = (
            (at_y * along_x - at_x * along_y - across, at_x * along_x + at_y * along_y - behind)
            for at_x, at_y in ((x[edge], y[edge]), (x[edge + 1], y[edge + 1]))
        )

    def _doubt(self, meeting: Indices, at: Floats) -> Floats:
        """How far the line and the layer may be from where they seem, at a distance along the line."""
        rays, line = self._rays, self.line
        share = np.clip(at / rays.length[line][meeting], 0.0, 1.0)
        at_start = rays.start_error[line] + self._ground.errors[self.layer]
        return np.asarray(at_start[meeting] + share * (rays.end_error - rays.start_error)[line][meeting])

    @cached_property
    def _corner_doubts(self) -> Floats:
        return self._doubt(self.meeting, np.array([self._from[1], self._to[1]]))

    def _cross(self, aside: float) -> tuple[Floats, Floats]:
        """Where the line meets each edge, and 1 if it leaves there, -1 if it enters, 0 if it misses."""
        if aside not in self._crossings:
            (left, start), (next_left, end) = self._from, self._to
            if aside:
                left, next_left = (
                    left - aside * self._corner_doubts[0],
                    next_left - aside * self._corner_doubts[1],
                )
            leaving = (next_left > 0).astype(float) - (left > 0)
            at = start + (end - start) * left / np.where(leaving, left - next_left, 1.0)
            self._crossings[aside] = at, leaving
        return self._crossings[aside]
