"""What each side learns: whom it has spotted, whom it has lost, and where it saw them last."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.detachments import name_for_enemies
from tabletop_ar.game.record.entries import News
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.facts import pair_from, pair_key
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.state.stored import pose_data
from tabletop_ar.game.wording.models import kind_of
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Indices


def in_sight_of(position: Position, side: str, known: Collection[str]) -> dict[str, tuple[Indices, int]]:
    """The enemies that a side sees by the present verdicts, given those that it has spotted already.

    Each comes with the rows of its observers in the table of verdicts, and its own column.
    """
    table, friends = position.verdict_table, position.board.friends(side)
    units = table.situation.board.standing
    own = np.array([unit.side in friends for unit in units], bool)
    stale = np.array([unit.stale for unit in units], bool)
    secret = np.array([unit.hidden and position.shown_as(unit.id) not in known for unit in units], bool)
    waiting = np.array([unit.hidden and position.is_unannounced(unit) for unit in units], bool)
    # An ambush cannot be unsprung, so a doubtful verdict does not give one away until the referee settles it.
    withheld = (table.verdicts.close_call | stale[:, None] | waiting) & secret
    sees = table.ruled & table.verdicts.in_sight & own[:, None] & ~own & ~withheld
    return {
        key: (sees[:, column].nonzero()[0], column)
        for column in np.flatnonzero(sees.any(axis=0)).tolist()
        for key in position.given_away_with(units[column].id)
    }


def follow_verdicts(draft: Draft) -> None:
    """Let the sides learn from a change, unless the rules keep that for another phase."""
    position = draft.position
    if not position.spots_by_phase:
        learn(draft)
    elif position.phase == position.rules.base.observation_phase:
        learn(draft, keep=draft.keeps_spotted)


def learn(draft: Draft, *, keep: bool = False, only: Collection[str] | None = None) -> None:
    """Bring the sides' knowledge up to the verdicts. `keep` lets them gain sight but not lose it."""
    position = draft.position
    for side in (side.name for side in position.board.sides):
        known = position.spotted_by(side)
        sighted = in_sight_of(position, side, known)
        now = set(sighted) | (known & position.board.by_id.keys() if keep else set())
        if only is not None:
            now = (now & set(only)) | (known - set(only))
        for unit in position.board.units if now != known else ():
            if unit.id in now and unit.id not in known:
                announce(draft, _gain(draft, position, side, unit, *sighted[unit.id]))
            elif unit.id in known and unit.id not in now:
                _lose(draft, side, unit.id)
                announce(draft, _loss(draft, side, unit.id, draft.before.pieces.get(unit.id, unit).name))
        draft.set(sections.SPOTTED, side, sorted(now) or None)
    _reveal_spotted_models(draft)


def hold_observation(draft: Draft) -> None:
    """Fix who is spotted this turn, and announce how that differs from last turn."""
    position = draft.position
    for side in (side.name for side in position.board.sides):
        known, last_turn = position.spotted_by(side), position.get(sections.SPOTTED_LAST_TURN, side) or ()
        sighted = in_sight_of(position, side, known)
        for unit in position.board.units:
            if unit.id in sighted:
                news = _gain(draft, position, side, unit, *sighted[unit.id])
                if unit.id not in last_turn:
                    announce(draft, news)
            elif unit.id in known:
                _lose(draft, side, unit.id)
        for key in last_turn:
            announce_lost(draft, side, key)
        draft.set(sections.SPOTTED, side, sorted(sighted) or None)
    _reveal_spotted_models(draft)


def end_turn(draft: Draft) -> None:
    """Clear this turn's sightings, leaving a last-seen marker for each unit that was spotted."""
    draft.clear(sections.SPOTTED_LAST_TURN)
    for side, spotted in draft.position.section(sections.SPOTTED).items():
        for unit in spotted:
            _lose(draft, side, unit)
        draft.set(sections.SPOTTED_LAST_TURN, side, spotted)
        draft.set(sections.SPOTTED, side, None)


def confirm_sightings(draft: Draft, mover: str) -> None:
    """Make a moved unit's sightings final, so that a later "no" loses sight instead of undoing them."""
    if not draft.position.has_observed:
        for key, sighting in draft.position.section(sections.NEW_SIGHTING).items():
            if mover in (sighting["by"], pair_from(key)[1]):
                draft.set(sections.NEW_SIGHTING, key, None)


def keep_unannounced(draft: Draft, unit: Unit) -> None:
    """Keep a unit that was hidden while setting up from the enemy until the first observation phase."""
    position = draft.position
    if position.rules.base.observation_phase and position.turn == 1 and not position.has_observed:
        if not position.keeping_turns:
            draft.set(sections.UNANNOUNCED, unit.id, True)
        for side, spotted in position.section(sections.SPOTTED).items():
            draft.set(sections.SPOTTED, side, [key for key in spotted if key != unit.id] or None)
            draft.set(sections.NEW_SIGHTING, pair_key(side, unit.id), None)


def keep_ambushes_unannounced(draft: Draft) -> None:
    """Keep back the hidden units and Blinds that the enemy would otherwise spot as play begins."""
    position, units = draft.position, draft.position.board.by_id
    for side in position.board.sides:
        for key in in_sight_of(position, side.name, units):
            for each in (key, *units[key].holds) if units[key].hidden or units[key].is_blind else ():
                if each in units:
                    keep_unannounced(draft, units[each])


def was_ever_spotted(position: Position, unit: Unit) -> bool:
    """Whether any side has the unit spotted, or has a last-seen marker for it."""
    return any(
        unit.id in position.spotted_by(side.name)
        or position.get(sections.LAST_SEEN, pair_key(side.name, unit.id))
        for side in position.board.sides
    )


def reveal(draft: Draft, unit: Unit) -> None:
    """Make a hidden unit an open one, and take it out of its Blind."""
    for blind in draft.position.board.units:
        if unit.id in blind.holds:
            draft.put(replace(blind, holds=tuple(key for key in blind.holds if key != unit.id)))
    draft.put(shown := replace(unit, hidden=False))
    draft.say(f"{unit.name} is no longer hidden.", draft.sides_watching(shown))


def announce(draft: Draft, news: News) -> None:
    """Put a gained or lost sighting in the entry and, in an observation phase, in the list to read aloud."""
    draft.news.append(news)
    if draft.position.spots_by_phase:
        key = pair_key(news.side, news.target)
        line = sections.Announcement(text=news.text, private=news.private)
        if news.kind:
            line["news"] = news.stored()
        draft.set(sections.READ_ALOUD, key, line)


def announce_lost(draft: Draft, side: str, target: str) -> None:
    """Tell a side that it has lost a unit, if it has a marker for it and does not know it to be destroyed."""
    # Named from its marker: since then it may have been destroyed or renamed without the side's knowing.
    marker = draft.get(sections.LAST_SEEN, pair_key(side, target))
    fallen = draft.get(sections.CASUALTY, target)
    if marker and not (fallen and side in fallen["known_to"]):
        announce(draft, _loss(draft, side, target, marker["name"]))


def _gain(draft: Draft, position: Position, side: str, target: Unit, rows: Indices, column: int) -> News:
    table, key = position.verdict_table, pair_key(side, target.id)
    if position.pre_measuring:  # otherwise even the order of the observers would measure
        rows = rows[np.argsort(table.verdicts.range[rows, column], kind="stable")]
    observers = [table.situation.board.standing[row] for row in rows]
    named = [unit for unit in observers if not unit.hidden] or observers
    if not draft.get(sections.NEW_SIGHTING, key):
        marker, by = draft.get(sections.LAST_SEEN, key), position.shown_as(named[0].id)
        draft.set(sections.NEW_SIGHTING, key, sections.NewSighting(since=draft.number, by=by, marker=marker))
    draft.set(sections.LAST_SEEN, key, None)
    news = News(side, target.id, target.name, tuple(unit.name for unit in named), named[0].hidden)
    detachment, board = name_for_enemies(position, target), position.board
    if not (detachment or target.known_as) or target.pose is None:
        return news
    groups = dict.fromkeys(own.name if (own := board.formations.of(unit.id)) else unit.name for unit in named)
    near = board.landmarks.words_for(target.pose.at)
    return replace(news, detachment=detachment, kind=kind_of(target), near=near, by_detachments=tuple(groups))


def _loss(draft: Draft, side: str, target: str, name: str) -> News:
    marker = draft.get(sections.LAST_SEEN, pair_key(side, target))
    detachment = marker.get("detachment", "") if marker else ""
    return News(side, target, name, detachment=detachment, kind="model" if detachment else "")


def _lose(draft: Draft, side: str, target: str) -> None:
    draft.set(sections.NEW_SIGHTING, pair_key(side, target), None)
    # From before this entry: the move that took it out of sight is just what the side does not know.
    before = draft.before
    if (unit := before.board.by_id.get(target)) and unit.pose and not before.board.off_table(unit):
        marker = sections.StoredMarker(
            name=unit.name, side=unit.side, type=unit.type, turn=before.turn, pose=pose_data(unit.pose)
        )
        if detachment := name_for_enemies(before, unit):
            marker["detachment"] = detachment
        draft.set(sections.LAST_SEEN, pair_key(side, target), marker)


def _reveal_spotted_models(draft: Draft) -> None:
    position = draft.position
    for unit in position.board.units:
        if unit.hidden and unit.state == "seen" and unit.id in position.spotted_by_anyone:
            reveal(draft, unit)
