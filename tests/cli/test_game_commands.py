"""analyse, new, act and replay."""

import json
import math
import subprocess
import sys
from pathlib import Path

import cv2
import pytest

from tabletop_ar.scenario.files.reading import read_scenario
from tests.cli.running import run

SAMPLE = Path(__file__).parents[2] / "sample_images" / "overhead-1080p"
SCENARIO = """
format = 1
name = "Two tanks"
rules = "lightning-war"
table.size = [72, 48]

[[unit]]
name = "[bold]Tank"
side = "Red"
type = "vehicle"
at = [10, 10]

[[unit]]
name = "Foe"
side = "Blue"
type = "vehicle"
at = [60, 10]

[[unit]]
name = "Ambusher"
side = "Blue"
type = "gun"
at = [60, 40]
hidden = true

[[unit]]
name = "Reserve"
side = "Blue"
type = "gun"
tag = 50
"""


@pytest.fixture
def scenario(tmp_path):
    (tmp_path / "two tanks.toml").write_text(SCENARIO)
    return tmp_path / "two tanks.toml"


@pytest.fixture
def game(scenario, tmp_path):
    assert run("new", scenario, tmp_path / "game").status == 0
    return tmp_path / "game"


def test_pieces_placed_by_hand_need_no_picture(scenario):
    answer = run("analyse", scenario, "--json").json
    first = answer["sightings"][0]
    assert [unit["state"] for unit in answer["units"]] == ["placed", "placed", "placed", "missing"]
    assert len(answer["sightings"]) == 4
    assert (first["range"], first["spotted"], first["cover"], first["limit"]) == (49, True, "open", 80)
    assert "Reserve" in answer["warnings"][0]


@pytest.mark.parametrize(("flags", "seen_at_once"), [((), True), (("--ambushes-wait",), False)])
def test_an_ambush_in_sight_at_the_start_can_wait_for_observation(scenario, tmp_path, flags, seen_at_once):
    scenario.write_text(SCENARIO.replace("[60, 40]", "[10, 14]"))
    game = tmp_path / "game"
    assert run("new", scenario, game, *flags).status == 0
    assert ("Ambusher" in run("replay", game, "--side", "Red", "--json").out) == seen_at_once
    for _ in range(3):
        run("act", game, "next-phase")
    assert "Ambusher" in run("replay", game, "--side", "Red", "--json").out


def test_the_table_keeps_names_as_text_and_can_use_centimetres(scenario):
    out = run("analyse", scenario, "--cm").out
    assert "[bold]Tank" in out
    assert "124.5 cm" in out


@pytest.mark.parametrize("form", [["--json"], []])
def test_a_side_hears_nothing_of_hidden_units_or_reserves(scenario, form):
    result = run("analyse", scenario, "--side", "red", *form)
    assert "Foe" in result.out
    assert not any(secret in result.out + result.err for secret in ("Ambusher", "Reserve"))


def test_a_hidden_unit_listed_first_does_not_reorder_the_sides(scenario):
    first, *units = SCENARIO.split("[[unit]]")
    scenario.write_text("[[unit]]".join([first, units[2], *units[:2]]))
    assert [side.name for side in read_scenario(scenario).sides] == ["Red", "Blue"]


def test_a_photo_gives_places_points_and_an_overlay(tmp_path):
    truth = json.loads((SAMPLE / "truth.json").read_text())
    unit = next(each for each in truth["units"] if each["ground"] == 0)
    pixel = [sum(axis) / 4 for axis in zip(*unit["corners_px"], strict=True)]
    options = ["--point", "{},{}".format(*pixel), "--overlay", tmp_path / "out é.png", "--json"]
    answer = run("analyse", SAMPLE / "scenario.toml", SAMPLE / "photo.jpg", *options).json
    places = {each["name"]: (each["x"], each["y"]) for each in answer["units"]}
    assert max(math.dist(places[each["name"]], (each["x"], each["y"])) for each in truth["units"]) < 0.05
    # The pixel is that of a tag 1.115 in behind its base's centre.
    assert math.dist(answer["points"][0], (unit["x"], unit["y"])) == pytest.approx(1.115, abs=0.08)
    (tmp_path / "out é.png").rename(tmp_path / "out.png")
    assert cv2.imread(str(tmp_path / "out.png")).shape[1] >= 1280


def test_a_game_is_played_and_read_back(game):
    assert run("act", game, "next-phase", "--json").json["accepted"]
    assert run("act", game, "move", "unit=Foe", "to=60,14", "--json").json["accepted"]
    answer = run("replay", game, "--json").json
    assert (answer["turn"], answer["phase"], answer["units"][1]["y"]) == (1, "Movement", 14)
    assert answer["sightings"][0]["limit"] == 160


def test_a_refusal_is_an_answer(game):
    answer = run("act", game, "undo", "--json").json
    assert (answer["accepted"], answer["why"]) == (False, ["There is nothing to undo."])


def test_a_preview_changes_nothing(game):
    before = (game / "game.jsonl").read_bytes()
    assert run("act", game, "next-phase", "--preview", "--json").json["accepted"]
    assert (game / "game.jsonl").read_bytes() == before


def test_act_alone_lists_the_actions(game):
    assert "move unit=PIECE [to=POINT]" in run("act", game).out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["analyse", "{scenario}", "--side", "Rde"], 'Did you mean "Red"'),
        (["analyse", "{scenario}", "--point", "left"], "not a pixel"),
        (["analyse", "{scenario}", "--point", "1,1"], "needs a photo"),
        (["analyse", "{scenario}", "{scenario}"], "two tanks.toml"),
        (["analyse", "{game}/absent.toml"], "absent.toml"),
        (["new", "{scenario}", "{game}"], "never overwrites"),
        (["act", "{game}", "move", "Foe"], "not KEY=VALUE"),
        (["act", "{game}", "roll", "--dice", "six"], "not a list of faces"),
        (["act", "{scenario}", "undo"], "no recorded game"),
        (["replay", "{game}/absent", "--json"], "no recorded game"),
    ],
)
def test_bad_input_is_named_on_standard_error(scenario, game, words, cause):
    result = run(*(word.format(scenario=scenario, game=game) for word in words))
    assert (result.status, result.out) == (1, "")
    assert cause in result.err


def test_help_loads_no_heavy_library():
    program = (
        "import sys, tabletop_ar.cli.main; print({'numpy', 'cv2', 'PyQt6', 'pydantic'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_the_overlay_overwrites_neither_the_photo_nor_the_scenario(tmp_path):
    (scenario := tmp_path / "game.toml").write_text(SCENARIO)
    (photo := tmp_path / "photo.jpg").write_text("a photo")
    assert "End its name with .png" in run("analyse", scenario, "--overlay", scenario).err
    assert "the photo itself" in run("analyse", scenario, photo, "--overlay", photo).err
    assert (scenario.read_text(), photo.read_text()) == (SCENARIO, "a photo")


def test_sightings_judged_and_explained_in_batches_are_the_same(tmp_path, monkeypatch):
    (scenario := tmp_path / "game.toml").write_text(SCENARIO)
    at_once = run("analyse", scenario, "--json").json
    monkeypatch.setattr("tabletop_ar.game.views.view.EXPLAINED_AT_ONCE", 3)
    monkeypatch.setattr("tabletop_ar.game.state.verdict_table.JUDGED_AT_ONCE", 3)
    assert len(at_once["sightings"]) == 4
    assert run("analyse", scenario, "--json").json == at_once


def test_a_long_list_of_sightings_says_that_it_is_cut_short(tmp_path, monkeypatch):
    (scenario := tmp_path / "game.toml").write_text(SCENARIO.replace("[60, 10]", "[12, 10]"))
    assert "Add --json" not in run("analyse", scenario).out
    monkeypatch.setattr("tabletop_ar.cli.position_table.MOST_ROWS", 1)
    assert "These are the first 1. Add --json" in run("analyse", scenario).out


def test_a_lens_profile_does_not_overwrite_the_scenario(tmp_path):
    (scenario := tmp_path / "game.toml").write_text(SCENARIO)
    assert "would be lost" in run("calibrate", SAMPLE / "photo.jpg", "--out", scenario).err
