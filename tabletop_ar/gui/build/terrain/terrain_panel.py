"""The Terrain tab, in which terrain is drawn and changed."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PyQt6.QtGui import QHideEvent
from PyQt6.QtWidgets import (
    QApplication,
    QMenu,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from tabletop_ar.gui.build.controls import add_menu_item, menu_button
from tabletop_ar.gui.build.forces.armies import add_folder_item, ask_saved_path
from tabletop_ar.gui.build.piece_table import PieceTable
from tabletop_ar.gui.build.terrain.brush_card import BrushCard
from tabletop_ar.gui.build.tools.drawing_tools import (
    DrawingTool,
    PaintTool,
    SavedPieceTool,
    ShapeTool,
    TraceTool,
)
from tabletop_ar.gui.build.tools.placing_tools import BindTool, PlaceTool
from tabletop_ar.gui.build.tools.reshape_tool import ReshapeTool
from tabletop_ar.gui.canvas.tool import Tool
from tabletop_ar.gui.canvas.zoomable_canvas import ZoomableCanvas
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.scenario.edits import tags, terrain
from tabletop_ar.scenario.edits.columns import Column, terrain_columns
from tabletop_ar.scenario.files import collection
from tabletop_ar.table.grid import Grid
from tabletop_ar.table.pieces import Terrain

_WHEN_EMPTY = "No terrain yet. Choose a kind, then trace it on the table or put down a shape."


class TerrainPanel(QWidget):
    """The drawing tools, the table of all terrain pieces, and their menus."""

    def __init__(self, client: GameClient, canvas: ZoomableCanvas) -> None:
        super().__init__()
        self._client, self._canvas = client, canvas
        self.card = BrushCard(client)
        self.table = PieceTable(client, self._contents, "terrain piece", _WHEN_EMPTY)
        self._reshape = ReshapeTool(client)
        self._buttons: dict[type[Tool], QPushButton] = {}
        brush = self.card.brush
        tools = [
            self._tool_button(
                "Trace",
                "Click round it on the picture or the map",
                TraceTool,
                partial(TraceTool, client, brush),
            ),
            self._tool_button(
                "Put down", "Put down the stock shape", ShapeTool, partial(ShapeTool, client, brush)
            ),
            self._tool_button("Paint squares", "Fill squares of the grid", PaintTool, self._paint_tool),
            self._tool_button("Adjust", "Drag a piece or its points", ReshapeTool, lambda: self._reshape),
        ]
        self.card.grid.setRowMinimumHeight(3, 6)
        self.card.grid.addLayout(row(*tools), 4, 0, 1, 4)
        self.selected = menu_button(
            "Selected", self._fill_menu, "Tags of the selected terrain, and saving it"
        )
        self._clear = button("Clear smoke", self.clear_smoke, "chip", "Remove all the smoke")
        smoke = button("Add smoke", self.add_smoke, "chip", "Click on the table for each puff")
        saved = menu_button("Saved pieces", self._fill_saved, "Terrain that you saved in any game")

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.addWidget(self.card)
        layout.addLayout(row(self.selected, smoke, self._clear, None, saved))
        layout.addWidget(self.table)

        self.table.chosen.connect(self._adjust_chosen)
        self.table.menu_wanted.connect(self._fill_menu)
        self._reshape.picked.connect(self._choose)
        canvas.tool_changed.connect(self._show_state)
        client.changed.connect(self._show_state)
        self._show_state()

    def add_smoke(self) -> None:
        self.card.kind.setCurrentText("Smoke")
        self._take_up(ShapeTool(self._client, self.card.brush))

    def clear_smoke(self) -> None:
        self._client.edit(terrain.clear_smoke, "The smoke clears.")

    def hideEvent(self, event: QHideEvent | None) -> None:
        if isinstance(self._canvas.tool, DrawingTool | ReshapeTool) and not (event and event.spontaneous()):
            self._canvas.set_tool(None)

    def _contents(self) -> tuple[Sequence[Terrain], list[Column]]:
        scenario = self._client.position.scenario
        return scenario.terrain, terrain_columns(
            scenario, self._client.position.rules, self._client.length_unit
        )

    def _tool_button(self, text: str, tip: str, kind: type[Tool], make: Callable[[], Tool]) -> QPushButton:
        made = self._buttons[kind] = button(text, tip=tip)
        made.setCheckable(True)
        made.clicked.connect(lambda on: self._take_up(make()) if on else self._canvas.set_tool(None))
        return made

    def _paint_tool(self) -> Tool:
        board = self._client.position.board
        return PaintTool(self._client, self.card.brush, Grid(board.size, board.grid or 1))

    def _take_up(self, tool: Tool) -> None:
        if isinstance(tool, DrawingTool):
            tool.drawn.connect(self._choose_newest)
        self._canvas.set_tool(tool)

    def _show_state(self) -> None:
        board = self._client.position.board
        for kind, made in self._buttons.items():
            made.setChecked(isinstance(self._canvas.tool, kind))
        self._buttons[PaintTool].setVisible(bool(board.grid))
        self._clear.setEnabled(any(piece.kind == "smoke" for piece in board.terrain))
        self.selected.setEnabled(bool(self.table.ids))

    def _choose(self, piece_id: str) -> None:
        self.table.choose([piece_id])
        self._show_state()

    def _choose_newest(self) -> None:
        for piece in self._client.position.board.terrain[-1:]:
            self._reshape.take(piece.id)
            self._choose(piece.id)

    def _adjust_chosen(self) -> None:
        ids, typing_in = self.table.ids, QApplication.focusWidget()
        self._reshape.take(ids[0] if len(ids) == 1 else "")
        if len(ids) == 1:
            self._canvas.set_tool(self._reshape)
            if typing_in:
                typing_in.setFocus()
        self._show_state()

    def _fill_menu(self, menu: QMenu) -> None:
        client, ids = self._client, self.table.ids
        if not (chosen := [piece for piece in client.position.board.terrain if piece.id in ids]):
            return
        named, alone = self.table.describe(ids), len(chosen) == 1
        add_menu_item(
            menu,
            "Tie to a tag that lies in it",
            lambda: self._canvas.set_tool(BindTool(client, ids)),
            bool(client.runner),
        )
        give = partial(client.edit, lambda scenario: tags.give_tags(scenario, ids), f"{named}: tagged.")
        add_menu_item(
            menu, "Give a tag to print, for its middle", give, not all(piece.mount for piece in chosen)
        )
        untie = partial(
            client.edit, lambda scenario: tags.take_tags_off(scenario, ids), f"{named}: tag taken off."
        )
        add_menu_item(menu, "Take the tag off", untie, any(piece.mount for piece in chosen))
        if alone and chosen[0].pose is None:
            add_menu_item(menu, "Place on the table", lambda: self._canvas.set_tool(PlaceTool(client, ids)))
        menu.addSeparator()
        add_menu_item(menu, "Save for other games…", partial(self._save, chosen[0]), alone)
        add_menu_item(menu, "Remove from the game", self.table.remove_selected)

    def _fill_saved(self, menu: QMenu) -> None:
        saved = collection.saved_files("terrain")
        for path in saved:
            add_menu_item(menu, path.stem, partial(self._deactivate_saved, path))
        if saved:
            menu.addSeparator()
            add_folder_item(menu, "terrain")
        else:
            add_menu_item(
                menu, "None yet: select a piece, then Selected › Save for other games", lambda: None, False
            )

    def _save(self, piece: Terrain) -> None:
        if path := ask_saved_path(self, "terrain", "Save a terrain piece", piece.name):
            self._client.run(partial(collection.save_terrain, path, piece, self._client.position.scenario))

    def _deactivate_saved(self, path: Path) -> None:
        self._client.run(
            partial(collection.read_terrain, path, self._client.position.scenario),
            lambda piece: self._take_up(SavedPieceTool(self._client, self.card.brush, piece)),
        )
