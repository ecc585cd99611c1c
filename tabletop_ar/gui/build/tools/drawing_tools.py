"""Tools that add terrain: tracing, stock shapes, saved pieces and painted squares."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent

from tabletop_ar.gui.build.tools import tool_marks
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.rules.plurals import counted
from tabletop_ar.scenario.edits import terrain
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.piece_checks import outline_fault
from tabletop_ar.table.grid import Grid, Square
from tabletop_ar.table.lengths import show_length
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Point, Pose
from tabletop_ar.table.terrain_kinds import KindOfTerrain

_FREEHAND_STEP = 2.5
"""Between the points of a dragged outline, in pointer reaches: about 20 pixels."""


@dataclass(frozen=True)
class Brush:
    """The kind, shape and size of the next terrain piece."""

    kind: KindOfTerrain
    shape: str
    height: float
    width: float
    """Of a wall, a road or the like."""
    keys: dict[str, Any]
    """Values for the keys that the rules declare, such as a kind of smoke."""
    slope: float = 0.0

    @property
    def linear(self) -> bool:
        return self.kind.like in terrain.LINEAR_KINDS


class DrawingTool(Tool):
    """The base of the tools that add terrain. Each stays active for the next piece, until Escape."""

    drawn = pyqtSignal()

    def __init__(self, client: GameClient, brush: Callable[[], Brush]) -> None:
        super().__init__()
        self._client, self._brush = client, brush
        self._at: Point | None = None

    def hover(self, pointer: Pointer) -> None:
        self._at = pointer.at
        self.changed.emit()

    def leave(self) -> None:
        self._at = None
        self.changed.emit()

    def _add(self, outlines: Sequence[Sequence[Point]]) -> None:
        brush = self._brush()

        def add(scenario: Scenario) -> Scenario:
            for outline in outlines:
                scenario = terrain.add_terrain(
                    scenario, brush.kind.name, outline, brush.height, brush.keys, slope=brush.slope
                )
            return scenario

        self._client.edit(add, f"Added terrain: {brush.kind.name}.", self.drawn.emit)


class TraceTool(DrawingTool):
    """Traces an outline, or the middle of a wall or road, by clicks or freehand."""

    def __init__(self, client: GameClient, brush: Callable[[], Brush]) -> None:
        super().__init__(client, brush)
        self._points: list[Point] = []
        self._freehand = False
        self._prompt()

    def press(self, pointer: Pointer) -> None:
        points = self._points
        self._freehand = False
        if len(points) > 2 and math.dist(pointer.at, points[0]) <= pointer.reach:
            points.append(points[0])
            self._finish()
        elif not points or math.dist(pointer.at, points[-1]) > pointer.reach / 2:
            points.append(pointer.at)
            self._prompt()

    def drag(self, pointer: Pointer) -> None:
        if self._points and math.dist(pointer.at, self._points[-1]) > _FREEHAND_STEP * pointer.reach:
            self._points.append(pointer.at)
            self._freehand = True
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        """A freehand loop that comes back to its start is finished."""
        points = self._points
        back = len(points) > 4 and math.dist(pointer.at, points[0]) <= _FREEHAND_STEP * pointer.reach
        if self._freehand and back:
            points[-1] = points[0]
            self._finish()

    def double_click(self, pointer: Pointer) -> None:
        self._finish()

    def key(self, event: QKeyEvent) -> bool:
        if not self._points:
            return False
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
            return True
        if event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete, Qt.Key.Key_Escape):
            del self._points[0 if event.key() == Qt.Key.Key_Escape else -1 :]
            self._prompt()
            return True
        return False

    def marks(self) -> list[Mark]:
        line = [*self._points, *filter(None, [self._at])] if self._points else []
        rims = [mark for rim in self._outlines(line) for mark in tool_marks.outline(rim, dashed=True)]
        return rims + tool_marks.outline(line, closed=False) + tool_marks.handles(self._points)

    def _outlines(self, line: Sequence[Point]) -> list[tuple[Point, ...]]:
        brush = self._brush()
        if brush.linear and len(line) > 1:
            return terrain.strip_outlines(line, brush.width)
        return [tuple(dict.fromkeys(line))]

    def _finish(self) -> None:
        outlines = self._outlines(self._points)
        if fault := next(filter(None, map(outline_fault, outlines)), ""):
            del self._points[len(dict.fromkeys(self._points)) :]
            crossed = "The outline crosses itself." if "crosses" in fault else "It needs more points."
            self._prompt(f"{crossed} Backspace takes back a point; Esc starts again.")
        else:
            self._add(outlines)
            self._points = []
            self._prompt()

    def _prompt(self, fault: str = "") -> None:
        where = "along its middle" if self._brush().linear else "round its foot"
        going = "Enter or a double click finishes; Backspace takes back a point."
        self.hint = fault or (going if self._points else f"Click or drag {where}. Esc when you have done.")
        self.changed.emit()


class ShapeTool(DrawingTool):
    """Puts down a stock shape, at its usual size or one that is dragged out."""

    hint = "Click to put it down, or drag out its size. Esc when you have done."

    def __init__(self, client: GameClient, brush: Callable[[], Brush]) -> None:
        super().__init__(client, brush)
        self._start: Point | None = None
        self._dragged = False

    def press(self, pointer: Pointer) -> None:
        self._start, self._at, self._dragged = pointer.at, pointer.at, False

    def drag(self, pointer: Pointer) -> None:
        self._dragged = True
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        self._at = pointer.at
        if not outline_fault(outline := self._outline(pointer.at)[0]):
            self._add([outline])
        self._start, self._dragged = None, False

    def marks(self) -> list[Mark]:
        if self._at is None:
            return []
        outline, size = self._outline(self._at)
        text = " × ".join(show_length(length, self._client.length_unit) for length in size)
        return tool_marks.outline(outline, dashed=True) + tool_marks.caption(self._at, text)

    def _outline(self, at: Point) -> tuple[tuple[Point, ...], Point]:
        brush, pose = self._brush(), Pose(*at)
        size = terrain.USUAL_SHAPES[brush.kind.like][1]
        size = (size[0], brush.width) if brush.linear else size
        if self._start and self._dragged:
            (x, y), across, up = self._start, at[0] - self._start[0], at[1] - self._start[1]
            heading = math.degrees(math.atan2(up, across)) + 90 if brush.linear else 90
            size = (math.hypot(across, up), brush.width) if brush.linear else (abs(across), abs(up))
            pose = Pose(x + across / 2, y + up / 2, heading)
        return terrain.stock_outline(brush.shape, size, pose), size


class SavedPieceTool(DrawingTool):
    """Puts down a terrain piece that was saved from another game."""

    hint = "Click to put it down. Esc when you have done."

    def __init__(self, client: GameClient, brush: Callable[[], Brush], piece: Terrain) -> None:
        super().__init__(client, brush)
        self._piece = piece

    def release(self, pointer: Pointer) -> None:
        piece, pose = self._piece, Pose(*pointer.at)
        self._client.edit(
            lambda game: terrain.add_saved(game, piece, pose), f"Added {piece.name}.", self.drawn.emit
        )

    def marks(self) -> list[Mark]:
        return tool_marks.outline(np.add(self._piece.outline, self._at), dashed=True) if self._at else []


class PaintTool(DrawingTool):
    """Paints terrain on the squares of a grid, or rubs it out."""

    hint = "Click or drag over squares; hold Shift to rub them out. Esc when you have done."

    def __init__(self, client: GameClient, brush: Callable[[], Brush], grid: Grid) -> None:
        super().__init__(client, brush)
        self._grid = grid
        self._squares: dict[Square, None] = {}

    def press(self, pointer: Pointer) -> None:
        self._squares, self._at = {}, pointer.at
        self.drag(pointer)

    def drag(self, pointer: Pointer) -> None:
        """Paint up to the pointer, with the squares that a quick stroke skipped."""
        start, (width, depth) = self._at or pointer.at, self._grid.size
        steps = 2 + int(2 * math.dist(start, pointer.at) / self._grid.side)
        for x, y in np.linspace(start, pointer.at, steps):
            if 0 <= x <= width and 0 <= y <= depth:
                self._squares[self._grid.square_at((x, y))] = None
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        squares, grid, brush = list(self._squares), self._grid, self._brush()
        self._squares, many = {}, counted(len(squares), "square")
        if pointer.shift:
            self._client.edit(lambda game: terrain.rub_out_squares(game, grid, squares), f"Cleared {many}.")
        else:
            self._client.edit(
                lambda game: terrain.paint_squares(
                    game, grid, squares, brush.kind.name, brush.height, brush.keys
                ),
                f"Painted {many}: {brush.kind.name}.",
            )

    def marks(self) -> list[Mark]:
        squares = self._squares or ([self._grid.square_at(self._at)] if self._at else [])
        return [mark for square in squares for mark in tool_marks.outline(self._grid.outline(square))]
