import itertools
from fractions import Fraction

import pytest

from tabletop_ar.rules.air_recon import AirRecon
from tabletop_ar.rules.air_recon.odds import Pool
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.dice import Dice
from tabletop_ar.table.board import Board, Side
from tabletop_ar.table.figures import Ring
from tests.rules.play import Game, area, unit, why

MISS, HIT = (1, 2, 3, 3), (5, 1, 1, 1)
RIDGE = area("hill", 0, 10, 72, 12, height=3)


def hidden(name, at=None, kind="vehicle"):
    return unit(name, "Blue", kind, at, hidden=True)


def recon(*more, assign=True, **options):
    """Red cannot see over the ridge. Blue has a Blind of two tanks, and a dummy."""
    blinds = (
        unit("Blind", "Blue", "blind", (20, 30), holds=("T1", "T2")),
        unit("Dummy", "Blue", "blind", (50, 30)),
    )
    pieces = (RIDGE, unit("Mortar", "Red", "infantry", (5, 5)), *blinds, hidden("T1"), hidden("T2"), *more)
    game = Game(("lightning-war", "air-recon"), pieces, options)
    if assign:
        assert game.act("air-assign", side="Red").accepted
    return game


def next_turn(game):
    turn = game.view().turn
    while game.view().turn == turn:
        game.act("next-phase")


def rings(game, side=None):
    return [
        (figure.centre, figure.radius) for figure in game.view(side).figures() if isinstance(figure, Ring)
    ]


def test_an_aircraft_is_assigned_with_a_staff_order():
    assert "2 Staff Orders" in recon().prompts
    assert "no Staff Orders" in recon().act("air-assign", side="Blue").text


def test_an_aircraft_is_assigned_with_a_special_air_mission_die():
    game = recon(assign=False, special_air_missions=1)
    game.act("air-assign", side="Red", using="special-air-mission")
    assert "overhead, with 1 free attempt and 3 Staff Orders" in game.prompts


def test_special_air_mission_dice_are_counted_and_kept_from_the_enemy():
    game, mission = recon(assign=False), {"side": "Red", "using": "special-air-mission"}
    assert "no Special Air Mission dice" in game.act("air-assign", **mission).text
    before = game.known_to("Blue")
    game.act("special-air-missions", side="Red", count=1)
    assert game.known_to("Blue") == before
    assert game.press("Special Air Mission").accepted
    next_turn(game)
    assert not game.act("air-assign", **mission).accepted


def test_a_reserve_off_the_table_gets_no_blind():
    assert "Air Blind" not in recon(hidden("Reserve", (30, 60))).known_to("Red")


def test_the_terrain_that_hides_from_the_air_is_an_option():
    dug_in = (hidden("Gun", (60, 40)), area("trench", 58, 38, 62, 42))
    assert "Air Blind" in recon(*dug_in).known_to("Red")
    assert "Air Blind" not in recon(*dug_in, hidden_by="woods, building, trench").known_to("Red")


def test_a_spotted_blind_may_be_given_the_whole_d6():
    game = recon(own_move_limits=False)
    game.act("move", unit="Blind", to=(22, 30))
    game.act("air-spot", *HIT, 5, blind="Blind")
    assert rings(game) == [((20, 30), 5)]
    game.act("move", unit="Blind", to=(30, 30))
    assert game.units["T1"].pose.at == (25, 30)


def test_the_referee_changes_a_sides_staff_orders():
    game = recon()
    game.act("staff-orders", side="Blue", count=1)
    assert game.act("air-assign", side="Blue").accepted


def test_it_arrives_at_the_start_of_the_logistics_phase():
    board, phases = Board((72, 48), (Side("Red", staff_orders=1),)), ("Command", "Fire", "Logistics")
    rules, arguments = AirRecon(), {"side": "Red", "using": "staff-order"}
    changes = rules.act(Situation(board, 1, "Command", phases), "air-assign", arguments, Dice()).changes
    memory = {change.key: change.value for change in changes}
    arrivals = [
        "arrives" in rules.on_phase(Situation(board, 1, phase, phases, memory), Dice()).text
        for phase in phases
    ]
    assert arrivals == [False, False, True]


def test_without_a_logistics_phase_it_arrives_at_the_start_of_a_turn():
    game = recon(assign=False)
    game.act("next-phase")
    game.act("air-assign", side="Red")
    assert "has not arrived" in game.act("air-spot", blind="Blind").text
    assert "aircraft" not in game.known_to("Blue")
    next_turn(game)
    assert game.act("air-spot", *HIT, blind="Blind").success


def test_it_remains_until_the_end_of_the_turn():
    game = recon()
    while game.view().phase != "Fire":
        game.act("next-phase")
    assert game.preview("air-spot", blind="Blind").accepted
    game.act("next-phase")
    assert "air-assign" in game.act("air-spot", blind="Blind").text


def test_it_cannot_be_fired_at():
    assert recon().units.keys() == recon(assign=False).units.keys()


def test_blinds_show_hidden_units_in_the_open_but_not_in_woods_or_buildings():
    units = hidden("Open", (10, 40)), hidden("In woods", (30, 40)), hidden("Indoors", (40, 40))
    game = recon(*units, area("woods", 28, 38, 32, 42), area("building", 38, 38, 42, 42))
    placed = [(blind.pose.at, blind.holds) for blind in game.units.values() if blind.name.startswith("Air")]
    assert placed == [((10, 40), ("Open",))]


@pytest.mark.parametrize(("stay", "count"), [(True, 1), (False, 0)])
def test_placed_blinds_stay_and_are_not_placed_twice(stay, count):
    game = recon(hidden("Open", (10, 40)), blinds_stay=stay)
    next_turn(game)
    assert sum("Open" in each.holds for each in game.units.values()) == count
    game.act("air-assign", side="Red")
    assert sum("Open" in each.holds for each in game.units.values()) == 1


@pytest.mark.parametrize("moved", ["Open", "Air Blind 1"])
def test_a_placed_blind_and_its_unit_move_together(moved):
    game = recon(hidden("Open", (10, 40)))
    game.act("move", unit=moved, to=(14, 40))
    assert game.units["Open"].pose.at == game.units["air-blind-1"].pose.at == (14, 40)
    assert "Air Blind 1 is moving" in game.prompts and "Open" not in game.known_to("Red")


def test_units_deployed_from_a_moving_blind_count_as_moving():
    game = recon()
    game.act("move", unit="Blind", to=(24, 30))
    game.press("Try to spot it", *HIT, 6)
    assert "moving" in game.units["T1"].status
    next_turn(game)
    assert "moving" not in game.units["T1"].status


def test_placed_blinds_betray_nothing():
    wood = area("woods", 28, 38, 32, 42)
    one = recon(wood, hidden("Tiger", (10, 40, 0)), hidden("Scouts", (60, 40), "infantry"))
    other = recon(wood, hidden("Spy", (30, 40)), hidden("Gun", (60, 40, 45), "gun"), hidden("Cook", (10, 40)))
    assert "Air Blind 2" in one.known_to("Red")
    assert one.known_to("Red") == other.known_to("Red")


@pytest.mark.parametrize(("dice", "success"), [((4, 4, 4, 4), False), ((1, 1, 1, 5), True)])
def test_spotting_is_four_dice_at_five_or_more_anywhere_on_the_table(dice, success):
    game = recon(area("woods", 15, 25, 25, 35))
    assert game.act("air-spot", *dice, blind="Blind").success == success


def test_a_moving_blind_is_spotted_on_four_or_more():
    assert recon().act("air-spot", 4, 1, 1, 1, 6, blind="Blind", moving=True).success


@pytest.mark.parametrize(
    ("opposed", "moving", "percent"), [(0, False, 80.2), (0, True, 93.8), (3, False, 29.6), (3, True, 50.0)]
)
def test_the_chance_is_given_even_with_no_aircraft(opposed, moving, percent):
    outcome = recon(assign=False, blind_dice=opposed).preview("air-spot", blind="Blind", moving=moving)
    assert not outcome.accepted
    assert round(float(outcome.chance) * 100, 1) == percent


@pytest.mark.parametrize(
    ("own", "other"), [(Pool(4, 5), Pool(0, 4)), (Pool(4, 4), Pool(2, 5)), (Pool(2, 3), Pool(4, 4))]
)
def test_odds_match_counting_every_throw(own, other):
    throws = list(itertools.product(range(1, 7), repeat=own.dice + other.dice))
    wins = sum(
        sum(f >= own.target for f in t[: own.dice]) > sum(f >= other.target for f in t[own.dice :])
        for t in throws
    )
    assert own.chance_to_beat(other) == Fraction(wins, len(throws))


def test_an_opposed_attempt_needs_more_successes_than_the_blind():
    assert not recon(blind_dice=2).act("air-spot", *HIT, 4, 1, blind="Blind").success
    assert recon(blind_dice=2).act("air-spot", *HIT, 3, 3, blind="Blind").success


def test_one_attempt_comes_with_the_aircraft_and_each_further_one_costs_a_staff_order():
    game = recon()
    attempts = [game.act("air-spot", *MISS, blind="Blind") for _ in range(4)]
    assert [attempt.accepted for attempt in attempts] == [True, True, True, False]
    assert "staff-orders" in attempts[-1].text


def test_a_spotted_blinds_units_are_deployed():
    game = recon()
    assert "T1" not in game.known_to("Red")
    game.act("air-spot", *HIT, blind="Blind")
    shown = game.view("Red").board.by_id
    assert "Blind" not in shown
    assert [shown[name].pose.at for name in ("T1", "T2")] == [(20, 30), (18.75, 30)]


def test_an_empty_blind_goes_when_spotted():
    game = recon()
    assert "dummy" in game.act("air-spot", *HIT, blind="Dummy").text
    assert "Dummy" not in game.units and not game.view().casualties


def test_each_move_of_a_blind_may_be_spotted_with_no_activation():
    game = recon()
    for x in (22, 24):
        game.act("move", unit="Blind", to=(x, 30))
        assert game.press("Try to spot it", *MISS).success is False
        assert not game.act("air-spot", *MISS, blind="Blind", moving=True).accepted
    assert "1 free attempt and 2 Staff Orders" in game.prompts


def test_the_offer_can_be_declined_and_needs_an_aircraft():
    for game in (recon(), recon(assign=False)):
        game.act("move", unit="Blind", to=(24, 30))
        if "overhead" in game.prompts:
            game.press("Let it go")
        assert "is moving" not in game.prompts


@pytest.mark.parametrize(("face", "x"), [(2, 22), (6, 24)])
def test_a_spotted_blind_moves_the_lesser_of_d6_and_its_own_move(face, x):
    game = recon(unit("Third", "Blue", "blind", (20, 40), holds=("T3",)), hidden("T3", (20, 41)))
    game.act("move", unit="Third", to=(24, 40))
    game.press("Try to spot it", *HIT, face)
    assert game.units["T3"].pose.at == pytest.approx((x, 41)) and not game.units["T3"].hidden
    assert rings(game) == [((20, 40), face)]


def test_reconnaissance_occurs_as_soon_as_the_blind_starts_to_move():
    game = recon()
    game.act("air-spot", *HIT, 3, blind="Blind", moving=True)
    assert rings(game, "Blue") == [((20, 30), 3)] and game.units["T1"].hidden
    game.act("move", unit="Blind", to=(20, 38))
    assert game.units["T1"].pose.at == pytest.approx((20, 33))


def test_a_failed_attempt_declared_beforehand_is_that_moves_attempt():
    game = recon()
    game.act("air-spot", *MISS, blind="Blind", moving=True)
    game.act("move", unit="Blind", to=(20, 38))
    assert "is moving" not in game.prompts


def test_as_forward_observer_it_raises_the_response_dice_from_four_to_five():
    outcome = recon().act("air-observe", 4, 4, 1, 1, 4, 6, 6, 1)
    assert outcome.success and "4 becomes 5" in why(outcome)
    assert outcome.chance == Fraction(163, 256)
    assert not recon().act("air-observe", 4, 4, 1, 1, 1, 6, 6, 1).success


@pytest.mark.parametrize("battery", [{"battery": "mortar"}, {"battery": "Close support", "on_table": True}])
def test_it_cannot_observe_for_on_table_mortars_and_close_support(battery):
    assert "off-table" in recon().act("air-observe", **battery).text
    assert "off-table" in recon().act("air-adjust", aim=(1, 1), **battery).text


def test_fire_is_adjusted_up_to_a_die_plus_three_inches():
    game = recon()
    game.act("air-adjust", 2, battery="Corps", aim=(30, 30))
    assert rings(game, "Red") == [((30, 30), 5)] and "Corps" not in game.known_to("Blue")
    assert not game.act("fire-for-effect", battery="Corps", at=(35.1, 30)).accepted
    assert game.act("fire-for-effect", battery="Corps", at=(33, 34)).accepted


def test_adjusting_costs_one_staff_order_for_each_battery():
    game = recon()
    assert [game.act("air-adjust", 1, battery=name, aim=(9, 9)).accepted for name in "AABC"] == [
        True,
        False,
        True,
        False,
    ]


def test_adjusting_comes_before_any_artillery_fires_for_effect():
    game = recon()
    game.act("fire-for-effect", battery="Corps")
    assert "fired for effect" in game.act("air-adjust", 1, battery="Army", aim=(9, 9)).text
