import pytest

from tests.rules.play import unit, why
from tests.rules.portable_wargame.battles import Battle, blue, fill, red


def flagged(kind, end, terrain=(), **options):
    game = Battle(red("A", kind, "C4"), *terrain, **options).reds_go()
    game.move("A", end)
    return " ".join(game.warnings)


def test_a_move_is_written_in_squares():
    game = Battle(red("A", "infantry", "C4")).reds_go()
    assert game.move("A", "D4").text == "A moves C4 to D4."
    assert not game.warnings


def test_a_unit_on_a_line_does_not_flicker():
    game = Battle(red("A", "infantry", "C4"))
    for x in (6.1, 5.9, 6.2, 5.85):
        game.act("move", unit="A", to=(x, 7))
        assert game.view().drawn_pose(game.units["A"]).at == (5, 7)
    assert not game.warnings


@pytest.mark.parametrize(
    ("kind", "legal"),
    [("infantry", False), ("tank", False), ("cavalry", True), ("armoured-car", True), ("command", True)],
)
def test_only_cavalry_armoured_cars_and_command_move_two_squares(kind, legal):
    assert ("too far" not in flagged(kind, "E4")) == legal


def test_moves_can_be_changed():
    assert not flagged("tank", "F4", tank_move=3)


def test_a_two_contour_hillside_beside_a_plain_is_an_impassable_cliff():
    assert "cliff between C4 and D4" in flagged("infantry", "D4", fill("hill", "D4", height=2))
    assert "cliff" in flagged("infantry", "D4", fill("hill", "C4", height=2))


def test_a_two_contour_hill_may_be_climbed_in_stages():
    assert not flagged("infantry", "D4", fill("hill", "C4") + fill("hill", "D4", height=2))


def test_one_contour_slows_cavalry_unless_it_moves_along_a_ridge():
    assert "contour" in flagged("cavalry", "E4", fill("hill", "D4", "E4"))
    assert not flagged("cavalry", "D4", fill("hill", "D4", "E4"))
    assert not flagged("cavalry", "E4", fill("hill", "C4", "D4", "E4"))


def test_one_contour_has_no_effect_on_troops_that_move_one_square():
    assert not flagged("infantry", "D4", fill("hill", "D4"))


def test_a_river_that_is_not_fordable_cannot_be_entered_or_jumped():
    for end in ("D4", "E4"):
        assert "D4 is a river with no ford" in flagged("cavalry", end, fill("river", "D4"))


def test_a_ford_ends_a_move():
    assert "stop in the ford at D4" in flagged("cavalry", "E4", fill("ford", "D4"))


@pytest.mark.parametrize("onwards", ["E4", "D5"], ids=["across", "along"])
def test_a_unit_in_a_ford_stays_still_for_a_turn_before_it_moves(onwards):
    game = Battle(red("A", "infantry", "C4"), *fill("ford", "D4", "D5")).reds_go()
    game.move("A", "D4")
    game.reds_go().move("A", onwards)
    assert "wait in the ford until turn 3" in game.warnings[0]
    game.move("A", "D4")
    assert not game.warnings
    game.reds_go().move("A", onwards)
    assert not game.warnings


def test_a_move_in_stages_is_measured_from_where_it_began():
    game = Battle(red("A", "cavalry", "C4")).reds_go()
    game.move("A", "D4")
    game.move("A", "E4")
    assert not game.warnings and "3 activations left" in game.prompts
    game.move("A", "F4")
    assert "C4 to F4" in game.warnings[0]


def test_putting_a_unit_back_clears_the_flag_and_returns_the_activation():
    game = Battle(red("A", "infantry", "C4")).reds_go()
    assert "too far" in why(game.move("A", "F4"))
    game.move("A", "C4")
    assert not game.warnings and "4 activations left" in game.prompts


def test_the_referee_may_allow_an_illegal_move():
    game = Battle(red("A", "infantry", "C4")).reds_go()
    game.move("A", "F4")
    game.press("Allow")
    assert not game.warnings
    game.move("A", "G4")
    assert "already moved" in game.warnings[0]


def test_laying_out_the_armies_need_not_be_flagged():
    game = Battle(red("A", "infantry", "C4"))
    game.move("A", "F4")
    game.press("Still setting up")
    game.move("A", "K9")
    assert not game.warnings
    game.reds_go().move("A", "K8")
    assert not game.warnings


def test_a_held_square_is_flagged_unless_that_would_betray_its_holder():
    assert "B already holds D4" in flagged("infantry", "D4", [blue("B", "tank", "D4")])
    assert not flagged("cavalry", "E4", [blue("B", "tank", "E4", hidden=True), *fill("woods", "E4")])


def test_a_blind_moves_as_a_unit_and_carries_its_own_without_a_flag():
    blind = red("Blind", "blind", "C4", holds=("A", "B"))
    game = Battle(
        blind, red("A", "infantry", "C4", hidden=True), unit("B", "Red", "tank", hidden=True)
    ).reds_go()
    game.move("Blind", "E4")
    assert not game.warnings and "3 activations left" in game.prompts


def test_selecting_a_unit_marks_the_squares_that_it_may_reach():
    game = Battle(red("A", "cavalry", "A1"), *fill("river", "B1"), *fill("hill", "A3"))
    assert game.marked("A", "allowed") == {"A2", "B2"}


def test_counting_moves_from_here_clears_flags_and_returns_activations():
    game = Battle(red("A", "infantry", "C4")).reds_go()
    game.move("A", "F4")
    game.act("start-here")
    assert not game.warnings and "4 activations left" in game.prompts
    game.move("A", "G4")
    assert not game.warnings


@pytest.mark.parametrize(
    ("option", "between"),
    [
        ({"cliff": 3, "contour_cost": 0}, fill("hill", "D4", height=2)),
        ({"contour_height": 5}, fill("hill", "D4", height=2)),
        ({"check_moves": False}, fill("river", "D4")),
        ({"units_block": True}, [blue("B", "tank", "D4")]),
    ],
)
def test_an_option_changes_what_is_flagged(option, between):
    assert bool(flagged("cavalry", "E4", between)) != bool(flagged("cavalry", "E4", between, **option))
