from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from tabletop_ar.problems import Problem
from tabletop_ar.vision.check.report import check_setup
from tabletop_ar.vision.check.tape import Tape
from tabletop_ar.vision.pictures import read_picture, write_picture
from tests.cli.running import run
from tests.vision.scenes import camera, hill, layout, photograph, unit, unseen

THROUGH = camera()
TRUTH = layout([unit(100, 10, 10), unit(101, 26, 10, height=1)], [hill(22, 6, 30, 16)], camera_height=36)
SAMPLE = Path(__file__).parents[2] / "sample_images" / "dim-glare-1080p"


@pytest.fixture(scope="module")
def picture():
    return photograph(TRUTH, THROUGH)


@pytest.fixture(scope="module")
def good(picture):
    return check(picture)


def check(picture, scenario=TRUTH):
    return check_setup(picture, unseen(scenario), None, 1.0)


def complaints(result):
    bad = [finding for finding in result.findings if finding.level != "good"]
    assert all(finding.remedy for finding in bad)
    return " | ".join(f"{finding.topic}: {finding.text}" for finding in bad)


def test_a_good_set_up(good):
    assert (complaints(good), good.verdict) == ("", "Ready to play.")
    # 672 px of focal length, 36 in away
    assert good.resolution.pixels[4, 6] == pytest.approx(1.3 * 672 / 36, rel=0.02)


@pytest.mark.parametrize(("size", "complaint"), [((1920, 1080), ""), ((640, 360), "Model size")])
def test_with_nothing_printed_it_judges_bases_and_not_tags(size, complaint):
    through, bare = camera(size), layout([], anchors=(), camera_height=36)
    clicks = np.array([(0, 0), (36, 0), (36, 24), (0, 24), (18, 0), (18, 24)])
    corners = tuple(map(tuple, (through.image_from_table(clicks) + 0.5) / size))
    result = check_setup(photograph(bare, through), replace(bare, corners=corners), None, 0.3)
    assert result.ready and complaints(result).partition(":")[0] == complaint
    assert not any("tag" in finding.text.casefold() for finding in result.findings)


def test_soft_focus():
    assert "Focus: Soft" in complaints(check(photograph(TRUTH, THROUGH, blur=1.9)))


@pytest.mark.parametrize(("gain", "word"), [(0.5, "Dim"), (1.3, "Too bright")])
def test_exposure(picture, gain, word):
    assert f"Exposure: {word}" in complaints(check(cv2.convertScaleAbs(picture, alpha=gain)))


def test_glare_is_placed(picture):
    v, u = np.indices(picture.shape[:2]) - THROUGH.image_from_table([10, 10])[::-1, None, None]
    light = (picture / 255) ** 2.2 + 0.17 * np.exp(-(u**2 + v**2) / 80**2)[..., None]
    result = check((255 * light.clip(0, 1) ** (1 / 2.2)).astype(np.uint8))
    assert complaints(result) == "Glare: The ink looks grey on 1 of 10 tags, worst at (10, 10) in."


def test_missing_unknown_and_too_small_tags(picture):
    units = (TRUTH.units[1], unit(300, 0, 0, size=0.3), unit(301, 0, 0, hidden=True))
    result = check(picture, replace(TRUTH, units=units))
    for words in ("Not seen: Unit 300.", "no piece: 100 at (10, 10) in", "Tag size: A 8 mm tag spans"):
        assert words in complaints(result)
    assert not result.ready


def test_a_table_partly_out_of_view():
    aimed = camera(table=(52, 24))
    said = complaints(check(photograph(TRUTH, replace(aimed, shift=aimed.shift - [3, 0, 0]))))
    assert "most along the left edge" in said
    assert "5 of 8 found. Not seen: 0, 3, 7." in said


def test_without_anchors_the_light_is_still_judged():
    result = check(np.full((540, 960, 3), 10, np.uint8))
    assert [(each.topic, each.level) for each in result.findings] == [
        ("Anchors", "fault"),
        ("Exposure", "warning"),
    ]
    assert "Uncover them" in result.findings[0].remedy


@pytest.mark.parametrize(
    ("ends", "length", "level"),
    [
        (("0", "2"), 37.75, "good"),
        (("unit 100", "101"), 16, "good"),
        (tuple(map(tuple, THROUGH.image_from_table([(3, 12), (33, 12)]))), 30, "good"),
        (("0", "1"), 32.4, "warning"),
        (("0", "1"), 34, "fault"),
        (("0", "7"), 10, "warning"),
    ],
)
def test_the_tape(good, ends, length, level):
    assert good.with_tape(Tape(length, ends), unseen(TRUTH)).findings[-1].level == level


@pytest.mark.parametrize(
    ("end", "cause"), [("Unit 10O", 'Did you mean "Unit 10'), ((5000, 5), "not on the table")]
)
def test_a_tape_end_that_is_not_there(good, end, cause):
    with pytest.raises(Problem, match=cause):
        good.with_tape(Tape(10, ("0", end)), unseen(TRUTH))


def test_the_command(tmp_path):
    words = [SAMPLE / "scenario.toml", SAMPLE / "photo.jpg", "--heat-map", tmp_path / "map.png"]
    answer = run("check", *words, "--tape", "0", "1", "68in", "--json").json
    levels = {each["topic"]: each["level"] for each in answer["findings"]}
    assert (levels["Exposure"], levels["Glare"], levels["Tape"]) == ("warning", "warning", "good")
    assert read_picture(tmp_path / "map.png").shape[1] == 1400


def test_the_command_fails_when_the_table_cannot_be_found(tmp_path):
    write_picture(tmp_path / "floor.png", np.full((540, 960, 3), 128, np.uint8))
    done = run("check", SAMPLE / "scenario.toml", tmp_path / "floor.png")
    assert done.status and "Not ready to play" in done.out
    assert "floor.png: None of the 8 anchors" in done.err
