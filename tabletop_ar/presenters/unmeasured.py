"""A side's log while pre-measuring is off."""

import re
from dataclasses import replace

from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.record.history import Moment

_DISTANCE_MOVED = re.compile(r"(?<= moves) [\d.]+ (?:in|cm)\b")


class UnmeasuredTimeline(Timeline):
    """The length of a move would serve as a ruler for the map."""

    def unread(self) -> list[Moment]:
        return [replace(moment, text=_DISTANCE_MOVED.sub("", moment.text)) for moment in super().unread()]
