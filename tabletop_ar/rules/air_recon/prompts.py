"""The notices and map shapes of aerial reconnaissance."""

from collections.abc import Iterator

from tabletop_ar.rules.air_recon.artillery import template_of
from tabletop_ar.rules.air_recon.batteries import aims_of
from tabletop_ar.rules.air_recon.declarations import NAME, SPECIAL_AIR_MISSION
from tabletop_ar.rules.air_recon.spotting import offered_to
from tabletop_ar.rules.air_recon.state import ReconState, mission_dice
from tabletop_ar.rules.contract import ASK_FIRST
from tabletop_ar.rules.outcomes import Choice, Notice
from tabletop_ar.rules.plurals import counted
from tabletop_ar.table.figures import Caption, Figure, Line, Ring

_LONGEST_D6 = 6.0
_MOST_BUTTONS = 4
"""More do not fit in a notice; the rest are reached through the action itself."""


def notices(state: ReconState) -> Iterator[Notice]:
    """Spotted Blinds that must deploy, free attempts on offer, and each side's aircraft."""
    situation, board = state.situation, state.situation.board
    asks = state.options[ASK_FIRST.name]
    for blind in board.units:
        if limit := state.this_turn("limit", blind.id):
            furthest = situation.granted_length(limit["inches"])
            text = f"{blind.name} is spotted. Move it up to {furthest}; it then deploys."
            deploy = (Choice("Deploy here", "deploy", {"blind": blind.id}),)
            yield Notice(text, blind.id, deploy, warning=False, lapses=asks and situation.in_last_phase)
        for side in offered_to(state, blind):
            choices = (
                Choice("Try to spot it", "air-spot", {"blind": blind.id, "moving": "true", "side": side}),
                Choice("Let it go", "air-pass", {"blind": blind.id}),
            )
            text = f"{blind.name} is moving: {side}'s aircraft has a free attempt to spot it."
            yield Notice(text, blind.id, choices, warning=False, lapses=asks)
    for side in state.sides:
        if situation.side is None or not board.enemies(situation.side, side):
            yield from _aircraft_notices(state, side)


def figures(state: ReconState) -> Iterator[Figure]:
    """Rings for the moves of spotted Blinds, and for each battery's aim."""
    situation, length = state.situation, state.situation.granted_length
    for blind in situation.board.units:
        if limit := state.this_turn("limit", blind.id):
            yield Ring(
                tuple(limit["from"]), limit["inches"], "allowed", f"Deploy within {length(limit['inches'])}"
            )
        elif blind.pose and offered_to(state, blind):
            start = tuple(state.this_phase("move", blind.id)["from"])
            yield Ring(start, _LONGEST_D6, "guide", f"If spotted: D6, at most {length(_LONGEST_D6)}")
            yield Line((start, blind.pose.at))
    prefix = f"{NAME}.stopped."
    for key in situation.memory:
        if key.startswith(prefix) and (stop := state.this_phase("stopped", key.removeprefix(prefix))):
            yield Ring(
                tuple(stop["from"]), stop["inches"], "allowed", f"{stop['name']}: {length(stop['inches'])}"
            )
    for aim in (aim for side in state.sides for aim in aims_of(state, side).values() if aim["at"]):
        if aim["fired"] and not template_of(aim):
            yield Caption(tuple(aim["at"]), f"{aim['name']}: fire for effect", "target")
        elif not aim["fired"]:
            yield Ring(
                tuple(aim["at"]), aim["radius"], "target", f"{aim['name']}: up to {length(aim['radius'])}"
            )


def _aircraft_notices(state: ReconState, side: str) -> Iterator[Notice]:
    board, orders, dice = state.situation.board, state.staff_orders(side), state.missions(side)
    left = counted(orders, "Staff Order")
    if side in state.flying:
        free = state.free_attempts(side)
        blinds = [
            unit
            for unit in board.units
            if unit.is_blind and unit.pose and not unit.hidden and board.enemies(side, unit.side)
        ]
        offers = tuple(
            Choice(f"Spot {blind.name}", "air-spot", {"blind": blind.id, "side": side})
            for blind in blinds[: _MOST_BUTTONS if free or orders else 0]
        )
        text = f"{side}'s aircraft is overhead, with {counted(free, 'free attempt')} and {left}."
        yield Notice(text, choices=offers, warning=False)
    elif state.recall("due", side):
        yield Notice(f"{side}'s aircraft arrives in the next {state.arrival_phase} phase.", warning=False)
    elif (orders or dice) and state.situation.phase == state.arrival_phase:
        by_order = Choice("Use a Staff Order", "air-assign", {"side": side})
        by_die = Choice("Special Air Mission", "air-assign", {"side": side, "using": SPECIAL_AIR_MISSION})
        choices = tuple(choice for choice, held in ((by_order, orders), (by_die, dice)) if held)
        text = f"{side} has {left}{f' and {mission_dice(dice)}' * bool(dice)}, and may send a recon aircraft."
        yield Notice(text, choices=choices, warning=False)
