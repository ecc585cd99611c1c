"""The tape measure: drag, or click one end and then the other."""

from tabletop_ar.game.views.view import View
from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.overlay.marks.ruler import End, Measurement, measure, ruler_marks
from tabletop_ar.overlay.picking import ground_at, unit_at


class RulerTool(Tool):
    """Measures between two units or places."""

    hint = "Click or drag between two units or places. Hold Ctrl not to snap to a base. Esc ends."

    def __init__(self, canvas: TableCanvas) -> None:
        super().__init__()
        self._canvas = canvas
        self._ends: tuple[End, End] | None = None
        self._awaiting_second_click = False
        self._measured: tuple[View, Measurement] | None = None

    @property
    def measurement(self) -> Measurement | None:
        """The current measurement, if any. It follows its units as they move."""
        view = self._canvas.view
        if view is None or self._ends is None or self._ends[0] == self._ends[1]:
            return None
        if self._measured is None or self._measured[0] is not view:
            self._measured = (view, measure(view, *self._ends))
        return self._measured[1]

    def press(self, pointer: Pointer) -> None:
        if self._awaiting_second_click:
            self.hover(pointer)
        else:
            self._lay((end := self._end_at(pointer), end))
        self._awaiting_second_click = not self._awaiting_second_click

    def drag(self, pointer: Pointer) -> None:
        self._awaiting_second_click = False
        self._stretch(pointer)

    def hover(self, pointer: Pointer) -> None:
        if self._awaiting_second_click:
            self._stretch(pointer)

    def deactivate(self) -> None:
        self._ends, self._awaiting_second_click = None, False

    def marks(self) -> list[Mark]:
        return ruler_marks(measured, self._canvas.inks) if (measured := self.measurement) else []

    def _stretch(self, pointer: Pointer) -> None:
        if self._ends:
            self._lay((self._ends[0], self._end_at(pointer)))

    def _lay(self, ends: tuple[End, End]) -> None:
        self._ends, self._measured = ends, None
        self.changed.emit()

    def _end_at(self, pointer: Pointer) -> End:
        view, projection = self._canvas.view, self._canvas.projection
        if view is None:
            return pointer.at
        unit = None if pointer.ctrl else unit_at(view, projection, pointer.screen)
        return unit or ground_at(view, projection, pointer.screen)
