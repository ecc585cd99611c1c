"""Rosters as clubs type them, named by a scenario and read with no preview."""

import subprocess
import sys

import openpyxl
import pytest

from tabletop_ar import api
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.files.saving import save_scenario


@pytest.fixture
def game(tmp_path):
    def write(roster, rules="lightning-war", more=""):
        (tmp_path / "army.csv").write_text(roster, encoding="utf-8")
        (path := tmp_path / "game.toml").write_text(f'rules = "{rules}"\nrosters = ["army.csv"]\n{more}')
        return path

    return write


def units(path):
    return {unit.name: unit for unit in read_scenario(path).units}


def warnings(path, side=None):
    return "\n".join(api.analyse(path, side=side)["warnings"])


@pytest.mark.parametrize(
    "heading", ["Qty", "QUANTITY", "Qty.", "Count", "How many?", "No.", "Number", "Stands"]
)
def test_a_quantity_gives_that_many_units_numbered(game, heading):
    path = game(f"Name,{heading},Side,Type\nPanther,3,German,vehicle\nPak 40,2,German,gun\n")
    assert list(units(path)) == ["Panther 1", "Panther 2", "Panther 3", "Pak 40 1", "Pak 40 2"]


@pytest.mark.parametrize(
    ("name", "quantity"),
    [("Tiger", "x2"), ("Tiger", "2.0"), ("Tiger", "two"), ("Tiger", "2 tanks"), ("Tiger 1", "2")]
    + [(name, "") for name in ("2x Tiger", "2 × Tiger", "Tiger x2", "Tiger (x2)")],
)
def test_a_quantity_may_be_written_in_many_ways(game, name, quantity):
    path = game(f"Name,Qty,Side,Type\n{name},{quantity},German,vehicle\n4x4 Truck,1,German,vehicle\nTotal,3")
    assert list(units(path)) == ["Tiger 1", "Tiger 2", "4x4 Truck"]


def test_a_quantity_of_none_or_of_words_is_told(game):
    path = game("Name,Qty,Side,Type\nTiger,0,German,vehicle\nPak,a few,German,gun\n")
    assert list(units(path)) == ["Pak"]
    assert 'row 2: "Tiger" was left out' in warnings(path)
    assert 'row 3: the quantity "a few" was not understood' in warnings(path)


def test_row_numbers_and_the_figures_on_one_stand_are_not_quantities(game):
    path = game("No.,Name,Side,Type,Figures,Tag\n1,A,German,infantry,4,10\n2,B,German,infantry,3,11\n")
    assert list(units(path)) == ["A", "B"]
    assert '"Figures" was not understood' in warnings(path)


def test_copies_share_neither_a_tag_nor_a_place(game):
    path = game("Name,Qty,Side,Type,Tag,x,y\nA,3,Red,gun,10-12\nB,2,Red,gun,20\nC,2,Red,gun,,10,20\n")
    found = units(path)
    assert [unit.mount and unit.mount.tag for unit in found.values()][:5] == [10, 11, 12, 20, None]
    assert [found[name].pose.at for name in ("C 1", "C 2")] == [(10, 20), (11.5, 20)]
    assert '"B" is 2 units, but has tags for only 1' in warnings(path)


def test_repeated_names_are_numbered_round_those_in_use(game):
    rows = "".join(f"{name},German,vehicle\n" for name in ("StuG", "StuG 2", "StuG", "HQ", "StuG"))
    path = game(f"name,side,type\n{rows}", more='[[unit]]\nname = "HQ"\nside = "Soviet"\ntype = "gun"')
    assert list(units(path)) == ["HQ", "StuG 1", "StuG 2", "StuG 3", "HQ 2", "StuG 4"]
    assert '"StuG" is repeated' in warnings(path)


def test_the_numbers_leave_no_gap_that_tells_of_a_hidden_unit(game):
    found = units(game("name,side,type,hidden\nPak,Red,gun,\nPak,Red,gun,x\nPak,Red,gun,\n"))
    assert [name for name, unit in found.items() if not unit.hidden] == ["Pak 1", "Pak 2"]


def test_a_blind_holds_every_copy_on_its_own_side(game):
    found = units(game("name,qty,side,type,holds\nB,1,Red,blind,Gun\nGun,2,Red,gun\nGun,1,Blue,gun\n"))
    assert {found[name].side for name in found["B"].holds} == {"Red"}
    assert sorted(unit.side for unit in found.values() if unit.hidden) == ["Red", "Red"]


@pytest.mark.parametrize(
    ("heading", "mark"),
    [("Concealed", mark) for mark in ("x", "Y", "yes", "TRUE", "✓", "concealed", "in the wood")]
    + [(heading, "x") for heading in ("Hidden at start", "Starts hidden?", "Ambush", "Hidden on turn 1")]
    + [("Status", "concealed"), ("Hidden", "✔")],
)
def test_the_enemy_does_not_see_an_ambush(game, heading, mark):
    path = game(
        f"name,side,type,x,y,{heading}\nPak,Red,gun,2,2,{mark}\nCar,Red,vehicle,4,2\nT,Blue,gun,70,46"
    )
    assert [unit["name"] for unit in api.analyse(path, side="Blue")["units"]] == ["Car", "T"]


def test_a_column_that_is_not_understood_is_named_to_the_referee_alone(game):
    path = game("name,side,type,Sneaky,extra.cost,,Ambush bonus\nPak,Red,gun,x,5,stray,2\n")
    assert all(f'"{title}"' in warnings(path) for title in ("Sneaky", "Column 6", "Ambush bonus"))
    assert "cost" not in warnings(path)
    assert warnings(path, "Red") == ""
    assert api.Game.new(path, path.with_name("record")).scenario_warnings == warnings(path).split("\n")


def test_a_command_prints_the_warnings(game):
    path = game("name,side,type,Sneaky\nPak,Red,gun,x\n")
    command = [sys.executable, "-m", "tabletop_ar", "new", path, path.with_name("record")]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert 'row 1: the column "Sneaky" was not understood' in done.stderr


@pytest.mark.parametrize(
    ("rules", "types"),
    [
        ("lightning-war", ["vehicle", "gun", "infantry"]),
        ("portable-wargame", ["tank", "anti-tank-gun", "machine-gun"]),
        ("line-of-sight", ["Tank", "AT gun", "HMG team"]),
    ],
)
def test_a_clubs_own_headings_and_types_are_matched_to_the_rules(game, rules, types):
    rows = "Panther,1,Tank,1st,German\nPak,1,AT gun,2nd,German\nMaxim,1,HMG team,Guards,Soviet\n"
    path = game(f"Unit,Qty,Type,Company,Nationality\n{rows}", rules)
    found = [(unit.type, unit.detachment, unit.side) for unit in units(path).values()]
    assert found == list(zip(types, ["1st", "2nd", "Guards"], ["German", "German", "Soviet"], strict=True))
    assert '"Company" was read as "detachment"' in warnings(path)
    assert ('"AT gun" was read as' in warnings(path)) == (rules != "line-of-sight")


def test_statuses_in_a_clubs_words_and_in_columns_of_ticks(game):
    found = units(game("name,side,type,status,Camo\nA,Red,vehicle,moving buttoned up,\nB,Red,gun,Dug-in,x\n"))
    assert [unit.status for unit in found.values()] == [{"moving", "closed"}, {"foxholes", "camouflaged"}]


def test_a_line_that_names_a_formation_heads_the_units_below(game):
    found = units(game("name,side,type\n1st Platoon\nA,Red,gun\nSupport:\nB,Red,gun\n"))
    assert [unit.detachment for unit in found.values()] == ["1st Platoon", "Support"]


def test_a_released_rosters_own_columns_are_all_kept(game):
    own = {
        "Qty": "lots",
        "Company": "A",
        "Nationality": "Finn",
        "Follow": "the road",
        "Move": "fast",
        "Cost": 5,
    }
    path = game(f"name,side,type,{','.join(own)}\nPak,Red,gun,{','.join(map(str, own.values()))}\n")
    (unit,) = units(path).values()
    assert (unit.side, unit.extra) == ("Red", {key.lower(): value for key, value in own.items()})


def test_a_sheet_that_is_not_read_is_named(game):
    path, book = game(""), openpyxl.Workbook()
    for row in (["name", "side", "type"], ["Pak", "Red", "gun"]):
        book.active.append(row)
    book.create_sheet("Reserves").append(["Model", "Qty"])
    book.save(path.with_name("army.csv"))
    assert 'sheet "Reserves": was not read' in warnings(path)


def test_a_workbook_from_a_mac_has_the_same_names(game):
    path, book = game(""), openpyxl.Workbook()
    for row in (["name", "side", "type"], ["Ja\u0308ger", "Red", "gun"]):
        book.active.append(row)
    book.save(path.with_name("army.csv"))
    assert list(units(path)) == ["J\u00e4ger"]


def test_saving_keeps_a_roster_with_quantities_on_the_list(game):
    path = game("Name,Qty,Side,Type\nPanther,3,German,Tank\n")
    assert save_scenario(read_scenario(path), path) == []
    assert "army.csv" in path.read_text()


UNIT = '[[unit]]\nname = "A"\nside = "Red"\ntype = "gun"\n'


@pytest.mark.parametrize(
    ("toml", "meant"),
    [
        (f"{UNIT}base = 25", "25mm"),
        (f"{UNIT}base = [40, 20]", "40x20mm"),
        (f"{UNIT}height = 28", "28mm"),
        (f"{UNIT}tag = 9\ntag_size = 12", "12mm"),
        (f"{UNIT}tag = 9\ntag_height = 30", "30mm"),
        ("[table]\nsize = [6, 4]", "6x4ft"),
        ("[table]\nsize = [180, 120]", "180x120cm"),
        ("[tags]\nsize = 10", "10mm"),
        ("[[camera]]\nheight = 1.8", "1.8m"),
        ('[[terrain]]\nkind = "wall"\noutline = [[0, 0], [6, 0], [6, 1]]\nheight = 12', "12mm"),
    ],
)
def test_an_unlikely_length_is_questioned(tmp_path, toml, meant):
    (path := tmp_path / "game.toml").write_text(toml)
    assert f"line {toml.count(chr(10)) + 1}: " in warnings(path)
    assert f'Did you mean "{meant}"?' in warnings(path)


def test_a_rosters_unlikely_bases_make_one_warning_unless_their_unit_is_given(game):
    path = game("name,qty,side,type,base\nA,5,Red,gun,25\nTray,1,Red,gun,12in\nB,1,Red,gun,2\n")
    (warning,) = api.analyse(path)["warnings"]
    assert all(words in warning for words in ("army.csv, row 2", "and 2 more", '"25mm"'))
