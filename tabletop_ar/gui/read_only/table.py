"""The table for looking only: a canvas, a ruler, and a panel for the unit that is clicked."""

from dataclasses import replace

from PyQt6.QtCore import QObject
from PyQt6.QtWidgets import QWidget

from tabletop_ar.game.views.view import View
from tabletop_ar.gui.canvas.canvas import TableCanvas
from tabletop_ar.gui.canvas.ruler_tool import RulerTool
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.read_only.controls import action
from tabletop_ar.gui.read_only.pick_tool import PickTool
from tabletop_ar.gui.read_only.unit_panel import UnitPanel
from tabletop_ar.overlay.focus import Focus


class ReadOnlyTable(QObject):
    """Ties a canvas, a ruler and a unit panel together. Its selection is its window's own."""

    def __init__(self, window: QWidget, caveat: str = "") -> None:
        super().__init__(window)
        self.canvas, self.panel, self.hint = TableCanvas(), UnitPanel(caveat), plain_label(role="muted")
        self.ruler_action = action(window, "Ruler", "4", "ruler")
        self.fit_action = action(window, "Fit", "0", "fit")
        self._focus = Focus()
        self._ruler: RulerTool | None = None
        pick = PickTool(self.canvas)
        pick.picked.connect(self.select)
        pick.hovered.connect(self._hover)
        self.panel.pair_chosen.connect(self._explain)
        self.panel.hide()
        self.canvas.tool_changed.connect(self._show_tool)
        self.canvas.set_idle_tool(pick)
        self.ruler_action.setCheckable(True)
        self.ruler_action.triggered.connect(self._take_ruler)
        self.fit_action.triggered.connect(self.canvas.fit)

    def show_view(self, view: View, shown: Focus) -> None:
        """Show a view, drawn as `shown` says. The selection is kept from before."""
        former, focus = self.canvas.view, self._focus
        if (former and former.side != view.side) or not view.may_measure:
            self._take_ruler(False)
        kept = tuple(key for key in focus.selected if key in view.board.by_id)
        if former and former.side != view.side:
            focus = Focus()
        elif kept != focus.selected:
            focus = Focus(selected=kept)
        self.ruler_action.setEnabled(view.may_measure)
        shown = replace(shown, as_recorded=view.side is not None)  # a side has no use for the camera's doubts
        self._show(view, replace(shown, selected=focus.selected, hovered=focus.hovered, pair=focus.pair))

    def select(self, units: tuple[str, ...]) -> None:
        self._refocus(replace(self._focus, selected=units, pair=None))

    def _hover(self, unit: str | None) -> None:
        if unit != self._focus.hovered and self.canvas.view:
            self._focus = replace(self._focus, hovered=unit)
            self.canvas.show_view(self.canvas.view, self._focus)

    def _explain(self, pair: tuple[str, str] | None) -> None:
        self._refocus(replace(self._focus, pair=pair))

    def _refocus(self, focus: Focus) -> None:
        if self.canvas.view:
            self._show(self.canvas.view, focus)

    def _show(self, view: View, focus: Focus) -> None:
        self._focus = focus
        self.canvas.show_view(view, focus)
        self.panel.show_units(view, focus.selected, focus.pair)

    def _take_ruler(self, wanted: bool) -> None:
        """Switch the ruler on or off. It is new each time, so no measurement outlives its viewer."""
        self._ruler = RulerTool(self.canvas) if wanted else None
        self.canvas.set_tool(self._ruler)

    def _show_tool(self) -> None:
        tool = self.canvas.tool
        self.ruler_action.setChecked(tool is not None and tool is self._ruler)
        self.hint.setText(tool.hint if tool else "")
