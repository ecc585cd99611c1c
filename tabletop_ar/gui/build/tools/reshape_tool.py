"""Dragging a terrain piece, its points and its turning handle."""

import math
from collections.abc import Callable

import numpy as np
import shapely
from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QKeyEvent

from tabletop_ar.gui.build.tools import tool_marks
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.scenario.edits import pieces, terrain
from tabletop_ar.scenario.edits.tags import rounded_points
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.scenario.piece_checks import outline_fault
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Point, Pose

_HANDLE_GAP = 1.5
"""Inches from the rim to the turning handle."""
_TURN_STEP = 15
"""Degrees, while Shift is held."""


class ReshapeTool(Tool):
    """Moves, turns and reshapes one terrain piece."""

    picked = pyqtSignal(str)
    """The user clicked another piece, or with "" bare table."""

    hint = "Drag a piece, a point, an edge's middle or the diamond. Double-click a point to remove it."
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self, client: GameClient) -> None:
        super().__init__()
        self._client = client
        self._id = ""
        self._outline: tuple[Point, ...] | None = None
        """While it differs from the game's."""
        self._follow: Callable[[Pointer], None] | None = None
        self._edit: Callable[[Scenario], Scenario] | None = None

    @property
    def piece(self) -> Terrain | None:
        return next(
            (one for one in self._client.position.board.terrain if one.id == self._id and one.pose), None
        )

    def take(self, piece_id: str) -> None:
        self._id, self._outline, self._follow = piece_id, None, None
        self.changed.emit()

    def press(self, pointer: Pointer) -> None:
        self._edit = self._follow = None
        if (piece := self.piece) is None or not self._grip(piece, pointer):
            self.take(self._piece_at(pointer))
            self.picked.emit(self._id)
            if piece := self.piece:
                self._follow = lambda now: self._carry(piece, Pose(*pointer.at), Pose(*now.at))

    def drag(self, pointer: Pointer) -> None:
        if self._follow:
            self._follow(pointer)
            self.changed.emit()

    def release(self, pointer: Pointer) -> None:
        edit, self._edit, self._follow = self._edit, None, None
        if edit and self._outline and (piece := self.piece) and not outline_fault(self._outline):
            self._client.edit(edit, f"Adjusted {piece.name}.", self._settle)
        else:
            self._settle()

    def double_click(self, pointer: Pointer) -> None:
        if (piece := self.piece) and (
            index := _nearest(points := rounded_points(piece.footprint), pointer)
        ) is not None:
            self._reshape(piece, (*points[:index], *points[index + 1 :]))
            self.release(pointer)

    def key(self, event: QKeyEvent) -> bool:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and (piece := self.piece):
            self._client.edit(lambda scenario: pieces.remove(scenario, [piece.id]), f"Removed {piece.name}.")
            return True
        return False

    def marks(self) -> list[Mark]:
        if (piece := self.piece) is None:
            return []
        points = self._outline or rounded_points(piece.footprint)
        marks = tool_marks.outline(
            points, tool_marks.WRONG if self._outline and outline_fault(points) else tool_marks.ACTIVE
        )
        if not self._outline:
            marks += tool_marks.handles(_middles(points), tool_marks.ACTIVE, 2.5)
            marks += tool_marks.handles([self._turning_handle(points)], tool_marks.ACTIVE, 7, "diamond")
        return marks + tool_marks.handles(points)

    def _grip(self, piece: Terrain, pointer: Pointer) -> bool:
        """Take hold of one of the piece's handles, if the pointer is on one."""
        points = rounded_points(piece.footprint)
        # On a small canvas the turning handle is within reach of an edge's middle: the nearer one wins.
        index = _nearest([*points, *_middles(points), self._turning_handle(points)], pointer)
        if index is not None and index < 2 * len(points):
            added, at = divmod(index, len(points))
            before, after = points[: at + added], points[at + 1 :]
            self._follow = lambda now: self._reshape(piece, (*before, now.at, *after))
        elif math.dist(self._turning_handle(points), pointer.at) <= 1.5 * pointer.reach:
            x, y = piece.centre or pointer.at
            start = math.degrees(math.atan2(pointer.at[1] - y, pointer.at[0] - x))

            def turn(now: Pointer) -> None:
                angle = math.degrees(math.atan2(now.at[1] - y, now.at[0] - x)) - start
                step = _TURN_STEP if now.shift else 1
                self._carry(piece, Pose(x, y, 0), Pose(x, y, round(angle / step) * step))

            self._follow = turn
        return self._follow is not None

    def _turning_handle(self, points: tuple[Point, ...]) -> Point:
        """Where the turning handle is: beyond the piece, or before it if that is off the table."""
        across, along = zip(*points, strict=True)
        room = max(along) + _HANDLE_GAP <= self._client.position.board.size[1]
        return (sum(across) / len(across), max(along) + _HANDLE_GAP if room else min(along) - _HANDLE_GAP)

    def _reshape(self, piece: Terrain, outline: tuple[Point, ...]) -> None:
        self._outline = outline
        self._edit = lambda scenario: terrain.reshape(scenario, piece.id, outline)

    def _carry(self, piece: Terrain, start: Pose, end: Pose) -> None:
        self._outline = terrain.moved_points(piece.footprint, start, end)
        self._edit = lambda scenario: terrain.move_piece(scenario, piece.id, start, end)

    def _settle(self) -> None:
        if self._follow is None:
            self._outline = None
        self.changed.emit()

    def _piece_at(self, pointer: Pointer) -> str:
        """The smallest piece at a point, so that a wood on a hill can be chosen."""
        areas = {
            one.id: shapely.Polygon(one.footprint) for one in self._client.position.board.terrain if one.pose
        }
        near = [
            key for key, area in areas.items() if area.dwithin(shapely.Point(pointer.at), pointer.reach / 2)
        ]
        return min(near, key=lambda key: areas[key].area, default="")


def _nearest(points: tuple[Point, ...] | list[Point], pointer: Pointer) -> int | None:
    index = min(range(len(points)), key=lambda index: math.dist(points[index], pointer.at))
    return index if math.dist(points[index], pointer.at) <= pointer.reach else None


def _middles(points: tuple[Point, ...]) -> tuple[Point, ...]:
    return rounded_points((np.array(points) + np.roll(points, -1, axis=0)) / 2)
