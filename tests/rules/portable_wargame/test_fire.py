import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pieces import Mount
from tabletop_ar.table.pose import Pose
from tests.rules.play import area
from tests.rules.portable_wargame.battles import Battle, blue, fill, red

HIGH_ANGLE = ["artillery", "mortar", "infantry-gun"]
OTHERS = ["infantry", "machine-gun", "anti-tank-gun", "tank", "armoured-car", "cavalry", "command"]


def verdict(kind, here, there, terrain=(), **options):
    firer = red("A", kind, here, keys={"weapon_range": 8})
    shot = Battle(firer, blue("B", "infantry", there), *terrain, **options).shot("A", "B")
    return shot.spotted, shot.cover, shot.details["fire"]


def test_range_is_measured_along_an_orthogonal_path():
    game = Battle(red("A", "anti-tank-gun", "A1"), blue("Near", "tank", "C3"), blue("Far", "tank", "D3"))
    assert [(s.details["squares"], s.spotted) for s in (game.shot("A", "Near"), game.shot("A", "Far"))] == [
        (4, True),
        (5, False),
    ]


def test_ranges_can_be_changed_for_a_type_or_for_one_unit():
    heavy = red("Heavy", "artillery", "A1", keys={"weapon_range": 12})
    game = Battle(heavy, red("Field", "artillery", "M13"), blue("B", "infantry", "M1"), infantry_range=12)
    assert [game.shot(*pair).spotted for pair in (("Heavy", "B"), ("Field", "B"), ("B", "Field"))] == [
        True,
        False,
        True,
    ]


def test_sight_is_a_straight_line_and_not_the_path_of_the_range():
    assert verdict("infantry", "A1", "D4", fill("woods", "D1", "A4")) == (True, "open", "direct")


def test_artillery_fire_at_a_unit_seen_entire_is_direct():
    assert verdict("artillery", "A1", "E1") == (True, "open", "direct")


def test_artillery_fire_at_a_unit_partly_seen_is_indirect():
    assert verdict("artillery", "A1", "E2", fill("woods", "D1")) == (True, "cover", "indirect")


def test_a_unit_partly_seen_is_behind_cover_from_other_units():
    assert verdict("tank", "A1", "E2", fill("woods", "D1")) == (True, "cover", "direct")


@pytest.mark.parametrize("cover", ["building", "woods", "trench"])
def test_artillery_fire_at_a_unit_in_cover_is_indirect(cover):
    assert verdict("artillery", "A1", "E1", fill(cover, "E1")) == (True, "cover", "indirect")


def test_a_unit_in_a_trench_is_behind_cover_and_a_trench_blocks_nothing():
    assert verdict("infantry", "A1", "C1", fill("trench", "C1")) == (True, "cover", "direct")
    assert verdict("infantry", "A1", "C1", fill("trench", "B1")) == (True, "open", "direct")


@pytest.mark.parametrize("obstacle", ["woods", "building", "hill", "wall", "smoke"])
def test_any_vertical_obstacle_blocks_line_of_sight(obstacle):
    assert verdict("infantry", "A1", "C1", fill(obstacle, "B1"))[:2] == (False, "blocked")


@pytest.mark.parametrize("kind", HIGH_ANGLE)
def test_artillery_mortars_and_infantry_guns_fire_indirectly_at_what_they_cannot_see(kind):
    assert verdict(kind, "A1", "C1", fill("woods", "B1")) == (True, "blocked", "indirect")


@pytest.mark.parametrize("kind", HIGH_ANGLE + OTHERS)
def test_only_artillery_mortars_and_infantry_guns_fire_into_woods_and_towns(kind):
    for closed in ("woods", "building"):
        assert verdict(kind, "A1", "C1", fill(closed, "C1"))[0] == (kind in HIGH_ANGLE)


def test_diagonal_neighbours_between_obstacles_fire_as_at_cover():
    woods = fill("woods", "A2", "B1")
    assert verdict("infantry", "A1", "B2", woods) == (True, "cover", "direct")
    assert verdict("artillery", "A1", "B2", woods) == (True, "cover", "indirect")


def test_sight_does_not_leak_between_obstacles_that_meet_at_a_corner():
    assert verdict("infantry", "A1", "D4", fill("woods", "B3", "C2"))[1] == "blocked"


def test_firing_out_of_woods_is_from_an_edge_square():
    wood = [area("woods", 2, 2, 8, 8)]
    assert [verdict("mortar", here, "G3", wood)[0] for here in ("D3", "C3")] == [True, False]


def test_only_ground_higher_than_both_ends_blocks():
    assert verdict("infantry", "A1", "D1", fill("hill", "A1", "B1"))[1] == "open"
    assert verdict("infantry", "A1", "D1", fill("hill", "A1") + fill("hill", "B1", height=2))[1] == "blocked"


def test_units_never_block():
    assert verdict("infantry", "A1", "C1", [blue("C", "tank", "B1")])[:2] == (True, "open")


def test_a_unit_in_a_river_cannot_shoot():
    assert not verdict("infantry", "A1", "C1", fill("ford", "A1"))[0]


def test_terrain_in_a_square_fills_the_whole_square():
    assert verdict("infantry", "A1", "C1", [area("woods", 2, 1.7, 2.3, 4)])[1] == "blocked"
    assert verdict("infantry", "A1", "C1", [area("woods", 2, 1.85, 4, 4)])[1] == "open"


@pytest.mark.parametrize(
    ("kinds", "words"),
    [
        (["ford", "river"], ["in a ford"]),
        (["river", "building"], ["in a river"]),
        (["building", "woods"], ["in a town"]),
        (["woods", "trench", "hill"], ["in woods", "1 contour up"]),
    ],
)
def test_the_order_in_which_terrain_claims_a_square(kinds, words):
    game = Battle(red("A", "infantry", "B2"), *(fill(kind, "B2")[0] for kind in kinds))
    assert game.view().remarks(game.units["A"]) == ["B2", *words]


@pytest.mark.parametrize(
    ("option", "kind", "terrain"),
    [
        ({"all_fire_into_woods": True}, "infantry", fill("woods", "B2")),
        ({"corners_block": True}, "infantry", fill("woods", "A2", "B1")),
        ({"fire_from_fords": True}, "infantry", fill("ford", "A1")),
        ({"fire_from_edge_only": False}, "mortar", fill("woods", "A1", "A2", "B1", "B2")),
    ],
)
def test_an_option_reverses_its_ruling(option, kind, terrain):
    assert verdict(kind, "A1", "B2", terrain)[0] != verdict(kind, "A1", "B2", terrain, **option)[0]


@pytest.mark.parametrize(
    ("option", "kind", "between"),
    [
        ("walls_block", "infantry", "wall"),
        ("smoke_blocks", "infantry", "smoke"),
        ("high_ground_blocks", "infantry", "hill"),
        ("fire_unseen", "mortar", "woods"),
    ],
)
def test_a_ruling_on_sight_can_be_turned_off(option, kind, between):
    assert verdict(kind, "A1", "C1", fill(between, "B1"), **{option: False})[0] == (kind == "infantry")


def test_indirect_fire_gives_away_no_hidden_unit():
    hidden = blue("Behind", "tank", "D1", hidden=True), blue("Inside", "tank", "A4", hidden=True)
    game = Battle(red("Gun", "artillery", "A1"), *hidden, *fill("woods", "B1", "A4"))
    assert game.shot("Gun", "Behind").spotted and game.shot("Gun", "Inside").spotted
    game.act("fire", unit="Gun", target="Behind", destroyed=True)
    game.reds_go()
    assert "Behind" not in game.known_to("Red") and "Inside" not in game.known_to("Red")
    game.move("Gun", "A3")
    assert "Inside" in game.known_to("Red")


def test_a_blocked_line_says_where_it_is_cut():
    game = Battle(red("A", "infantry", "A1"), blue("B", "infantry", "D1"), *fill("woods", "C1"))
    explanation = game.view().explain(game.shot("A", "B"))
    assert explanation.cut == (4, 1)
    assert "hidden by woods in C1" in explanation.steps[2].text


def test_a_unit_on_a_line_is_a_close_call_only_if_the_other_square_changes_the_verdict():
    game = Battle(red("A", "infantry", "A1"), blue("B", "infantry", "D1", mount=Mount(100, 1)))
    for x, close in ((7.97, True), (7.0, False), (6.03, False)):
        game.session.observe([Fix("B", Pose(x, 1), 0.08)])
        assert game.shot("A", "B").close_call == close


def test_selecting_a_unit_marks_its_targets():
    targets = blue("Open", "tank", "C1"), blue("Dug in", "infantry", "A3"), blue("Far", "tank", "H8")
    game = Battle(red("A", "infantry", "A1"), *targets, *fill("trench", "A3"))
    assert game.marked("A", "target") == {"open", "cover"}


cells = st.tuples(st.integers(0, 5), st.integers(0, 5))


@given(cells, cells, st.sets(cells, max_size=8))
def test_turning_the_table_changes_no_verdict(here, there, woods):
    def turned(name):
        return verdict("tank", name(*here), name(*there), fill("woods", *(name(*cell) for cell in woods)))

    assert turned(lambda x, y: f"{'BCDEFG'[x]}{y + 2}") == turned(lambda x, y: f"{'GFEDCB'[y]}{x + 2}")
