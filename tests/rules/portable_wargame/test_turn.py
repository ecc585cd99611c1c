import pytest

from tabletop_ar.table.board import Side
from tests.rules.play import unit, why
from tests.rules.portable_wargame.battles import Battle, blue, fill, red


def armies(**options):
    reds = red("Gun", "artillery", "A1"), red("Rifles", "infantry", "C3"), red("Tank", "tank", "E3")
    return Battle(*reds, blue("Howitzer", "artillery", "A8"), blue("Foe", "infantry", "D4"), **options)


def test_any_artillery_in_range_fires_first_and_nothing_else_does():
    game = armies()
    assert "Gun, Howitzer" in game.prompts
    assert game.act("fire", unit="Gun", target="Foe").accepted
    assert not game.act("fire", unit="Gun", target="Foe").accepted
    assert "only artillery" in game.act("fire", unit="Rifles", target="Foe").text


def test_artillery_fire_is_simultaneous_and_casualties_are_removed_afterwards():
    game = armies()
    game.act("fire", unit="Gun", target="Howitzer", destroyed=True)
    assert game.act("fire", unit="Howitzer", target="Gun", destroyed=True).accepted
    game.act("next-phase", 1, 2)
    assert set(game.units) == {"Rifles", "Tank", "Foe"}


@pytest.mark.parametrize(("dice", "first"), [((5, 2), "Red"), ((2, 5), "Blue"), ((4, 4, 1, 3), "Blue")])
def test_the_highest_d6_activates_first_and_ties_are_rolled_again(dice, first):
    game = armies()
    game.act("next-phase", *dice)
    game.act("next-phase", 2, 2, 2, 2)
    assert game.prompts.startswith(f"{first} has 4 activations")


@pytest.mark.parametrize(("face", "score"), list(enumerate((0, 1, 1, 2, 2, 3), 1)))
def test_activation_dice_determine_how_many_units_act(face, score):
    assert f"Red has {4 * score} activations" in armies().reds_go([face] * 4).prompts


def test_no_more_units_act_than_the_dice_allow():
    game = armies().reds_go((2, 1, 1, 1))
    game.move("Rifles", "C4")
    assert "no activations left" in game.act("fire", unit="Tank", target="Foe").text
    game.move("Tank", "E4")
    assert "not activated" in game.warnings[0]


def test_a_side_selects_the_units_that_it_activates():
    game = armies(moving_activates=False).reds_go((2, 2, 1, 1))
    assert not game.act("activate", units="Gun,Rifles,Tank").accepted
    assert game.act("activate", units="Gun,Rifles").accepted
    game.move("Rifles", "C4")
    game.move("Tank", "E4")
    assert [warning.split(",")[0] for warning in game.warnings] == ["Illegal move by Tank"]


def test_a_unit_may_move_or_fire_but_not_both():
    game = armies().reds_go()
    game.move("Rifles", "C4")
    assert "move or fire" in game.act("fire", unit="Rifles", target="Foe").text
    game.act("fire", unit="Tank", target="Foe", destroyed=True)
    assert "Foe" not in game.units
    game.move("Tank", "E4")
    assert "move or fire" in game.warnings[0]


def test_artillery_that_has_fired_may_not_be_activated():
    game = armies()
    game.act("fire", unit="Gun", target="Foe")
    assert not game.reds_go().act("activate", units="Gun").accepted
    assert game.reds_go().act("fire", unit="Gun", target="Foe").accepted


def test_the_second_side_throws_its_dice_and_acts_after_the_first():
    game = armies().reds_go()
    assert "Red's go" in game.act("fire", unit="Foe", target="Tank").text
    game.act("next-phase")
    game.act("next-phase", 6, 6, 1, 1)
    assert "Blue has 6 activations" in game.prompts
    assert game.act("fire", unit="Foe", target="Tank").accepted
    assert not game.act("fire", unit="Tank", target="Foe").accepted


def test_the_turn_ends_after_the_second_sides_close_combats():
    game = armies().reds_go()
    for dice in ((), (1, 1, 1, 1), (), ()):
        game.act("next-phase", *dice)
    assert (game.view().turn, game.view().phase) == (2, "Artillery")


@pytest.mark.parametrize(("keep", "left"), [(False, 4), (True, 8)])
def test_spare_activations_lapse(keep, left):
    assert f"Red has {left} activations" in armies(keep_spare_activations=keep).reds_go().reds_go().prompts


def test_real_activation_dice_can_be_entered_as_a_total():
    game = armies().reds_go()
    game.act("set-activations", count=7)
    assert "Red has 7 activations" in game.prompts


def test_allies_act_together():
    sides = (Side("Red"), Side("Blue"), Side("Pink", allies=("Red",)))
    game = Battle(unit("A", "Pink", "infantry", (1, 1)), sides=sides)
    game.act("next-phase", 6, 1, 6)
    game.act("next-phase", *[2] * 4, *[6] * 4)
    assert "Red has 4" in game.prompts and "Pink has 12" in game.prompts


def melee(*terrain, **options):
    game = Battle(
        red("A", "infantry", "C3"), blue("B", "infantry", "C4"), blue("C", "tank", "D4"), *terrain, **options
    )
    game.reds_go().act("next-phase")
    return game


def test_close_combats_are_between_orthogonal_neighbours():
    assert melee().prompts == "Close combat: A in C3, no modifier, attacks B in C4, no modifier."
    assert not melee().act("close-combat", attacker="A", defender="C", result="draw").accepted


def test_close_combats_wait_for_the_attackers_own_phase():
    assert not melee().act("close-combat", attacker="B", defender="A", result="draw").accepted


@pytest.mark.parametrize(
    ("button", "left"), [("Attacker wins", "AC"), ("Defender wins", "BC"), ("Both lost", "C")]
)
def test_close_combat_casualties_are_removed(button, left):
    game = melee()
    game.press(button)
    assert set(game.units) == set(left)


def test_attacking_uphill_is_penalised_and_defending_a_hill_is_not():
    assert "C3, −1 (attacking uphill), attacks B in C4, no modifier" in melee(*fill("hill", "C4")).prompts


def test_attacking_downhill_has_no_penalty_or_bonus():
    assert melee(*fill("hill", "C3")).prompts.count("no modifier") == 2


def test_a_unit_in_a_river_is_penalised_in_attack_and_in_defence():
    assert melee(*fill("ford", "C3", "C4")).prompts.count("−1 (in a river)") == 2


def test_fighting_in_woods_is_close_combat():
    game = melee(*fill("woods", "C3", "C4"))
    assert not game.shot("A", "B").spotted
    assert game.press("Attacker wins").accepted


def test_a_draw_forces_the_attacker_to_withdraw():
    game = melee()
    assert "withdraws" in why(game.press("Draw"))
    assert "must withdraw" in game.warnings[0] and "No close combat is left" in game.prompts
    game.move("A", "C2")
    assert not game.warnings
    game.move("A", "C1")
    assert "too far" in game.warnings[0]


def test_defending_a_hill_may_be_penalised_as_in_the_earlier_draft():
    assert "B in C4, −1 (defending a hill)" in melee(*fill("hill", "C4"), hill_defence_penalty=1).prompts


def test_which_terrain_fills_a_shared_square_is_an_option():
    pieces = (red("A", "infantry", "C3"), *fill("woods", "C3"), *fill("trench", "C3"))
    dug_in = Battle(*pieces, terrain_order="ford, river, trench, building, woods, wall")
    assert "in a trench" in dug_in.view().remarks(dug_in.units["A"])


def test_a_hidden_unit_that_slips_out_of_sight_does_not_say_where_it_went():
    def known(square):
        game = Battle(
            red("A", "infantry", "A1"), blue("B", "tank", "A5", hidden=True), *fill("woods", "F5", "H9")
        )
        assert "B" in game.view("Red").board.by_id
        game.move("B", square)
        return game.known_to("Red")

    assert known("F5") == known("H9")


def test_a_hidden_unit_in_a_list_does_not_silence_the_rest():
    def known(*names):
        ambush = red("H", "infantry", "H9", hidden=True)
        game = Battle(red("A", "infantry", "A1"), ambush, blue("B", "tank", "A5"), *fill("woods", "H9"))
        assert game.reds_go().act("activate", units=",".join(names)).accepted
        return game.known_to("Blue")

    assert known("A") == known("A", "H")
