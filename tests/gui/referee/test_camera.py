"""The window on a small table, streamed from 127.0.0.1."""

import zipfile
from dataclasses import replace

import pytest
from PyQt6.QtWidgets import QFileDialog

from tabletop_ar.live.opening import open_game, open_new_game
from tabletop_ar.scenario.model import Camera, Scenario
from tabletop_ar.table.board import Side
from tests.gui.referee.user import words_in
from tests.vision import scenes
from tests.vision.stream_server import StreamServer

GUN = scenes.unit(101, 26, 12, side="Blue")


def table(x):
    return scenes.layout([scenes.unit(100, x, 12), GUN])


def picture(x):
    return scenes.photograph(table(x), scenes.camera())


def x_of(view):
    return round(view.board.by_id["u100"].pose.x)


@pytest.fixture
def camera(user):
    layout = scenes.unseen(table(8))
    game = Scenario(
        rules=("line-of-sight",),
        size=layout.size,
        sides=(Side("Red"), Side("Blue")),
        cameras=(Camera(height=36),),
        anchors=layout.anchors,
        units=layout.units,
    )
    with StreamServer(picture(8)) as server:
        user.play(replace(open_new_game(game), source=server.address))
        user.until(lambda: len(user.client.view.board.standing) == 2)
        yield server


def test_a_lost_camera_is_shown_and_the_game_kept(user, camera):
    camera.die()
    user.until(lambda: "The game is kept" in words_in(user.window.banner))
    user.press("Space")
    assert x_of(user.client.view) == 8 and user.client.view.turn == 2
    camera.recover()
    user.until(user.window.banner.isHidden)


def test_a_frozen_picture_keeps_its_marks_while_the_record_goes_on(user, camera):
    user.until(lambda: user.client.camera.picture)
    user.press("8")
    still = user.client.camera.picture
    camera.show(picture(14))
    user.until(lambda: x_of(user.client.view) == 14)
    assert user.client.camera.picture is still and x_of(user.window.canvas.view) == 8
    user.push("Go live")
    assert x_of(user.window.canvas.view) == 14


def test_resuming_outlines_each_piece_until_it_is_back(user, camera):
    folder = user.client.host.folder
    user.until(lambda: user.start_window.settings.camera == camera.address)
    user.press("Ctrl+W")
    camera.show(picture(14))
    user.play(open_game(folder, usual_camera=user.start_window.settings.camera))
    user.until(lambda: user.window.canvas.focus.back_in_place == {"u101"})
    assert "1 of 2 are back. Still to come: Unit 100." in words_in(user.window.banner)
    camera.show(picture(8))
    user.until(lambda: user.window.banner.isHidden() and user.window.canvas.focus.back_in_place is None)
    assert not any("moves" in entry.text for entry in user.client.host.history.entries)


def test_video_is_switched_on_and_off(user, camera):
    user.press("Ctrl+Shift+V")
    user.until(lambda: "with video" in user.window.status.record.text())
    user.until(lambda: any(entry.kind == "video" for entry in user.client.host.history.entries))
    former = user.client.runner
    user.from_menu("Camera", "Set the pieces out")
    user.until(lambda: user.client.runner not in (former, None) and user.client.camera.snapshot.video)
    user.until(lambda: "with video" in user.window.status.record.text())
    user.press("Ctrl+Shift+V")
    user.until(lambda: "with video" not in user.window.status.record.text())


def test_a_streams_password_is_not_remembered(user, camera):
    user.client.use_camera(camera.address.replace("://", "://referee:secret@") + "?size=full")
    user.until(lambda: user.start_window.settings.camera.endswith("?size=full"))
    assert user.start_window.settings.camera == f"{camera.address}?size=full"


def test_a_camera_report_has_frames_and_no_password(user, camera, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "report"), ""))
    user.client.use_camera(camera.address.replace("http://", "referee:hunter2@") + "?pwd=hunter2")
    user.until(lambda: (runner := user.client.runner) and "hunter2" in runner.source and runner.feed.newest)
    user.from_menu("Help", "Save a camera report")
    user.until((tmp_path / "report.zip").exists)
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        assert f"{camera.address} (Stream)" in report.read("report.txt").decode()
        assert report.read("camera-1-frame-1.jpg").startswith(b"\xff\xd8")
    assert b"hunter2" not in (tmp_path / "report.zip").read_bytes()
