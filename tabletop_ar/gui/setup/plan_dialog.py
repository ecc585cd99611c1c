"""The dialog that plans where the camera goes and how small a tag can be, as the referee types."""

import html

from PyQt6.QtCore import QSize
from PyQt6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QTextBrowser,
    QVBoxLayout,
    QWidget,
)

from tabletop_ar.documents.plan_drawing import plan_drawing
from tabletop_ar.gui.common.jobs import LatestJobRunner
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.setup.sketch_view import SketchView
from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.keys.values import parse_pair
from tabletop_ar.table.layout import Family
from tabletop_ar.table.lengths import LengthUnit, parse_length, show_length
from tabletop_ar.table.pose import Point
from tabletop_ar.vision.planning.advice import advice
from tabletop_ar.vision.planning.models import MODELS, choose_model
from tabletop_ar.vision.planning.options import USUAL_CEILING, USUAL_TABLE_HEIGHT, Room
from tabletop_ar.vision.planning.plan import MOST_CAMERAS, Plan, plan

_OTHER = "Another camera"


class PlanDialog(QDialog):
    """Takes a table, a room and a camera, and shows advice with a drawing."""

    def __init__(
        self,
        size: Point = (72.0, 48.0),
        length_unit: LengthUnit = "in",
        parent: QWidget | None = None,
        family: Family = "tag36h11",
        cameras: int = 0,
    ) -> None:
        """`cameras` is how many the game has."""
        super().__init__(parent)
        self.setWindowTitle("Plan the cameras")
        self.plan: Plan | None = None
        self._unit, self._family, self._work = length_unit, family, LatestJobRunner(self)
        self.table = QLineEdit(" x ".join(show_length(side, length_unit) for side in size))
        self.table_height = QLineEdit(show_length(USUAL_TABLE_HEIGHT, length_unit, 0))
        self.ceiling = QLineEdit(show_length(USUAL_CEILING, length_unit, 0))
        self.camera = QComboBox()
        self.camera.addItems([*(model.name for model in MODELS), _OTHER])
        self.count = QComboBox()
        self.count.addItems(["As many as it needs", *map(str, range(1, MOST_CAMERAS + 1))])
        self.count.setCurrentIndex(cameras if cameras > 1 else 0)
        self.pixels, self.field_of_view = QLineEdit(), QLineEdit()
        self.mistake = plain_label(role="warning")
        self.words = QTextBrowser()
        self._drawing = SketchView(QSize(520, 290))
        self._lay_out()
        self.camera.currentIndexChanged.connect(self._take_camera)
        self.count.currentIndexChanged.connect(self._work_out)
        for line in (self.table, self.table_height, self.ceiling, self.pixels, self.field_of_view):
            line.textEdited.connect(self._work_out)
        self._take_camera()

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.addRow("&Table", self.table)
        form.addRow("Table &height", self.table_height)
        form.addRow("Cei&ling", self.ceiling)
        form.addRow("&Camera", self.camera)
        form.addRow("How &many", self.count)
        form.addRow("&Pixels", self.pixels)
        form.addRow("&Diagonal view, °", self.field_of_view)
        form.addRow(plain_label("Measure both heights from the floor. 8ft and 2.4m are understood.", "muted"))
        form.addRow(self.mistake)
        top = QHBoxLayout()
        top.setSpacing(16)
        top.addLayout(form)
        top.addWidget(self._drawing, 1)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        for button in buttons.buttons():
            button.setProperty("autoDefault", False)
        rows = QVBoxLayout(self)
        rows.addLayout(top)
        rows.addWidget(self.words, 1)
        rows.addWidget(buttons)
        self.resize(980, 680)

    def _take_camera(self) -> None:
        if (index := self.camera.currentIndex()) < len(MODELS):
            self.pixels.setText("{} x {}".format(*MODELS[index].pixels))
            self.field_of_view.setText(f"{MODELS[index].field_of_view:g}")
        self._work_out()

    def _work_out(self) -> None:
        unit, name = self._unit, self.camera.currentText()
        try:
            heights = (parse_length(line.text(), unit) for line in (self.ceiling, self.table_height))
            room = Room.of(parse_pair(self.table.text(), unit), *heights)
            degrees = Field("field_of_view", "number").parse(self.field_of_view.text().rstrip("° "))
            model = choose_model("" if name == _OTHER else name, self.pixels.text(), degrees)
        except Problem as problem:
            self._show_mistake(str(problem))
            return
        self._show_mistake("")
        count = self.count.currentIndex() or None
        self._work.ask(lambda: plan(room, model, standard_anchors, self._family, count), self._show)

    def _show_mistake(self, text: str) -> None:
        self.mistake.setText(text)
        self.words.setEnabled(not text)

    def _show(self, planned: Plan) -> None:
        self.plan = planned
        self._drawing.show_sketch(plan_drawing(planned, self._unit))
        self.words.setHtml(
            "".join(
                f"<p><b>{html.escape(section.heading)}</b><br>"
                f"{'<br>'.join(map(html.escape, section.lines))}</p>"
                for section in advice(planned, self._unit)
            )
        )
