"""Spotting with dice, by a stored file: 7+ on 2d6, +2 within 9 in, −2 past 18 in, no roll within 3."""

from fractions import Fraction
from pathlib import Path

import pytest

from tests.rules.play import area, unit
from tests.rules.tables.own_games import RED, OwnGame, blue, red

RULES = (Path(__file__).parents[2] / "fixtures" / "rules-1-dice.toml").read_text("utf-8")
SCOUT = red(kind="company")


def spotting(*pieces):
    game = OwnGame(RULES, SCOUT, *pieces)
    game.act("next-phase")
    return game


def blind(x, holding="company"):
    held = [unit("Held", "Blue", holding, hidden=True)] if holding else []
    return (blue(x, kind="blind", holds=tuple(each.id for each in held)), *held)


@pytest.mark.parametrize(("x", "ways"), [(20, 30), (20.1, 21), (29.1, 10), (47.1, None)])
def test_the_chance_follows_the_bands(x, ways):
    assert spotting(*blind(x)).preview("spot", unit="A", target="B").chance == (ways and Fraction(ways, 36))


def test_a_blind_is_deployed_by_a_roll_that_reaches_the_number_and_not_by_one_less():
    game = spotting(*blind(25), area("woods", 24, 9, 27, 11))
    assert game.preview("spot", unit="A", target="B").text == "Spotting B needs 9+ on 2d6: soft cover −2."
    assert not game.act("spot", 4, 4, unit="A", target="B").success and "Held" not in game.known_to("Red")
    assert "has made its 1 attempt" in game.act("spot", unit="A", target="B").text
    for _ in range(3):
        game.act("next-phase")
    assert game.act("spot", 4, 5, unit="A", target="B").text == "A spots B. B deploys: Held."
    assert "B" not in game.units and "Held" in game.view("Red").spotted


def test_a_failed_attempt_tells_nothing_of_what_a_blind_holds():
    heard = []
    for holding in ("company", "riders", None):
        game = spotting(*blind(25, holding))
        asked = game.session.preview("spot", {"unit": "A", "target": "B"}, RED)
        game.act("spot", 1, 2, unit="A", target="B")
        heard.append((asked, game.known_to("Red")))
    assert heard[0] == heard[1] == heard[2]


def test_a_player_is_told_what_the_blind_really_held():
    game = spotting(*blind(15))
    answer = game.session.act("spot", {"unit": "A", "target": "B"}, (6, 6), actor=RED)
    assert answer.text == "A spots B. B deploys: Held."


def test_an_attempt_needs_sight_and_the_right_phase():
    assert (
        "out of the sight"
        in spotting(*blind(25), area("building", 15, 5, 17, 15)).act("spot", unit="A", target="B").text
    )
    early = OwnGame(RULES, SCOUT, *blind(25))
    assert "in the Spot Phase" in early.act("spot", unit="A", target="B").text


@pytest.mark.parametrize(("x", "status", "seen"), [(14, "", True), (14.1, "", False), (25, "firing", True)])
def test_a_hidden_unit_that_is_near_or_has_fired_needs_no_roll(x, status, seen):
    game = spotting(blue(x, kind="company", hidden=True, status=frozenset(status.split())))
    assert ("B" in game.view("Red").spotted) == seen


def test_looking_around_finds_those_whose_number_it_reaches():
    game = spotting(blue(18, kind="company", hidden=True), blue(35, 12, "company", "Far", hidden=True))
    game.act("look-around", 3, 3, unit="A")
    assert game.view("Red").spotted == {"B"} and "Far" not in game.known_to("Red")
    for _ in range(3):
        game.act("next-phase")
    assert game.view("Red").spotted == {"B"}


def test_looking_around_in_vain_is_the_same_whether_or_not_anything_is_there():
    heard = []
    for x, y in ((25, 10), (70, 45)):
        game = spotting(blue(x, y, "company", hidden=True))
        heard.append(
            (game.session.act("look-around", {"unit": "A"}, (1, 2), actor=RED), game.known_to("Red"))
        )
    assert heard[0] == heard[1]
