from dataclasses import replace
from fractions import Fraction

import pytest

from tabletop_ar.rules.rangefinding import Rangefinding
from tests.rules.play import Game, area, unit, why

PAIR = {"observer": "A", "target": "B"}


def game(*terrain, inches=20, kind="vehicle", status=(), options=None, **keys):
    observer = unit("A", "Red", "infantry", (2, 5), keys={"observation": 8} | keys)
    target = unit("B", "Blue", kind, (3 + inches, 5), status=frozenset(status))
    return Game(("line-of-sight", "rangefinding"), (observer, target, *terrain), options)


def needs(played, device, **arguments):
    """The roll needed, or None if there is no attempt."""
    outcome = played.preview("range-find", device=device, **PAIR, **arguments)
    return outcome.chance * 20 if outcome.accepted else None


def smoke(kind):
    return area("smoke", 8, 0, 10, 10, smoke=kind)


def shown(played, side="Red"):
    return played.view(side).sightings.get(*("AB" if side == "Red" else "BA")).range


@pytest.mark.parametrize(
    ("level", "roll"),
    [("easy", 18), ("routine", 13), ("average", 9), ("difficult", 4), ("formidable", 2), ("impossible", 1)],
)
def test_the_ladder_multiplies_skill_and_rounds_down(level, roll):
    assert needs(game(observation=9), "stadia", level=level) == roll


def test_a_stadia_uses_the_vehicle_chart_even_for_people():
    assert needs(game(kind="infantry"), "stadia") == needs(game(), "stadia") == 12


def test_a_stadia_grows_less_accurate_with_range():
    assert [needs(game(inches=inches), "stadia") for inches in (15, 15.1, 50, 60)] == [16, 12, 8, 4]
    assert needs(game(options={"vehicle_easy": 200}), "stadia") == 16


@pytest.mark.parametrize(
    ("made_for", "kind", "roll"),
    [("vehicle", "infantry", 4), ("person", "tank", 4), ("person", "infantry", 8)],
)
def test_a_stadia_of_the_wrong_target_type_is_one_level_harder(made_for, kind, roll):
    assert needs(game(kind=kind, stadia=made_for), "stadia", level="average") == roll


@pytest.mark.parametrize("weather", ["light-fog", "light-snow", "light-smoke", "heavy-rain"])
def test_light_fog_snow_or_smoke_or_heavy_rain_is_one_level_harder(weather):
    assert needs(game(), "stadia", level="average", weather=weather) == 4


@pytest.mark.parametrize("weather", ["heavy-fog", "heavy-smoke", "heavy-snow"])
def test_heavy_fog_smoke_or_snow_is_two_levels_harder(weather):
    assert needs(game(), "stadia", level="average", weather=weather) == 2


def test_target_movement_is_one_level_harder_for_each_speed_level():
    assert [needs(game(), "stadia", level="easy", speed=speed) for speed in range(4)] == [16, 12, 8, 4]


def test_penalties_add_up_but_only_the_worst_weather_counts():
    played = game(smoke("light"), stadia="person")
    assert needs(played, "stadia", level="easy", weather="heavy-fog", speed=1) == 2


def test_past_impossible_there_is_no_attempt():
    assert needs(game(), "stadia", level="impossible", speed=1) is None


@pytest.mark.parametrize(("kind", "roll"), [("light", 4), ("heavy", 2), ("shtora", 2)])
def test_smoke_on_the_table_counts_as_weather(kind, roll):
    assert needs(game(smoke(kind)), "stadia", level="average") == roll


def test_a_laser_is_easy_regardless_of_range():
    assert [needs(game(inches=inches), "laser", level="formidable") for inches in (2, 65)] == [16, 16]


def test_a_laser_must_reach_the_target():
    assert [needs(game(laser_reach=reach), "laser") for reach in (20, 19.9)] == [16, None]


@pytest.mark.parametrize("kind", ["white-phosphorus", "dual-spectrum", "shtora"])
def test_a_laser_is_blocked_by_white_phosphorus_dual_spectrum_smoke_and_shtora(kind):
    assert needs(game(smoke(kind)), "laser") is None
    assert needs(game(area("smoke", 8, 6, 10, 10, smoke=kind)), "laser") == 16


def test_fog_plain_smoke_and_movement_do_not_affect_a_laser():
    assert needs(game(smoke("heavy")), "laser", weather="heavy-fog", speed=3) == 16


@pytest.mark.parametrize("weather", ["heavy-rain", "heavy-snow"])
def test_heavy_snow_or_rain_reduces_a_laser_to_routine(weather):
    assert needs(game(), "laser", weather=weather) == 12


def test_laser_absorbing_paint_adds_one_to_the_roll():
    painted = game(status=["laser-absorbing"])
    assert (needs(painted, "laser"), needs(painted, "stadia", level="easy")) == (15, 16)


def test_an_improvised_device_is_as_hard_as_identifying_on_the_targets_own_chart():
    assert [needs(game(kind=kind), "improvised") for kind in ("vehicle", "infantry")] == [8, 4]
    assert needs(game(stadia="person"), "improvised", level="average") == 8


def test_an_improvised_device_may_use_forward_observer_and_suffers_the_weather():
    arguments = {"level": "average", "skill": "forward-observer", "weather": "light-fog"}
    assert needs(game(forward_observer=12), "improvised", **arguments) == 6


def test_an_improvised_device_cannot_be_used_on_a_moving_target():
    assert needs(game(), "improvised", speed=1) is None


def test_the_eyeball_is_two_levels_harder_than_detection():
    assert needs(game(), "eyeball", level="easy") == 8
    assert needs(game(kind="infantry"), "eyeball") == 2


def test_the_eyeball_is_only_one_level_harder_with_forward_observer():
    assert needs(game(forward_observer=10), "eyeball", level="easy", skill="forward-observer") == 15


def test_the_eyeball_suffers_weather_and_movement():
    assert needs(game(), "eyeball", level="easy", weather="light-fog", speed=1) == 2


def test_forward_observer_is_no_use_with_a_laser_or_to_a_unit_without_it():
    assert needs(game(forward_observer=10), "laser", skill="forward-observer") is None
    assert needs(game(), "eyeball", skill="forward-observer") is None


@pytest.mark.parametrize(
    ("kind", "depth", "roll"),
    [("hill", 1, None), ("building", 1, None), ("woods", 2, None), ("woods", 1.9, 16)],
)
def test_ranging_needs_a_line_that_no_hill_building_or_two_inches_of_woods_cuts(kind, depth, roll):
    assert needs(game(area(kind, 8, 0, 8 + depth, 10)), "laser") == roll


@pytest.mark.parametrize(("skill", "wins"), [(0, 1), (8, 15), (15, 19)])
def test_the_chance_matches_every_face_and_1_succeeds_and_20_fails(skill, wins):
    played = game(observation=skill, status=["laser-absorbing"])
    outcomes = [played.act("range-find", face, device="laser", **PAIR) for face in range(1, 21)]
    assert [outcome.success for outcome in outcomes] == [True] * wins + [False] * (20 - wins)
    assert outcomes[0].chance == Fraction(wins, 20)


def test_ranging_gives_a_bonus_to_hit_eases_indirect_fire_and_settles_whether_a_weapon_reaches():
    reasons = why(game().act("range-find", 1, device="laser", **PAIR))
    assert all(bonus in reasons for bonus in ("gain 1 to hit", "one level easier", "within a weapon's"))


def test_ranging_gives_that_side_the_exact_range_until_either_moves():
    played = game()
    estimate = shown(played)
    assert (
        f"takes it for {round(estimate, 1):g} in" in played.act("range-find", 20, device="laser", **PAIR).text
    )
    assert shown(played) == estimate != 20
    played.act("range-find", 1, device="laser", **PAIR)
    assert shown(played) == 20 != shown(played, "Blue")
    assert "ranges" not in played.known_to("Blue")
    played.act("move", unit="B", to=(25, 5))
    assert shown(played) != 22


@pytest.mark.parametrize(("inches", "bands"), [(5, 0), (10, 1), (20, 2), (40, 3)])
@pytest.mark.parametrize(("way", "sign"), [(5, -1), (6, 1)])
def test_unranged_a_target_is_a_d10_of_metres_nearer_or_further_for_each_band_past_short(
    inches, bands, way, sign
):
    view = game(inches=inches).view()
    situation = replace(view.situation, luck=lambda key, _sides: way if key.endswith("way") else 7)
    assert Rangefinding().estimate(situation, *view.board.units, inches) == pytest.approx(
        inches + sign * bands * 0.7
    )


def test_a_hidden_target_cannot_be_ranged():
    played = game(smoke("light"))
    played.act("hide", unit="B")
    assert needs(played, "laser") is None


@pytest.mark.parametrize(
    ("option", "roll"),
    [
        ({}, 4),
        ({"smoke_as_weather": False, "worst_weather_only": False}, 4),
        ({"worst_weather_only": False}, 2),
        ({"round_down": False}, 5),
    ],
)
def test_options_change_the_roll_needed(option, roll):
    played = game(smoke("light"), observation=9, options=option)
    assert needs(played, "stadia", level="average", weather="light-fog") == roll


@pytest.mark.parametrize("shared", [False, True])
def test_a_range_is_the_observers_own_unless_sides_share_them(shared):
    played = game(unit("C", "Red", "infantry", (23, 26)), options={"share_ranges": shared})
    played.act("range-find", 1, device="laser", **PAIR)
    assert (played.view("Red").sightings.get("C", "B").range == 20) == shared


def test_the_ground_scale_follows_the_base_system_unless_given():
    """20 in is 1000 m at Lightning War's scale, which is Difficult; 200 m is Routine."""
    pair = (unit("A", "Red", "infantry", (2, 5)), unit("B", "Blue", "vehicle", (23, 5)))
    rules = ("lightning-war", "rangefinding")
    assert needs(Game(rules, pair), "stadia") == 4
    assert needs(Game(rules, pair, {"metres_per_inch": 10}), "stadia") == 12
    at_fifty = game(options={"metres_per_inch": 50})
    assert shown(Game(rules, pair)) == shown(at_fifty) != shown(game())


def test_the_ends_of_the_bands_are_options():
    """200 m is two bands past short, or one if medium range reaches it."""
    assert shown(game()) - 20 == pytest.approx(2 * (shown(game(options={"medium_band": 4})) - 20))


def test_only_the_worst_penalty_may_count():
    conditions = {"level": "easy", "weather": "light-fog", "speed": 2}
    assert needs(game(), "stadia", **conditions) == 4
    assert needs(game(options={"penalties_add_up": False}), "stadia", **conditions) == 8


def test_a_task_past_impossible_may_be_allowed():
    assert needs(game(options={"try_past_impossible": True}), "eyeball", level="impossible") == 1


def test_what_prevents_ranging_is_an_option():
    assert needs(game(smoke("light"), options={"blocked_by": "hill, smoke"}), "stadia") is None


def test_a_preview_gives_the_chance_on_a_target_that_is_still_hidden():
    lurking = unit("B", "Blue", "vehicle", (23, 5), hidden=True)
    played = Game(
        ("line-of-sight", "rangefinding"), (unit("A", "Red", "infantry", (2, 5)), lurking, smoke("light"))
    )
    outcome = played.preview("range-find", device="laser", **PAIR)
    assert (outcome.accepted, outcome.chance) == (False, Fraction(4, 5))
