"""Find spots with thin bright and thin dark marks side by side, as any visible part of a tag has."""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from tabletop_ar.table.layout import Family
from tabletop_ar.table.pose import Floats
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS, tag_cells
from tabletop_ar.vision.readers.small.light import Box, Grey, shrink_for
from tabletop_ar.vision.readers.stock import TagSighting

LEAST_STRENGTH = 0.1
"""As a share of the brightest level nearby."""
_THIN = 3.0
"""Cells. A wider mark is an edge of something else."""
_GATHERED = 1.8
"""The marks are averaged over a Gaussian of this many cells."""
_APART = 2.5
"""Cells between two seeds, at least."""
_SHADED = 0.75
"""Marks on anything darker than this share of paper's grey level count for less."""
_DARK = 25.0
"""Grey levels added to the brightest, so that noise in the dark is not strong."""


def find_seeds(grey: Grey, searches: Iterable[tuple[Box, float, float]], explained: Floats) -> Floats:
    """Return the pixels of the seeds, strongest first. Nothing within the `explained` outlines counts.

    Each search is a region, a tag cell's width there in pixels, and the grey level of other tags' paper
    nearby, or 0 if that is not known.
    """
    found = [(np.empty((0, 2)), np.empty(0)), *(_seeds_in(grey, *each, explained) for each in searches)]
    pixels, strengths = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    return np.asarray(pixels[np.argsort(-strengths)])


def paper_outlines(tags: Sequence[TagSighting], family: Family) -> Floats:
    """Outline each tag's paper, with a little to spare for blur."""
    corners = np.reshape([each.corners for each in tags], (-1, 4, 2))
    centres = corners.mean(axis=1, keepdims=True)
    return np.asarray(centres + (corners - centres) * 1.1 * len(tag_cells(family, 0)) / SIZE_IN_CELLS[family])


def _seeds_in(grey: Grey, region: Box, cell: float, paper: float, explained: Floats) -> tuple[Floats, Floats]:
    shrink, spare = shrink_for(cell), round(8 * cell)
    left, top = (max(edge - spare, 0) for edge in region[:2])
    crop = np.asarray(grey[top : region[3] + spare, left : region[2] + spare], np.uint8)
    if min(crop.shape) < spare:
        return np.empty((0, 2)), np.empty(0)
    if shrink > 1:
        crop = np.asarray(cv2.resize(crop, None, None, 1 / shrink, 1 / shrink, cv2.INTER_AREA), np.uint8)
    origin, cell = np.add((left, top), (shrink - 1) / 2), cell / shrink
    marks = [
        cv2.morphologyEx(crop, how, _square(_THIN * cell)) for how in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT)
    ]
    outlines = ((explained - origin) / shrink).round().astype(np.int32)
    for outline in outlines[
        ((outlines.max(axis=1) >= 0) & (outlines.min(axis=1) < crop.shape[::-1])).all(axis=1)
    ]:
        for mark in marks:
            cv2.fillConvexPoly(mark, outline, 0)
    # What follows is smooth, so half the resolution will do.
    bright, dark, brightest = (
        cv2.GaussianBlur(cv2.pyrDown(each).astype(np.float32), (0, 0), _GATHERED * cell / 2)
        for each in (*marks, cv2.dilate(crop, _square(6 * cell)))
    )
    strength = np.sqrt(bright * dark) / (np.maximum(brightest, _SHADED * paper) + _DARK)
    peaks = (strength >= cv2.dilate(strength, _square(_APART * cell))) & (strength > LEAST_STRENGTH)
    pixels = np.argwhere(peaks)[:, ::-1] * 2 * shrink + origin
    inside = ((pixels >= region[:2]) & (pixels < region[2:])).all(axis=1)
    return pixels[inside].astype(float), strength[peaks][inside].astype(float)


def _square(width: float) -> Grey:
    return np.ones((2 * max(round(width / 2), 1) + 1,) * 2, np.uint8)
