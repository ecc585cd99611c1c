"""One click on the table, in answer to a question."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tabletop_ar.game.actions.groups import formation_poses
from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.overlay.mark_types import Mark, Shape
from tabletop_ar.overlay.marks.context import at_height
from tabletop_ar.overlay.palette import faded
from tabletop_ar.overlay.picking import formation_at, ground_at, unit_at
from tabletop_ar.table.ground import ground_under
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point


class PlaceClick(Tool):
    """Waits for a click on a place, and passes the place on."""

    def __init__(
        self, canvas: TableCanvas, question: str, then: Callable[[Point], object], base: Sequence[Unit] = ()
    ) -> None:
        """The outlines of the units in `base` follow the pointer."""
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
        poses = formation_poses(base, self._at, None)
        units = (replace(unit, pose=poses[unit.id]) for unit in base)
        outlines = (at_height(unit.footprint, ground_under(view.board.terrain, unit)) for unit in units)
        return [Shape(outline, inks.pen(inks.ink, 2), faded(inks.ink, 0.25)) for outline in outlines]


class UnitClick(Tool):
    """Waits for a click on a unit or a detachment, and passes the ids on."""

    def __init__(
        self,
        canvas: TableCanvas,
        question: str,
        then: Callable[[Sequence[str]], object],
        hovering: Callable[[str | None], object],
        enemies_of: str | None = None,
        whole: bool = False,
    ) -> None:
        """Friends of `enemies_of` are passed over. With `whole`, a model stands for its detachment."""
        super().__init__()
        self.hint = f"{question} Esc cancels."
        self._canvas, self._then, self._hovering = canvas, then, hovering
        self._enemies_of, self._whole = enemies_of, whole

    def hover(self, pointer: Pointer) -> None:
        self._hovering(next(iter(self._wanted(self._units_at(pointer))), None))

    def release(self, pointer: Pointer) -> None:
        self.choose(self._units_at(pointer))

    def choose(self, units: Sequence[str]) -> None:
        """Answer with these units, as a click on them would."""
        if units := self._wanted(units):
            self.finished.emit()
            self._then(units)

    def _wanted(self, units: Sequence[str]) -> list[str]:
        if (view := self._canvas.view) is None:
            return []
        side, board = self._enemies_of, view.board
        return [key for key in units if side is None or board.enemies(side, board.by_id[key].side)]

    def _units_at(self, pointer: Pointer) -> Sequence[str]:
        canvas = self._canvas
        if canvas.view is None:
            return ()
        unit = unit_at(canvas.view, canvas.projection, pointer.screen)
        if unit and not self._whole:
            return (unit.id,)
        drawn = formation_at(canvas.view, canvas.projection, pointer.screen, canvas.pixels_per_inch)
        return drawn.ids if drawn else (unit.id,) if unit else canvas.labelled_at(pointer.screen)
