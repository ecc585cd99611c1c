"""The game as the referee or one side sees it. Painters, windows and reports are given nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from propcache.api import cached_property

from tabletop_ar.game.state.facts import pair_from
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.viewer import Viewer, Who
from tabletop_ar.game.views.notices import awaiting_models, referees_notices
from tabletop_ar.game.views.side_knowledge import as_the_enemy_sees, situation_known_to
from tabletop_ar.game.views.sightings import Sighting, Sightings
from tabletop_ar.rules.outcomes import Explanation, Notice, Step
from tabletop_ar.table.figures import Figure
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose

EXPLAINED_AT_ONCE = 10_000
"""Reasons take about 3 kB a pair, and the largest game has two million pairs."""


@dataclass(frozen=True)
class LastSeen:
    by: str
    """The side whose marker it is."""
    unit: str
    name: str
    side: str
    type: str
    pose: Pose
    turn: int


class View:
    """With `side`, every answer comes from that side's own situation. Each is worked out when first read."""

    def __init__(self, position: Position, who: Who = None, length_unit: LengthUnit = "in") -> None:
        self.viewer = Viewer.of(who).in_game(position.board, pre_measuring=True)
        self.side = self.viewer.side
        known = position.situation if self.side is None else situation_known_to(position, self.side)
        self.situation = replace(known, length_unit=length_unit)
        self.board, self.turn, self.phase = known.board, known.turn, known.phase
        self.name, self.rules = position.scenario.name, position.rules
        self.keeping_turns = position.keeping_turns
        self.length_unit = length_unit
        self._position = position

    @cached_property
    def sightings(self) -> Sightings:
        """A side has its own observers' only."""
        position = self._position
        if self.side is None:
            return Sightings(position.table, position.calls)
        # Where statuses sway verdicts, a side that ruled on an unspotted enemy would be guessing them.
        secretive = self.rules.base.statuses or self.rules.base.observation_phase
        unread = {unit.id for unit in self.board.standing if unit.id not in self.spotted} if secretive else ()
        return Sightings(position.judge(self.situation), position.calls, self.estimate, unread)

    @cached_property
    def spotted(self) -> frozenset[str]:
        """Whom a side has spotted. The referee follows the verdicts until the turn's targets are fixed."""
        if self.side is not None:
            return self.situation.spotted[self.side]
        if self._position.has_observed:
            return self._position.spotted_by_anyone.intersection(self.board.by_id)
        return self.sightings.spotted_targets

    @cached_property
    def last_seen(self) -> tuple[LastSeen, ...]:
        markers, gone = [], {unit.id for unit in self.casualties}
        for key, marker in self._position.section("last_seen").items():
            side, unit = pair_from(key)
            if self.side in (None, side) and unit not in gone:
                name, owner, kind = marker["name"], marker["side"], marker["type"]
                markers.append(LastSeen(side, unit, name, owner, kind, Pose(*marker["pose"]), marker["turn"]))
        return tuple(markers)

    @cached_property
    def casualties(self) -> tuple[Unit, ...]:
        position, side = self._position, self.side
        if side is None:
            return position.casualties
        return tuple(
            as_the_enemy_sees(replace(unit, pose=None if unit.hidden else unit.pose))
            if self.board.enemies(side, unit.side)
            else unit
            for unit in position.casualties
            if side in position.section("casualty")[unit.id]["known_to"]
        )

    @cached_property
    def held_since(self) -> dict[str, float]:
        """When the camera lost each held piece, in seconds since 1970."""
        known = self.board.by_id.keys() | {piece.id for piece in self.board.terrain}
        return {key: since for key, since in self._position.section("held").items() if key in known}

    @cached_property
    def awaiting_models(self) -> tuple[Unit, ...]:
        return awaiting_models(self._position) if self.side is None else ()

    @cached_property
    def read_aloud(self) -> tuple[str, ...]:
        """This turn's news from the observation phase. What would betray a hidden observer comes last."""
        news = [(pair_from(key)[0], item) for key, item in self._position.section("read_aloud").items()]
        return tuple(
            f"Tell {side} only: {item['text']}."
            if item["private"] and self.side is None
            else f"{item['text']}."
            for side, item in sorted(news, key=lambda pair: pair[1]["private"])
            if self.side in (None, side)
        )

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        ruled = [notice for rules in self.rules.systems for notice in rules.notices(self.situation)]
        if self.side is None:
            return (*referees_notices(self._position), *ruled)
        return tuple(replace(notice, choices=()) for notice in ruled)

    def explain(self, sighting: Sighting) -> Explanation:
        if self._withholds(sighting):
            return self._bare(sighting)
        return self._with_calls(
            sighting, self.rules.base.explain(self.situation, sighting.observer, sighting.target)
        )

    def explained(self) -> Iterator[tuple[Sighting, Explanation]]:
        """Every sighting with its reasons, much sooner than by `explain` for each."""
        (observers, targets), sightings = self.sightings.pairs, iter(self.sightings)
        for start in range(0, len(observers), EXPLAINED_AT_ONCE):
            batch = slice(start, start + EXPLAINED_AT_ONCE)
            for why in self.rules.base.explain_all(self.situation, observers[batch], targets[batch]):
                seen = next(sightings)
                yield seen, self._bare(seen) if self._withholds(seen) else self._with_calls(seen, why)

    def figures(self, selected: Unit | None = None) -> list[Figure]:
        return [figure for rules in self.rules.systems for figure in rules.figures(self.situation, selected)]

    def remarks(self, unit: Unit) -> list[str]:
        return [remark for rules in self.rules.systems for remark in rules.remarks(self.situation, unit)]

    def drawn_pose(self, unit: Unit) -> Pose | None:
        return self.rules.base.drawn_pose(self.situation, unit)

    def estimate(self, observer: Unit, target: Unit, inches: float) -> float | None:
        """The range to show in place of the true one, if this viewer may not know it."""
        if self.side is None:
            return None
        beliefs = (rules.estimate(self.situation, observer, target, inches) for rules in self.rules.systems)
        return next((belief for belief in beliefs if belief is not None), None)

    def _withholds(self, sighting: Sighting) -> bool:
        return sighting.estimated or sighting.target.id in self.sightings.unread

    def _bare(self, sighting: Sighting) -> Explanation:
        how = "Estimated range" if sighting.estimated else "Range"
        verdict = f"Whether {sighting.observer.name} {self.rules.base.verb} {sighting.target.name}"
        return Explanation(
            (
                Step("measurement", f"{how} {self.situation.length(sighting.range)}."),
                Step("rule", f"{verdict}: {'yes' if sighting.spotted else 'no'}."),
            )
        )

    def _with_calls(self, sighting: Sighting, why: Explanation) -> Explanation:
        steps = []
        if sighting.overruled:
            call = "yes" if sighting.spotted else "no"
            steps.append(Step("referee", f"The referee's call is {call}, until either unit moves."))
        for unit in (sighting.observer, sighting.target):
            if unit.stale:
                steps.append(Step("measurement", f"Stale: {unit.name} may no longer be where it is shown."))
        return replace(why, steps=(*why.steps, *steps)) if steps else why
