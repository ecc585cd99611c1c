"""How a camera's lens turns directions into pixels, in OpenCV's model and pixel coordinates."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tabletop_ar.problems import Problem
from tabletop_ar.table.pose import Floats

Size = tuple[int, int]
"""A picture's width and height in pixels."""

# 1366 × 768 and 854 × 480 are sold as 16:9; the nearest other shape, 16:10, is 11% away.
_SAME_SHAPE = 0.005
# OpenCV's default of five rounds leaves 0.11 px.
_UNTIL_EXACT = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 50, 1e-6)


@dataclass(frozen=True, eq=False)
class Lens:
    """A camera's intrinsics for one picture size: its matrix and its distortion."""

    size: Size
    matrix: Floats
    distortion: Floats
    """k1, k2, p1, p2, k3, then perhaps k4 to k6 and s1 to s4."""
    either_way_up: bool = False
    """The profile was made with the camera on its side, and does not say which side."""

    @classmethod
    def ideal(cls, size: Size, focal_length: float) -> "Lens":
        """A lens that is centred and free of distortion."""
        across, down = (size[0] - 1) / 2, (size[1] - 1) / 2
        return cls(
            size, np.array([[focal_length, 0, across], [0, focal_length, down], [0, 0, 1.0]]), np.zeros(5)
        )

    @property
    def focal_length(self) -> float:
        """In pixels."""
        return float(self.matrix[0, 0] + self.matrix[1, 1]) / 2

    @property
    def field_of_view(self) -> float:
        """The view in degrees across the picture's width, distortion aside."""
        return math.degrees(2 * math.atan(self.size[0] / 2 / self.matrix[0, 0]))

    def for_size(self, size: Size) -> "Lens":
        """The same lens at another resolution, or held upright. Another shape is an unknown crop."""
        if size == self.size:
            return self
        if not _same_shape(size, self.size):
            if _same_shape(size, self.size[::-1]):
                return replace(self.turned().for_size(size), either_way_up=True)
            raise Problem(
                f"The lens profile is for {self.size[0]} × {self.size[1]} pictures, and this one is "
                f"{size[0]} × {size[1]}, another shape. Set the camera to the profile's shape, calibrate "
                "at this size, or leave the profile out: the anchors alone will do."
            )
        scale, matrix = np.divide(size, self.size), self.matrix.copy()
        matrix[:2] *= scale[:, None]
        matrix[:2, 2] += (scale - 1) / 2  # the picture's edge is at -0.5, not 0
        return replace(self, size=size, matrix=matrix)

    def turned(self) -> "Lens":
        """The same lens for pictures turned a quarter clockwise."""
        (across, _, u), (_, down, v) = self.matrix[:2]
        matrix = np.array([[down, 0, self.size[1] - 1 - v], [0, across, u], [0, 0, 1]])
        terms = np.pad(self.distortion, (0, 12))
        terms[[2, 3, 8, 9, 10, 11]] = terms[[3, 2, 10, 11, 8, 9]] * [1, -1, -1, -1, 1, 1]
        return Lens(self.size[::-1], matrix, terms[: len(self.distortion)])

    def image_from_camera(self, points: Floats) -> Floats:
        """Pixels (..., 2) of points (..., 3) given as right, down and ahead of the camera."""
        # cv2.projectPoints always builds a Jacobian, which is too slow and too large for whole pictures.
        k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4 = [*self.distortion.tolist(), *[0.0] * 7][:12]
        x, y = points[..., 0] / points[..., 2], points[..., 1] / points[..., 2]
        r2 = x * x + y * y
        gain = 1 + r2 * (k1 + r2 * (k2 + r2 * k3))
        if k4 or k5 or k6:
            gain = gain / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        gain = gain + 2 * (p1 * y + p2 * x)
        u = (x * gain + r2 * (p2 + s1 + s2 * r2)) * self.matrix[0, 0] + self.matrix[0, 2]
        v = (y * gain + r2 * (p1 + s3 + s4 * r2)) * self.matrix[1, 1] + self.matrix[1, 2]
        return np.stack([u, v], axis=-1)

    def camera_from_image(self, pixels: ArrayLike) -> Floats:
        """The rays (..., 3) through pixels (..., 2), each reaching 1 ahead of the camera."""
        given = np.asarray(pixels, float)
        rays = np.ones((*given.shape[:-1], 3))
        if given.size:
            flat = np.ascontiguousarray(given).reshape(-1, 1, 2)
            rays[..., :2] = _undistort(flat, self.matrix, self.distortion).reshape(given.shape)
        return rays


def _same_shape(one: Size, other: Size) -> bool:
    return abs(one[0] * other[1] / (one[1] * other[0]) - 1) <= _SAME_SHAPE


def _undistort(pixels: Floats, matrix: Floats, distortion: Floats) -> Floats:
    if until_exact := getattr(cv2, "undistortPointsIter", None):  # OpenCV 4
        return np.asarray(until_exact(pixels, matrix, distortion, None, None, _UNTIL_EXACT), float)
    return np.asarray(cv2.undistortPoints(pixels, matrix, distortion, criteria=_UNTIL_EXACT), float)
