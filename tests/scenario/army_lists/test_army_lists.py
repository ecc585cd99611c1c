"""Small lists of our own, in the layouts that the army builders export."""

import io
import json
import shutil
import zipfile
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tabletop_ar.folders import data_folder
from tabletop_ar.problems import Problem
from tabletop_ar.scenario import limits
from tabletop_ar.scenario.files.reading import read_scenario, read_scenario_file
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.table.lengths import MM


def profile(kind, name, **values):
    return {
        "typeName": kind,
        "name": name,
        "characteristics": [{"name": k, "$text": v} for k, v in values.items()],
    }


def pick(kind, name, number=1, *inner, profiles=(), category="Infantry"):
    parts = {"selections": list(inner), "profiles": list(profiles), "categories": [{"name": category}]}
    return {"type": kind, "name": name, "number": number} | parts


def gun(name, reach, number=1):
    return pick("upgrade", name, number, profiles=[profile("Ranged Weapons", name, Range=reach)])


def stats(name, move):
    return [profile("Unit", name, M=move)]


WARDENS = pick(
    "unit",
    "Wardens",
    1,
    pick("model", "Warden", 4, gun("Carbine", '24"', 3), gun("Torch", '12"'), gun("Club", "Melee", 4)),
    pick("upgrade", "Warden Sergeant", 1, gun("Pistol", '12"'), profiles=stats("Warden Sergeant", '7"')),
    gun("Grenades", '6"'),
    profiles=stats("Warden", '6"'),
)
ROSTER = {
    "forces": [
        {
            "selections": [pick("upgrade", "Battle Size", 1, pick("upgrade", "Small")), WARDENS, WARDENS],
            "forces": [
                {
                    "selections": [
                        pick(
                            "model",
                            "Crawler",
                            1,
                            gun("Mortar", '12-48"'),
                            profiles=stats("Crawler", '10"'),
                            category="Vehicle",
                        )
                    ]
                }
            ],
        }
    ]
}
COUNTS = {"Wardens 1": 5, "Wardens 2": 5, "Crawler": 1}


def as_xml(node=ROSTER, tag="roster"):
    def element(node, tag):
        made = ElementTree.Element(
            tag, {k: str(v) for k, v in node.items() if k != "$text" and not isinstance(v, list)}
        )
        made.text = node.get("$text")
        for key, children in node.items():
            if isinstance(children, list):
                ElementTree.SubElement(made, key).extend(element(child, key[:-1]) for child in children)
        return made

    return ElementTree.tostring(element(node | {"xmlns": "urn:roster"}, tag), "utf-8", xml_declaration=True)


def zipped(content, name="list.ros"):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


def game_with(tmp_path, content, name="army.txt", rules="line-of-sight"):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    (path := tmp_path / "game.toml").write_text(
        f'name = "Watch"\nrules = "{rules}"\nrosters = [{{ file = "{name}", side = "Red" }}]\n'
    )
    return path


def counts(scenario):
    return Counter(unit.detachment for unit in scenario.units)


def ranges(unit):
    return {weapon.name: weapon.bands[-1].limit for weapon in unit.weapons}


@pytest.mark.parametrize(
    ("content", "name"),
    [(as_xml(), "army.ros"), (zipped(as_xml()), "army.rosz"), (json.dumps({"roster": ROSTER}), "army.json")],
    ids=["ros", "rosz", "json"],
)
def test_a_battlescribe_roster_gives_squads_moves_and_ranges(tmp_path, content, name):
    game = read_scenario(game_with(tmp_path, content, name))
    units = {unit.name: unit for unit in game.units}
    assert counts(game) == COUNTS and {unit.side for unit in game.units} == {"Red"}
    assert [units[name].move for name in ("Warden 1", "Warden Sergeant 1", "Crawler")] == [6, 7, 10]
    assert ranges(units["Warden 3"]) == {"Carbine": 24, "Grenades": 6}
    assert ranges(units["Warden 4"]) == {"Torch": 12, "Grenades": 6}
    assert (units["Crawler"].type, units["Crawler"].weapons[0].minimum) == ("vehicle", 12)


APPLE = """Long Watch (1,000 Points)

Border Wardens
Incursion (1,000 Points)

BATTLELINE

Wardens (90 Points)
  • 1x Warden Sergeant
     ◦ 1x Pistol
  • 4x Warden
     ◦ 4x Carbine
     ◦ 4x Club

Wardens (90 Points)
  • 5x Warden
     ◦ 5x Carbine

Watchwords Reference (0 Points)

DEDICATED TRANSPORTS

Crawler (120 Points)
  • Enhancements: Old Maps (+10 pts)
  • 2x Mortar
  • 1x Tracks

Exported with App Version: v1.0.0 (1), Data Version: v1
"""
ANDROID = """Long Watch (300 points)

Wardens (90 points)
  • 1x Warden Sergeant
    • 1x Pistol
  • 4x Warden
    • 4x Carbine
      4x Club

Wardens (90 points)
  • 5x Warden
    • 5x Carbine

Crawler (120 points)
  • Warlord
  • 2x Mortar
    1x Tracks
"""
TOURNAMENT = """+++++++++++++++++++++++++++++
+ FACTION KEYWORD: Border Wardens
+ TOTAL ARMY POINTS: 300pts
+ ENHANCEMENT: Old Maps (on Char1: Crawler)
+++++++++++++++++++++++++++++

Char1: 1x Crawler (120 pts): Warlord, 2x Mortar
Enhancement: Old Maps (+10 pts)

5x Wardens (90 pts)
• 1x Warden Sergeant: Pistol
• 4x Warden
    4 with Carbine, Club
5x Wardens (90 pts): 5 with Carbine
"""
BRACKETS = """++ Army Roster (Border Wardens) [300pts] ++

+ Configuration +
Battle Size: 1. Incursion (1000 Point limit)

+ Battleline +
Wardens [5 PL, 90pts]
. 4x Warden: 4x Carbine
. Sergeant
. . Pistol

Wardens [90pts]: Carbine, 5x Warden

+ Vehicle +
Crawler [120pts]: 2x Mortar

++ Total: [300pts] ++
"""
FORGE = """++ Long Watch (v3.0.0) [GF 300pts] [3 Units] ++

2x Wardens [5] Q4+ D4+ | 90pts | Fearless
4x Carbine (24", A1), Torch (12", A1, Blast(3)), 5x Club (A1)

Crawler [1] Q4+ D2+ | 120pts | Tough(6), Transport(6)
Mortar (48", A2)
"""


def forge_unit(name, size, key, **more):
    carbine = {"type": "ArmyBookWeapon", "name": "Carbine", "range": 24, "count": size}
    return {
        "name": name,
        "size": size,
        "selectionId": key,
        "bases": {"round": "25"},
        "loadout": [carbine],
    } | more


FORGE_JSON = {
    "gameSystem": "gf",
    "units": [
        forge_unit("Wardens", 5, "a"),
        forge_unit("Wardens", 3, "b", combined=True),
        forge_unit("Wardens", 2, "c", combined=True, joinToUnit="b"),
        forge_unit("Crawler", 1, "d", joinToUnit="a", bases={"round": "120x92"}),
    ],
}
TEXTS = {
    "apple": APPLE,
    "apple, indents lost": "\n".join(map(str.strip, APPLE.splitlines())),
    "android": ANDROID,
    "android, indents lost": "\r\n".join(map(str.strip, ANDROID.splitlines())),
    "tournament": TOURNAMENT.replace("Warden S", "Warden\xa0S"),
    "brackets": BRACKETS,
    "forge": FORGE,
    "forge json": json.dumps(FORGE_JSON),
    "json, numbers with points": json.dumps(json.loads(json.dumps(ROSTER), parse_int=float)),
}


@pytest.mark.parametrize("layout", TEXTS)
def test_each_layout_gives_the_same_squads(tmp_path, layout):
    assert counts(read_scenario(game_with(tmp_path, TEXTS[layout]))) == COUNTS


@pytest.mark.parametrize("rules", ["lightning-war", "portable-wargame", "song-of-drums-and-shakos"])
def test_a_list_opens_under_rules_with_their_own_types(tmp_path, rules):
    assert counts(read_scenario(game_with(tmp_path, APPLE, rules=rules))) == COUNTS


def test_army_forge_gives_ranges_and_its_json_gives_bases(tmp_path):
    shared = read_scenario(game_with(tmp_path, FORGE)).units
    assert [ranges(unit) for unit in shared[3:5]] == [{"Carbine": 24}, {"Torch": 12}]
    first, *_, crawler = read_scenario(game_with(tmp_path, json.dumps(FORGE_JSON))).units
    assert (first.base.width, crawler.base.width, crawler.base.depth) == pytest.approx(
        (25 * MM, 92 * MM, 120 * MM)
    )
    assert crawler.base.oval


def test_guessed_sizes_are_named_and_remembered_ones_are_used(tmp_path):
    assert any(
        "guessed" in line and "Wardens" in line
        for line in read_scenario_file(game_with(tmp_path, APPLE)).warnings
    )
    shutil.copy(
        Path(__file__).parents[2] / "fixtures" / "model-sizes-1.json", data_folder() / "model-sizes.json"
    )
    file = read_scenario_file(tmp_path / "game.toml")
    assert (file.scenario.units[0].base.width, file.scenario.units[0].height) == pytest.approx((40 * MM, 2))
    assert not any("Wardens" in line for line in file.warnings)


def test_saving_keeps_the_list_and_its_side(tmp_path):
    path = game_with(tmp_path, APPLE)
    game = read_scenario(path)
    assert save_scenario(game, copy := tmp_path / "copy.toml", path) == []
    assert "army.txt" in copy.read_text() and read_scenario(copy).units == game.units


def test_a_list_with_no_side_says_how_to_give_one(tmp_path):
    (path := game_with(tmp_path, APPLE)).write_text('rosters = ["army.txt"]')
    with pytest.raises(Problem, match=r"side = ") as caught:
        read_scenario(path)
    assert len(caught.value.lines) == 1


UNUSABLE = {
    "holds only ids.*Share as Text": json.dumps({"list": {"units": [{"id": "a", "selectionId": "b"}]}}),
    "data file, not an army": zipped(as_xml(tag="catalogue"), "wardens.cat"),
    "web page": "<!DOCTYPE html><html><body>Wardens</body></html>",
    "is a link": "https://lists.example/share?id=1",
    "JSON is damaged": json.dumps({"roster": ROSTER})[:-9],
    "XML is damaged": as_xml()[:-9],
    "no army list": '<?xml version="1.0"?><!DOCTYPE r [<!ENTITY a "aa">]><roster name="&a;"/>',
    "archive is damaged": zipped(as_xml())[:-30],
    "unpacks to more": zipped(b" " * (limits.MOST_UNPACKED_BYTES + 1)),
    "limit of 2000 units": as_xml({"forces": [{"selections": [pick("model", "Rat", 10**8)]}]}),
    "no models": as_xml({"forces": []}),
}


@pytest.mark.parametrize("words", UNUSABLE)
def test_a_file_that_cannot_be_used_is_named_for_what_it_is(tmp_path, words):
    with pytest.raises(Problem, match=words):
        read_scenario(game_with(tmp_path, UNUSABLE[words], "army.rosz"))


def test_a_spreadsheet_with_points_in_its_names_is_still_a_spreadsheet(tmp_path):
    game = read_scenario(game_with(tmp_path, "Name\nWardens (90 pts)\nCrawler (120 pts)\n"))
    assert [unit.name for unit in game.units] == ["Wardens (90 pts)", "Crawler (120 pts)"]
