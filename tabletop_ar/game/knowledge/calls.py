"""The referee's calls, which overrule verdicts: making them, how long they last, and what the sides learn."""

from collections.abc import Iterable, Sequence

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.spotting import announce_lost, in_sight_of, learn
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.facts import pair_from, pair_key
from tabletop_ar.game.state.position import Position


def make_calls(draft: Draft, pairs: Sequence[tuple[str, str]], spotted: bool | None) -> None:
    """Settle whether each observer spots its target, or with None leave that to the rules again."""
    position = draft.position
    close = close_pairs(position, pairs) if spotted is not None else set()
    for pair in pairs:
        draft.set(sections.CALL, pair_key(*pair), spotted)
        draft.set(sections.CLOSE_CALL, pair_key(*pair), pair in close or None)
    targets = dict.fromkeys(target for _, target in pairs)
    affected = tuple(dict.fromkeys(each for target in targets for each in position.given_away_with(target)))
    if spotted:
        for target in targets:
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
    answered = {pair_from(key) for key in position.section(sections.CLOSE_CALL)}
    for pair in sorted(answered - close_pairs(position, answered)) if answered else ():
        draft.set(sections.CALL, pair_key(*pair), None)
        draft.set(sections.CLOSE_CALL, pair_key(*pair), None)


def close_pairs(position: Position, pairs: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """Those of these pairs of ids that are close calls by the rules alone."""
    table = position.table_without_calls
    rows = {unit.id: row for row, unit in enumerate(table.situation.board.standing)}
    return {
        (a, b) for a, b in pairs if a in rows and b in rows and table.verdicts.close_call[rows[a], rows[b]]
    }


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
