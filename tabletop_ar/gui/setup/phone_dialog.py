"""The dialog that connects a phone as a camera: its QR code, and how to pass the browser's warning."""

from PyQt6.QtCore import QRectF, Qt, QTimer
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PyQt6.QtWidgets import QDialog, QGridLayout, QVBoxLayout, QWidget

from tabletop_ar.gui.common.jobs import in_background
from tabletop_ar.gui.common.link_card import LinkCard
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.network.addresses import NOBODY_CONNECTS
from tabletop_ar.vision.sources.phone.phones import PHONES
from tabletop_ar.vision.sources.phone.source import PhoneSource
from tabletop_ar.vision.sources.source import phone_number

# For each screen that the browser shows: its heading, and the words to tap.
_SCREENS = {
    "iPhone, in Safari": (
        ("This Connection Is Not Private", "Show Details"),
        ("This Connection Is Not Private", "visit this website"),
        ("Are you sure?", "Visit Website"),
        ("Use the camera?", "Allow"),
    ),
    "Android, in Chrome": (
        ("Your connection is not private", "Advanced"),
        ("Your connection is not private", "Proceed to … (unsafe)"),
        ("Use the camera?", "Allow"),
    ),
}
_POLL_MS, _HELP_AFTER_MS = 200, 45_000


def connect_phone(parent: QWidget | None, source: str) -> bool:
    """Show the code of the phone that these words name, and wait. Returns whether it began to send."""
    dialog = PhoneDialog(parent, PHONES.source(phone_number(source)))
    connected = bool(dialog.exec())
    dialog.deleteLater()
    return connected


class PhoneDialog(QDialog):
    """Shows a phone's code, and closes by itself when that phone's first picture arrives."""

    def __init__(self, parent: QWidget | None, phone: PhoneSource) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Connect {phone.name}")
        self.card, self.help = LinkCard(), plain_label("", "warning")
        self._lay_out()
        in_background(
            self, phone.links, self.card.show_links, lambda problem: self.help.setText(str(problem))
        )
        waiting, patience, received = QTimer(self), QTimer(self), phone.received
        waiting.timeout.connect(lambda: self.accept() if phone.received > received else None)
        waiting.start(_POLL_MS)
        patience.timeout.connect(lambda: self.help.setText(self.help.text() or f"No luck? {NOBODY_CONNECTS}"))
        patience.start(_HELP_AFTER_MS)
        self.finished.connect(waiting.stop)

    def _lay_out(self) -> None:
        code, steps = QVBoxLayout(), QVBoxLayout()
        code.addWidget(plain_label("1  Scan this with the phone", "heading"))
        code.addWidget(self.card)
        code.addWidget(plain_label("It must be on the same Wi-Fi. No app or internet is needed.", "muted"))
        code.addStretch()
        steps.addWidget(plain_label("2  Tap through the browser's warning", "heading"))
        steps.addWidget(
            plain_label("It appears because the page comes from this computer, not a website.", "muted")
        )
        for browser, screens in _SCREENS.items():
            steps.addWidget(plain_label(browser))
            steps.addLayout(row(*(_ScreenPicture(*screen) for screen in screens), None, spacing=10))
        grid = QGridLayout(self)
        grid.setSpacing(14)
        grid.addLayout(code, 0, 0)
        grid.addLayout(steps, 0, 1)
        grid.addWidget(self.help, 1, 0, 1, 2)
        grid.addLayout(
            row(plain_label("Waiting for the phone…", wrap=False), None, button("Cancel", self.reject)),
            2,
            0,
            1,
            2,
        )


class _ScreenPicture(QWidget):
    """A drawing of one browser screen, with the words to tap ringed."""

    def __init__(self, heading: str, tap: str) -> None:
        super().__init__()
        self._heading, self._tap = heading, tap
        self.setFixedSize(122, 170)
        self.setAccessibleName(f"{heading}: tap {tap}")

    def paintEvent(self, event: QPaintEvent | None) -> None:
        centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        font, target = self.font(), QRectF(11, 112, 100, 42)
        font.setPixelSize(12)
        font.setBold(True)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(font)
            painter.setPen(QPen(QColor("#59626e"), 4))
            painter.setBrush(QColor("white"))
            painter.drawRoundedRect(QRectF(2, 2, 118, 166), 14, 14)
            for top, width in ((74, 94), (85, 94), (96, 60)):
                painter.fillRect(QRectF(14, top, width, 4), QColor("#d5d9de"))
            painter.setPen(QColor("#222222"))
            painter.drawText(QRectF(9, 12, 104, 56), centred, self._heading)
            painter.setPen(QPen(QColor("#d55e00"), 3))
            painter.drawRoundedRect(target, 12, 12)
            painter.setPen(QColor("#0b57d0"))
            painter.drawText(target.adjusted(3, 0, -3, 0), centred, self._tap)
