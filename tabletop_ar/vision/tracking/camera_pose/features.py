"""Finds the camera's pose from the picture's own detail, for a table that has no anchors."""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np

from tabletop_ar.table.pose import Floats, Point
from tabletop_ar.vision.camera.lens import Lens, Size
from tabletop_ar.vision.camera.registration import PARAMETERS, Registration
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.tracking.camera_pose.landmarks import fit_pose
from tabletop_ar.vision.tracking.known_tags import peak_of

_FEWEST = 6
# One feature is taken from each cell of this grid, so that they are spread over the picture.
_GRID = (12, 8)
# Features are chosen and searched for widely in a picture of about this width.
_WORKING_WIDTH = 960
# A feature's brightness changes by at least 1.5 levels a pixel in every direction; noise gives under 1.
_LEAST_CORNER = (2 * 1.5 / 255) ** 2
# The table's own edge is a good landmark, but the floor beyond it stays behind if the table is bumped.
_BEYOND_EDGE = 0.5
# As shares of the picture's width: half a patch's side, and how far from its expected place it is sought.
_PATCH, _REACH = 0.009, 0.004
_ALIKE = 0.75
# The camera has not moved while three features in four are within this many pixels of their places.
_IN_PLACE = 0.4
# A pose rests on at least this share of the features.
_LEAST_FOUND = 0.25
# Below this share so much of the table has changed that new features should be taken.
_WORN_OUT = 0.7
_ORB_POINTS = 1500


class SceneFeatures:
    """Patches of one picture, such as the mat's print and the terrain, each with its place on the table.

    Every later picture is compared with that one rather than with the last, so errors do not add up.
    """

    def __init__(self, grey: Pixels, registration: Registration, table: Point, set_up: object) -> None:
        self.set_up = set_up
        """What the registration was worked out from."""
        self._grey, self._registration, self._table = grey, registration, table
        self._places = registration.table_from_image(_corners_in(grey, registration, table))
        self._patches: tuple[Registration | None, list[Pixels]] = (None, [])
        self.found_share = 1.0
        """Of the features, at the last call of `follow`."""

    @property
    def usable(self) -> bool:
        """Whether the table has enough detail to go by."""
        return len(self._places) >= _FEWEST

    @property
    def worn_out(self) -> bool:
        """Whether so few are still found that new ones should be taken."""
        return not self.usable or self.found_share < _WORN_OUT

    def follow(self, grey: Pixels, expected: Registration) -> Registration | None:
        """The pose, if within a few pixels of the expected one: that very object if it has not moved."""
        if not self.usable:
            return None
        pixels = expected.image_from_table(self._places)
        offsets = self._offsets(grey, expected, pixels)
        found = np.isfinite(offsets[:, 0])
        self.found_share = float(found.mean())
        if found.sum() < max(_FEWEST, _LEAST_FOUND * len(found)):
            return None
        if np.percentile(np.linalg.norm(offsets[found], axis=1), 75) < _IN_PLACE:
            return expected
        start = resized(self._registration, expected.size, expected.lens.focal_length)
        return self._fit(start, self._places[found], (pixels + offsets)[found])

    def search(self, grey: Pixels) -> Registration | None:
        """The pose, however far the camera has moved and whatever the picture's size."""
        if not self.usable:
            return None
        orb = cv2.ORB.create(_ORB_POINTS, fastThreshold=8)
        (then, then_scale), (now, now_scale) = _shrunk(self._grey), _shrunk(grey)
        table = _table_mask(then.shape, then_scale, self._registration, self._table)
        (old, old_looks), (new, new_looks) = (
            orb.detectAndCompute(then, table),
            orb.detectAndCompute(now, None),
        )
        if min(len(old), len(new)) < _FEWEST:
            return None
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_looks, new_looks)
        before = (np.array([old[pair.queryIdx].pt for pair in pairs]) + 0.5) / then_scale - 0.5
        after = (np.array([new[pair.trainIdx].pt for pair in pairs]) + 0.5) / now_scale - 0.5
        if len(pairs) < _FEWEST:
            return None
        flat, flags = cv2.findHomography(before, after, cv2.RANSAC, 3 / now_scale)
        if flat is None or (agree := np.asarray(flags).ravel() > 0).sum() < 2 * _FEWEST:
            return None
        before, after, size = before[agree], after[agree], (grey.shape[1], grey.shape[0])
        zoom = 1.0 if size == self._registration.size else float(_spread(after) / _spread(before))
        start = resized(self._registration, size, zoom * self._registration.lens.focal_length)
        places = np.pad(self._registration.table_from_image(before), ((0, 0), (0, 1)))
        return self.follow(grey, start.reposed(places, after))

    def _fit(self, start: Registration, places: Floats, pixels: Floats) -> Registration | None:
        level, everywhere = (np.pad(each, ((0, 0), (0, 1))) for each in (places, self._places))
        return fit_pose(start, level, pixels, everywhere)

    def _offsets(self, grey: Pixels, expected: Registration, pixels: Floats) -> Floats:
        """How far each feature lies from its expected pixel; NaN where it is not found."""
        half, reach = (math.ceil(share * max(grey.shape)) for share in (_PATCH, _REACH))
        if self._patches[0] is not expected:
            self._patches = (expected, self._patches_seen_from(expected, pixels, half))
        offsets, wide = np.full(pixels.shape, np.nan), half + reach
        for i, ((x, y), patch) in enumerate(zip(pixels.round().astype(int), self._patches[1], strict=True)):
            if not (wide <= x < grey.shape[1] - wide and wide <= y < grey.shape[0] - wide):
                continue
            window = grey[y - wide : y + wide + 1, x - wide : x + wide + 1]
            scores = cv2.matchTemplate(window, patch, cv2.TM_CCOEFF_NORMED)
            _, best, _, (u, v) = cv2.minMaxLoc(scores)
            if best >= _ALIKE and 0 < u < 2 * reach and 0 < v < 2 * reach:
                offsets[i] = peak_of(scores[v].tolist(), u), peak_of(scores[:, u].tolist(), v)
        return np.asarray(offsets - reach)

    def _patches_seen_from(self, camera: Registration, pixels: Floats, half: int) -> list[Pixels]:
        """Each feature as that camera should see it, round the whole pixel nearest to its own."""
        corners = np.array([[0, 0], [2, 0], [0, 2]], np.float32) * half
        now = pixels.round()[:, None] - half + corners
        then = self._registration.image_from_table(camera.table_from_image(now)).astype(np.float32)
        side, mode = (2 * half + 1,) * 2, cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
        warps = (cv2.getAffineTransform(corners, each) for each in then)
        return [np.asarray(cv2.warpAffine(self._grey, warp, side, flags=mode), np.uint8) for warp in warps]


def resized(registration: Registration, size: Size, focal_length: float) -> Registration:
    """The same camera giving pictures of another size, scaled to that focal length and cropped evenly."""
    if size == registration.size:
        return registration
    lens, zoom = registration.lens, focal_length / registration.lens.focal_length
    matrix, scales = lens.matrix.copy(), np.ones(PARAMETERS)
    matrix[:2, :2] *= zoom
    matrix[:2, 2] = (matrix[:2, 2] - np.subtract(lens.size, 1) / 2) * zoom + np.subtract(size, 1) / 2
    scales[7:9] = zoom
    covariance = registration.covariance * np.outer(scales, scales)
    return replace(registration, lens=Lens(size, matrix, lens.distortion), covariance=covariance)


def _corners_in(grey: Pixels, registration: Registration, table: Point) -> Floats:
    """The pixels (N, 2) of the strongest corner in each cell of the grid that has one on the table."""
    small, scale = _shrunk(grey)
    strength = cv2.cornerMinEigenVal(small, 7) * _table_mask(small.shape, scale, registration, table)
    edge = math.ceil((_PATCH + _REACH) * max(small.shape)) + 1
    across, down = (
        np.linspace(edge, side - edge, n + 1).astype(int)
        for side, n in zip(small.shape[::-1], _GRID, strict=True)
    )
    corners = []
    for (top, bottom), (left, right) in itertools.product(
        itertools.pairwise(down), itertools.pairwise(across)
    ):
        _, best, _, (x, y) = cv2.minMaxLoc(strength[top:bottom, left:right])
        if best >= _LEAST_CORNER:
            corners.append((left + x, top + y))
    return np.asarray((np.array(corners, float).reshape(-1, 2) + 0.5) / scale - 0.5)


def _table_mask(shape: tuple[int, ...], scale: float, registration: Registration, table: Point) -> Pixels:
    """1 where the table is, in a picture shrunk by `scale`."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.add(table, 2 * _BEYOND_EDGE) - _BEYOND_EDGE
    # Several points along each edge, since the lens bends it.
    outline = np.linspace(corners, np.roll(corners, -1, axis=0), 8, endpoint=False, axis=1).reshape(-1, 2)
    mask = np.zeros(shape, np.uint8)
    cv2.fillPoly(mask, [(registration.image_from_table(outline) * scale).astype(np.int32)], 1)
    return mask


def _shrunk(grey: Pixels) -> tuple[Pixels, float]:
    """The picture at about the working width, and its scale."""
    scale = min(_WORKING_WIDTH / max(grey.shape), 1.0)
    return np.asarray(cv2.resize(grey, None, None, scale, scale, cv2.INTER_AREA), np.uint8), scale


def _spread(pixels: Floats) -> float:
    return float(np.linalg.norm(pixels - pixels.mean(axis=0)))
