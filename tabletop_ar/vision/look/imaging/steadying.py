"""Making a new picture comparable with an earlier one: the same framing and the same light."""

from typing import cast

import cv2
import numpy as np

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Picture, Pixels
from tabletop_ar.vision.look.imaging.viewpoint import Viewpoint

_CORNERS, _FEWEST_CORNERS = 160, 12
# Under this many pixels a shift is not worth the blur of resampling.
_STILL = 0.2
_WELL_ALIGNED = 0.6
_QUANTILES = np.array([0.5, 3, 10, 20, 35, 50, 65, 80, 90, 97, 99.5]) / 100
# Added to brightness before taking ratios, so that noise in the dark is not a large one.
_DARK = 12.0
# Light that varies over more than this many half bases is lighting; over fewer, it may be a model.
_LIGHTING_CELLS = 11
_MOST_SHADE = 1.25


def halved(picture: Pixels) -> Pixels:
    size = (picture.shape[1] // 2, picture.shape[0] // 2)
    return cast(Pixels, cv2.resize(picture[: 2 * size[1], : 2 * size[0]], size, interpolation=cv2.INTER_AREA))


class Steadier:
    """Aligns each later picture with the first, however the camera has crept or been knocked."""

    def __init__(self, view: Viewpoint, picture: Picture) -> None:
        self._view, self._registration, self._placing = view, view.registration, view.placing
        self.first = framed(view.reduced(picture), self._placing, view.box.shape)
        self.remeasured = False
        """The table is now registered elsewhere in the picture than it was, so the working pixels mislead."""
        self._aligner = Aligner(self.first, view.on_table)

    def steadied(self, picture: Picture, registration: Registration) -> Pixels:
        view, whole = self._view, self._view.reduced(picture)
        placing, agreeing = self._aligner.refined(whole, self._placing)
        if registration is not self._registration:
            corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * view.table
            working, now = view.pixels(corners), view.reduced_pixels(registration, corners)
            guess = cv2.getPerspectiveTransform(working.astype(np.float32), now.astype(np.float32))
            if (
                agreeing < _WELL_ALIGNED
                and (other := self._aligner.refined(whole, np.asarray(guess)))[1] >= agreeing
            ):
                placing = other[0]
            apart = cv2.perspectiveTransform(working[None], placing)[0] - now
            self.remeasured = bool(np.hypot(*apart.T).max() > 0.3 * view.base_pixels)
        self._registration, self._placing = registration, placing
        return framed(whole, placing, view.box.shape)

    def cells_framed(self, cells: Flags, picture: Picture) -> Pixels:
        """Marked cells of a picture's thumbnail, as working pixels."""
        if not cells.any():
            return np.zeros(self._view.box.shape, np.uint8)
        side = picture.cell * self._view.scale
        mapping = np.array([[1 / side, 0, -0.5], [0, 1 / side, -0.5], [0, 0, 1]]) @ self._placing
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return cast(
            Pixels,
            cv2.warpPerspective(cells.view(np.uint8), mapping, self._view.box.shape[::-1], flags=flags),
        )


class Aligner:
    """Finds the homography from a reference picture to a later one, by the corners that they share."""

    def __init__(self, reference: Pixels, on_table: Pixels) -> None:
        self._detail = _detail(reference)
        spacing = max(self._detail.shape) / 30
        corners = cv2.goodFeaturesToTrack(self._detail, _CORNERS, 0.02, spacing, mask=halved(on_table))
        self._corners = np.empty((0, 1, 2), np.float32) if corners is None else corners.reshape(-1, 1, 2)

    def refined(self, picture: Pixels, guess: Floats) -> tuple[Floats, float]:
        """A better homography than the guess, and the share of the corners that agree with it."""
        if len(self._corners) < _FEWEST_CORNERS:
            return guess, 1.0
        detail = _detail(framed(picture, guess, (2 * self._detail.shape[0], 2 * self._detail.shape[1])))
        found, tracked, _ = cv2.calcOpticalFlowPyrLK(
            self._detail, detail, self._corners, self._corners.copy(), winSize=(15, 15), maxLevel=2
        )
        kept = tracked.ravel() > 0
        before, after = (2 * points[kept].reshape(-1, 2) + 0.5 for points in (self._corners, found))
        if len(before) < _FEWEST_CORNERS:
            return guess, 0.0
        moved = np.hypot(*(after - before).T)
        if np.percentile(moved, 60) < _STILL:
            return guess, float((moved < 1).sum() / len(kept))
        step, agreeing = cv2.findHomography(before, after, cv2.RANSAC, 1.0)
        if step is None or agreeing.sum() < max(_FEWEST_CORNERS, len(kept) / 3):
            return guess, 0.0
        return guess @ np.asarray(step, float), float(agreeing.sum() / len(kept))


def framed(picture: Pixels, placing: Floats, shape: tuple[int, int]) -> Pixels:
    """The picture resampled so that each pixel comes from where the homography sends it."""
    left, top = np.round(placing[:2, 2]).astype(int).tolist()
    crop = picture[max(top, 0) : top + shape[0], max(left, 0) : left + shape[1]]
    if crop.shape[:2] == shape and np.array_equal(placing, [[1, 0, left], [0, 1, top], [0, 0, 1]]):
        return crop
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    warped = cv2.warpPerspective(picture, placing, shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return cast(Pixels, warped)


def exposed_as(picture: Pixels, reference: Pixels) -> tuple[Pixels, float]:
    """The picture with the reference's exposure and white balance, and how many times brighter it was."""
    step = max(round(np.sqrt(picture.size / 3 / 5_000)), 1)
    new, old = (each[::step, ::step].reshape(-1, 3).astype(np.float32) for each in (picture, reference))
    ratios = np.log((new[:, 0] + _DARK) / (old[:, 0] + _DARK))
    usual = float(np.median(ratios))
    off = np.abs(ratios - usual)
    alike = off <= np.clip(3 * np.median(off), 0.05, max(0.2, np.percentile(off, 30)))
    return _toned(picture, new[alike], old[alike]), float(np.exp(usual))


def _toned(picture: Pixels, new: np.ndarray, old: np.ndarray) -> Pixels:
    """Matches the spread of brightness, and the tint at each brightness, of pixels that correspond."""
    levels = np.arange(256, dtype=np.float32)
    given, wanted = (_quantiles(each[:, 0]) for each in (new, old))
    gain = (wanted[-1] + _DARK) / (given[-1] + _DARK)
    curve = np.interp(levels, [0, *given, 300], [0, *wanted, wanted[-1] + (300 - given[-1]) * gain])
    brightness, *colours = cv2.split(picture)
    channels = [cv2.LUT(brightness, np.clip(np.round(curve), 0, 255).astype(np.uint8))]
    saturation = float((wanted[5] + _DARK) / (given[5] + _DARK))
    terms = np.column_stack([np.ones(len(new)), new[:, 0] - given[5]])
    for index, colour in enumerate(colours, 1):
        left = old[:, index] - saturation * new[:, index]
        usual = np.abs(left - np.median(left)) <= 3 * np.median(np.abs(left - np.median(left))) + 2
        offset, slope = np.linalg.lstsq(terms[usual], left[usual])[0].tolist()
        channels.append(cv2.addWeighted(colour, saturation, brightness, slope, offset - slope * given[5]))
    return cast(Pixels, cv2.merge(channels))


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
            - np.array([-_DARK, 128, 128], np.float32)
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
        offset = np.dstack([_DARK * (gain - 1), 128 * (1 - gain) + share * self._change[..., 1:]])
        size = (picture.shape[1], picture.shape[0])
        gains, offsets = (cv2.resize(each, size) for each in (np.repeat(gain, 3, axis=2), offset))
        return cast(Pixels, cv2.add(cv2.multiply(picture, gains, dtype=cv2.CV_32F), offsets, dtype=cv2.CV_8U))


def _detail(picture: Pixels) -> Pixels:
    """Half-size brightness against its surroundings, which changes of light leave alone."""
    grey = halved(cast(Pixels, cv2.extractChannel(picture, 0)))
    around = cv2.add(cv2.blur(grey, (15, 15)), np.array([_DARK]))
    return cast(Pixels, cv2.divide(cv2.add(grey, np.array([_DARK])), around, scale=110))
