import os
import shutil
from dataclasses import replace

import pytest

from tabletop_ar.folders import data_folder
from tabletop_ar.game.record.folder import new_record_folder
from tabletop_ar.game.record.recent import recent, remember
from tabletop_ar.game.session import Session
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.edits import terrain
from tabletop_ar.scenario.files import collection
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.pose import Pose
from tests.scenario.files.ridge import FIXTURES, write_ridge

GAME = Scenario(rules=("lightning-war",))


def test_the_first_formats_still_read():
    (unit,) = collection.read_army(FIXTURES / "army-1.toml", GAME, "Blue")
    assert (unit.name, unit.side, unit.mount.tag, unit.keys) == ("Panther 1", "Blue", 100, {"observation": 8})
    farm = collection.read_terrain(FIXTURES / "terrain-1.toml", GAME)
    assert (farm.kind, farm.height, farm.outline[0]) == ("building", 2.5, (-2, -1))


def test_a_newer_format_or_another_tag_family_is_refused(tmp_path):
    (newer := tmp_path / "army.toml").write_text("format = 2\n")
    with pytest.raises(Problem, match="newer version"):
        collection.read_army(newer, GAME, "Blue")
    with pytest.raises(Problem, match="its tags are tag36h11"):
        collection.read_army(FIXTURES / "army-1.toml", replace(GAME, family="tagStandard41h12"), "Blue")


def test_an_army_keeps_its_printed_tags_but_not_its_places_or_orders(tmp_path):
    ridge = read_scenario(write_ridge(tmp_path))
    collection.save_army(collection.saved_path("armies", "Panzer Lehr"), ridge.units[:2], ridge)
    (path,) = collection.saved_files("armies")
    panther, jaeger = collection.read_army(path, replace(GAME, tag_size=2.0), "Blue")
    assert (panther.mount.tag, panther.mount.size) == (100, pytest.approx(20 / 25.4))
    assert (panther.status, jaeger.pose, panther.extra) == (frozenset(), None, {"crew": 5})


def test_saved_terrain_is_put_down_about_its_middle(tmp_path):
    ridge = read_scenario(write_ridge(tmp_path))
    collection.save_terrain(path := collection.saved_path("terrain", "Long hill"), ridge.terrain[1], ridge)
    (hill,) = terrain.add_saved(GAME, collection.read_terrain(path, GAME), Pose(10, 10)).terrain
    assert (hill.name, hill.footprint.tolist()) == ("Long hill", [[3, 6], [17, 6], [17, 14], [3, 14]])


@pytest.mark.parametrize("name", ["../up", "a/b:c?", "CON", "..", " "])
def test_any_name_is_saved_inside_the_data_folder(name):
    path = collection.saved_path("armies", name)
    assert path.resolve().parent == data_folder("armies").resolve()
    assert path.stem not in ("", "CON")


def test_recent_games_and_scenarios_that_still_exist_newest_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.utime(write_ridge(tmp_path), (10**9, 10**9))
    shutil.copy(FIXTURES / "recent-1.json", data_folder() / "recent.json")
    Session.start(GAME, new_record_folder("Tuesday")).close()
    assert [(one.name, one.recorded) for one in recent()] == [("Tuesday", True), ("ridge", False)]


def test_a_damaged_list_is_replaced_and_a_newer_one_is_left_alone(tmp_path):
    path, listing = write_ridge(tmp_path), data_folder() / "recent.json"
    listing.write_text("{")
    remember(path)
    assert [one.path for one in recent()] == [path]
    listing.write_text('{"format": 2}')
    remember(path)
    assert listing.read_text() == '{"format": 2}'
