"""One moment of a replay, with everything that is shown of it."""

import time
from dataclasses import dataclass
from typing import Literal

from tabletop_ar.documents.album import Album, Shot
from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.history import Moment
from tabletop_ar.game.view import View
from tabletop_ar.table.lengths import LengthUnit

Backdrop = Literal["map", "photo", "video"]

AFRESH = "Worked out afresh from the recorded positions; not a ruling given at the time."


@dataclass(frozen=True)
class Look:
    view: View
    heading: str
    text: str
    shot: Shot | None
    about_shot: str
    time: float | None
    """None for a side: the gaps on a clock would tell of moves that it did not see."""


def look_back(timeline: Timeline, album: Album, moment: Moment, backdrop: Backdrop, unit: LengthUnit) -> Look:
    history, referee = timeline.history, timeline.side is None
    view = View(history.position_at(moment.index), timeline.side, unit)
    view.spotted, view.sightings  # noqa: B018 - judged now, so that a window's thread need not
    when = [f"Turn {view.turn}", view.phase] if view.keeping_turns else []
    when += [time.strftime("%H:%M:%S", time.localtime(moment.time))] if referee else []
    when += ["later undone"] if timeline.is_undone(moment) else []
    reasons = [line for line in history.entries[moment.index].why if referee and line not in moment.text]
    text = "\n".join([moment.text, *(["As recorded: " + " ".join(reasons)] if reasons else [])])
    shot, about = _shot(timeline, album, moment.index, backdrop)
    return Look(view, " · ".join(when) or view.name, text, shot, about, moment.time if referee else None)


def _shot(timeline: Timeline, album: Album, index: int, backdrop: Backdrop) -> tuple[Shot | None, str]:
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
    taken = entries[shot.index]
    earlier = f"The photo is from earlier (turn {taken.turn}, {taken.phase}); the marks are of this event."
    return shot, earlier if shot.index < index else ""
