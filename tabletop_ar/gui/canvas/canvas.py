"""The widget that shows a view of a game, over the camera's picture or as a map."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PyQt6.QtWidgets import QWidget

from tabletop_ar.game.views.view import View
from tabletop_ar.gui.canvas.layers import MarksLayer, OverlayInput, PictureLayer
from tabletop_ar.gui.canvas.painter import paint_marks
from tabletop_ar.gui.canvas.zoomable_canvas import ZoomableCanvas
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.overlay import palette
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.overlay.picking import formation_at
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.overlay.render.ink import Text
from tabletop_ar.overlay.render.straightening import Pixels
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.camera.registration import Registration

Mode = Literal["camera", "top-down", "map"]

_LAPTOP_CANVAS = (1050, 660)
_MOST_GROWTH = 1.25
_ZOOM_STEPS = 4
"""To each doubling."""


class TableCanvas(ZoomableCanvas):
    """Draws a view's overlay over a picture or a map, with the current tool's marks on top."""

    mode_changed = pyqtSignal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.mode: Mode = "camera"
        """As asked for. Without a picture the map is shown, whatever this is."""
        self.view: View | None = None
        self.focus = Focus()
        self._least_ink = 1.0
        self._over: tuple[Mark, ...] = ()
        self._picture: Pixels | None = None
        self._registration: Registration | None = None
        self._overlay_input: OverlayInput | None = None
        self._backdrop, self._marks = PictureLayer(self), MarksLayer(self)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 220)

    @property
    def inks(self) -> palette.Palette:
        """The overlay's colours that suit what is shown."""
        if self.shows_picture:
            return palette.PHOTO
        return palette.DARK if colours().dark else palette.LIGHT

    @property
    def ink_scale(self) -> float:
        """How much to enlarge lines and lettering: a large screen is read from further off."""
        room = min(self.width() / _LAPTOP_CANVAS[0], self.height() / _LAPTOP_CANVAS[1])
        return max(self._least_ink, min(round(room, 1), _MOST_GROWTH))

    @property
    def shows_picture(self) -> bool:
        return self._picture is not None and self.mode != "map"

    @property
    def settled(self) -> bool:
        """Whether everything given so far has been drawn."""
        return not (self._backdrop.busy or self._marks.busy)

    @property
    def pixels_per_inch(self) -> float:
        """The zoom against the size of the lettering, in steps so that marks are seldom remade."""
        width, depth = self.projection.table
        scale = self.projection.pixels_per_inch((width / 2, depth / 2)) / self.ink_scale
        return float(2 ** (round(math.log2(max(scale, 0.01)) * _ZOOM_STEPS) / _ZOOM_STEPS))

    @property
    def texts(self) -> Sequence[Text]:
        """The overlay's lettering, as it was last drawn."""
        return self._marks.texts

    def labelled_at(self, pixel: Point) -> tuple[str, ...]:
        """The ids of the units of the detachment whose label is at a pixel."""
        known = self.view.board.by_id if self.view else {}
        found = (text.units for text in self.texts if text.units and QRectF(*text.box).contains(*pixel))
        return tuple(key for key in next(found, ()) if key in known)

    def detachment_at(self, view: View, pixel: Point) -> tuple[str, ...]:
        """The ids of the models of the closed detachment at a pixel, or of the one whose label is."""
        drawn = formation_at(view, self.projection, pixel, self.pixels_per_inch)
        keys = drawn.ids if drawn and drawn.closed else self.labelled_at(pixel)
        return tuple(key for key in keys if key in view.board.by_id)

    def show_view(self, view: View, focus: Focus | None = None, over: Sequence[Mark] = ()) -> None:
        """Draw a view. `focus` says what is selected and switched on; `over` are extra marks on top."""
        if self.view and self.view.side != view.side:
            self._marks.clear()
            self.update()
        self.view, self.focus, self._over, self._overlay_input = view, focus or Focus(), tuple(over), None
        self._reframe()
        self._draw_marks()

    def show_picture(self, pixels: Pixels | None, registration: Registration | None = None) -> None:
        """Put a picture behind the overlay.

        BGR, at any size of the registration's shape. Unregistered, it is shown with no marks.
        """
        before = self.projection
        self._picture, self._registration = pixels, registration
        self._reframe()
        if self.projection is before:
            self._draw_picture()

    def set_mode(self, mode: Mode) -> None:
        if mode != self.mode:
            self.mode = mode
            self._reframe()
            self.mode_changed.emit()

    def set_ink_scale(self, scale: float) -> None:
        """Enlarge lines and lettering at least this much, for reading from a distance."""
        self._least_ink = scale
        self._draw_marks()

    def widget_from_table(self, point: Sequence[float]) -> QPointF:
        """Convert a place on the table to this widget's pixels."""
        return QPointF(*self.projection.screen_from_table(point).tolist())

    def paintEvent(self, _event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colours().backdrop))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._backdrop.paint(painter, self.projection)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            self._marks.paint(painter, self.projection)
            if self.registered and self.tool and (marks := self.tool.marks()):
                paint_marks(painter, marks, self.projection, (self.width(), self.height()), self.ink_scale)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._draw_marks()

    def event(self, event: QEvent | None) -> bool:
        if event and event.type() in (QEvent.Type.PaletteChange, QEvent.Type.DevicePixelRatioChange):
            self._draw_marks()
        return super().event(event)

    def _reframe(self) -> None:
        table = self.view.board.size if self.view else self.projection.table
        wanted, registered = Projection("map", table), True
        if self._picture is not None and self.shows_picture:
            if self._registration:
                kind: Literal["camera", "straightened"] = (
                    "camera" if self.mode == "camera" else "straightened"
                )
                wanted = Projection(kind, table, self._registration)
            else:
                shape = round(self._picture.shape[1] / self._picture.shape[0], 2)
                wanted, registered = Projection("map", (72.0, 72.0 / shape)), False
        now = self.projection
        same_frame = (wanted.kind, wanted.box) == (now.kind, replace(now, scale=1.0, offset=(0.0, 0.0)).box)
        if not same_frame or registered != self.registered:
            self.registered = registered
            self._backdrop.clear()
            self._marks.clear()
            self.projection = wanted
            self.fit()
        elif wanted.registration is not now.registration or wanted.table != now.table:
            self._project(replace(wanted, scale=now.scale, offset=now.offset))

    def _project(self, projection: Projection) -> None:
        super()._project(projection)
        self._draw_picture()
        self._draw_marks()

    def _draw_picture(self) -> None:
        if self._picture is not None and self.shows_picture:
            self._backdrop.draw(self._picture, self.projection)

    def _draw_marks(self) -> None:
        if self.view and self.registered:
            made, zoom = self._overlay_input, self.pixels_per_inch
            if made is None or made.palette is not self.inks or made.focus.pixels_per_inch != zoom:
                focus = replace(self.focus, pixels_per_inch=zoom)
                made = self._overlay_input = OverlayInput(self.view, focus, self.inks, self._over)
            self._marks.draw(made, self.projection, self.ink_scale)
