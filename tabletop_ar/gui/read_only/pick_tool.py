"""Pointing at units and choosing one."""

from PyQt6.QtCore import Qt, pyqtSignal

from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.overlay.picking import unit_at


class PickTool(Tool):
    """Signals the unit that is pointed at or clicked."""

    picked = pyqtSignal(object)
    hovered = pyqtSignal(object)
    """Each gives a unit's id, or None."""

    hint = "Click a unit to see its lines of sight."
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, canvas: TableCanvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas

    def press(self, pointer: Pointer) -> None:
        self.picked.emit(self._under(pointer))

    def hover(self, pointer: Pointer) -> None:
        self.hovered.emit(self._under(pointer))

    def leave(self) -> None:
        self.hovered.emit(None)

    def _under(self, pointer: Pointer) -> str | None:
        view = self._canvas.view
        unit = unit_at(view, self._canvas.projection, pointer.screen) if view else None
        return unit.id if unit else None
