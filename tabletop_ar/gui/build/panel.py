"""The Build panel, beside the table. It serves during play too."""

from PyQt6.QtWidgets import QMenu, QTabWidget, QVBoxLayout, QWidget

from tabletop_ar.gui.build.controls import add_menu_item, menu_button
from tabletop_ar.gui.build.doubts_card import DoubtsCard
from tabletop_ar.gui.build.forces.forces_panel import ForcesPanel
from tabletop_ar.gui.build.forces.roster_drop import RosterDrop
from tabletop_ar.gui.build.markings.markings_panel import MarkingsPanel
from tabletop_ar.gui.build.saving import save_scenario_as
from tabletop_ar.gui.build.setting.new_game import SettingDialog
from tabletop_ar.gui.build.setting.options_panel import OptionsPanel
from tabletop_ar.gui.build.terrain.terrain_panel import TerrainPanel
from tabletop_ar.gui.canvas.zoomable_canvas import ZoomableCanvas
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.setup.print_dialog import print_tags
from tabletop_ar.scenario.edits.setting import apply_setting


class BuildPanel(QWidget):
    """Tabs for forces, terrain, objectives and rule options, with buttons to print and save."""

    def __init__(self, client: GameClient, canvas: ZoomableCanvas) -> None:
        super().__init__()
        self._client = client
        self.forces, self.terrain = ForcesPanel(client, canvas), TerrainPanel(client, canvas)
        self.markings = MarkingsPanel(client, canvas)
        self.options = OptionsPanel(client)
        self.doubts = DoubtsCard(client)
        RosterDrop(self, self.forces.armies.preview, (self, canvas))
        self.tabs = QTabWidget()
        self.tabs.addTab(self.forces, "Forces")
        self.tabs.addTab(self.terrain, "Terrain")
        self.tabs.addTab(self.markings, "Objectives")
        self.tabs.addTab(self.options, "Rule options")
        self.tabs.tabBarClicked.connect(self._clear_the_view)
        setting = button("Rules, table and sides…", self.change_setting, role="chip")
        save = menu_button("Save scenario", self._fill_save, "Keep this set-up in a file, to play again")
        tags = button(
            "Print tags…",
            lambda: print_tags(self, client.position.scenario),
            "chip",
            "The anchors, and a tag for every piece that has a number",
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(10, 4, 10, 10)
        layout.addWidget(self.tabs)
        layout.addWidget(self.doubts)
        layout.addLayout(row(setting, None, tags, save))

    def change_setting(self) -> None:
        """Open the dialog that changes the rules, table and sides."""
        dialog = SettingDialog(self, self._client.length_unit, self._client.position.scenario)
        if setting := dialog.ask():
            self._client.edit(
                lambda scenario: apply_setting(scenario, setting), "Changed the rules, table or sides."
            )

    def _clear_the_view(self, tab: int) -> None:
        """Deselect units on the tabs for drawing, or their sight lines would lie over what is traced."""
        if self.tabs.widget(tab) in (self.terrain, self.markings):
            self._client.select([])

    def _fill_save(self, menu: QMenu) -> None:
        add_menu_item(menu, "Save…", lambda: save_scenario_as(self, self._client))
        add_menu_item(
            menu,
            "Save with the units where the camera sees them…",
            lambda: save_scenario_as(self, self._client, True),
        )
