"""One response roll a battery a turn, lists of batteries, and adjusting fire with no aircraft."""

import pytest

from tests.rules.fault_files import FaultGame
from tests.rules.play import why

FAILS, RESPONDS = (1, 1, 1, 1, 1, 6, 6, 6), (6, 6, 6, 6, 6, 1, 1, 1)
LISTED = 'batteries = ["105s", "Corps guns"]'


def under_an_aircraft(more=""):
    game = FaultGame("artillery", more)
    game.act("air-assign", side="German")
    return game


def test_a_battery_that_does_not_respond_is_neither_fired_nor_adjusted_nor_rolled_for_again():
    game = under_an_aircraft()
    assert game.act("air-observe", *FAILS, battery="105s").success is False
    for outcome in (
        game.act("fire-for-effect", battery="105s", at=(20, 14)),
        game.act("fire-for-effect", battery="105S", side="German"),
        game.act("air-adjust", 3, battery="105s", aim=(20, 14)),
        game.act("air-observe", *RESPONDS, battery="105s"),
    ):
        assert not outcome.accepted and "did not respond" in outcome.text
    assert game.act("fire-for-effect", battery="Never rolled for").accepted
    assert "105s" not in game.known_to("Soviet")


def test_a_battery_that_responds_has_had_its_roll_and_may_fire():
    game = under_an_aircraft()
    assert game.act("air-observe", *RESPONDS, battery="105s").success
    assert not game.act("air-observe", *FAILS, battery="105s").accepted
    assert game.act("fire-for-effect", battery="105s", at=(20, 14)).accepted


def test_a_battery_that_has_fired_is_not_rolled_for_afterwards():
    game = under_an_aircraft()
    game.act("fire-for-effect", battery="105s")
    assert not game.act("air-observe", *FAILS, battery="105s").accepted


def test_the_next_turn_brings_a_new_roll():
    game = under_an_aircraft()
    game.act("air-observe", *FAILS, battery="105s")
    game.go_on_to("Orders").act("air-assign", side="German")
    assert game.act("air-observe", *RESPONDS, battery="105s").success
    assert not game.act("air-observe", *RESPONDS, battery="105s").accepted


@pytest.mark.parametrize("slip", ["105", "Mortar"])
@pytest.mark.parametrize("action", ["air-observe", "air-adjust", "fire-for-effect"])
def test_only_listed_batteries_act(action, slip):
    aim = {"aim": (20, 14)} if action == "air-adjust" else {}
    outcome = under_an_aircraft(LISTED).act(action, battery=slip, **aim)
    assert not outcome.accepted and f'no battery called "{slip}"' in outcome.text and "105s" in outcome.text


def test_a_listed_battery_needs_no_side_and_is_spelt_as_listed():
    game = FaultGame("artillery", LISTED)
    assert game.act("fire-for-effect", battery="corps GUNS").text == "Corps guns fires for effect."


def test_a_sides_only_battery_need_not_be_named():
    assert (
        under_an_aircraft('batteries = "105s"').act("air-observe", *RESPONDS).text.startswith("105s responds")
    )
    assert "105s or Corps guns" in under_an_aircraft(LISTED).act("air-observe").text


def test_forms_offer_a_side_its_own_batteries_alone():
    game = FaultGame("artillery", LISTED)

    def offered(side):
        view = game.view(side)
        action = next(each for each in view.rules.actions if each.name == "fire-for-effect")
        return view.rules.with_suggestions(action, view.situation).fields[0].choices

    assert offered(None) == offered("German") == ("105s", "Corps guns")
    assert offered("Soviet") == ()


def test_with_no_aircraft_a_staff_order_adjusts_fire_by_one_die():
    game = FaultGame("artillery")
    outcome = game.act("air-adjust", 4, battery="105s", aim=(20, 14))
    assert outcome.details == {"radius": 4} and "(5 left)" in why(outcome)
    assert not game.act("fire-for-effect", battery="105s", at=(24.1, 14)).accepted
    assert game.act("fire-for-effect", battery="105s", at=(24, 14)).accepted
    assert "no Staff Orders" in game.act("air-adjust", 4, battery="122s", aim=(1, 1), side="Soviet").text


def test_the_former_rulings_are_options():
    options = "[options.air-recon]\nresponse_binds = false\nadjust_without_aircraft = false"
    assert not FaultGame("artillery", options).act("air-adjust", 4, battery="105s", aim=(20, 14)).accepted
    game = under_an_aircraft(options)
    game.act("air-observe", *FAILS, battery="105s")
    assert game.act("fire-for-effect", battery="105s").accepted


def test_a_free_attempt_at_a_moving_blind_does_not_lapse_unasked():
    game = under_an_aircraft()
    game.act("move", unit="Blind B", to=(44, 30))
    assert "free attempt" in game.act("next-phase", ask=True).text
    game.press("Let it go")
    assert game.act("next-phase", ask=True).accepted
