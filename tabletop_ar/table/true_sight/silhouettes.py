"""Units as solids, each its base raised to its height: where an eye sees their sides, foot and top."""

import numpy as np

from tabletop_ar.table.pose import Floats, Indices
from tabletop_ar.table.stands import Stands
from tabletop_ar.table.true_sight.directions import Screens

_TINY = 1e-9
_EITHER_WAY = np.array([[1.0], [-1.0]])
_ON_RIM = 1 + 1e-9
"""An eye exactly on a base's rim is over it, however the table is turned."""


class Silhouettes:
    """The outlines of units, as seen from the top centres of others."""

    def __init__(self, stands: Stands, tops: Floats) -> None:
        self.stands, self.top, self.foot = stands, tops, tops - stands.height
        self._half_width = np.maximum(stands.half_width + stands.radius, _TINY)
        self._half_depth = np.maximum(stands.half_depth + stands.radius, _TINY)
        self.radius: Floats = stands.radius + np.hypot(stands.half_width, stands.half_depth)
        """Of a circle that holds each base."""
        self._square = ~(stands.round | stands.oval)

    def sides(self, eyes: Indices, units: Indices) -> tuple[Floats, Floats, Floats]:
        """The angle at which each unit starts, the angle that it spans, and its distance.

        The span is nought if the eye is over the unit's base.
        """
        stands = self.stands
        run_x, run_y = stands.x[units] - stands.x[eyes], stands.y[units] - stands.y[eyes]
        right, forward = self._scaled(units, -run_x, -run_y)
        # Scaled so that the base is a unit circle or square, the points where the eye's lines touch it.
        squared = np.maximum(right * right + forward * forward, 1.0)
        aside = np.sqrt(squared - 1) * _EITHER_WAY
        across, along = (right - aside * forward) / squared, (forward + aside * right) / squared
        over_base = squared <= _ON_RIM
        if (square := self._square[units]).any():
            # From beside a face these are its two corners; from off a corner, the two next to it.
            column, row = (np.sign(each) * (np.abs(each) > _ON_RIM) for each in (right, forward))
            across = np.where(square, np.where(row == 0, column, -_EITHER_WAY * row), across)
            along = np.where(square, np.where(column == 0, row, _EITHER_WAY * column), along)
            over_base = np.where(square, (column == 0) & (row == 0), over_base)
        across, along = across * self._half_width[units], along * self._half_depth[units]
        x = run_x + across * stands.sin[units] + along * stands.cos[units]
        y = run_y - across * stands.cos[units] + along * stands.sin[units]
        offsets = np.arctan2(run_x * y - run_y * x, run_x * x + run_y * y)
        start = np.arctan2(run_y, run_x) + offsets.min(axis=0)
        span = np.where(over_base, 0.0, np.abs(offsets[0] - offsets[1]))
        return start, span, np.sqrt(run_x * run_x + run_y * run_y) + _TINY

    def screens(self, eyes: Indices, units: Indices, causes: Indices) -> Screens:
        """The units as obstacles."""
        start, span, distance = self.sides(eyes, units)
        near, far = np.maximum(distance - self.radius[units], _TINY), distance + self.radius[units]
        return Screens(
            eyes, causes, start, span, near, far, self.top[units] - self.top[eyes], self.stands.error[units]
        )

    def gradients(
        self, eyes: Indices, units: Indices, along_x: Floats, along_y: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Along directions that meet the units: the distance, and the gradients to foot and top."""
        stands = self.stands
        right, forward = self._scaled(
            units, stands.x[eyes] - stands.x[units], stands.y[eyes] - stands.y[units]
        )
        to_right, to_forward = self._scaled(units, along_x, along_y)
        pace = to_right * to_right + to_forward * to_forward
        middle = -(right * to_right + forward * to_forward) / pace
        half = np.sqrt(np.maximum(middle * middle - (right * right + forward * forward - 1) / pace, 0.0))
        near, far = middle - half, middle + half
        if len(square := np.flatnonzero(self._square[units])):
            steps = np.array([to_right[square], to_forward[square]])
            steps[np.abs(steps) < _TINY] = _TINY
            middles, halves = -np.array([right[square], forward[square]]) / steps, 1 / np.abs(steps)
            near[square], far[square] = (middles - halves).max(axis=0), (middles + halves).min(axis=0)
        near = np.maximum(near, _TINY)
        far, eye = np.maximum(far, near), self.top[eyes]
        foot, top = self.foot[units] - eye, self.top[units] - eye
        return near, foot / np.where(foot < 0, near, far), top / np.where(top > 0, near, far)

    def _scaled(self, units: Indices, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """Offsets as right and forward of each unit, in half widths and half depths."""
        cos, sin = self.stands.cos[units], self.stands.sin[units]
        return (x * sin - y * cos) / self._half_width[units], (x * cos + y * sin) / self._half_depth[units]
