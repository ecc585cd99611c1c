"""Tells a piece's own tag from spare copies of it, such as the rest of the printed sheet."""

import math
from collections.abc import Collection, Mapping, Sequence

from tabletop_ar.table.board import is_off_table
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.tracking.reports import CameraReport, LastPlace, PieceObservation

SAME_COPY = 1.0
"""Readings of one tag within this many inches are of one copy of it."""
# A spare on the table is believed only once the piece's place has lain bare this long, with no hand near.
_BARE_SECONDS = 5.0
# A spare is forgotten once the piece has been in sight without it for this long.
_FORGET_SECONDS = 30.0
# Another camera may be this far behind, and still report a piece at the place that it has left.
_LAG_SECONDS = 1.0


class CopyChooser:
    """Chooses among the places where one piece's tag is seen, and remembers where its spares lie."""

    def __init__(self) -> None:
        self._spares: dict[Point, float] = {}
        """When each was last seen."""

    def choose(
        self,
        seen: Sequence[PieceObservation],
        place: Point | None,
        table: Point,
        reports: Mapping[str, CameraReport],
        left_alone: float,
    ) -> list[PieceObservation]:
        """The readings of the piece's own tag, at most one from each camera; none if that is not in sight.

        `place` is where it was last measured; `left_alone`, the seconds since it or a hand was seen there.
        """
        if len(seen) == 1 and not self._spares and place and math.dist(seen[0].pose.at, place) <= SAME_COPY:
            return list(seen)  # by far the commonest case
        on_table = [each for each in seen if not is_off_table(table, each.pose.at, each.error)]
        if place and (own := near(on_table or seen, place)):
            self._note_spares(seen, own, reports)
            return own
        last_places = {report.last_places.get(seen[0].piece) for report in reports.values()}
        if on_table:
            bare = "bare" in last_places and "covered" not in last_places and left_alone >= _BARE_SECONDS
            likely = [each for each in on_table if bare or not self._is_spare(each)]
        elif place is None or is_off_table(table, place) or self._was_carried_off(seen, last_places, table):
            likely = [each for each in seen if not self._is_spare(each)]
        else:
            likely = []
        if not likely or any(math.dist(likely[0].pose.at, each.pose.at) > SAME_COPY for each in likely):
            return []
        own = near(likely, likely[0].pose.at)
        self._note_spares(seen, own, reports)
        return own

    def _was_carried_off(
        self, seen: Sequence[PieceObservation], last_places: Collection[LastPlace | None], table: Point
    ) -> bool:
        """Whether a copy beside the table can be the piece: it was seen to go, and no spare has moved."""
        lifted = "covered" not in last_places and ("bare" in last_places or "uncovered" in last_places)
        return lifted and all(near(seen, spare) for spare in self._spares if is_off_table(table, spare))

    def _is_spare(self, seen: PieceObservation) -> bool:
        return any(math.dist(seen.pose.at, spare) <= SAME_COPY for spare in self._spares)

    def _note_spares(
        self,
        seen: Sequence[PieceObservation],
        own: Sequence[PieceObservation],
        reports: Mapping[str, CameraReport],
    ) -> None:
        cameras, now = {each.camera for each in own}, max(reports[each.camera].time for each in own)
        others = [each for each in seen if math.dist(each.pose.at, own[0].pose.at) > SAME_COPY]
        spares = [each.pose.at for each in others if each.camera in cameras or each.time + _LAG_SECONDS < now]
        # Spares in sight take the place of those remembered, since a sheet may be shifted.
        self._spares = dict.fromkeys(spares, now) or {
            spare: time
            for spare, time in self._spares.items()
            if now - time < _FORGET_SECONDS and math.dist(spare, own[0].pose.at) > SAME_COPY
        }


def near(seen: Sequence[PieceObservation], place: Point) -> list[PieceObservation]:
    """Each camera's reading nearest to a place, if it is near enough to be of a tag that lies there."""
    nearest: dict[str, PieceObservation] = {}
    for each in sorted(seen, key=lambda each: math.dist(each.pose.at, place)):
        if math.dist(each.pose.at, place) <= SAME_COPY:
            nearest.setdefault(each.camera, each)
    return list(nearest.values())
