"""A game's cameras, as the window's thread sees them: the picture on show, and how tracking stands."""

from dataclasses import replace

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from tabletop_ar.live.cameras.camera_runner import CameraRunner
from tabletop_ar.live.cameras.screen_feed import ScreenRequest
from tabletop_ar.live.host.hosted_cameras import HostedCameras
from tabletop_ar.presenters.camera_status import CameraStatus, ScreenPicture
from tabletop_ar.vision.camera.registration import Registration

# Twenty pictures a second look live, and leave the processor to tracking.
_POLL_MS = 50


class CameraLink(QObject):
    """Polls the running cameras, and signals each new picture or status on the window's thread."""

    pictured = pyqtSignal()
    """There is a new `picture`, or none any more."""
    reported = pyqtSignal()
    """There is a new `snapshot`, or none any more, or another camera is `shown`."""

    def __init__(self, parent: QObject, cameras: HostedCameras) -> None:
        super().__init__(parent)
        self.snapshot: CameraStatus | None = None
        """Of all the cameras together."""
        self.picture: ScreenPicture | None = None
        self.frozen = False
        """The picture is kept as it is. Tracking and recording go on."""
        self._cameras, self._request = cameras, ScreenRequest()
        self._timer = QTimer(self)
        self._timer.timeout.connect(self.poll)
        self._timer.start(_POLL_MS)

    @property
    def numbers(self) -> list[int]:
        """The cameras in use."""
        return [number for number, source in enumerate(self._cameras.sources) if source]

    @property
    def shown(self) -> int:
        """The camera whose own picture is shown, and that the assistant sets up."""
        numbers = self.numbers
        return self._request.camera if self._request.camera in numbers else min(numbers, default=0)

    @property
    def own_picture(self) -> int | None:
        """The camera shown, unless the screen shows the stitched table."""
        return None if self._request.stitched else self.shown

    @property
    def runner(self) -> CameraRunner | None:
        """That of the camera shown."""
        return self._cameras.runners.get(self.shown)

    @property
    def shown_status(self) -> CameraStatus | None:
        """The status of that camera alone."""
        own = self.snapshot.cameras if self.snapshot else ()
        return next((each for each in own if each.number == self.shown), None)

    @property
    def registration(self) -> Registration | None:
        """The one that goes with `picture`."""
        return self.picture.registration if self.picture else None

    def show_camera(self, number: int) -> None:
        self._request = self._cameras.screen.request = replace(self._request, camera=number)
        self.reported.emit()

    def show_next_camera(self) -> None:
        self.show_camera(
            next((each for each in self.numbers if each > self.shown), min(self.numbers, default=0))
        )

    def ask_for(self, stitched: bool, width: float) -> None:
        """Say whether the screen shows the table from above, and across how many pixels."""
        self._request = self._cameras.screen.request = replace(self._request, stitched=stitched, width=width)

    def close(self) -> None:
        self._timer.stop()

    def poll(self) -> None:
        snapshot = self._cameras.status
        picture = self._cameras.screen.picture if snapshot else None
        if snapshot != self.snapshot:
            self.snapshot = snapshot
            self.reported.emit()
        if picture is not self.picture and not (self.frozen and picture):
            self.picture = picture
            self.pictured.emit()
