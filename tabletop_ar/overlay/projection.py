"""Convert between table inches and screen pixels, for the map, the straightened picture and the camera's."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from tabletop_ar.table.pose import Floats, Point

if TYPE_CHECKING:
    from tabletop_ar.vision.camera.registration import Registration

Box = tuple[float, float, float, float]
"""Left, top, width and height."""

BORDER = 1.0
"""Inches shown round the table in a straightened picture, since a tall model at the edge leans outwards."""
# Past the picture's corners a lens polynomial turns back on itself, and would fold far lines into view.
_BEYOND_CORNER = 1.08


@dataclass(frozen=True)
class Projection:
    """One way of showing the table on a screen, with its zoom and pan.

    Screen coordinates have 0 at the left and top edges, so the first pixel's middle is at 0.5.
    """

    kind: Literal["map", "straightened", "camera"]
    table: Point
    registration: "Registration | None" = None
    """Without it, every kind is drawn flat, like the map."""
    scale: float = 1.0
    offset: Point = (0.0, 0.0)

    @property
    def box(self) -> Box:
        """Where the table, the straightened picture or the camera's picture lies on the screen."""
        width, height = self.table
        if self.kind == "map":
            left, top = 0.0, 0.0
        elif self.kind == "camera" and self.registration:
            left, top, (width, height) = 0.0, 0.0, self.registration.size
        else:
            left, top, width, height = -BORDER, -BORDER, width + 2 * BORDER, height + 2 * BORDER
        (x, y), scale = self.offset, self.scale
        return (x + left * scale, y + top * scale, width * scale, height * scale)

    def fitted(self, screen: Point, margin: float = 0.0) -> Self:
        """This projection, as large as will fit in the middle of a screen of this size."""
        left, top, width, height = replace(self, scale=1.0, offset=(0.0, 0.0)).box
        scale = max(min((screen[0] - 2 * margin) / width, (screen[1] - 2 * margin) / height), 1e-6)
        x, y = (screen[0] - width * scale) / 2, (screen[1] - height * scale) / 2
        return replace(self, scale=scale, offset=(x - left * scale, y - top * scale))

    def zoomed(self, factor: float, about: Point) -> Self:
        """This projection enlarged about a pixel, which stays where it is."""
        x, y = (pivot + (old - pivot) * factor for old, pivot in zip(self.offset, about, strict=True))
        return replace(self, scale=self.scale * factor, offset=(x, y))

    def panned(self, by: Point) -> Self:
        return replace(self, offset=(self.offset[0] + by[0], self.offset[1] + by[1]))

    def screen_from_table(self, points: ArrayLike) -> Floats:
        """The pixels of points (..., 3), or of points (..., 2) on the table's surface."""
        given, camera = np.asarray(points, float), self.registration
        if camera and self.kind == "camera":
            return (_through_lens(camera, given) + 0.5) * self.scale + self.offset
        flat = given[..., :2]
        if camera and self.kind == "straightened" and given.shape[-1] == 3:
            below, above = camera.position[:2], camera.position[2]
            flat = below + (flat - below) * above / np.maximum(above - given[..., 2:], 0.01 * above)
        return np.asarray((flat * (1, -1) + (0, self.table[1])) * self.scale + self.offset)

    def table_from_screen(self, pixel: Point, z: float = 0.0) -> Point:
        """The place at height `z` that is shown at a pixel."""
        sheet, camera = (np.asarray(pixel, float) - self.offset) / self.scale, self.registration
        if camera and self.kind == "camera":
            flat = camera.table_from_image(sheet - 0.5, z)
        else:
            flat = np.array([sheet[0], self.table[1] - sheet[1]])
            if camera and self.kind == "straightened":
                below, above = camera.position[:2], camera.position[2]
                flat = below + (flat - below) * (above - z) / above
        return (float(flat[0]), float(flat[1]))

    def pixels_per_inch(self, at: Point) -> float:
        """The scale on the screen near a place on the table."""
        here, right, away = self.screen_from_table(np.add(at, [(0, 0), (0.1, 0), (0, 0.1)]))
        return float(np.linalg.norm([right - here, away - here], axis=1).mean() * 10)


def _through_lens(camera: "Registration", points: Floats) -> Floats:
    """Project as the registration does within the picture, and in straight lines outside it."""
    ahead = points @ camera.rotation.T[: points.shape[-1]] + camera.shift
    rays = ahead / np.maximum(ahead[..., 2:], 1e-3)
    rays[..., 2] = 1.0
    excess = np.maximum(np.hypot(rays[..., :1], rays[..., 1:2]) / _widest_ray(camera), 1.0)
    rays[..., :2] /= excess
    centre = camera.lens.matrix[:2, 2]
    return np.asarray(centre + (camera.lens.image_from_camera(rays) - centre) * excess)


@lru_cache(maxsize=4)
def _widest_ray(camera: "Registration") -> float:
    width, height = camera.size
    rays = camera.lens.camera_from_image([(0, 0), (width, 0), (0, height), (width, height)])
    return float(np.hypot(rays[:, 0], rays[:, 1]).max()) * _BEYOND_CORNER
