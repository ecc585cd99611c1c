"""The base class for systems that rule on measured sight lines."""

from collections.abc import Sequence

import numpy as np

from tabletop_ar.rules.changed_units import ChangedUnits
from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.rules.outcomes import Explanation
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Indices
from tabletop_ar.table.stands import Stands
from tabletop_ar.table.true_sight.eye_view import EyeView, eye_view
from tabletop_ar.table.true_sight.horizon import Obstacles


class MeasuredSystem(BaseSystem):
    """A base system that explains one pair, or many, by the single method `explain_among`."""

    def explain(self, situation: Situation, observer: Unit, target: Unit) -> Explanation:
        units = self._with_those_in_the_way(situation, observer, target)
        return self.explain_among(situation, units, np.array([0]), np.array([1]))[0]

    def explain_all(self, situation: Situation, observers: Indices, targets: Indices) -> list[Explanation]:
        return self.explain_among(situation, situation.board.standing, observers, targets)

    def explain_among(
        self, situation: Situation, units: Sequence[Unit], observers: Indices, targets: Indices
    ) -> list[Explanation]:
        """An explanation for each pair. `observers` and `targets` index `units`."""
        raise NotImplementedError

    def obstacles(self, units: Sequence[Unit]) -> Obstacles | None:
        """What hides targets in three dimensions, among these units; None if one line decides."""
        return None

    def stands_of(self, situation: Situation, units: Sequence[Unit]) -> Stands:
        """These units among the terrain, ready for measuring."""
        return Stands(units, situation.board.terrain)

    def pairs_affected(self, change: ChangedUnits) -> Flags:
        if not self._units_block:
            return change.own_pairs()
        sides = np.unique([unit.side for unit in change.now], return_inverse=True)[1]
        among = (sides[:, None] != sides) & ~change.pairs_still_screened()
        return change.own_pairs() | change.pairs_looking_past(from_centres=True, among=among)

    def eye_view(self, situation: Situation, observer: Unit, target: Unit) -> EyeView | None:
        units = self._with_those_in_the_way(situation, observer, target)
        obstacles = self.obstacles(units)
        return eye_view(self.stands_of(situation, units), 0, 1, obstacles) if obstacles else None

    @property
    def _units_block(self) -> bool:
        obstacles = self.obstacles(())
        return obstacles is not None and obstacles.units is not None

    def _with_those_in_the_way(self, situation: Situation, observer: Unit, target: Unit) -> tuple[Unit, ...]:
        others = situation.board.standing if self._units_block else ()
        return (observer, target, *(unit for unit in others if unit.id not in (observer.id, target.id)))
