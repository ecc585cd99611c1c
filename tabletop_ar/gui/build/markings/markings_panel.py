"""The Objectives tab, in which objectives and deployment zones are drawn and changed."""

from collections.abc import Sequence
from functools import partial

from PyQt6.QtGui import QHideEvent
from PyQt6.QtWidgets import QLineEdit, QMenu, QPushButton, QVBoxLayout, QWidget

from tabletop_ar.gui.build.controls import add_menu_item, choice, menu_button, set_choices
from tabletop_ar.gui.build.markings.marking_tools import (
    FIRST_OBJECTIVE,
    AdjustTool,
    MarkingTool,
    OutlineTool,
    RoundObjectiveTool,
)
from tabletop_ar.gui.build.piece_table import PieceTable
from tabletop_ar.gui.canvas.tool import Tool
from tabletop_ar.gui.canvas.zoomable_canvas import ZoomableCanvas
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.scenario.edits import markings
from tabletop_ar.scenario.edits.columns import Column
from tabletop_ar.scenario.edits.markings import MarkingRow
from tabletop_ar.table.lengths import parse_length, show_length
from tabletop_ar.table.markings import Objective
from tabletop_ar.table.pose import Point

_USUAL_DEPTH = 12.0
_NO_OBJECTIVES = "No objectives yet. The side with most models at one holds it."
_NO_ZONES = "No deployment zones yet. Draw one for a side, or choose a standard pair."


class MarkingsPanel(QWidget):
    """A table of objectives and one of deployment zones, each with the tools that add to it."""

    def __init__(self, client: GameClient, canvas: ZoomableCanvas) -> None:
        super().__init__()
        self._client, self._canvas = client, canvas
        self._buttons: dict[Tool, QPushButton] = {}
        self.objectives = PieceTable(
            client, self._objectives, "objective", _NO_OBJECTIVES, markings.remove_objectives
        )
        self.zones = PieceTable(client, self._zones, "zone", _NO_ZONES, markings.remove_zones)
        self.side = choice("Side", tip="The side that deploys in the next zone")
        self.zone_depth = QLineEdit(show_length(_USUAL_DEPTH, client.length_unit))
        self.zone_depth.setAccessibleName("Depth")
        self.zone_depth.setFixedWidth(78)
        objective_tools = (
            self._tool_button("Put down", "A round objective", RoundObjectiveTool(client)),
            self._tool_button(
                "Outline", "An objective of any shape", OutlineTool(client, self._add_objective)
            ),
            self._tool_button("Adjust", "Drag an objective, a zone or a corner", AdjustTool(client)),
        )
        draw = self._tool_button("Draw", "A zone for this side", OutlineTool(client, self._add_zone))
        self.standard = menu_button("Standard", self._fill_standard, "A zone for each of the first two sides")

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.addLayout(row(plain_label("Objectives", "heading", False), None, *objective_tools))
        layout.addWidget(self.objectives, 3)
        layout.addWidget(plain_label("Deployment zones", "heading", False))
        layout.addLayout(
            row(self.side, draw, None, self.standard, self.zone_depth, plain_label("deep", wrap=False))
        )
        layout.addWidget(self.zones, 2)
        for table in (self.objectives, self.zones):
            table.menu_wanted.connect(partial(self._fill_menu, table))
        canvas.tool_changed.connect(self._show_state)
        client.changed.connect(self._show_state)
        self._show_state()

    def hideEvent(self, event: QHideEvent | None) -> None:
        if isinstance(self._canvas.tool, MarkingTool) and not (event and event.spontaneous()):
            self._canvas.set_tool(None)

    def _objectives(self) -> tuple[Sequence[MarkingRow], list[Column]]:
        rows = [*map(MarkingRow, self._client.position.scenario.objectives)]
        return rows, markings.objective_columns(self._client.length_unit)

    def _zones(self) -> tuple[Sequence[MarkingRow], list[Column]]:
        scenario = self._client.position.scenario
        return [*map(MarkingRow, scenario.zones)], markings.zone_columns(scenario)

    def _tool_button(self, text: str, tip: str, tool: Tool) -> QPushButton:
        made = self._buttons[tool] = button(text, tip=tip)
        made.setCheckable(True)
        made.clicked.connect(lambda on: self._canvas.set_tool(tool if on else None))
        return made

    def _show_state(self) -> None:
        set_choices(self.side, (side.name for side in self._client.position.board.sides))
        for tool, made in self._buttons.items():
            made.setChecked(self._canvas.tool is tool)

    def _add_objective(self, outline: tuple[Point, ...]) -> None:
        objective = Objective(FIRST_OBJECTIVE, outline=outline)
        self._client.edit(lambda game: markings.add_objective(game, objective), "Added an objective.")

    def _add_zone(self, outline: tuple[Point, ...]) -> None:
        side = self.side.currentText()
        self._client.edit(lambda game: markings.add_zone(game, side, outline), f"Added a zone for {side}.")

    def _fill_standard(self, menu: QMenu) -> None:
        for layout in markings.ZONE_LAYOUTS:
            add_menu_item(menu, layout, partial(self._lay_standard, layout))

    def _lay_standard(self, layout: str) -> None:
        depth, unit = self.zone_depth.text(), self._client.length_unit
        self._client.edit(
            lambda game: markings.with_standard_zones(game, layout, parse_length(depth, unit)),
            f"Deployment zones: {layout.lower()}.",
        )

    def _fill_menu(self, table: PieceTable, menu: QMenu) -> None:
        add_menu_item(menu, "Remove from the game", table.remove_selected, bool(table.ids))
