"""A unit beside the table takes no part in spotting, and one that was taken off may be a casualty."""

import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import view_json
from tabletop_ar.presenters.alerts import to_put_back
from tests.game.games import advance_to, scenario, see, unit

SYSTEMS = {
    "lightning-war": "vehicle",
    "line-of-sight": "vehicle",
    "portable-wargame": "infantry",
    "song-of-drums-and-shakos": "figure",
}


def facing(rules="lightning-war", foe_at=(5, 2)):
    kind = SYSTEMS[rules]
    units = (unit("Tank", "Red", (5, 6), kind, tag=100), unit("Foe", "Blue", foe_at, kind, tag=101))
    return Session.start(scenario(*units, rules=(rules,)))


def casualty_offers(game):
    notices = View(game.position).notices
    return [each for each in notices if any(choice.action == "casualty" for choice in each.choices)]


@pytest.mark.parametrize("rules", SYSTEMS)
def test_a_unit_put_beside_the_table_neither_spots_nor_is_spotted(rules):
    game = facing(rules)
    assert len(view_json(View(game.position))["sightings"]) == 2
    see(game, "Foe", 5, -2)
    shown = view_json(View(game.position))
    assert shown["sightings"] == []
    assert [(each["state"], each["off_table"], each["spotted"]) for each in shown["units"]] == [
        ("placed", False, False),
        ("seen", True, False),
    ]
    (offer,) = casualty_offers(game)
    game.act(offer.choices[0].action, offer.choices[0].arguments)
    assert [each.name for each in game.position.casualties] == ["Foe"]


@pytest.mark.parametrize(("y", "error", "off"), [(-0.2, 0.0, False), (-0.3, 0.1, False), (-0.4, 0.1, True)])
def test_a_base_may_overhang_the_edge(y, error, off):
    game = facing()
    see(game, "Foe", 5, y, error=error)
    assert (len(View(game.position).sightings) == 0) == off


def test_a_reserve_that_was_always_there_is_no_casualty_and_joins_in_when_it_comes_on():
    game = facing(foe_at=None)
    see(game, "Foe", 5, -2)
    see(game, "Foe", 9, -3)
    see(game, "Foe", 9, -3, state="held", stale=True)
    assert not casualty_offers(game) and not View(game.position).spotted
    assert not to_put_back(View(game.position)), "resuming does not wait for it"
    see(game, "Foe", 5, 2)
    assert View(game.position).spotted == {"Tank", "Foe"}


@pytest.mark.parametrize("answer", ["withdrawn", "put back"])
def test_the_offer_goes_once_it_is_answered(answer):
    game = facing()
    see(game, "Foe", 5, -2)
    (offer,) = casualty_offers(game)
    if answer == "withdrawn":
        game.act(offer.choices[1].action, offer.choices[1].arguments)
        see(game, "Foe", 8, -2)
    else:
        see(game, "Foe", 5, 2)
    assert not casualty_offers(game) and not game.position.casualties


def test_a_spotted_unit_is_no_target_once_it_is_off_the_table():
    game = facing()
    advance_to(game, "Fire")
    see(game, "Foe", 5, -2)
    assert "Foe" not in View(game.position).spotted | View(game.position, "Red").spotted
    assert not game.act("fire", {"unit": "Tank", "target": "Foe"}).accepted
    see(game, "Foe", 5, 2)
    assert game.act("fire", {"unit": "Tank", "target": "Foe"}).accepted
