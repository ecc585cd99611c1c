"""Pointing at units and choosing one, or a detachment."""

from PyQt6.QtCore import Qt, pyqtSignal

from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.overlay.picking import unit_at


class PickTool(Tool):
    """Signals what is pointed at or clicked."""

    picked = pyqtSignal(object)
    """Some units' ids: a closed detachment's, or once any of that is selected, the one model's."""
    hovered = pyqtSignal(object)
    """A unit's id, or None."""

    hint = "Click a unit to see its lines of sight."
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, canvas: TableCanvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas

    def press(self, pointer: Pointer) -> None:
        canvas, key = self._canvas, self._under(pointer)
        whole = canvas.detachment_at(canvas.view, pointer.screen) if canvas.view else ()
        alone = key is not None and (key not in whole or not set(whole).isdisjoint(canvas.focus.selected))
        self.picked.emit((key,) if alone else whole)

    def hover(self, pointer: Pointer) -> None:
        self.hovered.emit(self._under(pointer))

    def leave(self) -> None:
        self.hovered.emit(None)

    def _under(self, pointer: Pointer) -> str | None:
        view = self._canvas.view
        unit = unit_at(view, self._canvas.projection, pointer.screen) if view else None
        return unit.id if unit else None
