"""Fire and close combat. The players roll to hit; this checks that they may, and records the result."""

from dataclasses import replace

from tabletop_ar.rules.audience import heard, knows
from tabletop_ar.rules.outcomes import Change, Outcome, Put, Remove, Step, refusal
from tabletop_ar.rules.portable_wargame.battle import Battle
from tabletop_ar.rules.portable_wargame.declarations import ARTILLERY, ARTILLERY_PHASE, COMBAT_PHASES
from tabletop_ar.rules.portable_wargame.explanation import explain, manner, objections
from tabletop_ar.rules.portable_wargame.firing import shot
from tabletop_ar.rules.portable_wargame.movement import has_moved
from tabletop_ar.table.pieces import Unit


def fire(battle: Battle, firer: Unit, target: Unit, destroyed: bool) -> Outcome:
    situation = battle.situation
    if reason := _not_opponents(battle, firer, target):
        return refusal(reason)
    facts = shot(battle, firer, target)
    steps = explain(battle, facts, firer, target).steps
    if against := objections(battle, facts, firer, target):
        return Outcome(against[0].text, steps, accepted=False)
    if reason := why_not_fire(battle, firer):
        return refusal(f"{firer.name} cannot fire, because {reason}.")

    bombarding = situation.phase == ARTILLERY_PHASE
    changes: list[Change] = [
        battle.record(firer, replace(battle.conduct(firer), fired=True, activated=not bombarding))
    ]
    text = f"{firer.name} fires at {target.name} ({manner(facts, firer)})"
    text += " and destroys it." if destroyed else "."
    if destroyed and bombarding:
        changes.append(battle.record(target, replace(battle.conduct(target), doomed=True)))
        steps += (Step("rule", f"Artillery fire is simultaneous: {target.name} goes when the phase ends."),)
    elif destroyed:
        changes.append(Remove(target.id))
    told = heard(situation, text, firer, target)
    if not knows(situation, target.side, firer):
        told[target.side] = f"{target.name} is {'destroyed' if destroyed else 'fired at'} by an unseen enemy."
    return Outcome(text, (*steps, Step("referee", text)), tuple(changes), success=destroyed, told=told)


def why_not_fire(battle: Battle, unit: Unit) -> str:
    """What in the turn's sequence stops a unit from firing now; empty if nothing does."""
    conduct = battle.conduct(unit)
    if conduct.fired:
        return "it has already fired this turn"
    if conduct.fault:
        return "its move is flagged: put it back or allow the move first"
    if battle.situation.phase == ARTILLERY_PHASE:
        return "" if unit.type == ARTILLERY else "only artillery fires in this phase: wait for its activation"
    if has_moved(battle, unit):
        return "it has moved this turn, and a unit may move or fire but not both"
    return battle.why_not_activated(unit)


def close_combats(battle: Battle) -> list[tuple[Unit, Unit]]:
    """Each of the acting side's units with each enemy across an edge of its square, unless already fought."""
    board = battle.situation.board
    if battle.situation.phase not in COMBAT_PHASES:
        return []
    squares = {unit.id: battle.square(unit) for unit in board.standing}
    return [
        (attacker, defender)
        for attacker in board.standing
        if attacker.side in battle.acting and not battle.conduct(attacker).withdrawing
        for defender in board.standing
        if squares[attacker.id].steps_to(squares[defender.id]) <= 1
        and board.enemies(attacker.side, defender.side)
        and defender.id not in battle.conduct(attacker).fought
    ]


def modifiers(battle: Battle, attacker: Unit, defender: Unit) -> tuple[str, str]:
    """The attacker's and the defender's, in words."""
    uphill = battle.contours(defender) > battle.contours(attacker)
    return (
        _modifier(battle, attacker, {"attacking uphill": battle.options["uphill_penalty"] * uphill}),
        _modifier(battle, defender, {"defending a hill": battle.options["hill_defence_penalty"] * uphill}),
    )


def close_combat(battle: Battle, attacker: Unit, defender: Unit, result: str) -> Outcome:
    if reason := _not_opponents(battle, attacker, defender) or _why_no_combat(battle, attacker, defender):
        return refusal(reason)
    for_attacker, for_defender = modifiers(battle, attacker, defender)
    steps = [Step("house", f"{attacker.name}: {for_attacker}. {defender.name}: {for_defender}.")]
    lost = {"attacker-wins": [defender], "defender-wins": [attacker], "draw": []}.get(
        result, [attacker, defender]
    )
    withdraws = not lost and battle.options["draw_withdraws"]
    ending = f"{' and '.join(unit.name for unit in lost)} destroyed" if lost else "a draw"
    text = f"{attacker.name} attacks {defender.name}: {ending}."
    steps.append(Step("referee", text))
    if withdraws:
        steps.append(
            Step("rule", f"After a draw the attacker withdraws: move {attacker.name} back a square.")
        )
    conduct = battle.conduct(attacker)
    conduct = replace(conduct, fought=(*conduct.fought, defender.id), withdrawing=withdraws)
    if withdraws:
        conduct = replace(
            conduct, origin=battle.square(attacker), origin_phase=battle.situation.phase, fault=""
        )
    changes: tuple[Change, ...] = (
        battle.record(attacker, conduct),
        *(Put(replace(unit, hidden=False)) for unit in (attacker, defender) if unit.hidden),
        *(Remove(unit.id) for unit in lost),
    )
    return Outcome(text, tuple(steps), changes, told={"*": text})


def _modifier(battle: Battle, unit: Unit, slope: dict[str, int]) -> str:
    wading = battle.field.kind[battle.square(unit)] in ("river", "ford")
    penalties = slope | {"in a river": battle.options["river_penalty"] * wading}
    causes = [cause for cause, penalty in penalties.items() if penalty]
    return f"−{sum(penalties.values())} ({', '.join(causes)})" if causes else "no modifier"


def _not_opponents(battle: Battle, one: Unit, other: Unit) -> str:
    for unit in (one, other):
        if unit.is_blind:
            return f"{unit.name} is a Blind. Deploy its units first."
        if not battle.situation.board.on_table(unit):
            return f"{unit.name} is not on the table. Place it first."
    if not battle.situation.board.enemies(one.side, other.side):
        return f"{other.name} is not an enemy of {one.name}. Choose another target."
    return ""


def _why_no_combat(battle: Battle, attacker: Unit, defender: Unit) -> str:
    if battle.situation.phase not in COMBAT_PHASES or attacker.side not in battle.acting:
        return f"{attacker.side} attacks after its activations. Go on to its Close Combat phase first."
    if battle.square(attacker).steps_to(battle.square(defender)) > 1:
        return f"{defender.name} is not across an edge from {attacker.name}. Move next to it first."
    if battle.conduct(attacker).withdrawing or defender.id in battle.conduct(attacker).fought:
        return f"{attacker.name} has fought its close combat this turn. Undo that to change the result."
    return ""
