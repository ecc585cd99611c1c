"""Which weapons reach, which facing is struck, and what a side is told of them."""

from dataclasses import replace

import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.game.viewer import Viewer
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import view_json
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.mark_types import Label
from tabletop_ar.overlay.marks.compose import marks_for
from tabletop_ar.overlay.tape_words import strike_words
from tabletop_ar.table.facings import facing_struck
from tabletop_ar.table.pieces import Base
from tabletop_ar.table.weapons import Band, Weapon
from tests.game.games import scenario, unit

RIFLE = Weapon("Rifle", (Band("point blank", 6), Band("short", 12), Band("long", 24)))
ARMS = (RIFLE, Weapon.plain("Pistol", 6), Weapon.plain("Mortar", 30, minimum=12))


def duel(inches, rules=("line-of-sight",), **more):
    """Two 1 in bases with this gap between them."""
    hale = unit("Hale", "Red", (5, 40), "infantry", weapons=ARMS, **more)
    return Session.start(scenario(hale, unit("Foe", "Blue", (6 + inches, 40)), rules=rules), seed=1)


def shot(session, who=None):
    return next(s for s in view_json(View(session.position, who))["sightings"] if s["observer"] == "Hale")


def ring_labels(view):
    marks = marks_for(view, Focus(selected=("Hale",)))
    return [mark.text for mark in marks if isinstance(mark, Label) and "Rifle " in mark.text]


@pytest.mark.parametrize(
    ("inches", "reaching"),
    [
        (6, {"Rifle": "point blank", "Pistol": None}),
        (6.01, {"Rifle": "short"}),
        (12, {"Rifle": "short", "Mortar": None}),
        (24, {"Rifle": "long", "Mortar": None}),
        (30.01, {}),
    ],
)
def test_weapons_reach_from_edge_to_edge_with_limits_included(inches, reaching):
    assert shot(duel(inches))["weapons"] == [{"name": name, "band": band} for name, band in reaching.items()]


def test_a_band_that_the_cameras_error_could_change_is_a_close_call():
    view = View(duel(23.95, error=0.1).position)
    assert strike_words(view, view.sightings.get("Hale", "Foe")) == "Rifle long?, Mortar · side"
    assert "Rifle reaches: long, up to 24 in. Too close to call" in " ".join(
        shot(duel(23.95, error=0.1))["why"]
    )


@pytest.mark.parametrize(
    ("base", "shooter", "facing"),
    [
        (Base(), (0, 9), "front"),
        (Base(), (9, 9), "front"),
        (Base(), (9.1, 9), "side"),
        (Base(), (-9, -9), "side"),
        (Base(), (-8.9, -9), "rear"),
        (Base(2, 4, round=False), (4, 9), "front"),
        (Base(2, 4, round=False), (5, 9), "side"),
    ],
)
def test_the_diagonals_of_a_base_part_its_facings(base, shooter, facing):
    target = unit("Tank", "Blue", (0, 0, 90), base=base)
    assert facing_struck(unit("Gun", "Red", shooter), target) == facing
    turned = unit("Tank", "Blue", (0, 0, 180), base=base)
    assert facing_struck(unit("Gun", "Red", (-shooter[1], shooter[0])), turned) == facing


def test_only_a_vehicle_has_facings():
    assert [each["facing"] for each in view_json(View(duel(9).position))["sightings"]] == ["side", None]


def test_a_side_that_may_not_measure_is_not_told_what_reaches():
    session, blind = duel(9), Viewer("Red", may_measure=False)
    assert ring_labels(View(session.position, "Red"))
    assert shot(session, blind)["weapons"] is None
    assert "Rifle" not in str(shot(session, blind))
    assert not ring_labels(View(session.position, blind))


def test_the_enemy_learns_nothing_of_weapons():
    armed = duel(9).position.scenario
    bare = replace(armed, units=tuple(replace(each, weapons=()) for each in armed.units))
    one, other = (View(Session.start(each, seed=1).position, "Blue") for each in (armed, bare))
    assert view_json(one) == view_json(other)
    assert not ring_labels(one)


@pytest.mark.parametrize(("inches", "bands"), [(12, 0), (20, 1), (25, 2)])
def test_an_estimate_is_out_by_the_weapons_own_bands_past_short(inches, bands):
    position = duel(inches, ("line-of-sight", "rangefinding")).position
    tens = replace(position.situation, luck=lambda _key, _sides: 10)
    guess = position.rules.addons[0].estimate(tens, *position.board.units, inches)
    assert guess == pytest.approx(inches + bands)  # 10 m is an inch


def test_only_finding_the_range_settles_what_reaches():
    session = duel(23.95, ("line-of-sight", "rangefinding"))
    guess = shot(session, "Red")
    assert guess["estimated"]
    assert ({"name": "Rifle", "band": "long"} in guess["weapons"]) == (guess["range"] <= 24)
    assert not ring_labels(View(session.position, "Red"))
    found = session.act("range-find", {"observer": "Hale", "target": "Foe", "device": "laser"}, dice=[1])
    assert found.text.endswith("In range: Rifle (long) and Mortar.")
    assert shot(session, "Red")["weapons"] == shot(session)["weapons"]
