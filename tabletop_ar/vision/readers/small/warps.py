"""Arithmetic on warps. A warp is the 3 × 3 homography from a tag's own cells to pixels.

Cells are counted from the tag's centre, right and down as it is printed. Warps come in stacks.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tabletop_ar.table.pose import Floats

CORNERS = np.array([[-0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [-0.5, -0.5]])
"""In the order of a sighting's corners, for a tag one cell wide."""


def warps_through(corners: Sequence[Floats] | Floats, size_in_cells: float) -> Floats:
    """Make the warp of each tag from its four corners."""
    square = (CORNERS * size_in_cells).astype(np.float32)
    return np.array([cv2.getPerspectiveTransform(square, four.astype(np.float32)) for four in corners])


def corners_of(warps: Floats, size_in_cells: float) -> Floats:
    """Return the pixels of each tag's four corners."""
    points = np.column_stack([CORNERS * size_in_cells, np.ones(4)]) @ warps.transpose(0, 2, 1)
    return points[..., :2] / points[..., 2:]


def is_within(corners: Floats, shape: tuple[int, ...]) -> bool:
    """Whether all of a tag's corners are inside a picture of so many rows and columns."""
    return bool((corners >= 0).all() and (corners < (shape[1], shape[0])).all())


def centres_of(warps: Floats) -> Floats:
    """Return the pixel of each tag's centre."""
    return warps[:, :2, 2] / warps[:, 2:, 2]


def jacobians_of(warps: Floats) -> Floats:
    """The 2 × 2 matrix of pixels per cell at each centre."""
    slopes = warps[:, :2, :2] - centres_of(warps)[:, :, None] * warps[:, 2:, :2]
    return slopes / warps[:, 2:, 2:]


def cell_pixels(warps: Floats) -> Floats:
    """The side of a square with a cell's area."""
    return np.asarray(np.sqrt(np.abs(np.linalg.det(jacobians_of(warps)))))


def untransformed(transforms: Floats, warps: Floats) -> Floats:
    """Take transforms back out of warps: the inverse of `transforms @ warps`."""
    return np.asarray(np.linalg.solve(transforms, warps), float)


def moves(right: ArrayLike = 0, down: ArrayLike = 0, turn: ArrayLike = 0, grow: ArrayLike = 0) -> Floats:
    """`warps @ moves(...)` shifts tags by cells, turns them by radians and scales them by e ** grow."""
    right, down, turn, grow = np.broadcast_arrays(right, down, turn, grow)
    cos, sin = np.exp(grow) * np.cos(turn), np.exp(grow) * np.sin(turn)
    zero = np.zeros_like(cos)
    rows = [cos, -sin, right, sin, cos, down, zero, zero, zero + 1]
    return np.stack(rows, axis=-1).reshape(*cos.shape, 3, 3)
