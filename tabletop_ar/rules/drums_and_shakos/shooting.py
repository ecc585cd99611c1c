"""Who may shoot whom, for many pairs at once, and why."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.rules.drums_and_shakos.woods import DEEP, EDGE, NO_WOOD, OUTSIDE, PARTLY, WORDS, Woods
from tabletop_ar.rules.outcomes import BLOCKED, COVER, OPEN, WOODS, Explanation, Step, Verdicts
from tabletop_ar.rules.terrain_steps import blocking_steps, on_top_steps
from tabletop_ar.rules.wording import close_call_step, crossing_step, names, range_step
from tabletop_ar.table.obstacles import TOUCHING
from tabletop_ar.table.pose import Flags, Floats, Indices, Point
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import Crossing, SightLine, SightLines

COVER_MODIFIER = -1


@dataclass(frozen=True)
class ShootingTerms:
    """The facts that decide each shot, an element for each pair."""

    shooter: Indices
    target: Indices
    """Their places in the woods."""
    close_in_one_wood: Flags
    both_at_one_edge: Flags
    too_deep: Flags
    obstructed: Flags
    across_own_wood: Flags

    @property
    def allowed(self) -> Flags:
        return ~(self.too_deep | self.obstructed | self.across_own_wood)


class Shooting:
    """Rules on many shots by each figure's place in the woods, and explains them."""

    def __init__(self, options: Mapping[str, Any], short: float, woods: Woods, lines: SightLines) -> None:
        self.options, self.short, self.woods, self.lines = options, short, woods, lines
        self.centres: bool = options["range_from"] == "centres"
        self.solid = [kind for kind in ("hill", "smoke") if options[f"{kind}_blocks"]]
        self.hollow = ["building"] * options["building_blocks"]
        self.terms = self._terms_for(lines)
        allowed, in_wood = self.terms.allowed, self.terms.target >= EDGE
        hidden_by_trees = self.terms.too_deep & ~self.terms.obstructed
        cover = np.where(allowed, np.where(in_wood, COVER, OPEN), np.where(hidden_by_trees, WOODS, BLOCKED))
        self.verdicts = Verdicts(
            range=lines.range(self.centres),
            spotted=allowed,
            cover=cover.astype(np.int8),
            close_call=lines.close_calls(lambda moved: self._terms_for(moved).allowed, allowed),
            in_sight=allowed,
            details={"modifier": in_wood * COVER_MODIFIER},
        )

    def explanations(self, system: BaseSystem, situation: Situation) -> Iterator[Explanation]:
        lines, verdicts = self.lines, self.verdicts
        places = self.woods.places()
        unsure = (self.woods.places(-1.0) != places) | (self.woods.places(1.0) != places)
        standing = [place_step(self.woods, unit, place) for unit, place in enumerate(places.tolist())]
        for pair, line in enumerate(lines.in_full()):
            ends = int(lines.observers[pair]), int(lines.targets[pair])
            shooter, target = (lines.stands.units[end].name for end in ends)
            steps = [
                range_step(system, situation, float(verdicts.range[pair]), self.short),
                crossing_step(
                    situation,
                    _without_slivers(line) if verdicts.spotted[pair] else line,
                    blocked=self.terms.obstructed[pair],
                ),
                *(step for end in ends if (step := standing[end])),
                *on_top_steps(lines, pair),
            ]
            if self.terms.obstructed[pair]:
                steps += blocking_steps(lines, pair, line, self._blockers(pair, line))
            reason, cut = self._reason(pair, line)
            steps += [reason] if reason else []
            if not verdicts.spotted[pair]:
                steps.append(Step("rule", f"{shooter} cannot shoot {target}."))
            else:
                how = "at −1 for cover" if verdicts.details["modifier"][pair] else "with no modifier"
                steps.append(Step("rule", f"{shooter} may shoot {target} {how}."))
            if verdicts.close_call[pair]:
                checks = [
                    f"how {lines.stands.units[end].name}'s base meets the wood's edge"
                    for end in ends
                    if unsure[end]
                ]
                near_short = abs(verdicts.range[pair] - self.short) <= lines.error[pair]
                steps.append(
                    close_call_step(situation, lines, pair, *checks, "the range" if near_short else "")
                )
            yield Explanation(tuple(steps), cut)

    def _terms_for(self, lines: SightLines) -> ShootingTerms:
        woods, options = self.woods, self.options
        places = woods.places(lines.lean)
        body = np.where(places == OUTSIDE, NO_WOOD, woods.body)
        shooter, target = places[lines.observers], places[lines.targets]
        near, far = body[lines.observers], body[lines.targets]
        one_wood = (near == far) & (near != NO_WOOD)
        both_in = one_wood & (shooter >= EDGE) & (target >= EDGE)
        close = both_in & (lines.range(self.centres) <= self.short + SLACK)
        too_deep = ((shooter == DEEP) | (target == DEEP)) & ~close

        own_near, own_far = lines.depth_in("woods", near), lines.depth_in("woods", far) * ~one_wood
        obstructed = lines.blocked_by(self.solid) | lines.blocked_by(self.hollow, unless_holding="either")
        if options["woods_block"]:
            obstructed |= lines.depth(("woods",)) - own_near - own_far > SLACK

        across = np.zeros(len(shooter), bool)
        # A sliver no deeper than the leeway of a touch is not a shot across the wood.
        some = np.flatnonzero((own_near + own_far > options["touching"] + SLACK) & ~close & ~too_deep)
        if len(some) and not options["fire_across_own_wood"]:
            out_near, out_far = self._ways_out(lines, some)
            together = own_near[some] > out_near + out_far + SLACK
            apart = (own_near[some] > out_near + SLACK) | (own_far[some] > out_far + SLACK)
            across[some] = np.where(one_wood[some], together, apart)
        at_one_edge = both_in & ~close & ~too_deep
        if options["edges_need_clear_ground"]:
            # A nudge that shortens the line must not pass for clear ground.
            shortened = max(-lines.lean, 0.0) * (woods.doubt[lines.observers] + woods.doubt[lines.targets])
            across |= at_one_edge & (own_near >= lines.rays.last - lines.rays.first - shortened - SLACK)
        else:
            across &= ~at_one_edge
        return ShootingTerms(shooter, target, close, at_one_edge, too_deep, obstructed, across)

    def _ways_out(self, lines: SightLines, some: Indices) -> tuple[Floats, Floats]:
        along_x, along_y, nudged = lines.rays.along_x[some], lines.rays.along_y[some], bool(lines.lean)
        return (
            self.woods.way_out(lines.observers[some], along_x, along_y, nudged),
            self.woods.way_out(lines.targets[some], -along_x, -along_y, nudged),
        )

    def _reason(self, pair: int, line: SightLine) -> tuple[Step | None, Point | None]:
        terms = self.terms
        own = self._split_woods(pair, line)[0]
        if terms.obstructed[pair]:
            solid = self._blockers(pair, line)
            return Step("house", f"The line is blocked by {names(solid)}."), line.cut(solid)
        if terms.too_deep[pair]:
            text = (
                "A figure deep in a wood can shoot and be shot only by one in the same wood, within 1 Short."
            )
            return Step("rule", text), line.cut(own)
        if terms.close_in_one_wood[pair]:
            both_at_edge = terms.shooter[pair] == terms.target[pair] == EDGE
            return Step(
                "house" if both_at_edge else "rule", "They are in the same wood, within 1 Short."
            ), None
        if terms.both_at_one_edge[pair] and self.options["edges_need_clear_ground"]:
            text = "Two figures at the edge of one wood shoot within 1 Short, or over clear ground."
            return Step("house", text), line.cut(own) if terms.across_own_wood[pair] else None
        if terms.across_own_wood[pair]:
            text = f"The line must use the edge that is touched, and not run back across {names(own)}."
            return Step("house", text), line.cut(own)
        if terms.target[pair] == PARTLY:
            return Step("rule", "A figure that is only partly in a wood has no cover from it."), None
        return None, None

    def _blockers(self, pair: int, line: SightLine) -> tuple[Crossing, ...]:
        solid = line.blocking(*self.solid) + line.blocking(*self.hollow, unless_holding="either")
        return solid + (self._split_woods(pair, line)[1] if self.options["woods_block"] else ())

    def _split_woods(self, pair: int, line: SightLine) -> tuple[tuple[Crossing, ...], tuple[Crossing, ...]]:
        """The crossings of woods that either figure is in, and those of other woods."""
        lines, terms = self.lines, self.terms
        ends = ((lines.observers[pair], terms.shooter[pair]), (lines.targets[pair], terms.target[pair]))
        bodies = [
            lines.stands.ground.bodies[self.woods.body[unit]] for unit, place in ends if place != OUTSIDE
        ]
        ids = {piece.id for body in bodies for piece in body.pieces}
        crossed = line.through("woods")
        own = tuple(crossing for crossing in crossed if crossing.pieces[0].id in ids)
        return own, tuple(crossing for crossing in crossed if crossing.pieces[0].id not in ids)


def _without_slivers(line: SightLine) -> SightLine:
    """A slanting shot from a wood's edge clips a trace of it, which is not worth telling."""
    return replace(line, crossings=tuple(each for each in line.crossings if each.depth > TOUCHING))


def place_in_words(woods: Woods, unit: int, place: int) -> str:
    """A figure's place, as "deep inside Chestnut wood"."""
    stands = woods.stands
    return f"{WORDS[place]} {stands.nearest_piece(unit, stands.ground.bodies[woods.body[unit]]).name}"


def place_step(woods: Woods, unit: int, place: int) -> Step | None:
    """The step that gives a figure's place in a wood; None if it is plainly outside."""
    name = woods.stands.units[unit].name
    if unit in woods.called:
        return Step("referee", f"The referee rules that {name} is {place_in_words(woods, unit, place)}.")
    if place == OUTSIDE:
        return None
    # How near counts as touching is ours to say, unless the base touches exactly.
    by_tolerance = place == EDGE and abs(woods.margin[unit]) > SLACK
    text = f"{name} is {place_in_words(woods, unit, place)}"
    return (
        Step("house", f"{text}: its rim is near enough to touch.")
        if by_tolerance
        else Step("measurement", f"{text}.")
    )
