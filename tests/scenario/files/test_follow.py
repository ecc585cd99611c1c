"""The `follow` key, from a scenario or a roster to a saved file and a record."""

from dataclasses import replace

from tabletop_ar.game.state.stored import piece_data, piece_from
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.table.pieces import Unit

HEAD = 'rules = "line-of-sight"\nrosters = ["blue.csv"]\n[table]\nsize = [24, 24]\n'
SCOUT = '[[unit]]\nname = "Scout"\nside = "Red"\nat = [3, 4]\n'


def scenario_with(folder, unit_keys="", roster="name,side\nGuard,Blue\n"):
    (folder / "blue.csv").write_text(roster)
    (folder / "game.toml").write_text(HEAD + SCOUT + unit_keys)
    return read_scenario(folder / "game.toml")


def test_follow_is_read_from_a_scenario_and_a_roster(tmp_path):
    scenario = scenario_with(tmp_path, "follow = true\n", "name,side,follow\nGuard,Blue,yes\nGun,Blue,\n")
    assert {unit.name: unit.follow for unit in scenario.units} == {"Scout": True, "Guard": True, "Gun": False}


def test_a_column_of_followers_stays_the_users_own(tmp_path):
    guard = scenario_with(tmp_path, roster="name,side,followers\nGuard,Blue,3\n").units[-1]
    assert (guard.follow, guard.extra) == (False, {"followers": 3})


def test_follow_is_saved_and_recorded(tmp_path):
    scenario = scenario_with(tmp_path)
    scout = replace(scenario.units[0], follow=True)
    save_scenario(replace(scenario, units=(scout, *scenario.units[1:])), tmp_path / "game.toml")
    assert read_scenario(tmp_path / "game.toml").units[0].follow
    assert piece_from(Unit, piece_data(scout), None).follow
