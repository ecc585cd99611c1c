"""The turn's clock."""

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge import hold_observation, lapse
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.outcomes import Outcome


def next_phase(draft: Draft, dice: Dice) -> None:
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
    draft.say(f"Turn {turn}: {phase}.", "*")
    for rules in position.rules.systems:
        draft.apply(rules.on_phase(draft.situation, dice))
    if phase == base.observation_phase:
        hold_observation(draft)


def start_from_here(draft: Draft) -> None:
    """Deploying is not moving: the rules look again at each unit, as if it had always stood there."""
    for unit in draft.position.board.units:
        draft.start_from(unit)
    for key in draft.position.section("start"):
        for rules in draft.position.rules.systems:
            if unit_now := draft.position.board.by_id.get(key):
                changes = rules.on_move(draft.situation, unit_now, None).changes
                draft.apply(Outcome(changes=changes))
    draft.say("Movement now counts from where every unit stands.", "*")
