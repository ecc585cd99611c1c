"""Find places that might hold a tag, in a picture straightened so that every tag is the same square."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from tabletop_ar.table.layout import Family
from tabletop_ar.table.pose import Flags, Floats
from tabletop_ar.vision.readers.small.light import Floats32
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid

PIXELS_PER_CELL = 1.25
"""Of the straightened picture."""
GROUND = 1.5
"""Cells of ground around the tag that the filter takes in."""
_SHARPER = 0.6
"""The filter is blurred less than the picture, or on snow the edge of a dark base would outdo the tag."""
_FLOOR = 0.1
"""Ground that varies by less than this share of its brightness counts as plain, however tag-like."""
_BLURS, _LEAST_SCORES = (0.45, 1.0), (0.28, 0.17)
"""The more blurred a tag, in cells, the lower it scores: the worst seen were 0.39 and 0.2."""
_STRONG = 1.4
"""Times the least score. Most tags do better, and few other candidates."""


@dataclass(frozen=True)
class Candidates:
    """Peaks of likeness to the average tag."""

    places: Floats
    """In the straightened picture's pixels, the likeliest first."""
    turns: Floats
    """Radians, and only good to a quarter turn."""
    strong: Flags


def find_candidates(straight: Floats32, family: Family, blur: float) -> Candidates:
    """Correlate with the family's average tag at every angle. `blur` is in cells."""
    level, cosine, sine = (cv2.filter2D(straight, -1, k) for k in _filters(family, round(blur, 1)))
    response = level + cv2.magnitude(cosine, sine)
    window = (2 * round(SampleGrid(family).width * PIXELS_PER_CELL / 2) + 1,) * 2
    mean = cv2.blur(straight, window)
    spread = cv2.sqrBoxFilter(straight, -1, window) - (1 - _FLOOR**2) * mean * mean
    peaks = response >= cv2.dilate(response, np.ones((3, 3), np.uint8))
    y, x = np.add(np.nonzero(peaks[1:-1, 1:-1]), 1)
    across, rise_across = _parabola_peak(response[y, x - 1], response[y, x], response[y, x + 1])
    down, rise_down = _parabola_peak(response[y - 1, x], response[y, x], response[y + 1, x])
    score = (response[y, x] + rise_across + rise_down) / np.sqrt(np.maximum(spread[y, x], 1e-8)) / window[0]
    least = np.interp(blur, _BLURS, _LEAST_SCORES)
    best = np.argsort(-score)[: np.count_nonzero(score > least)]
    turns = np.arctan2(sine[y, x][best], cosine[y, x][best]).astype(float) / 4
    return Candidates(np.column_stack([x + across, y + down])[best], turns, score[best] > _STRONG * least)


def _parabola_peak(before: Floats32, at: Floats32, after: Floats32) -> tuple[Floats32, Floats32]:
    """Where a parabola through a peak and its two neighbours is highest, and how far above the peak."""
    offset = (after - before) / np.maximum(2 * (2 * at - before - after), 1e-9)
    return np.asarray(offset, np.float32), np.asarray(offset * (after - before) / 4, np.float32)


@cache
def _filters(family: Family, blur: float) -> tuple[Floats32, Floats32, Floats32]:
    """The average tag, as the part that turning leaves alone and the two that repeat every quarter turn.

    Three correlations then give the best angle outright. The ground's own shade is taken out of the
    filter, so that it answers alike on snow and on grass.
    """
    fine = SampleGrid(family, points=97, rim=-GROUND - 2)
    share = fine.spread(np.array([max(blur * _SHARPER, 0.4)]))[0][0]
    tag = share @ fine.shades.mean(axis=0) @ share.T
    paper = np.outer(share.sum(axis=1), share.sum(axis=1))
    reach = fine.width / 2 + GROUND
    half = int(reach * PIXELS_PER_CELL)
    y, x = np.mgrid[-half : half + 1, -half : half + 1] / PIXELS_PER_CELL
    weight = np.clip(reach + 0.5 - np.hypot(x, y), 0, 1).ravel()
    angles = np.arange(12) * np.pi / 24
    turned = []
    for angle in angles:
        u, v = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
        at = [np.interp(axis, fine.line, np.arange(fine.points)).astype(np.float32) for axis in (u, v)]
        own, inside = (cv2.remap(p, at[0], at[1], cv2.INTER_LINEAR).ravel() for p in (tag, paper))
        shades = np.column_stack([weight, weight * inside])
        kernel = weight * (own * weight - shades @ np.linalg.lstsq(shades, own * weight)[0])
        turned.append(kernel / np.linalg.norm(kernel))
    harmonics = np.array([np.ones(12), 2 * np.cos(4 * angles), 2 * np.sin(4 * angles)]) / 12
    level, cosine, sine = (harmonics @ turned).astype(np.float32).reshape(3, *x.shape)
    return level, cosine, sine
