"""Distances between bases, exact for round, rectangular and oval ones."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Floats, Indices, Point

SLACK = 1e-4
"""Allowed at every limit, so that rounding never decides one. Far finer than anything can be placed."""

_CORNERS = np.array([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])
_OVAL_STEPS = 25
"""Halvings of a half turn, which find the gap beside an oval to a few millionths of an inch."""
_TURN = np.linspace(0, 2 * np.pi, 1024, endpoint=False)
_FINE_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
"""Stretched to an oval 200 mm long, it is within a fifth of `SLACK` of the true curve."""


class Bases:
    """Many placed units as arrays. Each base is a rectangle, the oval in one, or a point with a radius."""

    def __init__(self, units: Sequence[Unit]) -> None:
        rows = [
            (pose.x, pose.y, pose.heading, unit.base.width, unit.base.depth, unit.base.round, unit.error)
            for unit in units
            if (pose := unit.pose)
        ]
        columns: Floats = np.array(rows, float).reshape(len(units), 7).T.copy()
        self.x, self.y, self.heading, width, depth, is_round, self.error = columns
        self.cos, self.sin = np.cos(np.radians(self.heading)), np.sin(np.radians(self.heading))
        self.round = is_round > 0
        self.oval = np.array([unit.base.oval for unit in units], bool)
        self.radius: Floats = np.where(self.round, width / 2, 0.0)
        self.half_width: Floats = np.where(self.round, 0.0, width / 2)
        self.half_depth: Floats = np.where(self.round, 0.0, depth / 2)

    def rim(self, which: Indices, along_x: Floats, along_y: Floats) -> Floats:
        """The distance from each centre to the base's rim, along a unit vector."""
        if self.round[which].all():
            return self.radius[which]
        cos, sin = self.cos[which], self.sin[which]
        sideways = self.half_width[which] / (np.abs(along_x * sin - along_y * cos) + 1e-15)
        forwards = self.half_depth[which] / (np.abs(along_x * cos + along_y * sin) + 1e-15)
        nearest = np.minimum(sideways, forwards)
        if (oval := self.oval[which]).any():
            nearest = np.where(oval, sideways * forwards / (np.hypot(sideways, forwards) + 1e-15), nearest)
        return np.asarray(nearest + self.radius[which])

    def extent(self, which: Indices, along_x: Floats, along_y: Floats) -> Floats:
        """How far each base's furthest point is ahead of its centre, along a unit vector."""
        cos, sin = self.cos[which], self.sin[which]
        sideways = self.half_width[which] * np.abs(along_x * sin - along_y * cos)
        forwards = self.half_depth[which] * np.abs(along_x * cos + along_y * sin)
        furthest = np.where(self.oval[which], np.hypot(sideways, forwards), sideways + forwards)
        return np.asarray(furthest + self.radius[which])

    def gaps(self, ones: Indices, others: Indices) -> Floats:
        """The distance between each two bases' nearest edges; nought where they overlap."""
        return np.maximum(self.clearances(ones, others), 0.0)

    def clearances(self, ones: Indices, others: Indices) -> Floats:
        """As `gaps`, but negative by the depth of a slight overlap."""
        gap = np.minimum(
            self._outside(ones, *self._local(ones, self.x[others], self.y[others])),
            self._outside(others, *self._local(others, self.x[ones], self.y[ones])),
        )
        square = np.flatnonzero(~self.round[ones] & ~self.round[others])
        if len(square):
            there, apart_there = self._from_corners(ones[square], others[square])
            back, apart_back = self._from_corners(others[square], ones[square])
            apart = np.maximum(apart_there, apart_back)
            gap[square] = np.where(apart > 0, np.minimum(there, back), apart)
        if len(curved := np.flatnonzero(self.oval[ones] | self.oval[others])):
            gap[curved] = self._beside_ovals(ones[curved], others[curved])
        return gap - self.radius[ones] - self.radius[others]

    def centre_clearances(self, rectangles: Indices, others: Indices) -> Floats:
        """How far the others' centres are beyond the sides of rectangular bases; negative inside."""
        right, forward = self._local(rectangles, self.x[others], self.y[others])
        return np.maximum(
            np.abs(right) - self.half_width[rectangles], np.abs(forward) - self.half_depth[rectangles]
        )

    def corners(self, which: Indices) -> tuple[Floats, Floats]:
        """The bases' corners: x and y, four rows of each. A round base has all four at its centre."""
        right, forward = _CORNERS[:, :1] * self.half_width, _CORNERS[:, 1:] * self.half_depth
        x = self.x + right * self.sin + forward * self.cos
        y = self.y - right * self.cos + forward * self.sin
        return x.take(which, axis=1), y.take(which, axis=1)

    def _beside_ovals(self, ones: Indices, others: Indices) -> Floats:
        """The widest strip that fits between each two bases, radii aside, found by halving its angle."""
        run_x, run_y = self.x[others] - self.x[ones], self.y[others] - self.y[ones]
        length = np.hypot(run_x, run_y)
        run_x = np.where(length > 0, run_x, 1e-15)
        ahead_x, ahead_y = run_x / np.maximum(length, 1e-15), run_y / np.maximum(length, 1e-15)
        first, second = self._furthest_points(ones), self._furthest_points(others)
        x, y, step = ahead_x, ahead_y, math.pi / 4
        for _ in range(_OVAL_STEPS):
            (first_x, first_y), (second_x, second_y) = first(x, y), second(x, y)
            left_x, left_y = run_x - first_x - second_x, run_y - first_y - second_y
            gap = left_x * x + left_y * y
            # Until a strip is found, slide across the line of centres: that has no false maximum.
            slope = np.where(gap > 0, left_y * x - left_x * y, left_y * ahead_x - left_x * ahead_y)
            cos, sin = math.cos(step), np.copysign(math.sin(step), slope)
            x, y, step = x * cos - y * sin, y * cos + x * sin, step / 2
        return np.asarray(gap)

    def _furthest_points(self, which: Indices) -> Callable[[Floats, Floats], tuple[Floats, Floats]]:
        """A function that gives each base's furthest point along a direction, from its centre."""
        cos, sin, oval = self.cos[which], self.sin[which], self.oval[which]
        width, depth = self.half_width[which], self.half_depth[which]

        def furthest(x: Floats, y: Floats) -> tuple[Floats, Floats]:
            right, forward = width * (x * sin - y * cos), depth * (x * cos + y * sin)
            size = np.sqrt(right * right + forward * forward) + 1e-15
            right = width * np.where(oval, right / size, np.sign(right))
            forward = depth * np.where(oval, forward / size, np.sign(forward))
            return right * sin + forward * cos, forward * sin - right * cos

        return furthest

    def _local(self, frame: Indices, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        x, y, cos, sin = x - self.x[frame], y - self.y[frame], self.cos[frame], self.sin[frame]
        return x * sin - y * cos, x * cos + y * sin

    def _outside(self, frame: Indices, right: Floats, forward: Floats) -> Floats:
        beside = np.maximum(np.abs(right) - self.half_width[frame], 0.0)
        beyond = np.maximum(np.abs(forward) - self.half_depth[frame], 0.0)
        return np.asarray(np.sqrt(beside * beside + beyond * beyond))

    def _from_corners(self, frame: Indices, others: Indices) -> tuple[Floats, Floats]:
        """The distance to the nearest of the others' corners, and how far one side clears all four."""
        right, forward = self._local(frame, *self.corners(others))
        beside = np.maximum(right.min(axis=0), -right.max(axis=0)) - self.half_width[frame]
        beyond = np.maximum(forward.min(axis=0), -forward.max(axis=0)) - self.half_depth[frame]
        return self._outside(frame, right, forward).min(axis=0), np.maximum(beside, beyond)


def nearest_points(one: Unit | Point, other: Unit | Point, centres: bool = False) -> tuple[Point, Point]:
    """The two points between which a range is measured. They are the same where bases overlap."""
    (first, first_radius), (second, second_radius) = core_of(one, centres), core_of(other, centres)
    start, end = shapely.get_coordinates(shapely.shortest_line(first, second))
    length = math.dist(start, end)
    step = (end - start) / max(length, first_radius + second_radius, 1e-15)
    start, end = start + step * first_radius, end - step * second_radius
    return (float(start[0]), float(start[1])), (float(end[0]), float(end[1]))


def range_between(one: Unit | Point, other: Unit | Point, centres: bool = False) -> float:
    """The range between two units or places: edge to edge, or between centres."""
    (first, first_radius), (second, second_radius) = core_of(one, centres), core_of(other, centres)
    return max(first.distance(second) - first_radius - second_radius, 0.0)


def core_of(end: Unit | Point, centre: bool = False) -> tuple[BaseGeometry, float]:
    """A base, a place or a unit's centre, as a shape and the radius that is added all round it."""
    if not isinstance(end, Unit):
        return shapely.Point(end), 0.0
    if end.pose is None:
        raise ValueError(f"{end.name} has no position to measure from")
    if centre or end.base.round:
        return shapely.Point(end.pose.at), 0.0 if centre else end.base.width / 2
    if end.base.oval:
        rim = _FINE_CIRCLE * (end.base.width / 2, end.base.depth / 2)
        return shapely.Polygon(end.pose.table_from_local(rim)), 0.0
    return shapely.Polygon(end.footprint), 0.0
