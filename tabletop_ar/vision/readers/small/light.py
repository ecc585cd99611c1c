"""Convert a picture to linear light, undoing the camera's sharpening and gamma.

Only in linear light is blur a plain weighted average.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tabletop_ar.table.pose import Floats, Indices
from tabletop_ar.vision.readers.small.warps import centres_of, corners_of, moves

Grey = NDArray[np.uint8] | NDArray[np.float32]
"""Levels from 0 to 255; fractions come from averaging frames."""
Floats32 = NDArray[np.float32]
Box = tuple[int, int, int, int]
"""Left, top, right and bottom in pixels; the last two are just outside."""

GAMMA = 2.2
"""Near enough to sRGB and Rec. 709. The fit has a term for what a real tone curve leaves over."""
SHARPENING_RADIUS = 1.2
"""In pixels. Cameras differ, but the measured amount and blur make up for another radius."""
_TALLEST = 32_000
_AMPLE_CELL = 1.6
"""Pixels. More add time but no readings, and edges would fall between the points that are compared."""


@dataclass(frozen=True)
class Blur:
    """What a camera does to a sharp edge. The defaults are those of an ordinary webcam."""

    sigma: float = 1.0
    """In pixels, once the sharpening is undone."""
    sharpening: float = 1.0
    """The amount of unsharp mask to undo. Undoing also smooths noise, so a noisy camera gets more."""


@dataclass(frozen=True)
class LinearLight:
    """Part of a picture in linear light, with its blur and its place in the whole picture."""

    values: Floats32
    sigma: float
    """Its blur, in its own pixels."""
    from_image: Floats
    """The 3 × 3 transform from the whole picture's pixels to its own."""

    def sample(self, x: Floats32, y: Floats32) -> Floats32:
        """The light at rows of points."""
        found = cv2.remap(self.values, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(found, np.float32)


def shrink_for(cell: float) -> int:
    """How many times smaller a picture can be made when a tag's cells are so many pixels wide."""
    return max(1, int(cell / _AMPLE_CELL))


def light_in(grey: Grey, box: Box, blur: Blur, shrink: int = 1) -> LinearLight:
    """Convert part of a picture to linear light, made smaller by a whole number."""
    left, top, right, bottom = box
    right, bottom = right - (right - left) % shrink, bottom - (bottom - top) % shrink
    values = _linear(grey[top:bottom, left:right], blur)
    if shrink > 1:
        size = ((right - left) // shrink, (bottom - top) // shrink)
        values = np.asarray(cv2.resize(values, size, interpolation=cv2.INTER_AREA), np.float32)
    middle = (shrink - 1) / 2
    from_image = np.array([[1, 0, -left - middle], [0, 1, -top - middle], [0, 0, shrink]]) / shrink
    return LinearLight(values, float(np.sqrt(blur.sigma**2 + (shrink**2 - 1) / 12)) / shrink, from_image)


def light_around(
    grey: Grey, warps: Floats, width: int, blur: Blur, shrink: int = 1
) -> tuple[LinearLight, Floats]:
    """Convert only the squares around tags `width` cells wide. Also returns the transform into each."""
    squares, into = squares_around(grey, warps, width, shrink)
    light = light_in(squares, (0, 0, squares.shape[1], len(squares)), blur, shrink)
    return light, light.from_image @ into


def batches(which: Indices, warps: Floats, width: int) -> list[Indices]:
    """Split tags into batches whose squares make a picture no taller than OpenCV can sample."""
    if not len(which):
        return []
    across = np.ptp(corners_of(warps[which], width + 2), axis=1).max()
    at_once = max(1, int(_TALLEST / (2 * across + 10)))
    return np.split(which, range(at_once, len(which), at_once))


def squares_around(picture: Grey, warps: Floats, width: int, multiple: int = 1) -> tuple[Grey, Floats]:
    """Cut a square from around each tag and stack them. Also returns the shift into each."""
    centres = centres_of(warps).round().astype(int)
    reach = int(np.abs(corners_of(warps, width + 2) - centres[:, None]).max())
    half = (reach // multiple + 4) * multiple
    steps = np.arange(-half, half)
    x, y = (np.clip(centres[:, axis, None] + steps, 0, picture.shape[1 - axis] - 1) for axis in (0, 1))
    into = moves(half - centres[:, 0], half - centres[:, 1] + np.arange(len(warps)) * 2 * half)
    return picture[y[:, :, None], x[:, None, :]].reshape(-1, 2 * half), into


def _linear(grey: Grey, blur: Blur) -> Floats32:
    """Undo the camera's sharpening and then its gamma."""
    levels = np.multiply(grey, 1 / 255, dtype=np.float32)
    if amount := blur.sharpening:
        # The exact inverse is a series of ever wider Gaussians; one of their mean width stands for all.
        wide = cv2.GaussianBlur(levels, (0, 0), SHARPENING_RADIUS * (1 + amount / 2) ** 0.5)
        cv2.addWeighted(levels, 1 / (1 + amount), wide, amount / (1 + amount), 0, levels)
    np.maximum(levels, np.float32(1e-3), out=levels)
    cv2.pow(levels, GAMMA, levels)
    return levels
