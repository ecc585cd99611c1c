"""The referee's notices in The Portable Wargame, and the remarks beside each unit."""

from collections.abc import Iterator

import numpy as np

from tabletop_ar.rules.contract import ASK_FIRST
from tabletop_ar.rules.outcomes import Choice, Notice
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.portable_wargame.battle import Battle
from tabletop_ar.rules.portable_wargame.close_combat import close_combats, modifiers
from tabletop_ar.rules.portable_wargame.declarations import (
    ACTIVATION_PHASES,
    ARTILLERY,
    ARTILLERY_PHASE,
    COMBAT_PHASES,
    INITIATIVE_PHASE,
)
from tabletop_ar.rules.portable_wargame.fire.action import why_not_fire
from tabletop_ar.rules.portable_wargame.fire.shots import shots
from tabletop_ar.rules.portable_wargame.moves.checking import has_moved, is_setting_up, waits_until
from tabletop_ar.rules.portable_wargame.moves.withdrawal import must_withdraw
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.grid import Square
from tabletop_ar.table.pieces import Unit


def notices(battle: Battle) -> list[Notice]:
    """Illegal moves, what the phase needs, and combats to fight. For the referee alone."""
    if battle.situation.side is not None:
        return []
    return [*_illegal_moves(battle), *_phase_prompts(battle), *_close_combats(battle)]


def remarks(battle: Battle, unit: Unit) -> list[str]:
    """A unit's square and terrain, and what it has done this turn."""
    if unit.pose is None:
        return []
    square, activity = battle.square(unit), battle.activity(unit)
    filling, contours = battle.field.filling(square), battle.contours(unit)
    until = waits_until(battle, activity.ford_turn)
    words = [
        square.name,
        f"in {filling}" if filling else "",
        f"{counted(contours, 'contour')} up" if contours else "",
        "fired"
        if activity.fired
        else "moved"
        if has_moved(battle, unit)
        else "activated" * activity.activated,
        f"waits until turn {until}" if until else "",
        "destroyed" * activity.doomed,
    ]
    return [word for word in words if word]


def _illegal_moves(battle: Battle) -> Iterator[Notice]:
    situation = battle.situation
    opening = (situation.turn, situation.phase) == (1, ARTILLERY_PHASE)
    for unit in situation.board.units:
        activity = battle.activity(unit)
        if unit.pose is None or not activity.origin:
            continue
        origin, square = Square(*activity.origin), battle.square(unit)
        if activity.fault:
            choices = [Choice("Allow", "allow-move", {"unit": unit.id})]
            choices += [Choice("Still setting up", "set-up")] * opening
            text = f"Illegal move by {unit.name}, {origin.name} to {square.name}: {activity.fault}."
            lapses = battle.options[ASK_FIRST.name] and situation.in_last_phase
            yield Notice(text, unit.id, tuple(choices), lapses=lapses, reported=True)
        elif must_withdraw(battle, unit):
            text = f"{unit.name} drew its close combat and must withdraw from {square.name}."
            yield Notice(text, unit.id, (Choice("Let it stay", "hold-ground", {"unit": unit.id}),))


def _phase_prompts(battle: Battle) -> Iterator[Notice]:
    phase, units = battle.situation.phase, battle.situation.board.standing
    if is_setting_up(battle):
        yield Notice("Setting up: moves are not checked until the next phase.", warning=False)
    elif phase == ARTILLERY_PHASE:
        ready = [gun.name for gun in _guns_with_targets(battle)]
        text = f"Artillery with a target: {', '.join(ready)}." if ready else "No artillery is left to fire."
        lost = [unit.name for unit in units if battle.activity(unit).doomed]
        text += f" To be removed when the phase ends: {', '.join(lost)}." if lost else ""
        yield Notice(f"{text} The next phase rolls for the initiative.", warning=False)
    elif phase == INITIATIVE_PHASE and (first := battle.recall("first")):
        yield Notice(f"{first} goes first. The next phase throws its Activation Dice.", warning=False)
    elif phase in ACTIVATION_PHASES:
        for side in battle.acting:
            left = counted(battle.activations_left(side), "activation")
            yield Notice(f"{side} has {left} left. Each unit may move or fire.", warning=False)


def _guns_with_targets(battle: Battle) -> list[Unit]:
    board, units = battle.situation.board, battle.situation.board.standing
    guns = [
        row for row, unit in enumerate(units) if unit.type == ARTILLERY and not why_not_fire(battle, unit)
    ]
    friends = {side.name: board.friends(side.name) for side in board.sides}
    pairs = [
        (gun, row)
        for gun in guns
        for row, unit in enumerate(units)
        if unit.side not in friends[units[gun].side]
    ]
    firers, targets = np.array(pairs, np.intp).reshape(-1, 2).T
    return [units[gun] for gun in np.unique(firers[shots(battle, units, firers, targets).allowed])]


def _close_combats(battle: Battle) -> Iterator[Notice]:
    combats = close_combats(battle)
    if battle.situation.phase in COMBAT_PHASES and battle.acting and not combats:
        yield Notice(f"No close combat is left for {listed(battle.acting)} to fight.", warning=False)
    for attacker, defender in combats:
        for_attacker, for_defender = modifiers(battle, attacker, defender)
        pair = {"attacker": attacker.id, "defender": defender.id}
        results = {
            "Attacker wins": "attacker-wins",
            "Defender wins": "defender-wins",
            "Draw": "draw",
            "Both lost": "both-destroyed",
        }
        yield Notice(
            f"Close combat: {attacker.name} in {battle.square(attacker).name}, {for_attacker}, "
            f"attacks {defender.name} in {battle.square(defender).name}, {for_defender}.",
            attacker.id,
            tuple(Choice(label, "close-combat", pair | {"result": key}) for label, key in results.items()),
            warning=False,
            lapses=battle.options[ASK_FIRST.name],
        )
