"""The turn's clock."""

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge import hold_observation, lapse
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.outcomes import EVERYONE


def next_phase(draft: Draft, dice: Dice) -> None:
    if draft.position.being_built:
        start_from_here(draft)
    position = draft.position
    base = position.rules.base
    following = (base.phases.index(position.phase) + 1) % len(base.phases)
    turn, phase = position.turn + (following == 0), base.phases[following]
    if following == 0:
        draft.clear("called")
        for unit in position.board.units:
            draft.start_from(unit)
        if base.observation_phase:
            lapse(draft)
    draft.set("game", "clock", {"turn": turn, "phase": phase, "running": True})
    draft.say(f"Turn {turn}: {phase}.", EVERYONE)
    for rules in position.rules.systems:
        draft.apply(rules.on_phase(draft.situation, dice))
    if phase == base.observation_phase:
        hold_observation(draft)


def start_from_here(draft: Draft) -> None:
    """Deploying is not moving. In a game that was built in the window, it was not spotting either."""
    if draft.position.being_built:
        draft.set("game", "building", None)
        draft.clear("last_seen")
        draft.clear("spotted")
    for unit in draft.position.board.units:
        draft.start_from(unit)
    built = draft.before.being_built
    draft.say("Set-up is over." if built else "Movement now counts from where every unit stands.", EVERYONE)
    for rules in draft.position.rules.systems:
        draft.apply(rules.on_start_here(draft.situation))
