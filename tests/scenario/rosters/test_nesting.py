"""Squads, platoons and companies in rosters and in saved armies."""

import pytest

from tabletop_ar.scenario.files import collection
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.table.detachments import Detachment, Formations


@pytest.fixture
def game(tmp_path):
    def write(roster, more=""):
        (tmp_path / "army.csv").write_text(roster)
        (path := tmp_path / "game.toml").write_text(f'rosters = ["army.csv"]\n{more}')
        return path

    return write


def chains(scenario):
    formations = Formations(scenario.units, scenario.detachments)
    return {unit.name: [each.name for each in formations.of(unit.id).upwards()] for unit in scenario.units}


def test_columns_nest_and_platoons_of_one_name_are_kept_apart(game):
    rows = "Hale,Red,gun,A,1,Rifles\nDunn,Red,gun,B,1,Rifles\nLee,Red,gun,B,2,Guns\nMajor,Red,gun,B,,\n"
    assert chains(read_scenario(game(f"Name,Side,Type,Company,Platoon,Squad\n{rows}"))) == {
        "Hale": ["Company A / Platoon 1 / Rifles", "Company A / Platoon 1", "Company A"],
        "Dunn": ["Company B / Platoon 1 / Rifles", "Company B / Platoon 1", "Company B"],
        "Lee": ["Guns", "Platoon 2", "Company B"],
        "Major": ["Company B"],
    }


def test_heading_lines_nest_by_the_size_of_their_formations(game):
    lines = "A Company\n1st Platoon\nHale,Red,gun\n2nd Platoon\nDunn,Red,gun\nB Company\nLee,Red,gun\n"
    assert chains(read_scenario(game(f"name,side,type\n{lines}"))) == {
        "Hale": ["1st Platoon", "A Company"],
        "Dunn": ["2nd Platoon", "A Company"],
        "Lee": ["B Company"],
    }


def test_a_released_rosters_detachments_are_not_renamed_or_nested_by_a_guess(game):
    scenario = read_scenario(game("name,side,type,detachment,company\nA,Red,gun,HQ,1st\nB,Red,gun,HQ,2nd\n"))
    assert chains(scenario) == {"A": ["HQ"], "B": ["HQ"]}


def test_part_of_and_coherency_are_read_saved_and_kept_with_an_army(game, tmp_path):
    roster = "name,side,type,detachment,part of,coherency (cm)\n"
    roster += "A,Red,gun,Rifles,Platoon,5.08\nB,Red,gun,Rifles,,\n"
    path = game(roster, '[[detachment]]\nname = "Platoon"\npart_of = "Company"\n')
    scenario = read_scenario(path)
    assert scenario.detachments[1] == Detachment("Rifles", "Platoon", pytest.approx(2), "Red")
    assert save_scenario(scenario, path) == []
    assert chains(read_scenario(path)) == {name: ["Rifles", "Platoon", "Company"] for name in "AB"}
    collection.save_army(army := tmp_path / "army.toml", scenario.units, scenario)
    assert len(collection.read_army(army, scenario, "Red")) == 2
    kept = collection.read_army_detachments(army, "Blue")
    assert [(one.name, one.part_of, one.side) for one in kept] == [
        ("Platoon", "Company", "Blue"),
        ("Rifles", "Platoon", "Blue"),
    ]
