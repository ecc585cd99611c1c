"""Giving a new picture the framing of an earlier one."""

from typing import cast

import cv2
import numpy as np

from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Picture, Pixels
from tabletop_ar.vision.look.imaging.lighting import DARK
from tabletop_ar.vision.look.imaging.viewpoint import Viewpoint

_CORNERS, _FEWEST_CORNERS = 160, 12
# Under this many pixels a shift is not worth the blur of resampling.
_STILL = 0.2
_WELL_ALIGNED = 0.6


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


def _detail(picture: Pixels) -> Pixels:
    """Half-size brightness against its surroundings, which changes of light leave alone."""
    grey = halved(cast(Pixels, cv2.extractChannel(picture, 0)))
    around = cv2.add(cv2.blur(grey, (15, 15)), np.array([DARK]))
    return cast(Pixels, cv2.divide(cv2.add(grey, np.array([DARK])), around, scale=110))
