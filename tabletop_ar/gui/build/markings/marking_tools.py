"""Tools that add objectives and deployment zones, and that drag them about."""

import math
from collections.abc import Callable

import shapely
from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeyEvent

from tabletop_ar.gui.build.tools import tool_marks
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.scenario.edits import markings
from tabletop_ar.scenario.piece_checks import outline_fault
from tabletop_ar.table.lengths import show_length
from tabletop_ar.table.markings import USUAL_OBJECTIVE_RADIUS, Objective, Zone
from tabletop_ar.table.pose import Point

FIRST_OBJECTIVE = "Objective 1"


class MarkingTool(Tool):
    """The base of these tools. It follows the pointer in round numbers, as a player would measure."""

    def __init__(self, client: GameClient) -> None:
        super().__init__()
        self._client = client
        self._at: Point | None = None

    def hover(self, pointer: Pointer) -> None:
        (x, y), (width, depth) = pointer.at, self._client.position.board.size
        step = 0.01 if pointer.ctrl else 0.5 if self._client.length_unit == "in" else 1 / 2.54
        x, y = (round(round(along / step) * step, 4) for along in (x, y))
        self._at = (min(max(x, 0.0), width), min(max(y, 0.0), depth))
        self.changed.emit()

    def leave(self) -> None:
        self._at = None
        self.changed.emit()

    def _caption(self, *lengths: float, between: str = "; ") -> list[Mark]:
        text = between.join(show_length(abs(length), self._client.length_unit) for length in lengths)
        return tool_marks.caption(self._at, text) if self._at else []


class RoundObjectiveTool(MarkingTool):
    """Puts down a round objective, as large as the last or of a radius that is dragged out."""

    hint = "Click to put it down, or drag out its radius. Hold Ctrl not to snap. Esc when you have done."
    _centre: Point | None = None

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)
        self._centre = self._at

    def drag(self, pointer: Pointer) -> None:
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        if self._centre and (objective := self._objective()):
            self._client.edit(lambda game: markings.add_objective(game, objective), "Added an objective.")
        self._centre = None

    def marks(self) -> list[Mark]:
        if not (objective := self._objective()) or not objective.at:
            return []
        shown = (objective.radius,) if self._centre else objective.at
        return tool_marks.outline(objective.region.outline, dashed=True) + self._caption(*shown)

    def _objective(self) -> Objective | None:
        if self._at is None:
            return None
        usual = [USUAL_OBJECTIVE_RADIUS, *(one.radius for one in self._client.position.board.objectives)][-1]
        centre = self._centre or self._at
        return Objective(FIRST_OBJECTIVE, centre, round(math.dist(centre, self._at), 1) or usual)


class OutlineTool(MarkingTool):
    """Makes an outline: a rectangle that is dragged out, or any shape whose corners are clicked."""

    _HOW = "Drag out a rectangle, or click each corner and press Enter. Esc when you have done."

    def __init__(self, client: GameClient, drawn: Callable[[tuple[Point, ...]], object]) -> None:
        super().__init__(client)
        self.hint, self._drawn = self._HOW, drawn
        self._corners: list[Point] = []
        self._dragging = False

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)
        if len(self._corners) > 2 and math.dist(pointer.at, self._corners[0]) <= pointer.reach:
            self._finish(tuple(self._corners))
        elif self._at and self._at not in self._corners:
            self._corners.append(self._at)

    def deactivate(self) -> None:
        self.hint, self._corners, self._dragging = self._HOW, [], False

    def drag(self, pointer: Pointer) -> None:
        self._dragging = len(self._corners) == 1
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        if self._dragging:
            self._finish(self._outline())
            self._dragging = False

    def double_click(self, pointer: Pointer) -> None:
        self._finish(tuple(self._corners))

    def key(self, event: QKeyEvent) -> bool:
        if self._corners and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish(tuple(self._corners))
        elif self._corners and event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Escape):
            del self._corners[0 if event.key() == Qt.Key.Key_Escape else -1 :]
            self.changed.emit()
        else:
            return False
        return True

    def marks(self) -> list[Mark]:
        caption = self._caption(*self._at) if self._at else []
        if self._dragging and self._at:
            size = (end - start for start, end in zip(self._corners[0], self._at, strict=True))
            caption = self._caption(*size, between=" × ")
        return tool_marks.outline(self._outline(), dashed=True) + tool_marks.handles(self._corners) + caption

    def _outline(self) -> tuple[Point, ...]:
        if self._dragging and self._at:
            (left, near), (right, far) = self._corners[0], self._at
            return ((left, near), (right, near), (right, far), (left, far))
        return (*self._corners, *filter(None, [self._at]))

    def _finish(self, outline: tuple[Point, ...]) -> None:
        if outline_fault(outline):
            self.hint = "It needs three corners or more, and must not cross itself. Backspace takes one back."
        else:
            self.hint, self._corners = self._HOW, []
            self._drawn(outline)
        self.changed.emit()


class AdjustTool(MarkingTool):
    """Drags an objective or a zone, or one of its corners."""

    hint = "Drag an objective, a zone or a corner. Hold Ctrl not to snap. Esc when you have done."
    cursor = Qt.CursorShape.ArrowCursor
    _held: tuple[Objective | Zone, int | None, Point] | None = None
    """What is being dragged, which corner of it, and from where."""

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)
        corners = (
            (marking, index, corner)
            for marking in self._markings()
            for index, corner in enumerate(marking.outline)
            if math.dist(corner, pointer.at) <= pointer.reach
        )
        wholes = (
            (marking, None, self._at or pointer.at)
            for marking in self._markings()
            if marking.region.core.distance(shapely.Point(pointer.at))
            <= marking.region.margin + pointer.reach
        )
        self._held = next(corners, None) or next(wholes, None)

    def drag(self, pointer: Pointer) -> None:
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        if self._held and (new := self._dragged()) and new != (old := self._held[0]):
            self._client.edit(lambda game: markings.replace_marking(game, old, new), f"Moved {old.name}.")
        self._held = None
        self.changed.emit()

    def marks(self) -> list[Mark]:
        if dragged := self._dragged():
            return tool_marks.outline(dragged.outline or dragged.region.outline, dashed=True)
        return tool_marks.handles(
            [at for one in self._markings() for at in one.outline or [one.region.middle]]
        )

    def _markings(self) -> tuple[Objective | Zone, ...]:
        board = self._client.position.board
        return (*board.objectives, *board.zones)

    def _dragged(self) -> Objective | Zone | None:
        if not (self._held and self._at):
            return None
        marking, corner, (x, y) = self._held
        return markings.shifted(marking, (self._at[0] - x, self._at[1] - y), corner)
