"""The aircraft as Forward Observer, and adjusting fire."""

import math
from typing import Any

from tabletop_ar.rules.air_recon.odds import Pool
from tabletop_ar.rules.air_recon.sky import Sky, no_staff_orders
from tabletop_ar.rules.contract import Arguments
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.outcomes import Outcome, Step, refusal
from tabletop_ar.table.ranges import SLACK


def observe(sky: Sky, arguments: Arguments, dice: Dice | None) -> Outcome:
    """With no dice, only the chance."""
    side, battery = _side(sky, arguments), arguments["battery"]
    usual = sky.options["response_dice"] if arguments["pool"] is None else arguments["pool"]
    own = Pool(usual + 1, sky.options["response_target"])
    against = Pool(sky.options["opposing_dice"], sky.options["opposing_target"])
    chance = own.chance_to_beat(against)
    steps = [
        Step("rule", f"The aircraft adds a die to the Artillery Response Dice: {usual} becomes {own.dice}."),
        Step("house", f"{own} must score more successes than {against}: a chance of {float(chance):.1%}."),
    ]
    if reason := _on_table(sky, arguments):
        return refusal(reason)
    if (reason := _why_no_aircraft(sky, side)) or side is None:
        return Outcome(reason, (Step("rule", reason), *steps), accepted=False, chance=chance)
    if dice is None:
        return Outcome(f"{battery} has a {float(chance):.1%} chance to respond.", tuple(steps), chance=chance)
    (successes, rolled), (opposed, answered) = (
        own.roll(dice, "Artillery Response"),
        against.roll(dice, "the opposition"),
    )
    success = successes > opposed
    text = f"{battery} {'responds' if success else 'does not respond'} to {side}'s aircraft."
    steps += [*rolled, *answered, Step("rule", text)]
    return Outcome(text, tuple(steps), success=success, chance=chance, told={side: text})


def adjust(sky: Sky, arguments: Arguments, dice: Dice) -> Outcome:
    side, battery = _side(sky, arguments), arguments["battery"]
    if (reason := _on_table(sky, arguments) or _why_no_aircraft(sky, side)) or side is None:
        return refusal(reason)
    aims = aims_of(sky, side)
    if any(aim["fired"] for aim in aims.values()):
        return refusal(
            f"{side}'s artillery has fired for effect. Next turn, adjust before any battery fires."
        )
    if battery.casefold() in aims:
        return refusal(
            f"{battery} has been adjusted this turn. Fire it for effect, or undo that first.", "house"
        )
    if not (orders := sky.staff_orders(side)):
        return refusal(f"Adjusting a battery costs a Staff Order, and {no_staff_orders(side)}.")
    (face,) = dice.roll(1, 6, f"adjusting {battery}")
    length, bonus = sky.situation.length, sky.options["adjust_bonus"]
    aim = {"name": battery, "at": list(arguments["aim"]), "radius": face + bonus, "fired": False}
    text = f"{battery} may shift its fire by up to {length(face + bonus)}."
    steps = (
        Step("rule", f"Adjusting from the air costs a Staff Order for each battery ({orders - 1} left)."),
        Step("house", f"1D+3 is read as one d6 plus {length(bonus)}."),
        Step("roll", f"The d6 shows {face}. {text}"),
    )
    changes = (
        sky.set_staff_orders(side, orders - 1),
        sky.note("aims", side, {"batteries": aims | {battery.casefold(): aim}}, (side,)),
    )
    return Outcome(text, steps, changes, told={side: text}, details={"radius": face + bonus})


def fire_for_effect(sky: Sky, arguments: Arguments) -> Outcome:
    battery, key = arguments["battery"], arguments["battery"].casefold()
    adjusted = (side for side in sky.sides if key in aims_of(sky, side))
    if (side := arguments["side"] or next(adjusted, None) or _side(sky, arguments)) is None:
        return refusal(f"Say whose battery {battery} is, with side=NAME.")
    aims, length = aims_of(sky, side), sky.situation.length
    aim = aims.get(key, {"name": battery, "at": None, "radius": None, "fired": False})
    if aim["fired"]:
        return refusal(f"{battery} has already fired this turn. Undo that to change it.")
    at = arguments["at"] or aim["at"]
    if aim["at"] and (shift := math.dist(at, aim["at"])) > aim["radius"] + SLACK:
        return refusal(
            f"That is {length(shift)} from the aim. Choose a point within {length(aim['radius'])}."
        )
    text = f"{battery} fires for effect{f' at {length(at[0])}, {length(at[1])}' if at else ''}."
    fired = aims | {key: aim | {"at": list(at) if at else None, "fired": True}}
    steps = (Step("rule", f"{text} {side} can adjust no more fire this turn."),)
    return Outcome(text, steps, (sky.note("aims", side, {"batteries": fired}, (side,)),), told={side: text})


def aims_of(sky: Sky, side: str) -> dict[str, dict[str, Any]]:
    """This turn's batteries, by name in lower case."""
    return dict(kept["batteries"]) if (kept := sky.this_turn("aims", side)) else {}


def _side(sky: Sky, arguments: Arguments) -> str | None:
    side: str | None = arguments["side"]
    return side or (sky.flying[0] if len(sky.flying) == 1 else None)


def _why_no_aircraft(sky: Sky, side: str | None) -> str:
    if side is None and sky.flying:
        return "More than one aircraft is overhead. Say whose, with side=NAME."
    return sky.why_grounded(side)


def _on_table(sky: Sky, arguments: Arguments) -> str:
    board, name = sky.situation.board, arguments["battery"].casefold()
    poses = (unit.pose for unit in board.units if unit.name.casefold() == name)
    if arguments["on_table"] or any(pose and board.holds(pose.at) for pose in poses):
        return "An aircraft observes only for off-table batteries. Use an observer on the ground."
    return ""
