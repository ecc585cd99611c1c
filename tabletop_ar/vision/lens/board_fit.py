"""Fit a lens, the board's real shape and its pose in each view, all together.

Printers stretch a page by up to a few per cent one way, and card bows. A fit that takes the board as perfect
puts those errors into the focal length, and still reports a small uncertainty.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop_ar.table.pose import Floats, Indices
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.lens.boards import BoardView

# The values that all views share. Each view's rotation and translation follow them.
_FOCAL, _ASPECT, _CENTRE, _DISTORTION, _SHAPE = 0, 1, slice(2, 4), slice(4, 9), slice(9, 13)
_SHARED = 13
_RADIAL = (4, 5, 8)
# Standard deviations of the priors. Pixels are square in all but a few video modes.
_ASPECT_SPREAD = 0.001
# The board's stretch and shear, then its bow each way, as shares of its half width.
_SHAPE_SPREAD = (0.02, 0.005, 0.01, 0.01)
_LEAST_NOISE = 0.02
_MOST_ROUNDS = 60


@dataclass(frozen=True)
class BoardFit:
    """A lens as some views of a board give it, and how well they agree."""

    lens: Lens
    misfit: float
    """The root mean square residual of a corner, in pixels."""
    focal_error: float
    """The focal length's standard error, as a share of it."""
    by_view: Floats
    """Each view's own misfit."""
    lean: float
    """The most degrees between two views' planes."""
    stretch: float
    """How far the printed squares are from square, as a share of their side."""


def fit_board(views: Sequence[BoardView], size: Size, radial_terms: int) -> BoardFit | None:
    """Fit with one to three terms of radial distortion. Returns None if the views fix no lens."""
    from scipy.optimize import least_squares

    if (start := _opencv_fit(views, size, radial_terms)) is None:
        return None
    values, noise = start
    free = np.delete(np.arange(len(values)), _RADIAL[radial_terms:])
    # Zero where a value has no prior. Scaled so that every residual is in pixels.
    prior_weights = np.zeros(len(values))
    prior_weights[_ASPECT], prior_weights[_SHAPE] = noise / _ASPECT_SPREAD, np.divide(noise, _SHAPE_SPREAD)

    def evaluate(trial: Floats) -> tuple[Floats, Floats]:
        values[free] = trial
        residuals, jacobian = _reproject(views, values)
        priors = np.diag(prior_weights)[prior_weights > 0]
        return np.append(residuals, priors @ values), np.vstack([jacobian, priors])[:, free]

    found = least_squares(
        lambda trial: evaluate(trial)[0],
        values[free],
        lambda trial: evaluate(trial)[1],
        method="lm",
        x_scale="jac",
        ftol=1e-5,
        max_nfev=_MOST_ROUNDS,
    )
    residuals, jacobian = evaluate(found.x)
    if not np.isfinite(jacobian).all():
        return None
    ends = np.cumsum([view.pixels.size for view in views])
    rows = np.split(np.arange(ends[-1]), ends[:-1])
    normals = np.array([cv2.Rodrigues(pose[:3])[0][:, 2] for pose in values[_SHARED:].reshape(-1, 6)], float)
    return BoardFit(
        Lens(size, _matrix(values), values[_DISTORTION].copy()),
        math.sqrt(2 * np.mean(residuals[: ends[-1]] ** 2)),
        _focal_error(residuals, jacobian, rows),
        np.array([math.sqrt(2 * np.mean(residuals[own] ** 2)) for own in rows]),
        math.degrees(math.acos(min(1.0, float(np.abs(normals @ normals.T).min())))),
        math.hypot(*values[_SHAPE][:2]),
    )


def _opencv_fit(views: Sequence[BoardView], size: Size, radial_terms: int) -> tuple[Floats, float] | None:
    """Starting values that take the board as perfect, and the corners' noise in pixels."""
    flags = sum((cv2.CALIB_FIX_K1, cv2.CALIB_FIX_K2, cv2.CALIB_FIX_K3)[radial_terms:])
    points = [np.pad(view.points, ((0, 0), (0, 1))).astype(np.float32) for view in views]
    pixels = [view.pixels.astype(np.float32) for view in views]
    try:
        misfit, matrix, distortion, turns, shifts = cv2.calibrateCamera(
            points, pixels, size, np.eye(3), np.zeros(5), flags=flags
        )
    except cv2.error:
        return None
    (fx, _, cx), (_, fy, cy) = np.asarray(matrix, float)[:2].tolist()
    if not (fx > 0 and fy > 0):
        return None
    lens = [math.log(fx * fy) / 2, math.log(fy / fx), cx, cy, *np.ravel(distortion)]
    values = np.concatenate([lens, np.zeros(len(_SHAPE_SPREAD)), np.hstack([turns, shifts]).ravel()])
    return (values, max(misfit / math.sqrt(2), _LEAST_NOISE)) if np.isfinite(values).all() else None


def _matrix(values: Floats) -> Floats:
    fx, fy = np.exp(values[_FOCAL] + np.array([-0.5, 0.5]) * values[_ASPECT])
    cx, cy = values[_CENTRE]
    return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])


def _reproject(views: Sequence[BoardView], values: Floats) -> tuple[Floats, Floats]:
    """Every corner's residual in pixels, and the Jacobian of those by value."""
    matrix, residuals, jacobians = _matrix(values), [], []
    every = np.concatenate([view.points for view in views])
    middle, half = (every.min(axis=0) + every.max(axis=0)) / 2, float(np.ptp(every, axis=0).max()) / 2
    for index, view in enumerate(views):
        own = slice(_SHARED + 6 * index, _SHARED + 6 * index + 6)
        turn, shift = values[own].reshape(2, 3)
        bends = _bends(view.points - middle, half)
        points = np.pad(view.points, ((0, 0), (0, 1))) + bends @ values[_SHAPE]
        pixels, by_all = cv2.projectPoints(points, turn, shift, matrix, values[_DISTORTION])
        by = np.asarray(by_all, float)
        by_fx, by_fy = by[:, 6] * matrix[0, 0], by[:, 7] * matrix[1, 1]
        by_point = by[:, 3:6].reshape(-1, 2, 3) @ cv2.Rodrigues(turn)[0]
        jacobian = np.zeros((len(by), len(values)))
        jacobian[:, _FOCAL], jacobian[:, _ASPECT] = by_fx + by_fy, (by_fy - by_fx) / 2
        jacobian[:, _CENTRE], jacobian[:, _DISTORTION] = by[:, 8:10], by[:, 10:15]
        jacobian[:, _SHAPE], jacobian[:, own] = (by_point @ bends).reshape(len(by), -1), by[:, :6]
        residuals.append(np.ravel(pixels) - view.pixels.ravel())
        jacobians.append(jacobian)
    return np.concatenate(residuals), np.concatenate(jacobians)


def _bends(points: Floats, half_width: float) -> Floats:
    """How far points (N, 2), measured from the board's middle, move in x, y and z for each shape value."""
    x, y = points.T
    bends = np.zeros((len(points), 3, len(_SHAPE_SPREAD)))
    bends[:, 0, 0], bends[:, 1, 0] = x / 2, -y / 2
    bends[:, 0, 1], bends[:, 1, 1] = y / 2, x / 2
    bends[:, 2, 2], bends[:, 2, 3] = x**2 / half_width, y**2 / half_width
    return bends


def _focal_error(residuals: Floats, jacobian: Floats, rows: Sequence[Indices]) -> float:
    """The larger of two estimates: from the corners' noise, and from how much whole views disagree.

    The corners of one view err together, which the first takes no account of.
    """
    scale = np.linalg.norm(jacobian, axis=0)
    influence = np.linalg.pinv(jacobian / scale, rcond=1e-12)[_FOCAL] / scale[_FOCAL]
    by_noise = float(np.linalg.norm(influence) * np.sqrt(np.mean(residuals**2)))
    by_views = math.hypot(*(float(influence[own] @ residuals[own]) for own in rows))
    return max(by_noise, by_views * len(rows) / max(len(rows) - 2, 1))
