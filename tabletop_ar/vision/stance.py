"""How a base rests on sloping ground: the plane that it lies in."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from tabletop_ar.table.ground import surface_of
from tabletop_ar.table.pieces import Piece, Terrain, Unit
from tabletop_ar.table.pose import Floats, Pose
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.readers.stock import SQUARE

_STEEPEST = 1.0
"""Inches up for each inch in. No model stands on a steeper side, which is as good as sheer."""
_PAPER = 1.25
"""A tab's width, in tag sides."""
_NEAR = 3.0
"""Inches from a tag within which a slope may lift its base."""
_RAY_STEPS = 24


@dataclass(frozen=True)
class Stance:
    """A plane: its height at one place, and how fast that grows along x and y."""

    at: Floats
    height: float
    gradient: Floats
    gap: float = 0.0
    """How far it is, on average, above the ground that it bridges."""

    @classmethod
    def level(cls, height: float) -> "Stance":
        return cls(np.zeros(2), height, np.zeros(2))

    @property
    def up(self) -> Floats:
        x, y = self.gradient.tolist()
        return np.asarray(np.array([-x, -y, 1]) / math.hypot(x, y, 1))

    def meet(self, camera: Floats, rays: Floats, above: float) -> Floats:
        """Find where rays (N, 3) from the camera come within `above` of the plane, as points (N, 3)."""
        up = self.up
        drop = (camera - (*self.at, self.height)) @ up - above
        return np.asarray(camera + rays * (drop / np.maximum(-rays @ up, 1e-3))[:, None])


def is_walkable_slope(hill: Terrain) -> bool:
    return hill.slope > 0 and hill.height <= _STEEPEST * hill.slope


class Slopes:
    """The sloped hills near one tag's ray."""

    def __init__(self, terrain: Sequence[Terrain], registration: Registration, pixel: Floats) -> None:
        self._registration, self._pixel, self._shapes = registration, pixel, []
        hills = [t for t in terrain if t.kind == "hill" and t.pose and is_walkable_slope(t)]
        self._top = max((hill.height for hill in hills), default=0.0)
        if hills:
            self._surface = surface_of(terrain)
            ray = shapely.linestrings(registration.table_from_image([pixel, pixel], [0, self._top]))
            self._shapes = [r.shape for r in self._surface.rises if r.run and r.shape.dwithin(ray, _NEAR)]

    def __bool__(self) -> bool:
        return bool(self._shapes)

    def first_met(self, floor: float, above: float) -> Stance:
        """The level plane at which the ray first comes within `above` of the ground, or of `floor`."""
        heights = np.linspace(max(self._top, floor), floor, _RAY_STEPS)
        places = self._registration.table_from_image(np.tile(self._pixel, (_RAY_STEPS, 1)), heights + above)
        return Stance.level(float(heights[np.argmax(self._heights(places, floor) >= heights)]))

    def stance(self, piece: Piece, pose: Pose, floor: float) -> Stance:
        """The plane that follows the ground under a piece's base and tab, lifted until it clears it."""
        assert piece.mount
        feet = piece.mount.offset + SQUARE * piece.mount.size * _PAPER
        if isinstance(piece, Unit):
            feet = np.vstack([feet, piece.base.outline[:: 4 if piece.base.round else 1]])
        offsets = np.vstack([pose.table_from_local(feet) - pose.at, (0, 0)])
        heights = self._heights(offsets + pose.at, floor)
        gradient = np.linalg.lstsq(np.column_stack([offsets, np.ones(len(offsets))]), heights)[0][:2]
        under_centre = heights - offsets @ gradient
        return Stance(
            np.array(pose.at),
            float(under_centre.max()),
            gradient,
            float(np.mean(under_centre.max() - under_centre)),
        )

    def _heights(self, places: Floats, floor: float) -> Floats:
        sloped = np.any([shapely.contains_xy(shape, *places.T) for shape in self._shapes], axis=0)
        return np.asarray(np.maximum(self._surface.height(places) * sloped, floor))
