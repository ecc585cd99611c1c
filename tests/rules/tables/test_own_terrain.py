"""A rules file's own kinds of terrain and its defaults by type: in verdicts, scenarios, Build and records."""

from dataclasses import replace

import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.problems import Problem
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.scenario.edits import forces, terrain
from tabletop_ar.scenario.files.collection import read_terrain, save_terrain
from tabletop_ar.scenario.files.reading import parse_scenario, read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.scenario.model import Scenario
from tests.rules.play import area
from tests.rules.skirmish import rule
from tests.rules.tables.own_games import HEAD, OwnGame, across, blue, red

PLATOON = read_scenario(SAMPLES / "heads-down.toml")


def kind(like, **keys):
    return (
        HEAD
        + f'[[terrain]]\nname = "odd"\nlike = "{like}"\n'
        + "".join(f'{k} = "{v}"\n' for k, v in keys.items())
    )


@pytest.mark.parametrize(
    ("like", "blocks", "span", "seen"),
    [
        ("wall", "always", (15, 15.3), False),
        ("wall", "never", (15, 15.3), True),
        ("woods", "never", (12, 19), True),
        ("woods", "at depth", (15, 16.9), True),
        ("woods", "at depth", (15, 17), False),
        ("woods", "unless inside", (15, 16), False),
        ("woods", "unless inside", (12, 22), True),
        ("building", "never", (15, 17), True),
        ("building", "", (15, 17), False),
        ("woods", "", (15, 18), False),
    ],
)
def test_a_kind_blocks_as_it_says_or_else_as_its_stock_kind(like, blocks, span, seen):
    game = OwnGame(kind(like, blocks=blocks), red(), blue(20), across("odd", like, *span, 3))
    assert game.sighting().spotted == seen
    assert ("does not see" in game.why()) != seen


def test_a_stock_kind_is_not_changed_by_one_that_is_like_it():
    assert (
        not OwnGame(kind("building", blocks="never"), red(), blue(20), area("building", 15, 0, 17, 20))
        .sighting()
        .spotted
    )


def test_a_scenario_can_change_what_blocks():
    pieces = (red(), blue(20), across("odd", "wall", 15, 15.3, 3))
    assert not OwnGame(kind("wall"), *pieces, options={"blocked_by": "odd"}).sighting().spotted


@pytest.mark.parametrize(
    ("cover_from", "span", "grade"),
    [
        ("inside", (19, 22), "hard"),
        ("inside", (15, 16), "none"),
        ("behind", (15, 16), "hard"),
        ("behind", (19.6, 22), "none"),
        ("either", (8, 12), "none"),
    ],
)
def test_cover_comes_from_inside_or_behind(cover_from, span, grade):
    text = kind("woods", blocks="never", cover="hard", cover_from=cover_from)
    sighting = OwnGame(text, red(), blue(20), across("odd", "woods", *span, 3)).sighting()
    assert (sighting.details["cover_grade"], sighting.cover) == (
        grade,
        "open" if grade == "none" else "cover",
    )


def test_the_best_cover_counts_and_a_unit_looks_over_its_own_hedge():
    text, hedge = kind("wall", cover="soft"), across("odd", "wall", 11, 11.3, 1)
    assert OwnGame(text, red(), blue(20), hedge).sighting().cover == "open"
    assert "A has soft cover behind Odd." in OwnGame(text, red(), blue(20), hedge).why("B", "A")
    both = OwnGame(text, red(), blue(20), hedge, area("trench", 9, 9, 10.8, 11))
    assert both.sighting("B", "A").details["cover_grade"] == "hard"


@pytest.mark.parametrize(("blocks", "share", "grade"), [("", 0.5, "hard"), ("never", 1.0, "hard")])
def test_under_true_sight_a_wall_hides_what_is_below_it_unless_it_never_blocks(blocks, share, grade):
    # Eyes 2 in up, and a wall 1.5 in high half way: the lower inch of a target 2 in tall is hidden.
    text = kind("wall", blocks=blocks) + '[sight]\nsight = "true"'
    game = OwnGame(text, red(height=2), blue(50, height=2), across("odd", "wall", 29.9, 30, 1.51))
    assert game.sighting().details["visible"] == pytest.approx(share, abs=0.05)
    assert game.sighting().details["cover_grade"] == grade


def test_a_unit_blocks_sight_and_fire_unless_it_is_hidden():
    text = HEAD + "[sight]\nunits_block = true\n[fire]\nneeds = 4"
    game = OwnGame(text, red(), blue(20), blue(15, name="C", height=3), red(20, 15, name="D"))
    assert not game.sighting().spotted and "cannot see B" in game.act("fire", unit="A", target="B").text
    assert OwnGame(text, red(), blue(20), blue(15, name="C", height=3, hidden=True)).sighting().spotted


def test_spotting_tables_can_name_an_own_kind():
    tables = '[[table]]\nname = "Near"\nbehind = ["odd"]\nrows = [{ when = "any", ranges = 3 }]\n'
    tables += '[[table]]\nname = "Far"\nrows = [{ when = "any", ranges = 30 }]'
    for piece, limit in ((across("odd", "wall", 15, 15.3, 2), 3), (area("wall", 15, 0, 15.3, 20, 2), 30)):
        assert OwnGame(kind("wall") + tables, red(), blue(20), piece).sighting().details["limit"] == limit


def test_other_rules_take_an_own_kind_for_the_one_that_it_is_like():
    assert not rule("line-of-sight", red(), blue(20), across("bunker", "building", 15, 17, 3)).spotted


def test_own_kinds_and_type_defaults_survive_saving_and_a_record(tmp_path):
    drawn = terrain.add_terrain(PLATOON, "wheat", [(1, 30), (5, 30), (5, 34)])
    drawn = replace(drawn, units=(replace(drawn.units[0], height=0.5), *drawn.units[1:]))
    assert (drawn.terrain[-1].kind, drawn.terrain[-1].own_kind, drawn.terrain[-1].height) == (
        "woods",
        "wheat",
        1,
    )
    save_scenario(drawn, tmp_path / "farm.toml")
    again = read_scenario(tmp_path / "farm.toml")
    assert (again.terrain, again.units) == (drawn.terrain, drawn.units)
    with Session.start(again, tmp_path / "game"):
        (tmp_path / "heads-down.toml").unlink()
    with Session.resume(tmp_path / "game") as resumed:
        assert resumed.position.scenario.terrain == drawn.terrain


def test_a_saved_hedge_opens_under_rules_that_have_none(tmp_path):
    save_terrain(tmp_path / "Hedge.toml", next(t for t in PLATOON.terrain if t.own_kind == "hedge"), PLATOON)
    piece = read_terrain(tmp_path / "Hedge.toml", Scenario(rules=("line-of-sight",)))
    assert (piece.kind, piece.kind_name, piece.height) == ("wall", "hedge", 1)


def test_a_misspelt_kind_is_answered_with_the_files_own():
    text = (SAMPLES / "heads-down.toml").read_text("utf-8").replace('"wheat"', '"weat"')
    with pytest.raises(Problem, match='Did you mean "wheat"'):
        parse_scenario(text, SAMPLES / "heads-down.toml")


def test_a_types_counters_join_those_that_every_unit_has():
    rules = load_rules(["club.toml"], {}, HEAD + "counters = { luck = 2 }")
    assert rules.defaults_for("chief").counters == {"pins": 0, "luck": 2}
    assert rules.defaults_for("foot").counters == {"pins": 0}


def test_a_unit_takes_what_it_does_not_give_from_its_type():
    rules, units = load_rules(PLATOON.rules, {}, PLATOON.rules_text), {u.name: u for u in PLATOON.units}
    assert (units["Able 1"].height, units["Able 1"].counters, units["Baker 2"].counters) == (
        1.2,
        {"pins": 0},
        {"pins": 1},
    )
    assert [weapon.name for weapon in rules.weapons_of(units["Terrier"])] == ["Machine gun"]
    assert rules.move_allowance(None, units["Terrier"]) == 10
    assert rules.move_allowance(None, replace(units["Terrier"], move=3)) == 3
    added = forces.add_units(PLATOON, red(kind="gunners", height=0.5), 1, "none")
    assert (added.units[-1].height, added.units[-1].counters) == (0.9, {"pins": 0})
    retyped = {u.name: u for u in forces.set_type(PLATOON, ["Baker 2"], "scout-car").units}["Baker 2"]
    assert (retyped.height, retyped.counters) == (1.8, {"pins": 1})
