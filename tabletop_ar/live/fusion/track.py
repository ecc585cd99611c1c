"""What is believed of one piece: where it is, and whether new readings mean that it has moved."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

from tabletop_ar.live.fusion.copies import CopyChooser
from tabletop_ar.table.fixes import Fix, FoundBy
from tabletop_ar.table.pieces import Piece
from tabletop_ar.table.pose import Point, Pose, turn_between
from tabletop_ar.vision.tracking.reports import PieceObservation

MOVED_INCHES = 0.075
"""Half the nudge that must be noticed, and twice what two readings of a still tag differ by."""
TURNED_DEGREES = 3.0
"""The least turn that counts; more for a reading whose heading is less sure."""
HOLD_SECONDS = 0.75
"""An arm that only passes over is gone sooner, and leaves nothing in the record."""
STALE_SECONDS = 20.0
"""Unseen for this long with no hand near, and the referee is asked."""
# A stated error is worth saying again when it changes by this factor.
_ERROR_CHANGE = 1.5
# Tags are glued on by eye and cameras are registered separately, so two sources' headings differ by more.
_HAND_OVER_DEGREES = 6.0

_Source = tuple[str, FoundBy]
"""A camera, and how it found the piece."""


class Track:
    """One piece. Each source is compared with its own earlier reading, so a hand-over is never a move."""

    def __init__(self, piece: Piece, now: float) -> None:
        self.tag = piece.mount.tag if piece.mount else None
        self.copies = CopyChooser()
        self.fix: Fix | None = None
        """What the game is told."""
        self.measured: Pose | None = None
        """Where it was found when it last moved. The fix differs for a piece that was put back by eye."""
        self.last_seen, self.ever_seen = now, False
        self.missed_since: float | None = None
        self.unwatched_at = -math.inf
        """When, while it was missing, there was last no working camera that could have seen it."""
        self.placed_at = -math.inf
        """When the referee last placed it. That has answered any guess from an earlier picture."""
        self.in_game: tuple[str, Pose | None] | None = None
        """Its state and place in the game at the last update."""
        self._baselines: dict[_Source, Pose] = {}
        """Each source's first reading since the piece last moved."""
        self._moved_at, self._turn_error = -math.inf, 0.0
        self._before_look: Fix | None = None
        """Its fix before it last moved, if that move was seen by look alone."""
        self._readings: Sequence[PieceObservation] = ()
        if piece.pose and (piece.state == "seen" or piece.state == "held"):
            self.fix = Fix(piece.id, piece.pose, piece.error, piece.state, piece.stale)
            self.measured = piece.pose

    @property
    def last_cameras(self) -> set[str]:
        """The cameras that saw it last."""
        return {each.camera for each in self._readings}

    def place(self, piece: Piece) -> Point | None:
        """Where it was last measured, or failing that where the game has it."""
        pose = self.measured or piece.pose
        return pose.at if pose else None

    def see(self, readings: Sequence[PieceObservation], piece: Piece, now: float) -> None:
        """Take the cameras' readings. The pose stays exactly as it was unless it moved or is better known."""
        unchanged = readings == self._readings and self.missed_since is None
        self._readings, self.last_seen, self.missed_since = readings, now, None
        if unchanged:
            return
        # A slower camera may still be showing the piece as it stood before its last move.
        current = [each for each in readings if each.time >= self._moved_at] or readings
        best = min(current, key=lambda each: each.error)
        if moved := [each for each in current if self._shows_a_move(each)]:
            self._moved_at, self._baselines = min(each.time for each in moved), {}
            current = [each for each in current if each.time >= self._moved_at]
            self._before_look = self.fix if best.by == "look" else None
            self._place(current, piece, correction=False)
        elif self._is_better_known(best):
            self._place(current, piece, correction=True)
        else:
            assert self.fix
            as_sure = self.fix.error / _ERROR_CHANGE <= best.error <= self.fix.error * _ERROR_CHANGE
            error = self.fix.error if as_sure else best.error
            self.fix = Fix(piece.id, self.fix.pose, error, found_by=best.by)
        for each in (each for each in current if each.time >= self._moved_at):
            self._baselines.setdefault((each.camera, each.by), each.pose)
        self.ever_seen = True

    def retract(self, mistaken: Collection[PieceObservation]) -> None:
        """If it was moved on the strength of these readings by look, hold it where it was before."""
        if (
            (before := self._before_look)
            and self._readings
            and all(each in mistaken for each in self._readings)
        ):
            self.fix, self.measured = replace(before, state="held", correction=True), before.pose
            self._before_look, self._baselines = None, {}

    def miss(self, now: float, left_alone: float, gone: bool = False) -> None:
        """No camera sees it, and for `left_alone` seconds none has seen a hand near its place either.

        If it is known to have `gone`, it is held at once.
        """
        if self.missed_since is None:
            self.missed_since = now
        if self.fix and not self.fix.stale and (gone or now - self.missed_since >= HOLD_SECONDS):
            self.fix = Fix(self.fix.piece, self.fix.pose, self.fix.error, "held", left_alone >= STALE_SECONDS)

    def doubt(self, piece: Piece, error: float) -> None:
        """A camera doubts that a model it has never seen still stands where it was placed, so it is held."""
        if self.fix is None and piece.pose:
            self.fix, self.measured = Fix(piece.id, piece.pose, error, "held", found_by="look"), piece.pose

    def regard_as(self, pose: Pose) -> Fix:
        """Give this pose for the piece until it next moves from where it really is."""
        assert self.fix
        self.fix = replace(self.fix, pose=pose, correction=False)
        return self.fix

    def _shows_a_move(self, reading: PieceObservation) -> bool:
        if self.fix is None or self.measured is None:
            return True
        inches, degrees = MOVED_INCHES, max(TURNED_DEGREES, reading.turn_error)
        if (before := self._baselines.get((reading.camera, reading.by))) is None:
            before = self.measured
            if self.ever_seen:
                inches = max(inches, self.fix.error + reading.error)
                degrees = max(_HAND_OVER_DEGREES, reading.turn_error + self._turn_error)
        elif reading.by == "look":
            inches = max(inches, reading.error)
        turn = abs(turn_between(before.heading, reading.pose.heading))
        return math.dist(before.at, reading.pose.at) > inches or turn > degrees

    def _is_better_known(self, reading: PieceObservation) -> bool:
        """Whether a source new to this place is so much surer that its reading should replace ours."""
        assert self.fix
        if not self._baselines or (reading.camera, reading.by) in self._baselines:
            return False
        first_tag = reading.by == "tag" and all(by == "look" for _, by in self._baselines)
        return first_tag or reading.error * _ERROR_CHANGE < self.fix.error

    def _place(self, readings: Sequence[PieceObservation], piece: Piece, correction: bool) -> None:
        best = min(readings, key=lambda each: each.error)
        before = self.measured or piece.pose or best.pose
        self.measured = weighted_pose(readings, before.heading)
        self._turn_error = min(each.turn_error for each in readings)
        # The least error rather than a combined one: much of it, such as how the tag was glued, is shared.
        self.fix = Fix(piece.id, self.measured, best.error, found_by=best.by, correction=correction)


def weighted_pose(readings: Sequence[PieceObservation], heading: float) -> Pose:
    """The mean of the readings, each weighed by the inverse square of its error.

    The heading is that of the reading surest of it, or the one given if none has any.
    """
    weights = [max(each.error, 1e-3) ** -2 for each in readings]
    x, y = (
        sum(
            weight / sum(weights) * each.pose.at[axis] for weight, each in zip(weights, readings, strict=True)
        )
        for axis in (0, 1)
    )
    surest = min(readings, key=lambda each: (each.turn_error, each.error))
    return Pose(x, y, surest.pose.heading if math.isfinite(surest.turn_error) else heading)
