"""Zooming and panning, and the mouse handed to a tool as places on the table."""

import numpy as np
from PyQt6.QtCore import QEvent, QPoint, QPointF, Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent, QMouseEvent, QNativeGestureEvent, QResizeEvent, QWheelEvent
from PyQt6.QtWidgets import QWidget

from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.overlay.projection import Projection
from tabletop_ar.table.pose import Point

_MARGIN = 14
_BORDER = 1.5
"""Inches of floor shown round the table."""
_RIM = np.array([(x, y) for x in (0, 0.5, 1) for y in (0, 0.5, 1)])
_REACH_PIXELS = 8
# A click made standing up, on a trackpad, wanders by about this many pixels.
_CLICK_WANDER = 5
_ZOOM_PER_NOTCH = 1.25
_LEAST_ZOOM, _MOST_ZOOM = 0.5, 16.0
# While a tool is in hand these are its own, whatever they do in the menus.
_TOOL_KEYS = (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Backspace, Qt.Key.Key_Delete)


class ZoomableCanvas(QWidget):
    """A widget that zooms and pans over the table, and passes the mouse to one tool at a time."""

    tool_changed = pyqtSignal()
    """Another tool has the mouse, or its hint is new."""
    menu_wanted = pyqtSignal(object, QPoint)
    """A right click: its `Pointer`, and its place on the screen."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.projection = Projection("map", (72.0, 48.0))
        self.registered = True
        """False while a picture is shown whose pixels cannot be placed on the table."""
        self.tool: Tool | None = None
        self._idle_tool: Tool | None = None
        self._fitted = True
        self._pressed: tuple[Qt.MouseButton, QPointF] | None = None
        self._dragging = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)

    def set_idle_tool(self, tool: Tool) -> None:
        """Choose the tool that has the mouse whenever no other does."""
        self._idle_tool = tool
        self.set_tool(None)

    def set_tool(self, tool: Tool | None) -> None:
        """Give the mouse to a tool, or with None back to the idle tool."""
        former, self.tool = self.tool, tool or self._idle_tool
        if former is self.tool:
            return
        self._pressed = None
        if former:
            former.changed.disconnect(self._show_tool)
            former.finished.disconnect(self._end_tool)
        if self.tool:
            self.tool.changed.connect(self._show_tool)
            self.tool.finished.connect(self._end_tool)
        if tool:
            self.setFocus()
        if former:
            former.deactivate()
        self._show_tool()

    def fit(self) -> None:
        """Show the whole table, and keep doing so when the widget is resized."""
        self._fitted = True
        self._project(self._whole)

    def zoom(self, factor: float, about: Point | None = None) -> None:
        now = self.projection.scale / self._whole.scale
        factor = min(max(now * factor, _LEAST_ZOOM), _MOST_ZOOM) / now
        self._fitted = False
        self._project(self.projection.zoomed(factor, about or (self.width() / 2, self.height() / 2)))

    def pan(self, by: Point) -> None:
        """Move the table by so many pixels. Some of it always stays in the middle of the canvas."""
        left, top, width, height = self.projection.box
        x, y = self.width() / 2 - left, self.height() / 2 - top
        self._fitted = False
        self._project(self.projection.panned((min(max(by[0], x - width), x), min(max(by[1], y - height), y))))

    def bring_into_view(self, at: Point) -> None:
        """Pan to a place on the table, if it is out of sight."""
        x, y = self.projection.screen_from_table(at).tolist()
        if self.registered and not (0 <= x <= self.width() and 0 <= y <= self.height()):
            self.pan((self.width() / 2 - x, self.height() / 2 - y))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if self._fitted:
            self.fit()

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event:
            at = event.position()
            self.zoom(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), (at.x(), at.y()))

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QNativeGestureEvent):
            if event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
                self.zoom(1 + event.value(), (event.position().x(), event.position().y()))
            return True
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.ShortcutOverride
            and self._claims(event)
        ):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        if event is None or (self.tool and self.tool.key(event)):
            return
        if event.key() == Qt.Key.Key_Escape and self.tool is not self._idle_tool:
            self.set_tool(None)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and self._pressed is None:
            self._pressed, self._dragging = (event.button(), event.position()), False
            if self.tool and self._for_tool(event.button()):
                self.tool.press(self._pointer(event))

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        if event and self.tool and self._for_tool(event.button()):
            self._pressed = None
            self.tool.double_click(self._pointer(event))
        else:
            self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        if event is None:
            return
        if self._pressed is None or not event.buttons():
            self._pressed = None
            if self.tool and self.registered:
                self.tool.hover(self._pointer(event))
            return
        button, start = self._pressed
        moved = event.position() - start
        self._dragging = self._dragging or moved.manhattanLength() > _CLICK_WANDER
        if self._dragging and self.tool and self._for_tool(button):
            self.tool.drag(self._pointer(event))
        elif self._dragging:
            self._pressed = (button, event.position())
            self.pan((moved.x(), moved.y()))

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        if event is None or self._pressed is None or event.button() != self._pressed[0]:
            return
        self._pressed = None
        if self.tool and self._for_tool(event.button()):
            self.tool.release(self._pointer(event))
        elif event.button() == Qt.MouseButton.RightButton and self.registered and not self._dragging:
            self.menu_wanted.emit(self._pointer(event), event.globalPosition().toPoint())

    def leaveEvent(self, event: QEvent | None) -> None:
        if self.tool:
            self.tool.leave()

    @property
    def _whole(self) -> Projection:
        """The projection that fits the table. A camera's picture of the floor may run off the canvas."""
        size = np.array([self.width(), self.height()], float)
        whole = self.projection.fitted((size[0], size[1]), _MARGIN)
        if whole.kind != "camera":
            return whole
        left, top, width, height = whole.box
        rim = whole.screen_from_table(
            (_RIM - 0.5) * np.add(whole.table, 2 * _BORDER) + np.divide(whole.table, 2)
        )
        rim = rim.clip((left, top), (left + width, top + height))
        low, high = rim.min(axis=0), rim.max(axis=0)
        factor = float(np.clip((size / np.maximum(high - low, 1)).min(), 1, 3))
        (x, y), (right, down) = ((low + high) / 2).tolist(), ((size - low - high) / 2).tolist()
        return whole.zoomed(factor, (x, y)).panned((right, down))

    def _project(self, projection: Projection) -> None:
        self.projection = projection
        self.update()

    def _for_tool(self, button: Qt.MouseButton) -> bool:
        return button == Qt.MouseButton.LeftButton and self.registered

    def _pointer(self, event: QMouseEvent) -> Pointer:
        projection, screen = self.projection, (event.position().x(), event.position().y())
        at = projection.table_from_screen(screen)
        keys = event.modifiers()
        return Pointer(
            at,
            screen,
            _REACH_PIXELS / max(projection.pixels_per_inch(at), 1e-3),
            shift=bool(keys & Qt.KeyboardModifier.ShiftModifier),
            ctrl=bool(keys & Qt.KeyboardModifier.ControlModifier),
        )

    def _claims(self, event: QKeyEvent) -> bool:
        return self.tool is not self._idle_tool and event.key() in _TOOL_KEYS

    def _end_tool(self) -> None:
        self.set_tool(None)

    def _show_tool(self) -> None:
        self.setCursor(self.tool.cursor if self.tool else Qt.CursorShape.ArrowCursor)
        self.update()
        self.tool_changed.emit()
