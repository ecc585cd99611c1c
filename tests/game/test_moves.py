"""Distance moved along a path, against an allowance, and what each side knows of it."""

from dataclasses import replace

import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.game.viewer import Viewer
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import view_json
from tabletop_ar.rules.contract import Rules
from tabletop_ar.rules.registry import catalogue
from tabletop_ar.table.weapons import Weapon
from tests.game.games import scenario, see, unit


def game(rules=("line-of-sight",), folder=None, **tank):
    units = (unit("Tank", "Red", (10, 40), tag=100, move=6, **tank), unit("Foe", "Blue", (60, 40), move=4))
    return Session.start(scenario(*units, rules=rules), folder, seed=1)


def drive(session, *places):
    for place in places:
        session.act("move", {"unit": "Tank", "to": place})


def tank(session, who=None):
    return next(each for each in view_json(View(session.position, who))["units"] if each["name"] == "Tank")


def flags(session, who=None):
    return [notice for notice in View(session.position, who).notices if "moved too far" in notice.text]


def test_a_move_is_measured_along_its_stops_until_the_next_turn(tmp_path):
    with game(folder=tmp_path / "game") as session:
        assert tank(session)["moved"] == 0
        drive(session, (13, 40), (13, 42))
        assert (tank(session)["moved"], View(session.position).movements["Tank"].left) == (5, 1)
        session.act("undo")
        assert tank(session)["moved"] == 3
        session.act("redo")
    with Session.resume(tmp_path / "game") as session:
        assert tank(session)["moved"] == 5
        session.act("next-phase")
        assert tank(session)["moved"] == 0


def test_there_and_back_counts_both_ways_even_after_a_correction():
    session = game()
    for x in (10, 12, 10):
        see(session, "Tank", x, 40)
    see(session, "Tank", 10, 40.01, correction=True)
    assert tank(session)["moved"] == pytest.approx(4, abs=0.01)


def test_nudges_turns_and_corrections_are_no_move():
    session = game()
    see(session, "Tank", 10.2, 40)
    see(session, "Tank", 10.9, 40, correction=True)
    for x, heading in ((11.05, 90), (10.9, 90), (10.9, 180)) * 3:
        see(session, "Tank", x, 40, heading)
    assert tank(session)["moved"] == 0


def test_a_reserve_is_not_charged_for_the_way_from_its_tray():
    session = game()
    drive(session, (-15, 40))
    session.act("next-phase")
    drive(session, (1, 40), (5, 40))
    assert tank(session)["moved"] == 4


@pytest.mark.parametrize("rules", [one.name for one in catalogue() if one.base])
def test_too_far_is_flagged_and_allowed_with_one_choice(rules):
    kind = Session.start(scenario(rules=(rules,))).position.rules.unit_types or ("unit",)
    session = Session.start(scenario(unit("Tank", "Red", (10, 40), kind[0], move=6), rules=(rules,)))
    drive(session, (16, 40))
    assert not flags(session)
    drive(session, (16, 41))
    (flag,) = flags(session)
    assert flag.text == "Tank has moved too far: 7 in of 6 in."
    assert session.act(flag.choices[0].action, flag.choices[0].arguments).accepted
    assert not flags(session)
    session.act("undo")
    assert tank(session)["too_far"]
    session.act("redo")
    drive(session, (16, 42))
    assert flags(session)


def test_the_cameras_error_is_not_held_against_a_move():
    session = game()
    see(session, "Tank", 10, 40)
    see(session, "Tank", 16.2, 40, error=0.1)
    assert not flags(session)
    see(session, "Tank", 16.4, 40, error=0.1)
    assert flags(session)


def test_places_that_were_only_tried_can_be_dropped():
    session = game()
    drive(session, (10, 46), (13, 44))
    straight = flags(session)[0].choices[1]
    session.act(straight.action, straight.arguments)
    assert (tank(session)["moved"], flags(session)) == (5, [])
    assert not session.act("allow-distance").accepted


def test_a_company_that_goes_too_far_is_one_warning():
    men = (unit(f"Man {n}", "Red", (10 + n, 35), move=6, detachment="A Company") for n in range(10))
    session = Session.start(scenario(*men))
    session.act("move", {"unit": "A Company", "to": (14.5, 43)})
    (flag,) = flags(session)
    assert flag.text.startswith("10 of A Company have moved too far")
    session.act(flag.choices[0].action, flag.choices[0].arguments)
    assert not flags(session)


def test_the_enemy_sees_an_open_move_but_no_allowance():
    session = game()
    drive(session, (13, 40), (13, 44))
    assert (tank(session, "Blue")["moved"], tank(session, "Blue")["move"]) == (7, None)
    assert (len(flags(session, "Red")), flags(session, "Blue")) == (1, [])
    blind = Viewer("Red", may_measure=False)
    assert (tank(session, blind)["moved"], flags(session, blind)) == (None, [])


@pytest.mark.parametrize("from_the_start", [True, False])
def test_a_hidden_route_stays_secret_once_the_unit_is_revealed(from_the_start):
    def seen_after(*route):
        session = game(hidden=from_the_start)
        session.act("hide", {"unit": "Tank"})
        drive(session, *route, (12, 35))
        session.act("reveal", {"unit": "Tank"})
        return view_json(View(session.position, "Blue")), tank(session)["moved"]

    (one, short), (other, long) = seen_after((11, 37)), seen_after((2, 5), (20, 5))
    assert one == other
    assert short < long


def test_a_rule_system_may_change_the_allowance_and_the_weapons():
    class Running(Rules):
        def move_allowance(self, situation, unit, allowance):
            return 2 * allowance

        def weapons_of(self, unit, weapons):
            return weapons or (Weapon.plain("Rifle", 24),)

    position = game().position
    rules, model = replace(position.rules, addons=(Running(),)), position.board.by_id["Tank"]
    assert rules.move_allowance(position.situation, model) == 12
    assert rules.weapons_of(model) == (Weapon.plain("Rifle", 24),)
