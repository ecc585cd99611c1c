"""Rule systems declare the keys of sides, units and terrain; the release's three still act as fields."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.problems import Problem
from tabletop_ar.rules import registry
from tabletop_ar.rules.contract import Rules, TerrainField
from tabletop_ar.rules.fields import Field
from tabletop_ar.scenario.files.reading import parse_scenario, read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.table.board import Side
from tests.rules.play import area, unit

TEXT = """rules = RULES
unit = [{ name = "A", side = "Red", type = "gun", at = [1, 1], search = "12 30" }]
terrain = [{ kind = "smoke", outline = [[0, 0], [4, 0], [4, 4]], smoke = "Light" }]
[[side]]
name = "Red"
staff_orders = 3
"""


class Supply(Rules):
    name = title = "supply"
    side_fields = (Field("fuel", "integer", default=0, least=0),)
    terrain_fields = (TerrainField("depot", "flag", default=False),)


def parsed(text):
    return parse_scenario(text, Path("game.toml")).scenario


def keys_in(scenario):
    return json.loads(
        json.dumps([each[0].keys for each in (scenario.sides, scenario.units, scenario.terrain)])
    )


@pytest.mark.parametrize("rules", ['"line-of-sight"', '["lightning-war", "air-recon", "rangefinding"]'])
def test_the_released_keys_are_read_saved_and_recorded_under_any_rules(rules, tmp_path):
    scenario = parsed(TEXT.replace("RULES", rules))
    save_scenario(scenario, tmp_path / "again.toml")
    game = Session.start(scenario)
    for each in (scenario, read_scenario(tmp_path / "again.toml"), game.position.scenario):
        assert keys_in(each) == [{"staff_orders": 3}, {"search": [12, 30]}, {"smoke": "light"}]
    stored = game.history.entries[0].changes
    assert stored["game"]["scenario"]["sides"][0]["staff_orders"] == 3
    assert (stored["unit"]["A"]["search"], stored["terrain"]["Smoke 1"]["smoke"]) == ([12, 30], "light")


def test_other_packages_may_still_read_and_pass_them_as_fields():
    searcher = unit("A", "Red", "gun", search=(1, 2), keys={"flares": 2})
    assert (searcher.search, replace(searcher, search=None).keys) == ((1, 2), {"flares": 2})
    assert (Side("Red").staff_orders, Side("Red", staff_orders=2).staff_orders) == (0, 2)
    assert (area("smoke", 0, 0, 1, 1).smoke, area("smoke", 0, 0, 1, 1, smoke="light").smoke) == (
        "heavy",
        "light",
    )


def test_another_packages_keys_are_read_and_checked(monkeypatch):
    monkeypatch.setattr(registry, "_added", lambda: {"supply": f"{__name__}:Supply"})
    text = TEXT.replace("RULES", '["line-of-sight", "supply"]').replace('smoke = "Light"', "depot = true")
    sides, _, terrain = keys_in(Session.start(parsed(text + "fuel = 9")).position.scenario)
    assert (sides["fuel"], terrain) == (9, {"depot": True})
    with pytest.raises(Problem, match=r'line 7: side "Red", fuel: -1 is too small'):
        parsed(text + "fuel = -1")
