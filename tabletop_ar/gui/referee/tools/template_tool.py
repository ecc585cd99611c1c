"""Lays round and line templates with the mouse."""

import math
from dataclasses import dataclass
from typing import Any

from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.canvas.tool import Pointer, Tool
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.overlay.mark_types import Mark
from tabletop_ar.overlay.marks.markings import template_marks
from tabletop_ar.overlay.picking import ground_at, unit_at
from tabletop_ar.scenario.edits.pieces import next_name
from tabletop_ar.table.markings import USUAL_TEMPLATE_NAME, Template
from tabletop_ar.table.occupancy import line_template, under_template
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point

_SHORTEST_LINE = 0.1
_KEEPING = "Shift keeps the last one. Esc ends."


@dataclass(frozen=True)
class TemplateShape:
    """The template that the tool lays next."""

    is_line: bool = False
    width: float = 3.0
    """A round one's diameter, or a line's width."""
    length: float | None = None
    """Of a line. With None it ends at the pointer."""
    side: str | None = None
    """The only side that is shown it."""


class TemplateTool(Tool):
    """Shows a template and who is under it as the pointer moves, and lays it at a click."""

    def __init__(self, client: GameClient, canvas: TableCanvas) -> None:
        super().__init__()
        self._client, self._canvas = client, canvas
        self._at: Point | None = None
        self._start: Unit | Point | None = None
        self.set_shape(TemplateShape())

    def set_shape(self, shape: TemplateShape) -> None:
        self.shape, self._start = shape, None
        how = "Click the firer or a place, then where the line goes." if shape.is_line else "Click to lay it."
        self.hint = f"{how} {_KEEPING}"
        self.changed.emit()

    def hover(self, pointer: Pointer) -> None:
        x, y = ground_at(self._client.view, self._canvas.projection, pointer.screen)
        self._at = (round(x, 2), round(y, 2))
        self.changed.emit()

    def press(self, pointer: Pointer) -> None:
        self.hover(pointer)
        if self.shape.is_line and self._start is None:
            firer = unit_at(self._client.view, self._canvas.projection, pointer.screen)
            self._start = self._at if pointer.ctrl else firer or self._at

    def drag(self, pointer: Pointer) -> None:
        self.hover(pointer)

    def release(self, pointer: Pointer) -> None:
        self.hover(pointer)
        if self.shape.is_line and self._is_on_start(pointer):
            return  # the first of two clicks
        if template := self._template():
            taken = {laid.name for laid in self._client.view.board.templates} if pointer.shift else set()
            name = {"name": next_name(template.name, taken), "side": self.shape.side}
            self._client.act("template", self._arguments(template) | name)
            self.deactivate()

    def leave(self) -> None:
        self._at = None
        self.changed.emit()

    def deactivate(self) -> None:
        self._start = None
        self.leave()

    def marks(self) -> list[Mark]:
        if (template := self._template()) is None:
            return []
        board = self._client.view.board
        return template_marks(self._canvas.inks, template, under_template(template, board.on_the_table))

    def _template(self) -> Template | None:
        shape, start, at = self.shape, self._start, self._at
        if at and not shape.is_line:
            return Template(USUAL_TEMPLATE_NAME, at, shape.width)
        if at and start:
            return line_template(USUAL_TEMPLATE_NAME, start, at, shape.width, shape.length)
        return None

    def _arguments(self, template: Template) -> dict[str, Any]:
        if not self.shape.is_line:
            return {"at": template.at, "radius": template.width / 2}
        start = {"firer": template.firer} if template.firer else {"at": template.at}
        return start | {"to": self._at, "width": template.width, "length": self.shape.length}

    def _is_on_start(self, pointer: Pointer) -> bool:
        if isinstance(self._start, Unit):
            under = unit_at(self._client.view, self._canvas.projection, pointer.screen)
            return under is not None and under.id == self._start.id
        near = max(pointer.reach / 2, _SHORTEST_LINE)
        return self._start is None or self._at is None or math.dist(self._start, self._at) < near
