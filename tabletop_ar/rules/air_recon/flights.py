"""Assigning an aircraft, its arrival with the Blinds that it brings, and its departure."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

from tabletop_ar.rules.air_recon.declarations import PLACED, STAFF_ORDER
from tabletop_ar.rules.air_recon.state import ReconState, no_staff_orders
from tabletop_ar.rules.audience import knows
from tabletop_ar.rules.fields import words_in
from tabletop_ar.rules.outcomes import EVERYONE, Change, Outcome, Put, Remove, Step, refusal
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.pieces import BLIND, Unit
from tabletop_ar.table.pose import Pose
from tabletop_ar.table.stands import Stands


def assign(state: ReconState, side: str, using: str) -> Outcome:
    """Send a side's aircraft, paying with a Staff Order or a Special Air Mission die."""
    if state.recall("due", side):
        return refusal(
            f"{side} already has an aircraft on its way. Wait for the {state.arrival_phase} phase."
        )
    at_once = state.situation.phase == state.arrival_phase and state.options["arrives_at_once"]
    if at_once and side in state.flying:
        return refusal(f"{side}'s aircraft is already overhead. Assign the next one once this phase is over.")
    if using == STAFF_ORDER:
        if not (orders := state.staff_orders(side)):
            return refusal(f"{no_staff_orders(side)}, or use a Special Air Mission die.")
        paid, cost = (state.set_staff_orders(side, orders - 1),), f"a Staff Order ({orders - 1} left)"
    else:
        if not (dice := state.missions(side)):
            return refusal(
                f"{side} has no Special Air Mission dice. Set Special Air Missions (special-air-missions)."
            )
        paid, cost = (state.set_missions(side, dice - 1),), f"a Special Air Mission die ({dice - 1} left)"
    text = f"{side} assigns an aircraft to reconnaissance with {cost}."
    if at_once:
        arrival = _arrive(state, [side])
        steps = (Step("rule", text), Step("house", "Assigned in its phase of arrival, it comes at once."))
        told = {side: text, **arrival.told}
        return Outcome(f"{text} {arrival.text}", steps + arrival.steps, paid + arrival.changes, told=told)
    printed = "logistics" in state.arrival_phase.casefold()
    when = Step(
        "rule" if printed else "house", f"It arrives at the start of the next {state.arrival_phase} phase."
    )
    text, steps = f"{text} {when.text}", (Step("rule", text), when)
    return Outcome(text, steps, (*paid, state.note("due", side, {}, (side,))), told={side: text})


def begin_phase(state: ReconState) -> Outcome:
    """As a phase begins, remove last turn's aircraft and bring on those that are due."""
    gone = [side for side in state.sides if state.recall("flight", side) and side not in state.flying]
    due = [
        side
        for side in state.sides
        if state.recall("due", side) and state.situation.phase == state.arrival_phase
    ]
    changes: list[Change] = [state.forget("flight", side) for side in gone]
    if gone and not state.options["blinds_stay"]:
        board = state.situation.board
        changes += [Remove(unit.id, casualty=False) for unit in board.units if unit.id.startswith(PLACED)]
        board = replace(board, units=tuple(unit for unit in board.units if not unit.id.startswith(PLACED)))
        state = replace(state, situation=replace(state.situation, board=board))
    steps = [Step("rule", f"{side}'s aircraft left at the end of the turn.") for side in gone]
    arrival = _arrive(state, due) if due else Outcome()
    text = " ".join([*(step.text for step in steps), arrival.text]).strip()
    return Outcome(
        text, (*steps, *arrival.steps), (*changes, *arrival.changes), told={"*": text} if text else {}
    )


def _arrive(state: ReconState, sides: Sequence[str]) -> Outcome:
    found = _hidden_in_the_open(state, sides)
    changes: list[Change] = [Put(replace(unit, hidden=False)) for unit in found if unit.is_blind]
    changes += _blinds_for(state, [unit for unit in found if not unit.is_blind])
    for side in sides:
        free = {"free": state.options["free_attempts"]}
        changes += [state.forget("due", side), state.note("flight", side, free, EVERYONE)]
    arrivals = " ".join(f"{side}'s recon aircraft arrives." for side in sides)
    placed = f"{counted(len(found), 'Blind')} placed for hidden units in the open."
    kinds = (
        kind if kind in ("woods", "smoke") else f"a {kind}" for kind in words_in(state.options["hidden_by"])
    )
    if shelter := listed(kinds, "or"):
        shelter = f" A unit whose centre is in {shelter} stays hidden."
    steps = (
        Step("rule", f"{arrivals} It stays until the end of the turn, and cannot be fired at."),
        Step("house", placed + shelter),
    )
    text = f"{arrivals} {placed}"
    return Outcome(text, steps, tuple(changes), told={"*": text})


def _hidden_in_the_open(state: ReconState, sides: Sequence[str]) -> list[Unit]:
    situation, board = state.situation, state.situation.board
    held = {key for unit in board.units for key in unit.holds}
    unknown = [
        unit
        for unit in board.units
        if unit.pose
        and board.holds(unit.pose.at)
        and unit.id not in held
        and not all(knows(situation, side, unit) for side in sides)
    ]
    sheltered = Stands(unknown, board.terrain).within(words_in(state.options["hidden_by"]))
    return [unit for unit, hides in zip(unknown, sheltered, strict=True) if not hides]


def _blinds_for(state: ReconState, units: Sequence[Unit]) -> list[Change]:
    """A Blind over each unit, numbered across the table and all alike, so that none tells what it holds."""
    last = (state.recall("blinds", "placed") or {"count": 0})["count"]
    taken = {word for unit in state.situation.board.units for word in (unit.id, unit.name.casefold())}
    numbers = (n for n in itertools.count(last + 1) if not {f"{PLACED}{n}", f"air blind {n}"} & taken)
    changes: list[Change] = []
    for at, key, side in sorted((unit.pose.at, unit.id, unit.side) for unit in units if unit.pose):
        last = next(numbers)
        blind = Unit(id=f"{PLACED}{last}", name=f"Air Blind {last}", side=side, type=BLIND, holds=(key,))
        changes.append(Put(replace(blind, pose=Pose(*at), state="placed")))
    return [*changes, state.note("blinds", "placed", {"count": last}, ())] if changes else []
