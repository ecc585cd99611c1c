"""A link for a phone to open, shown as a QR code and in writing."""

from urllib.parse import urlsplit

import segno
from PyQt6.QtCore import QRect, Qt
from PyQt6.QtGui import QPainter, QPaintEvent
from PyQt6.QtWidgets import QApplication, QComboBox, QVBoxLayout, QWidget

from tabletop_ar.gui.common.widgets import button, row

_SIDE = 260


class QrCode(QWidget):
    """Paints `text` as a QR code, black on white under any theme."""

    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.setFixedSize(_SIDE, _SIDE)

    def set_text(self, text: str) -> None:
        self.text = text
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if not self.text:
            return
        modules = [list(line) for line in segno.make_qr(self.text, error="m").matrix_iter(border=4)]
        step = _SIDE // len(modules)
        margin = (_SIDE - step * len(modules)) // 2
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            for y, line in enumerate(modules):
                for x in (x for x, dark in enumerate(line) if dark):
                    painter.fillRect(
                        QRect(margin + x * step, margin + y * step, step, step), Qt.GlobalColor.black
                    )


class LinkCard(QWidget):
    """A QR code, a choice among this computer's addresses, and a button that copies the link."""

    def __init__(self) -> None:
        super().__init__()
        self.code, self.address = QrCode(), QComboBox()
        self.address.setAccessibleName("This computer's address")
        self.address.currentIndexChanged.connect(lambda: self.code.set_text(self.address.currentData() or ""))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.code)
        column.addLayout(row(self.address, button("Copy link", self._copy)))
        column.addStretch()
        self.setFixedWidth(_SIDE)

    def show_links(self, links: list[str]) -> None:
        """Offer the same link at each of this computer's addresses. The chosen address stays chosen."""
        chosen = self.address.currentText()
        self.address.clear()
        for link in links:
            self.address.addItem(urlsplit(link).hostname, link)
        self.address.setCurrentText(chosen)

    def _copy(self) -> None:
        if clipboard := QApplication.clipboard():
            clipboard.setText(self.code.text)
