"""The one place that decides where a piece is, and whether it is seen, held, stale or being put back."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from tabletop_ar.live.fusion.copies import near
from tabletop_ar.live.fusion.mistaken_looks import mistaken_looks
from tabletop_ar.live.fusion.track import MOVED_INCHES, Track
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import Piece
from tabletop_ar.table.pose import Point, turn_between
from tabletop_ar.vision.locate import is_hill
from tabletop_ar.vision.tracking.reports import CameraReport, PieceObservation
from tabletop_ar.vision.wording import first_few

BACK_INCHES, BACK_DEGREES = 0.25, 10.0
"""As near as a piece can be put back by eye, to an outline on the screen."""
# A camera whose last report is this much older than another's has stalled, and no longer counts.
_SILENT_SECONDS = 3.0
# Two readings disagree once they have stood for this long, further apart than both errors and this allow.
_SETTLED_SECONDS, _DISAGREEMENT = 2.0, 0.1


class Fusion:
    """Turns the latest report of each camera into fixes for the game. For one thread at a time.

    All cameras' reports must be timed by one clock.
    """

    def __init__(self, resuming: bool = False) -> None:
        self.resuming = resuming
        """While set, pieces are being put back and the game is told nothing. Any thread may clear it."""
        self.lifted: Mapping[str, float] = {}
        """The pieces that were seen and no longer are, and when each was last seen."""
        self.likely: Mapping[str, PieceObservation] = {}
        """For a piece that no camera is sure of, the place to ask the referee about."""
        self.back_in_place: frozenset[str] = frozenset()
        """While resuming, the pieces that stand where the record left them."""
        self.warnings: tuple[str, ...] = ()
        self.names: dict[str, str] = {}
        """What to call each camera in a warning, if not by its reports' key."""
        self._in_use: set[str] = set()
        self._was_resuming = resuming
        self._reports: dict[str, CameraReport] = {}
        self._tracks: dict[str, Track] = {}
        self._now = -math.inf

    @property
    def held(self) -> dict[str, float]:
        """The held pieces, and when each was last seen."""
        return {key: t.last_seen for key, t in self._tracks.items() if t.fix and t.fix.state == "held"}

    def forget_camera(self, camera: str) -> None:
        """Stop counting on a camera that has been taken away."""
        self._reports.pop(camera, None)
        self._in_use.discard(camera)

    def update(self, reports: Iterable[CameraReport], layout: Layout) -> list[Fix]:
        """Take new reports, and return what the game, whose pieces are in `layout`, does not yet know."""
        self._reports |= {report.camera: report for report in reports}
        self._in_use |= self._reports.keys()
        self._now = max([self._now, *(report.time for report in self._reports.values())])
        self._reports = {c: r for c, r in self._reports.items() if self._now - r.time <= _SILENT_SECONDS}
        every = [each for report in self._reports.values() for each in report.observations]
        seen, mistaken = defaultdict(list), mistaken_looks(every, layout.units)
        for each in every:
            if not (each.by == "look" and each in mistaken):
                seen[each.piece].append(each)

        pieces = _followed(layout)
        self._tracks = {piece.id: self._track_of(piece) for piece in pieces}
        news, likely, disputed = [], {}, defaultdict(list)
        for piece in pieces:
            track = self._tracks[piece.id]
            before = track.fix
            if piece.state == "placed" and track.in_game not in (None, (piece.state, piece.pose)):
                track.placed_at = self._now
            if readings := self._own_readings(track, piece, seen[piece.id], layout.size):
                track.see(readings, piece, self._now)
                for cameras in self._disagreeing(readings):
                    disputed[cameras].append(piece.name)
            else:
                track.retract(mistaken)
                doubts = [each for each in seen[piece.id] if not each.sure and each.time > track.placed_at]
                track.miss(self._now, self._left_alone(track), gone=any(each.gone for each in doubts))
                if guesses := [each for each in doubts if not each.gone]:
                    likely[piece.id] = min(guesses, key=lambda each: each.error)
                    track.doubt(piece, likely[piece.id].error)
            if track.fix and _is_news(track, before, piece):
                news.append(track.fix)
            track.in_game = (piece.state, piece.pose)

        self.likely, self.warnings = likely, tuple(itertools.starmap(disagreement, disputed.items()))
        self.lifted = {
            key: t.last_seen for key, t in self._tracks.items() if t.fix and t.missed_since is not None
        }
        return self._while_resuming(pieces) if self._was_resuming else news

    def _track_of(self, piece: Piece) -> Track:
        track = self._tracks.get(piece.id)
        return track if track and track.tag == (piece.mount and piece.mount.tag) else Track(piece, self._now)

    def _own_readings(
        self, track: Track, piece: Piece, seen: Sequence[PieceObservation], table: Point
    ) -> list[PieceObservation]:
        """The readings to believe: those of the piece's own tag, or else the sure ones by look."""
        place = track.place(piece)
        if tags := [each for each in seen if each.by == "tag" and each.sure]:
            # Worked out only when it can matter, since it costs a projection for each camera.
            alone = self._left_alone(track) if track.missed_since is not None else 0.0
            if own := track.copies.choose(tags, place, table, self._reports, alone):
                return own
        looks = [each for each in seen if each.by == "look" and each.sure]
        if not looks:
            return []
        # Cameras that see it in different places by look move nothing until they agree.
        staying = near(looks, place) if place else []
        together = near(looks, looks[0].pose.at)
        return together if len(together) == len(looks) else staying

    def _left_alone(self, track: Track) -> float:
        """Seconds for which a piece has been neither seen nor near a hand; 0 if no camera can tell."""
        measuring = [report for report in self._reports.values() if report.measuring]
        if track.fix is None or not measuring:
            return 0.0
        # Losing or knocking a camera must not raise a question about every piece that only it could see.
        witnesses = track.last_cameras & self._in_use
        if not any(
            report.camera in witnesses if witnesses else report.shows(track.fix.pose.at)
            for report in measuring
        ):
            track.unwatched_at = self._now
            return 0.0
        hands = (report.last_motion_near(track.fix.pose.at) for report in measuring)
        return self._now - max(track.last_seen, track.unwatched_at, *hands)

    def _disagreeing(self, readings: Sequence[PieceObservation]) -> list[tuple[str, ...]]:
        return [
            tuple(sorted(self.names.get(each.camera, each.camera) for each in (one, other)))
            for one, other in itertools.combinations(readings, 2)
            if self._now - max(one.time, other.time) >= _SETTLED_SECONDS and disagree(one, other)
        ]

    def _while_resuming(self, pieces: Sequence[Piece]) -> list[Fix]:
        """Nothing until the referee goes on; then every piece, as it is found.

        A piece that is back, or out of sight, keeps its recorded place, so that no verdict changes.
        """
        found = [(piece, track, track.fix) for piece in pieces if (track := self._tracks[piece.id]).fix]
        found = [each for each in found if each[1].ever_seen or each[2].state == "held"]
        back = frozenset(piece.id for piece, _, fix in found if _is_back(fix, piece))
        if self.resuming:
            self.back_in_place = back
            return []
        self._was_resuming, self.back_in_place, news = False, frozenset(), []
        for piece, track, fix in found:
            if piece.pose and (fix.state == "held" or piece.id in back):
                fix = track.regard_as(piece.pose)
                if piece.state == "placed":
                    continue
            news.append(replace(fix, correction=False))
        return news


def _followed(layout: Layout) -> list[Piece]:
    """The pieces that a camera can follow; hills first, so the game has them before what they carry."""
    tagged = sorted(layout.tagged.values(), key=lambda piece: not is_hill(piece))
    return [*tagged, *(unit for unit in layout.units if unit.follow and not unit.mount)]


def _is_back(fix: Fix, piece: Piece) -> bool:
    return (
        fix.state == "seen"
        and piece.pose is not None
        and math.dist(piece.pose.at, fix.pose.at) <= BACK_INCHES
        and abs(turn_between(piece.pose.heading, fix.pose.heading)) <= BACK_DEGREES
    )


def _is_news(track: Track, before: Fix | None, piece: Piece) -> bool:
    """Whether the game should be given the track's fix."""
    assert track.fix
    if piece.state == "placed":
        # The referee's word stands until the piece is seen somewhere new, or its model is seen there.
        fix = track.fix
        borne_out = (
            (fix.state, fix.found_by) == ("seen", "look")
            and track.missed_since is None
            and piece.pose is not None
            and math.dist(piece.pose.at, fix.pose.at) <= MOVED_INCHES
        )
        return before is None or borne_out or (fix.pose != before.pose and not fix.correction)
    # An undo can leave the game at odds with what it has already been told.
    undone = track.in_game not in (None, (piece.state, piece.pose)) and (
        piece.pose is None
        or piece.state != track.fix.state
        or math.dist(piece.pose.at, track.fix.pose.at) > MOVED_INCHES
    )
    return undone or track.fix != before


def disagree(one: PieceObservation, other: PieceObservation) -> bool:
    """Whether two readings of a piece are further apart than their errors allow."""
    return math.dist(one.pose.at, other.pose.at) > one.error + other.error + _DISAGREEMENT


def disagreement(cameras: Sequence[str], names: Sequence[str]) -> str:
    """The warning that these cameras put the pieces with these names in different places."""
    return (
        f"{' and '.join(cameras)} disagree on the place of {first_few(names, 3)}. Check that the anchors "
        "which each sees lie at their places, and that the cameras' heights and the hills' are right."
    )
