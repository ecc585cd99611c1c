"""Sample a picture, and model a blurred tag, on a square grid of points laid over the tag."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from propcache.api import cached_property

from tabletop_ar.table.layout import Family
from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.readers.codes import family_cells
from tabletop_ar.vision.readers.small.light import Floats32, LinearLight
from tabletop_ar.vision.readers.small.warps import jacobians_of

POINTS = 14
"""A side: about one for each pixel of a small tag. More were slower and read no better."""
RIM = 0.45
"""Cells left out at the paper's edge, which scissors never leave quite where it was printed."""
_MOST_ROWS = 32_000
"""OpenCV's remap takes no more."""


@dataclass(frozen=True)
class SampleGrid:
    """The points at which a picture is compared with a tag."""

    family: Family
    points: int = POINTS
    rim: float = RIM

    @cached_property
    def shades(self) -> Floats32:
        """Every tag's cells: −0.5 for black and 0.5 for white, so that the unknown ground around is 0."""
        return family_cells(self.family).astype(np.float32) - np.float32(0.5)

    @property
    def width(self) -> int:
        return len(self.shades[0])

    @cached_property
    def line(self) -> Floats32:
        """Where the points lie along either axis, in cells."""
        reach = self.width / 2 - self.rim
        return np.linspace(-reach, reach, self.points, dtype=np.float32)

    @cached_property
    def places(self) -> Floats32:
        """Three rows with a column for each point: right, down and 1."""
        right, down = np.meshgrid(self.line, self.line)
        return np.stack([right.ravel(), down.ravel(), np.ones(right.size, np.float32)])

    def sample(self, light: LinearLight, warps: Floats) -> Floats32:
        """A row of light for each warp."""
        rows = []
        for start in range(0, len(warps), _MOST_ROWS):
            x, y, w = warps[start : start + _MOST_ROWS].astype(np.float32).transpose(1, 0, 2) @ self.places
            rows.append(light.sample(x / w, y / w))
        return np.concatenate(rows)

    def spread(self, sigma: Floats) -> tuple[Floats32, Floats32, Floats32, Floats32]:
        """Model a Gaussian blur along one axis of the grid.

        For each blur, returns each cell's share of each point, that share's first and second derivatives,
        and the shares of the ground before and after the tag.
        """
        edges = np.arange(self.width + 1, dtype=np.float32) - np.float32(self.width / 2)
        scale = (1 / sigma).astype(np.float32)[:, None, None]
        z = (edges - self.line[:, None]) * scale
        # The normal distribution's integral to 3 places, without importing SciPy.
        before = 0.5 + 0.5 * np.tanh(z * (0.79788 + 0.03568 * z * z))
        slope = np.exp(-0.5 * np.minimum(z * z, 40)) * (-0.39894 * scale)
        ground = np.stack([before[..., 0], 1 - before[..., -1]], axis=1, dtype=np.float32)
        return np.diff(before), np.diff(slope), np.diff(slope * z * scale), ground

    def surroundings(self, across: Floats32, down: Floats32) -> Floats32:
        """Rows that stand for the black level and for the ground on each of the four sides."""
        count, n = len(across), self.points
        rows = np.ones((count, 5, n, n), np.float32)
        rows[:, 1:3], rows[:, 3:5] = across[:, :, None, :], down[:, :, :, None]
        return rows.reshape(count, 5, n * n)


@cache
def grid_for(family: Family) -> SampleGrid:
    return SampleGrid(family)


def blur_in_cells(warps: Floats, sigma: float) -> Floats:
    """The 2 × 2 covariance of the camera's round blur, as each slanted tag feels it."""
    back = np.linalg.inv(jacobians_of(warps))
    return np.asarray(sigma**2 * back @ back.transpose(0, 2, 1))
