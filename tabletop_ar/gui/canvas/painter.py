"""Drawing overlay marks and camera pictures with Qt. All of it is safe on any thread."""

import functools
from collections.abc import Sequence

import cv2
import numpy as np
from PyQt6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetricsF, QImage, QPainter, QPainterPath, QPen, QPolygonF, QRegion

from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.drawing import draw
from tabletop_ar.overlay.render.ink import Ink, Path, Text
from tabletop_ar.overlay.render.repainting import Drawing
from tabletop_ar.overlay.render.straightening import Pixels
from tabletop_ar.table.pose import Floats, Point


def paint_marks(
    painter: QPainter, marks: Sequence[Mark], projection: Projection, size: Point, scale: float
) -> None:
    """Draw marks with a painter, onto a canvas of `size` pixels."""
    _paint(painter, draw(marks, projection, size, _text_width, scale))


class MarksPainter:
    """Draws marks on transparent images, painting only what differs from the last. For one thread."""

    def __init__(self) -> None:
        self._last: tuple[Drawing, QImage] | None = None

    def image(
        self, marks: Sequence[Mark], projection: Projection, size: Point, scale: float, density: float
    ) -> tuple[QImage, list[Text]]:
        """A new image and its texts. `density` is the screen's dots for each of `size`'s pixels."""
        drawing = Drawing(draw(marks, projection, size, _text_width, scale))
        dots = QSize(*(max(round(length * density), 1) for length in size))
        changes = None
        if self._last and (self._last[1].size(), self._last[1].devicePixelRatio()) == (dots, density):
            changes = drawing.changes_since(self._last[0])
        if self._last and changes is not None:
            image = _repainted(self._last[1], drawing, changes.clip(0, max(size) + 1))
        else:
            image = QImage(dots, QImage.Format.Format_ARGB32_Premultiplied)
            image.setDevicePixelRatio(density)
            image.fill(0)
            with QPainter(image) as painter:
                _paint(painter, drawing.ink)
        self._last = (drawing, image)
        return QImage(image), [item for item in drawing.ink if isinstance(item, Text)]


def _repainted(last: QImage, drawing: Drawing, boxes: Floats) -> QImage:
    """A copy of an image, with these boxes cleared and painted again."""
    image, region = last.copy(), QRegion()
    for left, top, right, bottom in boxes.astype(int).tolist():
        region = region.united(QRect(left, top, right - left, bottom - top))
    with QPainter(image) as painter:
        painter.setClipRegion(region)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
        painter.fillRect(region.boundingRect().adjusted(-1, -1, 1, 1), Qt.GlobalColor.black)
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
        _paint(painter, drawing.within(boxes))
    return image


def _paint(painter: QPainter, ink: Sequence[Ink]) -> None:
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
    for item in ink:
        if isinstance(item, Path):
            _paint_path(painter, item)
        else:
            _paint_text(painter, item)


def picture_image(pixels: Pixels, shown: Point | None = None) -> QImage:
    """Convert a BGR picture, shrunk to the size it is `shown` at: Qt's own shrinking makes tags shimmer."""
    height, width = pixels.shape[:2]
    if shown and shown[0] < width:
        how = cv2.INTER_AREA if shown[0] < width / 2 else cv2.INTER_LINEAR
        width, height = (max(round(length), 1) for length in shown)
        pixels = np.asarray(cv2.resize(pixels, (width, height), interpolation=how), np.uint8)
    image = QImage(width, height, QImage.Format.Format_RGB32)
    memory = image.bits()
    assert memory is not None
    memory.setsize(image.sizeInBytes())
    target = np.frombuffer(memory, np.uint8).reshape(height, width, 4)  # type: ignore[call-overload]
    cv2.cvtColor(pixels, cv2.COLOR_BGR2BGRA, target)
    return image


def _paint_path(painter: QPainter, item: Path) -> None:
    if item.stroke:
        pen = QPen(QColor(*item.stroke), item.width)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        if item.dashes:
            pen.setDashPattern([length / item.width for length in item.dashes])
        painter.setPen(pen)
    else:
        painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(*item.fill) if item.fill else Qt.BrushStyle.NoBrush)
    path = QPainterPath()
    for ring in item.rings:
        path.addPolygon(_polygon(ring))
        if item.closed:
            path.closeSubpath()
    painter.drawPath(path)


def _paint_text(painter: QPainter, item: Text) -> None:
    box = QRectF(*item.box)
    if item.background:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(*item.background))
        painter.drawRoundedRect(box, item.size / 3, item.size / 3)
    painter.setPen(QColor(*item.colour))
    painter.setFont(_font(item.size, item.bold))
    flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip
    painter.drawText(box, flags, item.text)


def _polygon(points: Floats) -> QPolygonF:
    polygon = QPolygonF()
    polygon.fill(QPointF(), len(points))
    if memory := polygon.data():
        memory.setsize(len(points) * 16)
        np.frombuffer(memory, np.float64).reshape(-1, 2)[:] = points  # type: ignore[call-overload]
    return polygon


def _font(size: float, bold: bool) -> QFont:
    font = QFont()
    font.setPixelSize(max(round(size), 1))
    font.setBold(bold)
    return font


@functools.lru_cache(maxsize=4096)
def _text_width(text: str, size: float, bold: bool) -> float:
    return QFontMetricsF(_font(size, bold)).horizontalAdvance(text)
