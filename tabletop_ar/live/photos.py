"""A photo with no hands in it for each turn of the record."""

import cv2

from tabletop_ar.game.session import Session
from tabletop_ar.vision.frames import Frame
from tabletop_ar.vision.registration.stored import registration_data
from tabletop_ar.vision.tracking.tracker import Tracker

# Nobody holds an arm over a table perfectly still for this long.
CLEAR_SECONDS = 1.0
# A piece that went out of sight more lately than this may still have a hand on it.
_COVERED_SECONDS = 3.0
# A game played without the turn key still gets a photo this often, if anything has moved.
_UNTURNED_SECONDS = 600.0
_WIDTH, _QUALITY = 1920, 85


class Photographer:
    """Takes one at the first clear moment of each turn, and of each later phase if pieces have moved."""

    def __init__(self, session: Session, tracker: Tracker) -> None:
        self._session, self._tracker = session, tracker
        self._turn: int | None = None
        self._phase, self._time, self._moved = "", 0.0, False

    def consider(self, frame: Frame, moved: bool) -> None:
        position, tracker = self._session.position, self._tracker
        self._moved |= moved
        later = position.phase != self._phase or frame.time - self._time > _UNTURNED_SECONDS
        if self._session.folder is None or not (position.turn != self._turn or (self._moved and later)):
            return
        if tracker.registration is None or tracker.table_stirred_at > frame.time - CLEAR_SECONDS:
            return
        if any(frame.time - seen < _COVERED_SECONDS for seen in tracker.tracks.last_seen.values()):
            return
        pixels = tracker.right_way_round(frame.picture).colour(_WIDTH)
        # Noted first: on a full disk, trying again at every frame would starve the tracking.
        self._turn, self._phase, self._time, self._moved = position.turn, position.phase, frame.time, False
        jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
        self._session.add_photo(jpeg, {"camera": registration_data(tracker.registration)})
