import time

import cv2
import numpy as np
import pytest
from PyQt6.QtCore import Qt

from tabletop_ar.gui.setup import camera_chooser
from tabletop_ar.gui.setup.camera_chooser import CameraChooser
from tabletop_ar.vision.sources.cameras import Webcam
from tests.vision.sources.c920 import C920, NAME
from tests.vision.stream_server import StreamServer

PATIENCE = 30_000


@pytest.fixture
def chooser(qtbot, monkeypatch):
    monkeypatch.setattr(camera_chooser, "list_cameras", list)
    qtbot.addWidget(dialog := CameraChooser())
    dialog.show()
    yield dialog
    dialog.reject()


def test_a_typed_address_is_previewed_with_its_real_size_and_then_chosen(qtbot, chooser):
    qtbot.waitUntil(lambda: "No camera was found" in chooser.preview.text(), timeout=PATIENCE)
    with StreamServer(np.full((360, 640, 3), (0, 0, 255), np.uint8)) as camera:
        qtbot.keyClicks(chooser.address, camera.address)
        qtbot.keyClick(chooser.address, Qt.Key.Key_Return)
        qtbot.waitUntil(lambda: not chooser.preview.pixmap().isNull(), timeout=PATIENCE)
        assert chooser.isVisible() and chooser.preview.pixmap().toImage().pixelColor(9, 9).red() > 250
        qtbot.waitUntil(lambda: "640 × 360" in chooser.status.text(), timeout=PATIENCE)
        qtbot.keyClick(chooser.address, Qt.Key.Key_Return)
    assert (chooser.result(), chooser.source) == (CameraChooser.DialogCode.Accepted, camera.address)


def test_a_missing_file_is_explained_and_cannot_be_chosen(qtbot, chooser):
    qtbot.keyClicks(chooser.address, "<b>gone.mp4")
    for _ in range(2):
        qtbot.keyClick(chooser.address, Qt.Key.Key_Return)
    assert chooser.isVisible() and "<b>gone.mp4: there is no such file" in chooser.notes.text()


def test_the_source_in_use_is_kept_until_a_webcam_is_clicked(qtbot, monkeypatch):
    monkeypatch.setattr("tabletop_ar.vision.sources.cameras.enumerate_cameras", lambda backend: [])
    monkeypatch.setattr(camera_chooser, "list_cameras", lambda: [Webcam("Ceiling", 0), Webcam("Lid", 1)])
    qtbot.addWidget(chooser := CameraChooser(None, "game.mp4"))
    chooser.show()
    qtbot.waitUntil(lambda: chooser.cameras.count() == 2, timeout=PATIENCE)
    chooser.cameras.setFocus(Qt.FocusReason.TabFocusReason)
    assert chooser.source == "game.mp4"
    second = chooser.cameras.visualItemRect(chooser.cameras.item(1)).center()
    qtbot.mouseClick(chooser.cameras.viewport(), Qt.MouseButton.LeftButton, pos=second)
    assert chooser.source == "Lid"
    chooser.reject()


def test_the_same_address_can_be_tried_again(qtbot, chooser, tmp_path):
    qtbot.keyClicks(chooser.address, str(photo := tmp_path / "table.png"))
    qtbot.keyClick(chooser.address, Qt.Key.Key_Return)
    assert "there is no such file" in chooser.notes.text()
    cv2.imwrite(str(photo), np.zeros((360, 640, 3), np.uint8))
    qtbot.keyClick(chooser.address, Qt.Key.Key_Return)
    assert "there is no such file" not in chooser.notes.text()
    qtbot.waitUntil(lambda: not chooser.preview.pixmap().isNull(), timeout=PATIENCE)


def test_another_size_can_be_chosen_and_the_camera_is_never_open_twice(qtbot, monkeypatch):
    camera = C920(monkeypatch)
    monkeypatch.setattr(camera, "wait", lambda seconds, wait=camera.wait: (wait(seconds), time.sleep(0.002)))
    qtbot.addWidget(chooser := CameraChooser())
    chooser.show()
    qtbot.waitUntil(lambda: "1920 × 1080" in chooser.status.text(), timeout=PATIENCE)
    qtbot.keyClicks(chooser.sizes, "12")
    qtbot.waitUntil(lambda: "1280 × 720" in chooser.status.text(), timeout=PATIENCE)
    assert (chooser.source, chooser.cameras.selectedItems()[0].text()) == (f"{NAME} @1280x720", NAME)
    chooser.reject()
    qtbot.waitUntil(lambda: camera.users == 0, timeout=PATIENCE)
    assert camera.most_users == 1
