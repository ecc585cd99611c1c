"""Puts the verdicts of a rules file into words, gathering the steps that each part gives."""

import math
from collections.abc import Iterator

import numpy as np

from tabletop_ar.rules.outcomes import Explanation, Step
from tabletop_ar.rules.tables.sight.blocking import Sight
from tabletop_ar.rules.tables.sight.observation import Observation, Pair, Terms
from tabletop_ar.rules.wording import close_call_step, length_against, range_step
from tabletop_ar.table.pose import Flags
from tabletop_ar.table.sight import HEADING_ERROR, SightLines

ARC, LANE = "the side of the arc", "the side of the lane"
"""The doubts that rest on the observer's heading."""


def explanations(observation: Observation, lines: SightLines) -> Iterator[Explanation]:
    """An explanation for each line in turn."""
    game, situation, units = observation.game, observation.situation, observation.units
    terms = observation.terms_for(lines)
    verdicts, limits = observation.verdicts(terms), terms.limit.tolist()
    for index, line in enumerate(lines.in_full()):
        observer, target = units[lines.observers[index]], units[lines.targets[index]]
        pair = Pair(index, observer, target, line, terms, bool(verdicts.spotted[index]))
        opening = next(found for test in observation.tests if (found := test.opening(pair)))
        inches, limit = float(terms.measured[index]), limits[index]
        steps = [range_step(game.system, situation, inches, limit, game.options["contact"]), *opening.steps]
        if terms.contact[index] or terms.blocked[index]:
            steps.append(_verdict(observation, pair))
        else:
            steps += (step for test in observation.tests for step in test.steps(pair))
            steps += _conclusion(observation, pair, limit)
        steps += (step for test in observation.tests for step in test.closing_steps(pair))
        if verdicts.close_call[index]:
            steps.append(_close_call(observation, pair))
        yield Explanation(tuple(steps), opening.cut)


def _verdict(observation: Observation, pair: Pair, because: str = "") -> Step:
    verb = observation.game.system.verb
    does = verb if pair.spotted else f"does not {verb.removesuffix('s')}"
    return Step("rule", f"{because}{pair.observer.name} {does} {pair.target.name}.")


def _conclusion(observation: Observation, pair: Pair, limit: float) -> Iterator[Step]:
    terms, index, game, situation = pair.terms, pair.index, observation.game, observation.situation
    if terms.ruled_out[index] or terms.rolled[index] or math.isinf(limit):
        yield _verdict(observation, pair)
    elif limit == 0:
        text = f"Contact means bases within {situation.length(game.options['contact'], 2)}."
        yield Step(game.source(game[Sight].house, "contact"), text)
        yield _verdict(observation, pair)
    else:
        counted, entry = float(terms.counted[index]), float(terms.entry[index])
        if limit < entry and (pair.spotted or counted <= entry):
            counted = float(terms.measured[index])
        shown, side = length_against(situation, counted, limit), "within" if pair.spotted else "beyond"
        yield _verdict(observation, pair, f"{shown} is {side} {situation.length(limit, 2)}: ")


def _close_call(observation: Observation, pair: Pair) -> Step:
    doubts = pair.terms.once("doubts", lambda: _doubts(observation, pair.terms))
    checks = [check for check, doubtful in doubts.items() if doubtful[pair.index]]
    # Depths come last, next to the edges of terrain that the sentence ends with.
    checks.sort(key=lambda check: check.startswith("the depth"))
    step = close_call_step(observation.situation, pair.terms.lines, pair.index, *checks)
    if pair.observer.error and (ARC in checks or LANE in checks):
        return Step(step.source, f"{step.text} A heading is good to ±{HEADING_ERROR:g}°.")
    return step


def _doubts(observation: Observation, terms: Terms) -> dict[str, Flags]:
    lines, contact = terms.lines, observation.game.options["contact"]
    misses = (terms.counted - terms.entry, terms.measured - terms.limit, lines.range() - contact)
    doubts: dict[str, Flags] = {"the range": np.abs(misses).min(axis=0) <= lines.error}
    for test in observation.tests:
        for check, doubtful in test.doubts(terms).items():
            doubts[check] = doubtful | doubts.get(check, False)
    return doubts
