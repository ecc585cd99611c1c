"""Fit a camera's pose and lens to marks on the table, with priors for what the marks cannot tell.

The solver is our own because importing SciPy's takes twenty times as long as the fit.
"""

import math
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace

import cv2
import numpy as np

from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.camera.registration import LENS, PARAMETERS, Registration
from tabletop_ar.vision.readers.stock import SQUARE

# Standard deviations. An anchor laid by hand is within 1/16 in, and a rough height within 3 in.
PLACEMENT = 0.045
_ROUGH_HEIGHT = 2.5
ANYWHERE = 20.0
"""The placement of a mark whose place is not known."""
# The anchors' size is left almost free, so that a wrong one can be reported instead of bending the lens.
_ANCHOR_SCALE = 0.5
# Printers scale by a few per cent, and blur moves a tag's edges by a fraction of a pixel.
_PRINT_SCALE, _EDGE_GROWTH = 0.03, 0.3
# Webcams and phones see 55° to 100° across; 72° is the middle.
_USUAL_FOCAL_LENGTH = 0.69
# For the lens's parameters; the centre's are shares of the picture's long side.
_ANY_LENS = np.array([0.3, 0.012, 0.012, 0.15, 0.09, 0.0015, 0.0015, 1e-4])
_PROFILED_LENS = np.array([0.007, 0.004, 0.004, 0.008, 0.005, 0.0005, 0.0005, 0.007])
# Owners' own profiles are often out by this much. Fewer anchors would hide a bad one instead of mending it.
_CORRECTED_LENS, _ENOUGH_TO_CORRECT = np.array([0.012, 0.008, 0.008, 0.015, 0.015, 0.0012, 0.0012, 0.007]), 6
OUTLIER_SCORE = 16.0
"""Chi-squared of two degrees of freedom passes this once in 3,000 times. Leaving a mark out costs as much."""
# Anchors laid within 1/16 in stay under this. Among four, one that is 0.2 in out shows little more.
_USUAL_SCORE = 4.0
_MOST_ROUNDS, _MOST_HALVINGS = 30, 6
# A step that promises less than this share of the misfit is not worth taking.
_SETTLED = 1e-3
_EDGE_GROWTH_AT, _SCALES_AT, _OFFSETS_AT = PARAMETERS, PARAMETERS + 1, PARAMETERS + 3


@dataclass(frozen=True)
class Marks:
    """Squares at known places that a camera is fitted to. They may be turned any way; side 0 is a point."""

    places: Floats
    """(N, 3) centres."""
    sides: Floats
    corners: Floats
    """(N, 4, 2) pixels."""
    noise: Floats
    """Of a corner, in pixels."""
    placement: Floats
    """The standard deviation of each one's place, or (N, 2) for x and y apart."""

    def __post_init__(self) -> None:
        each_way = np.broadcast_to(self.placement.T, (2, len(self.places))).T
        object.__setattr__(self, "placement", each_way)

    def only(self, kept: list[int]) -> "Marks":
        """The marks at these indices."""
        return Marks(*(column[kept] for column in astuple(self)))

    def beside(self, other: "Marks") -> "Marks":
        """These marks and the other's together."""
        return Marks(*(np.concatenate(pair) for pair in zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class CameraFit:
    """A fitted camera, and how well the marks agree with it."""

    registration: Registration
    chi_squared: float
    """Chi-squared, priors included."""
    degrees_of_freedom: int
    """What `chi_squared` comes to on average when all is as stated."""
    outlier_scores: Floats
    """For each mark, how far `chi_squared` would fall if it were free to lie anywhere."""
    anchor_scale: float
    """The anchors' apparent size against their stated size."""

    @property
    def sound(self) -> bool:
        """Whether the residuals are within what chance gives in all but one of a few thousand set-ups."""
        allowed = self.degrees_of_freedom + 4 * math.sqrt(2 * self.degrees_of_freedom) + 4
        return self.chi_squared < allowed and float(self.outlier_scores.max()) <= OUTLIER_SCORE

    @property
    def widened(self) -> Registration:
        """The registration, with its uncertainty enlarged if the marks disagree more than expected.

        A fit absorbs most of a gross mistake, so what is left over understates it.
        """
        worst = float(self.outlier_scores.max())
        excess = max(1.0, self.chi_squared / self.degrees_of_freedom, worst / 4, 2 * (worst - _USUAL_SCORE))
        excess = excess if self.sound else max(excess, self.chi_squared)
        return replace(self.registration, covariance=self.registration.covariance * excess)


def fit_camera(marks: Marks, size: Size, lens: Lens | None, height: float | None) -> CameraFit | None:
    """Fit the camera's pose and lens to the marks' corners. Returns None if no pose above the table fits."""
    prior = lens or Lens.ideal(size, _USUAL_FOCAL_LENGTH * max(size))
    start = _first_guess(marks, prior)
    if start is None:
        return None
    count = len(marks.places)
    profiled = _CORRECTED_LENS if count >= _ENOUGH_TO_CORRECT else _PROFILED_LENS
    lens_spread = (profiled if lens else _ANY_LENS) * [1, max(size), max(size), 1, 1, 1, 1, 1]
    model = _Objective(marks, start, lens_spread, height)
    values, residuals, jacobian = _least_squares(model.residuals, model.first_values())
    camera = start.stepped(values)
    if not np.isfinite(residuals).all() or camera.position[2] <= 0:
        return None
    covariance = np.asarray(np.linalg.inv(jacobian.T @ jacobian), float)
    offsets = _OFFSETS_AT + np.arange(2 * count).reshape(count, 2)
    stated = np.eye(2) * marks.placement[:, None] ** 2 * (1 + 1e-6)
    resolved = stated - covariance[offsets[:, :, None], offsets[:, None, :]]
    outlier_scores = (values[offsets] * np.linalg.solve(resolved, values[offsets][..., None])[..., 0]).sum(
        axis=1
    )
    placed, squares = int((marks.placement <= PLACEMENT).sum()), int((marks.sides > 0).sum())
    degrees_of_freedom = placed + 5 * squares - 6 + (height is not None)
    camera = replace(camera, covariance=covariance[:PARAMETERS, :PARAMETERS])
    return CameraFit(
        camera, float(residuals @ residuals), degrees_of_freedom, outlier_scores, math.exp(values[_SCALES_AT])
    )


def _first_guess(marks: Marks, lens: Lens) -> Registration | None:
    try:
        found, turn, shift = cv2.solvePnP(
            marks.places, marks.corners.mean(axis=1), lens.matrix, lens.distortion, flags=cv2.SOLVEPNP_SQPNP
        )
    except cv2.error:  # the marks are all in one spot
        return None
    if not found:
        return None
    unknown = np.zeros((PARAMETERS, PARAMETERS))
    camera = Registration(lens, np.asarray(turn, float).ravel(), np.asarray(shift, float).ravel(), unknown)
    return camera if camera.position[2] > 0 else None


class _Objective:
    """The residuals that the fit minimises.

    Its values, in order: the change to the camera, the growth of tags' edges by blur, the print scales
    of anchors and of pieces, each mark's offset from its stated place, and each mark's turn.
    """

    def __init__(self, marks: Marks, start: Registration, lens_spread: Floats, height: float | None) -> None:
        self._marks, self._start, self._height = marks, start, height
        count = len(marks.places)
        self._offsets = slice(_OFFSETS_AT, _OFFSETS_AT + 2 * count)
        # A mark whose place is not known is a piece's tag.
        self._scales = _SCALES_AT + (marks.placement.min(axis=1) > PLACEMENT)
        self._turns = slice(self._offsets.stop, None)
        # Each value's prior is centred on 0. A plain point's turn has one only to keep the matrix regular.
        self._prior_weights = np.zeros(self._offsets.stop + count)
        self._prior_weights[LENS] = 1 / lens_spread
        self._prior_weights[_EDGE_GROWTH_AT:_OFFSETS_AT] = (
            1 / _EDGE_GROWTH,
            1 / _ANCHOR_SCALE,
            1 / _PRINT_SCALE,
        )
        self._prior_weights[self._offsets] = 1 / marks.placement.ravel()
        self._prior_weights[self._turns] = marks.sides == 0

        around = marks.corners - marks.corners.mean(axis=1, keepdims=True)
        reach = np.linalg.norm(around, axis=2, keepdims=True)
        self._outward = math.sqrt(2) * around / np.maximum(reach, 1e-9)

    def first_values(self) -> Floats:
        values = np.zeros(len(self._prior_weights))
        flat = self._start.table_from_image(self._marks.corners)
        right = flat[:, 1] + flat[:, 2] - flat[:, 0] - flat[:, 3]
        values[self._turns] = np.where(self._marks.sides > 0, np.arctan2(right[:, 1], right[:, 0]), 0)
        return values

    def residuals(self, values: Floats) -> tuple[Floats, Floats]:
        """Every residual in standard deviations, and their Jacobian."""
        marks, count, camera = self._marks, len(self._marks.places), self._start.stepped(values)
        scale, edge_growth = values[self._scales], values[_EDGE_GROWTH_AT]
        arms = (SQUARE @ [1, 1j]) * (marks.sides * np.exp(scale + 1j * values[self._turns]))[:, None]
        out, round_ = np.stack([arms.real, arms.imag], -1), np.stack([-arms.imag, arms.real], -1)
        points = np.repeat(marks.places[:, None], 4, axis=1)
        points[..., :2] += values[self._offsets].reshape(-1, 1, 2) + out
        pixels, by_camera, by_point = camera.derivatives(points.reshape(-1, 3))
        by_place = by_point[..., :2].reshape(count, 4, 2, 2)

        jacobian, each = np.zeros((count, 4, 2, len(values))), np.arange(count)
        jacobian[..., :PARAMETERS] = by_camera.reshape(count, 4, 2, -1)
        jacobian[each, :, :, self._scales] = (by_place @ out[..., None])[..., 0]
        jacobian[..., _EDGE_GROWTH_AT] = self._outward
        for axis in (0, 1):
            jacobian[each, :, :, self._offsets.start + 2 * each + axis] = by_place[..., axis]
        jacobian[each, :, :, self._turns.start + each] = (by_place @ round_[..., None])[..., 0]
        noise = marks.noise[:, None, None]
        missed = (pixels.reshape(count, 4, 2) + edge_growth * self._outward - marks.corners) / noise
        all_residuals = [missed.ravel(), values * self._prior_weights]
        all_jacobian = [(jacobian / noise[..., None]).reshape(-1, len(values)), np.diag(self._prior_weights)]

        if self._height is not None:
            by_value = np.zeros((1, len(values)))
            by_value[0, :3] = -cv2.Rodrigues(camera.turn)[1][:, 2::3] @ camera.shift
            by_value[0, 3:6] = -camera.rotation[:, 2]
            all_residuals.append(np.array([camera.position[2] - self._height]) / _ROUGH_HEIGHT)
            all_jacobian.append(by_value / _ROUGH_HEIGHT)
        return np.concatenate(all_residuals), np.concatenate(all_jacobian)


def _least_squares(
    model: Callable[[Floats], tuple[Floats, Floats]], values: Floats
) -> tuple[Floats, Floats, Floats]:
    """Minimise by Gauss-Newton, halving a step that overshoots. Returns values, residuals, Jacobian."""
    residuals, jacobian = model(values)
    for _ in range(_MOST_ROUNDS):
        step = np.linalg.solve(jacobian.T @ jacobian, -jacobian.T @ residuals)
        step /= max(1.0, float(np.abs(step[[0, 1, 2, 6]]).max()) / 0.3)  # a leap can land under the table
        if -residuals @ jacobian @ step < _SETTLED * (1 + residuals @ residuals):
            break
        for share in 0.5 ** np.arange(_MOST_HALVINGS):
            new_residuals, new_jacobian = model(values + share * step)
            if new_residuals @ new_residuals < residuals @ residuals:
                values, residuals, jacobian = values + share * step, new_residuals, new_jacobian
                break
        else:
            break
    return values, residuals, jacobian
