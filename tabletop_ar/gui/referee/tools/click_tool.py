"""One click on the table, in answer to a question."""

from collections.abc import Callable
from dataclasses import replace

from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.overlay.marks.context import at_height
from tabletop_ar.overlay.marks.model import Mark, Shape
from tabletop_ar.overlay.palette import faded
from tabletop_ar.overlay.picking import ground_at, unit_at
from tabletop_ar.table.ground import ground_under
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point, Pose


class PlaceClick(Tool):
    """Waits for a click on a place, and passes the place on."""

    def __init__(
        self, canvas: TableCanvas, question: str, then: Callable[[Point], object], base: Unit | None = None
    ) -> None:
        """The outline of `base` follows the pointer."""
        super().__init__()
        self.hint = f"{question} Esc cancels."
        self._canvas, self._then, self._base = canvas, then, base
        self._at: Point | None = None

    def hover(self, pointer: Pointer) -> None:
        if self._canvas.view:
            self._at = ground_at(self._canvas.view, self._canvas.projection, pointer.screen)
            self.changed.emit()

    def drag(self, pointer: Pointer) -> None:
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        self.hover(pointer)
        if self._at:
            self.finished.emit()
            self._then((round(self._at[0], 2), round(self._at[1], 2)))

    def marks(self) -> list[Mark]:
        view, inks, base = self._canvas.view, self._canvas.inks, self._base
        if not (view and base and self._at):
            return []
        unit = replace(base, pose=Pose(*self._at, base.pose.heading) if base.pose else Pose(*self._at))
        outline = at_height(unit.footprint, ground_under(view.board.terrain, unit))
        return [Shape(outline, inks.pen(inks.ink, 2), faded(inks.ink, 0.25))]


class UnitClick(Tool):
    """Waits for a click on a unit, and passes its id on."""

    def __init__(
        self,
        canvas: TableCanvas,
        question: str,
        then: Callable[[str], object],
        hovering: Callable[[str | None], object],
    ) -> None:
        super().__init__()
        self.hint = f"{question} Esc cancels."
        self._canvas, self._then, self._hovering = canvas, then, hovering

    def hover(self, pointer: Pointer) -> None:
        self._hovering(self._unit_at(pointer))

    def release(self, pointer: Pointer) -> None:
        if unit := self._unit_at(pointer):
            self.finished.emit()
            self._then(unit)

    def _unit_at(self, pointer: Pointer) -> str | None:
        view = self._canvas.view
        unit = unit_at(view, self._canvas.projection, pointer.screen) if view else None
        return unit.id if unit else None
