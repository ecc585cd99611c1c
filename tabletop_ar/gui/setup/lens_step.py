"""Calibrating the lens from the live picture, for those who want to."""

from dataclasses import replace

import numpy as np
from PyQt6.QtWidgets import QComboBox, QFileDialog, QProgressBar

from tabletop_ar.gui.common.jobs import in_background
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.setup.picture_view import PictureMarks, PictureView
from tabletop_ar.gui.setup.print_dialog import print_tags
from tabletop_ar.gui.setup.step import AssistantStep, shares
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.edits.camera import set_camera
from tabletop_ar.vision.camera.lens import Lens
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.vision.lens.board_views import ENOUGH_VIEWS, FEWEST_VIEWS, BoardViews, Offer
from tabletop_ar.vision.lens.boards import CalibrationBoard, parse_chessboard
from tabletop_ar.vision.lens.calibration import Calibration, calibrate
from tabletop_ar.vision.lens.profiles import forget_lens, lens_for, remember_lens

_OUR_BOARD = "Our ChArUco board"
# A board in the hand drifts, and views a few pixels apart would fill the quota. A share of the diagonal.
_LIVE_SPACING = 0.05


class LensStep(AssistantStep):
    title = "Lens"

    def __init__(self, client: GameClient, view: PictureView) -> None:
        super().__init__(
            client,
            view,
            "You can skip this. With fewer than eight anchors, a lens profile tightens the positions. "
            "Print the calibration board, glue it to something flat and show it to the camera.",
        )
        self.collected: BoardViews | None = None
        self._in_use = plain_label("", "muted")
        self.board_box = QComboBox()
        self.board_box.setEditable(True)
        self.board_box.addItems([_OUR_BOARD, "9x6"])
        self.board_box.setAccessibleName("Board")
        self.board_box.setToolTip("For a plain chessboard, type its inner corners across and down.")
        self._progress = QProgressBar()
        self.column.addWidget(self._in_use)
        self.add_button("Print the board…", self._print)
        self.column.addWidget(self.board_box)
        self.start_button = self.add_button("Start capturing", self._start)
        self.column.addWidget(self._progress)
        self.column.addWidget(self.status)
        self.finish_button = self.add_button("Finish with these views", self._finish)
        self.column.addStretch()
        self.open_button = self.add_button("Use a profile from a file…", self._open)
        self.forget_button = self.add_button("Use no profile", self._forget)
        self._show_progress()

    def leave(self) -> None:
        super().leave()
        self.collected = None
        self._show_progress()

    def look(self) -> None:
        if (before := self.collected) is None:
            lens = self.lens_finder()
            self.examine(lambda picture: (picture, lens(picture)), self._show_lens)
            return

        def job(picture: Pixels) -> tuple[Pixels, tuple[BoardViews, Offer]]:
            return picture, before.offered(picture)

        self.examine(job, lambda result: self._offered(*result) if self.collected is before else None)

    def _print(self) -> None:
        dialog = print_tags(self, replace(self.scenario, anchors=(), units=(), terrain=()))
        dialog.board.setChecked(True)
        dialog.tree.hide()

    def _show_lens(self, lens: Lens | None) -> None:
        in_use = (
            f"A profile is in use: {lens.field_of_view:.0f}° across." if lens else "No profile is in use."
        )
        self._in_use.setText(in_use)

    def _start(self) -> None:
        typed = self.board_box.currentText()
        try:
            board = CalibrationBoard(None if typed == _OUR_BOARD else parse_chessboard(typed))
        except Problem as problem:
            self.say(str(problem), "danger")
            return
        self.collected = BoardViews(board, spacing=_LIVE_SPACING)
        self.say(self.collected.wanted, "heading")
        self._show_progress()
        self.look_soon()

    def _offered(self, collected: BoardViews, offer: Offer) -> None:
        self.collected = collected
        self._show_progress()
        if not collected.wanted:
            self._finish()
            return
        hint = "\nHold it still: that was blurred." if offer.blurred else ""
        self.say(f"{collected.wanted}\nViews so far: {len(collected.views)}.{hint}", "heading")

    def _show_progress(self) -> None:
        collected = self.collected
        self.start_button.setText("Start again" if collected else "Start capturing")
        self._progress.setVisible(bool(collected))
        self.finish_button.setVisible(bool(collected))
        if collected:
            self.finish_button.setEnabled(len(collected.views) >= FEWEST_VIEWS)
            self._progress.setValue(
                round(50 * (collected.coverage + min(1, len(collected.views) / ENOUGH_VIEWS)))
            )
            self.view.show_sketch(_coverage(collected))

    def _finish(self) -> None:
        collected, runner = self.collected, self.client.runner
        if not (collected and runner):
            return
        self.collected = None
        self._show_progress()
        self.say("Working out the lens…")

        def job() -> Calibration:
            result = calibrate(collected)
            if result.quality != "poor":
                remember_lens(runner.source, result)
            return result

        in_background(self, job, self._calibrated, lambda problem: self.say(str(problem), "danger"))

    def _calibrated(self, result: Calibration) -> None:
        poor = result.quality == "poor"
        outcome = "It was not kept." if poor else "It is remembered for this camera."
        advice = (f"To do better: {line}" for line in result.advice)
        self.say("\n\n".join((result.summary, outcome, *advice)), "warning" if poor else "good")
        if not poor:
            self._use("")

    def _open(self) -> None:
        kinds = "Lens profiles (*.yml *.yaml *.json *.xml);;All files (*)"
        path, _ = QFileDialog.getOpenFileName(self, "Open a lens profile", "", kinds)
        snapshot = self.client.camera.shown_status
        size = snapshot.health.size if snapshot else None
        if path and size:
            in_background(self, lambda: lens_for("", size, path), lambda _: self._use(path))
        elif path:
            self.say("Choose the camera first, so that the profile can be held against it.", "warning")

    def _forget(self) -> None:
        # Not the runner's source: there is no runner for a moment after a new profile is taken up.
        if source := self.client.source:
            in_background(self, lambda: forget_lens(source), lambda _: self._use(""))
        self.say("")

    def _use(self, path: str) -> None:
        """With no path, tracking takes the profile remembered for the camera, if there is one."""
        number = self.number
        self.edit(lambda scenario: set_camera(scenario, number, lens=path), "The lens profile was changed.")
        if self.client.source:
            self.client.use_camera(self.client.source, number=number)


def _coverage(collected: BoardViews) -> PictureMarks:
    """The zones that the board has reached, and the outline of each view."""
    covered = collected.covered
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
    zones = ((square + zone[::-1]) / covered.shape[::-1] for zone in np.argwhere(covered))
    return PictureMarks(
        tuple(shares(view.outline, collected.size) for view in collected.views),
        tuple(tuple((u, v) for u, v in zone.tolist()) for zone in zones),
    )
