"""The Tools and View menus."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from tabletop_ar.gui.canvas.canvas import Mode
from tabletop_ar.gui.canvas.ruler_tool import RulerTool
from tabletop_ar.gui.canvas.tool import Tool
from tabletop_ar.gui.common.theme import apply_theme, colours
from tabletop_ar.gui.referee.commands import WindowContext
from tabletop_ar.gui.referee.panels.aids_bar import AidsBar
from tabletop_ar.gui.referee.panels.template_controls import TemplateControls
from tabletop_ar.gui.referee.tools.select_tool import GhostTool, SelectTool
from tabletop_ar.table.lengths import LengthUnit

_MODES: dict[Mode, str] = {"camera": "Camera", "top-down": "Top-down", "map": "Map"}
_LAYERS = {
    "names": "Names",
    "terrain": "Terrain",
    "trails": "Moves this turn",
    "moves": "Move left",
    "weapons": "Weapon ranges",
    "grid": "Grid",
}
_ZOOM_STEP = 1.4


class ViewMenus:
    """The Tools and View menus, with the mouse tools and display switches behind them."""

    def __init__(
        self, context: WindowContext, aids: AidsBar, switch_full_screen: Callable[[], object]
    ) -> None:
        self._context, self._client, self._canvas, self._scene = (
            context,
            context.client,
            context.canvas,
            context.scene,
        )
        self._aids = aids
        self.select = SelectTool(context.client, context.scene, context.canvas)
        self.ruler, self.ghost = (
            RulerTool(context.canvas),
            GhostTool(context.client, context.scene, context.canvas),
        )
        self.templates = TemplateControls(context.client, context.canvas, context.settings)
        aids.add_controls(self.templates, context.canvas.tool_changed)
        self._canvas.set_idle_tool(self.select)
        remembered = context.settings.get("view", "camera")
        self._canvas.set_mode(next((mode for mode in _MODES if mode == remembered), "camera"))
        for name in _LAYERS:
            self._set_layer(name, context.settings.get(f"show/{name}", True))
        self._fill_tools()
        self._fill_view(switch_full_screen)

    def _fill_tools(self) -> None:
        menu, scene, client = self._context.commands.menu("&Tools"), self._scene, self._client
        add = partial(self._context.commands.add, menu)
        for text, tool, key, picture, tip in (
            ("Ruler", self.ruler, "4", "ruler", "Measure between units or places"),
            ("Ghost", self.ghost, "5", "ghost", "Try a unit somewhere else, without recording it"),
            (
                "Template",
                self.templates.tool,
                "Ctrl+Shift+B",
                "template",
                "Lay a blast or a line, and see who is under it",
            ),
        ):
            add(
                text,
                partial(self._toggle_tool, tool),
                key,
                on=partial(self._holds, tool),
                picture=picture,
                tip=tip,
            )
        add(
            "Range rings",
            lambda: self._aids.switch_rings(not scene.options.rings),
            "6",
            on=lambda: scene.options.rings,
            picture="rings",
            tip="Rings round the selected units",
        ).setIconText("Rings")
        add(
            "What can be seen",
            lambda: self._aids.switch_shading(scene.visibility_query is None, bool(client.selection)),
            "7",
            on=lambda: scene.visibility_query,
            picture="sight",
            tip="Shade the ground where a target would be spotted",
        ).setIconText("Sight")
        add(
            "Freeze the picture",
            lambda: scene.freeze(not scene.frozen),
            "8",
            when=lambda: client.camera.picture or scene.frozen,
            on=lambda: scene.frozen,
            picture="freeze",
            tip="Hold the picture still for a dispute",
        ).setIconText("Freeze")
        menu.addSeparator()
        add("Put everything down", self._escape, "Esc", tip="The tool, then the selection, then the aids")

    def _fill_view(self, switch_full_screen: Callable[[], object]) -> None:
        menu, canvas, client = self._context.commands.menu("&View"), self._canvas, self._client
        add = partial(self._context.commands.add, menu)
        for key, (mode, text) in enumerate(_MODES.items(), 1):
            usable = None if mode == "map" else lambda: client.camera.picture
            add(
                text,
                partial(self._set_mode, mode),
                str(key),
                when=usable,
                on=partial(self._shows, mode),
                picture=mode,
            )
        menu.addSeparator()
        add("Zoom in", lambda: canvas.zoom(_ZOOM_STEP), "+", "=").setAutoRepeat(True)
        add("Zoom out", lambda: canvas.zoom(1 / _ZOOM_STEP), "-").setAutoRepeat(True)
        add("Whole table", canvas.fit, "0", picture="fit")
        menu.addSeparator()
        add(
            "Every line of sight",
            partial(self._switch_layer, "all_lines"),
            "9",
            on=partial(self._layer, "all_lines"),
        )
        for name, text in _LAYERS.items():
            add(text, partial(self._switch_layer, name), on=partial(self._layer, name))
        menu.addSeparator()
        add("Inches", partial(self._set_unit, "in"), on=lambda: client.length_unit == "in")
        add("Centimetres", partial(self._set_unit, "cm"), on=lambda: client.length_unit == "cm")
        menu.addSeparator()
        add("Dark theme", self._switch_theme, on=lambda: colours().dark)
        add("Full screen", switch_full_screen, "F11", "Ctrl+Shift+F", on=self._context.window.isFullScreen)
        self._switch_full_screen = switch_full_screen

    def _holds(self, tool: Tool) -> bool:
        return self._canvas.tool is tool

    def _toggle_tool(self, tool: Tool) -> None:
        self._canvas.set_tool(None if self._holds(tool) else tool)

    def _escape(self) -> None:
        client, scene = self._client, self._scene
        if not self._holds(self.select):
            self._canvas.set_tool(None)
        elif scene.trial:
            self.select.deactivate()
        elif client.selection or client.pair:
            client.select(())
        elif scene.visibility_query or scene.options.rings or scene.frozen:
            scene.set_visibility_query(None)
            scene.freeze(False)
            self._aids.switch_rings(False)
        elif self._context.window.isFullScreen():
            self._switch_full_screen()
        self._canvas.setFocus()

    def _shows(self, mode: Mode) -> bool:
        return mode == (self._canvas.mode if self._canvas.shows_picture else "map")

    def _set_mode(self, mode: Mode) -> None:
        if mode == self._canvas.mode == "camera" and not self._scene.frozen:
            self._client.camera.show_next_camera()
        self._canvas.set_mode(mode)
        if self._client.camera.picture:
            self._context.settings.put("view", mode)

    def _layer(self, name: str) -> bool:
        return bool(getattr(self._scene.options, name))

    def _set_layer(self, name: str, on: bool) -> None:
        switch: dict[str, Any] = {name: on}
        self._scene.set_options(replace(self._scene.options, **switch))

    def _switch_layer(self, name: str) -> None:
        self._set_layer(name, not self._layer(name))
        self._context.settings.put(f"show/{name}", self._layer(name))

    def _set_unit(self, unit: LengthUnit) -> None:
        self._client.set_length_unit(unit)
        self._context.settings.put("length_unit", unit)

    def _switch_theme(self) -> None:
        apply_theme(not colours().dark)
        self._context.settings.put("dark", colours().dark)
        self._context.commands.recolour()
        self._client.changed.emit()
