"""The slider and buttons that move through a timeline."""

from PyQt6.QtCore import QRectF, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent
from PyQt6.QtWidgets import QHBoxLayout, QSlider, QStyle, QVBoxLayout, QWidget

from tabletop_ar.documents.timeline import StepSize, Timeline
from tabletop_ar.gui.common.icons import icon
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.gui.read_only.controls import action, action_button

_KEYS: dict[StepSize, str] = {"turn": "Ctrl+", "phase": "Shift+", "event": ""}
_EVENT_MS = 700
_HANDLE = 7
_TURN_SPACING = 52


class _Scrubber(QSlider):
    """The timeline's slider, with the turns marked along it. A click goes straight to its place."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.timeline: Timeline | None = None
        self.setFixedHeight(42)
        self.setAccessibleName("Timeline")

    def paintEvent(self, _event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            here, free = self._x(self.value()), -1.0
            painter.fillRect(QRectF(_HANDLE, 9, self.width() - 2 * _HANDLE, 4), QColor(colours().line))
            painter.fillRect(QRectF(_HANDLE, 9, here - _HANDLE, 4), QColor(colours().accent))
            painter.setPen(QColor(colours().muted))
            starts = self.timeline.starts["turn"] if self.timeline else []
            for row in starts[:: len(starts) // self.width() + 1] if len(starts) > 1 else ():
                if self.timeline and (x := self._x(row)) > free:
                    painter.fillRect(QRectF(x, 13, 1, 20), QColor(colours().line))
                    words = f"Turn {self.timeline.moments[row].turn}"
                    painter.drawText(QRectF(x + 5, 20, 2 * _TURN_SPACING, 20), words)
                    free = x + max(_TURN_SPACING, self.fontMetrics().horizontalAdvance(words) + 10)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours().accent))
            painter.drawEllipse(QRectF(here - _HANDLE, 11 - _HANDLE, 2 * _HANDLE, 2 * _HANDLE))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event and event.buttons() & Qt.MouseButton.LeftButton:
            along, span = round(event.position().x()) - _HANDLE, self.width() - 2 * _HANDLE
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), along, span))

    def _x(self, row: int) -> float:
        return _HANDLE + (self.width() - 2 * _HANDLE) * row / max(self.maximum(), 1)


class PlaybackControls(QWidget):
    """The slider, the play button, and the buttons and keys that step by event, phase or turn."""

    moved = pyqtSignal(int)

    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self.slider = _Scrubber()
        self.slider.setRange(0, 0)
        self.slider.valueChanged.connect(self.moved)
        self.play = action(window, "Play", "Space", "play")
        self.play.setCheckable(True)
        self.play.toggled.connect(self._play)
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._play_on)
        action(window, "Start", "Home").triggered.connect(lambda: self.slider.setValue(0))
        action(window, "End", "End").triggered.connect(lambda: self.slider.setValue(self.slider.maximum()))
        backs = [self._stepper(window, stride, False) for stride in _KEYS]
        forwards = [self._stepper(window, stride, True) for stride in reversed(_KEYS)]
        row, layout = QHBoxLayout(), QVBoxLayout(self)
        row.addStretch()
        for each in (*backs, self.play, *forwards):
            row.addWidget(action_button(each))
        row.addStretch()
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.slider)
        layout.addLayout(row)

    def show_timeline(self, timeline: Timeline | None) -> None:
        self.slider.timeline = timeline
        self.slider.setMaximum(max(len(timeline.moments) - 1, 0) if timeline else 0)
        self.slider.update()

    def step(self, stride: StepSize, forwards: bool) -> None:
        if timeline := self.slider.timeline:
            self.slider.setValue(timeline.step(self.slider.value(), stride, forwards))

    def _stepper(self, window: QWidget, stride: StepSize, forwards: bool) -> QAction:
        way, key = ("next", "Right") if forwards else ("previous", "Left")
        made = action(window, f"{way.capitalize()} {stride}", _KEYS[stride] + key)
        made.setIconText(f"{stride.capitalize()}  ›" if forwards else f"‹  {stride.capitalize()}")
        made.triggered.connect(lambda: self.step(stride, forwards))
        return made

    def _play(self, playing: bool) -> None:
        self.play.setIcon(icon("freeze" if playing else "play"))
        self.play.setIconText("Pause" if playing else "Play")
        if not playing:
            self._clock.stop()
            return
        if self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._clock.start(_EVENT_MS)

    def _play_on(self) -> None:
        self.step("event", True)
        if self.slider.value() == self.slider.maximum():
            self.play.setChecked(False)
