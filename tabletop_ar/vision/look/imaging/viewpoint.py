"""The table as the look stage sees it: cropped, and reduced until a base is about twenty pixels wide."""

import math
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tabletop_ar.table.ground import surface_of
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Floats, Point, Pose
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Picture, Pixels
from tabletop_ar.vision.locate import radius_95
from tabletop_ar.vision.look.imaging.boxes import Box, Map
from tabletop_ar.vision.look.imaging.silhouette import OPACITY, ModelShape, Silhouette, paint_zones

# Enough to place a base to a twentieth of its width. More only costs time.
_BASE_PIXELS = 20.0
# Inches kept round the table, in which an arm shows that it comes from outside.
_MARGIN = 2.5
# How much it counts against a model that part of it does not show, where terrain may stand in the way.
_OPENNESS = {"woods": 0.25, "smoke": 0.25, "wall": 0.25, "building": 0.08}
# Branches overhang the outline of a wood by about this many inches.
_OVERHANG = {"woods": 1.0}
# No model is quite its silhouette, nor its stated height: as shares of its width and of its height.
_MISSHAPEN, _MISMEASURED = 0.05, 0.1
_RAY_STEPS = 5

_solids = lru_cache(maxsize=64)(ModelShape.solids)


class Viewpoint:
    """Goes between the table and the working picture, whose pixels stay put even if the camera creeps."""

    def __init__(
        self,
        registration: Registration,
        table: Point,
        terrain: Sequence[Terrain],
        shapes: Sequence[ModelShape],
    ) -> None:
        self.registration, self.table = registration, table
        self.narrowest = float(np.percentile([shape.width for shape in shapes], 25))
        """The width in inches of the smaller bases."""
        width, depth = table
        scale = float(registration.pixels_per_inch(np.array([[width / 2, depth / 2, 0.0]]))[0])
        across, down = registration.size
        self._width = max(min(round(across * _BASE_PIXELS / (scale * self.narrowest)), across), 64)
        self._scale = np.array([self._width / across, round(down * self._width / across) / down])
        self.scale = self._width / across
        self.base_pixels = scale * self.narrowest * self.scale
        self._origin = np.zeros(2)
        tallest = max(shape.height for shape in shapes)
        margin = _MARGIN * max(self.narrowest, 1.0)
        rim = np.vstack([self._rim(margin, 0.0), self._rim(margin, tallest)])
        whole = np.round(self._scale * registration.size)
        pixels = np.clip(self.pixels(rim), 0, whole)
        self._origin = np.minimum(pixels.min(axis=0) // 2 * 2, np.maximum(whole - 32, 0))
        size = np.maximum((pixels.max(axis=0) - self._origin) // 2 * 2, 32)
        self.box = Box(0, 0, int(size[0]), int(size[1]))
        self.on_table = np.zeros(self.box.shape, np.uint8)
        """Non-zero where a model on the table may show."""
        standing = self.pixels(np.vstack([self._rim(0.0, 0.0), self._rim(0.0, tallest)]))
        cv2.fillConvexPoly(self.on_table, _hull(standing), 1)
        self.set_terrain(terrain)

    @property
    def placing(self) -> Floats:
        """The homography from working pixels to those of `reduced`, while the camera has not moved."""
        return np.array([[1, 0, self._origin[0]], [0, 1, self._origin[1]], [0, 0, 1]], float)

    def set_terrain(self, terrain: Sequence[Terrain]) -> None:
        self.terrain, self._surface = tuple(terrain), surface_of(terrain)
        self.openness: Map = np.ones(self.box.shape, np.float32)
        """For each pixel, 1 if nothing is known to stand in front of a model there, and less if it may."""
        screens = [piece for piece in terrain if piece.kind in _OPENNESS and len(piece.footprint)]
        for piece in sorted(screens, key=lambda piece: -_OPENNESS[piece.kind]):
            outline = piece.footprint
            outward = outline - outline.mean(axis=0)
            outward /= np.maximum(np.hypot(*outward.T), 1e-6)[:, None]
            outline = outline + outward * _OVERHANG.get(piece.kind, 0.1)
            ground = self._surface.height(outline)
            solid = np.vstack([np.column_stack([outline, ground + up]) for up in (0.0, piece.height)])
            cv2.fillConvexPoly(self.openness, _hull(self.pixels(solid)), _OPENNESS[piece.kind])
        step = max(round(self.base_pixels), 1)
        points = np.argwhere(self.openness[::step, ::step] < 1)[:, ::-1] * step
        self.cover: Floats = (points + self._origin) / self._scale
        """Pixels of the whole picture, a base apart, at which a model could be hidden."""

    def reduced(self, picture: Picture) -> Pixels:
        """The whole picture at the working scale, as brightness and two colour differences."""
        return np.asarray(cv2.cvtColor(picture.colour(self._width), cv2.COLOR_BGR2YCrCb), np.uint8)

    def reduced_pixels(self, registration: Registration, points: ArrayLike) -> Floats:
        """Where a registration, perhaps a later one, puts points of the table in `reduced`."""
        return np.asarray((registration.image_from_table(points) + 0.5) * self._scale - 0.5)

    def pixels(self, points: ArrayLike) -> Floats:
        return self.reduced_pixels(self.registration, points) - self._origin

    def place(self, pixel: ArrayLike, elevation: float | None = None) -> Point:
        """The point of the ground that shows at a pixel."""
        whole = (np.asarray(pixel, float) + self._origin + 0.5) / self._scale - 0.5
        at = self.registration.table_from_image(whole, elevation or 0.0)
        height = 0.0
        for _ in range(_RAY_STEPS if elevation is None else 0):
            last, height = height, float(self._surface.height(at)[0])
            if abs(height - last) < 0.01:
                break
            at = self.registration.table_from_image(whole, height)
        return float(at[0]), float(at[1])

    def frame(self, pose: Pose, elevation: float | None) -> tuple[Floats, Floats]:
        """The middle of a base that rests on the ground, and its right, forward and up as rows."""
        height, gradient = (each[0] for each in self._surface.height_and_gradient(pose.at))
        if elevation is not None:
            height, gradient = elevation, np.zeros(2)
        x, y = math.cos(math.radians(pose.heading)), math.sin(math.radians(pose.heading))
        axes = np.array([[y, -x, gradient @ (y, -x)], [x, y, gradient @ (x, y)], [*-gradient, 1.0]])
        return np.array([*pose.at, height]), axes / np.linalg.norm(axes, axis=1, keepdims=True)

    def silhouette(self, shape: ModelShape, pose: Pose) -> Silhouette:
        foot, axes = self.frame(pose, shape.elevation)
        solids = _solids(shape)
        pixels = self.pixels(np.vstack([np.zeros(3), *(corners for _, corners in solids)]) @ axes + foot)
        # A place beside or behind the camera projects anywhere at all.
        reach = max(self.box.shape)
        pixels = np.clip(np.nan_to_num(pixels), -reach, 2 * reach)
        parts = np.split(pixels[1:], np.cumsum([len(corners) for _, corners in solids])[:-1])
        zones = paint_zones([(zone, part) for (zone, _), part in zip(solids, parts, strict=True)])
        distance = math.dist(pose.at, self.registration.position[:2])
        return Silhouette(
            shape, pose, zones, pixels[0], max(float(OPACITY[zones.values].sum()), 1.0), distance
        )

    def lean(self, pose: Pose) -> float:
        """How far to one side each inch of a model's height appears."""
        camera = self.registration.position
        return math.dist(pose.at, camera[:2]) / max(float(camera[2]), 1.0)

    def error(self, shape: ModelShape, pose: Pose, fit: float) -> float:
        """The radius that holds a model's true place, given that within which its silhouette fits."""
        foot = self.frame(pose, shape.elevation)[0]
        registered = float(radius_95(self.registration.spread(foot[None]))[0])
        return math.hypot(
            fit + _MISSHAPEN * shape.width, _MISMEASURED * shape.height * self.lean(pose), registered
        )

    def holds(self, at: Point, margin: float = 0.0) -> bool:
        """Whether a place is on the table."""
        return all(-margin <= along <= side + margin for along, side in zip(at, self.table, strict=True))

    def _rim(self, margin: float, height: float) -> Floats:
        steps = np.linspace(0, 1, 9)
        unit = np.array([(a, b) for a in steps for b in steps if {a, b} & {0, 1}])
        return np.column_stack([unit * np.add(self.table, 2 * margin) - margin, np.full(len(unit), height)])


def _hull(pixels: Floats) -> cv2.typing.MatLike:
    return cv2.convexHull(np.round(np.clip(pixels, -1e4, 1e4)).astype(np.int32))
