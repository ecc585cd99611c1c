import json
import math
import signal
import subprocess
import sys

import cv2
import numpy as np
import pytest

from tabletop_ar.game.record.history import History
from tabletop_ar.scenario.files.saving import save_scenario
from tests.cli.running import run
from tests.vision.sources.clips import motion_jpeg, phone_video
from tests.vision.stream_server import StreamServer
from tests.vision.tracking.rig import PLACES, Stage, scenario, table


@pytest.fixture
def game(tmp_path):
    save_scenario(scenario(table()), tmp_path / "game.toml")
    return tmp_path / "game.toml"


def lines(result):
    assert result.status == 0, result.err
    return [json.loads(line) for line in result.out.splitlines()]


def all_at_home(line):
    return [
        math.dist((u["x"], u["y"]), at) < 0.05 for u, at in zip(line["units"], PLACES.values(), strict=True)
    ]


def test_a_clip_gives_a_line_for_each_settled_change_and_then_its_length(game, tmp_path):
    stage = Stage(table())
    pictures = [stage.pixels() for _ in range(5)]
    stage.move(100, 12, 11)
    clip = motion_jpeg(tmp_path / "game.avi", pictures + [stage.pixels() for _ in range(5)], (960, 540))
    first, move, last = lines(run("track", game, clip, "--json"))
    assert first["frame"] == 2 and all(all_at_home(first))
    (unit,) = move["units"]
    assert (move["frame"], unit["name"], unit["state"], last) == (7, "Unit 100", "seen", {"frames": 10})
    assert (unit["x"], unit["y"]) == pytest.approx((12, 11), abs=0.05)


def test_portrait_phone_video_at_an_uneven_rate_is_tracked(game, tmp_path):
    stage = Stage(table())
    clip = phone_video(tmp_path / "a.mp4", [stage.pixels() for _ in range(5)], [0, 20, 110, 130, 280], -90)
    first, last = lines(run("track", game, clip, "--json"))
    assert first["frame"] == 4 and all(all_at_home(first)) and last == {"frames": 5}


def test_a_mirrored_photo_is_read_and_said_in_words(game, tmp_path):
    cv2.imwrite(str(tmp_path / "a.jpg"), Stage(table()).pixels()[:, ::-1])
    result = run("track", game, tmp_path / "a.jpg")
    assert "Unit 102: seen at 22" in result.out and result.out.endswith("Frames read: 1.\n")
    assert result.err.count("mirrored") == 1


def test_a_picture_with_no_anchors_is_an_error_that_names_it(game, tmp_path):
    cv2.imwrite(str(tmp_path / "bare.png"), np.full((120, 160), 90, np.uint8))
    result = run("track", game, tmp_path / "bare.png", "--json", "--record", tmp_path / "record")
    assert result.status and not result.out and "bare.png: None of the 8 anchors" in result.err
    assert not (tmp_path / "record").exists()


def test_a_stream_that_is_not_there_is_an_error(game):
    with StreamServer(b"") as camera:
        camera.die()
        result = run("track", game, camera.address)
    assert result.status and f"{camera.address}: no picture" in result.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_a_move_is_in_the_record_before_it_is_printed_and_a_stream_ends_cleanly(game, tmp_path):
    with StreamServer(Stage(table()).pixels()) as camera:
        words = ["track", game, camera.address, "--json", "--record", tmp_path / "record"]
        with subprocess.Popen(
            [sys.executable, "-m", "tabletop_ar", *words], stdout=subprocess.PIPE
        ) as tracker:
            try:
                printed = json.loads(tracker.stdout.readline())["units"]
                recorded = History.open(tmp_path / "record").last.pieces
            finally:
                tracker.send_signal(signal.SIGTERM)
            last = json.loads(tracker.stdout.read().splitlines()[-1])
    assert [recorded[unit["id"]].pose.x for unit in printed] == [unit["x"] for unit in printed]
    assert (len(printed), tracker.returncode) == (len(PLACES), 0) and last["frames"] > 1
