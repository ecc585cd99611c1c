"""The square that an attacker must give up after a drawn close combat."""

from dataclasses import replace

from tabletop_ar.rules.audience import heard
from tabletop_ar.rules.outcomes import Change, Outcome, Step, refusal
from tabletop_ar.rules.portable_wargame.battle import Activity, Battle
from tabletop_ar.table.pieces import Unit


def must_withdraw(battle: Battle, unit: Unit) -> bool:
    """Whether a unit still stands where it drew its close combat."""
    activity = battle.activity(unit)
    return _still_there(battle, unit, activity) and activity.origin_phase == battle.situation.phase


def carry_withdrawals(battle: Battle) -> tuple[Change, ...]:
    """As a phase begins, keep each withdrawal that is still owed, and close those that have been made."""
    if not battle.options["withdrawal_waits"]:
        return ()
    situation, changes = battle.situation, []
    new_turn = situation.phase == situation.phases[0]
    for unit in situation.board.units:
        was, now = battle.activity(unit, situation.turn - new_turn), battle.activity(unit)
        if _still_there(battle, unit, was):
            owed = replace(now, withdrawing=True, origin=was.origin, origin_phase=situation.phase)
            changes.append(battle.record(unit, replace(owed, origin_ford_turn=now.ford_turn)))
        elif now.withdrawing and not now.fault:
            changes.append(battle.record(unit, replace(now, withdrawing=False, origin=())))
    return tuple(changes)


def hold_ground(battle: Battle, unit: Unit) -> Outcome:
    """Excuse a unit from withdrawing, as when it has nowhere to go."""
    if not must_withdraw(battle, unit):
        return refusal(f"{unit.name} does not have to withdraw.", "referee")
    text = f"The referee lets {unit.name} hold its ground."
    excused = battle.record(unit, replace(battle.activity(unit), withdrawing=False, origin=()))
    return Outcome(text, (Step("referee", text),), (excused,), told=heard(battle.situation, text, unit))


def _still_there(battle: Battle, unit: Unit, activity: Activity) -> bool:
    return activity.withdrawing and unit.pose is not None and activity.origin == battle.square(unit)
