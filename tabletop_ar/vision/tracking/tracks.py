"""From tags in the picture to what is said of each piece: seen there, held, or stale."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.layout import Layout
from tabletop_ar.table.pieces import Piece
from tabletop_ar.table.pose import Point, Pose, turn_between
from tabletop_ar.vision.locate import is_hill, locate, moved_terrain
from tabletop_ar.vision.registration.model import Registration
from tabletop_ar.vision.survey import one_of_each
from tabletop_ar.vision.tracking.spots import Spot, Spots

# Half the nudge that must be noticed, and twice what two readings of a still piece differ by.
MOVED_INCHES = 0.075
# A turn counts from this many degrees, or from what takes a small tag's corner this many pixels round.
TURNED_DEGREES, _TURNED_PIXELS = 3.0, 0.7
# An arm that only passes over is gone sooner, and leaves nothing in the record.
HOLD_SECONDS = 0.75
# Unseen for this long with no hand near, and the referee is asked.
STALE_SECONDS = 20.0
# Of a tag in two places, the other copy is believed only when ours has gone with no hand near for this long.
_TWIN_SECONDS = 5.0
# A stated error is worth saying again when it changes by this factor.
_ERROR_CHANGE = 1.5


@dataclass
class _Track:
    tag: int
    last_seen: float
    fix: Fix | None
    """What the camera last made of it."""
    measured: Pose | None = None
    """Where it was found when it last moved, which moves are judged from."""
    spot: Spot | None = None
    twins: set[Spot] = field(default_factory=set)
    """Copies of its tag that were in sight together with its own."""
    missed_since: float | None = None
    in_game: tuple[str, Pose | None] | None = None
    """Its state and place in the layout when last looked at."""


class Tracks:
    def __init__(self, stirred_near: Callable[[Point], float]) -> None:
        """`stirred_near` tells when a hand last moved near a place on the table."""
        self._stirred_near = stirred_near
        self._tracks: dict[str, _Track] = {}
        self._geometry: object = None

    @property
    def fixes(self) -> tuple[Fix, ...]:
        """Of the pieces that this camera has seen, and those that it has given up looking for."""
        return tuple(t.fix for t in self._tracks.values() if t.fix and (t.spot or t.fix.state == "held"))

    @property
    def last_seen(self) -> dict[str, float]:
        """For each held piece."""
        return {key: t.last_seen for key, t in self._tracks.items() if t.fix and t.fix.state == "held"}

    def update(
        self, spots: Spots, layout: Layout, registration: Registration | None, now: float
    ) -> list[Fix]:
        """What there is to report. With no registration, nothing counts as seen."""
        pieces = layout.tagged
        self._tracks = {piece.id: self._track(tag, piece, now) for tag, piece in pieces.items()}
        geometry = (registration, _mounts(layout))
        relocate, self._geometry = geometry != self._geometry, geometry
        news: list[Fix] = []
        # Hills first, so that whatever stands on a moved hill is met at the right height.
        for hills in (True, False):
            terrain = moved_terrain(layout.terrain, news)
            for piece in (piece for piece in pieces.values() if is_hill(piece) == hills):
                track = self._tracks[piece.id]
                before = track.fix
                if registration and (spot := self._own_spot(track, spots, layout, registration, now)):
                    if relocate or spot is not track.spot or track.missed_since is not None:
                        _take(track, locate(spot.sighting, piece, registration, terrain), spot)
                    track.spot, track.last_seen, track.missed_since = spot, now, None
                else:
                    self._miss(track, now, may_go_stale=registration is not None)
                if track.fix and _is_news(track, before, piece):
                    news.append(track.fix)
                track.in_game = (piece.state, piece.pose)
        return news

    def regard_as(self, piece: str, pose: Pose) -> Fix:
        """Reports the piece at this pose until it next moves from where it really is."""
        track = self._tracks[piece]
        assert track.fix
        track.fix = replace(track.fix, pose=pose)
        return track.fix

    def _track(self, tag: int, piece: Piece, now: float) -> _Track:
        if (track := self._tracks.get(piece.id)) and track.tag == tag:
            return track
        if piece.pose and (piece.state == "seen" or piece.state == "held"):
            return _Track(
                tag, now, Fix(piece.id, piece.pose, piece.error, piece.state, piece.stale), piece.pose
            )
        return _Track(tag, now, None)

    def _own_spot(
        self, track: _Track, spots: Spots, layout: Layout, registration: Registration, now: float
    ) -> Spot | None:
        present = [spot for spot in spots.of(track.tag) if spot.present]
        if track.spot in present:
            track.twins = set(present) - {track.spot}
            return track.spot
        if track.twins and self._left_alone(track, now) < _TWIN_SECONDS:
            present = [spot for spot in present if spot not in track.twins]
        if len(present) > 1:
            chosen = one_of_each([spot.sighting for spot in present], layout, registration, "in")[0]
            present = [spot for spot in present if spot.sighting is chosen.get(track.tag)]
        return present[0] if present else None

    def _miss(self, track: _Track, now: float, may_go_stale: bool) -> None:
        if track.missed_since is None:
            track.missed_since = now
        if track.fix and not track.fix.stale and now - track.missed_since >= HOLD_SECONDS:
            stale = may_go_stale and self._left_alone(track, now) >= STALE_SECONDS
            track.fix = replace(track.fix, state="held", stale=stale)

    def _left_alone(self, track: _Track, now: float) -> float:
        """Seconds for which it has been neither seen nor near a hand."""
        return now - max(track.last_seen, self._stirred_near(track.fix.pose.at) if track.fix else now)


def _mounts(layout: Layout) -> object:
    """All that turns a tag's pixels into its piece's place, the registration aside."""
    hills = [(hill.height, hill.outline, hill.pose) for hill in layout.terrain if hill.kind == "hill"]
    return hills, [(piece.mount, piece.elevation) for piece in layout.tagged.values()]


def _take(track: _Track, fresh: Fix, spot: Spot) -> None:
    """Keeps the old pose to the last digit, unless the piece has really moved."""
    before, measured = track.fix, track.measured
    least_turn = max(TURNED_DEGREES, math.degrees(_TURNED_PIXELS * math.sqrt(2) / spot.side))
    if (
        before is None
        or measured is None
        or math.dist(fresh.pose.at, measured.at) > MOVED_INCHES
        or abs(turn_between(measured.heading, fresh.pose.heading)) > least_turn
    ):
        track.fix, track.measured = fresh, fresh.pose
        return
    as_sure = before.error / _ERROR_CHANGE <= fresh.error <= before.error * _ERROR_CHANGE
    track.fix = Fix(fresh.piece, before.pose, before.error if as_sure else fresh.error)


def _is_news(track: _Track, before: Fix | None, piece: Piece) -> bool:
    assert track.fix
    if piece.state == "placed":
        # The referee's word stands until the tag is seen somewhere new.
        return before is None or track.fix.pose != before.pose
    # An undo can leave the game at odds with what the camera has already said.
    undone = track.in_game not in (None, (piece.state, piece.pose)) and (
        piece.pose is None
        or piece.state != track.fix.state
        or math.dist(piece.pose.at, track.fix.pose.at) > MOVED_INCHES
    )
    return undone or track.fix != before
