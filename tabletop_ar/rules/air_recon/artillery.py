"""Calling artillery from the air, adjusting its fire, and firing for effect."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tabletop_ar.rules.air_recon.batteries import Battery, aims_of, find_battery
from tabletop_ar.rules.air_recon.odds import Pool
from tabletop_ar.rules.air_recon.state import ReconState, no_staff_orders
from tabletop_ar.rules.contract import Arguments
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.outcomes import Outcome, Step, refusal
from tabletop_ar.rules.templates import heard_under, who_is_under
from tabletop_ar.rules.wording import listed
from tabletop_ar.table.markings import Template
from tabletop_ar.table.occupancy import under_template
from tabletop_ar.table.ranges import SLACK


def observe(state: ReconState, arguments: Arguments, dice: Dice | None) -> Outcome:
    """Roll for a battery's Artillery Response. With no dice, give only the chance."""
    battery = find_battery(state, arguments["battery"], arguments["side"])
    side, name = battery.side, battery.name
    usual = state.options["response_dice"] if arguments["pool"] is None else arguments["pool"]
    own = Pool(usual + 1, state.options["response_target"])
    against = Pool(state.options["opposing_dice"], state.options["opposing_target"])
    chance = own.chance_to_beat(against)
    steps = [
        Step("rule", f"The aircraft adds a die to the Artillery Response Dice: {usual} becomes {own.dice}."),
        Step("house", f"{own} must score more successes than {against}: a chance of {float(chance):.1%}."),
    ]
    if reason := _why_not_from_the_air(battery, arguments["on_table"]):
        return refusal(reason)
    if (reason := _why_no_aircraft(state, side) or battery.why_unknown()) or side is None:
        return Outcome(reason, (Step("rule", reason), *steps), accepted=False, chance=chance)
    if reason := _why_no_response_roll(battery):
        return refusal(reason, "house")
    if dice is None:
        return Outcome(f"{name} has a {float(chance):.1%} chance to respond.", tuple(steps), chance=chance)
    (successes, rolled), (opposed, answered) = (
        own.roll(dice, "Artillery Response"),
        against.roll(dice, "the opposition"),
    )
    success = successes > opposed
    text = f"{name} {'responds' if success else 'does not respond'} to {side}'s aircraft."
    steps += [*rolled, *answered, Step("rule", text)]
    changes = (battery.with_response(success),) if state.options["response_binds"] else ()
    if changes and not success:
        steps.append(Step("house", "It cannot be adjusted or fired this turn."))
    return Outcome(text, tuple(steps), changes, success=success, chance=chance, told={side: text})


def adjust(state: ReconState, arguments: Arguments, dice: Dice) -> Outcome:
    """Spend a Staff Order to shift a battery's aim: by a d6, and further if an aircraft is overhead."""
    battery = find_battery(state, arguments["battery"], arguments["side"])
    side, name = battery.side, battery.name
    from_the_air = side in state.flying or not state.options["adjust_without_aircraft"]
    if from_the_air and (
        reason := _why_not_from_the_air(battery, arguments["on_table"]) or _why_no_aircraft(state, side)
    ):
        return refusal(reason)
    if side is None:
        return _ask_whose(battery)
    if refused := _refusal_to_act(battery):
        return refused
    if any(aim["fired"] for aim in aims_of(state, side).values()):
        return refusal(
            f"{side}'s artillery has fired for effect. Next turn, adjust before any battery fires."
        )
    if battery.aim:
        return refusal(
            f"{name} has been adjusted this turn. Fire it for effect, or undo that first.", "house"
        )
    if not (orders := state.staff_orders(side)):
        return refusal(f"Adjusting a battery costs a Staff Order, and {no_staff_orders(side)}.")
    (face,) = dice.roll(1, 6, f"adjusting {name}")
    length, bonus = state.situation.granted_length, state.options["adjust_bonus"] if from_the_air else 0.0
    text = f"{name} may shift its fire by up to {length(face + bonus)}."
    cost = f"costs a Staff Order for each battery ({orders - 1} left)."
    if from_the_air:
        steps = [
            Step("rule", f"Adjusting from the air {cost}"),
            Step("house", f"1D+3 is read as one d6 plus {length(bonus)}."),
        ]
    else:
        steps = [
            Step("rule", f"{side} has no aircraft overhead, so it adjusts by the ordinary 1D6 inches."),
            Step("house", f"That too {cost}"),
        ]
    steps.append(Step("roll", f"The d6 shows {face}. {text}"))
    aim = {"name": name, "at": list(arguments["aim"]), "radius": face + bonus, "fired": False}
    changes = (state.set_staff_orders(side, orders - 1), battery.with_aim(aim))
    return Outcome(
        text, tuple(steps), changes, told={side: text}, details={"radius": face + bonus}, lengths_granted=True
    )


def fire_for_effect(state: ReconState, arguments: Arguments) -> Outcome:
    """Fire a battery, within its adjustment if it has one."""
    battery = find_battery(state, arguments["battery"], arguments["side"])
    side, name, length = battery.side, battery.name, state.situation.length
    if side is None:
        return _ask_whose(battery)
    if refused := _refusal_to_act(battery):
        return refused
    aim = battery.aim or {"name": name, "at": None, "radius": None, "fired": False}
    if aim["fired"]:
        return refusal(f"{name} has already fired this turn. Undo that to change it.")
    at = arguments["at"] or aim["at"]
    if aim["at"] and (shift := math.dist(at, aim["at"])) > aim["radius"] + SLACK:
        radius = state.situation.granted_length(aim["radius"])
        return refusal(f"That is {length(shift)} from the aim. Choose a point within {radius}.")
    text = f"{name} fires for effect{f' at {length(at[0])}, {length(at[1])}' if at else ''}."
    blast = state.options["blast_radius"] if arguments["radius"] is None else arguments["radius"]
    aim = aim | {"at": list(at) if at else None, "fired": True} | ({"blast": blast} if blast else {})
    steps = (Step("rule", f"{text} {side} can adjust no more fire this turn."),)
    outcome = Outcome(text, steps, (battery.with_aim(aim),), told={side: text})
    return _with_units_hit(state, side, template, outcome) if (template := template_of(aim)) else outcome


def template_of(aim: Mapping[str, Any]) -> Template | None:
    """The template of a battery that has fired at a place, if it lays one."""
    if not (aim["fired"] and aim["at"] and aim.get("blast")):
        return None
    return Template(f"{aim['name']}: fire for effect", tuple(aim["at"]), 2 * aim["blast"])


def _with_units_hit(state: ReconState, side: str, template: Template, outcome: Outcome) -> Outcome:
    """Name who is under the fire: to the referee, to the firer as far as it knows, and to their own sides.

    The names stay out of `text`, which a player can preview even while pre-measuring is off.
    """
    situation, board = state.situation, state.situation.board
    under = under_template(template, board.on_the_table)
    told = heard_under(situation, f"{outcome.text} Under it:", under, [side])
    for enemy in (other.name for other in board.sides if board.enemies(side, other.name)):
        if own := [unit.name for unit in under.units if unit.side == enemy]:
            told[enemy] = f"Artillery fire falls on {listed(own)}."
    return replace(
        outcome,
        steps=(*outcome.steps, Step("measurement", f"Under the template: {who_is_under(under)}.")),
        told=told,
        details={"under": [unit.name for unit in under.units]},
    )


def _ask_whose(battery: Battery) -> Outcome:
    return refusal(f"Say whose battery {battery.name} is: choose the side.")


def _refusal_to_act(battery: Battery) -> Outcome | None:
    if reason := battery.why_unknown():
        return refusal(reason)
    if battery.responded is False and battery.state.options["response_binds"]:
        return refusal(f"{battery.name} did not respond this turn. Call it again next turn.", "house")
    return None


def _why_no_response_roll(battery: Battery) -> str:
    if not battery.state.options["response_binds"]:
        return ""
    if battery.responded is not None:
        result = "responded" if battery.responded else "did not respond"
        return f"{battery.name} has had its response roll this turn, and {result}. Call it again next turn."
    if battery.aim and battery.aim["fired"]:
        return f"{battery.name} has already fired this turn. Call it again next turn."
    return ""


def _why_no_aircraft(state: ReconState, side: str | None) -> str:
    if side is None and state.flying:
        return "More than one aircraft is overhead. Choose the side."
    return state.why_no_aircraft(side)


def _why_not_from_the_air(battery: Battery, on_table: bool) -> str:
    board, name = battery.state.situation.board, battery.name.casefold()
    # An enemy of the same name is another thing, and may be a secret.
    namesakes = (unit for unit in board.units if unit.name.casefold() == name)
    own = (unit for unit in namesakes if not (battery.side and board.enemies(battery.side, unit.side)))
    if on_table or any(map(board.on_table, own)):
        return "An aircraft observes only for off-table batteries. Use an observer on the ground."
    return ""
