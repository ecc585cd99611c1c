"""The set-up assistant's last page: the check's findings and heat map, and a comparison with the tape."""

import math

from PyQt6.QtWidgets import QFrame, QLineEdit, QVBoxLayout, QWidget

from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.setup.picture_view import PictureMarks, PictureView
from tabletop_ar.gui.setup.step import ROLES, AssistantStep
from tabletop_ar.live.setup_check import CameraToCheck, check_cameras
from tabletop_ar.problems import Problem
from tabletop_ar.table.lengths import parse_length
from tabletop_ar.vision.check.findings import Finding
from tabletop_ar.vision.check.report import SetupCheck
from tabletop_ar.vision.check.tape import Tape
from tabletop_ar.vision.frames import Pixels

_ENDS = ("from", "to")
_SIGNS = {"fault": "✕", "warning": "!", "good": "✓"}


class CheckStep(AssistantStep):
    """The page that checks the set-up."""

    title = "Check"
    pause = math.inf

    def __init__(self, client: GameClient, view: PictureView) -> None:
        super().__init__(client, view, "With the pieces on the table and the lights as they will be:")
        self.check: SetupCheck | None = None
        self.column.addWidget(self.status)
        self.add_button("Check again", self.enter)
        self.tape_button = self.add_button("Compare with a tape…", self._start_tape)
        self._tape_help = plain_label(
            "Click two points far apart on the table's surface, then type what the tape says and press Enter."
        )
        self.tape_box = QLineEdit()
        self.tape_box.setAccessibleName("The length by tape")
        self.tape_box.setPlaceholderText("The length by tape")
        self.tape_box.returnPressed.connect(self._compare)
        self._cards = QWidget()
        for widget in (self._tape_help, self.tape_box, self._cards):
            self.column.addWidget(widget)
        self.column.addStretch()
        self._show_tape(False)

    def enter(self) -> None:
        super().enter()
        self._show_tape(False)
        self.view.ask_for(())
        self.view.show_sketch(PictureMarks())
        self.tape_button.setEnabled(False)
        self.say("Checking…" if self.client.runner else "Choose a camera first.", "muted")

    def look(self) -> None:
        usual, unit, shown = self.scenario.tag_size, self.client.length_unit, self.number
        cameras = {
            number: (runner, self.layout_of(number), self.lens_finder(number))
            for number, runner in sorted(
                self.client.host.cameras.runners.items(), key=lambda each: each[0] != shown
            )
        }

        def job(picture: Pixels) -> tuple[Pixels, SetupCheck]:
            pictures = {
                number: CameraToCheck(pixels, layout, lens(pixels))
                for number, (runner, layout, lens) in cameras.items()
                if (pixels := picture if number == shown else runner.picture()) is not None
            }
            check = check_cameras(pictures, usual, unit)
            return check.picture, check

        self.examine(job, self._show)

    def _show(self, check: SetupCheck) -> None:
        self.check = check
        order = list(_SIGNS)
        findings = sorted(check.findings, key=lambda each: (each.topic != "Tape", order.index(each.level)))
        self.say(check.verdict, ROLES[min((each.level for each in findings), key=order.index)])
        self.tape_button.setEnabled(check.survey is not None)
        cards, column = QWidget(), QVBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        cards.setLayout(column)
        for finding in findings:
            column.addWidget(_card(finding))
        self.column.replaceWidget(self._cards, cards)
        self._cards.deleteLater()
        self._cards = cards

    def _start_tape(self) -> None:
        if self.check and (seen := self.check.survey):
            self._show_tape(True)
            self.view.ask_for(_ENDS)
            self.examine(lambda _: (seen.picture, None), lambda _: None)

    def _show_tape(self, shown: bool) -> None:
        self._tape_help.setVisible(shown)
        self.tape_box.setVisible(shown)

    def _compare(self) -> None:
        if not (self.check and self.check.survey and len(self.view.picks) == len(_ENDS)):
            self.say("Click both ends of the length in the picture first.", "warning")
            return
        (width, height), unit = self.check.survey.registration.size, self.client.length_unit
        start, end = ((max(u * width - 0.5, 0), max(v * height - 0.5, 0)) for u, v in self.view.picks)
        try:
            tape = Tape(parse_length(self.tape_box.text(), unit), (start, end))
            self._show(self.check.with_tape(tape, self.layout_of(self.number), unit))
        except Problem as problem:
            self.say(str(problem), "danger")


def _card(finding: Finding) -> QFrame:
    card, role = QFrame(), ROLES[finding.level]
    card.setProperty("role", "card" if finding.level == "good" else f"{role}-card")
    column = QVBoxLayout(card)
    column.setContentsMargins(10, 6, 10, 6)
    column.setSpacing(2)
    column.addWidget(plain_label(f"{_SIGNS[finding.level]}  {finding.topic}", role))
    column.addWidget(plain_label(finding.text))
    if finding.remedy:
        column.addWidget(plain_label(finding.remedy, "muted" if finding.level == "good" else "heading"))
    return card
