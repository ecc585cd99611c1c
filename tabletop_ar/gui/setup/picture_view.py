"""A widget that shows the camera's picture with marks over it, and picks points through a magnifier."""

import math
from dataclasses import dataclass

from PyQt6.QtCore import QEvent, QPointF, QRectF, QSizeF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PyQt6.QtWidgets import QSizePolicy, QWidget

from tabletop_ar.gui.common.theme import colours
from tabletop_ar.table.pose import Point

# Okabe and Ito's sky blue and orange, which read on any mat.
GOOD, BAD = "#56b4e9", "#e69f00"
_ZOOM, _MAGNIFIER, _GRAB = 6, 170, 14
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


@dataclass(frozen=True)
class PictureMarks:
    """Lines, areas and labels to draw over the picture.

    Places are shares of the picture's width and height.
    """

    lines: tuple[tuple[Point, ...], ...] = ()
    patches: tuple[tuple[Point, ...], ...] = ()
    labels: tuple[tuple[Point, str, str], ...] = ()
    """A place, its words and their colour."""


class PictureView(QWidget):
    """Shows a camera's picture, and lets the user pick points on it."""

    picked = pyqtSignal()
    """A point was put down or moved."""

    def __init__(self) -> None:
        super().__init__()
        self.picks: list[Point] = []
        self._names: tuple[str, ...] = ()
        self._full: QImage | None = None
        self._small: QImage | None = None
        self._sketch = PictureMarks()
        self._message = ""
        self._aim: Point | None = None
        self._held: int | None = None
        self._mouse = QPointF()
        self.setMinimumSize(480, 320)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAccessibleName("The camera's picture")

    @property
    def has_picture(self) -> bool:
        return self._full is not None

    def show_picture(self, full: QImage, small: QImage) -> None:
        """Show a picture. `small` is a copy at about the widget's size: shrinking here would be slow."""
        self._full, self._small = full, small
        self.update()

    def show_message(self, message: str) -> None:
        self._full, self._small, self._message = None, None, message
        self.update()

    def show_sketch(self, sketch: PictureMarks) -> None:
        self._sketch = sketch
        self.update()

    def ask_for(self, names: tuple[str, ...], picks: tuple[Point, ...] = ()) -> None:
        """Let the user pick a point for each name; with none, stop picking."""
        self._names, self.picks, self._held, self._aim = names, list(picks), None, None
        self.setCursor(Qt.CursorShape.CrossCursor if names else Qt.CursorShape.ArrowCursor)
        self.update()

    def widget_from_share(self, share: Point) -> QPointF:
        frame = self._frame()
        return frame.topLeft() + QPointF(share[0] * frame.width(), share[1] * frame.height())

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if not (event and self._names and self._full and event.button() == Qt.MouseButton.LeftButton):
            return
        self._mouse = event.position()
        gaps = [math.dist(_pair(self.widget_from_share(pick)), _pair(self._mouse)) for pick in self.picks]
        if min(gaps, default=math.inf) > _GRAB and len(self.picks) < len(self._names):
            self.picks.append(self._share(self._mouse))
            self._held = len(self.picks) - 1
        else:
            self._held = gaps.index(min(gaps))
            if min(gaps) > _GRAB:
                self.picks[self._held] = self._share(self._mouse)
        self._nudge(QPointF())

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if not (event and self._names and self._full):
            return
        moved, self._mouse = event.position() - self._mouse, event.position()
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._nudge(moved / _ZOOM)  # so that the point keeps pace with the mouse in the magnifier
        else:
            self._aim = self._share(self._mouse)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if event and event.button() == Qt.MouseButton.LeftButton and self._held is not None:
            self.picked.emit()

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        arrow = next((way for key, way in _ARROWS.items() if event and event.key() == key), None)
        if arrow and self._held is not None and self._full:
            self._nudge(QPointF(*arrow) * (self._frame().width() / self._full.width() / 2))
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() in _ARROWS and not event.isAutoRepeat() and self._held is not None:
            self.picked.emit()

    def leaveEvent(self, event: QEvent | None) -> None:
        self._aim = None
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().backdrop))
            if not (self._full and self._small):
                painter.setPen(QColor(colours().muted))
                middle = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
                painter.drawText(self.rect().adjusted(40, 0, -40, 0), middle, self._message)
                return
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.drawImage(self._frame(), self._small)
            self._paint_sketch(painter)
            for pick, name in zip(self.picks, self._names, strict=False):
                _cross(painter, self.widget_from_share(pick), 10)
                self._paint_label(painter, pick, name, GOOD)
            if self._aim:
                self._paint_magnifier(painter, self._aim, self._full)

    def _paint_sketch(self, painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(GOOD.replace("#", "#50")))
        for patch in self._sketch.patches:
            painter.drawPolygon(QPolygonF(map(self.widget_from_share, patch)))
        painter.setPen(QPen(QColor(255, 255, 255, 170), 1))
        for line in self._sketch.lines:
            painter.drawPolyline(QPolygonF(map(self.widget_from_share, line)))
        for place, text, colour in self._sketch.labels:
            painter.setPen(QPen(QColor(colour), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(self.widget_from_share(place), _GRAB, _GRAB)
            self._paint_label(painter, place, text, colour)

    def _paint_label(self, painter: QPainter, share: Point, text: str, colour: str) -> None:
        """Beside its place, on the side nearer the picture's middle."""
        box = QRectF(0, 0, self.fontMetrics().horizontalAdvance(text) + 12, self.fontMetrics().height() + 4)
        across, down = (math.copysign(1, 0.5 - each) for each in share)
        box.moveCenter(self.widget_from_share(share) + QPointF(across * (box.width() / 2 + 12), down * 20))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor("black"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _paint_magnifier(self, painter: QPainter, aim: Point, full: QImage) -> None:
        box = QRectF(0, 0, _MAGNIFIER, _MAGNIFIER)
        inward = QPointF(*(math.copysign(_MAGNIFIER / 2 + 36, 0.5 - each) for each in aim))
        box.moveCenter(self.widget_from_share(aim) + inward)
        side = _MAGNIFIER / _ZOOM * full.width() / self._frame().width()
        seen = QRectF(aim[0] * full.width() - side / 2, aim[1] * full.height() - side / 2, side, side)
        painter.fillRect(box, QColor("black"))
        painter.drawImage(box, full, seen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor("white"), 2))
        painter.drawRect(box)
        _cross(painter, box.center(), _MAGNIFIER / 2)

    def _nudge(self, by: QPointF) -> None:
        if self._held is not None:
            self._aim = self.picks[self._held] = self._share(
                self.widget_from_share(self.picks[self._held]) + by
            )
            self.update()

    def _frame(self) -> QRectF:
        shape = QSizeF(self._full.size() if self._full else self.size())
        frame = QRectF(QPointF(), shape.scaled(QSizeF(self.size()), Qt.AspectRatioMode.KeepAspectRatio))
        frame.moveCenter(QRectF(self.rect()).center())
        return frame

    def _share(self, point: QPointF) -> Point:
        frame = self._frame()
        across, down = (point.x() - frame.x()) / frame.width(), (point.y() - frame.y()) / frame.height()
        return (min(max(across, 0), 0.9999), min(max(down, 0), 0.9999))


def _pair(point: QPointF) -> Point:
    return (point.x(), point.y())


def _cross(painter: QPainter, middle: QPointF, reach: float) -> None:
    """Open at the middle, so that it never hides the point."""
    for colour, width in (("black", 3), ("white", 1)):
        painter.setPen(QPen(QColor(colour), width))
        for way in _ARROWS.values():
            painter.drawLine(middle + QPointF(*way) * 4, middle + QPointF(*way) * reach)
