"""How likely each colour is on a model or on the ground, learnt from the pixels that were seen there.

A pixel has four numbers: brightness, two colour differences, and roughness, which is how much the brightness
varies round it. Roughness tells a pale model from pale ground. Densities are per unit of each.
"""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.look.imaging.boxes import Box, Map
from tabletop_ar.vision.look.imaging.silhouette import ZONES

_BINS, ROUGHNESSES = 24, 12
_CELLS = _BINS**3
_LEVELS = np.arange(256)
# Bins are finest in the dark and near grey, where a small difference means most.
_BRIGHTNESS_BIN = (np.sqrt((_LEVELS + 10) / 266) - 0.19) / 0.81 * _BINS
_COLOUR_BIN = (np.arcsinh((_LEVELS - 127.5) / 14) / np.arcsinh(90 / 14) + 1) / 2 * _BINS
_BIN_OF = [np.clip(bins, 0, _BINS - 1).astype(np.int32) for bins in (_BRIGHTNESS_BIN, _COLOUR_BIN)]
_CELL_STEPS = (_BIN_OF[0] * _BINS**2, _BIN_OF[1] * _BINS, _BIN_OF[1])
_WIDTHS = [np.maximum(np.bincount(bins, minlength=_BINS), 1) for bins in _BIN_OF]
_VOLUMES = np.einsum("i,j,k->ijk", _WIDTHS[0], _WIDTHS[1], _WIDTHS[1]).astype(np.float32).ravel()
_ROUGHNESS_OF = np.minimum(np.log2(1 + _LEVELS / 4) * 2, ROUGHNESSES - 1).astype(np.uint8)
# The same paint is seen in sun and in shade.
_LIGHTS = np.array([0.72, 0.86, 1.0, 1.0, 1.16, 1.35], np.float32)
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def _smoothing(bins: int, spread: float) -> Map:
    weights = np.exp(-0.5 * (np.subtract.outer(np.arange(bins), np.arange(bins)) / spread) ** 2)
    return np.asarray(weights / weights.sum(axis=0), np.float32)


_SMOOTH, _SMOOTH_ROUGHNESS = _smoothing(_BINS, 0.7), _smoothing(ROUGHNESSES, 1.0)
ANY_COLOUR: Map = np.asarray(1 / (_CELLS * _VOLUMES), np.float32)
"""The density of a colour of which nothing is known, for each cell."""


@dataclass(frozen=True, eq=False)
class Sample:
    """The pixels of a box of a picture, ready to be looked up."""

    colours: Map
    """Brightness, and the two colour differences about nought."""
    contrast: Map
    """The range of brightness among each pixel's neighbours."""
    cells: NDArray[np.int32]
    roughness: Pixels

    @classmethod
    def of(cls, picture: Pixels, box: Box) -> "Sample":
        pixels = picture[box.within()]
        return cls._from(pixels, contrast_of(pixels))

    @classmethod
    def thinned(cls, pixels: Pixels, step: int) -> "Sample":
        """Every so many of the rows and columns."""
        return cls._from(pixels[::step, ::step], contrast_of(pixels)[::step, ::step])

    @classmethod
    def _from(cls, pixels: Pixels, contrast: Pixels) -> "Sample":
        colours = pixels.astype(np.float32) - np.array([0, 128, 128], np.float32)
        return cls(colours, contrast.astype(np.float32), _cells(pixels), _ROUGHNESS_OF[contrast])

    def __getitem__(self, part: tuple[slice, slice]) -> "Sample":
        return Sample(self.colours[part], self.contrast[part], self.cells[part], self.roughness[part])


@dataclass(frozen=True, eq=False)
class ColourHistogram:
    """How much of each colour and roughness has been seen, in each zone of a model or on the ground."""

    colours: Map
    roughness: Map

    @classmethod
    def of(cls, sample: Sample, weights: Map, zones: Pixels | None = None) -> "ColourHistogram":
        used = weights > 0.02
        count, weights = 1 if zones is None else ZONES, weights[used]
        zone = np.zeros(len(weights), np.intp) if zones is None else zones[used].astype(np.intp)
        lit = sample.colours[used] * _LIGHTS[:, None, None] + np.array([0.5, 128.5, 128.5], np.float32)
        cells = _cells(np.clip(lit, 0, 255).astype(np.uint8)) + zone * _CELLS
        colours = np.bincount(cells.ravel(), np.tile(weights / len(_LIGHTS), len(_LIGHTS)), count * _CELLS)
        roughness = np.bincount(sample.roughness[used] + zone * ROUGHNESSES, weights, count * ROUGHNESSES)
        return cls(*(each.astype(np.float32).reshape(count, -1) for each in (colours, roughness)))

    @property
    def total(self) -> float:
        return float(self.roughness.sum())

    def __add__(self, other: "ColourHistogram") -> "ColourHistogram":
        return ColourHistogram(self.colours + other.colours, self.roughness + other.roughness)

    def scaled(self, by: float) -> "ColourHistogram":
        return ColourHistogram(self.colours * np.float32(by), self.roughness * np.float32(by))

    def at_most(self, total: float) -> "ColourHistogram":
        return self.scaled(total / self.total) if self.total > total else self


class ColourDensity:
    """The density of each colour in each zone."""

    def __init__(self, tally: ColourHistogram | None = None, unknown: float = 0.02) -> None:
        """With no tally, any colour is as likely as another. `unknown` is the share of colours never seen."""
        if tally is None or tally.total < 1:
            self._colours: Map = np.broadcast_to(ANY_COLOUR, (ZONES, _CELLS))
            self._roughness: Map = np.full((ZONES, ROUGHNESSES), 1 / ROUGHNESSES, np.float32)
            return
        cube = _shares(tally.colours, tally).reshape(-1, _BINS, _BINS, _BINS)
        cube = _SMOOTH @ (_SMOOTH @ cube @ _SMOOTH.T).reshape(-1, _BINS, _BINS**2)
        self._colours = cube.reshape(-1, _CELLS) * ((1 - unknown) / _VOLUMES) + unknown * ANY_COLOUR
        smoothed = _shares(tally.roughness, tally) @ _SMOOTH_ROUGHNESS.T
        self._roughness = np.asarray(0.85 * smoothed + 0.15 / ROUGHNESSES, np.float32)

    def density(self, sample: Sample, zones: Pixels | int = 0) -> Map:
        if isinstance(zones, int):
            return cast(
                Map, self._colours[zones].take(sample.cells) * self._roughness[zones].take(sample.roughness)
            )
        return cast(Map, self._colours[zones, sample.cells] * self._roughness[zones, sample.roughness])


def contrast_of(pixels: Pixels) -> Pixels:
    return cast(Pixels, cv2.morphologyEx(cv2.extractChannel(pixels, 0), cv2.MORPH_GRADIENT, _NEIGHBOURS))


def _shares(counts: Map, tally: ColourHistogram) -> Map:
    """Each zone borrows from the whole model, the more so the less of it has been seen."""
    seen = tally.roughness.sum(axis=1, keepdims=True)
    borrowed = 0.15 * seen + 8
    return cast(Map, (counts + borrowed / tally.total * counts.sum(axis=0)) / (seen + borrowed))


def _cells(pixels: Pixels) -> NDArray[np.int32]:
    brightness, red, blue = (steps.take(pixels[..., index]) for index, steps in enumerate(_CELL_STEPS))
    cells = brightness + red + blue
    return cast(NDArray[np.int32], cells)
