from dataclasses import replace

import pytest

from tabletop_ar.game.actions.moves import suppose
from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.problems import Problem
from tabletop_ar.rules.dice import DiceWanted
from tabletop_ar.table.pose import Pose
from tests.game.games import advance_to, ambush, scenario, see, sighting, unit


@pytest.fixture
def game():
    session = Session.start(ambush(), seed=1)
    see(session, "Tank", 10, 40)
    return session


def piece(session, name):
    return session.position.pieces[name]


def test_six_phases_make_a_turn(game):
    clocks = []
    for _ in range(6):
        game.act("next-phase")
        clocks.append((game.position.turn, game.position.phase))
    phases = ["Movement", "Reserve Movement", "Observation", "Command", "Fire"]
    assert clocks == [*((1, phase) for phase in phases), (2, "Orders")]


def test_a_verdict_follows_a_status_at_once(game):
    assert sighting(game, "Tank", "Foe").spotted  # 49 in, against 80
    game.act("status", {"unit": "Foe", "status": "camouflaged"})
    assert not sighting(game, "Tank", "Foe").spotted  # against 40


def test_moving_lasts_until_the_turn_ends(game):
    see(game, "Tank", 14, 40)
    assert "moving" in piece(game, "Tank").status
    assert View(game.position).situation.turn_start["Tank"].at == (10, 40)
    advance_to(game, "Orders")
    assert "moving" not in piece(game, "Tank").status


def test_the_referee_can_say_that_a_unit_is_not_moving(game):
    see(game, "Tank", 14, 40)
    game.act("status", {"unit": "Tank", "status": "moving", "on": False})
    see(game, "Tank", 16, 40)
    assert "moving" not in piece(game, "Tank").status


def test_deploying_is_not_moving(game):
    see(game, "Tank", 14, 40)
    game.act("start-here")
    assert "moving" not in piece(game, "Tank").status


@pytest.mark.parametrize(
    ("phases", "x", "moving"),
    [(0, 50, False), (1, 60.6, False), (1, 50, True)],
    ids=["deployed", "rough", "left"],
)
def test_a_model_that_replaces_its_marker_has_not_moved(game, phases, x, moving):
    for _ in range(phases):
        game.act("next-phase")
    see(game, "Foe", x, 40)
    assert ("moving" in piece(game, "Foe").status) == moving


def test_undo_and_redo_walk_back_and_forth(game):
    game.act("move", {"unit": "Tank", "to": "12,40"})
    game.act("casualty", {"unit": "Foe"})
    game.act("undo")
    assert not game.position.casualties
    game.act("undo")
    assert piece(game, "Tank").pose.at == (10, 40)
    assert not game.act("undo").accepted
    game.act("redo")
    assert piece(game, "Tank").pose.at == (12, 40)
    history = game.history
    done = [entry for entry in history.entries if entry.kind in ("move", "casualty")]
    assert [entry.number in history.undone for entry in done] == [False, True]


def test_a_new_action_ends_redo(game):
    game.act("next-phase")
    game.act("undo")
    game.act("note", {"text": "Tea"})
    assert not game.act("redo").accepted


def test_undo_keeps_what_the_camera_saw_since(game):
    game.act("status", {"unit": "Tank", "status": "closed"})
    see(game, "Tank", 15, 40)
    game.act("undo")
    assert (piece(game, "Tank").status, piece(game, "Tank").pose.at) == ({"moving"}, (15, 40))


def test_a_call_stands_until_either_unit_moves(game):
    see(game, "Foe", 60, 40)
    game.act("overrule", {"observer": "Tank", "target": "Foe", "spotted": "no"})
    see(game, "Foe", 60.02, 40, state="held")
    assert not sighting(game, "Tank", "Foe").spotted
    assert sighting(game, "Foe", "Tank").spotted
    see(game, "Foe", 61, 40)
    assert sighting(game, "Tank", "Foe").spotted


def test_a_casualty_has_no_verdicts_until_restored(game):
    game.act("casualty", {"unit": "Foe"})
    assert sighting(game, "Tank", "Foe") is None
    assert "casualty" in game.act("status", {"unit": "Foe", "status": "closed"}).text
    game.act("restore", {"unit": "Foe"})
    assert sighting(game, "Tank", "Foe").spotted


def test_a_covered_tag_does_not_undo_placing_by_hand(game):
    game.act("move", {"unit": "Tank", "to": (20, 20)})
    see(game, "Tank", 10, 40, state="held")
    assert (piece(game, "Tank").state, piece(game, "Tank").pose.at) == ("placed", (20, 20))


def test_a_long_absence_is_a_question_and_not_a_decision(game):
    see(game, "Foe", 60, 40)
    see(game, "Foe", 60, 40, state="held", stale=True)
    (question,) = View(game.position).notices
    assert sighting(game, "Tank", "Foe").stale
    assert [choice.action for choice in question.choices] == ["casualty", "move"]
    game.act("move", question.choices[1].arguments)
    assert not View(game.position).notices


def test_a_detachment_takes_one_order():
    company = [unit(f"Tank {n}", "Red", (n, 5), detachment="1st Company") for n in (2, 4)]
    game = Session.start(scenario(*company, unit("Other", "Red", (9, 9))))
    game.act("status", {"unit": "1st company", "status": "Closed"})
    assert [bool(each.status) for each in game.position.board.units] == [True, True, False]


def test_a_turret_points_at_a_place(game):
    game.act("turret", {"unit": "Tank", "at": "20,40"})
    assert piece(game, "Tank").turret == -90


def test_moving_untagged_terrain_moves_its_outline(game):
    game.act("move", {"unit": "Ridge", "to": "36,33"})
    assert piece(game, "Ridge").footprint.min(axis=0).tolist() == [34, 18]
    assert sighting(game, "Tank", "Foe").cover == "blocked"


def test_an_edit_from_an_old_form_keeps_the_cameras_places(game):
    see(game, "Tank", 10, 40)
    form = game.position.scenario
    see(game, "Tank", 20, 40)
    game.edit(replace(form, units=(replace(form.units[0], name="Tiger"), *form.units[1:])), "Renamed.")
    assert (piece(game, "Tank").name, piece(game, "Tank").pose.at) == ("Tiger", (20, 40))
    game.act("undo")
    assert piece(game, "Tank").name == "Tank"


def test_trying_a_place_records_nothing(game):
    tried = suppose(game.position, "Tank", Pose(44, 10))
    assert View(tried).sightings.get("Tank", "Gun").spotted
    assert (len(game.history.entries), tried.spotted_by("Red")) == (2, {"Foe"})
    assert not sighting(game, "Tank", "Gun").spotted


def test_typed_dice_come_first_and_the_rest_are_seeded():
    games = [Session.start(ambush(), seed=seed) for seed in (1, 1, 2)]
    for game in games:
        game.act("roll", {"count": 20}, [6, 5])
    first, again, other = (game.history.entries[-1].rolls[0].faces for game in games)
    assert first[:2] == (6, 5)
    assert first == again != other


def test_the_window_can_ask_for_the_players_dice(game):
    with pytest.raises(DiceWanted, match="2d6"):
        game.act("roll", {"count": 3}, [4], roll=False)
    assert len(game.history.entries) == 2


@pytest.mark.parametrize(
    ("action", "arguments", "dice", "words"),
    [
        ("mve", {}, [], 'Did you mean "move"'),
        ("move", {"unit": "Tnak", "to": "1,1"}, [], 'Did you mean "Tank"'),
        ("move", {"unit": "Tank", "too": "1,1"}, [], 'Did you mean "to"'),
        ("move", {"unit": "Tank", "to": "nan,1"}, [], "not a length"),
        ("move", {}, [], "needs unit"),
        ("status", {"unit": "Tank", "status": "clsed"}, [], 'Did you mean "closed"'),
        ("roll", {"count": "1,000"}, [], "could be 1000 or 1.000"),
        ("roll", {}, [7], "from 1 to 6"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(game, action, arguments, dice, words):
    with pytest.raises(Problem, match=words):
        game.act(action, arguments, dice)
    assert len(game.history.entries) == 2


def test_a_place_far_off_the_table_is_refused(game):
    assert not game.act("move", {"unit": "Tank", "to": "120,40"}).accepted
