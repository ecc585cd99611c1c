"""Models with no tag to read, from pictures to the game."""

import math
from dataclasses import replace

import numpy as np
import pytest

from tabletop_ar.game.views.view import View
from tabletop_ar.table.pieces import Base, Terrain
from tabletop_ar.table.pose import TABLE_FRAME, turn_between
from tests.vision.look.table import PLACES, TAB, Game, Thing, die, figure, tree
from tests.vision.tracking.rig import knocked

WOOD = Terrain(
    id="Wood",
    name="Wood",
    kind="woods",
    outline=((12, 2), (16, 2), (16, 6), (12, 6)),
    height=3,
    pose=TABLE_FRAME,
)


def started(*arguments, **keys):
    game = Game(*arguments, **keys)
    game.play()
    return game


def moved(fixes):
    return {fix.piece for fix in fixes if fix.state == "seen"}


@pytest.mark.parametrize("tilt", [3, 40])
def test_a_moved_model_is_followed_and_nothing_else_stirs(tilt):
    game = started(tilt=tilt)
    assert all(map(game.is_followed, PLACES))
    game.move("Red 2", 16, 10)
    assert moved(game.play()) == {"Red 2"} and game.is_followed("Red 2")
    assert View(game.session.position).found_by(game["Red 2"]) == "look"


def test_several_move_at_once_into_base_contact_and_onto_a_place_just_left():
    game = started()
    game.move("Red 1", *PLACES["Blue 1"])
    game.move("Blue 1", 12, 9)
    game.play()
    assert all(map(game.is_followed, PLACES))


def test_doubles_of_one_squad_share_out_their_new_places():
    game = started()
    game.move("Red 1", 10, 6)
    game.move("Red 2", 11, 6)
    game.play()
    straight = game.is_followed("Red 1") and game.is_followed("Red 2")
    assert straight or (game.is_followed("Red 1", "Red 2") and game.is_followed("Red 2", "Red 1"))


def test_doubles_of_two_squads_are_asked_about_and_one_answer_settles_both():
    game = started([figure("Red 1", (3, 5), detachment="A"), figure("Red 2", (3, 7), detachment="B")])
    game.move("Red 1", 12, 6)
    game.move("Red 2", 15, 6)
    game.play(1.6)
    assert [game[name].state for name in game.models] == ["held", "held"]
    assert sorted(round(x) for x, _ in game.likely.values()) == [12, 15]
    game.session.act("move", {"unit": "Red 1", "to": (12, 6)})
    game.play(0.2)
    assert game.is_followed("Red 1") and game.is_followed("Red 2") and not game.likely


def test_a_lifted_model_is_held_and_dice_of_its_colour_are_not_taken_for_it():
    game = started()
    del game.models["Red 1"]
    game.play()
    game.things = [
        die(12, 5),
        die(13, 6.2, (230, 230, 230)),
        Thing((8, 6.5), 0.9, (220, 220, 220), square=True),
    ]
    assert not moved(game.play(1.2))
    assert game["Red 1"].state == "held" and math.dist(game["Red 1"].pose.at, PLACES["Red 1"]) < 0.2


def test_an_arm_of_a_models_colour_at_rest_moves_nothing_and_the_move_under_it_is_found():
    game = started()
    game.arm = (5, 10)
    game.play()
    game.move("Blue 1", 5.5, 6)
    assert not moved(game.play(1.0))
    game.arm = None
    game.play()
    assert all(map(game.is_followed, PLACES))


def test_a_shifted_tree_moves_nothing_and_a_model_half_under_it_is_found():
    game = Game(terrain=[WOOD])
    game.things = [tree(13, 4)]
    game.play()
    game.things = [tree(13.6, 4.5)]
    assert not game.play()
    game.move("Red 3", 12.9, 4.2)
    game.play()
    assert game["Red 3"].state == "seen" and game.off("Red 3") <= min(game["Red 3"].error, 0.3)


def test_changing_light_and_a_creeping_camera_move_nothing():
    game = started()
    game.light = np.linspace(0.55, 1.1, 480)[:, None] * (0.9, 1.0, 1.1)
    game.camera = knocked(game.camera, (0.1, -0.15, 0.1))
    game.play(1.6)
    game.move("Blue 2", 9, 7)
    game.play(0.6)
    assert all(map(game.is_followed, PLACES))


def test_an_oblong_base_gives_its_heading_and_the_look_its_front():
    game = started([figure("Red tank", (5, 5), base=Base(1.0, 1.5, round=False), height=0.4)])
    game.move("Red tank", 11, 7, 230)
    game.play()
    assert game.is_followed("Red tank") and abs(turn_between(game["Red tank"].pose.heading, 230)) < 8


def test_a_low_round_model_with_a_coloured_front_gives_its_heading():
    game = started([figure("Red gun", (6, 5), type="gun", base=Base(1.5), height=0.3)])
    game.move("Red gun", 11, 7, 210)
    game.play()
    assert game.is_followed("Red gun") and abs(turn_between(game["Red gun"].pose.heading, 210)) < 23


@pytest.mark.parametrize("aside", [2.5, 4, 5])
def test_a_round_figure_that_leans_the_other_way_in_the_picture_has_not_turned(aside):
    game = started([figure("Red 1", (9 - aside, 4.7))])
    game.move("Red 1", 9 + aside, 4.7)
    game.play()
    assert game.is_followed("Red 1") and game["Red 1"].pose.heading == 90


def test_an_ambush_is_followed_once_it_is_put_down_and_revealed():
    game = Game([figure("Red 1", (3, 3)), figure("Blue sniper", (12, 8), hidden=True)])
    sniper = game.models.pop("Blue sniper")
    game.play()
    game.models["Blue sniper"] = sniper
    game.play()
    game.session.act("reveal", {"unit": "Blue sniper"})
    game.play()
    game.move("Blue sniper", 15, 4)
    game.play()
    assert game.is_followed("Blue sniper")


def test_a_tagged_model_is_followed_with_its_tag_covered_and_the_tag_then_corrects_it():
    game = Game([figure("Red 1", (5, 6), follow=False, mount=replace(TAB, tag=100))])
    game.play(0.6)
    game.things = [Thing((12, 4.8), 0.7, (30, 80, 30), 0.1, square=True)]
    game.play()
    game.move("Red 1", 12, 6)
    assert game.play(0.6)[-1].found_by == "look" and game.is_followed("Red 1")
    game.things = []
    (fix,) = game.play(0.6)
    assert (fix.found_by, fix.correction) == ("tag", True) and game.off("Red 1") < 0.06


def test_a_squad_is_found_as_it_is_put_down_and_dice_are_not():
    squad = [figure(f"Red {number}", None) for number in (1, 2, 3)]
    game = started(squad)
    game.session.act("put-down", {"unit": [unit.id for unit in squad]})
    game.play(0.1)
    game.things = [die(3, 3)]
    assert not moved(game.play())
    game.models["Red 1"] = figure("Red 1", (6, 6))
    game.play()
    assert game.is_followed("Red 1") and game["Red 2"].pose is None
    game.models |= {"Red 2": figure("Red 2", (10, 6)), "Red 3": figure("Red 3", (13, 6))}
    game.play()
    assert sorted(round(game[unit.id].pose.x) for unit in squad) == [6, 10, 13]
    assert not game.session.position.awaited


def test_a_model_that_is_clicked_as_it_is_put_down_is_not_also_taken_for_the_next():
    squad = [figure(f"Red {number}", None) for number in (1, 2)]
    game = started(squad)
    game.session.act("put-down", {"unit": [unit.id for unit in squad]})
    game.play(0.1)
    game.models["Red 1"] = figure("Red 1", (6, 6))
    game.play(0.1)
    game.session.act("move", {"unit": "Red 1", "to": (6.1, 6)})
    game.play()
    assert game.is_followed("Red 1") and game["Red 2"].pose is None


def test_a_resumed_game_ticks_off_each_model_as_it_is_put_back():
    game = started()
    away, game.models = game.models, {}
    game.connect(resuming=True)
    game.play()
    assert not game.processor.snapshot().back_in_place
    game.models = {name: away[name] for name in ("Red 1", "Blue 2")}
    game.play()
    assert game.processor.snapshot().back_in_place == {"Red 1", "Blue 2"}


def test_models_beside_the_table_or_out_of_the_picture_do_no_harm():
    game = started([figure("Red 1", (3, 3)), figure("Red 2", (-15, 5)), figure("Blue 1", (0, 12))])
    game.move("Red 1", 17.8, 0.3)
    game.play()
    assert game.is_followed("Red 1") and game["Red 2"].state == "placed"


def test_with_the_lights_off_all_are_held_and_then_found_again():
    game = started()
    game.light = 0.03
    assert not moved(game.play(2.0))
    assert {game[name].state for name in PLACES} == {"held"}
    game.light = 1.0
    game.play(2.0)
    assert all(map(game.is_followed, PLACES))


def test_a_model_that_is_seen_to_go_is_held_at_once_and_raises_no_question():
    game = started()
    del game.models["Red 1"]
    game.play()
    assert game["Red 1"].state == "held" and not game.likely


def test_two_put_down_one_behind_the_other_are_both_found():
    game = started(tilt=40)
    game.move("Red 1", 9, 6)
    game.move("Red 2", 9, 7)
    game.play()
    straight = game.is_followed("Red 1") and game.is_followed("Red 2")
    assert straight or (game.is_followed("Red 1", "Red 2") and game.is_followed("Red 2", "Red 1"))


def test_a_capture_is_followed_while_an_arm_lies_elsewhere_and_the_captive_is_put_beside_the_table():
    game = started()
    game.arm = (15, 4)
    game.move("Red 1", *PLACES["Blue 1"])
    game.move("Blue 1", -0.9, 8)
    game.play(0.6)
    assert game.is_followed("Red 1") and game["Blue 1"].state == "held"


def test_a_game_that_starts_with_an_arm_over_a_model_follows_that_model_next():
    game = Game()
    game.arm = (6, 4)
    game.play()
    game.arm = None
    game.play()
    game.move("Red 2", 15, 5)
    game.play()
    assert all(map(game.is_followed, PLACES))


def test_another_lamp_moves_nothing_and_moves_made_under_it_are_followed():
    game = started()
    game.light, game.shadow = np.linspace(0.35, 0.55, 480)[:, None] * (0.7, 1.0, 1.25), ((-0.8, -0.3), 0.6)
    game.move("Red 1", 10, 6)
    game.play(0.6)
    game.move("Blue 2", 15, 4)
    game.play(0.6)
    assert all(map(game.is_followed, PLACES))


@pytest.mark.parametrize("leaves, stays", [("Red 1", "Red 2"), ("Red 2", "Red 1")])
def test_of_two_doubles_under_trees_the_one_whose_sliver_vanishes_has_come_out(leaves, stays):
    places = {"Red 1": (13, 3), "Red 2": (15, 5.2), "Red 3": (3, 3)}
    game = Game([figure(name, at) for name, at in places.items()], terrain=[WOOD])
    game.things = [Thing((x + 0.35, y), 0.74, (30, 80, 30), 0.1) for x, y in list(places.values())[:2]]
    game.play()
    game.move(leaves, 8, 8)
    game.play()
    assert game.is_followed(leaves) and game.off(stays) < 0.3


def test_a_casualty_does_not_take_the_place_of_a_double_whose_going_an_arm_hides():
    game = started()
    del game.models["Red 1"]
    game.play()
    game.arm = (6, 4.5)
    game.move("Red 2", 14, 5)
    game.play(1.0)
    game.arm = None
    game.play(1.0)
    assert game.is_followed("Red 2") and game["Red 1"].state == "held"
