"""Fit the shape, lighting and cover of a tag that may be tilted, unevenly lit and partly hidden."""

from dataclasses import dataclass, fields
from functools import cache

import cv2
import numpy as np

from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.vision.readers.partial.covers import best_cover
from tabletop_ar.vision.readers.small.decoding.fitting import design_matrix
from tabletop_ar.vision.readers.small.decoding.shadows import shadow_edges
from tabletop_ar.vision.readers.small.light import Floats32, LinearLight
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid
from tabletop_ar.vision.readers.small.warps import cell_pixels, moves

POINTS_PER_ERROR = 3.0
"""Neighbouring points err alike, so this many of them count as one independent measurement."""
_USUAL_BLUR = 0.68
"""In cells. More points err alike on a tag that is more blurred."""

# The unknowns, in the order of `_terms`, each with the standard deviation of its prior.
_PRIORS = np.array(
    [
        *(3, 3, 1, 0.06, 0.06, 0.06, 0.15),  # right, down, turn, size, stretch, skew and blur
        *(10, 0.06),  # white less black, and the level of mid-grey
        *(0.3, 0.3, 0.3, 0.3),  # the ground on each side
        *(0.04, 0.04, 0.09),  # light that falls off across the tag, and the tone curve
        *(0.006, 0.006, 0.006),  # the soft edge of a shadow
        0.25,  # and a hard one
    ]
)
SHAPE, _BLUR, _MOVING, _GAIN, _GREY = slice(0, 6), 6, 7, 7, 8
_USUAL_GREY = 0.57
"""As a share of white less black: ink gives back about a fifteenth of what paper does."""
_LONGEST_STEP = np.array([0.6, 0.6, 0.12, 0.08, 0.08, 0.08, 0.2])
_MISFITS = (0.025, 0.12)
_SOFTNESS = (0.7, 1.4)
"""A tag's blur over the camera's. Allowed more, any smooth patch would pass for a tag."""
_CLEAN = 0.04
"""Covers are chosen as if the misfit were at most this, or a poor fit would never find its cover."""
_DETAIL_SCALE = 1.7
"""Times the mean step between points, which then gives a real tag's own spread of light."""
_PLAIN, _NEARBY = 0.02, 0.9
"""But at a point it is no more than the first plus the second times the range of light around it."""
_WHITE, _WHITE_COVER_COSTS = 0.7, 12.0
"""A cover as white as the paper costs up to this in log odds: a die with its pips looks just like that."""
_TAILS = 4.0
"""Residuals follow Student's t with this many degrees of freedom, so a stray twig costs little."""


@dataclass(frozen=True)
class PartialFits:
    """Tags fitted to the picture, with what covers each. Each array has an entry for each tag tried."""

    seeds: Indices
    tags: Indices
    lies: Floats
    """The affine move from the seed's warp to the tag's."""
    in_view: Floats32
    softness: Floats
    """Its blur over the camera's."""
    gain: Floats32
    """White less black."""
    score: Floats
    """The log likelihood of the picture given this tag, over that given nothing in particular."""
    residuals: Floats32
    weights: Floats32
    """The inverse variance of each point."""
    terms: Floats32
    covariance: Floats

    def __getitem__(self, which: Indices | Flags) -> "PartialFits":
        return PartialFits(*(getattr(self, field.name)[which] for field in fields(self)))

    def joined(self, others: "PartialFits") -> "PartialFits":
        pairs = ((getattr(self, field.name), getattr(others, field.name)) for field in fields(self))
        return PartialFits(*map(np.concatenate, pairs))


def fit_partly_covered(
    grid: SampleGrid,
    light: LinearLight,
    seed_warps: Floats,
    seeds: Indices,
    tags: Indices,
    lies: Floats,
    in_view: Floats32,
    steps: int,
    shades: Floats32 | None = None,
) -> PartialFits:
    """Fit each tag by Gauss-Newton, choosing again after every step what covers it.

    `shades` gives patterns of cells to fit in place of the tags' own.
    """
    shades = grid.shades[tags] if shades is None else shades
    softness, misfit = np.ones(len(tags)), np.full(len(tags), _MISFITS[1])
    trust, gain, edges = in_view, None, np.zeros_like(in_view)
    blur = light.sigma / cell_pixels(seed_warps[seeds] @ lies)
    per_error = POINTS_PER_ERROR * np.maximum(blur[:, None] / _USUAL_BLUR, 1) ** 2
    for _ in range(steps):
        warps = seed_warps[seeds] @ lies
        terms, seen = _terms(grid, light, shades, warps, softness, edges), grid.sample(light, warps)
        if gain is None:
            counted = in_view + 1e-3
            gain = (seen * counted).sum(axis=1) / ((terms[:, _GAIN] + _USUAL_GREY) * counted).sum(axis=1)
        seen /= gain[:, None]
        weights = (trust / (per_error * misfit[:, None] ** 2)).astype(np.float32)
        usual = np.zeros((len(tags), len(_PRIORS)))
        usual[:, 3:_MOVING], usual[:, _GAIN], usual[:, _GREY] = (
            -_shape_errors(lies, softness),
            1,
            _USUAL_GREY,
        )
        weighted = terms * weights[:, None]
        normal = weighted @ terms.transpose(0, 2, 1) + np.diag(_PRIORS**-2)
        solution = np.linalg.solve(normal, weighted @ seen[..., None] + (usual / _PRIORS**2)[..., None])[
            ..., 0
        ]
        solution[:, _BLUR] = np.log(np.clip(softness * np.exp(solution[:, _BLUR]), *_SOFTNESS) / softness)
        step = solution[:, :_MOVING] = np.clip(solution[:, :_MOVING], -_LONGEST_STEP, _LONGEST_STEP)
        lies, softness = lies @ _affine(step), softness * np.exp(step[:, _BLUR])
        # Mid-grey is held to the gain of the step before, so both must move it.
        brighter = np.clip((solution[:, _GAIN] + solution[:, _GREY]) / (1 + _USUAL_GREY), 0.5, 2)
        gain = (gain * brighter).astype(np.float32)
        residuals = seen - (solution.astype(np.float32)[:, None] @ terms)[:, 0]
        for _ in range(2):
            squares = (residuals / misfit[:, None]) ** 2
            trust = in_view * (_TAILS + 1) / (_TAILS + squares)
            misfit = np.clip(
                np.sqrt((trust * residuals**2).sum(axis=1) / (in_view.sum(axis=1) + 1)), *_MISFITS
            )
        edges = _shadow_edges(grid, terms, residuals + solution[:, -1:] * terms[:, -1], trust)
        detail = _detail(grid, seen, in_view)
        in_view, cost = best_cover(grid, _merit(residuals, np.minimum(misfit, _CLEAN), detail, per_error))
        trust = in_view * (_TAILS + 1) / (_TAILS + squares)
    assert gain is not None
    score = (_merit(residuals, misfit, detail, per_error) * in_view).sum(axis=1) - cost
    white_over_black = ((1 - in_view) * (seen > _WHITE) * (residuals > 0.25)).sum(axis=1)
    score -= np.minimum(white_over_black / 2, _WHITE_COVER_COSTS)
    score = score - 0.5 * (((solution - usual) / _PRIORS) ** 2).sum(axis=1)
    return PartialFits(
        seeds, tags, lies, in_view, softness, gain, score, residuals, weights, terms, np.linalg.inv(normal)
    )


def _terms(
    grid: SampleGrid, light: LinearLight, shades: Floats32, warps: Floats, softness: Floats, edges: Floats32
) -> Floats32:
    """A level tag's design matrix, with rows added for a tilt and for a shadow."""
    level, (u, v, _) = design_matrix(grid, light, shades, warps, softness), grid.places
    right, down, white = level[:, 0], level[:, 1], level[:, 5] + 0.5
    tilt = np.stack([u * right - v * down, v * right + u * down], axis=1)
    middle = (u * u).mean()
    shadow = white[:, None] * np.stack([u * u - middle, u * v, v * v - middle])
    return np.concatenate([level[:, :4], tilt, level[:, 4:], shadow, (white * edges)[:, None]], axis=1)


def _shadow_edges(grid: SampleGrid, terms: Floats32, residuals: Floats, trust: Floats | Floats32) -> Floats32:
    """For each tag, the hard edge of a shadow that would best explain what soft lighting leaves over."""
    edges, white = _hard_edges(grid), terms[:, _GAIN] + 0.5
    overlap, energy = (each.astype(np.float32) for each in (trust * white * residuals, trust * white**2))
    return np.asarray(edges.T[((overlap @ edges) ** 2 / (energy @ edges**2 + 0.1)).argmax(axis=1)])


@cache
def _hard_edges(grid: SampleGrid) -> Floats32:
    """Shadows' edges, less all that the terms for soft lighting can do."""
    edges, (u, v, one) = shadow_edges(grid), grid.places
    soft = np.linalg.qr(np.column_stack([one, u, v, u * u, u * v, v * v]))[0]
    return np.asarray(edges - soft @ (soft.T @ edges), np.float32)


def _merit(residuals: Floats32, misfit: Floats, detail: Floats32, per_error: Floats) -> Floats32:
    """Each point's log likelihood given the tag, over that given no tag."""
    surprise = (_TAILS + 1) / 2 * np.log1p((residuals / misfit[:, None]) ** 2 / _TAILS)
    return np.asarray((np.log(detail / misfit[:, None]) - surprise) / per_error, np.float32)


def _detail(grid: SampleGrid, seen: Floats32, in_view: Floats32) -> Floats32:
    """The misfit of the rival idea, that the picture is no tag and merely varies smoothly."""
    squares, shown = (each.reshape(-1, grid.points, grid.points) for each in (seen, in_view))
    sums = np.full((2, len(seen)), 1e-3, np.float32)
    for levels, weights in ((squares, shown), (squares.transpose(0, 2, 1), shown.transpose(0, 2, 1))):
        both = weights[:, 2:] * weights[:, :-2]
        sums += [(both * np.abs(levels[:, 2:] - levels[:, :-2])).sum(axis=(1, 2)), both.sum(axis=(1, 2))]
    # A plain dark cover matches black cells, but is just as well explained as being plain.
    ranges = cv2.morphologyEx(_with_edge_rows(squares), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    nearby = ranges.reshape(len(seen), -1, grid.points)[:, 1:-1].reshape(seen.shape)
    overall = (_DETAIL_SCALE * sums[0] / sums[1])[:, None]
    return np.asarray(np.minimum(overall, _PLAIN + _NEARBY * nearby), np.float32)


def _with_edge_rows(squares: Floats32) -> Floats32:
    """Stack squares as one picture, repeating their first and last rows so that they do not mix."""
    return np.concatenate([squares[:, :1], squares, squares[:, -1:]], axis=1).reshape(-1, squares.shape[2])


def _affine(step: Floats) -> Floats:
    change = moves(*step[:, :4].T)
    change[:, :2, :2] += step[:, [[4, 5], [5, 4]]] * [[1, 1], [1, -1]]
    return change


def _shape_errors(lies: Floats, softness: Floats) -> Floats:
    """How far each tag is from the size, shape and blur expected, in the units of the fit's steps."""
    metric = lies[:, :2, :2].transpose(0, 2, 1) @ lies[:, :2, :2]
    wide, slant, tall = metric[:, 0, 0], metric[:, 0, 1], metric[:, 1, 1]
    size = np.log(np.maximum(wide * tall - slant**2, 1e-6)) / 4
    return np.column_stack([size, (wide - tall) / (wide + tall) / 2, slant / (wide + tall), np.log(softness)])
