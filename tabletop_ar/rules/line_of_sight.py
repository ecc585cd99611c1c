"""Plain line of sight, for any game: a unit sees whatever no terrain hides."""

from collections.abc import Sequence

import numpy as np

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.measured import MeasuredSystem
from tabletop_ar.rules.outcomes import BLOCKED, COVER, OPEN, Explanation, Step, Verdicts
from tabletop_ar.rules.terrain_steps import blocking_steps, on_top_steps, wall_steps
from tabletop_ar.rules.wording import RANGE_FROM, close_call_step, crossing_step, listed, names, range_step
from tabletop_ar.table.figures import Figure, Ring
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Indices
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import SightLine, SightLines
from tabletop_ar.table.stands import Stands

_SOLID = ("hill", "smoke")
_SHELTER = ("woods", "building", "trench")


class LineOfSight(MeasuredSystem):
    """Sight and cover from terrain alone. It is also the model for a system written in Python."""

    name = "line-of-sight"
    title = "Plain line of sight"
    verb = "sees"
    option_fields = (
        RANGE_FROM,
        Field("woods_depth", "length", "This much wood on the line blocks it", 2.0, least=0, house=True),
        Field("walls_block", "flag", "Walls block sight instead of giving cover", False, house=True),
        Field("max_range", "length", "Nothing is seen beyond this; 0 means no limit", 0.0, least=0),
    )

    def judge(self, situation: Situation, observers: Indices, targets: Indices) -> Verdicts:
        board = situation.board
        return self._verdicts(SightLines(Stands(board.standing, board.terrain), observers, targets))

    def explain_among(
        self, situation: Situation, units: Sequence[Unit], observers: Indices, targets: Indices
    ) -> list[Explanation]:
        lines = SightLines(Stands(units, situation.board.terrain), observers, targets)
        verdicts = self._verdicts(lines)
        depth_in_doubt = lines.wavers(self._too_deep)
        return [
            self._explain(situation, lines, verdicts, pair, line, depth_in_doubt[pair])
            for pair, line in enumerate(lines.in_full())
        ]

    def figures(self, situation: Situation, selected: Unit | None) -> list[Figure]:
        furthest = self.options["max_range"]
        if not (selected and selected.pose and furthest):
            return []
        ring = Ring(selected.pose.at, furthest, label=situation.length(furthest))
        return [ring.from_edge_of(selected) if self.options["range_from"] == "edges" else ring]

    @property
    def _solid(self) -> tuple[str, ...]:
        return (*_SOLID, "wall") if self.options["walls_block"] else _SOLID

    def _explain(
        self,
        situation: Situation,
        lines: SightLines,
        verdicts: Verdicts,
        pair: int,
        line: SightLine,
        depth_in_doubt: bool,
    ) -> Explanation:
        observer, target = (lines.stands.units[end[pair]] for end in (lines.observers, lines.targets))
        furthest, deepest = self.options["max_range"], self.options["woods_depth"]
        inches, blocked = float(verdicts.range[pair]), verdicts.cover[pair] == BLOCKED
        steps = [
            range_step(self, situation, inches, furthest),
            crossing_step(situation, line, deepest, blocked=blocked),
        ]
        steps += on_top_steps(lines, pair)
        if not blocked:
            steps += wall_steps(situation, lines, pair, line)
        cut = None
        if solid := line.blocking(*self._solid) + line.blocking("building", unless_holding="either"):
            steps += blocking_steps(lines, pair, line, solid)
            steps.append(Step("house", f"The line is blocked by {names(solid)}."))
            cut = line.cut(solid)
        elif blocked:
            depth = f"{situation.length(deepest, 2)} or more of woods" if deepest else "Any wood"
            steps.append(Step("house", f"{depth} blocks the line."))
            cut = line.cut(line.through("woods"), deepest)
        elif verdicts.cover[pair] == COVER:
            screens = line.covering("wall") + line.covering("woods", unless_holding="observer")
            held = lines.stands.pieces_holding(int(lines.targets[pair]), _SHELTER)
            shelter = listed(piece.name for piece in held) or names(screens)
            steps.append(Step("house", f"{target.name} has cover from {shelter}."))
        if furthest and inches > furthest + SLACK:
            steps.append(Step("house", f"Nothing is seen beyond {situation.length(furthest, 2)}."))
        sees = "sees" if verdicts.spotted[pair] else "does not see"
        steps.append(Step("rule", f"{observer.name} {sees} {target.name}."))
        if verdicts.close_call[pair]:
            near_limit = furthest and abs(inches - furthest) <= lines.error[pair]
            checks = ("the range" if near_limit else "", "the depth of woods" if depth_in_doubt else "")
            steps.append(close_call_step(situation, lines, pair, *checks))
        return Explanation(tuple(steps), cut)

    def _verdicts(self, lines: SightLines) -> Verdicts:
        blocked = self._blocked(lines)
        seen = ~blocked & self._in_range(lines)
        covered = lines.stands.within(_SHELTER)[lines.targets]
        covered |= lines.covered_by(("wall",)) | lines.covered_by(("woods",), unless_holding="observer")
        return Verdicts(
            range=lines.range(self.options["range_from"] == "centres"),
            spotted=seen,
            cover=np.select([blocked, covered], [BLOCKED, COVER], OPEN).astype(np.int8),
            close_call=lines.close_calls(lambda moved: ~self._blocked(moved) & self._in_range(moved), seen),
            in_sight=seen,
        )

    def _blocked(self, lines: SightLines) -> Flags:
        solid = lines.blocked_by(self._solid) | lines.blocked_by(("building",), unless_holding="either")
        return solid | self._too_deep(lines)

    def _too_deep(self, lines: SightLines) -> Flags:
        deepest: float = self.options["woods_depth"]
        return lines.depth(("woods",)) >= max(deepest - SLACK, SLACK)

    def _in_range(self, lines: SightLines) -> Flags:
        furthest: float = self.options["max_range"] or np.inf
        return lines.range(self.options["range_from"] == "centres") <= furthest + SLACK
