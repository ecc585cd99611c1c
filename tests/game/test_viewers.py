"""All that a player or the public gets, mistakes and previews included, comes from what they know."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tabletop_ar.game.log_line import LogLine
from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.session import Session
from tabletop_ar.game.state.sections import SECTIONS
from tabletop_ar.game.viewer import PUBLIC
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import last_position_json, outcome_json
from tabletop_ar.live.still import position_from_fixes
from tabletop_ar.problems import Problem
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pose import Pose
from tests.game.games import advance_to, ambush, scenario, see, unit

RED = Actor.player("Red")
WHO = st.sampled_from(["Tank", "Foe", "Gun", "Gunn", "foe", "Battery", "Tank, Gun"])
WEST = st.tuples(st.integers(1, 12), st.integers(1, 12))
REQUESTS = st.one_of(
    st.tuples(st.just("move"), st.fixed_dictionaries({"unit": st.sampled_from(["Tank", "Gun"]), "to": WEST})),
    st.tuples(st.just("status"), st.fixed_dictionaries({"unit": WHO, "status": st.just("closed")})),
    st.tuples(st.just("fire"), st.fixed_dictionaries({"unit": WHO, "target": WHO})),
    st.tuples(
        st.just("range-find"),
        st.fixed_dictionaries({"observer": WHO, "target": WHO, "device": st.just("laser")}),
    ),
    st.sampled_from([("undo", {}), ("restore", {"unit": "Gun"}), ("next-phase", {}), ("nonsense", {})]),
)


def answer(game, call, name, arguments):
    try:
        return outcome_json(call(name, arguments, actor=RED), game.position)
    except Problem as problem:
        return str(problem)


def shown(game, viewer):
    lines = [(each.turn, each.phase, each.kind, each.text) for each in game.history.timeline(viewer)]
    return json.dumps([last_position_json(game.history, viewer), lines])


@settings(max_examples=6)
@given(script=st.lists(REQUESTS, min_size=6, max_size=12), measuring=st.booleans())
def test_twin_games_answer_a_player_and_show_the_public_the_same(script, measuring):
    """One has hidden guns far behind the ridge: one is a casualty, and one shares an open unit's name."""
    open_units = (unit("Tank", "Red", (10, 10)), unit("Foe", "Blue", (20, 40)))
    guns = (
        unit("Gun", "Blue", (60, 5), "gun", hidden=True, detachment="Battery"),
        replace(unit("Twin", "Blue", (66, 3), "gun", hidden=True, detachment="Battery"), name="foe"),
    )
    rules = ("lightning-war", "rangefinding")
    games = [Session.start(scenario(*more, *open_units, rules=rules), seed=1) for more in ((), guns)]
    games[1].act("casualty", {"unit": "Gun"})
    for game in games:
        game.act("pre-measuring", {"allowed": measuring})
        advance_to(game, "Command")
    for request in script:
        plain, secret = (
            [answer(game, call, *request) for call in (game.preview, game.act)] for game in games
        )
        assert plain == secret
    for viewer in ("Red", PUBLIC):
        assert shown(games[0], viewer) == shown(games[1], viewer)
    assert shown(games[0], "Blue") != shown(games[1], "Blue")


def test_only_the_referee_is_offered_a_hidden_units_name():
    game = Session.start(ambush())
    with pytest.raises(Problem, match='"Gun"'):
        game.preview("move", {"unit": "Gunn"})
    with pytest.raises(Problem) as mistake:
        game.preview("move", {"unit": "Gunn"}, RED)
    assert '"Gun"' not in str(mistake.value)


def test_a_players_move_is_recorded_and_answered_with_that_sides_sightings_alone():
    game = Session.start(ambush())
    move = {"unit": "Tank", "to": (46, 13)}
    assert outcome_json(game.preview("move", move, RED), game.position)["why"] == ["Tank moves 45 in."]
    why = outcome_json(game.act("move", move, actor=RED), game.position)["why"]
    assert why == ["Tank moves 45 in.", "Red spots Gun, by Tank."]
    assert game.position.pieces["Tank"].pose.at == (46, 13) and game.history.entries[-1].actor == RED


def test_a_player_who_may_not_measure_cannot_do_so_by_a_preview():
    game = Session.start(ambush())
    advance_to(game, "Fire")
    shot = {"unit": "Tank", "target": "Foe"}
    assert outcome_json(game.preview("fire", shot, RED), game.position)["range"] == 49
    game.act("pre-measuring", {"allowed": False})
    assert "49" not in repr(game.preview("fire", shot, RED))
    assert game.preview("move", {"unit": "Tank", "to": (13, 44)}, RED).text == "Tank moves."


def test_the_public_sees_and_hears_only_what_is_open_to_all():
    game = Session.start(ambush())
    game.act("move", {"unit": "Tank", "to": (40, 0)})
    game.act("status", {"unit": "Tank", "status": "closed"})
    game.act("casualty", {"unit": "Foe"})
    view = View(game.position, PUBLIC)
    assert [(each.name, each.status) for each in view.board.units] == [("Tank", set())]
    assert [each.name for each in view.casualties] == ["Foe"] and not len(view.sightings)
    said = [each.text for each in game.history.timeline(PUBLIC)]
    assert said == ["Ridge begins.", "Tank moves 50 in.", "Foe is a casualty."]


def test_a_waiting_model_in_a_photo_does_not_move_its_hidden_unit():
    fixes = [Fix("Tank", Pose(12, 40), 0.03), Fix("Gun", Pose(10, 50), 0.03)]
    pieces = position_from_fixes(ambush(), fixes).pieces
    assert (pieces["Tank"].pose.at, pieces["Gun"].pose.at) == ((12, 40), (50, 10))


def test_a_corrected_place_is_no_move_and_the_view_says_how_a_unit_was_found():
    game = Session.start(ambush())
    see(game, "Tank", 10, 40, found_by="look")
    assert last_position_json(game.history, None)["units"][0]["found_by"] == "look"
    see(game, "Tank", 10.4, 40, correction=True)
    tank = last_position_json(game.history, None)["units"][0]
    assert (tank["x"], tank["found_by"], tank["status"], tank["remarks"]) == (10.4, "tag", [], [])


def test_lengths_are_found_in_a_rule_systems_plain_words():
    line = LogLine.from_text("Tank 2 in reserve stops after 3 in of its 12.7 cm.", ["Tank 2"])
    assert [each.inches for each in line.lengths] == [3, 5]
    assert line.shown(False) == "Tank 2 in reserve stops after some distance of its some distance."


def test_the_manual_lists_every_section_of_the_state():
    manual = (Path(__file__).parents[2] / "docs" / "record.md").read_text(encoding="utf-8")
    assert [section for section in SECTIONS if f"`{section}`" not in manual] == []


@pytest.mark.parametrize(
    ("rules", "line"), [("line-of-sight", "Turn 2."), ("lightning-war", "Turn 1: Movement.")]
)
def test_a_turns_only_phase_is_not_named(rules, line):
    game = Session.start(replace(ambush(), rules=(rules,)))
    game.act("next-phase")
    assert game.history.timeline()[-1].text == game.history.timeline("Red")[-1].text == line
    assert View(game.position).clock_words == line.rstrip(".").replace(":", " ·")
