"""A widget that previews a printable page or drawing, whole and on white."""

from PyQt6.QtCore import QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPainterPath, QPaintEvent, QPen, QPolygonF
from PyQt6.QtWidgets import QSizePolicy, QWidget

from tabletop_ar.documents.sheets.drawing import DASHES, WHITE, PageDrawing, PageShape, PageText

_FONT_PIXELS = 40
"""Text is set at this size and scaled, since Qt has no fractions of a pixel."""


class SketchView(QWidget):
    """Paints a `PageDrawing` scaled to fit."""

    def __init__(self, least: QSize) -> None:
        super().__init__()
        self.sketch: PageDrawing | None = None
        self.setMinimumSize(least)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_sketch(self, sketch: PageDrawing | None) -> None:
        self.sketch = sketch
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if self.sketch is None:
            return
        width, height = self.sketch.size
        scale = min(self.width() / width, self.height() / height)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate((self.width() - width * scale) / 2, (self.height() + height * scale) / 2)
            painter.scale(scale, -scale)
            painter.fillRect(QRectF(0, 0, width, height), QColor(WHITE))
            for mark in self.sketch.marks:
                if isinstance(mark, PageShape):
                    _paint_shape(painter, mark)
                else:
                    _paint_words(painter, mark)


def _paint_shape(painter: QPainter, shape: PageShape) -> None:
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.WindingFill)
    for points in shape.paths:
        outline.addPolygon(QPolygonF([QPointF(*point) for point in points]))
    if shape.fill:
        painter.fillPath(outline, QColor(shape.fill))
    if shape.line:
        pen = QPen(QColor(shape.line), shape.width)
        if shape.dashed:
            pen.setDashPattern([length / shape.width for length in DASHES])
        painter.strokePath(outline, pen)


def _paint_words(painter: QPainter, words: PageText) -> None:
    font = QFont("Arial")
    font.setPixelSize(_FONT_PIXELS)
    painter.save()
    painter.translate(*words.at)
    painter.rotate(words.angle)
    painter.scale(words.size / _FONT_PIXELS, -words.size / _FONT_PIXELS)
    painter.setFont(font)
    painter.setPen(QColor(words.colour))
    painter.drawText(QPointF(-words.align * QFontMetricsF(font).horizontalAdvance(words.text), 0), words.text)
    painter.restore()
