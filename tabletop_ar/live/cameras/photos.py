"""A photo with no hands in it for each turn of the record."""

from collections.abc import Mapping

import cv2

from tabletop_ar.live.cameras.camera_session import CameraSession
from tabletop_ar.live.table_picture import CameraPicture, stitched_table
from tabletop_ar.vision.frames import Picture
from tabletop_ar.vision.registration.stored import registration_data
from tabletop_ar.vision.tracking.reports import CameraReport

# Nobody holds an arm over a table perfectly still for this long.
CLEAR_SECONDS = 1.0
# A piece that went out of sight more lately than this may still have a hand on it.
_COVERED_SECONDS = 3.0
# A game played without the turn key still gets a photo this often, if anything has moved.
_LONGEST_GAP_SECONDS = 600.0
# A camera that has been silent for this long is not waited for.
_SILENT_SECONDS = 3.0
# Nor is one that has not found the table this long after it was started.
_STARTING_SECONDS = 15.0
_WIDTH, _STITCHED_WIDTH, _QUALITY = 1920, 2880, 85


class Photographer:
    """Takes a photo at the first clear moment of each turn, and of each later phase if pieces have moved.

    With several cameras the photo is of the stitched table.
    """

    def __init__(self, session: CameraSession) -> None:
        self._session = session
        self._turn: int | None = None
        self._phase, self._time, self._moved = "", 0.0, False
        self._latest: dict[str, tuple[Picture, CameraReport]] = {}
        self._starting: dict[str, float | None] = {}
        """The cameras that have yet to find the table, and since when photos have waited for each."""

    def expect_camera(self, camera: str) -> None:
        """Wait a while for a new camera, so that the photo is not of half the table."""
        self._starting[camera] = None

    def forget_camera(self, camera: str) -> None:
        self._starting.pop(camera, None)
        self._latest.pop(camera, None)

    def consider(
        self, picture: Picture, report: CameraReport, held: Mapping[str, float], moved: bool
    ) -> None:
        """Take the photo if one is due and the table is clear. `held` has when held pieces were last seen."""
        position, now = self._session.position, report.time
        self._moved |= moved
        self._latest[report.camera] = (picture, report)
        if report.measuring:
            self._starting.pop(report.camera, None)
        began = {camera: now if since is None else since for camera, since in self._starting.items()}
        self._starting = {camera: since for camera, since in began.items() if now - since < _STARTING_SECONDS}
        later = position.phase != self._phase or now - self._time > _LONGEST_GAP_SECONDS
        if self._session.folder is None or not (position.turn != self._turn or (self._moved and later)):
            return
        live = [
            (picture, each)
            for picture, each in self._latest.values()
            if each.measuring and now - each.time < _SILENT_SECONDS
        ]
        size = position.board.size
        if (
            self._starting
            or not live
            or any(each.last_motion_over(size) > each.time - CLEAR_SECONDS for _, each in live)
        ):
            return
        if any(now - seen < _COVERED_SECONDS for seen in held.values()):
            return
        pictures = [CameraPicture(picture, each.registration) for picture, each in live if each.registration]
        if len(pictures) > 1:
            whole = stitched_table(pictures, position.layout, _STITCHED_WIDTH)
            pixels, registration = whole.pixels, whole.registration
        else:
            pixels, registration = pictures[0].picture.colour(_WIDTH), pictures[0].registration
        # Noted first: on a full disk, trying again at every frame would starve the tracking.
        self._turn, self._phase, self._time, self._moved = position.turn, position.phase, now, False
        jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()
        self._session.add_photo(jpeg, {"camera": registration_data(registration)})
