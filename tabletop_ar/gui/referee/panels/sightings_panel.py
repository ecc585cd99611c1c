"""Who spots whom, the reasons for one verdict, and the referee's word on it."""

import html

from PyQt6.QtCore import QSize, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QBrush, QColor, QIcon
from PyQt6.QtWidgets import (
    QCheckBox,
    QHeaderView,
    QSplitter,
    QTextBrowser,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from tabletop_ar.game.views.sightings import Sighting
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.common.eye_picture import EyePicture
from tabletop_ar.gui.common.jobs import LatestJobRunner
from tabletop_ar.gui.common.messages import plain_label, plain_tip
from tabletop_ar.gui.common.theme import colours
from tabletop_ar.gui.common.widgets import allow_shrinking, button, row, side_dot
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.scene import Scene
from tabletop_ar.overlay.group_words import group_sentence
from tabletop_ar.presenters.group_rows import GroupKey, GroupRow
from tabletop_ar.presenters.rows import (
    ListLine,
    SightingList,
    headline,
    line_for,
    list_sightings,
    reasons,
)
from tabletop_ar.rules.outcomes import Step

_OBSERVER, _SIGN, _TARGET, _RANGE = range(4)
_MOST_FOR_REASONS = 0.68
_PANE_MARGINS = 26
_CENTRE, _RIGHT = Qt.AlignmentFlag.AlignCenter, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_KEY = "→  one way\n↔  each sees the other\n×  no\n?  a close call\n!  your own call"
Explained = tuple[Sighting, tuple[Step, ...]] | None


class SightingsPanel(QSplitter):
    """The list of sightings, above the reasons for one verdict and the buttons that overrule it."""

    listed = pyqtSignal()
    """There is a new `listing`, or another verdict is explained."""

    def __init__(self, client: GameClient, scene: Scene) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._client, self._scene, self._jobs = client, scene, LatestJobRunner(self)
        self._asked: object = None
        self._page = ""
        self._lines: object = None
        self._range_words: set[str] = set()
        self.listing = SightingList((), 0, 0)
        self.explained: Sighting | None = None
        """The chosen pair, or failing that the first close call."""
        self.group: GroupRow | None = None
        """The chosen detachments' row, whose nearest pair is `explained`."""
        self._opened: frozenset[GroupKey] = frozenset()
        self._group_key: GroupKey | None = None
        self.scope = plain_label(role="muted", wrap=False)
        self.every = QCheckBox("Every pair")
        self.every.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.every.toggled.connect(self.refresh)
        self.list = _empty_list()
        self.list.currentItemChanged.connect(self._pick)
        self.list.itemClicked.connect(self._open_or_close)
        self.eye_picture, self.why = EyePicture(), QTextBrowser()
        self.why.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.why.setMinimumHeight(50)
        self.yes = button("Yes", lambda: self.settle(True), "chip")
        self.no = button("No", lambda: self.settle(False), "chip")
        self.lift = button("Lift my call", lambda: self.settle(None), "chip")
        self._hint = plain_label("Pick a line to see its reasons.", "muted")
        allow_shrinking(self.scope)
        heading = row()
        heading.addWidget(self.scope, 1)
        heading.addWidget(self.every)
        above, below = _column(self, 8), _column(self, 0)
        above.addLayout(heading)
        above.addWidget(self.list, 1)
        above.addWidget(self._hint)
        below.addWidget(self.eye_picture)
        self.eye_picture.shown.connect(self._share_room)
        below.addWidget(self.why)
        below.addLayout(row(self.yes, self.no, self.lift))
        self.setChildrenCollapsible(False)
        scene.shown.connect(self.refresh)
        client.focused.connect(self.refresh)
        self.refresh()

    @property
    def busy(self) -> bool:
        return self._jobs.busy

    @property
    def can_settle(self) -> bool:
        """Whether a verdict can be overruled: one that is on the screen, and no trial's."""
        return bool(self.explained) and self.isVisible() and self._scene.view is self._client.view

    def show_keys(self, keys: tuple[str, str] | None) -> None:
        """Name the yes and no keys on the buttons; None while they answer something else."""
        self.yes.setText(f"Call yes ({keys[0]})" if keys else "Call yes")
        self.no.setText(f"Call no ({keys[1]})" if keys else "Call no")

    def settle(self, spotted: bool | None) -> None:
        """Overrule the explained verdict, or with None lift the call on it."""
        if self.explained and self.can_settle:
            pair: dict[str, object] = {
                "observer": self.explained.observer.id,
                "target": self.explained.target.id,
            }
            if self.group:
                pair = {"observer": self.group.out.observer.ids, "target": self.group.out.target.ids}
            self._client.act("overrule", pair | {"spotted": spotted})

    def refresh(self) -> None:
        view, selection, pair = self._scene.view, self._client.selection, self._client.pair
        every, opened = self.every.isChecked(), self._opened
        if (asked := (view, selection, pair, every, opened, self._group_key, colours())) == self._asked:
            return
        self._asked = asked

        def job() -> tuple[SightingList, list[ListLine], Explained]:
            listing = list_sightings(view, selection, every, opened)
            close = next((each.pair for each in listing.rows[:1] if each.sighting.close_call), None)
            return listing, [line_for(view, each) for each in listing.rows], reasons(view, pair or close)

        self._jobs.ask(job, lambda found: self._show(view, bool(selection), *found))

    def _show(
        self, view: View, selected: bool, listing: SightingList, lines: list[ListLine], explained: Explained
    ) -> None:
        self.listing, self.explained = listing, explained[0] if explained else None
        groups = [each for each in listing.rows if isinstance(each, GroupRow)]
        chosen = (each for each in groups if (each.key, each.pair) == (self._group_key, self._client.pair))
        self.group = next(chosen, None)
        scope = (
            "Of the selection"
            if selected
            else ""
            if self.every.isChecked()
            else "By detachment"
            if groups
            else "Each by its nearest observer"
        )
        scope = f"The first {len(listing.rows)}" if listing.left_out else scope
        self.scope.setText(scope if listing.rows else "No sightings")
        self.every.setEnabled(not selected)
        self._explain(view, explained)
        self._fill(lines)
        self.listed.emit()

    def _share_room(self) -> None:
        """Give the reasons the height that they need, leaving a few lines for the list."""
        if document := self.why.document():
            wanted = round(document.size().height()) + self.yes.height() + _PANE_MARGINS
            wanted += self.eye_picture.height() * self.eye_picture.isVisible()
            wanted = min(wanted, round(self.height() * _MOST_FOR_REASONS))
            self.setSizes([self.height() - wanted, wanted])
        self.list.scrollTo(self.list.currentIndex())

    def _fill(self, lines: list[ListLine]) -> None:
        """Rewrite the rows in place, so that the list can be read while pieces move."""
        tree, model = self.list, self.list.model()
        self._range_words = {line.words[_RANGE] for line in lines}
        tree.blockSignals(True)
        if (lines, colours()) != self._lines and model is not None:
            self._lines, more = (lines, colours()), len(lines) - tree.topLevelItemCount()
            # Qt makes the items: painting one made in Python has to wait its turn behind every worker.
            if more > 0:
                model.insertRows(tree.topLevelItemCount(), more)
            elif more < 0:
                model.removeRows(len(lines), -more)
            model.blockSignals(True)
            for index, line in enumerate(lines):
                if item := tree.topLevelItem(index):
                    _write(item, line)
                    item.setFirstColumnSpanned(line.spans)
            model.blockSignals(False)
            tree.scheduleDelayedItemsLayout()
        ends = self.explained and (self.explained.observer.id, self.explained.target.id)
        rows = enumerate(self.listing.rows)
        chosen = (
            i for i, each in rows if each.pair == ends and isinstance(each, GroupRow) == bool(self.group)
        )
        if (current := tree.topLevelItem(next(chosen, -1))) is not tree.currentItem():
            tree.setCurrentItem(current)
        tree.blockSignals(False)
        self.fit_columns()

    def fit_columns(self) -> None:
        """Size the columns to the type, which changes in full screen."""
        tree, width = self.list, self.list.fontMetrics().horizontalAdvance
        tree.setColumnWidth(_SIGN, width("↔?") + 12)
        usual = "188.8 cm" if self._client.length_unit == "cm" else "88.8 in"
        tree.setColumnWidth(_RANGE, max(map(width, (usual, *self._range_words))) + 12)
        tree.setIconSize(QSize(width("0") + 3, width("0") + 3))

    def _explain(self, view: View, explained: Explained) -> None:
        self._hint.setVisible(explained is None and bool(self.listing.rows))
        if pane := self.why.parentWidget():
            pane.setVisible(explained is not None)
        self.eye_picture.show_sighting(view, explained[0] if explained and not self.group else None)
        if explained is None:
            self._page = ""
            return
        (sighting, steps), theme = explained, colours()
        ink = theme.warning if sighting.close_call else theme.text
        page = f'<p style="color: {ink}; margin: 0"><b>{html.escape(headline(view, sighting))}</b></p>'
        if group := self.group:
            out, back = (html.escape(group_sentence(view, way)) for way in (group.out, group.back))
            page = f'<p style="margin: 0"><b>{out}.</b></p><p style="margin: 4px 0 0 0">{back}.</p>'
            steps = ()
        for step in steps:
            note = f' <i style="color: {theme.muted}">House ruling</i>' if step.source == "house" else ""
            page += f'<p style="margin: 4px 0 0 0">{html.escape(step.text)}{note}</p>'
        if page != self._page:
            self._page = page
            self.why.setHtml(page)
            QTimer.singleShot(0, self._share_room)  # once it has been laid out
        for answer in (self.yes, self.no):
            answer.setEnabled(view is self._client.view)
        self.lift.setVisible(sighting.overruled)

    def _pick(self, item: QTreeWidgetItem | None) -> None:
        if item:
            picked = self.listing.rows[self.list.indexOfTopLevelItem(item)]
            self._group_key = picked.key if isinstance(picked, GroupRow) else None
            self._client.select(self._client.selection, picked.pair)
            self.refresh()

    def _open_or_close(self, item: QTreeWidgetItem) -> None:
        if isinstance(picked := self.listing.rows[self.list.indexOfTopLevelItem(item)], GroupRow):
            self._opened = frozenset({picked.key} - self._opened)
        self._pick(item)


def _write(item: QTreeWidgetItem, line: ListLine) -> None:
    theme = colours()
    ink = QBrush(QColor({"close": theme.warning, "yes": theme.text, "faint": theme.muted}[line.tone]))
    for column, tip in enumerate((line.names[0], _KEY, line.names[1], line.more)):
        item.setText(column, line.words[column])
        item.setForeground(column, ink)
        item.setToolTip(column, plain_tip(tip))
    item.setIcon(_OBSERVER, QIcon() if line.spans else side_dot(line.dots[0]))
    item.setIcon(_TARGET, side_dot(line.dots[1]))
    item.setTextAlignment(_SIGN, _CENTRE)
    item.setTextAlignment(_RANGE, _RIGHT)


def _empty_list() -> QTreeWidget:
    tree = QTreeWidget()
    tree.setColumnCount(4)
    tree.setHeaderHidden(True)
    tree.setRootIsDecorated(False)
    tree.setUniformRowHeights(True)
    tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # a unit's number comes last
    tree.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    tree.setMinimumHeight(50)
    tree.setStyleSheet("QTreeView::item { padding: 4px 1px; }")
    tree.setAccessibleName("Sightings")
    if header := tree.header():
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(10)
        for column in (_OBSERVER, _TARGET):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
    return tree


def _column(splitter: QSplitter, top: int) -> QVBoxLayout:
    column = QVBoxLayout(QWidget(splitter))
    column.setContentsMargins(0, top, 0, 0)
    return column
