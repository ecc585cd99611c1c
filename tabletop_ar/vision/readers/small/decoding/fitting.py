"""Fit a known tag to the light by least squares: its place, turn, size, blur and lighting."""

from dataclasses import dataclass, fields

import numpy as np

from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.vision.readers.small.light import Floats32, LinearLight
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid, blur_in_cells
from tabletop_ar.vision.readers.small.warps import moves

SOFTNESS = (0.65, 1.7)
"""How far one tag's blur may differ from the camera's: lenses are softer at the corners, and focus drifts."""
_LONGEST_STEP = np.array([0.5, 0.5, 0.12, 0.06, 0.2])
"""Right, down, turn, size and blur. Past these the linear model does not hold."""
_MOVING = len(_LONGEST_STEP)


@dataclass(frozen=True)
class Fits:
    """The results of fitting. Each array has an entry for each tag tried."""

    tags: Indices
    warps: Floats
    softness: Floats
    """Its blur over the camera's."""
    gain: Floats
    """White less black."""
    contrast: Floats
    """The same as a share of white."""
    misfit: Floats
    """The root mean square of what is left unexplained, as a share of white less black."""
    residuals: Floats32
    """The same at each row and column of the grid."""
    unexplained: Floats
    """The misfit over the root mean square of the blurred tag itself."""

    def __getitem__(self, which: Indices | Flags) -> "Fits":
        return Fits(*(getattr(self, field.name)[which] for field in fields(self)))

    def updated(self, which: Indices, others: "Fits") -> "Fits":
        arrays = [getattr(self, field.name).copy() for field in fields(self)]
        for array, field in zip(arrays, fields(self), strict=True):
            array[which] = getattr(others, field.name)
        return Fits(*arrays)


def fit(
    grid: SampleGrid,
    light: LinearLight,
    tags: Indices,
    warps: Floats,
    steps: int,
    softness: Floats | None = None,
    limits: tuple[float, float] = SOFTNESS,
) -> Fits:
    """Fit each tag by Gauss-Newton, from a warp that is right to within about half a cell."""
    softness = np.ones(len(tags)) if softness is None else softness
    for _ in range(steps):
        terms = design_matrix(grid, light, grid.shades[tags], warps, softness)
        seen = grid.sample(light, warps)
        weights = _solve(terms, seen)
        gain = np.maximum(weights[:, _MOVING], 1e-6)
        step = np.clip(weights[:, :_MOVING] / gain[:, None], -_LONGEST_STEP, _LONGEST_STEP)
        warps = warps @ moves(*step[:, :4].T)
        softened = np.clip(softness * np.exp(step[:, 4]), *limits)
        step[:, 4], softness = np.log(softened / softness), softened
    # Judge the step that was taken, not the one that was wished for.
    weights[:, :_MOVING] = step * gain[:, None]
    expected = (weights.astype(np.float32)[:, None] @ terms)[:, 0]
    residuals = (seen - expected) / gain[:, None].astype(np.float32)
    white = np.maximum(weights[:, _MOVING + 1] + gain / 2, 1e-6)
    misfit = np.sqrt((residuals**2).mean(axis=1, dtype=float))
    unexplained = misfit / terms[:, _MOVING].std(axis=1)
    squares = np.asarray(residuals, np.float32).reshape(-1, grid.points, grid.points)
    return Fits(tags, warps, softness, gain, gain / white, misfit, squares, unexplained)


def design_matrix(
    grid: SampleGrid, light: LinearLight, shades: Floats32, warps: Floats, softness: Floats
) -> Floats32:
    """Build, for each tag's cells, the pictures whose weighted sum should be what the camera saw."""
    blur = blur_in_cells(warps, light.sigma) * softness[:, None, None] ** 2
    across, across_1, across_2, sides = grid.spread(np.sqrt(blur[:, 0, 0]))
    down, down_1, down_2, ends = grid.spread(np.sqrt(blur[:, 1, 1]))
    rows, rows_1, rows_2 = (shades @ a.transpose(0, 2, 1) for a in (across, across_1, across_2))
    wide, slant, tall = blur.astype(np.float32)[:, [0, 0, 1], [0, 1, 1]].T[..., None, None]
    skewed = slant * (down_1 @ rows_1)
    tag, by_right, by_down, by_blur = (
        picture.reshape(len(shades), -1)
        for picture in (
            down @ rows + skewed,
            down @ rows_1,
            down_1 @ rows,
            wide * (down @ rows_2) + tall * (down_2 @ rows) + 2 * skewed,
        )
    )
    u, v, _ = grid.places
    moving = [-by_right, -by_down, v * by_right - u * by_down, -u * by_right - v * by_down - by_blur, by_blur]
    # Light that falls off across the tag, and a tone curve that flattens white or black.
    lighting = [(tag + 0.5) * u, (tag + 0.5) * v, tag * tag]
    return np.concatenate(
        [np.stack([*moving, tag], axis=1), grid.surroundings(sides, ends), np.stack(lighting, axis=1)], axis=1
    )


def _solve(terms: Floats32, seen: Floats32) -> Floats:
    normal = (terms @ terms.transpose(0, 2, 1)).astype(float)
    # A sharp tag shows nothing of the ground beside it, which would leave those terms undetermined.
    normal += 1e-3 * np.eye(terms.shape[1])
    return np.linalg.solve(normal, (terms @ seen[..., None]).astype(float))[..., 0]
