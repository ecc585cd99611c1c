"""What a table-driven system does by itself as units move and phases pass."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.moving import was_set_down
from tabletop_ar.rules.outcomes import Change, Outcome, Put, Remember, Step
from tabletop_ar.rules.tables.judging import Observation, rolls_key
from tabletop_ar.rules.tables.lookup import Lookup
from tabletop_ar.rules.tables.search_key import with_search
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose
from tabletop_ar.table.ranges import SLACK
from tabletop_ar.table.sight import SightLines

_NAMED_ROLLS = 6
"""As many pairs as fit in a request for dice."""


def moved(lookup: Lookup, situation: Situation, unit: Unit, pose: Pose | None) -> float:
    """How far `pose` is from where the unit began the turn; nought if that is too little to count."""
    start = situation.turn_start.get(unit.id)
    if "movement" not in lookup.chart.status_for or start is None or pose is None:
        return 0.0
    distance = math.dist(start.at, pose.at)
    return distance if distance > lookup.options["movement_distance"] + SLACK else 0.0


def on_move(lookup: Lookup, situation: Situation, unit: Unit, before: Pose | None) -> Outcome:
    """Set a unit's moving status once it has moved, and clear it if it is put back."""
    status = lookup.chart.status_for.get("movement")
    if status is None or status in situation.called.get(unit.id, ()):
        return Outcome()
    statuses = unit.status
    if moved(lookup, situation, unit, unit.pose):
        statuses |= {status}
    elif moved(lookup, situation, unit, before) and not was_set_down(situation, unit):
        # Only putting a unit back clears it: a nudge must not undo a status that the scenario gave.
        statuses -= {status}
    return Outcome(changes=(Put(replace(unit, status=statuses)),) if statuses != unit.status else ())


def on_start_here(lookup: Lookup, situation: Situation) -> Outcome:
    """Clear the moving statuses that deployment set."""
    status = lookup.chart.status_for.get("movement")
    return Outcome(
        changes=tuple(
            Put(replace(unit, status=unit.status - {status}))
            for unit in situation.board.units
            if status in unit.status and status not in situation.called.get(unit.id, ())
        )
    )


def on_phase(lookup: Lookup, situation: Situation, dice: Dice) -> Outcome:
    """End the orders and statuses that lapse now, and roll for sightings near a limit."""
    chart, phases = lookup.chart, situation.phases
    index = phases.index(situation.phase)
    sections = ["movement", "targeting", "reserve"] if index == 0 else []
    observed = phases[index - 1] == chart.observation_phase if chart.observation_phase else index == 0
    if observed and lookup.options.get("fire_clears"):
        sections.append("fire")
    lapsing = {chart.status_for[section] for section in sections if section in chart.status_for}

    changes: list[Change] = []
    units = []
    for unit in situation.board.units:
        lapsed = replace(with_search(unit, None) if index == 0 else unit, status=unit.status - lapsing)
        if lapsed != unit:
            changes.append(Put(lapsed))
        units.append(lapsed)
    if index == 0:
        changes += [Remember(key, None) for key in situation.memory if key.startswith(rolls_key(chart.name))]
    if situation.phase == chart.observation_phase and lookup.options.get("roll_near_limit"):
        rolled = _roll(lookup, replace(situation, board=replace(situation.board, units=tuple(units))), dice)
        return replace(rolled, changes=(*changes, *rolled.changes))
    return Outcome(changes=tuple(changes))


def _roll(lookup: Lookup, situation: Situation, dice: Dice) -> Outcome:
    board, needs = situation.board, lookup.options["roll_needs"]
    units = board.standing
    friends = {side: board.friends(side) for side in {unit.side for unit in units}}
    hostile = np.array([[other.side not in friends[one.side] for other in units] for one in units], bool)
    observers, targets = np.nonzero(hostile.reshape(len(units), len(units)))
    observation = Observation(lookup, units, board.terrain, {})
    near = observation.terms_for(SightLines(observation.stands, observers, targets)).near_limit
    pairs = [(units[one], units[other]) for one, other in zip(observers[near], targets[near], strict=True)]
    if not pairs:
        return Outcome()

    order = "; ".join(f"{one.name} on {other.name}" for one, other in pairs[:_NAMED_ROLLS])
    faces = dice.roll(len(pairs), 6, f"spotting near a limit ({order}{'; …' * (len(pairs) > _NAMED_ROLLS)})")
    steps = [Step("house", f"Within {lookup.options['roll_within']:g}% of a limit, {needs} or more spots.")]
    by_side: dict[str, list[list[Any]]] = {}
    for (observer, target), face in zip(pairs, faces, strict=True):
        result = "spots" if face >= needs else "does not spot"
        steps.append(Step("roll", f"{observer.name} rolls {face} and {result} {target.name}."))
        # A side that learnt of a failed roll would know that something is there.
        side = observer.side if face >= needs or not target.hidden else ""
        by_side.setdefault(side, []).append([observer.id, target.id, face])
    return Outcome(
        f"Rolled near a limit: {sum(face >= needs for face in faces)} of {len(faces)} spotted.",
        tuple(steps),
        tuple(
            Remember(rolls_key(lookup.chart.name, side), rolls, (side,) if side else ())
            for side, rolls in by_side.items()
        ),
    )
