"""Along the bottom: what just happened, how the cameras are, and that the game is being recorded."""

from PyQt6.QtWidgets import QLabel, QStatusBar, QWidget

from tabletop_ar.gui.common.messages import plain_label, plain_tip
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.common.widgets import allow_shrinking, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.panels.banners import Toast
from tabletop_ar.presenters.camera_status import health_line


class StatusLine(QStatusBar):
    """The state of the camera and the record. The toast takes the camera's place while it has words."""

    def __init__(self, client: GameClient, toast: Toast) -> None:
        super().__init__()
        self._client, self._toast = client, toast
        self.camera, self.rules, self.record = (plain_label(role="muted", wrap=False) for _ in range(3))
        allow_shrinking(self.camera)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(12, 0, 8, 0)
        shared = self._shared = QWidget()
        shared.setLayout(row(self.camera, toast))
        toast.switched.connect(self.camera.setHidden)
        self.addWidget(shared, 1)
        self.rules.setContentsMargins(12, 0, 12, 0)
        self.addPermanentWidget(self.rules)
        self.addPermanentWidget(self.record)

    def refresh(self) -> None:
        self._shared.setFixedHeight(self._toast.wanted_height)  # shown or not, so that the table stays put
        host, snapshot = self._client.host, self._client.camera.snapshot
        if snapshot:
            failing = any(each.health.failing or each.frozen for each in snapshot.cameras)
            _put(
                self.camera,
                health_line(snapshot, self._client.camera.own_picture),
                "danger" if failing else "muted",
            )
            self.camera.setToolTip(plain_tip("\n".join(each.health.text for each in snapshot.cameras)))
        else:
            _put(self.camera, "No camera: units are placed by hand.", "muted")
        self.rules.setText(" + ".join(rules.title for rules in self._client.view.rules.systems))
        if host.failure:
            _put(self.record, "● Not recording", "danger")
        else:
            _put(
                self.record,
                "● Recording, with video" if snapshot and snapshot.video else "● Recording",
                "good",
            )
        self.record.setToolTip(plain_tip(str(host.folder or "")))


def _put(label: QLabel, text: str, role: str) -> None:
    label.setText(" ".join(text.split()))
    set_role(label, role)
