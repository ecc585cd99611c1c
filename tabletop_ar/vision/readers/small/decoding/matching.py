"""Compare places in the light with every code of the family, each way up, blurred as the camera blurs."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from tabletop_ar.table.pose import Flags, Floats, Indices
from tabletop_ar.vision.readers.small.light import Floats32, LinearLight
from tabletop_ar.vision.readers.small.sample_grid import SampleGrid
from tabletop_ar.vision.readers.small.warps import cell_pixels, moves

_BLURS = np.array([0.3, 0.42, 0.55, 0.68, 0.82, 1.0])
"""In cells. Codes are blurred once for each of these, and a place uses the nearest."""
_BATCH = 256
"""Places compared at once: their scores then stay in the processor's cache."""


@dataclass(frozen=True)
class _CodeBasis:
    """A low-dimensional basis of a family's blurred codes, for quick correlation.

    The codes differ in some 40 cells, so some 40 numbers say all that a patch has to say of them.
    """

    basis: Floats32
    """Orthonormal columns: five for the surroundings, then those that span the codes."""
    codes: Floats32
    """A unit column in that span for each id, at each quarter turn in turn."""

    def describe(self, patches: Floats32) -> Floats32:
        patches = patches - patches.mean(axis=1, keepdims=True)
        parts = patches @ self.basis
        energy = np.einsum("ij,ij->i", patches, patches) - (parts[:, :5] ** 2).sum(axis=1)
        return np.asarray(parts[:, 5:] / np.sqrt(np.maximum(energy, 1e-9))[:, None])


@lru_cache(maxsize=len(_BLURS))
def _code_basis(grid: SampleGrid, level: int) -> _CodeBasis:
    share, _, _, ground = grid.spread(_BLURS[level : level + 1])
    turned = np.concatenate([np.rot90(grid.shades, -turns, axes=(1, 2)) for turns in range(4)])
    cells = turned.reshape(len(turned), -1)
    varying = cells.std(axis=0) > 0.01
    pictures = np.kron(share[0], share[0])
    border = pictures[:, ~varying] @ cells[0, ~varying]
    basis, parts = np.linalg.qr(
        np.column_stack([grid.surroundings(ground, ground)[0].T, border, pictures[:, varying]])
    )
    codes = parts[5:, 5:] @ np.vstack([np.ones(len(cells), np.float32), cells[:, varying].T])
    return _CodeBasis(basis, codes / np.linalg.norm(codes, axis=0))


def _levels(light: LinearLight, warps: Floats) -> Indices:
    return np.asarray(np.abs(light.sigma / cell_pixels(warps)[:, None] - _BLURS).argmin(axis=1))


def _nudges(shift: float, turn: float, grow: float) -> Floats:
    """Every combination of a step each way and none, except where a step is 0."""
    steps = [(0, -step, step) if step else (0,) for step in (shift, shift, turn, grow)]
    return moves(*np.array(list(product(*steps))).T)


# Each round is the moves to try and the correlation needed to go on. The worst true tags pass each by
# about 0.1. The first is lowest because a candidate on snow can start a whole pixel from its tag.
_AS_FOUND = (_nudges(0, 0, 0), 0.62)
_EVERY_ANGLE = (moves(turn=np.arange(7) * np.pi / 14), 0.58)
_REFINEMENTS = ((_nudges(0.35, 0.1, 0), 0.74), (_nudges(0.17, 0, 0.05), 0.82))
_SHADOW_COSTS = 0.22
"""The correlation that a tag loses when a shadow takes half the light from half of it."""
_FAINT = 0.65
"""Blur in cells past which a candidate's angle may be anything, above all on snow."""
_MOST_SWEPT = 700
"""Tags on snow come before this among the candidates. Later ones are on grass, at the right angle."""


def align_to_codes(
    grid: SampleGrid, light: LinearLight, warps: Floats, lenient: Flags
) -> tuple[Indices, Floats]:
    """Keep the rough warps that look like some code, and move each onto it.

    `lenient` keeps tags with a shadow across them, but also much that then takes time to refuse.
    """
    faint = len(warps) and light.sigma / np.median(cell_pixels(warps)) > _FAINT
    found = []
    groups = np.split(np.arange(len(warps)), [_MOST_SWEPT if faint else 0])
    for kept, first in zip(groups, (_EVERY_ANGLE, _AS_FOUND), strict=True):
        moved = warps[kept]
        for tries, least in (first, *_REFINEMENTS):
            if len(kept):
                moved, scores = _best_move(grid, light, moved, tries)
                passed = scores >= least - _SHADOW_COSTS * lenient[kept]
                kept, moved = kept[passed], moved[passed]
        found.append((kept, moved))
    return np.concatenate([kept for kept, _ in found]), np.concatenate([moved for _, moved in found])


def _best_move(grid: SampleGrid, light: LinearLight, warps: Floats, tries: Floats) -> tuple[Floats, Floats]:
    """Each warp after whichever of the moves makes it most like some code, and that correlation."""
    scores = np.zeros((len(warps), len(tries)))
    levels = _levels(light, warps)
    for level in np.unique(levels):
        basis, alike = _code_basis(grid, int(level)), np.flatnonzero(levels == level)
        for batch in np.array_split(alike, min(len(alike), 1 + len(alike) * len(tries) // _BATCH)):
            patches = grid.sample(light, (warps[batch, None] @ tries).reshape(-1, 3, 3))
            scores[batch] = (basis.describe(patches) @ basis.codes).max(axis=1).reshape(len(batch), -1)
    return warps @ tries[scores.argmax(axis=1)], scores.max(axis=1)


def best_codes(grid: SampleGrid, light: LinearLight, warps: Floats, count: int) -> tuple[Indices, Floats]:
    """Find the ids that best match each warp, best first, and the warp turned upright for each."""
    chosen = np.zeros((len(warps), count), np.intp)
    patches, levels = grid.sample(light, warps), _levels(light, warps)
    for level in np.unique(levels):
        basis = _code_basis(grid, int(level))
        scores = basis.describe(patches[levels == level]) @ basis.codes
        chosen[levels == level] = np.argpartition(-scores, range(count), axis=1)[:, :count]
    turns, tags = np.divmod(chosen, len(grid.shades))
    return tags, warps[:, None] @ moves(turn=turns * np.pi / 2)
