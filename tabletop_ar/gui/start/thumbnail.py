"""A small map of a scenario, for the start page."""

from PyQt6.QtCore import QPointF, QRectF, Qt
from PyQt6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPolygonF
from PyQt6.QtWidgets import QWidget

from tabletop_ar.overlay.palette import side_colour
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Board
from tabletop_ar.table.pieces import TerrainKind

_MAT = "#55683f"
_GROUND: dict[TerrainKind, str] = {
    "hill": "#7d8450",
    "road": "#a8946c",
    "river": "#4f86a6",
    "ford": "#86adbf",
    "woods": "#2c4a2b",
    "trench": "#4a3c2b",
    "building": "#b9735a",
    "wall": "#b8b4a8",
    "smoke": "#d0d4d8",
}
"""From the bottom layer up."""
_UNIT_RADIUS = 3.2


class Thumbnail(QWidget):
    """Paints a scenario's table, terrain and units, small."""

    def __init__(self, scenario: Scenario) -> None:
        super().__init__()
        self._scenario = scenario
        self._kinds = load_rules(scenario.rules, {}, scenario.rules_text).terrain_kinds
        self.setMinimumSize(120, 52)

    def paintEvent(self, _event: QPaintEvent | None) -> None:
        scenario, frame = self._scenario, QPainterPath()
        width, depth = scenario.size
        scale = max(self.width() / width, self.height() / depth)

        def place(x: float, y: float) -> QPointF:
            return QPointF(
                self.width() / 2 + (x - width / 2) * scale, self.height() / 2 - (y - depth / 2) * scale
            )

        frame.addRoundedRect(QRectF(self.rect()), 5, 5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(frame, QColor(_MAT))
            painter.setClipPath(frame)
            painter.setPen(Qt.PenStyle.NoPen)
            for piece in sorted(scenario.terrain, key=lambda piece: list(_GROUND).index(piece.kind)):
                kind = self._kinds.get(piece.kind_name)
                painter.setBrush(QColor((kind and kind.colour) or _GROUND[piece.kind]))
                painter.drawPolygon(QPolygonF([place(x, y) for x, y in piece.footprint]))
            painter.setPen(QColor("white"))
            board = Board(scenario.size, scenario.sides)
            for unit in scenario.units:
                if unit.pose:
                    painter.setBrush(QColor(*side_colour(board, unit.side)))
                    painter.drawEllipse(place(*unit.pose.at), _UNIT_RADIUS, _UNIT_RADIUS)
