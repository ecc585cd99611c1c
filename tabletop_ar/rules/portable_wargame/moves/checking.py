"""Checks a move that has been made, and lets the referee allow an illegal one."""

from dataclasses import replace

from tabletop_ar.rules.audience import heard, heard_of_each
from tabletop_ar.rules.moving import was_set_down
from tabletop_ar.rules.outcomes import Change, Outcome, Step, refusal
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.portable_wargame.battle import Activity, Battle
from tabletop_ar.rules.portable_wargame.declarations import ACTIVATION_PHASES
from tabletop_ar.rules.portable_wargame.moves.routes import obstruction, reachable
from tabletop_ar.table.grid import Square
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose


def judge_move(battle: Battle, unit: Unit, before: Pose | None) -> Outcome:
    """Word a unit's move for the log, spend its activation, and flag the move if it is illegal."""
    situation = battle.situation
    if unit.pose is None:
        return Outcome()
    last = battle.square(unit, before)
    square = battle.field.grid.square_at(unit.pose.at, last)
    changes: tuple[Change, ...] = battle.keep_square(unit, square)
    if before is None or was_set_down(situation, unit):
        if battle.activity(unit).fault:
            changes += (battle.record(unit, _allowed(battle, unit)),)
        text = f"{unit.name} is placed in {square.name}."
        return Outcome(text, changes=changes, told=heard(situation, text, unit))
    if square == last:
        text = f"{unit.name} stays in {square.name}."
        return Outcome(text, changes=changes, told=heard(situation, text, unit))

    activity = _measured_from(battle, unit, last)
    origin = Square(*activity.origin)
    text = f"{unit.name} moves {last.name} to {square.name}."
    faults: list[Step] = []
    if square == origin:
        text = f"{unit.name} is put back, {last.name} to {square.name}."
        spent = activity.activated and (
            activity.chosen or activity.moved or activity.fired or not _may_act(battle, unit)
        )
        activity = replace(activity, fault="", activated=spent, ford_turn=activity.origin_ford_turn)
    elif _unchecked(battle, unit):
        activity = replace(activity, origin=(), fault="", ford_turn=None)
    else:
        faults = _faults(battle, unit, activity, square)
        withdrawing = activity.withdrawing and battle.options["withdrawal_waits"]
        activity = replace(
            activity,
            fault="; ".join(fault.text for fault in faults),
            activated=activity.activated or not (withdrawing or battle.why_not_activated(unit)),
            ford_turn=situation.turn if battle.field.kind[square] == "ford" else None,
        )
        if withdrawing and not faults and _may_act(battle, unit):
            # A late withdrawal is not the unit's own move, which is measured from here.
            activity = replace(activity, withdrawing=False, origin=())
    steps = [Step(fault.source, f"Illegal move from {origin.name}: {fault.text}.") for fault in faults]
    if activity.ford_turn == situation.turn and (wait := battle.options["ford_wait"]):
        steps.append(Step("rule", f"It is in a ford, and must wait there for {counted(wait, 'turn')}."))
    return Outcome(
        text,
        (Step("measurement", text), *steps),
        (*changes, battle.record(unit, activity)),
        told=heard(situation, text, unit),
        details={"legal": not faults},
    )


def allow_moves(battle: Battle, unit: Unit | None) -> Outcome:
    """Let one unit's flagged move stand, or with None, every flagged move."""
    units = [unit] if unit else battle.situation.board.units
    flagged = [each for each in units if battle.activity(each).fault]
    if not flagged:
        return refusal(f"{unit.name} has no flagged move." if unit else "No move is flagged.", "referee")
    opening = "The referee allows the move of"
    text = f"{opening} {', '.join(each.name for each in flagged)}."
    changes = tuple(battle.record(each, _allowed(battle, each)) for each in flagged)
    return Outcome(
        text, (Step("referee", text),), changes, told=heard_of_each(battle.situation, opening, flagged)
    )


def set_up(battle: Battle) -> Outcome:
    """Stop checking moves until the next phase."""
    text = "Moves are not checked until the next phase."
    changes = (battle.note("setting-up", battle.situation.phase), *forget_moves(battle))
    return Outcome(text, (Step("referee", text),), changes, told={"*": text})


def forget_moves(battle: Battle) -> tuple[Change, ...]:
    """Count this turn's moves as deployment: they are not illegal, and spent no activation."""
    changes = []
    for unit in battle.situation.board.units:
        was = battle.activity(unit)
        if was.origin or was.moved:
            spent = was.activated and (was.chosen or was.fired)
            fresh = replace(was, origin=(), fault="", moved=False, ford_turn=None, activated=spent)
            changes.append(battle.record(unit, fresh))
    return tuple(changes)


def is_setting_up(battle: Battle) -> bool:
    return bool(battle.recall("setting-up") == battle.situation.phase)


def has_moved(battle: Battle, unit: Unit) -> bool:
    activity = battle.activity(unit)
    return activity.moved or (activity.activated and activity.origin not in ((), battle.square(unit)))


def open_squares(battle: Battle, unit: Unit) -> set[Square]:
    """The squares that a unit may move to this turn, supposing that it is activated."""
    activity = _measured_from(battle, unit, battle.square(unit))
    if not activity.withdrawing and _hindrance(battle, activity):
        return set()
    allowance = 1 if activity.withdrawing else battle.allowance(unit)
    return reachable(battle, unit, Square(*activity.origin), allowance)


def waits_until(battle: Battle, ford_turn: int | None) -> int | None:
    """The turn in which a unit that entered a ford may go on, if that is still to come."""
    if ford_turn is None:
        return None
    free: int = ford_turn + battle.options["ford_wait"] + 1
    return free if battle.situation.turn < free else None


def _measured_from(battle: Battle, unit: Unit, last: Square) -> Activity:
    """A move made in stages, or corrected, is one move from where it began."""
    activity, phase = battle.activity(unit), battle.situation.phase
    if activity.origin and (activity.fault or activity.origin_phase == phase):
        return replace(activity, origin_phase=phase)
    moved = activity.moved or (activity.activated and activity.origin not in ((), last))
    return replace(
        activity, origin=last, origin_phase=phase, moved=moved, origin_ford_turn=activity.ford_turn
    )


def _faults(battle: Battle, unit: Unit, activity: Activity, square: Square) -> list[Step]:
    allowance = 1 if activity.withdrawing else battle.allowance(unit)
    ground = obstruction(battle, unit, Square(*activity.origin), square, allowance)
    timing = None
    if not activity.withdrawing:
        inactive = battle.why_not_activated(unit)
        timing = _hindrance(battle, activity) or (Step("rule", inactive) if inactive else None)
    return [fault for fault in (ground, timing) if fault]


def _hindrance(battle: Battle, activity: Activity) -> Step | None:
    if activity.fired:
        return Step("rule", "it has fired this turn, and a unit may move or fire but not both")
    if activity.moved:
        return Step("rule", "it has already moved this turn")
    if turn := waits_until(battle, activity.origin_ford_turn):
        return Step("rule", f"it must wait in the ford until turn {turn}")
    return None


def _may_act(battle: Battle, unit: Unit) -> bool:
    return battle.situation.phase in ACTIVATION_PHASES and unit.side in battle.acting


def _unchecked(battle: Battle, unit: Unit) -> bool:
    carried = any(unit.id in other.holds for other in battle.situation.board.units)
    return carried or is_setting_up(battle) or not battle.options["check_moves"]


def _allowed(battle: Battle, unit: Unit) -> Activity:
    """A move allowed out of turn is a correction, and leaves the unit its own go."""
    activity = battle.activity(unit)
    return replace(activity, fault="", origin=(), moved=activity.activated, withdrawing=False)
