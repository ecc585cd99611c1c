"""A unit's move, weapons, counters, public name and oval base: reading, checking and saving them."""

from dataclasses import replace

import pytest

from tabletop_ar.game.state.stored import piece_data, piece_from
from tabletop_ar.problems import Problem
from tabletop_ar.rules.profiles.weapons import parse_weapons, weapons_text
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.table.pieces import Base, Unit
from tabletop_ar.table.weapons import Band, Weapon

RIFLE = Weapon("Rifle", (Band("point blank", 6), Band("short", 12), Band("long", 24)))
PISTOL, MORTAR = Weapon.plain("Pistol", 6), Weapon.plain("Mortar", 60, minimum=12)
UNIT = '[[unit]]\nname = "Pak"\nside = "Red"\ntype = "gun"\n'
PROFILE = """base = "120x92mm oval"
known_as = "a gun"
move = 6
weapons = [{ name = "Rifle", bands = { long = 24, "point blank" = 6, short = 12 } }, { name = "Pistol", range = 6 }]
counters = { pins = 2 }
"""  # noqa: E501


def read(folder, text, roster=""):
    (folder / "army.csv").write_text(roster, encoding="utf-8")
    (folder / "game.toml").write_text('rosters = "army.csv"\n' * bool(roster) + text, encoding="utf-8")
    return read_scenario(folder / "game.toml")


def test_the_keys_are_read_stored_and_saved(tmp_path):
    scenario = read(tmp_path, UNIT + PROFILE)
    (unit,) = scenario.units
    assert (unit.known_as, unit.move, unit.counters) == ("a gun", 6, {"pins": 2})
    assert unit.weapons == (RIFLE, PISTOL)
    assert unit.base == Base(pytest.approx(120 / 25.4), pytest.approx(92 / 25.4), round=False, oval=True)
    assert piece_from(Unit, piece_data(unit), None) == unit
    assert save_scenario(scenario, tmp_path / "copy.toml") == []
    assert read_scenario(tmp_path / "copy.toml").units == (unit,)


@pytest.mark.parametrize("change", [{"move": 9.0}, {"weapons": (MORTAR, RIFLE)}, {"counters": {}}])
def test_saving_keeps_the_layout_of_subsections(tmp_path, change):
    text = f'# Mine\n{UNIT}[unit.counters]\npins = 1\n[[unit.weapons]]\nname = "Pistol"\nrange = 6\n'
    scenario = read(tmp_path, text)
    changed = replace(scenario, units=(replace(scenario.units[0], **change),))
    assert save_scenario(changed, tmp_path / "game.toml") == []
    assert read_scenario(tmp_path / "game.toml").units == changed.units
    assert "# Mine" in (tmp_path / "game.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "text",
    ["Mortar: 12-60; Pistol: 6", 'Mortar 12-60", Pistol (6")', "Mortar: 12 to 60 in, Pistol: 6in"],
)
def test_weapons_are_typed_on_one_line(text):
    assert parse_weapons(text) == (MORTAR, PISTOL)


def test_what_a_cell_shows_reads_back():
    weapons = (RIFLE, MORTAR, Weapon.plain("MG 42", 36))
    assert parse_weapons(weapons_text(weapons, "in"), "cm") == weapons
    assert parse_weapons(weapons_text(weapons, "cm"))[1].minimum == pytest.approx(12)


def test_a_roster_gives_the_keys(tmp_path):
    roster = "Name\tType\tSide\tMove (cm)\tWeapons\tCounters\tKnown as\tBase (mm)\n"
    roster += "Pak\tgun\tRed\t25.4\tMortar: 12-60; Pistol: 6\tpins 2, hits: 1\ta gun\t127x254 oval\n"
    (unit,) = read(tmp_path, "", roster).units
    assert (unit.move, unit.weapons, unit.known_as) == (pytest.approx(10), (MORTAR, PISTOL), "a gun")
    assert unit.counters == {"pins": 2, "hits": 1}
    assert unit.base == Base(pytest.approx(5), pytest.approx(10), round=False, oval=True)


@pytest.mark.parametrize(
    ("move", "weapons"),
    [
        ("Fast", "Rifles, grenades"),
        ("Slow", "Main: 150mm"),
        ("200m", "Rifles: 9, LMG: 1"),
        ("6/12", "MG 42"),
        ("99999", "Gun 75mm"),
        ("-3", 'Mortar 3"'),
    ],
)
def test_a_roster_whose_own_columns_hold_words_keeps_them_as_notes(tmp_path, move, weapons):
    (unit,) = read(tmp_path, "", f"Name\tType\tSide\tMove\tWeapons\nPak\tgun\tRed\t{move}\t{weapons}\n").units
    assert (unit.move, unit.weapons) == (None, ())
    assert (str(unit.extra["move"]), unit.extra["weapons"]) == (move, weapons)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("move = -1", "too small"),
        ('base = "60mm oval"', "a width and a depth"),
        ('weapons = "Rifle"', "gives no range"),
        ('weapons = [{ name = "Rifle" }]', "give either range"),
        ('weapons = [{ name = "Rifle", rnage = 6 }]', 'Did you mean "range"'),
        ('weapons = [{ name = "Rifle", bands = { short = 6, long = 6 } }]', "end at the same range"),
        ('weapons = [{ name = "Mortar", range = 6, minimum = 12 }]', "minimum range"),
        ('counters = { pins = "many" }', "many"),
    ],
)
def test_mistakes_are_named_with_their_line(tmp_path, line, message):
    with pytest.raises(Problem, match=f"line 5: .*{message}"):
        read(tmp_path, UNIT + line)
