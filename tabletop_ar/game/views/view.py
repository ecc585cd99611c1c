"""The game as one viewer may see it. Painters, windows and reports are given nothing else."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from propcache.api import cached_property

from tabletop_ar.game.knowledge.known import casualties_known_to, reserves_known_to, situation_known_to
from tabletop_ar.game.knowledge.private_names import named_for
from tabletop_ar.game.record.entries import News
from tabletop_ar.game.record.grouped_news import grouped_news
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.facts import pair_from, pair_key
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.viewer import Viewer, Who
from tabletop_ar.game.views.fire import KnownShot, shots_known_to, where_they_fell
from tabletop_ar.game.views.formation_sightings import GroupSighting, Party, between
from tabletop_ar.game.views.movement import Movement, move_notices, movements, zone_notices
from tabletop_ar.game.views.notices import awaiting_models, referees_notices
from tabletop_ar.game.views.score import Score
from tabletop_ar.game.views.shots import shot_steps
from tabletop_ar.game.views.sightings import Sighting, Sightings
from tabletop_ar.game.wording.notices import merged_notices
from tabletop_ar.rules.contract import Rules, Situation
from tabletop_ar.rules.outcomes import Explanation, Notice, Step
from tabletop_ar.table.figures import Figure
from tabletop_ar.table.fixes import FoundBy
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.markings import Template
from tabletop_ar.table.objectives import ObjectiveStanding, standings
from tabletop_ar.table.occupancy import Occupancy, under_template
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose
from tabletop_ar.table.true_sight.eye_view import EyeView

EXPLAINED_AT_ONCE = 10_000
"""Reasons take about 3 kB a pair, and the largest game has two million pairs."""


@dataclass(frozen=True)
class LastSeen:
    """A marker where a side last saw an enemy."""

    by: str
    """The side whose marker it is."""
    unit: str
    name: str
    side: str
    type: str
    pose: Pose
    turn: int
    detachment: str = ""


class View:
    """A position as the referee, a side or the public knows it.

    For any but the referee, every answer comes from that viewer's own situation. Each is worked out when
    first read.
    """

    def __init__(self, position: Position, who: Who = None, length_unit: LengthUnit = "in") -> None:
        self.viewer = Viewer.of(who).in_game(position.board, position.pre_measuring)
        self.side, self.may_measure = self.viewer.side, bool(self.viewer.may_measure)
        position = position if self.side is None else named_for(position, self.side)
        known = position.situation if self.side is None else situation_known_to(position, self.side)
        self.situation = replace(known, length_unit=length_unit, may_measure=self.may_measure)
        self.board, self.turn, self.phase = known.board, known.turn, known.phase
        self.name, self.rules = position.scenario.name, position.rules
        self.keeping_turns = position.keeping_turns
        self.length_unit, self.briefing = length_unit, position.scenario.briefing
        self._position = position

    @cached_property
    def sightings(self) -> Sightings:
        """The verdict for each observer and enemy. A side has its own observers' only."""
        position = self._position
        if self.side is None:
            return Sightings(position.verdict_table, position.calls)
        # Where statuses sway verdicts, a side that ruled on an unspotted enemy would be guessing them.
        secretive = self.rules.base.statuses or self.rules.base.observation_phase
        unknown = (
            {unit.id for unit in self.board.standing if unit.id not in self.spotted} if secretive else ()
        )
        guessing = any(type(rules).estimate is not Rules.estimate for rules in self.rules.systems)
        estimate = self.estimate if guessing else None
        return Sightings(position.judge(self.situation), position.calls, estimate, unknown)

    @cached_property
    def formation_sightings(self) -> list[GroupSighting]:
        """What each detachment sees of each enemy one, at every level of nesting."""
        parties = [Party.of(formation) for formation in self.board.formations]
        return between(self.sightings, parties, parties)

    @cached_property
    def spotted(self) -> frozenset[str]:
        """The spotted units' ids. The referee's follow the verdicts until the targets are fixed."""
        position = self._position
        if self.side is not None:
            return self.situation.spotted[self.side]
        if position.has_observed:
            return position.spotted_by_anyone.intersection(self.board.by_id) - position.off_table
        return frozenset(
            key for each in self.sightings.spotted_targets for key in position.given_away_with(each)
        )

    @cached_property
    def movements(self) -> dict[str, Movement]:
        """This turn's moves by unit id, as far as the viewer knows them. Empty if it may not measure."""
        return movements(self.rules, self.situation, self._position.being_built)

    @cached_property
    def objectives(self) -> tuple[ObjectiveStanding, ...]:
        """Who holds each objective, counting the models that the viewer knows of."""
        return standings(self.board, self.board.objectives)

    @cached_property
    def templates(self) -> tuple[tuple[Template, Occupancy], ...]:
        """The referee's templates and the rules', each with the known units that are under it."""
        ruled = (template for rules in self.rules.systems for template in rules.templates(self.situation))
        every = (*self.board.templates, *ruled)
        return tuple((template, under_template(template, self.board.on_the_table)) for template in every)

    @cached_property
    def last_seen(self) -> tuple[LastSeen, ...]:
        """The markers where enemies were last seen: a side's own, or for the referee every side's."""
        markers, gone = [], {unit.id for unit in self.casualties}
        for key, marker in self._position.section(sections.LAST_SEEN).items():
            side, unit = pair_from(key)
            if self.side in (None, side) and unit not in gone:
                name, owner, kind = marker["name"], marker["side"], marker["type"]
                pose, detachment = Pose(*marker["pose"]), marker.get("detachment", "")
                markers.append(LastSeen(side, unit, name, owner, kind, pose, marker["turn"], detachment))
        return tuple(markers)

    @cached_property
    def casualties(self) -> tuple[Unit, ...]:
        """The units out of play that this viewer knows of."""
        position = self._position
        return position.casualties if self.side is None else casualties_known_to(position, self.side)

    @cached_property
    def fallen(self) -> tuple[Unit, ...]:
        """Those of `casualties` that fell on the table, each where it fell."""
        return where_they_fell(self._position, self.casualties)

    @cached_property
    def reserves(self) -> tuple[Unit, ...]:
        """The units that wait for a later turn. A side knows only its own and its allies'."""
        position = self._position
        return (
            tuple(position.reserves.values()) if self.side is None else reserves_known_to(position, self.side)
        )

    @cached_property
    def shots(self) -> tuple[KnownShot, ...]:
        """All the fire that this viewer knows of, since the game began."""
        return shots_known_to(self._position, self.side)

    @cached_property
    def score(self) -> Score:
        """The victory points, players, turn limit and result."""
        return Score.of(self._position)

    @cached_property
    def held_since(self) -> dict[str, float]:
        """When the camera lost each held piece, in seconds since 1970."""
        known = self.board.by_id.keys() | {piece.id for piece in self.board.terrain}
        return {
            key: since for key, since in self._position.section(sections.HELD_SINCE).items() if key in known
        }

    @cached_property
    def awaiting_models(self) -> tuple[Unit, ...]:
        """For the referee, the spotted hidden units whose models should now go on the table."""
        return awaiting_models(self._position) if self.side is None else ()

    @cached_property
    def read_aloud(self) -> tuple[str, ...]:
        """This turn's news from the observation phase, with a line for each detachment."""
        return tuple(line for line, _ in self.announcements)

    @cached_property
    def announcements(self) -> tuple[tuple[str, tuple[str, ...]], ...]:
        """Each line to read aloud, with its models' own lines. What would betray an observer comes last."""
        stored = [
            (pair_from(key)[0], item)
            for key, item in self._position.section(sections.READ_ALOUD).items()
            if self.side in (None, pair_from(key)[0])
        ]
        stored.sort(key=lambda pair: pair[1]["private"])
        # A line with no stored news stays as it was worded, so it stands in for the name.
        news = [
            News.from_stored(item["news"])
            if "news" in item
            else News(side, "", item["text"], (), item["private"])
            for side, item in stored
        ]
        found = []
        for group in grouped_news(news):
            ears = f"Tell {group.side} only: " if group.private and self.side is None else ""
            each = [item.text if item.target else item.name for item in group.items]
            line = group.text(aloud=True) if each[1:] else each[0]
            found.append((f"{ears}{line}.", tuple(f"{ears}{text}." for text in each)))
        return tuple(found)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """Warnings and questions, one for each detachment. Only the referee's come with choices."""
        referees = referees_notices(self._position, by_detachment=True) if self.side is None else ()
        return tuple(merged_notices((*referees, *self._rules_notices), self.board))

    @cached_property
    def notices_by_model(self) -> tuple[Notice, ...]:
        """The same, with one for each model."""
        return (*(referees_notices(self._position) if self.side is None else ()), *self._rules_notices)

    @cached_property
    def _rules_notices(self) -> list[Notice]:
        ruled = [notice for rules in self.rules.systems for notice in rules.notices(self.situation)]
        ruled += move_notices(self.situation, self.movements, self.keeping_turns)
        if self.may_measure and self.board.zones and not self.keeping_turns:
            ruled += zone_notices(self.situation)
        return ruled if self.side is None else [replace(notice, choices=()) for notice in ruled]

    def explain(self, sighting: Sighting) -> Explanation:
        """The reasons for a verdict, as far as this viewer may know them."""
        if self._withholds(sighting):
            return self._verdict_alone(sighting)
        return self._with_calls(
            sighting, self.rules.base.explain(self._judged, sighting.observer, sighting.target)
        )

    def eye_view(self, sighting: Sighting) -> EyeView | None:
        """The target as its observer sees it, if the rules give a picture and this viewer may have it."""
        withheld = self._withholds(sighting)
        return (
            None if withheld else self.rules.base.eye_view(self._judged, sighting.observer, sighting.target)
        )

    def explained(self) -> Iterator[tuple[Sighting, Explanation]]:
        """Every sighting with its reasons, much sooner than by `explain` for each."""
        (observers, targets), sightings = self.sightings.pairs, iter(self.sightings)
        for start in range(0, len(observers), EXPLAINED_AT_ONCE):
            batch = slice(start, start + EXPLAINED_AT_ONCE)
            for why in self.rules.base.explain_all(self._judged, observers[batch], targets[batch]):
                seen = next(sightings)
                yield (
                    seen,
                    self._verdict_alone(seen) if self._withholds(seen) else self._with_calls(seen, why),
                )

    @property
    def clock_words(self) -> str:
        """As "Turn 3 of 6 · Fire", or "Turn 3" under rules with one phase. Empty until turns are kept."""
        if self.score.result:
            return f"Game over · {self.score.headline}"
        phase = f" · {self.phase}" if len(self.rules.base.phases) > 1 else ""
        return f"{self.turn_words}{phase}" if self.keeping_turns else ""

    @property
    def turn_words(self) -> str:
        """As "Turn 3", or with a turn limit "Turn 3 of 6"."""
        limit = self.score.turn_limit
        return f"Turn {self.turn}" + (f" of {limit}" if limit else "")

    def figures(self, selected: Unit | None = None) -> list[Figure]:
        """The shapes that the rules draw: with None the constant ones, with a unit those for its ranges."""
        if selected and not self.may_measure:
            return []
        return [figure for rules in self.rules.systems for figure in rules.figures(self.situation, selected)]

    def remarks(self, unit: Unit) -> list[str]:
        """The rules' few words on a unit. They can hold lengths, so need leave to measure."""
        if not self.may_measure:
            return []
        return [remark for rules in self.rules.systems for remark in rules.remarks(self.situation, unit)]

    def found_by(self, unit: Unit) -> FoundBy | None:
        """How the camera sees a unit, or None if it does not."""
        if unit.state != "seen":
            return None
        return "look" if self._position.get(sections.FOUND_BY_LOOK, unit.id) else "tag"

    def drawn_pose(self, unit: Unit) -> Pose | None:
        """Where a map shows the unit."""
        return self.rules.base.drawn_pose(self.situation, unit)

    def estimate(self, observer: Unit, target: Unit, inches: float) -> float | None:
        """The range to show in place of the true one, if this viewer may not know it."""
        if self.side is None:
            return None
        beliefs = (rules.estimate(self.situation, observer, target, inches) for rules in self.rules.systems)
        return next((belief for belief in beliefs if belief is not None), None)

    @cached_property
    def _judged(self) -> Situation:
        """The situation that the verdicts were given in, where a Blind's units stand in its place."""
        return replace(self.situation, board=self.sightings.board)

    def _withholds(self, sighting: Sighting) -> bool:
        unknown = sighting.target.id in self.sightings.unknown_statuses
        return unknown or sighting.estimated or not self.may_measure

    def _verdict_alone(self, sighting: Sighting) -> Explanation:
        how = "Estimated range" if sighting.estimated else "Range"
        verdict = f"Whether {sighting.observer.name} {self.rules.base.verb} {sighting.target.name}"
        steps = [Step("rule", f"{verdict}: {'yes' if sighting.spotted else 'no'}.")]
        if sighting.range is not None:
            steps.insert(0, Step("measurement", f"{how} {self.situation.granted_length(sighting.range)}."))
        return Explanation((*steps, *shot_steps(self.rules, self.situation, sighting)))

    def _with_calls(self, sighting: Sighting, why: Explanation) -> Explanation:
        steps, position = shot_steps(self.rules, self.situation, sighting), self._position
        if sighting.overruled:
            call = "yes" if sighting.spotted else "no"
            close = position.get(sections.CLOSE_CALL, pair_key(sighting.observer.id, sighting.target.id))
            until = "until either unit moves" + (" or it is no longer close" if close else "")
            steps.append(Step("referee", f"The referee's call is {call}, {until}."))
        for unit in (sighting.observer, sighting.target):
            if (shown := position.shown_as(unit.id)) != unit.id:
                steps.append(
                    Step("house", f"{unit.name} counts as being where {self.board.by_id[shown].name} is.")
                )
            elif self.board.by_id[unit.id].is_blind:
                steps.append(
                    Step("house", f"{unit.name} is empty, and is spotted as a {unit.type} would be.")
                )
            if unit.stale:
                steps.append(Step("measurement", f"Stale: {unit.name} may no longer be where it is shown."))
        return replace(why, steps=(*why.steps, *steps)) if steps else why
