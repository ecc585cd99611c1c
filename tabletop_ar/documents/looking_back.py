"""One moment of a replay, with everything that is shown of it."""

import math
import time
from dataclasses import dataclass
from typing import Literal

from tabletop_ar.documents.album import Album, RecordedPicture
from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.views.view import View
from tabletop_ar.overlay.marks.guides import SHORTEST_MOVE
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pose import Pose

Backdrop = Literal["map", "photo", "video"]

AFRESH = "Worked out afresh from the recorded positions; not a ruling given at the time."


@dataclass(frozen=True)
class ReplayMoment:
    """The view, words and picture of one row of a replay."""

    view: View
    moved_from: tuple[tuple[str, Pose], ...]
    heading: str
    text: str
    shot: RecordedPicture | None
    about_shot: str
    time: float | None
    """None for a side: the gaps on a clock would tell of moves that it did not see."""


def look_back(
    timeline: Timeline, album: Album, row: int, backdrop: Backdrop, unit: LengthUnit
) -> ReplayMoment:
    """Gather what is shown for one row of a timeline."""
    history, referee, moment = timeline.history, timeline.side is None, timeline.moments[row]
    view = timeline.view_at(moment.index, unit)
    view.spotted, view.sightings  # noqa: B018 - judged now, so that a window's thread need not
    when = [view.clock_words] if view.keeping_turns else []
    when += [time.strftime("%H:%M:%S", time.localtime(moment.time))] if referee else []
    when += ["later undone"] if timeline.is_undone(moment) else []
    reasons = [line for line in history.entries[moment.index].why if referee and line not in moment.text]
    text = "\n".join([moment.text, *(["As recorded: " + " ".join(reasons)] if reasons else [])])
    shot, about = _backdrop_picture(timeline, album, view, moment.index, backdrop)
    before = timeline.view_at(timeline.moments[max(row - 1, 0)].index)
    return ReplayMoment(
        view,
        moves_between(before, view),
        " · ".join(when) or view.name,
        text,
        shot,
        about,
        moment.time if referee else None,
    )


def moves_between(before: View, after: View) -> tuple[tuple[str, Pose], ...]:
    """The units that both views know and that have moved, each with its earlier place."""
    now = {unit.id: unit.pose.at for unit in after.board.units if unit.pose}
    return tuple(
        (unit.id, unit.pose)
        for unit in before.board.units
        if unit.pose and math.dist(unit.pose.at, now.get(unit.id, unit.pose.at)) >= SHORTEST_MOVE
    )


def _backdrop_picture(
    timeline: Timeline, album: Album, view: View, index: int, backdrop: Backdrop
) -> tuple[RecordedPicture | None, str]:
    if backdrop == "map":
        return None, ""
    if backdrop == "video":
        shot = album.video_at(index)
        return shot, "" if shot else "No video was being recorded then, so this is the map."
    # A photo is taken once the hands have gone, which is after the move that it shows.
    entries, until = timeline.history.entries, index
    while until + 1 < len(entries) and not entries[until + 1].text:
        until += 1
    if (shot := album.photo_before(until)) is None:
        return None, "No photo had been taken yet, so this is the map."
    then = View(timeline.history.position_at(shot.index))
    if not moves_between(then, view) and len(then.casualties) == len(view.casualties):
        return shot, ""
    when = f" (turn {then.turn}, {then.phase})" if view.keeping_turns else ""
    return shot, f"The photo is from earlier{when}, and pieces have moved since."
