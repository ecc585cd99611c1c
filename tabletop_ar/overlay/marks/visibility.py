"""Shade what can be seen from here, by asking the rules about imagined targets all over the table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.mark_types import Pen, Shading
from tabletop_ar.overlay.palette import ORANGE, YELLOW, faded
from tabletop_ar.table.ground import surface_of
from tabletop_ar.table.pieces import BLIND, Unit
from tabletop_ar.table.pose import Flags, Floats, Pose

_COARSE_PLACES = 900
# Each halves the spacing along the borders: 2 in, 1 in, then half an inch on a 6 × 4 ft table.
_REFINEMENTS = 2
# About a tenth of a second's judging. Past it, the borders are left as fine as they have got.
_MOST_PAIRS = 40_000
_FIRST_OBSERVERS = 2


def target_types(view: View) -> tuple[str, ...]:
    """The unit types that the imagined target may have."""
    types = view.rules.unit_types or tuple(sorted({unit.type for unit in view.board.units}))
    return tuple(kind for kind in types if kind != BLIND)


def seen_from(
    view: View, observers: Sequence[Unit], target_type: str, statuses: frozenset[str] = frozenset()
) -> Shading:
    """Where an enemy of this type would be spotted by any of the observers."""
    size = view.board.size
    judge = _TargetProbe(view, observers, target_type, statuses)
    spacing = (size[0] * size[1] / _COARSE_PLACES) ** 0.5
    shape = (max(round(size[1] / spacing), 1), max(round(size[0] / spacing), 1))
    seen, unsure = np.zeros(shape, bool), np.ones(shape, bool)
    for round_ in range(_REFINEMENTS + 1):
        rows, columns = np.nonzero(unsure)
        places = (np.column_stack([columns, rows]) + 0.5) / seen.shape[::-1] * size
        seen[unsure] = judge.spotted(places)
        border = _border(seen)
        if round_ == _REFINEMENTS or judge.pairs + 2 * border.sum() * len(judge.observers) > _MOST_PAIRS:
            break
        seen, unsure = (cells.repeat(2, axis=0).repeat(2, axis=1) for cells in (seen, border))
    return Shading(
        seen.astype(float), size, faded(YELLOW, 0.3), Pen(ORANGE, 1.2), surface_of(view.board.terrain)
    )


def _border(seen: Flags) -> Flags:
    around = np.pad(seen, 1, mode="edge")
    neighbours = (around[:-2, 1:-1], around[2:, 1:-1], around[1:-1, :-2], around[1:-1, 2:])
    return np.asarray(np.any([other != seen for other in neighbours], axis=0))


class _TargetProbe:
    """Asks the rules whether a target would be spotted at each of many places."""

    def __init__(self, view: View, observers: Sequence[Unit], kind: str, statuses: frozenset[str]) -> None:
        # Without errors of measurement the rules need not look for close calls, which is most of their work.
        self.observers = [replace(unit, error=0.0) for unit in observers if unit.pose and not unit.is_blind]
        looking = {unit.id for unit in self.observers}
        self._in_the_way = [
            replace(unit, error=0.0) for unit in view.board.standing if unit.id not in looking
        ]
        self.pairs = 0
        terrain = tuple(replace(piece, error=0.0) for piece in view.board.terrain)
        self._view, self._board = view, replace(view.board, terrain=terrain)
        like = next((unit for unit in view.board.units if unit.type == kind), None)
        model = like or Unit(id="", name="", side="", type=kind)
        self._target = partial(
            Unit, name=kind, side="", type=kind, base=model.base, height=model.height, status=statuses
        )

    def spotted(self, places: Floats) -> Flags:
        """Whether any observer spots a target at each place. The nearest are asked first."""
        seen = np.zeros(len(places), bool)
        if not self.observers or not len(places):
            return seen
        targets = [self._target(id=f" {n}", pose=Pose(x, y)) for n, (x, y) in enumerate(places.tolist())]
        stands = np.array([unit.pose.at for unit in self.observers if unit.pose])
        by_range = np.linalg.norm(places[:, None] - stands, axis=2).argsort(axis=1)
        first, count = 0, _FIRST_OBSERVERS
        while first < len(stands) and len(left := np.flatnonzero(~seen)):
            asked = by_range[left, first : first + count]
            units = (*self.observers, *(targets[index] for index in left), *self._in_the_way)
            situation = replace(self._view.situation, board=replace(self._board, units=units))
            columns = np.arange(len(left)).repeat(asked.shape[1]) + len(stands)
            verdicts = self._view.rules.base.judge(situation, asked.ravel(), columns)
            seen[left] = verdicts.spotted.reshape(asked.shape).any(axis=1)
            self.pairs += asked.size
            first, count = first + count, count * 4
        return seen
