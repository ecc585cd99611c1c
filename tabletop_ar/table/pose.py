"""Places on the table: inches from the near left corner, x to the right and y away."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

Point = tuple[float, float]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]


@dataclass(frozen=True)
class Pose:
    """A place and a heading."""

    x: float
    y: float
    heading: float = 90.0
    """Degrees anticlockwise from +x."""

    @property
    def at(self) -> Point:
        return (self.x, self.y)

    def table_from_local(self, offsets: ArrayLike) -> Floats:
        """Points given as [right, forward] of this pose, in table coordinates."""
        return np.asarray(np.asarray(offsets, float) @ self._axes() + self.at)

    def local_from_table(self, points: ArrayLike) -> Floats:
        """Table points as [right, forward] of this pose."""
        return np.asarray((np.asarray(points, float) - self.at) @ self._axes().T)

    def bearing_of(self, point: Point) -> float:
        """The bearing of a point, in degrees anticlockwise from the heading, from -180 to 180."""
        return turn_between(self.heading, math.degrees(math.atan2(point[1] - self.y, point[0] - self.x)))

    def _axes(self) -> Floats:
        turn = math.radians(self.heading - 90)
        return np.array([[math.cos(turn), math.sin(turn)], [-math.sin(turn), math.cos(turn)]])


TABLE_FRAME = Pose(0.0, 0.0, 90.0)
"""The pose whose local coordinates are the table's own."""


def turn_between(start: float, end: float) -> float:
    """The shorter way round from one heading to another, from -180 to 180 degrees."""
    return (end - start + 180) % 360 - 180
