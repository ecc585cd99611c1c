import math

import numpy as np
import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtWidgets import QFileDialog, QLabel, QWidget

from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.setup import camera_changes
from tabletop_ar.gui.setup.assistant import open_assistant
from tabletop_ar.live.host.host import Host
from tabletop_ar.scenario.edits.camera import use_corners
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.vision.lens.files import write_lens
from tabletop_ar.vision.lens.profiles import remembered_lens
from tabletop_ar.vision.pictures import write_picture
from tests.vision.scenes import BOARD_POSES, TABLE, board_photograph, camera, layout, photograph, unit, unseen
from tests.vision.stream_server import StreamServer

THROUGH = camera()
TRUTH = layout([unit(100, 10, 10), unit(101, 26, 12)])
LEFT = Qt.MouseButton.LeftButton
PATIENCE = 30_000


class Referee:
    """Works the assistant by mouse and keys."""

    def __init__(self, qtbot, monkeypatch):
        told = unseen(TRUTH)
        scenario = Scenario(
            rules=("line-of-sight",), size=TABLE, sides=(Side("Red"),), anchors=told.anchors, units=told.units
        )
        self.qtbot, self.monkeypatch, self.window = qtbot, monkeypatch, QWidget()
        qtbot.addWidget(self.window)
        self.client = GameClient(Host.start(scenario))
        self.assistant = open_assistant(self.window, self.client)

    @property
    def step(self):
        return self.assistant.step

    def press(self, button):
        self.qtbot.mouseClick(button, LEFT, pos=QPoint(10, button.height() // 2))

    def type(self, box, text):
        box.selectAll()
        self.qtbot.keyClicks(box, text)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def read(self, words):
        self.wait(lambda: any(words in each.text() for each in self.step.findChildren(QLabel)))

    def choose(self, source):
        self.monkeypatch.setattr(camera_changes, "choose_camera", lambda *_: str(source))
        self.press(self.step.choose_button)
        self.wait(lambda: self.assistant.view.has_picture)

    def click_table(self, x, y):
        view = self.assistant.view
        share = (THROUGH.image_from_table([x, y]) + 0.5) / THROUGH.size
        self.qtbot.mouseClick(view, LEFT, pos=view.widget_from_share(share).toPoint())

    def finds_unit(self, within):
        self.wait(
            lambda: (
                (pose := self.client.position.pieces["u100"].pose) and math.dist(pose.at, (10, 10)) < within
            )
        )


@pytest.fixture
def referee(qtbot, monkeypatch):
    referee = Referee(qtbot, monkeypatch)
    yield referee
    referee.client.close()


@pytest.fixture
def photo(tmp_path):
    write_picture(path := tmp_path / "table.png", photograph(TRUTH, THROUGH))
    return path


def test_from_choosing_a_camera_to_playing(referee, photo):
    assistant = referee.assistant
    assert open_assistant(referee.window, referee.client) is assistant
    referee.choose(photo)
    referee.type(referee.step.height_box, "tall")
    referee.read("is not a length")
    referee.type(referee.step.height_box, "3 ft")
    referee.wait(lambda: referee.client.position.scenario.camera.height == 36)
    referee.press(assistant.next_button)
    referee.read("All 8 found")
    referee.press(assistant.next_button)
    referee.read("No profile is in use")
    referee.press(assistant.next_button)
    referee.read("Ready to play.")

    referee.press(referee.step.tape_button)
    referee.click_table(3, 12)
    referee.click_table(33, 12)
    referee.type(referee.step.tape_box, "31")
    referee.read("Measure that length again")
    referee.type(referee.step.tape_box, "30")
    referee.read("they agree")

    with referee.qtbot.waitSignal(assistant.accepted):
        referee.press(assistant.next_button)
    referee.finds_unit(within=0.05)


def test_corners_clicked_either_way_round_and_back_to_anchors(referee, tmp_path):
    write_picture(path := tmp_path / "bare.png", photograph(layout(TRUTH.units, anchors=()), THROUGH))
    referee.choose(path)
    referee.press(referee.assistant.next_button)
    referee.read("None of the 8 anchors")
    referee.press(referee.step.by_corners)
    for corner in ((0, 0), (0, 24), (36, 24), (36, 0)):
        referee.click_table(*corner)
    referee.read("measured from its clicked corners")
    referee.finds_unit(within=0.25)
    assert not referee.client.position.scenario.anchors
    referee.read("click the middle of each straight edge")
    for middle in ((18, 0), (18, 24)):
        referee.click_table(*middle)
    referee.wait(lambda: len(referee.client.position.scenario.camera.corners) == 6)
    referee.wait(lambda: len(getattr(referee.client.camera.snapshot.registration, "edge_points", ())) == 2)
    referee.finds_unit(within=0.15)

    referee.press(referee.step.by_cards)
    referee.wait(lambda: referee.client.position.scenario.anchors == TRUTH.anchors)
    assert not referee.client.position.scenario.camera.corners


def test_another_camera_does_not_inherit_the_clicked_corners(referee, photo, tmp_path):
    referee.choose(photo)
    referee.client.edit(
        lambda scenario: use_corners(scenario, [(0.1, 0.9), (0.9, 0.9), (0.9, 0.1), (0.1, 0.1)]), ""
    )
    referee.wait(lambda: referee.client.position.scenario.camera.corners)
    write_picture(other := tmp_path / "other.png", photograph(TRUTH, camera(tilt=20)))
    referee.choose(other)
    referee.wait(lambda: not referee.client.position.scenario.camera.corners)


def test_a_point_is_placed_finely_by_dragging_and_by_keys(referee, photo):
    referee.choose(photo)
    view, qtbot = referee.assistant.view, referee.qtbot
    view.ask_for(("here",))
    start = view.rect().center()
    qtbot.mousePress(view, LEFT, pos=start)
    qtbot.mouseMove(view, start + QPoint(12, 0))
    qtbot.mouseRelease(view, LEFT, pos=start + QPoint(12, 0))
    assert view.widget_from_share(view.picks[0]).x() == pytest.approx(start.x() + 2)
    before = view.picks[0]
    qtbot.keyClick(view, Qt.Key.Key_Down)
    np.testing.assert_allclose(np.subtract(view.picks[0], before) * THROUGH.size, [0, 0.5], atol=1e-3)


def test_live_lens_capture_is_remembered_and_can_be_put_aside(referee):
    lens = camera((800, 600), k1=-0.15).lens
    photos = [board_photograph(lens, lean, aim) for lean, aim in BOARD_POSES]
    with StreamServer(photos[0], rate=10) as stream:
        referee.choose(stream.address)
        referee.assistant.tabs.setCurrentIndex(2)
        step = referee.step
        step.pause = 0
        referee.press(step.start_button)
        for count, photo in enumerate(photos, 1):
            stream.show(photo)
            referee.wait(lambda count=count: step.collected is None or len(step.collected.views) == count)
        referee.read("remembered for this camera")
        assert remembered_lens(stream.address, (800, 600)).focal_length == pytest.approx(560, rel=0.01)
        referee.read("A profile is in use: 71° across")
        referee.press(step.forget_button)
        referee.read("No profile is in use")


def test_a_profile_from_a_file(referee, photo, tmp_path, monkeypatch):
    write_lens(path := tmp_path / "lens.yml", THROUGH.lens)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    referee.choose(photo)
    referee.assistant.tabs.setCurrentIndex(2)
    referee.press(referee.step.open_button)
    referee.read("A profile is in use")
    assert referee.client.position.scenario.camera.lens == str(path)
