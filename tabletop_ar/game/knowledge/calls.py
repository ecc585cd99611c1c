"""The referee's calls, which overrule verdicts: making them, how long they last, and what the sides learn."""

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.spotting import announce_lost, in_sight_of, learn
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.facts import pair_from, pair_key
from tabletop_ar.game.state.position import Position


def make_call(draft: Draft, observer: str, target: str, spotted: bool | None) -> None:
    """Settle whether one unit spots another, or with None leave it to the rules again."""
    key, position = pair_key(observer, target), draft.position
    draft.set(sections.CALL, key, spotted)
    draft.set(sections.CLOSE_CALL, key, (spotted is not None and _is_close(position, key)) or None)
    affected = position.given_away_with(target)
    if spotted:
        draft.set(sections.UNANNOUNCED, target, None)
    elif spotted is not None:
        for side in position.board.sides:
            for each in affected:
                _withdraw_if_unseen(draft, side.name, each)
    if position.has_observed:
        learn(draft, only=affected)


def drop_settled_calls(draft: Draft) -> None:
    """Lift each answer to a close call that is close no longer, as when a longer limit has come to apply."""
    position = draft.position
    for key in position.section(sections.CLOSE_CALL):
        if not _is_close(position, key):
            draft.set(sections.CALL, key, None)
            draft.set(sections.CLOSE_CALL, key, None)


def _is_close(position: Position, pair: str) -> bool:
    table = position.table_without_calls
    rows = {unit.id: row for row, unit in enumerate(table.situation.board.standing)}
    observer, target = pair_from(pair)
    return (
        observer in rows and target in rows and bool(table.verdicts.close_call[rows[observer], rows[target]])
    )


def _withdraw_if_unseen(draft: Draft, side: str, target: str) -> None:
    """Take back a new sighting that no verdict supports any longer, as if it had never been made."""
    position, key = draft.position, pair_key(side, target)
    sighting, others = position.get(sections.NEW_SIGHTING, key), position.spotted_by(side) - {target}
    if sighting is None or target in in_sight_of(position, side, others):
        return
    since, marker = sighting["since"], sighting["marker"]
    draft.set(sections.SPOTTED, side, sorted(others) or None)
    draft.set(sections.LAST_SEEN, key, marker)
    draft.set(sections.READ_ALOUD, key, None)
    draft.set(sections.NEW_SIGHTING, key, None)
    draft.set(
        sections.WITHDRAWN,
        pair_key(str(since), key),
        sections.Withdrawal(side=side, target=target, since=since, until=draft.number, marker=marker),
    )
    draft.told.setdefault(side, [])  # its map changes, but its log must keep no trace
    if target in (position.get(sections.SPOTTED_LAST_TURN, side) or ()):
        announce_lost(draft, side, target)
