"""Close combat: which are due, their modifiers, and recording the players' result."""

from dataclasses import replace

from tabletop_ar.rules.outcomes import Change, Outcome, Put, Remove, Step, refusal
from tabletop_ar.rules.portable_wargame.battle import Battle
from tabletop_ar.rules.portable_wargame.declarations import COMBAT_PHASES
from tabletop_ar.table.pieces import Unit


def close_combats(battle: Battle) -> list[tuple[Unit, Unit]]:
    """The combats still to fight: each acting unit with each enemy across an edge of its square."""
    board = battle.situation.board
    if battle.situation.phase not in COMBAT_PHASES:
        return []
    squares = {unit.id: battle.square(unit) for unit in board.standing}
    return [
        (attacker, defender)
        for attacker in board.standing
        if attacker.side in battle.acting and not battle.activity(attacker).withdrawing
        for defender in board.standing
        if squares[attacker.id].steps_to(squares[defender.id]) <= 1
        and board.enemies(attacker.side, defender.side)
        and defender.id not in battle.activity(attacker).fought
    ]


def modifiers(battle: Battle, attacker: Unit, defender: Unit) -> tuple[str, str]:
    """The attacker's modifier and the defender's, in words."""
    uphill = battle.contours(defender) > battle.contours(attacker)
    return (
        _modifier(battle, attacker, {"attacking uphill": battle.options["uphill_penalty"] * uphill}),
        _modifier(battle, defender, {"defending a hill": battle.options["hill_defence_penalty"] * uphill}),
    )


def close_combat(battle: Battle, attacker: Unit, defender: Unit, result: str) -> Outcome:
    """Record a close combat's result: remove the losers, or after a draw mark the attacker to withdraw."""
    if reason := battle.why_not_opponents(attacker, defender) or _why_no_combat(battle, attacker, defender):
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
    activity = battle.activity(attacker)
    activity = replace(activity, fought=(*activity.fought, defender.id), withdrawing=withdraws)
    if withdraws:
        activity = replace(
            activity, origin=battle.square(attacker), origin_phase=battle.situation.phase, fault=""
        )
    changes: tuple[Change, ...] = (
        battle.record(attacker, activity),
        *(Put(replace(unit, hidden=False)) for unit in (attacker, defender) if unit.hidden),
        *(Remove(unit.id) for unit in lost),
    )
    return Outcome(text, tuple(steps), changes, told={"*": text})


def _modifier(battle: Battle, unit: Unit, slope: dict[str, int]) -> str:
    wading = battle.field.kind[battle.square(unit)] in ("river", "ford")
    penalties = slope | {"in a river": battle.options["river_penalty"] * wading}
    causes = [cause for cause, penalty in penalties.items() if penalty]
    return f"−{sum(penalties.values())} ({', '.join(causes)})" if causes else "no modifier"


def _why_no_combat(battle: Battle, attacker: Unit, defender: Unit) -> str:
    if battle.situation.phase not in COMBAT_PHASES or attacker.side not in battle.acting:
        return f"{attacker.side} attacks after its activations. Go on to its Close Combat phase first."
    if battle.square(attacker).steps_to(battle.square(defender)) > 1:
        return f"{defender.name} is not across an edge from {attacker.name}. Move next to it first."
    if battle.activity(attacker).withdrawing or defender.id in battle.activity(attacker).fought:
        return f"{attacker.name} has fought its close combat this turn. Undo that to change the result."
    return ""
