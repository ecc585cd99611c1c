"""The turn: artillery losses, initiative, Activation Dice and choosing units."""

from collections.abc import Sequence
from dataclasses import replace

from tabletop_ar.rules.audience import heard_of_each, knows
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.outcomes import Change, Outcome, Remove, Step, refusal
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.portable_wargame.battle import Battle
from tabletop_ar.rules.portable_wargame.declarations import ACTIVATION_PHASES, INITIATIVE_PHASE
from tabletop_ar.table.pieces import Unit

ACTIVATION_FACES = (0, 1, 1, 2, 2, 3)
"""What an ordinary d6 stands for, from 1 to 6."""


def begin_phase(battle: Battle, dice: Dice) -> Outcome:
    """Roll the initiative or the Activation Dice, if this phase begins with them."""
    if battle.situation.phase == INITIATIVE_PHASE and battle.situation.board.sides:
        return _initiative(battle, dice)
    if battle.situation.phase in ACTIVATION_PHASES and battle.acting:
        return _activation_dice(battle, dice)
    return Outcome()


def activate(battle: Battle, units: Sequence[Unit]) -> Outcome:
    """Spend an activation on each of these units."""
    fresh = list({unit.id: unit for unit in units if not battle.activity(unit).chosen}.values())
    if not fresh:
        return refusal("Choose a unit that has not been activated yet.")
    for unit in fresh:
        if reason := battle.why_not_activated(unit, by_name=True):
            return refusal(f"{unit.name} cannot act, because {reason}.")
    for side in battle.acting:
        wanted = sum(unit.side == side and not battle.activity(unit).activated for unit in fresh)
        if wanted > (left := battle.activations_left(side)):
            return refusal(f"{side} has only {counted(left, 'activation')} left. Choose fewer units.")
    text = f"Activated: {', '.join(unit.name for unit in fresh)}."
    changes = (
        battle.record(unit, replace(battle.activity(unit), activated=True, chosen=True)) for unit in fresh
    )
    steps = (Step("rule", f"{text} Each may move or fire, but not both."),)
    return Outcome(text, steps, tuple(changes), told=heard_of_each(battle.situation, "Activated:", fresh))


def set_activations(battle: Battle, side: str | None, count: int) -> Outcome:
    """Replace the acting side's total of activations."""
    if battle.situation.phase not in ACTIVATION_PHASES or not battle.acting:
        return refusal("No side is activating its units. Go on to an Activation phase first.")
    side = side or battle.acting[0]
    if side not in battle.acting:
        return refusal(f"It is not {side}'s go. Go on to its Activation phase first.")
    text = f"{side} may activate {counted(count, 'unit')}."
    return Outcome(
        text, (Step("referee", text),), (battle.note(f"activations.{side}", count),), told={"*": text}
    )


def _initiative(battle: Battle, dice: Dice) -> Outcome:
    situation, board = battle.situation, battle.situation.board
    lost = [unit for unit in board.units if battle.activity(unit).doomed]
    steps = [Step("rule", f"All artillery has fired. {_losses(lost)}")] if lost else []
    sides = [side.name for side in board.sides]
    while True:
        scores = {side: dice.roll(1, 6, f"{side}'s initiative")[0] for side in sides}
        steps.append(Step("roll", f"Initiative: {', '.join(f'{side} {scores[side]}' for side in sides)}."))
        first, *level = (side for side in sides if scores[side] == max(scores.values()))
        if not any(board.enemies(first, side) for side in level):
            break
        if battle.options["initiative_tie"] == "first-listed":
            steps.append(Step("house", "A tie goes to the side that is listed first."))
            break
        steps.append(Step("house", "A tie is rolled again."))
    text = f"{first} wins the initiative and goes first."
    steps.append(Step("rule", text))
    told = {side: _losses([unit for unit in lost if knows(situation, side, unit)]) + text for side in sides}
    changes: tuple[Change, ...] = (*(Remove(unit.id) for unit in lost), battle.note("first", first))
    return Outcome(
        _losses(lost) + text, tuple(replace(s, text=s.text.strip()) for s in steps), changes, told=told
    )


def _losses(units: Sequence[Unit]) -> str:
    return f"Lost to artillery: {', '.join(unit.name for unit in units)}. " if units else ""


def _activation_dice(battle: Battle, dice: Dice) -> Outcome:
    count, turn = battle.options["activation_dice"], battle.situation.turn
    steps = [Step("house", f"A side throws {counted(count, 'Activation Die', 'Activation Dice')}.")]
    changes: list[Change] = []
    lines = []
    for side in battle.acting:
        faces = dice.roll(count, 6, f"{side}'s activations (1 to 6 count as 0, 1, 1, 2, 2, 3)")
        scores = [ACTIVATION_FACES[face - 1] for face in faces]
        steps.append(Step("roll", f"{side}'s Activation Dice score {' + '.join(map(str, scores)) or 0}."))
        total = sum(scores)
        if battle.options["keep_spare_activations"] and turn > 1:
            total += (spare := battle.activations_left(side, turn - 1))
            steps.append(Step("house", f"{side} has {spare} left from the last turn."))
        lines.append(f"{side} may activate {counted(total, 'unit')}.")
        changes.append(battle.note(f"activations.{side}", total))
    text = " ".join(lines)
    return Outcome(text, (*steps, Step("rule", text)), tuple(changes), told={"*": text})
