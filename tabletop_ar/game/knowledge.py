"""What each side learns: whom it has spotted, whom it has lost, and where it saw them last."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.record.entries import News
from tabletop_ar.game.state.facts import pair_key
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.state.stored import pose_data
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags


def follows_verdicts(position: Position) -> bool:
    """With turns in use, a side learns only in its rules' observation phase."""
    fixed_in = position.rules.base.observation_phase
    return fixed_in is None or not position.keeping_turns or position.phase == fixed_in


def in_sight_of(position: Position, side: str) -> dict[str, Flags]:
    """The enemies in a side's sight by the present verdicts, each with which standing units observe it."""
    units, table = position.board.standing, position.table
    friends, spotted = position.board.friends(side), position.spotted_by(side)
    own = np.array([unit.side in friends for unit in units], bool)
    hidden = np.array([unit.hidden for unit in units], bool)
    stale = np.array([unit.stale for unit in units], bool)
    known = np.array([unit.id in spotted for unit in units], bool)
    # An ambush cannot be unsprung, so a doubtful verdict does not give one away until the referee settles it.
    doubtful = (table.verdicts.close_call | stale[:, None]) & hidden & ~known
    sees = table.ruled & table.verdicts.in_sight & own[:, None] & ~own & ~doubtful
    return {units[target].id: sees[:, target] for target in np.flatnonzero(sees.any(axis=0)).tolist()}


def learn(draft: Draft, *, keep: bool = False, only: Collection[str] | None = None) -> None:
    """Bring the sides' knowledge up to the verdicts. `keep` lets them gain sight but not lose it."""
    position = draft.position
    for side in (side.name for side in position.board.sides):
        sighted, known = in_sight_of(position, side), position.spotted_by(side)
        now = set(sighted) | (known & position.board.by_id.keys() if keep else set())
        if only is not None:
            now = (now & set(only)) | (known - set(only))
        for unit in position.board.units if now != known else ():
            if unit.id in now and unit.id not in known:
                draft.set("last_seen", pair_key(side, unit.id), None)
                _announce(draft, _sighted(position, side, unit, sighted[unit.id]))
            elif unit.id in known and unit.id not in now:
                _leave_marker(draft, side, unit.id)
                _announce(draft, News(side, unit.id, draft.before.pieces.get(unit.id, unit).name))
        draft.set("spotted", side, sorted(now) or None)
    _open_what_stands_spotted(draft)


def hold_observation(draft: Draft) -> None:
    """Fix who is spotted this turn, and announce how that differs from last turn."""
    position = draft.position
    for side in (side.name for side in position.board.sides):
        sighted, last_turn = in_sight_of(position, side), position.section("spotted_before").get(side, ())
        for unit in position.board.units:
            if unit.id in sighted:
                draft.set("last_seen", pair_key(side, unit.id), None)
            elif unit.id in position.spotted_by(side):
                _leave_marker(draft, side, unit.id)
            if unit.id in sighted and unit.id not in last_turn:
                _announce(draft, _sighted(position, side, unit, sighted[unit.id]))
        for key in last_turn:
            # From its marker: since then it may have been destroyed or renamed without the side's knowing.
            marker, fallen = draft.get("last_seen", pair_key(side, key)), draft.get("casualty", key)
            if marker and not (fallen and side in fallen["known_to"]):
                _announce(draft, News(side, key, marker["name"]))
        draft.set("spotted", side, sorted(sighted) or None)
    _open_what_stands_spotted(draft)


def lapse(draft: Draft) -> None:
    """Spotting lasts a turn; a last-seen marker stays."""
    draft.clear("spotted_before")
    draft.clear("read_aloud")
    for side, spotted in draft.position.section("spotted").items():
        for unit in spotted:
            _leave_marker(draft, side, unit)
        draft.set("spotted_before", side, spotted)
        draft.set("spotted", side, None)


def was_ever_spotted(position: Position, unit: Unit) -> bool:
    return any(
        unit.id in position.spotted_by(side.name)
        or pair_key(side.name, unit.id) in position.section("last_seen")
        for side in position.board.sides
    )


def bring_into_the_open(draft: Draft, unit: Unit) -> None:
    for blind in draft.position.board.units:
        if unit.id in blind.holds:
            draft.put(replace(blind, holds=tuple(key for key in blind.holds if key != unit.id)))
    draft.put(shown := replace(unit, hidden=False))
    draft.say(f"{unit.name} is no longer hidden.", draft.sides_watching(shown))


def _open_what_stands_spotted(draft: Draft) -> None:
    position = draft.position
    for unit in position.board.units:
        if unit.hidden and unit.state == "seen" and unit.id in position.spotted_by_anyone:
            bring_into_the_open(draft, unit)


def _leave_marker(draft: Draft, side: str, key: str) -> None:
    # From before this entry: the move that took it out of sight is just what the side does not know.
    unit = draft.before.board.by_id.get(key)
    if unit and unit.pose:
        marker = {"name": unit.name, "side": unit.side, "type": unit.type, "turn": draft.before.turn}
        draft.set("last_seen", pair_key(side, key), marker | {"pose": pose_data(unit.pose)})


def _sighted(position: Position, side: str, target: Unit, observing: Flags) -> News:
    units, rows = position.board.standing, np.flatnonzero(observing)
    column = next(index for index, unit in enumerate(units) if unit.id == target.id)
    nearest_first = rows[np.argsort(position.table.verdicts.range[rows, column], kind="stable")]
    observers = [units[row] for row in nearest_first]
    named = [unit for unit in observers if not unit.hidden] or observers
    return News(side, target.id, target.name, tuple(unit.name for unit in named), named[0].hidden)


def _announce(draft: Draft, news: News) -> None:
    draft.news.append(news)
    position = draft.position
    if position.keeping_turns and position.rules.base.observation_phase:
        item = {"text": news.text, "private": news.private}
        draft.set("read_aloud", pair_key(news.side, news.target), item)
