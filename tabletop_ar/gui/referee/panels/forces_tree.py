"""The order of battle as a tree, in which a click selects a side, a detachment or a model."""

from collections.abc import Sequence

from PyQt6.QtCore import Qt, pyqtSignal
from PyQt6.QtGui import QBrush, QColor, QFont, QShowEvent
from PyQt6.QtWidgets import QApplication, QHeaderView, QTreeWidget, QTreeWidgetItem

from tabletop_ar.gui.common.jobs import LatestJobRunner
from tabletop_ar.gui.common.messages import plain_tip
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.gui.common.widgets import side_dot
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.overlay.palette import side_colour
from tabletop_ar.presenters.order_of_battle import ForceNode, order_of_battle

_NAME, _STRENGTH, _STATE = range(3)
_NAME_SHARE = 0.5
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier


class ForcesTree(QTreeWidget):
    """Each side's detachments, with their strengths and states. It is filled only while it is shown."""

    chosen = pyqtSignal(object, bool)
    """The ids of a clicked line's units, and whether they are to be added to the selection."""

    def __init__(self, client: GameClient) -> None:
        super().__init__()
        self._client, self._jobs = client, LatestJobRunner(self)
        self._items: dict[tuple[str, ...], tuple[ForceNode, QTreeWidgetItem]] = {}
        self._opened: dict[tuple[str, ...], bool] = {}
        self._theme = colours()
        self.setColumnCount(3)
        self.setHeaderHidden(True)
        self.setUniformRowHeights(True)
        self.setIndentation(14)
        self.setExpandsOnDoubleClick(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QTreeView::item { padding: 4px 1px; }")
        self.setAccessibleName("Order of battle")
        if header := self.header():
            header.setSectionResizeMode(_STATE, QHeaderView.ResizeMode.Stretch)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)
        self.itemExpanded.connect(lambda item: self._remember(item, True))
        self.itemCollapsed.connect(lambda item: self._remember(item, False))
        client.changed.connect(self.refresh)
        client.focused.connect(self._follow_selection)

    @property
    def busy(self) -> bool:
        return self._jobs.busy

    def showEvent(self, event: QShowEvent | None) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self) -> None:
        if self.isVisible():
            view = self._client.view
            self._jobs.ask(lambda: order_of_battle(view), self._show)

    def _show(self, sides: Sequence[ForceNode]) -> None:
        former, self._items = self._items, {}
        recoloured, self._theme = self._theme is not colours(), colours()
        if root := self.invisibleRootItem():
            self._fill(root, sides, {} if recoloured else former)
        self.setColumnWidth(_NAME, round(self.width() * _NAME_SHARE))
        widths = (self.fontMetrics().horizontalAdvance(node.strength) for node, _ in self._items.values())
        self.setColumnWidth(_STRENGTH, max(widths, default=0) + 18)
        self._follow_selection()

    def _fill(
        self,
        parent: QTreeWidgetItem,
        nodes: Sequence[ForceNode],
        former: dict[tuple[str, ...], tuple[ForceNode, QTreeWidgetItem]],
    ) -> None:
        """Rewrite a branch in place, touching only the lines that have changed."""
        while parent.childCount() > len(nodes):
            parent.takeChild(len(nodes))
        for index, node in enumerate(nodes):
            item = parent.child(index) or QTreeWidgetItem(parent)
            self._items[node.key] = (node, item)
            was, was_at = former.get(node.key, (None, None))
            if was_at is not item or was != node:
                self._write(item, node)
            self._fill(item, node.parts, former)
            # At first, detachments show their parts but not their models.
            usually = node.key[0] == "side" or any(part.parts for part in node.parts)
            if node.parts and item.isExpanded() != (wanted := self._opened.get(node.key, usually)):
                item.setExpanded(wanted)

    def _write(self, item: QTreeWidgetItem, node: ForceNode) -> None:
        theme, font, is_side = self._theme, QFont(), node.key[0] == "side"
        font.setBold(is_side)
        font.setStrikeOut(node.lost)
        item.setFont(_NAME, font)
        item.setData(_NAME, Qt.ItemDataRole.DecorationRole, None)
        if is_side:
            item.setIcon(_NAME, side_dot(side_colour(self._client.view.board, node.side)))
        inks = (
            theme.muted if node.lost else theme.text,
            theme.muted,
            theme.warning if node.straggling else theme.muted,
        )
        tip = plain_tip(" · ".join(filter(None, (node.name, node.strength, node.state))))
        for column, (text, ink) in enumerate(zip((node.name, node.strength, node.state), inks, strict=True)):
            item.setText(column, text)
            item.setForeground(column, QBrush(QColor(ink)))
            item.setToolTip(column, tip)

    def _node_of(self, item: QTreeWidgetItem) -> ForceNode | None:
        return next((node for node, each in self._items.values() if each is item), None)

    def _remember(self, item: QTreeWidgetItem, opened: bool) -> None:
        if node := self._node_of(item):
            self._opened[node.key] = opened

    def _choose(self, item: QTreeWidgetItem) -> None:
        if (node := self._node_of(item)) and node.ids:
            self.chosen.emit(node.ids, bool(QApplication.keyboardModifiers() & _ADDING))

    def _follow_selection(self) -> None:
        if self.isVisible():
            chosen = {*self._client.selection}
            found = [item for node, item in self._items.values() if chosen and chosen == {*node.ids}]
            if self.currentItem() not in found:
                self.setCurrentItem(found[-1] if found else None)
