"""Spotting a Blind, still or on the move, and deploying its units."""

import math
from dataclasses import replace

from tabletop_ar.rules.air_recon.declarations import PLACED
from tabletop_ar.rules.air_recon.odds import Pool
from tabletop_ar.rules.air_recon.state import ReconState, no_staff_orders
from tabletop_ar.rules.audience import knows
from tabletop_ar.rules.blinds import deployment, held_units
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.moving import is_still_at, was_set_down
from tabletop_ar.rules.outcomes import EVERYONE, Change, Outcome, Put, Step, refusal
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point, Pose

SPOTTING_DICE, STILL_TARGET, MOVING_TARGET = 4, 5, 4


def spot(state: ReconState, blind: Unit, moving: bool | None, side: str | None, dice: Dice | None) -> Outcome:
    """Try to spot a Blind from the air. With no dice, give only the cost and the chance."""
    if not blind.is_blind:
        return refusal(f"{blind.name} is not a Blind. Choose one of the enemy's Blinds.")
    side = side or _spotter(state, blind)
    moving = side in offered_to(state, blind) if moving is None else moving
    own = Pool(SPOTTING_DICE, MOVING_TARGET if moving else STILL_TARGET)
    against = Pool(state.options["blind_dice"], state.options["blind_target"])
    chance = own.chance_to_beat(against)
    bonus = ", with −1 to the target number for a moving Blind" if moving else ""
    needed = f"more successes than the Blind's {against}" if against.dice else "one success"
    steps = [
        Step("rule", f"The aircraft sees the whole table, and rolls {own} at any range{bonus}."),
        Step("house", f"It needs {needed}: a chance of {float(chance):.1%}."),
    ]
    if (reason := _why_not(state, blind, moving, side)) or side is None:
        return Outcome(reason, (Step("rule", reason), *steps), accepted=False, chance=chance)
    cost, changes = _pay(state, blind, moving, side)
    steps.append(cost)
    if dice is None:
        return Outcome(
            f"{side} has a {float(chance):.1%} chance to spot {blind.name}.", tuple(steps), chance=chance
        )

    (successes, rolled), (opposed, answered) = own.roll(dice, "spotting"), against.roll(dice, "the Blind")
    if success := successes > opposed:
        result = _spot_moving(state, blind, dice) if moving else _deploy(state, blind)
        text = f"{side}'s aircraft spots {blind.name}. {result.text}"
    else:
        result, text = Outcome(), f"{side}'s aircraft fails to spot {blind.name}."
    steps += [*rolled, *answered, *result.steps, Step("rule", text)]
    return Outcome(
        text, tuple(steps), changes + result.changes, success=success, chance=chance, told={"*": text}
    )


def decline_attempt(state: ReconState, blind: Unit) -> Outcome:
    """Give up the free attempt at a Blind that has moved."""
    if not (sides := offered_to(state, blind)):
        return refusal(
            f"No free attempt at {blind.name} is on offer. It must move under an enemy aircraft first."
        )
    move = state.this_phase("move", blind.id)
    text = f"No attempt is made to spot {blind.name}."
    closed = state.note("move", blind.id, move | {"tried": move["tried"] + sides}, EVERYONE)
    return Outcome(text, (Step("referee", text),), (closed,))


def on_move(state: ReconState, unit: Unit, before: Pose | None) -> Outcome:
    """After a Blind moves, offer a free attempt at it, or deploy it if it is already spotted.

    A Blind that an aircraft placed marks where its unit is, so it moves when either is moved.
    """
    if unit.is_blind:
        return _on_blind_move(state, unit, before)
    for blind in state.situation.board.units:
        marks_it = blind.id.startswith(PLACED) and unit.id in blind.holds
        if marks_it and unit.pose and blind.pose and not is_still_at(unit, blind.pose.at):
            moved = replace(blind, pose=Pose(*unit.pose.at))
            result = _on_blind_move(state, moved, blind.pose)
            return replace(result, changes=(Put(moved), *result.changes))
    return Outcome()


def _on_blind_move(state: ReconState, blind: Unit, before: Pose | None) -> Outcome:
    if blind.hidden or before is None or was_set_down(state.situation, blind):
        return Outcome()
    if is_still_at(blind, before.at):
        return Outcome()
    if limit := state.this_turn("limit", blind.id):
        # The base system words the move itself, so the deployment goes in the steps.
        result = _deploy_within(state, blind, tuple(limit["from"]), limit["inches"])
        return replace(result, steps=(*result.steps, Step("rule", result.text)), told={"*": result.text})
    if not _enemies_overhead(state, blind):
        return Outcome()
    move = state.this_phase("move", blind.id)
    if not move or (move["seen"] and move["tried"]):
        move = {"from": list(before.at), "tried": []}
    elif move["seen"] and is_still_at(blind, move["from"]):
        return Outcome(changes=(state.forget("move", blind.id),))
    return Outcome(changes=(state.note("move", blind.id, move | {"seen": True}, EVERYONE),))


def offered_to(state: ReconState, blind: Unit) -> list[str]:
    """The sides that have not yet used their free attempt at the Blind's latest move."""
    move = state.this_phase("move", blind.id)
    if not move or state.this_turn("limit", blind.id):
        return []
    return [side for side in _enemies_overhead(state, blind) if side not in move["tried"]]


def _enemies_overhead(state: ReconState, blind: Unit) -> list[str]:
    return [side for side in state.flying if state.situation.board.enemies(side, blind.side)]


def _spotter(state: ReconState, blind: Unit) -> str | None:
    enemies = [side for side in state.sides if state.situation.board.enemies(side, blind.side)]
    due = [side for side in enemies if state.recall("due", side)]
    return next(iter(offered_to(state, blind) + _enemies_overhead(state, blind) + due + enemies), None)


def _why_not(state: ReconState, blind: Unit, moving: bool, side: str | None) -> str:
    if side is None or not state.situation.board.enemies(side, blind.side):
        return f"{blind.name} is not an enemy's Blind. Choose another, or name the side that is looking."
    if grounded := state.why_no_aircraft(side):
        return grounded
    if blind.pose is None or not knows(state.situation, side, blind):
        return f"{blind.name} is not on the table for {side} to see. Place or reveal it first."
    if state.this_turn("limit", blind.id):
        return f"{blind.name} is already spotted. Finish its move, or deploy it where it stands."
    move = state.this_phase("move", blind.id)
    if moving and move and side in move["tried"]:
        return (
            f"This move of {blind.name} has had its free attempt. Wait for its next, or try it as not moving."
        )
    if not moving and not state.free_attempts(side) and not state.staff_orders(side):
        return f"The aircraft must be activated again, and {no_staff_orders(side)}."
    return ""


def _pay(state: ReconState, blind: Unit, moving: bool, side: str) -> tuple[Step, tuple[Change, ...]]:
    if moving and blind.pose:
        move = state.this_phase("move", blind.id) or {"from": list(blind.pose.at), "tried": [], "seen": False}
        tried = state.note("move", blind.id, move | {"tried": [*move["tried"], side]}, EVERYONE)
        return Step("rule", "An attempt at a moving Blind needs no activation."), (tried,)
    if free := state.free_attempts(side):
        used = state.note("flight", side, {"free": free - 1}, EVERYONE)
        return Step("rule", "This is the attempt that comes with the aircraft."), (used,)
    left = state.staff_orders(side) - 1
    step = Step("rule", f"Activating the aircraft again costs a Staff Order ({left} left).")
    return step, (state.set_staff_orders(side, left),)


def _spot_moving(state: ReconState, blind: Unit, dice: Dice) -> Outcome:
    assert blind.pose is not None
    (inches,) = dice.roll(1, 6, f"the inches that {blind.name} may still move")
    limit = state.situation.granted_length(inches)
    lesser = state.options["own_move_limits"]
    steps = (
        Step("roll", f"The D6 gives it {limit} before it must deploy."),
        Step(
            "house", "It moves the lesser of that and its own move." if lesser else "It may go all of that."
        ),
    )
    move = state.this_phase("move", blind.id)
    start = move["from"] if move and move["seen"] else list(blind.pose.at)
    if move and move["seen"] and (lesser or math.dist(start, blind.pose.at) >= inches):
        result = _deploy_within(state, blind, (start[0], start[1]), inches)
        return replace(result, steps=steps + result.steps)
    kept = state.note("limit", blind.id, {"from": start, "inches": inches}, EVERYONE)
    return Outcome(f"It may move up to {limit}, and then deploys.", steps, (kept,))


def _deploy_within(state: ReconState, blind: Unit, start: Point, inches: float) -> Outcome:
    """A Blind that has gone too far is drawn back along its line, with the units that follow it."""
    assert blind.pose is not None
    board, gone = state.situation.board, math.dist(start, blind.pose.at)
    back = max(1 - inches / gone, 0.0) if gone else 0.0
    shift = ((start[0] - blind.pose.x) * back, (start[1] - blind.pose.y) * back)
    units = tuple(_shifted(unit, shift) if back and unit.id in blind.holds else unit for unit in board.units)
    drawn_back = replace(state, situation=replace(state.situation, board=replace(board, units=units)))
    result = _deploy(drawn_back, _shifted(blind, shift))
    ring = {"from": list(start), "inches": inches, "name": blind.name}
    stop = (
        f"It stops after {state.situation.length(inches)} of its {state.situation.length(gone)}. "
        if back
        else ""
    )
    changes = (*result.changes, state.note("stopped", blind.id, ring, EVERYONE))
    return replace(result, text=stop + result.text, changes=changes)


def _shifted(unit: Unit, shift: Point) -> Unit:
    pose = unit.pose and Pose(unit.pose.x + shift[0], unit.pose.y + shift[1], unit.pose.heading)
    return replace(unit, pose=pose)


def _deploy(state: ReconState, blind: Unit) -> Outcome:
    board = state.situation.board
    changes = (*deployment(board, blind), state.forget("move", blind.id), state.forget("limit", blind.id))
    if units := held_units(board, blind):
        return Outcome(f"{blind.name} deploys: {', '.join(unit.name for unit in units)}.", changes=changes)
    return Outcome(
        f"{blind.name} was a dummy.", (Step("house", "An empty Blind goes when spotted."),), changes
    )
