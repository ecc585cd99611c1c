"""The model's-eye picture that goes with a verdict under true line of sight."""

from itertools import groupby

import numpy as np
from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QBrush, QColor, QPainter, QPaintEvent, QPen, QPolygonF
from PyQt6.QtWidgets import QWidget

from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.common.jobs import LatestJobRunner
from tabletop_ar.table.pose import Floats
from tabletop_ar.table.true_sight.eye_view import SHAPE, EyeView

_HEIGHT = 96
_SKY, _SEEN, _INK = "#dfe9f2", "#f5b81c", "#1b1f24"
_OBSTACLES = {
    "hill": "#a68d63",
    "woods": "#5b8a57",
    "building": "#9c8f8a",
    "wall": "#8b939c",
    "unit": "#6e7fa3",
}
_OTHER_OBSTACLE = "#b4b9bf"


class EyePicture(QWidget):
    """Paints a target as its observer sees it: the seen part bright, the hidden part hatched."""

    shown = pyqtSignal()
    """It has appeared or gone."""

    def __init__(self) -> None:
        super().__init__()
        self.picture: EyeView | None = None
        self._jobs = LatestJobRunner(self)
        self.setFixedHeight(_HEIGHT)
        self.setToolTip("The target from the top of the observer. Yellow is seen, and hatched is hidden.")
        self.setAccessibleName("The observer's view of the target")
        self.hide()

    def show_sighting(self, view: View, sighting: Sighting | None) -> None:
        """Work the picture out off the window's thread. It is hidden under rules that give none."""
        self._jobs.ask(lambda: view.eye_view(sighting) if sighting else None, self._show)

    def _show(self, picture: EyeView | None) -> None:
        had_none, self.picture = self.picture is None, picture
        self.setVisible(picture is not None)
        if had_none != (picture is None):
            self.shown.emit()
        self.update()

    def paintEvent(self, event: QPaintEvent | None) -> None:
        if (picture := self.picture) is None:
            return
        width = min(self.width(), _HEIGHT * SHAPE)
        frame = QRectF((self.width() - width) / 2, 0, width, width / SHAPE)

        def band(strips: list[int], low: Floats, high: Floats) -> QPolygonF:
            across = np.column_stack([picture.edges[:-1], picture.edges[1:]])[strips].ravel()
            up = np.append(high[strips].repeat(2), low[strips].repeat(2)[::-1])
            places = zip(np.append(across, across[::-1]), up, strict=True)
            return QPolygonF(
                [QPointF(frame.x() + x * frame.width(), (1 - y) * frame.height()) for x, y in places]
            )

        target = np.flatnonzero(picture.top > picture.foot).tolist()
        shown_from = picture.skyline.clip(picture.foot, picture.top)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipRect(frame)
            painter.fillRect(frame, QColor(_SKY))
            painter.setPen(Qt.PenStyle.NoPen)
            for kind, strips in groupby(range(len(picture.kinds)), picture.kinds.__getitem__):
                painter.setBrush(QColor(_OBSTACLES.get(kind, _OTHER_OBSTACLE)))
                painter.drawPolygon(band(list(strips), np.zeros_like(picture.skyline), picture.skyline))
            painter.setBrush(QColor(_SEEN))
            painter.drawPolygon(band(target, shown_from, picture.top))
            painter.setBrush(QBrush(QColor(_INK), Qt.BrushStyle.BDiagPattern))
            painter.drawPolygon(band(target, picture.foot, shown_from))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.setPen(QPen(QColor(_INK), 1.2))
            painter.drawPolygon(band(target, picture.foot, picture.top))
