"""The controls of the range rings, the shading and the template tool, shown only while those are on."""

from dataclasses import replace

from PyQt6.QtCore import Qt, pyqtBoundSignal
from PyQt6.QtWidgets import QComboBox, QFrame, QLineEdit, QMenu, QPushButton, QWidget

from tabletop_ar.gui.common.messages import plain_caption, plain_label
from tabletop_ar.gui.common.settings import Settings
from tabletop_ar.gui.common.widgets import allow_shrinking, row
from tabletop_ar.gui.referee.scene import Scene, VisibilityQuery
from tabletop_ar.overlay.marks.visibility import target_types
from tabletop_ar.presenters.forms import read_rings, rings_text
from tabletop_ar.problems import Problem

_USUAL_RINGS = "6; 12; 24"


class AidsBar(QFrame):
    """The bar under the table for the range rings' lengths and the shading's observers and target."""

    def __init__(self, scene: Scene, settings: Settings, canvas: QWidget) -> None:
        super().__init__()
        self._scene, self._settings = scene, settings
        self.setProperty("role", "bar")
        self.observers, self.target = QComboBox(), QComboBox()
        for box in (self.observers, self.target):
            box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
            box.activated.connect(self._look)
        self._status_menu = QMenu(self)
        self._status_menu.triggered.connect(self._look)
        self._statuses = QPushButton()
        self._statuses.setProperty("role", "chip")
        self._statuses.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._statuses.setMenu(self._status_menu)
        self.lengths = QLineEdit()
        self.lengths.setFixedWidth(150)
        self.lengths.textEdited.connect(self._ring)
        self.lengths.returnPressed.connect(canvas.setFocus)
        self._shading, self._rings = QWidget(), QWidget()
        where, would = (plain_label(text, wrap=False) for text in ("Where", "would spot"))
        self._shading.setLayout(row(where, self.observers, would, self.target, self._statuses))
        self._rings.setLayout(row(plain_label("Rings at", wrap=False), self.lengths, None))
        self._tool_controls: list[QWidget] = []
        line = self._line = row(self._shading, self._rings, None, spacing=18)
        line.setContentsMargins(12, 6, 8, 6)
        self.setLayout(line)
        allow_shrinking(self)
        scene.shown.connect(self._follow)
        self._follow()

    def add_controls(self, controls: QWidget, changed: pyqtBoundSignal) -> None:
        """Take in a tool's controls, which show and hide themselves before `changed` is signalled."""
        self._line.insertWidget(0, controls)
        self._tool_controls.append(controls)
        changed.connect(self._follow)

    def switch_shading(self, on: bool, selected: bool) -> None:
        if not on:
            self._scene.set_visibility_query(None)
            return
        view, kind = self._scene.view, self.target.currentText()
        self.observers.clear()
        self.observers.addItem("the selection", None)
        for side in view.board.sides:
            self.observers.addItem(side.name, side.name)
        self.observers.setCurrentIndex(0 if selected or not view.board.sides else 1)
        self.target.clear()
        self.target.addItems(target_types(view) or ["unit"])
        self.target.setCurrentText(kind)
        self._status_menu.clear()
        for status in view.rules.statuses:
            if item := self._status_menu.addAction(plain_caption(status.name)):
                item.setCheckable(True)
                item.setData(status.name)
        self._statuses.setVisible(bool(view.rules.statuses))
        self._look()

    def switch_rings(self, on: bool) -> None:
        try:
            rings = read_rings(self._settings.get("rings", _USUAL_RINGS), "in")
        except Problem:
            rings = read_rings(_USUAL_RINGS, "in")
        self.lengths.setText(rings_text(rings, self._scene.view.length_unit))
        self._scene.set_options(replace(self._scene.options, rings=rings if on else ()))

    def _look(self) -> None:
        statuses = [item.data() for item in self._status_menu.actions() if item.isChecked()]
        self._statuses.setText(plain_caption(", ".join(statuses) or "no status"))
        self._scene.set_visibility_query(
            VisibilityQuery(self.observers.currentData(), self.target.currentText(), frozenset(statuses))
        )
        self._follow()

    def _ring(self, typed: str) -> None:
        try:
            rings = read_rings(typed, self._scene.view.length_unit)
        except Problem:
            return  # half typed
        self._settings.put("rings", rings_text(rings, "in"))
        self._scene.set_options(replace(self._scene.options, rings=rings))

    def _follow(self) -> None:
        shading, rings = self._scene.visibility_query is not None, bool(self._scene.options.rings)
        self._shading.setVisible(shading)
        self._rings.setVisible(rings)
        self.setVisible(shading or rings or not all(each.isHidden() for each in self._tool_controls))
