import shutil
from pathlib import Path

import pytest

from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import Base, Mount
from tabletop_ar.table.pose import TABLE_FRAME, Pose
from tabletop_ar.text_files.decoding import decode
from tests.scenario.files.ridge import write_ridge

MM = 1 / 25.4


def test_every_part_of_a_hand_written_scenario(tmp_path):
    game = read_scenario(write_ridge(tmp_path))
    panther, jaeger, blind, tank, rifles = game.units
    wood, ridge = game.terrain

    assert (game.name, game.size, game.grid) == ("Ridge road", (72, 48), None)
    assert game.sides == (Side("German", "#0072b2", (), keys={"staff_orders": 3}), Side("Soviet"))
    assert (game.camera.source, Path(game.camera.lens)) == ("HD Pro Webcam", tmp_path / "webcam.yml")
    assert [anchor.size / MM for anchor in game.anchors] == pytest.approx([50, 20, 20, 20])
    assert game.options == {"lightning-war": {"contact": pytest.approx(6 * MM)}}
    assert (wood.pose, wood.state, wood.mount.tag, wood.height) == (None, "missing", 20, 1.5)
    assert (ridge.pose, ridge.state, ridge.height) == (TABLE_FRAME, "placed", 1)
    assert panther.mount == Mount(100, game.tag_size, 0, (0, -1.2))
    assert (panther.base.depth, panther.base.round) == (pytest.approx(40 * MM), False)
    assert (panther.status, panther.keys, panther.extra) == (
        {"moving", "closed"},
        {"observation": 8},
        {"crew": 5},
    )
    assert (jaeger.pose, jaeger.state, jaeger.base) == (Pose(12, 30.5, 45), "placed", Base(1, 1, True))
    assert (blind.holds, tank.hidden, rifles.hidden) == ((tank.id,), True, False)
    assert (rifles.name, rifles.pose) == ("Рота Müller", Pose(22.5, 40, 90))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_encodings_and_line_ends_make_no_difference(tmp_path, encoding, newline):
    clean = read_scenario(write_ridge(tmp_path))
    assert read_scenario(write_ridge(tmp_path, encoding=encoding, newline=newline)) == clean


@pytest.mark.parametrize(
    ("words", "encoding"),
    [
        ("Jäger Müller, Forêt, Größe, 1½”", "cp1252"),
        ("Ärmel, Øst, São João, l’Été", "cp1252"),
        ("Первая рота, Т-34", "cp1251"),
        ("Pułk ułanów, Łódź", "cp1250"),
        ("Jäger Müller", "mac_roman"),
        ("Jäger Müller", "cp850"),
    ],
)
def test_older_encodings_are_told_apart(words, encoding):
    assert decode(f"name\n{words}".encode(encoding), "roster") == f"name\n{words}"


@pytest.mark.parametrize(
    "change",
    [
        ("[table]\nsize", "[Table]\nSIZE"),
        ('["6ft", "4ft"]', '["6\'", "4 ft"]'),
        ('["6ft", "4ft"]', '"6 x 4 ft"'),
        ('"2 cm"', '"2,0 CM"'),
        ('"lightning-war",', '"Lightning War",'),
        ('"lightning-war", "air-recon"', '"air-recon", "lightning-war"'),
        ('"tag36h11"', '"TAG36H11"'),
        ('kind = "woods"', "Kind = “Woods”"),
        ('type = "vehicle"', "type\xa0= ‘Vehicle’"),
        ('side = "German"\ntype = "infantry"', 'side = "GERMAN"\ntype = "infantry"'),
        ('["moving", "closed"]', '"Moving, Closed"'),
        ('colour = "#0072b2"', 'color = "0072B2"'),
        ("tag_height = 0.06", '"Tag height" = "0,06"'),
        ("heading = 45", 'heading = "45°"\nhidden = False'),
        ("[[camera]]", "[camera]"),
        ("[options.lightning-war]\ncontact", "[Options.Lightning_War]\nContact"),
        ('["T-34 1"]', '"t-34 1"'),
        ('["soviet.csv"]', '"SOVIET.CSV"'),
        ("[30, 28]]", "[30, 28], [30, 20]]"),
    ],
    ids=lambda change: change[1],
)
def test_other_ways_of_typing_mean_the_same(tmp_path, change):
    clean = read_scenario(write_ridge(tmp_path))
    assert read_scenario(write_ridge(tmp_path, change)) == clean


def test_an_id_tells_two_of_one_name_apart(tmp_path):
    game = read_scenario(write_ridge(tmp_path, ('name = "Jäger"', 'name = "Panther 1"\nid = "spare"')))
    assert [(unit.id, unit.name) for unit in game.units[:2]] == [("Panther 1",) * 2, ("spare", "Panther 1")]


@pytest.mark.parametrize("source", ["0", "rtsp://camera.invalid/table.mp4", "Logitech C920"])
def test_a_camera_that_is_no_file_is_left_as_written(tmp_path, source):
    assert read_scenario(write_ridge(tmp_path, ("HD Pro Webcam", source))).camera.source == source


def test_a_picture_is_looked_for_beside_the_scenario(tmp_path):
    path = write_ridge(tmp_path, ('"HD Pro Webcam"', r"'my photos\día  1.JPG'"))
    assert Path(read_scenario(path).camera.source) == tmp_path / "my photos" / "día  1.JPG"


def test_a_users_own_rules_are_read_from_beside_the_scenario(tmp_path):
    shutil.copy(SAMPLES / "rules" / "night-raid.toml", rules := tmp_path / "Night, fog.toml")
    (path := tmp_path / "raid.toml").write_text('rules = "Night, fog.toml"')
    assert read_scenario(path).rules_text == rules.read_text(encoding="utf-8")


def test_the_manuals_examples_are_read(tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "file-formats.md").read_text(encoding="utf-8")
    scenario, roster = (page.split(f"```{kind}\n")[1].split("```")[0] for kind in ("toml", "csv"))
    (tmp_path / "army.csv").write_text(roster)
    (path := tmp_path / "ridge.toml").write_text(f'rosters = ["army.csv"]\n{scenario}')
    assert [unit.name for unit in read_scenario(path).units] == [
        "Panther 1",
        "T-34 1",
        "Panther 2",
        "Panther 3",
        "Panther 4",
        "Pak 40 1",
        "Pak 40 2",
    ]


def test_a_system_played_on_squares_brings_its_grid(tmp_path):
    (path := tmp_path / "Squares.toml").write_text('rules = "portable-wargame"')
    game = read_scenario(path)
    assert game.name == "Squares"
    assert game.grid


def test_keys_of_an_add_on_that_is_out_of_play_are_kept(tmp_path):
    game = read_scenario(write_ridge(tmp_path, (', "rangefinding"', "")))
    assert game.units[0].keys == {"observation": 8}


def test_the_standard_anchors():
    places = [(2, 2), (70, 2), (70, 46), (2, 46), (36, 2), (70, 24), (36, 46), (2, 24)]
    assert [(anchor.tag, anchor.at) for anchor in standard_anchors((72, 48))] == list(enumerate(places))
