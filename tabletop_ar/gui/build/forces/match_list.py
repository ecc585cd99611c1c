"""A list of a roster's columns or words, each beside the box that says what it is read as."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QResizeEvent, QWheelEvent
from PyQt6.QtWidgets import QComboBox, QGridLayout, QLabel, QScrollArea, QWidget

from tabletop_ar.gui.common.messages import plain_label, plain_tip
from tabletop_ar.gui.common.theme import set_role
from tabletop_ar.gui.common.widgets import allow_shrinking, row
from tabletop_ar.scenario.rosters.model import Certainty

_BOX_WIDTH = 142
_POPUP_PADDING = 40
_WIDGETS_IN_A_LINE = 3
_ADDED_AT_ONCE = 4
"""A line takes some milliseconds to make, so the window answers the mouse between batches."""


@dataclass(frozen=True)
class MatchLine:
    """One line of the list."""

    title: str
    detail: str
    choices: Mapping[str, str]
    """Each one's label, by its value."""
    chosen: str
    certainty: Certainty
    choose: Callable[[str], object]


class _Box(QComboBox):
    """A box of choices that leaves the mouse wheel to the list, so that scrolling changes nothing."""

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        if event:
            event.ignore()


class _ElidedLabel(QLabel):
    """One line of the user's text, which ends in "…" where there is no room for more."""

    def __init__(self, text: str, role: str) -> None:
        super().__init__()
        self._whole = text
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setToolTip(plain_tip(text))
        allow_shrinking(self)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self.setText(self.fontMetrics().elidedText(self._whole, Qt.TextElideMode.ElideRight, self.width()))


class MatchList(QScrollArea):
    """Shows `MatchLine`s, and marks those that are guessed or unknown."""

    def __init__(self) -> None:
        super().__init__()
        self._lines: Sequence[MatchLine] = ()
        self._widgets: list[tuple[QLabel, _Box]] = []
        self._waiting: Sequence[MatchLine] | None = None
        self._next_batch = QTimer(self)
        self._next_batch.setSingleShot(True)
        self._next_batch.timeout.connect(lambda: self.show_lines(self._waiting) if self._waiting else None)
        page = QWidget()
        self._grid = QGridLayout(page)
        self._grid.setContentsMargins(0, 0, 6, 0)
        self._grid.setVerticalSpacing(0)
        self._grid.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._grid.setColumnStretch(0, 1)
        self.setWidget(page)
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    @property
    def busy(self) -> bool:
        """Whether some lines are still to be added."""
        return self._waiting is not None

    def show_lines(self, lines: Sequence[MatchLine]) -> None:
        """Show these lines. Boxes are kept where they can be, so that the keyboard stays in its box."""
        kept = 0
        for old, new in zip(self._lines, lines, strict=False):
            if (old.title, old.detail, old.choices) != (new.title, new.detail, new.choices):
                break
            kept += 1
        while (item := self._grid.takeAt(_WIDGETS_IN_A_LINE * kept)) and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
        self._waiting = lines if len(lines) > kept + _ADDED_AT_ONCE else None
        if self._waiting:
            self._next_batch.start(0)
        lines = self._lines = lines[: kept + _ADDED_AT_ONCE]
        self._widgets[kept:] = (self._add(index) for index in range(kept, len(lines)))
        for line, (remark, box) in zip(lines, self._widgets, strict=True):
            box.setCurrentIndex(box.findData(line.chosen))
            unanswered = box.currentIndex() < 0
            remarks = {"guessed": "a guess", "unknown": "choose" if unanswered else "unknown"}
            remark.setText(remarks.get(line.certainty, ""))
            remark.setVisible(line.certainty in remarks)
            set_role(remark, "danger" if unanswered else "warning")

    def _add(self, index: int) -> tuple[QLabel, _Box]:
        line, box, remark = self._lines[index], _Box(), plain_label(wrap=False)
        title, detail = _ElidedLabel(line.title, "heading"), _ElidedLabel(line.detail, "muted")
        under = QWidget()
        under.setLayout(layout := row(detail, remark))
        layout.setStretch(0, 1)
        layout.setContentsMargins(0, 0, 0, 8)
        box.setAccessibleName(line.title)
        box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        box.setFixedWidth(_BOX_WIDTH)
        box.setMaxVisibleItems(24)
        for value, label_text in line.choices.items():
            box.addItem(label_text, value)
        box.activated.connect(lambda: self._lines[index].choose(box.currentData()))
        if popup := box.view():
            popup.setMinimumWidth(popup.sizeHintForColumn(0) + _POPUP_PADDING)
        self._grid.addWidget(title, 2 * index, 0)
        self._grid.addWidget(under, 2 * index + 1, 0)
        self._grid.addWidget(box, 2 * index, 1, 2, 1, Qt.AlignmentFlag.AlignTop)
        return remark, box
