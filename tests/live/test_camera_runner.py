import math
import threading
import time
from dataclasses import replace

import cv2
import pytest

from tabletop_ar.game.record.actor import REFEREE
from tabletop_ar.game.session import Session
from tabletop_ar.live.cameras.camera_runner import CameraRunner
from tabletop_ar.live.cameras.screen_feed import ScreenRequest
from tabletop_ar.live.cameras.shared_table import SharedTable
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.host.requests import Edit
from tabletop_ar.problems import Problem
from tabletop_ar.vision.footage import picture_at
from tabletop_ar.vision.tracking.tracker import CameraTracker
from tests.vision.stream_server import StreamServer
from tests.vision.tracking.rig import Stage, scenario, table, wait_for


def stands_at(session, key, place):
    piece = session.position.pieces.get(key)
    return piece and piece.pose and math.dist(piece.pose.at, place) < 0.05


@pytest.fixture
def photo(tmp_path):
    cv2.imwrite(str(tmp_path / "table.jpg"), Stage(table()).pixels())
    return tmp_path / "table.jpg"


def test_a_move_made_while_the_stream_is_dead_is_recorded_and_filmed(tmp_path):
    stage, threads = Stage(table()), set(threading.enumerate())
    with (
        Host.start(scenario(stage.truth), tmp_path / "game") as session,
        StreamServer(stage.pixels()) as camera,
    ):
        cameras = session.cameras
        cameras.screen.request = ScreenRequest()
        cameras.use(camera.address)
        cameras.record_video(True).result()
        wait_for(lambda: stands_at(session, "u100", (8, 7)) and cameras.screen.picture)
        assert cameras.screen.picture.pixels.shape == (540, 960, 3)
        camera.die()
        wait_for(lambda: cameras.status.health.failing)
        stage.move(100, 18, 12)
        stage.cover((13, 12), radius=1, shade=255)
        camera.show(stage.pixels())
        camera.recover()
        wait_for(lambda: stands_at(session, "u100", (18, 12)))
        time.sleep(0.2)
        assert cameras.status.video and not cameras.status.health.failing
    wait_for(lambda: set(threading.enumerate()) <= threads)
    video = next(entry for entry in session.history.entries if entry.kind == "video")
    x, y = stage.camera.image_from_table((13, 12)).astype(int)
    before, after = (
        picture_at(session.history.attachment(video), at, 99) for at in (0, time.time() - video.time)
    )
    assert before[y, x, 0] < 150 and after[y, x, 0] > 230


def test_a_photo_keeps_following_edits_to_the_scenario(photo):
    whole = scenario(table())
    with Host.start(replace(whole, units=whole.units[1:])) as host:
        host.cameras.use(photo).result()
        assert [each.tag for each in wait_for(lambda: host.cameras.status.unknown_tags)] == [100]
        host.submit(REFEREE, Edit(lambda now: replace(now, units=(*now.units, whole.units[0])), "One more."))
        wait_for(lambda: stands_at(host, "u100", (8, 7)))
        with pytest.raises(Problem, match="not being recorded"):
            host.cameras.record_video(True).result()


def test_an_unexpected_error_is_said_and_tracking_begins_again(photo, monkeypatch):
    step, faults = CameraTracker.step, [ZeroDivisionError()]

    def faulty(*given):
        if faults:
            raise faults.pop()
        return step(*given)

    monkeypatch.setattr(CameraTracker, "step", faulty)
    monkeypatch.setattr("tabletop_ar.live.cameras.camera_runner._FAULT_SECONDS", 0)
    runner = CameraRunner(SharedTable(session := Session.start(scenario(table()))), photo)
    runner.start()
    wait_for(lambda: stands_at(session, "u100", (8, 7)))
    runner.close()
    assert "ZeroDivisionError" in runner.snapshot.warnings[0]


def test_a_video_that_cannot_be_written_says_so_and_the_game_goes_on(photo, tmp_path):
    with Host.start(scenario(table()), tmp_path / "game") as host:
        (host.folder / "video").write_text("in the way")
        host.cameras.use(photo)
        host.cameras.record_video(True).result()
        wait_for(lambda: stands_at(host, "u100", (8, 7)) and not host.cameras.status.video)
        assert "The video has stopped" in host.cameras.status.warnings[0]
