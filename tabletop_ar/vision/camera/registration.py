"""Where a camera stands over the table, and how sure that is."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from propcache.api import cached_property

from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.lens import Lens, Size

POSE, LENS = slice(0, 6), slice(6, 14)
PARAMETERS = 14
"""Rotation (3), translation (3), log focal length, the centre (2), k1, k2, p1, p2 and log fy / fx."""

# A ray at or above the horizon is taken to dip this much, so that it lands far away rather than behind.
_LEAST_DIP = 1e-3
# In a new pose, a point this many pixels from its place counts half: it has probably been moved.
_MOVED_PIXELS = 1.0
_POSE_ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Registration:
    """A camera's lens and pose over the table, which map between pixels and table inches."""

    lens: Lens
    turn: Floats
    """The table's axes in the camera's, as a rotation vector."""
    shift: Floats
    """The table's origin as right, down and ahead of the camera."""
    covariance: Floats
    """Of the `PARAMETERS`."""
    anchors: tuple[int, ...] = ()
    """The tags that it rests on."""
    warnings: tuple[str, ...] = ()
    advice: tuple[str, ...] = ()
    """What would make it more exact."""
    print_scale: float = 1.0
    """The tags' real size against their stated size: printers often shrink a page."""
    edge_points: tuple[Point, ...] = ()
    """The places on the table's edges that were clicked, besides its corners."""

    @classmethod
    def exact(cls, lens: Lens, rotation: Floats, position: ArrayLike) -> "Registration":
        """A camera known without error. The rows of `rotation` are its right, down and ahead."""
        turn = np.asarray(cv2.Rodrigues(rotation)[0], float).ravel()
        return cls(lens, turn, -rotation @ np.asarray(position, float), np.zeros((PARAMETERS, PARAMETERS)))

    @property
    def size(self) -> Size:
        return self.lens.size

    @cached_property
    def rotation(self) -> Floats:
        return np.asarray(cv2.Rodrigues(self.turn)[0], float)

    @cached_property
    def position(self) -> Floats:
        """The camera's x, y and height."""
        return -self.shift @ self.rotation

    @property
    def tilt(self) -> float:
        """Degrees from straight down."""
        return float(np.degrees(np.arccos(np.clip(-self.rotation[2, 2], -1, 1))))

    def image_from_table(self, points: ArrayLike) -> Floats:
        """Pixels (..., 2) of points (..., 3), or of points (..., 2) on the table's surface."""
        given = np.asarray(points, float)
        return self.lens.image_from_camera(given @ self.rotation.T[: given.shape[-1]] + self.shift)

    def table_from_image(self, pixels: ArrayLike, z: ArrayLike = 0.0) -> Floats:
        """Where the rays through pixels (..., 2) reach the height z, as x and y (..., 2)."""
        rays = self.lens.camera_from_image(pixels) @ self.rotation
        reach = (self.position[2] - np.asarray(z, float)) / np.maximum(-rays[..., 2], _LEAST_DIP)
        return np.asarray(self.position[:2] + rays[..., :2] * reach[..., None])

    def shows(self, points: ArrayLike, margin: float = 0.0) -> NDArray[np.bool_]:
        """Whether points (N, 2) of the table's surface are in the picture, `margin` pixels from its edges."""
        places = np.asarray(points, float)
        pixels = self.image_from_table(places)
        within = (pixels >= margin - 0.5) & (pixels <= np.subtract(self.size, margin + 0.5))
        inside = np.asarray(within.all(axis=1))
        # Far outside the picture a lens's polynomial turns back on itself, and folds points into view.
        if inside.any():
            back = self.table_from_image(pixels[inside])
            inside[inside] = np.linalg.norm(back - places[inside], axis=1) < 1
        return inside

    def table_corners(self, table: Point) -> tuple[Point, ...]:
        """Where a table's corners are, as shares of the picture."""
        return self._shares(np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * table)

    def clicked_points(self, table: Point) -> tuple[Point, ...]:
        """What `Layout.corners` would be if it were clicked again through this camera."""
        return self.table_corners(table) + self._shares(np.reshape(self.edge_points, (-1, 2)))

    def _shares(self, places: Floats) -> tuple[Point, ...]:
        pixels = self.image_from_table(places) if len(places) else places
        return tuple((u, v) for u, v in ((pixels + 0.5) / self.size).tolist())

    def looks_down(self, pixel: ArrayLike) -> bool:
        """Whether a pixel's ray is below the horizon, so that `table_from_image` means something."""
        return bool((self.lens.camera_from_image(pixel) @ self.rotation)[2] < -_LEAST_DIP)

    def derivatives(self, points: Floats) -> tuple[Floats, Floats, Floats]:
        """Project points (N, 3): pixels, and Jacobians by parameter (N, 2, 14) and place (N, 2, 3)."""
        matrix = self.lens.matrix
        pixels, by_all = cv2.projectPoints(
            np.ascontiguousarray(points, float), self.turn, self.shift, matrix, self.lens.distortion
        )
        jacobian = np.asarray(by_all, float).reshape(len(points), 2, -1)
        by_fx, by_fy = jacobian[..., 6:7] * matrix[0, 0], jacobian[..., 7:8] * matrix[1, 1]
        columns = [jacobian[..., :6], by_fx + by_fy, jacobian[..., 8:14], (by_fy - by_fx) / 2]
        by_parameter = np.concatenate(columns, axis=2)
        return np.asarray(pixels, float).reshape(-1, 2), by_parameter, jacobian[..., 3:6] @ self.rotation

    def pixels_per_inch(self, points: Floats) -> Floats:
        """The picture's scale at points (N, 3), along the most foreshortened level direction."""
        return np.asarray(np.linalg.svd(self.derivatives(points)[2][..., :2], compute_uv=False)[:, 1])

    def drift(self, points: Floats) -> Floats:
        """How far the measured places of points (N, 3) move for each parameter, as (N, 2, 14)."""
        _, by_parameter, by_place = self.derivatives(points)
        return np.asarray(-np.linalg.solve(by_place[..., :2], by_parameter), float)

    def spread(self, points: Floats) -> Floats:
        """The covariance (N, 2, 2) that the registration alone gives the places of points (N, 3)."""
        drift = self.drift(points)
        return np.asarray(drift @ self.covariance @ drift.transpose(0, 2, 1))

    def stepped(self, step: Floats) -> "Registration":
        """A copy with `step` added to its `PARAMETERS`."""
        matrix, distortion = self.lens.matrix.copy(), self.lens.distortion.copy()
        matrix[:2, :2] *= np.exp(step[6] + np.array([-0.5, 0.5]) * step[13])
        matrix[:2, 2] += step[7:9]
        distortion[:4] += step[9:13]
        lens = Lens(self.size, matrix, distortion)
        return replace(self, lens=lens, turn=self.turn + step[:3], shift=self.shift + step[3:6])

    def reposed(self, points: ArrayLike, pixels: ArrayLike) -> "Registration":
        """After a knock: the same lens, posed so that four or more points (N, 3) fall on their pixels.

        A minority of points that have moved is ignored. Judge the result by `image_from_table`.
        """
        places, seen = np.asarray(points, float), np.asarray(pixels, float)
        moved = self
        for _ in range(_POSE_ROUNDS):
            expected, by_parameter, _ = moved.derivatives(places)
            residuals = np.linalg.norm(seen - expected, axis=1)
            weights = 1 / np.hypot(1, residuals / max(_MOVED_PIXELS, float(np.median(residuals))))
            jacobian = (by_parameter[..., POSE] * weights[:, None, None]).reshape(-1, 6)
            step = np.zeros(PARAMETERS)
            step[POSE] = np.linalg.lstsq(jacobian, ((seen - expected) * weights[:, None]).ravel())[0]
            moved = moved.stepped(step)
        # The points were measured through the old pose, so the new one inherits its errors.
        before, after = (each.drift(places).reshape(-1, PARAMETERS) for each in (self, moved))
        before[:, LENS] -= after[:, LENS]
        carried = np.eye(PARAMETERS)
        carried[POSE] = np.linalg.lstsq(after[:, POSE], before)[0]
        return replace(moved, covariance=carried @ self.covariance @ carried.T)
