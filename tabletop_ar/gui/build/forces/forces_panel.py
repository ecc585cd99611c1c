"""The Forces tab, in which units are added and changed."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from PyQt6.QtWidgets import QMenu, QSpinBox, QVBoxLayout, QWidget

from tabletop_ar.gui.build.controls import add_menu_item, menu_button, submenu
from tabletop_ar.gui.build.forces.add_units import MOST_AT_ONCE, AddUnitsCard
from tabletop_ar.gui.build.forces.armies import ArmiesMenu
from tabletop_ar.gui.build.forces.detachment_dialog import DetachmentDialog
from tabletop_ar.gui.build.piece_table import PieceTable
from tabletop_ar.gui.build.tools.placing_tools import BindTool, PlaceTool, PointOutTool
from tabletop_ar.gui.canvas.zoomable_canvas import ZoomableCanvas
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import button, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.setup.print_dialog import print_tags
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.scenario.edits import forces, tags
from tabletop_ar.scenario.edits.columns import Column, unit_columns
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.pieces import Unit

_WHEN_EMPTY = "No units yet. Add some above, drop a roster here, or bring one in from the Armies menu."
_AWAITING_TAGS = "A camera finds them by their tags. With none, a click on the table sets them out."


class ForcesPanel(QWidget):
    """The card that adds units, the table of all of them, and their menus."""

    def __init__(self, client: GameClient, canvas: ZoomableCanvas) -> None:
        super().__init__()
        self._client, self._canvas = client, canvas
        self.adding = AddUnitsCard(client)
        self.table = PieceTable(client, self._contents, "unit", _WHEN_EMPTY)
        self.armies = ArmiesMenu(client, self, self.adding)
        self.copies = QSpinBox()
        self.copies.setRange(1, MOST_AT_ONCE)
        self.copies.setValue(4)
        self.copies.setAccessibleName("How many copies")
        self.like = button("Add 4 like this", self._add_like, "chip", "Copies with the next names and tags")
        self.selected = menu_button(
            "Selected", self._fill_menu, "Tags, places and Blinds of the selected units"
        )
        self.detachments = button(
            "Detachments…",
            lambda: DetachmentDialog(self, client, self.table.ids).open(),
            "chip",
            "Form one from the selected units, nest it, or set its coherency",
        )
        armies = menu_button(
            "Armies", lambda menu: self.armies.fill(menu, self.table.ids), "Import, save and reuse"
        )
        self.note, self._tally = plain_label(role="good"), plain_label(role="muted")
        self.note.hide()

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 8, 0, 0)
        layout.addWidget(self.adding)
        layout.addLayout(row(self.copies, self.like, self.selected, self.detachments, None, armies))
        for widget in (self.table, self.note, self._tally):
            layout.addWidget(widget)

        self.copies.valueChanged.connect(lambda count: self.like.setText(f"Add {count} like this"))
        self.adding.added.connect(self._show_added)
        self.armies.told.connect(self._tell)
        self.armies.awaited.connect(self._put_down)
        self.table.chosen.connect(self._share_selection)
        self.table.menu_wanted.connect(self._fill_menu)
        self.table.paste_wanted.connect(self.armies.paste)
        self.table.shown.connect(self._follow_selection)
        client.focused.connect(self._follow_selection)
        client.changed.connect(self._show_counts)
        self._show_counts()

    def _contents(self) -> tuple[Sequence[Unit], list[Column]]:
        position = self._client.position
        return position.scenario.units, unit_columns(
            position.scenario, position.rules, self._client.length_unit
        )

    def _share_selection(self) -> None:
        self._client.select(self.table.ids)
        self._show_counts()

    def _follow_selection(self) -> None:
        standing = self._client.position.board.by_id
        if set(self._client.selection) != {one for one in self.table.ids if one in standing}:
            self.table.choose(self._client.selection)
            self._show_counts()

    def _show_counts(self) -> None:
        scenario, ids = self._client.position.scenario, self.table.ids
        counts = Counter(unit.side for unit in scenario.units)
        parts = [f"{side.name} {counts[side.name]}" for side in scenario.sides]
        if absent := sum(unit.pose is None for unit in scenario.units):
            parts.append(f"{absent} not on the table yet")
        self._tally.setText("  ·  ".join(parts))
        self.like.setEnabled(bool(ids))
        self.selected.setEnabled(bool(ids))

    def _tell(self, text: str) -> None:
        self.note.setText(text)
        self.note.setVisible(bool(text))

    def _show_added(self, ids: list[str], tagged: bool) -> None:
        self._tell(_AWAITING_TAGS if tagged and not self._client.runner else "")
        self.table.choose(ids)
        self._share_selection()
        units = self._client.position.board.by_id
        if self._client.runner and all(units[one].follow for one in ids if one in units) and not tagged:
            self._put_down(ids)
        elif not (tagged and self._client.runner):
            typing = self.focusWidget()
            self._canvas.set_tool(PlaceTool(self._client, ids))
            if tagged and typing:
                typing.setFocus()  # the next line of the roster may come instead of a click

    def _put_down(self, ids: Sequence[str]) -> None:
        """Wait for the models to be put down, or to be clicked if they are on the table already."""

        def wait(outcome: Outcome) -> None:
            if outcome.accepted:
                self._canvas.set_tool(PointOutTool(self._client, self._canvas, ids))

        self._canvas.set_tool(None)
        self._client.act("put-down", {"unit": list(ids)}, wait)

    def _add_like(self) -> None:
        model, count = self.table.ids[-1], self.copies.value()
        text = f"Added {count} like {self.table.describe([model])}."
        self._client.edit(lambda scenario: forces.add_like(scenario, model, count), text)

    def _add_blind(self) -> None:
        def show() -> None:
            blind = self._client.position.scenario.units[-1]
            self._show_added([blind.id], blind.mount is not None)

        ids = self.table.ids
        text = f"{self.table.describe(ids)}: put in a new Blind."
        self._client.edit(lambda scenario: forces.put_in_blind(scenario, ids, None), text, show)

    def _fill_menu(self, menu: QMenu) -> None:
        client, ids = self._client, self.table.ids
        if not ids:
            self.armies.fill(menu, ids)
            return
        units = [unit for unit in client.position.scenario.units if unit.id in ids]
        tagged = [unit.mount is not None for unit in units]

        def edit(change: Callable[[Scenario, list[str]], Scenario], text: str) -> Callable[[], None]:
            return lambda: client.edit(
                lambda scenario: change(scenario, ids), f"{self.table.describe(ids)}: {text}."
            )

        add_menu_item(menu, "Place on the table", lambda: self._canvas.set_tool(PlaceTool(client, ids)))
        add_menu_item(
            menu,
            "Put down or click their models",
            lambda: self._put_down(ids),
            bool(client.runner) and not any(tagged),
        )
        add_menu_item(
            menu,
            "Click its tag in the picture",
            lambda: self._canvas.set_tool(BindTool(client, ids)),
            bool(client.runner),
        )
        add_menu_item(menu, "Give the next free tags", edit(tags.give_tags, "tagged"), not all(tagged))
        add_menu_item(
            menu, "Print their tags…", lambda: print_tags(self, client.position.scenario, ids), any(tagged)
        )
        add_menu_item(menu, "Take the tags off", edit(tags.take_tags_off, "tag taken off"), any(tagged))
        menu.addSeparator()
        add_menu_item(menu, "Hide from the enemy", edit(partial(forces.set_hidden, hidden=True), "hidden"))
        add_menu_item(
            menu, "Show to the enemy", edit(partial(forces.set_hidden, hidden=False), "no longer hidden")
        )
        blinds = submenu(menu, "Put in a Blind")
        blinds.setEnabled(
            len({unit.side for unit in units}) == 1 and not any(unit.is_blind for unit in units)
        )
        for blind in client.position.board.units:
            if blind.is_blind and blind.side == units[0].side:
                add_menu_item(
                    blinds,
                    blind.name,
                    edit(partial(forces.put_in_blind, blind_id=blind.id), f"put in {blind.name}"),
                )
        add_menu_item(blinds, "A new Blind", self._add_blind)
        menu.addSeparator()
        add_menu_item(menu, "Remove from the game", self.table.remove_selected)
