"""Starting play, and advancing the phase and the turn."""

from collections.abc import Sequence

from tabletop_ar.game.actions.victory import end_game, score_objectives
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.calls import drop_settled_calls
from tabletop_ar.game.knowledge.spotting import (
    end_turn,
    hold_observation,
    keep_ambushes_unannounced,
    keep_unannounced,
)
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.position import Position
from tabletop_ar.rules.dice import Dice
from tabletop_ar.rules.outcomes import EVERYONE
from tabletop_ar.table.pieces import Unit, placed_by_hand

_MOST_NAMED = 4


def left_unanswered(draft: Draft) -> str:
    """What would lapse if the phase ended now, such as a close combat not fought; empty if nothing."""
    texts = [notice.text for notice in draft.position.rules.notices(draft.situation) if notice.lapses]
    more = len(texts) - _MOST_NAMED
    return " ".join(texts[:_MOST_NAMED]) + (f" And {more} more." if more > 0 else "")


def sides_ready(position: Position) -> frozenset[str]:
    """The sides that have said that they have finished this phase."""
    now = position.get(*sections.CLOCK)
    return frozenset(side for side, clock in position.section(sections.READY).items() if clock == now)


def say_ready(draft: Draft, side: str, ready: bool) -> None:
    """Note whether a side has finished this phase. Its enemies are not told."""
    draft.set(sections.READY, side, draft.get(*sections.CLOCK) if ready else None)
    draft.say(f"{side} is {'' if ready else 'not '}ready.", [side])


def next_phase(draft: Draft, dice: Dice) -> None:
    """Begin the next phase, and after the last one the next turn. At the turn limit the game ends."""
    if draft.position.being_built:
        start_from_here(draft)
    position = draft.position
    base = position.rules.base
    following = (base.phases.index(position.phase) + 1) % len(base.phases)
    turn, phase = position.turn + (following == 0), base.phases[following]
    if following == 0:
        if (limit := position.scenario.turns) and position.turn >= limit:
            end_game(draft)
            return
        score_objectives(draft, final=False)
        for section in sections.SECTIONS:
            if section.one_turn:
                draft.clear(section)
        for unit in position.board.units:
            draft.start_from(unit)
        if base.observation_phase:
            end_turn(draft)
    draft.clear(sections.UNANNOUNCED)  # from here on, everything waits for the observation phase
    draft.set(*sections.CLOCK, sections.Clock(turn=turn, phase=phase, running=True))
    draft.say(f"Turn {turn}: {phase}.", EVERYONE)
    if following == 0:
        bring_on(draft, [unit for unit in position.reserves.values() if unit.arrives == turn])
    for rules in position.rules.systems:
        draft.apply(rules.on_phase(draft.situation, dice))
    if phase == base.observation_phase:
        drop_settled_calls(draft)
        hold_observation(draft)


def bring_on(draft: Draft, units: Sequence[Unit]) -> None:
    """Tell of reserves that have just come into play. Their moves count from where they stand."""
    for unit in (draft.position.board.by_id[each.id] for each in units):
        if unit.state == "held":  # its model is still in its box, which is no cause for alarm
            unit = placed_by_hand(unit, unit.pose)
            draft.place(unit)
        draft.start_from(unit)
        watching = draft.sides_watching(unit) if draft.position.board.on_table(unit) else [unit.side]
        draft.say(f"{unit.name} arrives.", watching)


def start_from_here(draft: Draft) -> None:
    """Count movement from where every unit stands. This also ends set-up, and forgets its sightings."""
    built = draft.position.being_built
    if built:
        draft.set(*sections.BUILDING, None)
        for section in (sections.LAST_SEEN, sections.SPOTTED, sections.NEW_SIGHTING):
            draft.clear(section)
    for unit in draft.position.board.units:
        draft.start_from(unit)
        if built and (unit.hidden or unit.is_blind):
            keep_unannounced(draft, unit)
    keep_ambushes_unannounced(draft)
    draft.say("Set-up is over." if built else "Movement now counts from where every unit stands.", EVERYONE)
    for rules in draft.position.rules.systems:
        draft.apply(rules.on_start_here(draft.situation))
