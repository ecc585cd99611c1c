"""A game cut into turns, or into parts if nobody touched the turn key."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.record.entries import News
from tabletop_ar.game.record.history import Moment
from tabletop_ar.game.views.fire import KnownShot
from tabletop_ar.game.views.score import Award, Score
from tabletop_ar.game.views.view import View
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose

# A part is about as long as it takes half of the units to move.
_SHORTEST_PART = 8
_MOST_PARTS = 12


@dataclass(frozen=True)
class Span:
    """The title of a turn or a part, and the entries of the record that it covers."""

    title: str
    entries: range
    """Indices into the history. They count what a side may not know, so they are never shown."""


@dataclass(frozen=True)
class Chapter:
    """What happened in one turn or part, and how the table stood at its end."""

    span: Span
    view: View
    """As the chapter ends."""
    starts: dict[str, Pose]
    """Where each unit was as it began, if the viewer knew."""
    first_sightings: list[News]
    casualties: list[Unit]
    moments: list[Moment]
    unanswered: list[str]
    """Warnings for the referee, such as an illegal move, that nobody answered."""
    shots: list[KnownShot]
    awards: list[Award]


def spans(timeline: Timeline) -> list[Span]:
    """Cut a game into turns, or into parts of about equal length if turns were not kept."""
    entries = timeline.history.entries[:]  # the game may still be going on
    last = timeline.history.position_at(len(entries) - 1)
    if last.keeping_turns:
        # From the end, so that a turn begun by mistake and undone belongs to the turn before.
        ends: dict[int, int] = {}
        turn = entries[-1].turn
        for index in reversed(range(len(entries))):
            turn = min(turn, entries[index].turn)
            ends.setdefault(turn, index)
        titled = [(f"Turn {turn}", end) for turn, end in sorted(ends.items())]
    else:
        moments, units = timeline.settled(), len(View(last, timeline.side).board.units)
        count = min(max(len(moments) // max(_SHORTEST_PART, units // 2), 1), _MOST_PARTS)
        stops = [
            *(moments[len(moments) * part // count - 1].index for part in range(1, count)),
            len(entries) - 1,
        ]
        titled = [(f"Part {n}" if count > 1 else "The game", end) for n, end in enumerate(stops, 1)]
    titled = [(title, end) for title, end in titled if end >= timeline.start and _took_part(timeline, end)]
    firsts = [timeline.start, *(end + 1 for _, end in titled)]
    return [Span(title, range(first, end + 1)) for first, (title, end) in zip(firsts, titled, strict=False)]


def chapters(timeline: Timeline, cuts: list[Span], length_unit: LengthUnit = "in") -> Iterator[Chapter]:
    """Work out each span's chapter, as the timeline's viewer knew it."""
    standing = timeline.standing()
    indices = [moment.index for moment in standing]
    sighted: set[tuple[str, str]] = set()
    before: View | None = None
    final = Score.of(timeline.history.position_at(cuts[-1].entries[-1] if cuts else 0))
    for span in cuts:
        view = timeline.view_at(span.entries[-1], length_unit)
        starts = {unit.id: unit.pose for unit in before.board.units if unit.pose} if before else {}
        if view.keeping_turns or before is None:
            starts |= view.situation.turn_start
        first_sightings = []
        for news in standing_news(timeline, span.entries):
            if news.by and (news.side, news.target) not in sighted:
                sighted.add((news.side, news.target))
                first_sightings.append(news)
        already = {unit.id for unit in before.casualties} if before else set()
        lost = [unit for unit in view.casualties if unit.id not in already]
        first, stop = (bisect_right(indices, index) for index in (span.entries[0] - 1, span.entries[-1]))
        moments = standing[first:stop]
        unanswered = _unanswered(timeline, view, moments, lost)
        shots = list(view.shots[len(before.shots) if before else 0 :])
        # Objectives are scored by the entry that begins the next turn.
        awards = [each for each in final.awards if each.turn == view.turn] if view.keeping_turns else []
        if not view.keeping_turns and span is cuts[-1]:
            awards = list(final.awards)
        yield Chapter(span, view, starts, first_sightings, lost, moments, unanswered, shots, awards)
        before = view


def _unanswered(timeline: Timeline, end: View, moments: list[Moment], lost: list[Unit]) -> list[str]:
    """The notices for the report that stand as a chapter ends, or stood as their unit was lost."""
    history, lost_ids = timeline.history, {unit.id for unit in lost}
    notices = end.rules.notices(end.situation)
    for moment in moments:
        changed = history.entries[moment.index].changes.get("casualty", ())
        if fallen := lost_ids.intersection(timeline.public_ids.get(key, key) for key in changed):
            before = timeline.view_at(moment.index - 1, end.length_unit)
            notices += (notice for notice in before.rules.notices(before.situation) if notice.unit in fallen)
    return list(dict.fromkeys(notice.text for notice in notices if notice.reported))


def _took_part(timeline: Timeline, index: int) -> bool:
    """Whether the viewer's side existed at an entry. It may have been added or renamed later."""
    return timeline.side in (None, *(side.name for side in timeline.history.position_at(index).board.sides))


def standing_news(timeline: Timeline, indices: range) -> Iterator[News]:
    """The sightings gained and lost in these entries, without those that were undone."""
    history, ids = timeline.history, timeline.public_ids
    for entry in history.entries[max(indices.start, timeline.start) : indices.stop]:
        if entry.news and entry.number not in history.undone:
            retracted = entry.kind == "redo" and history.action_behind(entry) in history.undone
            yield from (
                replace(news, target=ids.get(news.target, news.target))
                for news in history.news_of(entry)
                if timeline.side in (None, news.side) and not retracted
            )
