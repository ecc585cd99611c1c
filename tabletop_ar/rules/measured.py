"""A base system that rules on measured sight lines, and explains from the same measurements."""

from collections.abc import Sequence

import numpy as np

from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.rules.outcomes import Explanation
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Indices


class MeasuredSystem(BaseSystem):
    def explain(self, situation: Situation, observer: Unit, target: Unit) -> Explanation:
        return self.explain_among(situation, (observer, target), np.array([0]), np.array([1]))[0]

    def explain_all(self, situation: Situation, observers: Indices, targets: Indices) -> list[Explanation]:
        return self.explain_among(situation, situation.board.standing, observers, targets)

    def explain_among(
        self, situation: Situation, units: Sequence[Unit], observers: Indices, targets: Indices
    ) -> list[Explanation]:
        raise NotImplementedError
