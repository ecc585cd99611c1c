"""Weigh a fitted tag against every other code of its family, and against there being no tag."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from tabletop_ar.table.pose import Floats, Indices
from tabletop_ar.vision.readers.partial.covers import turned
from tabletop_ar.vision.readers.partial.robust_fit import PartialFits, fit_partly_covered
from tabletop_ar.vision.readers.small.light import Floats32, LinearLight
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid
from tabletop_ar.vision.readers.small.warps import cell_pixels, moves

CLUTTER_SCORE = 20.0
"""The score at which a tag of even prior odds is as likely as no tag at all."""
_PATTERN_PRIOR = -3.0
"""The log odds of a tag's border around something that is no code."""
_CELL_VARIANCE = 0.25
_RIVALS = 3
"""Of each kind, fitted in full."""


@dataclass(frozen=True)
class WeighedFits:
    """The likeliest tag at each seed, and the odds that it is right."""

    fits: PartialFits
    """The best at each seed."""
    lead: Floats
    """The log odds of that tag, that way up, against all others together."""
    presence: Floats
    """Its log odds against no tag."""


def weigh(
    grid: SampleGrid, light: LinearLight, seed_warps: Floats, fits: PartialFits, priors: Floats
) -> WeighedFits:
    """Choose the likeliest tag at each seed that has a fit. `priors` are log odds, by id."""
    fits = fits.joined(_fit_rivals(grid, light, seed_warps, fits[_best_at_each_seed(fits, priors)], priors))
    best = fits[_best_at_each_seed(fits, priors)]
    own = best.score + priors[best.tags]
    as_covered, uncovered = _cell_models(grid, light, seed_warps, best)

    others = as_covered.code_odds(grid, best.tags) + np.tile(priors, 4) + best.score[:, None]
    others[np.arange(len(own)), best.tags] = -np.inf
    same = (fits.tags == best.tags[:, None]) & (np.abs(fits.lies - best.lies[:, None]).max(axis=(2, 3)) < 0.7)
    fitted = np.where((fits.seeds == best.seeds[:, None]) & ~same, fits.score + priors[fits.tags], -np.inf)
    patterns = [_score_any_pattern(grid, light, seed_warps, best, model) for model in (as_covered, uncovered)]
    rival = np.max([np.logaddexp.reduce(others, axis=1), fitted.max(axis=1), *patterns], axis=0)
    return WeighedFits(best, own - rival, own - CLUTTER_SCORE)


def _best_at_each_seed(fits: PartialFits, priors: Floats) -> Indices:
    ranked = np.argsort(-fits.score - priors[fits.tags])
    return np.asarray(ranked[np.unique(fits.seeds[ranked], return_index=True)[1]])


@dataclass(frozen=True)
class _CellModel:
    """How each fit's log likelihood would change with its cells. The picture is linear in them."""

    slope: Floats32
    curvature: Floats32
    in_view: Floats32

    def code_odds(self, grid: SampleGrid, tags: Indices) -> Floats:
        """The log likelihood of every code, at each quarter turn in turn, over that of the fitted one."""
        codes = _code_cells(grid)[1]
        slope = self.slope + (self.curvature @ codes[tags, :, None])[..., 0]
        odds = slope @ codes.T - np.einsum("fck,ck->fc", codes @ self.curvature, codes) / 2
        return np.asarray(odds - odds[np.arange(len(tags)), tags, None], float)


def _cell_models(
    grid: SampleGrid, light: LinearLight, seed_warps: Floats, fits: PartialFits
) -> tuple[_CellModel, _CellModel]:
    """One for each tag as it is covered, and one with nothing hidden.

    The second is needed because a wrong code can choose a cover that hides the cells that give it away.
    """
    share = grid.spread(light.sigma * fits.softness / cell_pixels(seed_warps[fits.seeds] @ fits.lies))[0]
    rows, columns = np.divmod(_code_cells(grid)[0], grid.width)
    pictures = (share[:, :, None, rows] * share[:, None, :, columns]).reshape(len(share), -1, len(rows))
    cells, residuals = pictures.transpose(0, 2, 1), fits.residuals[..., None]
    weighted = cells * fits.weights[:, None]
    # Another code may move and be lit to suit itself, which absorbs some of its difference.
    shared = weighted @ fits.terms.transpose(0, 2, 1)
    absorbed = shared @ fits.covariance.astype(np.float32) @ shared.transpose(0, 2, 1)
    even = cells * fits.weights.max(axis=1)[:, None, None]
    return (
        _CellModel((weighted @ residuals)[..., 0], weighted @ pictures - absorbed, fits.in_view),
        _CellModel((even @ residuals)[..., 0], even @ pictures, np.ones_like(fits.in_view)),
    )


def _fit_rivals(
    grid: SampleGrid, light: LinearLight, seed_warps: Floats, best: PartialFits, priors: Floats
) -> PartialFits:
    """Fit the other codes that are likeliest at each tag's place, each with a cover of its own."""
    odds = (model.code_odds(grid, best.tags) for model in _cell_models(grid, light, seed_warps, best))
    codes = np.hstack([np.argpartition(-each - np.tile(priors, 4), _RIVALS)[:, :_RIVALS] for each in odds])
    which, code = np.unique([(i, code) for i, row in enumerate(codes) for code in row], axis=0).T
    turns, tags = np.divmod(code, len(priors))
    lies, in_view = best.lies[which] @ moves(turn=turns * np.pi / 2), turned(grid, best.in_view[which], turns)
    return fit_partly_covered(grid, light, seed_warps, best.seeds[which], tags, lies, in_view, 5)


def _score_any_pattern(
    grid: SampleGrid, light: LinearLight, seed_warps: Floats, best: PartialFits, model: _CellModel
) -> Floats:
    """Score the idea that the border holds no code at all, like a die or another kind of marker."""
    varying, codes = _code_cells(grid)
    precision = model.curvature + np.eye(len(varying)) / _CELL_VARIANCE
    pull = model.slope[..., None] + model.curvature @ codes[best.tags, :, None]
    cells = np.linalg.solve(precision, pull)[..., 0].clip(-0.5, 0.5)
    shades = grid.shades[best.tags]
    shades.reshape(len(cells), -1)[:, varying] = cells
    fits = fit_partly_covered(
        grid, light, seed_warps, best.seeds, best.tags, best.lies, model.in_view, 3, shades
    )
    freedom = (np.linalg.slogdet(precision * _CELL_VARIANCE)[1] + (cells**2).sum(axis=1) / _CELL_VARIANCE) / 2
    return np.asarray(fits.score - freedom + _PATTERN_PRIOR)


@cache
def _code_cells(grid: SampleGrid) -> tuple[Indices, Floats32]:
    """Which cells differ between codes, and those cells of every code at each quarter turn in turn."""
    every = np.concatenate([np.rot90(grid.shades, -turns, axes=(1, 2)) for turns in range(4)])
    cells = every.reshape(len(every), -1)
    varying = np.flatnonzero(cells.std(axis=0) > 0.01)
    return varying, np.ascontiguousarray(cells[:, varying])
