"""The base class for systems that rule on measured sight lines."""

from collections.abc import Sequence

import numpy as np

from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.rules.outcomes import Explanation
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Indices


class MeasuredSystem(BaseSystem):
    """A base system that explains one pair, or many, by the single method `explain_among`."""

    def explain(self, situation: Situation, observer: Unit, target: Unit) -> Explanation:
        return self.explain_among(situation, (observer, target), np.array([0]), np.array([1]))[0]

    def explain_all(self, situation: Situation, observers: Indices, targets: Indices) -> list[Explanation]:
        return self.explain_among(situation, situation.board.standing, observers, targets)

    def explain_among(
        self, situation: Situation, units: Sequence[Unit], observers: Indices, targets: Indices
    ) -> list[Explanation]:
        """An explanation for each pair. `observers` and `targets` index `units`."""
        raise NotImplementedError
