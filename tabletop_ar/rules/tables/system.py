"""The rule system that plays a rules file."""

from collections.abc import Mapping, Sequence
from typing import Any

from tabletop_ar.rules.contract import Arguments, Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.fields import words_in
from tabletop_ar.rules.measured import MeasuredSystem
from tabletop_ar.rules.outcomes import Explanation, Notice, Outcome, Verdicts
from tabletop_ar.rules.tables import orders, prompts, turns
from tabletop_ar.rules.tables.chart import Chart
from tabletop_ar.rules.tables.explaining import Explainer
from tabletop_ar.rules.tables.judging import Observation
from tabletop_ar.rules.tables.lookup import Lookup
from tabletop_ar.rules.wording import in_metres
from tabletop_ar.table.figures import Figure
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Indices, Pose
from tabletop_ar.table.sight import SightLines


class TableSystem(MeasuredSystem):
    """Spotting by a chart's tables. `system_from_text` makes a subclass for each file."""

    chart: Chart

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        super().__init__(options)
        self.phases = words_in(self.options["phases"])
        if self.options.get("spotting_lasts") == "turn":
            self.observation_phase = self.chart.observation_phase
        self.metres_per_inch = self.chart.metres_per_inch
        self._lookup = Lookup(self.chart, self.options)

    def judge(self, situation: Situation, observers: Indices, targets: Indices) -> Verdicts:
        board = situation.board
        observation = Observation(self._lookup, board.standing, board.terrain, situation.memory)
        return observation.verdicts(SightLines(observation.stands, observers, targets))

    def explain_among(
        self, situation: Situation, units: Sequence[Unit], observers: Indices, targets: Indices
    ) -> list[Explanation]:
        observation = Observation(self._lookup, units, situation.board.terrain, situation.memory)
        lines = SightLines(observation.stands, observers, targets)
        return list(Explainer(self, situation, observation, lines).explanations())

    def game_range(self, inches: float) -> str:
        return in_metres(inches, self.metres_per_inch) if self.metres_per_inch else ""

    def act(self, situation: Situation, action: str, arguments: Arguments, dice: Dice) -> Outcome:
        return orders.act(self._lookup, situation, action, arguments)

    def on_phase(self, situation: Situation, dice: Dice) -> Outcome:
        return turns.on_phase(self._lookup, situation, dice)

    def on_move(self, situation: Situation, unit: Unit, before: Pose | None) -> Outcome:
        return turns.on_move(self._lookup, situation, unit, before)

    def on_start_here(self, situation: Situation) -> Outcome:
        return turns.on_start_here(self._lookup, situation)

    def notices(self, situation: Situation) -> list[Notice]:
        return list(prompts.notices(self._lookup, situation))

    def figures(self, situation: Situation, selected: Unit | None) -> list[Figure]:
        return list(prompts.figures(self._lookup, situation, selected))

    def remarks(self, situation: Situation, unit: Unit) -> list[str]:
        return list(prompts.remarks(self._lookup, situation, unit))
