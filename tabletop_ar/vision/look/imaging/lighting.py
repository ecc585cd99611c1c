"""Giving one picture the light of another: its exposure, its white balance and its broad shadows."""

from typing import cast

import cv2
import numpy as np

from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.frames import Pixels

DARK = 12.0
"""Added to brightness before taking ratios, so that noise in the dark is not a large one."""
_QUANTILES = np.array([0.5, 3, 10, 20, 35, 50, 65, 80, 90, 97, 99.5]) / 100
# Light that varies over more than this many half bases is lighting; over fewer, it may be a model.
_LIGHTING_CELLS = 11
_MOST_SHADE = 1.25


class ExposureChange:
    """The exposure and white balance by which a picture differs from the reference."""

    def __init__(self, picture: Pixels, reference: Pixels) -> None:
        step = max(round(np.sqrt(picture.size / 3 / 5_000)), 1)
        new, old = (each[::step, ::step].reshape(-1, 3).astype(np.float32) for each in (picture, reference))
        ratios = np.log((new[:, 0] + DARK) / (old[:, 0] + DARK))
        usual = float(np.median(ratios))
        self.brighter = float(np.exp(usual))
        """How many times brighter the picture is."""
        off = np.abs(ratios - usual)
        alike = off <= np.clip(3 * np.median(off), 0.05, max(0.2, np.percentile(off, 30)))
        new, old = new[alike], old[alike]
        # The spread of brightness is matched, and then the tint at each brightness.
        given, wanted = (_quantiles(each[:, 0]) for each in (new, old))
        top = wanted[-1] + (300 - given[-1]) * (wanted[-1] + DARK) / (given[-1] + DARK)
        curve = np.interp(np.arange(256), [0, *given, 300], [0, *wanted, top])
        self._curve = np.clip(np.round(curve), 0, 255).astype(np.uint8)
        self._saturation = float((wanted[5] + DARK) / (given[5] + DARK))
        terms = np.column_stack([np.ones(len(new)), new[:, 0] - given[5]])
        self._tints = []
        for index in (1, 2):
            left = old[:, index] - self._saturation * new[:, index]
            near = np.abs(left - np.median(left)) <= 3 * np.median(np.abs(left - np.median(left))) + 2
            offset, slope = np.linalg.lstsq(terms[near], left[near])[0].tolist()
            self._tints.append((slope, offset - slope * given[5]))

    def undone(self, picture: Pixels) -> Pixels:
        brightness, *colours = cv2.split(picture)
        tinted = (
            cv2.addWeighted(colour, self._saturation, brightness, *tint)
            for colour, tint in zip(colours, self._tints, strict=True)
        )
        return cast(Pixels, cv2.merge([cv2.LUT(brightness, self._curve), *tinted]))


def _quantiles(levels: np.ndarray) -> Floats:
    """Of whole numbers, each spread evenly over its own step so that ties do not round the answer."""
    counts = np.bincount(levels.astype(np.intp), minlength=256) + 1e-6
    return np.asarray(np.interp(_QUANTILES * counts.sum(), np.r_[0, np.cumsum(counts)], np.arange(257) - 0.5))


class LightingChange:
    """The broad shadows and pools of light by which a picture differs from the reference."""

    def __init__(self, picture: Pixels, reference: Pixels, base_pixels: float) -> None:
        height, width = picture.shape[:2]
        cell = max(round(base_pixels / 2), 2)
        whole, cells = np.s_[: height // cell * cell, : width // cell * cell], (width // cell, height // cell)
        new, old = (
            cv2.resize(each[whole], cells, interpolation=cv2.INTER_AREA)
            - np.array([-DARK, 128, 128], np.float32)
            for each in (picture, reference)
        )
        ratio = np.log(old[..., :1] / new[..., :1])
        tint = old[..., 1:] - new[..., 1:] * np.exp(ratio)
        # What has changed colour, or changed very much, is a thing and not a shadow.
        shade = (np.abs(ratio) < _MOST_SHADE) & (
            np.abs(tint).max(axis=2, keepdims=True) < 10 + 8 * np.abs(ratio)
        )
        coded = np.round(np.dstack([ratio * 100, tint * 6]) * shade + 128).astype(np.uint8)
        usual = cv2.medianBlur(coded, _LIGHTING_CELLS).astype(np.float32) - 128
        self._change = cv2.blur(usual, (3, 3)) / np.array([100, 6, 6], np.float32)
        self._slight = bool((np.abs(self._change).max(axis=(0, 1)) < (0.03, 2, 2)).all())

    def undone(self, picture: Pixels, share: float = 1.0) -> Pixels:
        """A picture with this share of the shading taken out, or with it put in if the share is negative."""
        if self._slight:
            return picture
        gain = np.exp(share * self._change[..., :1])
        offset = np.dstack([DARK * (gain - 1), 128 * (1 - gain) + share * self._change[..., 1:]])
        size = (picture.shape[1], picture.shape[0])
        gains, offsets = (cv2.resize(each, size) for each in (np.repeat(gain, 3, axis=2), offset))
        return cast(Pixels, cv2.add(cv2.multiply(picture, gains, dtype=cv2.CV_32F), offsets, dtype=cv2.CV_8U))
