"""Plain line of sight, for any game: a unit sees whatever no terrain hides."""

from collections.abc import Sequence

import numpy as np

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.fields import Field
from tabletop_ar.rules.measured import MeasuredSystem
from tabletop_ar.rules.outcomes import BLOCKED, COVER, OPEN, Explanation, Step, Verdicts
from tabletop_ar.rules.terrain_steps import blocking_steps, on_top_steps, wall_steps
from tabletop_ar.rules.true_sight import TRUE_SIGHT_OPTIONS, Obstacles, TrueSight, obstacles_under
from tabletop_ar.rules.wording import RANGE_FROM, close_call_step, crossing_step, listed, names, range_step
from tabletop_ar.table.figures import Figure, Ring
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Indices
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import Crossing, SightLine, SightLines
from tabletop_ar.table.stands import Stands

_SOLID = ("hill", "smoke")
_SHELTER = ("woods", "building", "trench")


class LineOfSight(MeasuredSystem):
    """Sight and cover from what is in the way. It is also the model for a system written in Python."""

    name = "line-of-sight"
    title = "Plain line of sight"
    verb = "sees"
    option_fields = (
        RANGE_FROM,
        Field("woods_depth", "length", "This much wood on the line blocks it", 2.0, least=0, house=True),
        Field("walls_block", "flag", "Walls block sight instead of giving cover", False, house=True),
        Field("max_range", "length", "Nothing is seen beyond this; 0 means no limit", 0.0, least=0),
        *TRUE_SIGHT_OPTIONS,
    )

    def judge(self, situation: Situation, observers: Indices, targets: Indices) -> Verdicts:
        board = situation.board
        lines = SightLines(Stands(board.standing, board.terrain), observers, targets)
        return self._verdicts(lines, self._true_sight(lines))

    def explain_among(
        self, situation: Situation, units: Sequence[Unit], observers: Indices, targets: Indices
    ) -> list[Explanation]:
        lines = SightLines(Stands(units, situation.board.terrain), observers, targets)
        sight = self._true_sight(lines)
        verdicts = self._verdicts(lines, sight)
        depth_in_doubt = lines.wavers(self._too_deep) & self._by_centres
        return [
            self._explain(situation, lines, sight, verdicts, pair, line, depth_in_doubt[pair])
            for pair, line in enumerate(lines.in_full())
        ]

    def figures(self, situation: Situation, selected: Unit | None) -> list[Figure]:
        furthest = self.options["max_range"]
        if not (selected and selected.pose and furthest):
            return []
        ring = Ring(selected.pose.at, furthest, label=situation.length(furthest))
        return [ring.from_edge_of(selected) if self.options["range_from"] == "edges" else ring]

    def obstacles(self, units: Sequence[Unit]) -> Obstacles | None:
        return obstacles_under(self.options, Obstacles(depth=self.options["woods_depth"]), units)

    def _true_sight(self, lines: SightLines) -> TrueSight | None:
        obstacles = self.obstacles(lines.stands.units)
        return TrueSight(lines, obstacles) if obstacles else None

    @property
    def _by_centres(self) -> bool:
        return bool(self.options["sight"] == "centres")

    @property
    def _solid(self) -> tuple[str, ...]:
        return (*_SOLID, "wall") if self.options["walls_block"] else _SOLID

    def _explain(
        self,
        situation: Situation,
        lines: SightLines,
        sight: TrueSight | None,
        verdicts: Verdicts,
        pair: int,
        line: SightLine,
        depth_in_doubt: bool,
    ) -> Explanation:
        observer, target = (lines.stands.units[end[pair]] for end in (lines.observers, lines.targets))
        furthest, inches = self.options["max_range"], float(verdicts.range[pair])
        cover = int(verdicts.cover[pair])
        if sight and (sight.hidden[pair] or not self._by_centres):
            why = self._share_seen(lines, sight, pair, line, cover)
        else:
            why = self._line_between_centres(situation, lines, pair, line, cover)
        steps = [range_step(self, situation, inches, furthest), *why.steps]
        if furthest and inches > furthest + SLACK:
            steps.append(Step("house", f"Nothing is seen beyond {situation.length(furthest, 2)}."))
        sees = "sees" if verdicts.spotted[pair] else "does not see"
        steps.append(Step("rule", f"{observer.name} {sees} {target.name}."))
        if verdicts.close_call[pair]:
            near_limit = furthest and abs(inches - furthest) <= lines.error[pair]
            checks = ("the range" if near_limit else "", "the depth of woods" if depth_in_doubt else "")
            shows = f"whether any of {target.name} shows" if sight and sight.close_call[pair] else ""
            steps.append(close_call_step(situation, lines, pair, *checks, shows))
        return Explanation(tuple(steps), why.cut)

    def _line_between_centres(
        self, situation: Situation, lines: SightLines, pair: int, line: SightLine, cover: int
    ) -> Explanation:
        deepest, cut = self.options["woods_depth"], None
        steps = [
            crossing_step(situation, line, deepest, blocked=cover == BLOCKED),
            *on_top_steps(lines, pair),
        ]
        if cover != BLOCKED:
            steps += wall_steps(situation, lines, pair, line)
        if solid := line.blocking(*self._solid) + line.blocking("building", unless_holding="either"):
            steps += blocking_steps(lines, pair, line, solid)
            steps.append(Step("house", f"The line is blocked by {names(solid)}."))
            cut = line.cut(solid)
        elif cover == BLOCKED:
            depth = f"{situation.length(deepest, 2)} or more of woods" if deepest else "Any wood"
            steps.append(Step("house", f"{depth} blocks the line."))
            cut = line.cut(line.through("woods"), deepest)
        elif cover == COVER:
            steps += _shelter_steps(lines, pair, line, line.covering("wall"))
        return Explanation(tuple(steps), cut)

    def _share_seen(
        self, lines: SightLines, sight: TrueSight, pair: int, line: SightLine, cover: int
    ) -> Explanation:
        steps, limit = list(sight.steps(pair)), self.options["cover_below"]
        if cover == COVER and sight.visible[pair] < limit:
            steps.append(Step("house", f"Less than {limit:.0%} is cover."))
        elif cover == COVER:
            steps += _shelter_steps(lines, pair, line, ())
        return Explanation(tuple(steps), sight.cut(pair) if cover == BLOCKED else None)

    def _verdicts(self, lines: SightLines, sight: TrueSight | None) -> Verdicts:
        hidden = sight.hidden if sight else np.zeros(len(lines.targets), bool)
        cut = self._blocked(lines)
        blocked, clear = cut | hidden, ~cut & self._in_range(lines)
        seen = clear & ~hidden
        close = lines.close_calls(lambda moved: ~self._blocked(moved) & self._in_range(moved), clear)
        if sight:
            close = (close & ~hidden) | (sight.close_call & (clear | close))
        covered = lines.stands.within(_SHELTER)[lines.targets] | lines.covered_by(
            ("woods",), unless_holding="observer"
        )
        if sight and not self._by_centres:
            covered |= sight.visible < self.options["cover_below"]
        else:
            covered |= lines.covered_by(("wall",))
        return Verdicts(
            range=lines.range(self.options["range_from"] == "centres"),
            spotted=seen,
            cover=np.select([blocked, covered], [BLOCKED, COVER], OPEN).astype(np.int8),
            close_call=close,
            in_sight=seen,
            details={"visible": sight.visible} if sight and not self._by_centres else {},
            screened_by=sight.screened_by if sight else None,
        )

    def _blocked(self, lines: SightLines) -> Flags:
        """Whether the line between centres is blocked, under rules in which that matters."""
        if not self._by_centres:
            return np.zeros(len(lines.targets), bool)
        solid = lines.blocked_by(self._solid) | lines.blocked_by(("building",), unless_holding="either")
        return solid | self._too_deep(lines)

    def _too_deep(self, lines: SightLines) -> Flags:
        deepest: float = self.options["woods_depth"]
        return lines.depth(("woods",)) >= max(deepest - SLACK, SLACK)

    def _in_range(self, lines: SightLines) -> Flags:
        furthest: float = self.options["max_range"] or np.inf
        return lines.range(self.options["range_from"] == "centres") <= furthest + SLACK


def _shelter_steps(lines: SightLines, pair: int, line: SightLine, walls: Sequence[Crossing]) -> list[Step]:
    target = int(lines.targets[pair])
    held = listed(piece.name for piece in lines.stands.pieces_holding(target, _SHELTER))
    shelter = held or names([*walls, *line.covering("woods", unless_holding="observer")])
    return [Step("house", f"{lines.stands.units[target].name} has cover from {shelter}.")]
