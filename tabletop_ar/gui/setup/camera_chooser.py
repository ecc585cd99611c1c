"""Choosing a webcam, a phone, a stream, a video or a photo, with a preview of what really arrives."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QImage, QPixmap
from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from tabletop_ar.gui.common.jobs import LatestJobRunner
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.setup.phone_dialog import connect_phone
from tabletop_ar.problems import Problem
from tabletop_ar.vision.frames import DamagedFrame, Frame
from tabletop_ar.vision.pictures import PICTURE_SUFFIXES
from tabletop_ar.vision.sources.addresses import stream_address, unquoted
from tabletop_ar.vision.sources.cameras import NO_CAMERAS, USUAL_SIZES, Webcam, WebcamChoice, list_cameras
from tabletop_ar.vision.sources.feed import Feed
from tabletop_ar.vision.sources.source import VIDEO_SUFFIXES, find_source, free_phone, phone_number
from tabletop_ar.vision.sources.trial import advice
from tabletop_ar.vision.sources.webcam.source import WebcamSource

_PREVIEW = (560, 315)
_PREVIEW_MS = 100
# A camera plugged in meanwhile appears by itself.
_LIST_MS = 2000
_SIZES = (None, *USUAL_SIZES)


def choose_camera(parent: QWidget | None, current: str = "", in_use: Sequence[str] = ()) -> str | None:
    """A name, an address or a file's path; None if the user thinks better of it."""
    chooser = CameraChooser(parent, current, in_use)
    chosen = chooser.source if chooser.exec() else None
    chooser.deleteLater()
    return chosen


class CameraChooser(QDialog):
    """The dialog for choosing a source. Those `in_use` by the game's other cameras are not offered."""

    def __init__(self, parent: QWidget | None = None, current: str = "", in_use: Sequence[str] = ()) -> None:
        super().__init__(parent)
        self._in_use = [WebcamChoice.parse(each).name for each in in_use]
        self.setWindowTitle("Choose a camera")
        self.cameras = QListWidget()
        self.address = QLineEdit(current)
        self.address.setPlaceholderText("192.168.1.20:8080")
        self.sizes = QComboBox()
        self.sizes.addItem("The largest size that is fast")
        for width, height in USUAL_SIZES:
            self.sizes.addItem(f"{width} × {height}")
        self.preview = plain_label("", "muted")
        self.preview.setFixedSize(*_PREVIEW)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.status, self.notes = plain_label(), plain_label("", "warning")
        self._use = QPushButton("Use this")
        self.retry = QPushButton("Try again")
        self.phone_button = QPushButton("Use a phone…")
        self._lay_out()

        self._feed: Feed | None = None
        self._tried = ""
        self._shown: Frame | None = None
        self._decoding, self._listing = LatestJobRunner(self), LatestJobRunner(self)
        self.cameras.itemSelectionChanged.connect(self._pick_selected)
        self.sizes.activated.connect(self._pick_size)
        self.address.textChanged.connect(self._enable)
        self._timers = [QTimer(self), QTimer(self)]
        for timer, interval, job in zip(
            self._timers, (_PREVIEW_MS, _LIST_MS), (self._refresh, self._list), strict=True
        ):
            timer.timeout.connect(job)
            timer.start(interval)
        self._list()
        self._try()
        self._enable()

    @property
    def source(self) -> str:
        typed = unquoted(self.address.text())
        return stream_address(typed) or typed

    @property
    def _choice(self) -> WebcamChoice:
        return WebcamChoice.parse(self.source)

    def accept(self) -> None:
        # An address that was typed is tried first, and taken at the second press.
        if self.source == self._tried and self._feed:
            super().accept()
        else:
            self._try()

    def done(self, result: int) -> None:
        for timer in self._timers:
            timer.stop()
        self._release()
        super().done(result)

    def _lay_out(self) -> None:
        browse = QPushButton("Video or photo…")
        browse.setAutoDefault(False)
        browse.clicked.connect(self._browse)
        self.phone_button.setAutoDefault(False)
        self.phone_button.clicked.connect(self._use_phone)
        self._use.setProperty("role", "primary")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.addButton(self._use, QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.addButton(self.retry, QDialogButtonBox.ButtonRole.ActionRole)
        self.retry.setAutoDefault(False)
        self.retry.clicked.connect(self._retry)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.cameras.setMinimumWidth(280)
        choices = QVBoxLayout()
        choices.addWidget(plain_label("Webcams", "heading"))
        choices.addWidget(self.cameras)
        choices.addWidget(self.sizes)
        choices.addWidget(plain_label("Or a stream's address", "heading"))
        choices.addWidget(self.address)
        choices.addWidget(plain_label("With a password: name:password@address", "muted"))
        row = QHBoxLayout()
        row.addWidget(self.phone_button)
        row.addWidget(browse)
        row.addStretch()
        choices.addLayout(row)
        shown = QVBoxLayout()
        for widget in (self.preview, self.status, self.notes):
            shown.addWidget(widget)
        shown.addStretch()
        grid = QGridLayout(self)
        grid.setSpacing(12)
        grid.addLayout(choices, 0, 0)
        grid.addLayout(shown, 0, 1)
        grid.addWidget(buttons, 1, 0, 1, 2)
        self._use.setDefault(True)

    def _list(self) -> None:
        self._listing.ask(list_cameras, self._show_cameras)

    def _show_cameras(self, cameras: list[Webcam]) -> None:
        names = [camera.name for camera in cameras if not {camera.name, str(camera.index)} & {*self._in_use}]
        if not (names or self.source):
            self.preview.setText("No other webcam is plugged in." if cameras else NO_CAMERAS)
        listed = [item.text() for item in self.cameras.findItems("", Qt.MatchFlag.MatchContains)]
        if names != listed and self._timers[0].isActive():
            self.cameras.clear()
            self.cameras.addItems(names)
            if self._choice.name in names or (names and not self.source):
                self.cameras.setCurrentRow(names.index(self._choice.name) if self.source else 0)

    def _browse(self) -> None:
        patterns = " ".join(f"*{suffix}" for suffix in (*VIDEO_SUFFIXES, *PICTURE_SUFFIXES))
        kinds = f"Videos and photos ({patterns});;All files (*)"
        if path := QFileDialog.getOpenFileName(self, "Choose a video or a photo", str(Path.home()), kinds)[0]:
            self._pick(path)

    def _use_phone(self) -> None:
        if connect_phone(self, source := free_phone(self._in_use)):
            self._pick(source)
            self.accept()

    def _pick_selected(self) -> None:
        for item in self.cameras.selectedItems():
            self._pick(self.source if item.text() == self._choice.name else item.text())

    def _pick_size(self, row: int) -> None:
        self._pick(str(replace(self._choice, size=_SIZES[row])))

    def _pick(self, source: str) -> None:
        self.address.setText(source)
        self._try()

    def _enable(self) -> None:
        self._use.setEnabled(bool(self.source))
        tried = self.source == self._tried
        self._use.setText("Try it" if not tried else "Use this" if self._feed else "Try again")
        self.sizes.setEnabled(tried and bool(self._feed and isinstance(self._feed.source, WebcamSource)))
        self.retry.setVisible(tried and bool(self._feed and self._feed.health.failing))

    def _retry(self) -> None:
        self._release()
        self._try()

    def _try(self) -> None:
        if not self.source or (self.source == self._tried and self._feed):
            return
        self._release()
        self._tried = self.source
        self.sizes.setCurrentIndex(_SIZES.index(self._choice.size) if self._choice.size in _SIZES else -1)
        if not self.cameras.findItems(self._choice.name, Qt.MatchFlag.MatchExactly):
            self.cameras.clearSelection()
        for label in (self.preview, self.status, self.notes):
            label.clear()
        try:
            if any(
                self._choice.name == each or 0 < phone_number(each) == phone_number(self.source)
                for each in self._in_use
            ):
                raise Problem("That is one of this game's cameras already. Choose another.")
            self._feed = Feed(find_source(self.source, preview=True))
        except Problem as problem:
            self.notes.setText(str(problem))
        else:
            self._feed.start()
        self._enable()

    def _release(self) -> None:
        """Without waiting: whoever opens the camera next waits until it is free."""
        if self._feed:
            self._feed.close(0)
        self._feed = self._shown = None

    def _refresh(self) -> None:
        if (feed := self._feed) is None:
            return
        health, frame = feed.health, feed.newest
        self._enable()
        self.status.setText("" if health.failing else health.text)
        self.notes.setText("\n".join([*[health.text] * health.failing, *health.warnings, *advice(health)]))
        if frame and frame is not self._shown:
            self._shown, ratio = frame, self.devicePixelRatioF()
            self._decoding.ask(lambda: _image(frame, ratio), lambda image: self._show(feed, image))

    def _show(self, feed: Feed, image: QImage | None) -> None:
        if image and feed is self._feed:
            self.preview.setPixmap(QPixmap.fromImage(image))


def _image(frame: Frame, ratio: float) -> QImage | None:
    width, height = frame.picture.size
    with contextlib.suppress(DamagedFrame):
        pixels = frame.picture.colour(int(ratio * min(_PREVIEW[0], _PREVIEW[1] * width / height)))
        down, across = pixels.shape[:2]
        image = QImage(pixels.tobytes(), across, down, 3 * across, QImage.Format.Format_BGR888).copy()
        image.setDevicePixelRatio(ratio)
        return image
    return None
