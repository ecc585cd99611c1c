"""Counters, own statuses, fire and its results, reserves, victory points and the end of a game."""

from dataclasses import replace

import pytest

from tabletop_ar.cli import report
from tabletop_ar.documents.report import write_report
from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.game.viewer import PUBLIC
from tabletop_ar.game.views.fire_words import detachments_of, exchanges
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import last_position_json
from tabletop_ar.overlay.badges import counter_badges
from tabletop_ar.presenters.alerts import alerts
from tabletop_ar.problems import Problem
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.scenario.rosters.own_columns import own_columns
from tabletop_ar.table.board import Side
from tabletop_ar.table.markings import Objective
from tests.game.companies import game_of, squad
from tests.game.games import advance_to, ambush, names, scenario, see, unit

PLAIN = ("line-of-sight",)


def duel(*more, rules=PLAIN, kind="vehicle", **keys):
    units = (
        unit("Tank", "Red", (22.5, 37.5), kind, tag=100),
        unit("Foe", "Blue", (25.5, 37.5), kind, tag=101),
    )
    return Session.start(replace(scenario(*units, *more, rules=rules), **keys))


def view(session, who=None):
    return View(session.position, who)


def heard(session, who):
    return session.history.timeline(who)[-1].text


def counters(session, who=None):
    return {each["name"]: each["counters"] for each in last_position_json(session.history, who)["units"]}


def test_counters_add_up_stop_at_nought_and_are_undone():
    session = duel()
    session.act("counter", {"unit": "Tank", "counter": "Pins", "by": 2})
    session.act("counter", {"unit": "Tank", "counter": "pins"})
    assert counters(session)["Tank"] == {"Pins": 3}
    session.act("counter", {"unit": "Tank", "counter": "pins", "by": -5})
    assert counters(session)["Tank"] == {"Pins": 0}
    session.act("undo")
    assert counters(session)["Tank"] == {"Pins": 3}


def test_an_enemy_learns_counters_only_once_it_has_spotted_the_unit():
    session = duel(unit("Far", "Blue", (50, 5), counters={"ammo": 4}))
    session.act("counter", {"unit": "Foe", "counter": "pins"})
    session.act("counter", {"unit": "Far", "counter": "pins"})
    assert counters(session, "Red") == {"Tank": {}, "Foe": {"pins": 1}, "Far": {}}
    assert heard(session, "Red") == "Foe: pins 1."


def test_a_status_of_the_referees_own_works_like_any_other_and_is_saved(tmp_path):
    session = duel()
    session.act("add-status", {"status": "Out of ammo", "unit": "Tank"})
    session.act("status", {"unit": "Foe", "status": "out of ammo"})
    assert not session.act("add-status", {"status": "out-of-ammo"}).accepted
    save_scenario(session.position.scenario, tmp_path / "game.toml")
    assert [each.status for each in read_scenario(tmp_path / "game.toml").units] == [{"out-of-ammo"}] * 2
    session.act("undo")
    session.act("undo")
    assert session.position.rules.statuses == ()


@pytest.mark.parametrize(
    ("rules", "kind", "phase"),
    [
        ("line-of-sight", "vehicle", None),
        ("song-of-drums-and-shakos", "infantry", None),
        ("lightning-war", "vehicle", "Fire"),
        ("portable-wargame", "artillery", None),
    ],
)
def test_fire_and_its_result_under_every_system(rules, kind, phase):
    session = duel(rules=(rules,), kind=kind)
    if phase:
        advance_to(session, phase)
    assert session.act("fire", {"unit": "Tank", "target": "Foe"}).accepted
    assert session.act("fire-result", {"hits": 2, "counters": "pins 1"}).accepted
    assert counters(session)["Foe"] == {"pins": 1}
    session.act("fire-result", {"destroyed": True})
    for who in (None, "Red", "Blue", PUBLIC):
        assert last_position_json(session.history, who)["shots"] == [
            {"turn": 1, "firer": "Tank", "target": "Foe", "hits": 2, "destroyed": ["Foe"]}
        ]
    for _ in range(3):
        session.act("undo")
    assert view(session).shots == ()


def test_plain_fire_is_refused_at_friends_at_the_unspotted_and_without_sight():
    session = duel(
        unit("Pal", "Red", (20, 20)), unit("Far", "Blue", (50, 5)), unit("Gun", "Blue", (50, 9), hidden=True)
    )
    for target, why in (("Pal", "not an enemy"), ("Gun", "has not spotted"), ("Far", "has no shot")):
        assert why in session.act("fire", {"unit": "Tank", "target": target}).text
    assert not session.act("fire-result", {"hits": 1}).accepted
    assert session.act("fire", {"unit": "Tank", "target": "Far", "indirect": True}).accepted


def test_fire_from_hiding_tells_the_target_neither_who_nor_how_many():
    guns = (unit(f"Gun {n}", "Blue", (50, 2 * n), hidden=True, detachment="Battery") for n in (1, 2, 3))
    session = duel(*guns)
    session.act("fire", {"unit": "Battery", "target": "Tank", "indirect": True})
    assert len(view(session).shots) == 3
    assert [(shot.firer, shot.target.name) for shot in view(session, "Red").shots] == [(None, "Tank")]
    assert heard(session, "Red") == "Tank comes under fire."


def test_a_detachments_fire_pins_the_whole_of_its_target_and_is_told_as_one():
    session = Session.start(
        game_of(squad("Rifles", "Red", (10, 10), 3), squad("Guards", "Blue", (20, 10), 5))
    )
    session.act("fire", {"unit": "Rifles", "target": "Guards"})
    session.act("fire-result", {"hits": 3, "counters": "pins 1", "casualties": "Guards 5"})
    now = view(session)
    assert counter_badges(now.board.formations.called("Guards")[0].units) == ["pins 1 each"]
    assert [each.text for each in exchanges(now.shots, detachments_of(now.board.units))] == [
        "Rifles fires at Guards: 3 hits, Guards 5 destroyed"
    ]


def test_the_report_opens_with_the_result_and_tells_who_destroyed_whom(tmp_path):
    session = duel(unit("Gun", "Blue", (50, 5), hidden=True), sides=(Side("Red"), Side("Blue", player="Bea")))
    session.act("fire", {"unit": "Gun", "target": "Tank", "indirect": True})
    session.act("fire-result", {"destroyed": True})
    session.act("end-game", {"winner": "Blue", "summary": "One shot"})
    for side, firer in ((None, "Gun"), ("Red", "An unseen enemy")):
        write_report(session.history, tmp_path / "report.html", side)
        page = (tmp_path / "report.html").read_text("utf-8").partition("<main>")[2]
        parts = ("Blue (Bea) wins", "One shot", f"{firer} destroys Tank.", "Who fired at whom", "<h2>Forces")
        places = [page.index(part) for part in parts]
        assert places == sorted(places)


def test_the_briefing_command_needs_a_side_and_holds_no_enemy_secret(tmp_path):
    sides = (Side("Red", briefing="Attack."), Side("Blue", briefing="Lie low."))
    Session.start(replace(ambush(), sides=sides), tmp_path / "game").close()
    with pytest.raises(Problem, match="Choose from: Red, Blue"):
        report.command(tmp_path / "game", tmp_path / "red.html", briefing=True)
    report.command(tmp_path / "game", tmp_path / "red.html", "Red", briefing=True)
    page = (tmp_path / "red.html").read_text("utf-8")
    assert "Attack." in page and "Foe" in page
    assert "Lie low." not in page and "Gun" not in page


def test_a_casualty_is_put_down_to_the_fire_before_it_until_it_is_restored():
    session = duel()
    session.act("fire", {"unit": "Tank", "target": "Foe"})
    session.act("casualty", {"unit": "Foe"})
    assert [each.name for each in view(session).shots[0].destroyed] == ["Foe"]
    session.act("restore", {"unit": "Foe"})
    assert view(session).shots[0].destroyed == ()
    session.act("next-phase")
    session.act("casualty", {"unit": "Foe"})
    assert view(session).shots[0].destroyed == ()


@pytest.mark.parametrize("lifted_first", [True, False])
def test_the_marker_stays_where_the_unit_fell_when_its_model_is_carried_off(lifted_first):
    session = Session.start(ambush())
    if lifted_first:
        see(session, "Foe", 80, 40)
    session.act("casualty", {"unit": "Foe,Gun"})
    see(session, "Foe", 85, 3)
    assert {each.name: each.pose.at for each in view(session).fallen} == {"Foe": (60, 40), "Gun": (50, 10)}
    assert {each.name: each.pose.at for each in view(session, "Red").fallen} == {"Foe": (60, 40)}


def test_reserves_wait_quietly_until_their_turn():
    session = duel(unit("Late", "Blue", (30, 40), arrives=3, tag=104), unit("Boxed", "Blue", arrives=3))
    see(session, "Late", 31, 41)
    session.act("next-phase")
    assert names(session, "Red") == {"Tank", "Foe"}
    assert "Late" not in str(last_position_json(session.history, "Red")) + str(
        session.history.timeline("Red")
    )
    assert [each.name for each in view(session, "Blue").reserves] == ["Late", "Boxed"]
    assert alerts(view(session), None) == []
    assert "in reserve until turn 3" in session.act("fire", {"unit": "Late", "target": "Tank"}).text
    session.act("next-phase")
    assert names(session, "Red") == {"Tank", "Foe", "Late"}
    assert "Boxed arrives." in heard(session, "Blue")
    assert "Boxed" not in heard(session, "Red")
    assert "Boxed" in alerts(view(session), None)[0].text
    assert session.position.situation.turn_start["Late"].at == (31, 41)


def test_reserves_can_be_brought_on_early():
    session = duel(unit("Late", "Blue", (30, 40), arrives=3, detachment="Rearguard"))
    assert not session.act("arrive", {"unit": "Foe"}).accepted
    assert session.act("arrive", {"unit": "rearguard"}).accepted
    assert "Late" in names(session, "Red")


def test_objectives_score_each_turn_or_at_the_end_and_the_turn_limit_ends_the_game(tmp_path):
    objectives = (
        Objective("Bridge", (22, 37), 1, points=1, each_turn=True),
        Objective("Farm", (26, 37), 1, points=5),
    )
    session = duel(objectives=objectives, turns=2, sides=(Side("Red"), Side("Blue", player="Bea")))
    session.record_in(tmp_path / "game")
    session.act("points", {"side": "Red", "points": 2, "reason": "first blood"})
    session.act("next-phase")
    assert view(session, PUBLIC).score.points == {"Red": 3, "Blue": 0}
    assert view(session, PUBLIC).clock_words == "Turn 2 of 2"
    assert session.act("next-phase").text.endswith("The game ends. Blue (Bea) wins. Red 4, Blue 5.")
    assert not session.act("next-phase").accepted
    assert not session.act("move", {"unit": "Tank", "to": (1, 1)}, actor=Actor.player("Red", "")).accepted
    see(session, "Tank", 5, 5)
    assert session.position.pieces["Tank"].pose.at == (22.5, 37.5)
    assert last_position_json(History.open(tmp_path / "game"), "Red")["result"]["winners"] == ["Blue"]
    session.act("play-on")
    assert (view(session).score.points, view(session).turn_words) == ({"Red": 3, "Blue": 0}, "Turn 2 of 3")
    session.close()


def test_a_hidden_unit_scores_only_at_the_end_since_its_points_would_give_it_away():
    wood = Objective("Wood", (50, 10), 2, points=1, each_turn=True)
    session = duel(unit("Gun", "Blue", (50, 10), hidden=True), objectives=(wood,))
    session.act("next-phase")
    assert view(session).score.points["Blue"] == 0
    session.act("end-game")
    assert view(session).score.points["Blue"] == 1


@pytest.mark.parametrize(
    ("arguments", "headline"),
    [({}, "Red and Green win"), ({"winner": "Blue"}, "Blue wins"), ({"draw": True}, "A draw")],
)
def test_allies_add_their_points_and_the_referee_has_the_last_word(arguments, headline):
    session = duel(sides=(Side("Red", allies=("Green",)), Side("Blue"), Side("Green")))
    for side, points in (("Red", 2), ("Green", 2), ("Blue", 3)):
        session.act("points", {"side": side, "points": points})
    session.act("end-game", arguments)
    assert view(session).score.headline == headline
    session.act("undo")
    assert view(session).score.result is None


def test_a_renamed_side_keeps_its_points_and_its_win():
    session = duel()
    session.act("points", {"side": "Red", "points": 2})
    session.act("end-game")
    game = session.position.scenario
    units = (replace(game.units[0], side="Soviet"), game.units[1])
    session.edit(replace(game, sides=(Side("Soviet"), Side("Blue")), units=units), "Renamed.")
    assert view(session).score.result_lines == ["Soviet wins.", "Soviet 2, Blue 0."]


def test_the_only_phase_of_a_turn_is_not_named_in_the_short_answer():
    answer = duel().act("next-phase")
    assert (answer.text, answer.summary) == ("Turn 2: Play.", "Turn 2.")


SCENARIO = '''
rules = "line-of-sight"
turns = 6
statuses = ["pinned down"]
briefing = """Dawn.

Fog."""
rosters = ["red.csv"]
[[side]]
name = "Red"
player = "Ann"
briefing = "Take the bridge."
'''
ROSTER = """Name,Side,Qty,Move,Armour,Arrives,Status,Company,Pts
Tank,Red,2,fast,5/3,turn 3,pinned down,A,12.5
"""


def test_the_keys_are_read_and_saved_and_a_rosters_own_columns_are_told_from_the_rest(tmp_path):
    (tmp_path / "red.csv").write_text(ROSTER)
    (tmp_path / "game.toml").write_text(SCENARIO)
    game = read_scenario(tmp_path / "game.toml")
    assert (game.turns, game.statuses, game.briefing) == (6, ("pinned-down",), "Dawn.\n\nFog.")
    assert game.sides == (Side("Red", player="Ann", briefing="Take the bridge."),)
    assert (game.units[0].arrives, game.units[0].status) == (3, {"pinned-down"})
    assert own_columns(game.units[0]) == [("Move", "fast"), ("Armour", "5/3"), ("Pts", "12.5")]
    save_scenario(game, tmp_path / "copy.toml")
    copy = read_scenario(tmp_path / "copy.toml")
    assert replace(copy, name=game.name, options=game.options) == game


def test_a_turn_limit_of_nought_is_refused_with_its_line(tmp_path):
    (tmp_path / "game.toml").write_text('rules = "line-of-sight"\nturns = 0\n')
    with pytest.raises(Problem, match=r"line 2.*0 is not a turn"):
        read_scenario(tmp_path / "game.toml")
