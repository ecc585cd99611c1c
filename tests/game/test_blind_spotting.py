"""A Blind is spotted when one of its units would be, and they observe from it."""

from dataclasses import replace

import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import view_json
from tabletop_ar.overlay.focus import Focus
from tabletop_ar.overlay.marks.compose import marks_for
from tabletop_ar.overlay.palette import LIGHT
from tests.game.games import advance_to, names, scenario, sighting, unit
from tests.game.test_off_table import SYSTEMS


def facing(holds, y=11, rules="lightning-war", kind="vehicle"):
    held = [unit("T-34", "Blue", None, holds, hidden=True)] if holds else []
    blind = unit("Blind", "Blue", (20, y), "blind", holds=tuple(each.id for each in held))
    return scenario(unit("Panzer", "Red", (20, 10), kind), blind, *held, rules=(rules,))


def test_a_blind_in_contact_is_spotted_and_its_unit_spots():
    game = Session.start(facing("vehicle"))
    advance_to(game, "Observation")
    assert (game.position.spotted_by("Red"), game.position.spotted_by("Blue")) == ({"Blind"}, {"Panzer"})
    assert View(game.position, "Blue").sightings.get("T-34", "Panzer").spotted
    assert "T-34" not in repr((view_json(View(game.position, "Red")), game.history.timeline("Red")))
    (notice,) = View(game.position).notices
    game.act(notice.choices[0].action, notice.choices[0].arguments)
    advance_to(game, "Fire")
    assert names(game, "Red") == {"Panzer", "T-34"}
    assert game.act("fire", {"unit": "Panzer", "target": "T-34"}).accepted


@pytest.mark.parametrize(("holds", "spotted"), [("gun", False), ("vehicle", True), (None, True)])
def test_at_thirty_inches_it_depends_on_what_it_holds_and_an_empty_one_is_a_vehicle(holds, spotted):
    game = Session.start(facing(holds, y=41))
    assert (
        ("Blind" in View(game.position).spotted) == ("Blind" in View(game.position, "Red").spotted) == spotted
    )
    assert ("Panzer" in View(game.position).spotted) == bool(holds), "an empty Blind observes nothing"


def test_the_enemy_cannot_tell_a_dummy_from_a_vehicle():
    real, dummy = (View(Session.start(facing(holds, y=41)).position, "Red") for holds in ("vehicle", None))
    assert view_json(real) == view_json(dummy) and real.spotted == {"Blind"}


@pytest.mark.parametrize("held", [True, False])
@pytest.mark.parametrize(("rules", "kind"), SYSTEMS.items())
def test_under_every_system_it_is_judged_explained_and_drawn(rules, kind, held):
    view = View(Session.start(facing(kind if held else None, 14, rules, kind)).position)
    assert "Blind" in view.spotted
    assert all("(house ruling)" in each["why"][-1] for each in view_json(view)["sightings"])
    plain, chosen = (marks_for(view, Focus(selected=keys), LIGHT) for keys in ((), ("Blind",)))
    assert len(chosen) > len(plain)


def test_the_referee_can_overrule_the_blind_itself():
    game = Session.start(facing("vehicle", y=41))
    assert game.act("overrule", {"observer": "Panzer", "target": "Blind", "spotted": False}).accepted
    assert not game.position.spotted_by("Red") and sighting(game, "T-34", "Panzer").spotted


def test_the_ruling_is_an_option():
    game = Session.start(replace(facing("vehicle"), options={"lightning-war": {"blinds_spotted": False}}))
    assert not View(game.position).spotted


def test_a_game_recorded_before_the_ruling_goes_on_without_it():
    position = Session.start(facing("vehicle")).position
    stored = position.facts["game"]["scenario"]
    options = dict(stored["options"]["lightning-war"])
    assert options.pop("blinds_spotted")
    older = position.after({"game": {"scenario": stored | {"options": {"lightning-war": options}}}})
    assert len(View(position).sightings) == 2 and len(View(older).sightings) == 0
