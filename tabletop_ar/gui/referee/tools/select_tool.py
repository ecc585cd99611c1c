"""The mouse's everyday work: hover, select, draw a box, and drag or turn a unit."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PyQt6.QtCore import Qt

from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.scene import Scene
from tabletop_ar.overlay.mark_types import DASHED, Mark, Place, Shape, Symbol
from tabletop_ar.overlay.marks.context import at_height
from tabletop_ar.overlay.marks.units import HALO
from tabletop_ar.overlay.palette import BLACK, faded
from tabletop_ar.overlay.picking import ground_at, unit_at, units_in
from tabletop_ar.presenters.units import by_hand, pair_of, with_detachments
from tabletop_ar.table.ground import ground_under
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point, Pose

_RING = HALO + 0.25
_HANDLE_PIXELS = 8
_TURN_STEP = 5
_GHOST_HINT = "Only trying it: nothing is recorded."


class SelectTool(Tool):
    """Selects, moves and turns units.

    Dragging moves a unit that was placed by hand. One that the camera follows gives a ghost.
    """

    cursor = Qt.CursorShape.ArrowCursor
    ghosts_only = False

    def __init__(self, client: GameClient, scene: Scene, canvas: TableCanvas) -> None:
        super().__init__()
        self._client, self._scene, self._canvas = client, scene, canvas
        self._start: Pointer | None = None
        self._grabbed: Unit | None = None
        self._drag: Callable[[Pointer], None] = self._draw_box
        self._carried: list[Unit] = []
        self._box: Point | None = None
        self._moving = self._dragged = False
        scene.shown.connect(self.changed)

    def hover(self, pointer: Pointer) -> None:
        on_handle = self._on_handle(pointer)
        unit = None if on_handle else self._unit_at(pointer)
        pointed = [unit] if unit or on_handle else self._detachment_at(pointer)
        self._client.set_hover(pointed[0].id if pointed and pointed[0] else None)
        holdable = on_handle or (unit and (self.ghosts_only or by_hand(unit)))
        cursor = Qt.CursorShape.OpenHandCursor if holdable else Qt.CursorShape.ArrowCursor
        if cursor != self.cursor:
            self.cursor = cursor
            self.changed.emit()

    def leave(self) -> None:
        self._client.set_hover(None)

    def deactivate(self) -> None:
        self._start = self._box = None
        self.hint = type(self).hint
        self._client.set_hover(None)
        self._scene.try_out({})

    def press(self, pointer: Pointer) -> None:
        self._start, self._dragged = pointer, False
        turning = self._on_handle(pointer)
        unit = self._grabbed = self._turnable if turning else self._unit_at(pointer)
        self._drag = self._turn if turning else self._carry if unit else self._draw_box
        if unit:
            self._moving = by_hand(unit) and not self.ghosts_only
            together = self._moving and unit.id in self._client.selection
            group = self._client.selected if together else self._clicked(pointer) if self._moving else ()
            self._carried = [u for u in group if by_hand(u)] or [unit]

    def drag(self, pointer: Pointer) -> None:
        if self._start is None:
            return
        if not self._dragged and self._grabbed:
            self._client.select(unit.id for unit in self._carried)
            self.hint = self.hint if self._moving or self.ghosts_only else _GHOST_HINT
            self.changed.emit()
        self._dragged = True
        self._drag(pointer)

    def release(self, pointer: Pointer) -> None:
        start, self._start, self._box = self._start, None, None
        if start is None:
            return
        if not self._dragged:
            self._choose(self._clicked(pointer), pointer, toggle=True)
        elif self._grabbed is None:
            self._choose(
                units_in(self._scene.view, self._canvas.projection, start.screen, pointer.screen), pointer
            )
        elif self._moving:
            if trial := self._scene.trial:
                # As one action, so that one undo takes the whole move back.
                middle = np.mean([pose.at for pose in trial.values()], axis=0).tolist()
                heading = next(iter(trial.values())).heading
                self._client.act("move", {"unit": list(trial), "to": middle, "heading": heading})
            self._client.run(lambda: None, lambda _: None if self._start else self._scene.try_out({}))
        elif not self.ghosts_only:
            self._scene.try_out({})
            self.hint = ""
        self.changed.emit()

    def double_click(self, pointer: Pointer) -> None:
        if unit := self._unit_at(pointer):
            self._choose(with_detachments(self._client.view.board, [unit]), pointer)

    def marks(self) -> list[Mark]:
        inks, projection = self._canvas.inks, self._canvas.projection
        if self._start and self._box:
            (left, top), (right, bottom) = self._start.screen, self._box
            corners = ((left, top), (right, top), (right, bottom), (left, bottom))
            outline = at_height([projection.table_from_screen(corner) for corner in corners], 0)
            return [Shape(outline, inks.pen(inks.ink, 1.2, DASHED), faded(inks.ink, 0.1))]
        return [Symbol(knob, "dot", inks.ink, 6, BLACK)] if (knob := self._handle) else []

    @property
    def _turnable(self) -> Unit | None:
        selection = self._client.selection
        unit = self._scene.view.board.by_id.get(selection[0]) if len(selection) == 1 else None
        return unit if unit and unit.pose and (self.ghosts_only or by_hand(unit)) else None

    @property
    def _handle(self) -> Place | None:
        """On the front of the ring that marks the selection."""
        if (unit := self._turnable) is None or unit.pose is None:
            return None
        x, y = unit.pose.table_from_local((0, unit.base.outline[:, 1].max() + _RING)).tolist()
        return (x, y, ground_under(self._scene.view.board.terrain, unit))

    def _on_handle(self, pointer: Pointer) -> bool:
        knob, projection = self._handle, self._canvas.projection
        return (
            knob is not None
            and math.dist(projection.screen_from_table(knob), pointer.screen) <= _HANDLE_PIXELS
        )

    def _unit_at(self, pointer: Pointer) -> Unit | None:
        return unit_at(self._scene.view, self._canvas.projection, pointer.screen)

    def _detachment_at(self, pointer: Pointer) -> list[Unit]:
        view = self._scene.view
        return [view.board.by_id[key] for key in self._canvas.detachment_at(view, pointer.screen)]

    def _clicked(self, pointer: Pointer) -> list[Unit]:
        """What a click means: a closed detachment, or once any of that is selected, the model itself."""
        unit, whole, selection = self._grabbed, self._detachment_at(pointer), self._client.selection
        within = any(each.id in selection for each in whole)
        # An enemy added to one model asks about that pair.
        pairing = len(selection) == 1 and (pointer.shift or pointer.ctrl)
        return [unit] if unit and (within or pairing or unit not in whole) else whole

    def _choose(self, units: list[Unit], pointer: Pointer, toggle: bool = False) -> None:
        keys = [unit.id for unit in units if unit.id in self._client.view.board.by_id]
        kept = self._client.selection if pointer.shift or pointer.ctrl else ()
        chosen = [
            key for key in dict.fromkeys((*kept, *keys)) if not (toggle and key in kept and key in keys)
        ]
        self._client.select(chosen, pair_of(self._client.view.board, chosen))

    def _draw_box(self, pointer: Pointer) -> None:
        self._box = pointer.screen
        self.changed.emit()

    def _carry(self, pointer: Pointer) -> None:
        assert self._start is not None
        view, projection = self._scene.view, self._canvas.projection
        first, last = (ground_at(view, projection, each.screen) for each in (self._start, pointer))
        placed = {unit.id: unit.pose for unit in self._carried if unit.pose}
        here = np.reshape([pose.at for pose in placed.values()], (-1, 2))
        # A reserve may already stand off the table; nothing is dragged further out than it is.
        least, most = np.minimum(-here, 0).max(axis=0), np.maximum(view.board.size - here, 0).min(axis=0)
        there = (here + np.clip(np.subtract(last, first), least, most)).round(2).tolist()
        poses = {key: Pose(x, y, placed[key].heading) for key, (x, y) in zip(placed, there, strict=True)}
        self._scene.try_out(poses, ghost=not self._moving)

    def _turn(self, pointer: Pointer) -> None:
        if (unit := self._grabbed) and unit.pose:
            level = ground_under(self._scene.view.board.terrain, unit)
            aim = self._canvas.projection.table_from_screen(pointer.screen, level)
            heading = round((unit.pose.heading + unit.pose.bearing_of(aim)) / _TURN_STEP) * _TURN_STEP % 360
            self._scene.try_out({unit.id: replace(unit.pose, heading=heading)}, ghost=not self._moving)


class GhostTool(SelectTool):
    """Drags any unit as a ghost, to see the verdicts that it would have there."""

    hint = "Drag a unit to try it elsewhere, and turn it by its handle. Nothing is recorded. Esc ends."
    ghosts_only = True
