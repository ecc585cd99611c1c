"""A game's camera, as the window's thread sees it: the newest picture and how tracking stands."""

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from tabletop_ar.live.camera_runner import CameraRunner
from tabletop_ar.presenters.camera_status import CameraStatus, ScreenPicture
from tabletop_ar.vision.registration.model import Registration

# Twenty pictures a second look live, and leave the processor to tracking.
_POLL_MS = 50


class CameraLink(QObject):
    """Polls the running camera, and signals each new picture or status on the window's thread."""

    pictured = pyqtSignal()
    """There is a new `picture`, or none any more."""
    reported = pyqtSignal()
    """There is a new `snapshot`, or none any more."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner: CameraRunner | None = None
        self.snapshot: CameraStatus | None = None
        self.picture: ScreenPicture | None = None
        self.registration: Registration | None = None
        """The one that goes with `picture`."""
        self.frozen = False
        """The picture is kept as it is. Tracking and recording go on."""
        self._timer = QTimer(self)
        self._timer.setInterval(_POLL_MS)
        self._timer.timeout.connect(self._poll)

    def follow(self, runner: CameraRunner | None) -> None:
        """Poll this camera from here on, or none."""
        self.runner, self.snapshot, self.picture, self.registration = runner, None, None, None
        if runner:
            self._timer.start()
        else:
            self._timer.stop()
        self.reported.emit()
        self.pictured.emit()

    def _poll(self) -> None:
        if self.runner is None:
            return
        snapshot, picture = self.runner.snapshot, self.runner.view
        if snapshot is not self.snapshot:
            self.snapshot = snapshot
            self.reported.emit()
        if not self.frozen and (
            picture is not self.picture or snapshot.registration is not self.registration
        ):
            self.picture, self.registration = picture, snapshot.registration
            self.pictured.emit()
