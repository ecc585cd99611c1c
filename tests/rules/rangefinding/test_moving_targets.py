"""A target that has moved this turn is moving under any base system, and ranges come in metres too."""

import pytest

from tests.rules.fault_files import FaultGame
from tests.rules.play import why

PAIR = {"observer": "Scout", "target": "Runner"}
BASES = {"line-of-sight": "infantry", "portable-wargame": "infantry", "song-of-drums-and-shakos": "figure"}


def after_the_run(more="", **replaced):
    game = FaultGame("runner", more, **replaced)
    game.act("move", unit="Runner", to=(15, 16))
    return game


@pytest.mark.parametrize("base", BASES)
def test_an_improvised_device_cannot_range_a_target_that_has_moved(base):
    game = after_the_run(**{"line-of-sight": base, "infantry": BASES[base]})
    outcome = game.act("range-find", 2, device="improvised", **PAIR)
    assert not outcome.accepted and "Runner has moved this turn" in outcome.text


def test_it_makes_a_stadia_one_level_harder_unless_a_speed_is_given():
    game = after_the_run()
    assert game.preview("range-find", device="stadia", **PAIR).details["needed"] == 12  # Routine: 8 × 1.5
    assert game.preview("range-find", device="stadia", speed=0, **PAIR).details["needed"] == 16


def test_it_is_still_again_next_turn_or_once_put_back():
    rested, put_back = after_the_run(), after_the_run()
    rested.act("next-phase")
    put_back.act("move", unit="Runner", to=(10.2, 16))
    assert all(game.act("range-find", 2, device="improvised", **PAIR).success for game in (rested, put_back))


def test_the_referees_word_that_it_is_not_moving_stands():
    game = after_the_run(**{"line-of-sight": "lightning-war"})
    game.act("status", unit="Runner", status="moving", on=False)
    assert game.act("range-find", 1, device="improvised", **PAIR).success


def test_the_former_ruling_is_an_option():
    game = after_the_run("[options.rangefinding]\nmoved_is_moving = false")
    assert game.act("range-find", 2, device="improvised", **PAIR).success


def test_ranges_are_also_given_in_metres():
    game = FaultGame("runner")  # 5 in between the bases, at 10 m to the inch
    outcome = game.act("range-find", 2, device="laser", **PAIR)
    assert "exactly 5 in (50 m)" in why(outcome) and outcome.details["metres"] == 50
    view = game.view("A")
    assert "5 in (50 m)" in view.remarks(game.units["Scout"])[0]
    assert [figure.label for figure in view.figures()] == ["Ranged: 5 in (50 m)"]
    assert view.rules.game_range(5) == "50 m"


def test_a_base_systems_own_metres_are_not_given_twice():
    assert FaultGame("runner", **{"line-of-sight": "lightning-war"}).view().rules.game_range(5) == "250 m"
