"""A hidden unit is moved and given away only by the rules or by the referee's word."""

from dataclasses import replace

import pytest

from tabletop_ar.documents.exports import export_for
from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.table.pose import Pose
from tests.game.games import advance_to, ambush, names, scenario, see, unit

IN_RANGE = Pose(20, 40)
"""Nine inches from Red's tank, which spots a gun in the open to fifteen."""


def exported(game, side, path):
    export_for(path).write(game.history, path, side, "in", lambda _done: None)
    return path.read_text(encoding="utf-8")


def choose(game, label):
    (choice,) = (c for notice in View(game.position).notices for c in notice.choices if c.label == label)
    assert game.act(choice.action, choice.arguments).accepted


def test_a_model_waiting_beside_the_table_never_moves_its_unit():
    game = Session.start(ambush())
    see(game, "Gun", 10, 50)
    assert game.position.pieces["Gun"].pose.at == (50, 10)
    assert "Gun" not in names(game, "Red") and not View(game.position).notices


def test_nor_does_taking_a_hidden_units_model_back_off_the_table():
    game = Session.start(ambush())
    see(game, "Gun", 50, 10)
    see(game, "Gun", 10, 50)
    gun = game.position.pieces["Gun"]
    assert (gun.pose.at, gun.state, gun.hidden) == ((50, 10), "placed", True)


def test_a_model_on_the_table_away_from_its_secret_place_is_asked_about_once():
    game = Session.start(ambush())
    see(game, "Gun", *IN_RANGE.at)
    assert game.position.pieces["Gun"].pose.at == (50, 10) and "Gun" not in names(game, "Red")
    choose(game, "It stays hidden")
    see(game, "Gun", *IN_RANGE.at)
    assert not View(game.position).notices and "Gun" not in names(game, "Red")


def test_the_referee_may_move_the_unit_to_its_model_and_take_that_back():
    game = Session.start(ambush())
    see(game, "Gun", *IN_RANGE.at)
    choose(game, "Move it to the model")
    assert game.position.pieces["Gun"].pose.at == IN_RANGE.at and "Gun" in names(game, "Red")
    game.act("undo")
    assert game.position.pieces["Gun"].pose.at == (50, 10) and "Gun" not in names(game, "Red")


def test_the_question_goes_when_the_model_is_taken_away():
    game = Session.start(ambush())
    see(game, "Gun", *IN_RANGE.at)
    assert len(View(game.position).notices) == 1
    see(game, "Gun", 10, 50)
    assert not View(game.position).notices


def test_a_unit_behind_a_blind_does_not_go_to_its_waiting_model():
    blind = unit("Blind", "Blue", (50, 10), "blind", holds=("Gun",))
    game = Session.start(scenario(blind, unit("Gun", "Blue", None, "gun", tag=102, hidden=True)))
    see(game, "Gun", *IN_RANGE.at)
    assert game.position.pieces["Gun"].pose is None


def built(hide_by):
    """Build a game from nothing, with a gun hidden within Red's spotting range."""
    game = Session.start(scenario())
    game.edit(ambush(hidden=hide_by == "edit", pose=IN_RANGE), "Added the forces.")
    if hide_by == "action":
        game.act("hide", {"unit": "Gun"})
    return game


@pytest.mark.parametrize("hide_by", ["edit", "action"])
def test_units_hidden_in_build_are_not_announced_before_the_observation_phase(hide_by):
    game = built(hide_by)
    assert "Gun" not in names(game, "Red")
    game.act("start-here")
    while game.position.phase != "Observation":
        assert "Gun" not in names(game, "Red") and not View(game.position).awaiting_models
        assert "Gun" not in repr(game.history.timeline("Red")) + repr(View(game.position, "Red").last_seen)
        game.act("next-phase")
    assert "Red spots Gun, by Tank." in View(game.position, "Red").read_aloud


@pytest.mark.parametrize("first", [(), ("next-phase",)], ids=["before turns", "in Movement"])
def test_nor_is_a_unit_that_is_hidden_in_a_scenario_already_opened(first):
    game = Session.start(ambush(hidden=False, pose=IN_RANGE))
    for action in first:
        game.act(action)
    game.act("hide", {"unit": "Gun"})
    see(game, "Tank", 11, 40)
    assert "Gun" not in names(game, "Red") and not View(game.position, "Red").last_seen


def test_nor_one_that_came_into_sight_while_the_enemy_deployed():
    game = Session.start(ambush())
    see(game, "Tank", 44, 10)
    game.act("start-here")
    assert "Gun" not in names(game, "Red")


def test_nor_one_that_begins_in_sight_in_a_game_opened_for_play():
    game = Session.start(ambush(pose=IN_RANGE), ambushes_wait=True)
    assert "Gun" not in names(game, "Red")
    advance_to(game, "Observation")
    assert "Gun" in names(game, "Red")


def test_the_referee_can_announce_one_early():
    game = built("edit")
    game.act("start-here")
    assert "Gun" not in names(game, "Red")
    game.act("overrule", {"observer": "Tank", "target": "Gun", "spotted": True})
    assert "Gun" in names(game, "Red")


def test_with_no_observation_phase_they_are_announced_at_play():
    game = Session.start(scenario(rules=("line-of-sight",)))
    game.edit(replace(ambush(pose=IN_RANGE), rules=("line-of-sight",)), "Added the forces.")
    assert "Gun" not in names(game, "Red")
    game.act("start-here")
    assert "Gun" in names(game, "Red")


@pytest.mark.parametrize("side", [None, "Red"])
def test_the_story_starts_at_play(side, tmp_path):
    game = Session.start(replace(scenario(), terrain=()))
    units = (unit("Tank", "Red", (10, 10)), unit("Foe", "Blue", (60, 10)))
    game.edit(replace(scenario(*units), terrain=()), "Added the forces.")
    game.edit(scenario(*units), "Traced the ridge.")
    if side:
        assert len(Timeline(game.history, side).moments) <= 1, "a side cannot look back while it is built"
    game.act("start-here")
    game.act("move", {"unit": "Tank", "to": (12, 10)})
    assert [each.text for each in Timeline(game.history, side).moments] == [
        "Set-up is over.",
        "Tank moves 2 in.",
    ]
    assert "Traced" not in exported(game, side, tmp_path / "report.html")
    assert "spotted" not in exported(game, side, tmp_path / "game.csv")
