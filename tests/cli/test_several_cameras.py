"""The commands and the API, given a picture or source for each camera."""

import json
import math

import cv2
import numpy as np
import pytest

from tabletop_ar import api
from tabletop_ar.documents.album import Album
from tabletop_ar.game.record.history import History
from tabletop_ar.scenario.files.saving import save_scenario
from tests.cli.running import run
from tests.live.wide_table import LEFT, PLACES, RIGHT, camera_over, game, picture
from tests.vision.sources.clips import motion_jpeg


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wide")
    save_scenario(game(), folder / "game.toml")
    photos = {"left": picture(LEFT), "right": picture(RIGHT), "odd": picture(RIGHT, {101: (30, 11)})}
    for name, pixels in (photos | {"middle": picture(camera_over(23))}).items():
        cv2.imwrite(str(folder / f"{name}.png"), pixels)
    return lambda *names: [folder / "game.toml", *(folder / f"{name}.png" for name in names)]


def places(units):
    return {int(unit["name"][-3:]): (unit["x"], unit["y"]) for unit in units if unit["x"] is not None}


def assert_at(found, expected):
    assert found.keys() == expected.keys()
    assert all(math.dist(found[tag], expected[tag]) < 0.1 for tag in expected)


def test_two_photos_find_what_neither_does_alone(files):
    assert places(api.analyse(*files("left"))["units"]).keys() == {100, 101}
    both = json.loads(run("analyse", *files("left", "right"), "--json").out)
    assert_at(places(both["units"]), PLACES)
    assert not any("disagree" in line for line in both["warnings"])


def test_cameras_that_disagree_are_named_to_the_referee_alone(files):
    answer = api.analyse(*files("left", "odd"))
    assert "Camera 1 and Camera 2 disagree on the place of Unit 101" in " ".join(answer["warnings"])
    assert min(abs(places(answer["units"])[101][1] - y) for y in (9, 11)) < 0.1
    assert "disagree" not in " ".join(api.analyse(*files("left", "odd"), side="Red")["warnings"])


@pytest.mark.parametrize("command", ["analyse", "track", "check"])
def test_more_pictures_than_cameras_are_refused(files, command):
    result = run(command, *files("left", "right", "odd"))
    assert result.status == 1 and "3 cameras were given, but the scenario has 2" in result.err


def test_a_video_and_a_photo_advance_in_step_and_the_record_gets_the_stitched_table(files, tmp_path):
    scenario, right = files("right")
    frames = [picture(LEFT)] * 22 + [picture(LEFT, {100: (14, 16)})] * 3
    motion_jpeg(tmp_path / "left.avi", frames, LEFT.size, rate=4)
    result = run("track", scenario, tmp_path / "left.avi", right, "--json", "--record", tmp_path / "game")
    *lines, last = map(json.loads, result.out.splitlines())
    units = [unit for line in lines for unit in line["units"]]
    assert last == {"frames": 25} and {(u["state"], u["found_by"]) for u in units} == {("seen", "tag")}
    assert_at(places(units), PLACES | {100: (14, 16)})

    history = History.open(tmp_path / "game")
    assert {entry.details["number"] for entry in history.entries if entry.kind == "lens"} == {0, 1}
    photo = Album(history, None).photo_before(len(history.entries))
    # A tag's black border lies just inside its edge, and its white margin just outside.
    for x, y in (PLACES[100], PLACES[102]):
        pixels = photo.registration.image_from_table([(x + 0.57, y), (x + 0.73, y)])
        border, margin = (photo.pixels[v, u, 0] for u, v in np.rint(pixels).astype(int))
        assert border < 110 and margin > 160


def test_the_check_judges_the_cameras_together(files):
    def findings(*names):
        answer = json.loads(run("check", *files(*names), "--json").out)
        return {finding["topic"]: finding for finding in answer["findings"]}

    whole = findings("left", "right")
    assert {whole[topic]["level"] for topic in ("View", "Tags", "Camera 2: Anchors")} == {"good"}
    assert "All 7 in this picture" in whole["Camera 1: Anchors"]["text"]
    # The second camera sees 23 in either side of x = 23.
    short = findings("left", "middle")
    assert "between (46, 0) in and (60, 24) in" in short["View"]["text"]
    assert "Not seen: Unit 102" in short["Tags"]["text"]


def test_a_low_ceiling_takes_more_cameras_each_with_anchors_enough():
    def several(*options):
        return json.loads(run("plan", "--table", "10x4ft", "--camera", "C920", *options, "--json").out)[
            "several"
        ]

    # A C920 sees 1.41 by 0.79 times its height. Half the table, 66 by 50 in with margins, needs 63 in.
    high, low = several("--ceiling", "9ft"), several("--ceiling", "7ft")
    assert (len(high["cameras"]), high["height"], high["unseen"]) == (2, 63, 0)
    assert len(low["cameras"]) == 4 and low["height"] <= 51 and low["fits"]
    assert all(len(camera["anchors"]) >= 6 for plan in (high, low) for camera in plan["cameras"])
    # From 51 in each sees 40.5 of the table's 48 in.
    too_few = several("--ceiling", "7ft", "--cameras", "2")
    assert not too_few["fits"] and too_few["unseen"] == pytest.approx(7.5 / 48, abs=0.02)


def test_anchors_for_several_cameras_need_the_tables_size(tmp_path):
    assert "--table 10x4ft" in run("print", "--cameras", "2", "--out", tmp_path / "a.pdf").err
    assert run("print", "--cameras", "2", "--table", "10x4ft", "--out", tmp_path / "a.pdf").status == 0
