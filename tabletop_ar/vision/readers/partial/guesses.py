"""Guess roughly how a tag lies near a seed, from the border that all tags share, and then which tag it is."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import cv2
import numpy as np

from tabletop_ar.table.pose import Floats, Indices
from tabletop_ar.vision.readers.partial.covers import rough_covers, turned
from tabletop_ar.vision.readers.partial.robust_fit import POINTS_PER_ERROR
from tabletop_ar.vision.readers.small.light import Floats32, LinearLight
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid
from tabletop_ar.vision.readers.small.warps import cell_pixels, moves

REACH = 3.7
"""Cells from a seed to a tag's centre, at most: the seed is in the middle of the part that is in view."""
_STEP = 0.45
"""Cells between the centres that are tried. The border is compared at every second step."""
_HALF = 6
"""Points compared on each side of a centre."""
_ANGLES = 12
"""In a quarter turn."""
_SQUEEZED, _SHRUNK = (0.83, 0.68), 0.91
"""A tilt shortens one direction, and a printer all. Fitting makes up the rest."""
_POSES, _GUESSES = 128, 2
"""Of square tags, and as many of tilted ones: poses tried with the codes at each seed, and guesses made."""
_CHALLENGERS = 12
_POOR_FIT = 0.25
"""The log likelihood of a point that a guess does no better to explain than to hide."""


@dataclass(frozen=True)
class Guesses:
    """Rough guesses at a tag's id and how it lies. Each array has an entry for each guess."""

    tags: Indices
    lies: Floats
    """The affine move from the seed's warp to the tag's."""
    in_view: Floats32
    scores: Floats


def guess(grid: SampleGrid, light: LinearLight, warp: Floats, wanted: Indices, priors: Floats) -> Guesses:
    """Make the best few guesses at a wanted tag near where `warp` would put one.

    Half of them are tilted and half are not, since part of a tag looks much like all of a tilted one.
    """
    blur = round(float(light.sigma / cell_pixels(warp[None])[0]), 1)
    lies = _border_matches(grid, light, warp, blur)
    covers, codes = _covers(grid), _turned_codes(grid, blur)[:, wanted].reshape(4 * len(wanted), -1)
    patches = grid.sample(light, warp @ lies.reshape(-1, 3, 3))
    patches /= patches.mean(axis=1, keepdims=True)
    points = covers.sum(axis=1)
    # Correlations by form, pose, cover and code.
    centred = covers[:, None] * (codes - (covers @ codes.T / points[:, None])[..., None])
    overlaps = (patches @ centred.reshape(-1, patches.shape[1]).T).reshape(len(patches), len(covers), -1)
    overlaps /= _spread(patches, covers)[..., None] * _spread(codes, covers).T
    overlaps = overlaps.reshape(2, _POSES, len(covers), -1)
    by_cover = _score(overlaps.max(axis=1), points[:, None])
    scores = by_cover.max(axis=1)
    # Among many codes some match a rough guess by luck, so the likeliest tags are given a place of their own.
    odds = np.tile(priors[wanted], 4)
    expected = np.where(odds == odds.max(), scores, -np.inf).argmax(axis=1)
    ranks = -scores - POINTS_PER_ERROR * odds
    ranks[[0, 1], expected] = -np.inf
    form, code = np.repeat([0, 1], _GUESSES), np.argsort(ranks)[:, :_GUESSES].ravel()
    cover = by_cover[form, :, code].argmax(axis=1)
    turns, tags = np.divmod(code, len(wanted))
    upright = lies[form, overlaps[form, :, cover, code].argmax(axis=1)] @ moves(turn=turns * np.pi / 2)
    return Guesses(wanted[tags], upright, turned(grid, covers[cover], turns), scores[form, code])


def challengers(
    grid: SampleGrid, light: LinearLight, warp: Floats, lie: Floats, in_view: Floats32, priors: Floats
) -> Guesses:
    """Guess at every code of the family, close to a fitted tag and with rather less of it in view.

    A code with a block of black can claim part of a dark cover as its own, and so beat the true code.
    """
    blur = round(float(light.sigma / cell_pixels(warp[None])[0]), 1)
    steps = (-0.5, -0.25, 0, 0.25, 0.5)
    right, down, turn = np.array(list(product(steps, steps, (-0.06, 0, 0.06)))).T
    lies = lie @ moves(right, down, turn)
    patches, codes = grid.sample(light, warp @ lies), _turned_codes(grid, blur).reshape(4 * len(priors), -1)
    less = cv2.erode(in_view.reshape(grid.points, -1), np.ones((3, 3), np.uint8)).reshape(1, -1) + 1e-4
    centred = less * (patches - patches @ less.T / less.sum())
    overlaps = centred @ codes.T / (_spread(patches, less) * _spread(codes, less).T)
    scores = _score(overlaps.max(axis=0), less.sum(axis=1))
    code = np.argsort(-scores - POINTS_PER_ERROR * np.tile(priors, 4))[:_CHALLENGERS]
    turns, tags = np.divmod(code, len(priors))
    upright = lies[overlaps[:, code].argmax(axis=0)] @ moves(turn=turns * np.pi / 2)
    return Guesses(tags, upright, turned(grid, less.repeat(len(code), axis=0), turns), scores[code])


def _score(correlation: Floats32, points: Floats32) -> Floats:
    left = 1.03 - np.clip(correlation, 0, 1) ** 2
    return np.asarray(points * (-0.5 * np.log(left) - _POOR_FIT))


def _spread(patches: Floats32, weights: Floats32) -> Floats32:
    """The root of each patch's weighted squared deviations, for each row of weights."""
    squares = patches**2 @ weights.T - (patches @ weights.T) ** 2 / weights.sum(axis=1)
    return np.asarray(np.sqrt(np.maximum(squares, 1e-6)), np.float32)


def _border_matches(grid: SampleGrid, light: LinearLight, warp: Floats, blur: float) -> Floats:
    """Find the moves from `warp` after which the picture is most like some part of a tag's border.

    Returns a row of moves that keep the tag square, and a row of those that tilt it.
    """
    places, centres, patch_points = _search_points()
    x, y, w = warp.astype(np.float32) @ places
    around = light.sample((x / w)[None], (y / w)[None])[0]
    patches = (around / around.mean())[patch_points]
    shapes, templates, weights = _borders(grid, blur)
    correlation = patches @ templates.T / _spread(patches, weights)
    merit = (correlation * weights.sum(axis=1) ** 0.15).reshape(len(centres), -1, len(shapes)).max(axis=1)
    square = np.arange(len(shapes)) < 2 * _ANGLES
    by_form = np.array([np.where(which, -merit, np.inf).ravel() for which in (square, ~square)])
    centre, shape = np.divmod(np.argpartition(by_form, _POSES)[:, :_POSES], len(shapes))
    return moves(centres[centre, 0], centres[centre, 1]) @ shapes[shape]


@cache
def _search_points() -> tuple[Floats32, Floats, Indices]:
    """The points sampled around a seed, the centres tried, and which points make each centre's patch."""
    half = int(REACH / _STEP) + 2 * _HALF
    down, right = np.mgrid[-half : half + 1, -half : half + 1].reshape(2, -1)
    centres = np.flatnonzero(np.hypot(right, down) * _STEP <= REACH)
    across, along = _patch_steps()
    places = np.stack([right * _STEP, down * _STEP, np.ones(len(right))])
    return (
        places.astype(np.float32),
        places[:2, centres].T,
        centres[:, None] + along * (2 * half + 1) + across,
    )


def _patch_steps() -> tuple[Indices, Indices]:
    down, right = 2 * np.mgrid[-_HALF : _HALF + 1, -_HALF : _HALF + 1].reshape(2, -1)
    inside = np.hypot(right, down) <= 2 * _HALF + 1.5
    return right[inside], down[inside]


@cache
def _borders(grid: SampleGrid, blur: float) -> tuple[Floats, Floats32, Floats32]:
    """The shapes tried, and for each cover and shape the average tag and the weight of each of its points."""
    ways = moves(turn=np.arange(4) * np.pi / 4)
    squeezes = [way @ np.diag([share, 1, 1]) @ way.T for way in ways for share in _SQUEEZED]
    forms = np.array([np.eye(3), np.diag([_SHRUNK, _SHRUNK, 1]), *squeezes])
    shapes = (forms[:, None] @ moves(turn=np.arange(_ANGLES) * np.pi / 2 / _ANGLES)).reshape(-1, 3, 3)
    fine = SampleGrid(grid.family, points=61, rim=-1)
    share = fine.spread(np.array([blur]))[0][0]
    average, variance = (
        share @ fine.shades.mean(axis=0) @ share.T,
        share**2 @ fine.shades.var(axis=0) @ share.T**2,
    )
    steps = np.stack(_patch_steps()) * _STEP
    cells = (np.linalg.inv(shapes[:, :2, :2]) @ steps).astype(np.float32)
    x, y = (
        np.interp(cells[:, axis], fine.line, np.arange(fine.points)).astype(np.float32) for axis in (0, 1)
    )
    tag, doubt = (cv2.remap(each, x, y, cv2.INTER_LINEAR) for each in (average, variance))
    right, down = steps.astype(np.float32)
    on_paper = np.clip(grid.width / 2 - np.abs(cells).max(axis=1), 0, 0.5) * 2
    weights = rough_covers(right, down, 8, (0.5,))[:, None] * on_paper / (1 + doubt / 0.015)
    tag = tag - (weights * tag).sum(axis=2, keepdims=True) / weights.sum(axis=2, keepdims=True)
    templates = weights * tag / np.sqrt((weights * tag**2).sum(axis=2, keepdims=True))
    templates, weights = (each.reshape(-1, len(right)).astype(np.float32) for each in (templates, weights))
    return shapes, templates, weights


@cache
def _covers(grid: SampleGrid) -> Floats32:
    return rough_covers(grid.places[0], grid.places[1], 8, (2.2, 0.0))


@cache
def _turned_codes(grid: SampleGrid, blur: float) -> Floats32:
    """Every blurred tag, by quarter turn, id and point."""
    share = grid.spread(np.array([blur]))[0][0]
    blurred = share @ grid.shades @ share.T
    return np.stack([np.rot90(blurred, -turns, axes=(1, 2)).reshape(len(blurred), -1) for turns in range(4)])
