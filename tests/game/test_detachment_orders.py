"""Detachments take orders as one, and the log, the cards and the announcements speak of them."""

import math
from dataclasses import replace

import pytest

from tabletop_ar.documents.report import write_report
from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import last_position_json
from tabletop_ar.problems import Problem
from tabletop_ar.table.detachments import Detachment
from tests.game.companies import game_of, six_companies, squad
from tests.game.games import RIDGE, advance_to, see

WAR = ("lightning-war",)


def last_line(session, side=None):
    return session.history.timeline(side)[-1].text


def places(session):
    return {unit.name: unit.pose.at for unit in session.position.board.units if unit.pose}


def facing_companies(**blue):
    troop = squad("Guards", "Blue", (50, 35), 6, stem="T-34", **blue)
    return game_of(squad("Panzers", "Red", (20, 35), stem="Panther"), troop, rules=WAR)


def test_six_companies_are_read_aloud_in_six_lines_with_the_models_under_them():
    session = Session.start(six_companies())
    advance_to(session, "Observation")
    view = View(session.position)
    assert len(view.read_aloud) == 6
    assert "Red spots Guards Company: ten T-34s." in view.read_aloud
    assert sum(len(lines) for _, lines in view.announcements) == 60
    assert last_position_json(session.history, None)["read_aloud"] == list(view.read_aloud)
    assert last_line(session).count("spots") == 6


def test_a_short_list_keeps_its_released_json_unless_detachments_are_declared():
    game = game_of(squad("A", "Red", (20, 35), 2), squad("B", "Blue", (50, 35), 2), rules=WAR)
    for declared, lines in (((), 4), ((Detachment("A", coherency=1),), 2)):
        session = Session.start(replace(game, detachments=declared))
        advance_to(session, "Observation")
        assert len(last_position_json(session.history, None)["read_aloud"]) == lines


def test_news_gives_the_kind_the_landmark_and_later_the_loss():
    wood = replace(RIDGE, name="Long Wood", kind="woods", outline=((52, 30), (60, 30), (60, 46), (52, 46)))
    session = Session.start(replace(facing_companies(), terrain=(RIDGE, replace(wood, id="wood"))))
    advance_to(session, "Observation")
    assert View(session.position, "Red").read_aloud == ("Red spots Guards: six T-34s, by Long Wood.",)
    assert "six T-34s, by Long Wood (seen by Panzers)." in last_line(session, "Red")
    advance_to(session, "Movement")
    session.act("move", {"unit": "Guards", "to": (40, 8)})
    advance_to(session, "Observation")
    assert View(session.position, "Red").read_aloud == ("Red loses sight of 6 of Guards.",)


def test_a_company_fires_on_another_in_one_entry_that_one_undo_takes_back():
    session = Session.start(facing_companies())
    advance_to(session, "Fire")
    assert session.act("fire", {"unit": "Panzers", "target": "guards"}).accepted
    assert last_line(session) == last_line(session, "Red") == "Panzers fire at Guards."
    assert last_line(session, "Blue") == "5 of Panzers fire at Guards."
    assert "Panther 2 fires at T-34 2." in session.history.entries[-1].why
    firing = lambda: sum("firing" in unit.status for unit in session.position.board.units)  # noqa: E731
    assert firing() == 5
    session.act("undo")
    assert firing() == 0
    assert not session.act("fire", {"unit": "Panzers", "target": "Panzers"}).accepted


def test_fire_from_hiding_names_neither_the_firers_nor_their_detachment():
    guns = squad("Battery", "Blue", (50, 35), kind="gun", stem="Pak", hidden=True)
    session = Session.start(game_of(squad("Panzers", "Red", (20, 35), stem="Panther"), guns, rules=WAR))
    advance_to(session, "Fire")
    assert session.act("fire", {"unit": "Battery", "target": "Panzers"}).accepted
    assert last_line(session, "Red") == "Panzers come under fire."
    with pytest.raises(Problem, match='Nothing is called "Battery"'):
        session.act("fire", {"unit": "Panzers", "target": "Battery"}, actor=Actor.player("Red"))


def test_an_order_reaches_every_part_of_a_nested_detachment_once():
    parts = [Detachment(name, "Company") for name in "AB"]
    game = game_of(squad("A", "Red", (5, 5)), squad("B", "Red", (9, 5)), declared=parts, rules=WAR)
    session = Session.start(game)
    session.act("reserve-movement", {"unit": "Company"})
    assert last_line(session) == "A will use Reserve Movement. B will use Reserve Movement."
    session.act("casualty", {"unit": "A 1, A 2, A 3"})
    assert last_line(session) == "3 of A are casualties."
    session.act("note", {"text": "B 1, B 2 and B 3 were brave"})
    assert last_line(session) == "B 1, B 2 and B 3 were brave"


def test_a_detachment_is_moved_and_turned_in_formation():
    session = Session.start(game_of(squad("A", "Red", (10, 10), 3, step=(2, 0))))
    session.act("move", {"unit": "A", "to": (15, 14)})
    assert places(session) == {"A 1": (13, 14), "A 2": (15, 14), "A 3": (17, 14)}
    assert last_line(session) == "A moves 5 in."
    session.act("move", {"unit": "A", "heading": 180})
    assert places(session) == {"A 1": (15, 12), "A 2": (15, 14), "A 3": (15, 16)}
    assert not session.act("move", {"unit": "A", "to": (500, 14)}).accepted
    session.act("pre-measuring", {"allowed": False})
    assert " in." not in " ".join(moment.text for moment in session.history.timeline("Red"))


def test_an_unplaced_detachment_is_set_out_in_ranks():
    models = [replace(model, pose=None, state="missing") for model in squad("A", "Red", (0, 0), 10)]
    session = Session.start(game_of(models, declared=[Detachment("A", coherency=0.5)]))
    session.act("move", {"unit": "A", "to": (20, 10)})
    at = list(places(session).values())
    assert [sum(each) / 10 for each in zip(*at, strict=True)] == pytest.approx([20, 10])
    assert min(math.dist(a, b) for a in at for b in at if a != b) >= 1
    assert not session.position.board.formations.stragglers


@pytest.mark.parametrize(("choice", "hidden", "known"), [(0, 0, 6), (1, 6, 0)])
def test_a_spotted_ambush_is_one_card_that_reveals_it_or_keeps_it_hidden(choice, hidden, known):
    session = Session.start(facing_companies(hidden=True))
    (card,) = View(session.position).notices
    assert card.text == "Guards: 6 models have been spotted. Put them on their outlines."
    assert session.act(card.choices[choice].action, card.choices[choice].arguments).accepted
    assert not View(session.position).notices
    assert sum(unit.hidden for unit in session.position.board.units) == hidden
    assert len(View(session.position, "Red").board.units) == 5 + known
    assert ("Guards" in str(session.history.timeline("Red"))) == bool(known)


def test_models_that_leave_together_are_asked_about_together():
    session = Session.start(game_of(squad("A", "Red", (10, 10))))
    session.act("move", {"unit": ["A 1", "A 2", "A 3"], "to": (-5, 10)})
    (card,) = View(session.position).notices
    assert card.text == "Each of 3 models of A has left the table. Is it a casualty?"
    session.act(card.choices[0].action, card.choices[0].arguments)
    assert list(places(session)) == ["A 4", "A 5"]


def test_only_close_calls_that_change_a_count_are_asked_and_one_answer_settles_them():
    game = game_of(squad("A", "Red", (10, 35), 2), squad("B", "Blue", (30, 35), 2))
    limit = {"line-of-sight": {"max_range": 19.04}}  # level pairs are 19 in apart, and the others 19.056
    session = Session.start(replace(game, options=limit))
    for name, at in places(session).items():
        see(session, name, *at, error=0.012)

    def asked():
        view = View(session.position)
        return len(list(view.sightings.close_calls())) // 2, len(view.formation_sightings[0].close_calls)

    assert asked() == (2, 0)
    session.act("casualty", {"unit": "B 2"})
    assert asked() == (1, 1)
    session.act("overrule", {"observer": "A", "target": "B", "spotted": True, "close_only": True})
    assert session.position.calls == {("A 2", "B 1"): True}
    session.act("overrule", {"observer": "A", "target": "B", "spotted": False})
    assert View(session.position).formation_sightings[0].observers == 0


@pytest.mark.parametrize(
    ("rules", "kind"),
    [("line-of-sight", "infantry"), ("song-of-drums-and-shakos", "figure"), ("lightning-war", "vehicle")],
)
def test_fire_is_spread_over_the_target_under_any_rules(rules, kind):
    lines = [
        squad(name, side, (x, 35), 3, kind=kind) for name, side, x in (("A", "Red", 20), ("B", "Blue", 26))
    ]
    session = Session.start(game_of(*lines, rules=(rules,)))
    if rules == "lightning-war":
        advance_to(session, "Fire")
    outcome = session.act("fire", {"unit": "A", "target": "B"})
    assert all(f"A {n} fires at B {n}" in outcome.text for n in (1, 2, 3))
    assert last_line(session).startswith("A fires at B")


def test_on_squares_those_who_may_fire_do_and_the_rest_are_told_why_not():
    guns = squad("A", "Red", (10.5, 34.5), 3, (0, 3), "artillery")
    foot = squad("B", "Blue", (19.5, 34.5), 3, (0, 3), "infantry")
    session = Session.start(replace(game_of(guns, foot, rules=("portable-wargame",)), grid=3.0))
    assert session.act("fire", {"unit": "A 1", "target": "B 1"}).accepted
    outcome = session.act("fire", {"unit": "A", "target": "B"})
    assert outcome.details["models"] == 2
    assert any("A 1 cannot fire" in step.text for step in outcome.steps)


def test_the_report_speaks_of_detachments_with_their_models_one_click_down(tmp_path):
    session = Session.start(replace(facing_companies(), detachments=(Detachment("Guards", "5th Brigade"),)))
    advance_to(session, "Observation")
    pages = {}
    for side in (None, "Red"):
        write_report(session.history, path := tmp_path / "report.html", side)
        pages[side] = path.read_text(encoding="utf-8")
        assert "<b>Panzers</b> spots Guards (six T-34s)" in pages[side]
        assert "<li>Red spots T-34 6, by Panther 5" in pages[side]
    assert "Guards, 5th Brigade" in pages[None] and "5th Brigade" not in pages["Red"]
