"""Words an entry for each side in the names that it knows, by drafting it again in that side's copy."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.calls import drop_settled_calls
from tabletop_ar.game.knowledge.private_names import (
    keep_aliases,
    named_for,
    public_ids,
    true_ids,
    with_ids,
)
from tabletop_ar.game.knowledge.spotting import follow_verdicts
from tabletop_ar.game.log_line import LogLine
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.facts import pair_from, pair_key
from tabletop_ar.game.state.position import Position
from tabletop_ar.rules.outcomes import EVERYONE

Redraft = Callable[[Position, Mapping[str, str]], Draft]
"""Drafts an entry again from a renamed position, given the ids that are different there."""


def let_sides_learn(draft: Draft, redraft: Redraft | None) -> None:
    """Update what each side knows from a draft, and word it for each without any private name.

    `redraft` is None for a draft whose own lines to the sides name no unit, or were worded so before.
    """
    drafted, told = draft.position, {side: list(lines) for side, lines in draft.told.items()}
    _learn(draft)
    if not (drafted.has_private_names or draft.before.has_private_names):
        return
    learnt = bool(draft.news) or told != draft.told
    hearers = draft.told.keys() | {news.side for news in draft.news}
    if sections.READ_ALOUD in draft.changes:
        hearers.add(EVERYONE[0])
    # The public's comes last, since its wording of what is read aloud must stand.
    for side in (side for side in draft.audience(EVERYONE) if side in hearers):
        start = draft.before if redraft else drafted
        if not (ids := public_ids(start, side)):
            continue
        copy = redraft(named_for(start, side), ids) if redraft else _copy_of(draft, drafted, told, side)
        if learnt:  # judging the verdicts again is most of the cost, and most moves bring no news
            _learn(copy, changed=True)
        _take_words(draft, copy, side, true_ids(start, side))
    keep_aliases(draft)


def _learn(draft: Draft, changed: bool = False) -> None:
    if draft.changes or changed:
        drop_settled_calls(draft)
        follow_verdicts(draft)


def _copy_of(draft: Draft, drafted: Position, told: Mapping[str, list[LogLine]], side: str) -> Draft:
    copy = Draft(named_for(drafted, side), draft.time, draft.length_unit, draft.number)
    copy.before = named_for(draft.before, side) if draft.before.facts else copy.before
    copy.told = {each: list(lines) for each, lines in told.items()}
    copy.keeps_spotted = draft.keeps_spotted
    return copy


def _take_words(draft: Draft, copy: Draft, side: str, ids: Mapping[str, str]) -> None:
    """Give a side the lines and news from its own copy, in place of those from the true game."""
    if side in draft.told:
        draft.told[side] = copy.told.get(side, [])
    own = [replace(news, target=ids.get(news.target, news.target)) for news in copy.news if news.side == side]
    draft.news = [news for news in draft.news if news.side != side] + own
    for key, line in copy.changes.get(sections.READ_ALOUD, {}).items():
        whose, unit = pair_from(key)
        if line and (whose == side or (side in EVERYONE and not line["private"])):
            draft.set(sections.READ_ALOUD, pair_key(whose, ids.get(unit, unit)), with_ids(line, ids))
