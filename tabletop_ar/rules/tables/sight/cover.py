"""The grade of cover that each target has from the terrain."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import Step
from tabletop_ar.rules.tables.part import RulesInPlay
from tabletop_ar.rules.tables.sight.observation import Pair
from tabletop_ar.rules.tables.sight.terrain import BEHIND, INSIDE, NO_COVER, TerrainRules
from tabletop_ar.rules.terrain_steps import wall_steps
from tabletop_ar.rules.true_sight import TrueSight
from tabletop_ar.rules.wording import listed, names
from tabletop_ar.table.pose import Flags, Indices
from tabletop_ar.table.sight import SightLines
from tabletop_ar.table.true_sight.horizon import Obstacles

_SHARE = "share seen"


class Cover:
    """For each line, the best cover that its target stands in or behind.

    With true sight (`shares`), what hides outright counts only once too little of the target is seen.
    """

    def __init__(
        self, game: RulesInPlay, lines: SightLines, obstacles: Obstacles | None, shares: TrueSight | None
    ) -> None:
        self._rules, self._lines, self._shares = game[TerrainRules], lines, shares
        self._below: float = game.options["cover_below"]
        self.grade: Indices = np.zeros(len(lines.targets), np.intp)
        """Nought for none, or else a place in the file's `covers`, counting from 1."""
        self._reasons: list[tuple[str, str]] = []
        self._reason: Indices = np.zeros(len(lines.targets), np.intp)
        hiding = {*obstacles.solid, *obstacles.solid_unless_inside} if shares and obstacles else set()
        for name in sorted(lines.stands.stock_kinds):
            kind = self._rules.kinds[name]
            if kind.cover and kind.cover_from != BEHIND:
                self._raise(lines.stands.within((name,))[lines.targets], kind.cover, name, INSIDE)
            if kind.cover and kind.cover_from != INSIDE and name not in hiding and name != "hill":
                self._raise(lines.covered_by((name,), "observer"), kind.cover, name, BEHIND)
        if shares:
            # Past the layers of terrain come the units, which give the weakest cover.
            kinds = (self._rules.kinds[name] for name in lines.stands.kinds.tolist())
            grades = np.array([*(max(kind.cover, 1) for kind in kinds), 1])
            by_cause = grades[shares.causes.clip(0, len(grades) - 1)]
            self._raise(shares.visible < self._below, by_cause, "", _SHARE)

    @property
    def names(self) -> NDArray[np.str_]:
        """Each grade by name, or "none"."""
        return np.array((NO_COVER, *self._rules.covers))[self.grade]

    def steps(self, situation: Situation, pair: Pair) -> Iterator[Step]:
        """What cover the target has, and from what."""
        index, lines = pair.index, self._lines
        if not self._shares:
            yield from wall_steps(situation, lines, index, pair.line, self._walls_that_cover)
        if not self.grade[index]:
            return
        has = f"{pair.target.name} has {self._rules.covers[self.grade[index] - 1]} cover"
        kind, how = self._reasons[self._reason[index]]
        if how == INSIDE:
            held = lines.stands.pieces_holding(int(lines.targets[index]), (kind,))
            yield Step("rule", f"{has} in {listed(piece.name for piece in held)}.")
        elif how == BEHIND:
            yield Step("rule", f"{has} behind {names(pair.line.covering(kind, unless_holding='observer'))}.")
        else:
            yield Step("rule", f"{has}, since less than {self._below:.0%} of it is seen.")

    @property
    def _walls_that_cover(self) -> list[str]:
        kinds = self._rules.kinds
        return [wall for wall in self._rules.walls if kinds[wall].cover and kinds[wall].cover_from != INSIDE]

    def _raise(self, covered: Flags, grade: int | Indices, kind: str, how: str) -> None:
        better = covered & (grade > self.grade)
        self.grade = np.where(better, grade, self.grade)
        self._reason[better] = len(self._reasons)
        self._reasons.append((kind, how))
