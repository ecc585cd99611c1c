from dataclasses import replace

import pytest

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.rules.lightning_war import LightningWar
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.figures import Area, Ring
from tests.rules.skirmish import block, enemy, situation_of, unit

COMPANY = {"detachment": "1st Company"}


def start(*units, terrain=(), rules="lightning-war", rules_text="", **options):
    scenario = Scenario(
        rules=(rules,),
        rules_text=rules_text,
        sides=(Side("Red"), Side("Blue")),
        units=units,
        terrain=tuple(terrain),
        options={"lightning-war": options},
    )
    return Session.start(scenario)


def advance(game, phase):
    game.act("next-phase")
    while game.position.phase != phase:
        game.act("next-phase")


def now(game, name="A"):
    return game.position.board.by_id[name]


def sees(game, side=None):
    return View(game.position, side).sightings.get("A", "B").spotted


def warnings(*units, **options):
    system = LightningWar(options)
    return [notice.text for notice in system.notices(situation_of(system, units))]


def test_observation_is_the_fourth_of_six_phases():
    assert LightningWar().phases == (
        "Orders",
        "Movement",
        "Reserve Movement",
        "Observation",
        "Command",
        "Fire",
    )
    assert LightningWar().observation_phase == "Observation"
    assert LightningWar({"spotting_lasts": "while-seen"}).observation_phase is None


def test_friendly_and_enemy_units_do_not_block_line_of_sight():
    assert sees(start(unit(5, 5), unit(8, 5, name="Friend"), enemy(12, 5, name="Screen"), enemy(20, 5)))


def test_a_unit_is_moving_once_over_a_quarter_inch_from_where_it_began_the_turn():
    game = start(unit(5, 5), enemy(20, 5))
    for to, moving in (("5.25,5", False), ("5.4,5", True), ("9,8", True), ("5,5", False), ("8,9", True)):
        game.act("move", {"unit": "A", "to": to})
        assert ("moving" in now(game).status) == moving
    assert game.position.rules.base.remarks(game.position.situation, now(game)) == ["moved 5 in this turn"]
    advance(game, "Fire")
    assert "moving" in now(game).status
    advance(game, "Orders")
    assert not now(game).status


def test_a_nudge_keeps_a_status_that_the_scenario_gave():
    game = start(unit(5, 5, status="moving"), enemy(20, 5))
    game.act("move", {"unit": "A", "to": "5.2,5"})
    assert "moving" in now(game).status


def test_the_referee_can_overrule_moving():
    game = start(unit(5, 5), enemy(20, 5))
    game.act("move", {"unit": "A", "to": "7,5"})
    game.act("status", {"unit": "A", "status": "moving"})
    game.act("move", {"unit": "A", "to": "9,5"})
    assert "moving" not in now(game).status


def test_deploying_is_not_moving():
    game = start(unit(5, 5), enemy(20, 5))
    game.act("move", {"unit": "A", "to": "9,5"})
    game.act("start-here")
    assert "moving" not in now(game).status


def test_a_unit_spotted_in_the_observation_phase_may_be_targeted_in_that_turns_fire_phase():
    game = start(unit(5, 5), enemy(12, 5, kind="infantry"))
    shot = {"unit": "A", "target": "B"}
    advance(game, "Command")
    assert "Fire Phase" in game.act("fire", shot).text
    game.act("move", {"unit": "B", "to": "60,5"})
    advance(game, "Fire")
    assert game.act("fire", shot).accepted
    advance(game, "Fire")
    refused = game.act("fire", shot)
    assert not refused.accepted
    assert "has not spotted B" in refused.text


def test_firing_carries_to_the_next_observation_phase_and_then_clears():
    game = start(unit(5, 5), enemy(25, 5, kind="gun"))
    advance(game, "Fire")
    assert game.act("fire", {"unit": "B", "target": "A"}).accepted
    advance(game, "Observation")
    assert game.position.spotted_by("Red") == {"B"}
    advance(game, "Command")
    assert not now(game, "B").status
    advance(game, "Observation")
    assert not game.position.spotted_by("Red")


def test_a_hidden_firer_is_not_named_to_its_target():
    game = start(unit(5, 5), enemy(25, 5, kind="gun", name="Ambusher", hidden=True))
    advance(game, "Fire")
    told = game.preview("fire", {"unit": "Ambusher", "target": "A"}).told
    assert told == {"Red": "A comes under fire.", "Blue": "Ambusher fires at A."}


def test_a_unit_cannot_fire_at_a_friend():
    game = start(unit(5, 5), unit(7, 5, name="Friend"), enemy(25, 5))
    advance(game, "Fire")
    assert "not an enemy" in game.act("fire", {"unit": "A", "target": "Friend"}).text


def test_a_stationary_detachment_may_choose_a_location_search_for_the_turn():
    gun = enemy(24, 5, kind="gun", status="camouflaged")
    game = start(unit(5, 5, **COMPANY), unit(5, 8, name="Second", **COMPANY), unit(5, 11, name="Other"), gun)
    assert game.act("location-search", {"unit": "A", "at": "24,5"}).accepted
    assert [each.search for each in game.position.board.units] == [(24, 5), (24, 5), None, None]
    assert sees(game)
    advance(game, "Orders")
    assert (now(game).search, sees(game)) == (None, False)


@pytest.mark.parametrize(
    ("status", "at", "reason"),
    [("moving", "8,5", "not stationary"), ("", "24,5", "hidden by Barn"), ("", "99,5", "off the table")],
)
def test_a_search_that_cannot_be_made_says_why(status, at, reason):
    game = start(
        unit(5, 5, status=status), enemy(40, 40), terrain=[block("building", 10, 12, 0, 9, name="Barn")]
    )
    outcome = game.act("location-search", {"unit": "A", "at": at})
    assert (outcome.accepted, now(game).search) == (False, None)
    assert reason in outcome.text


def test_a_member_that_cannot_see_the_point_is_left_out_and_a_spoilt_search_is_warned_of():
    barn = block("building", 10, 12, 6, 9, name="Barn")
    game = start(unit(5, 5, **COMPANY), unit(5, 8, name="Second", **COMPANY), enemy(40, 40), terrain=[barn])
    outcome = game.act("location-search", {"unit": "A", "at": "24,5"})
    assert (now(game).search, now(game, "Second").search) == ((24, 5), None)
    assert "Second cannot make a Location Search there: the point is hidden by Barn." in map(
        str, outcome.steps
    )
    game.act("move", {"unit": "A", "to": "7,5"})
    (notice,) = game.position.rules.base.notices(game.position.situation)
    assert "not stationary" in notice.text
    game.act(notice.choices[0].action, notice.choices[0].arguments)
    assert now(game).search is None


def test_an_order_after_the_observation_phase_is_too_late():
    game = start(unit(5, 5), enemy(40, 40))
    advance(game, "Command")
    assert not game.act("location-search", {"unit": "A", "at": "9,9"}).accepted


def test_a_unit_doing_specific_targeting_must_use_location_search_to_its_target_point():
    game = start(unit(5, 5), enemy(5, 20))
    game.act("specific-targeting", {"unit": "A", "at": "24,5"})
    assert (now(game).search, now(game).status, sees(game)) == ((24, 5), {"targeting"}, False)
    game.act("cancel-orders", {"unit": "A"})
    assert (now(game).search, now(game).status, sees(game)) == (None, set(), True)
    assert "needs a point" in warnings(unit(5, 5, status="targeting"))[0]


def test_a_detachment_that_uses_reserve_movement_cannot_fire_that_turn():
    game = start(unit(5, 5, **COMPANY), unit(5, 8, name="Second", **COMPANY), enemy(25, 5))
    game.act("reserve-movement", {"unit": "A"})
    advance(game, "Fire")
    assert "Reserve Movement" in game.act("fire", {"unit": "Second", "target": "B"}).text
    advance(game, "Fire")
    assert game.act("fire", {"unit": "Second", "target": "B"}).accepted


def test_all_units_in_a_company_must_spot_in_the_same_direction_unless_detached():
    first, second = (
        unit(5, 5, status="closed", **COMPANY),
        unit(5, 8, status="closed", name="Second", **COMPANY),
    )
    turned = replace(second, turret=90)
    assert "1st Company must spot in one direction" in warnings(first, turned)[0]
    assert warnings(replace(first, search=(20, 5)), replace(second, search=(20, 12)))
    assert not warnings(first, replace(second, turret=355))
    assert not warnings(first, replace(turned, detachment="Rearguard"))
    assert not warnings(first, replace(turned, status=frozenset()))
    assert not warnings(first, turned, direction_warning=False)


@pytest.mark.parametrize(
    ("x", "face", "seen"),
    [(16.5, 4, True), (16.5, 3, False), (15.5, 3, False), (17, 6, True), (17.1, 6, False), (14.9, 1, True)],
)
def test_the_referee_may_add_a_random_element_near_the_limit(x, face, seen):
    game = start(unit(5, 5), enemy(x, 5, kind="infantry", hidden=True), roll_near_limit=True)
    advance(game, "Reserve Movement")
    game.act("next-phase", dice=[face] if 15 <= x <= 17 else [])
    assert sees(game) == seen
    assert game.position.spotted_by("Red") == ({"B"} if seen else set())
    assert sees(game, "Red") if seen else not View(game.position, "Red").situation.memory
    advance(game, "Orders")
    assert not game.position.situation.memory


def test_spotting_distances_are_fixed_unless_the_roll_is_switched_on():
    game = start(unit(5, 5), enemy(16.1, 5, kind="infantry"))
    advance(game, "Observation")
    assert (sees(game), game.position.situation.memory) == (False, {})


def test_a_copy_of_the_tables_keeps_its_searches_and_turns():
    text = LightningWar.source_text.replace("ranges = [10, 5, 2]", "ranges = [12, 5, 2]")
    game = start(
        unit(5, 5), enemy(29, 5, kind="gun", status="camouflaged"), rules="ours.toml", rules_text=text
    )
    game.act("location-search", {"unit": "A", "at": "29,5"})
    assert sees(game)
    game.act("move", {"unit": "A", "to": "6,5"})
    assert "moving" in now(game).status


def test_figures_show_the_arc_the_corridor_and_the_lane():
    system = LightningWar()

    def drawn(selected, kind):
        return [f for f in system.figures(situation_of(system, [selected]), selected) if isinstance(f, kind)]

    def corners(selected):
        return sorted((round(x, 6), round(y, 6)) for x, y in drawn(selected, Area)[0].outline)

    rings = {ring.label: ring for ring in drawn(unit(5, 5, status="closed", turret=30), Ring)}
    assert (rings["Closed arc"].heading, rings["Closed arc"].span) == (30, 90)
    assert (rings["vehicle 35 in"].radius, rings["outside the arc 2 in"].radius) == (35.5, 2.5)
    assert corners(unit(5, 5, search=(20, 5))) == [(14, 4), (14, 6), (26, 4), (26, 6)]
    assert corners(unit(5, 5, status="reserve")) == [(5, 4), (5, 6), (72, 4), (72, 6)]


@pytest.mark.parametrize("phase", ["Movement", "Observation", "Command", "Fire"])
def test_firing_set_by_hand_clears_after_the_next_observation_phase(phase):
    game = start(unit(5, 5), enemy(20, 5))
    advance(game, phase)
    game.act("status", {"unit": "A", "status": "firing"})
    if phase != "Observation":
        advance(game, "Observation")
    assert "firing" in now(game).status
    advance(game, "Command")
    assert "firing" not in now(game).status


def test_the_referee_is_shown_who_may_be_targeted_in_the_fire_phase():
    """The gun is seen to 30 in while it counts as firing, and to 15 in afterwards."""
    game = start(unit(5, 5), enemy(26, 5, "gun", "firing"))
    advance(game, "Fire")
    assert not sees(game)
    assert View(game.position).spotted == {"A", "B"}
    advance(game, "Orders")
    assert View(game.position).spotted == {"A"}
