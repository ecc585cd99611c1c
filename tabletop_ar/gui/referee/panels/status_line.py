"""Along the bottom: that the game is being recorded, and how the camera is."""

from PyQt6.QtWidgets import QLabel, QStatusBar

from tabletop_ar.gui.common.messages import plain_label, plain_tip
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.common.widgets import give_way
from tabletop_ar.gui.desk import Desk


class StatusLine(QStatusBar):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.camera, self.rules, self.record = (plain_label(role="muted", wrap=False) for _ in range(3))
        give_way(self.camera)
        self.setSizeGripEnabled(False)
        self.setContentsMargins(12, 0, 8, 0)
        self.addWidget(self.camera, 1)
        self.rules.setContentsMargins(12, 0, 12, 0)
        self.addPermanentWidget(self.rules)
        self.addPermanentWidget(self.record)

    def refresh(self) -> None:
        session, snapshot = self._desk.session, self._desk.camera.snapshot
        if snapshot:
            _put(self.camera, snapshot.health.text, "danger" if snapshot.health.failing else "muted")
        else:
            _put(self.camera, "No camera: units are placed by hand.", "muted")
        self.rules.setText(" + ".join(rules.title for rules in self._desk.view.rules.systems))
        if session.failure:
            _put(self.record, "● Not recording", "danger")
        else:
            _put(
                self.record,
                "● Recording, with video" if snapshot and snapshot.video else "● Recording",
                "good",
            )
        self.record.setToolTip(plain_tip(str(session.folder or "")))


def _put(label: QLabel, text: str, role: str) -> None:
    label.setText(" ".join(text.split()))
    set_role(label, role)
