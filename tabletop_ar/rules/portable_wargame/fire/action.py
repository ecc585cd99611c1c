"""The Fire action. The players roll to hit; this checks that they may, and records the result."""

from dataclasses import replace

from tabletop_ar.rules.audience import heard, knows
from tabletop_ar.rules.outcomes import Change, Outcome, Remove, Step, refusal
from tabletop_ar.rules.portable_wargame.battle import Battle
from tabletop_ar.rules.portable_wargame.declarations import ARTILLERY, ARTILLERY_PHASE
from tabletop_ar.rules.portable_wargame.fire.explanation import explain, manner, objections
from tabletop_ar.rules.portable_wargame.fire.shots import shot
from tabletop_ar.rules.portable_wargame.moves.checking import has_moved
from tabletop_ar.table.pieces import Unit


def fire(battle: Battle, firer: Unit, target: Unit, destroyed: bool) -> Outcome:
    """Record one unit's fire at another, or refuse it with the reason."""
    situation = battle.situation
    if reason := battle.why_not_opponents(firer, target):
        return refusal(reason)
    facts = shot(battle, firer, target)
    steps = explain(battle, facts, firer, target).steps
    if against := objections(battle, facts, firer, target):
        return Outcome(against[0].text, steps, accepted=False)
    if reason := why_not_fire(battle, firer):
        return refusal(f"{firer.name} cannot fire, because {reason}.")

    bombarding = situation.phase == ARTILLERY_PHASE
    changes: list[Change] = [
        battle.record(firer, replace(battle.activity(firer), fired=True, activated=not bombarding))
    ]
    text = f"{firer.name} fires at {target.name} ({manner(facts, firer)})"
    text += " and destroys it." if destroyed else "."
    if destroyed and bombarding:
        changes.append(battle.record(target, replace(battle.activity(target), doomed=True)))
        steps += (Step("rule", f"Artillery fire is simultaneous: {target.name} goes when the phase ends."),)
    elif destroyed:
        changes.append(Remove(target.id))
    told = heard(situation, text, firer, target)
    if not knows(situation, target.side, firer):
        told[target.side] = f"{target.name} is {'destroyed' if destroyed else 'fired at'} by an unseen enemy."
    return Outcome(text, (*steps, Step("referee", text)), tuple(changes), success=destroyed, told=told)


def why_not_fire(battle: Battle, unit: Unit) -> str:
    """What in the turn's sequence stops a unit from firing now; empty if nothing does."""
    activity = battle.activity(unit)
    if activity.fired:
        return "it has already fired this turn"
    if activity.fault:
        return "its move is flagged: put it back or allow the move first"
    if battle.situation.phase == ARTILLERY_PHASE:
        return "" if unit.type == ARTILLERY else "only artillery fires in this phase: wait for its activation"
    if has_moved(battle, unit):
        return "it has moved this turn, and a unit may move or fire but not both"
    return battle.why_not_activated(unit)
