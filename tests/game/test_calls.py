"""What the referee's calls do to the sides' knowledge, and how long they last."""

import pytest

from tabletop_ar.documents.looking_back import look_back
from tabletop_ar.documents.timeline import Timeline
from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tests.game.games import advance_to, ambush, names, scenario, see, sighting, unit
from tests.game.test_ambushes import exported

NO = {"observer": "Tank", "target": "Gun", "spotted": False}


def sprung(turns):
    game = Session.start(ambush())
    if turns:
        advance_to(game, "Movement")
    see(game, "Tank", 44, 10)
    if turns:
        advance_to(game, "Observation")
    assert "Gun" in names(game, "Red")
    return game


@pytest.mark.parametrize("turns", [True, False])
def test_a_new_sighting_overruled_to_no_was_never_made(turns, tmp_path):
    game = sprung(turns)
    answer = game.act("overrule", NO)
    assert "loses sight" not in repr(answer.steps)
    game.act("next-phase")
    red, story = View(game.position, "Red"), Timeline(game.history, "Red")
    assert "Gun" not in repr((red.board.units, red.last_seen, red.read_aloud, story.moments))
    for row in range(len(story.moments)):
        assert "Gun" not in look_back(story, None, row, "map", "in").view.board.by_id
    for name in ("report.html", "game.csv"):
        assert "Gun" not in exported(game, "Red", tmp_path / name)


def test_undoing_the_call_brings_the_sighting_back():
    game = sprung(turns=True)
    game.act("overrule", NO)
    assert "Gun" not in repr(game.history.timeline("Red"))
    game.act("undo")
    assert "Gun" in names(game, "Red") and "Red spots Gun" in repr(game.history.timeline("Red"))


def test_a_unit_seen_last_turn_is_lost_where_it_stood_then():
    game = sprung(turns=True)
    advance_to(game, "Movement")
    game.act("move", {"unit": "Gun", "to": (52, 14)})
    advance_to(game, "Observation")
    game.act("overrule", NO)
    red = View(game.position, "Red")
    assert [marker.pose.at for marker in red.last_seen if marker.name == "Gun"] == [(50, 10)]
    assert "Red loses sight of Gun." in red.read_aloud


def test_a_sighting_that_has_outlasted_a_move_is_lost_in_the_ordinary_way():
    game = sprung(turns=False)
    see(game, "Tank", 45, 10)
    game.act("overrule", NO)
    assert "Gun" in [marker.name for marker in View(game.position, "Red").last_seen]


def test_a_sighting_stands_while_another_observer_has_it():
    units = (unit("Scout", "Red", (44, 12)), unit("Tank", "Red", (44, 10)), ambush().units[2])
    game = Session.start(scenario(*units))
    game.act("overrule", NO)
    assert "Gun" in names(game, "Red")


def answered(x):
    """Red's tank faces a gun that it spots to 15 in, and much further once that has fired."""
    game = Session.start(scenario(unit("Tank", "Red", tag=100), unit("Gun", "Blue", (30, 40), "gun")))
    see(game, "Tank", x, 40, error=0.2)
    advance_to(game, "Observation")
    close = sighting(game, "Tank", "Gun").close_call
    game.act("overrule", NO)
    advance_to(game, "Observation")
    assert "Gun" not in game.position.spotted_by("Red"), "the answer lasts while nothing changes"
    advance_to(game, "Fire")
    assert game.act("fire", {"unit": "Gun", "target": "Tank"}).accepted
    advance_to(game, "Observation")
    return close, "Gun" in game.position.spotted_by("Red")


def test_the_answer_to_a_close_call_lapses_when_the_doubt_does():
    assert answered(13.9) == (True, True)  # 15.1 in between the bases


def test_a_call_on_a_clear_verdict_stands():
    assert answered(20) == (False, False)
