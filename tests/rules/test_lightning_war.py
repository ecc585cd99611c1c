import math
from functools import partial

import pytest

from tabletop_ar.table.pieces import Base
from tests.rules.skirmish import block, enemy, rule, unit

spot = partial(rule, "lightning-war")
CONTACT = 0

# In metres, as the rules print them: one inch is 50 m.
PRINTED = {
    "open": [
        ("vehicle", "moving firing", 8000, 4000, 2000),
        ("vehicle", "moving", 8000, 3000, 1750),
        ("vehicle", "firing", 5000, 2500, 1250),
        ("vehicle", "", 4000, 1750, 1000),
        ("vehicle", "camouflaged", 2000, 750, 500),
        ("gun", "firing", 1500, 1000, 500),
        ("gun", "", 750, 500, 250),
        ("gun", "camouflaged", 500, 250, 100),
        ("infantry", "moving", 1250, 750, 500),
        ("infantry", "", 500, 250, 100),
        ("infantry", "foxholes", 1250, 750, 250),
        ("infantry", "foxholes camouflaged", 500, 100, CONTACT),
    ],
    "cover": [
        ("vehicle", "moving firing", 4000, 2000, 1500),
        ("vehicle", "moving", 1250, 750, 500),
        ("vehicle", "firing", 1500, 1000, 750),
        ("vehicle", "", 750, 500, 250),
        ("vehicle", "camouflaged", 500, 250, 100),
        ("gun", "firing", 1000, 750, 250),
        ("gun", "", 500, 250, 100),
        ("gun", "camouflaged", 250, 100, CONTACT),
        ("infantry", "moving", 750, 500, 250),
        ("infantry", "", 250, 100, CONTACT),
        ("infantry", "foxholes", 250, CONTACT, CONTACT),
        ("infantry", "foxholes camouflaged", CONTACT, CONTACT, CONTACT),
    ],
    "woods": [
        ("vehicle", "moving", 100, 50, CONTACT),
        ("vehicle", "", 50, CONTACT, CONTACT),
        ("gun", "", CONTACT, CONTACT, CONTACT),
        ("infantry", "moving", 50, CONTACT, CONTACT),
        ("infantry", "", CONTACT, CONTACT, CONTACT),
    ],
}
COLUMNS = [[""], ["moving", "closed"], ["moving closed"]]
CELLS = [
    (cover, kind, status, COLUMNS[column], metres / 50)
    for cover, rows in PRINTED.items()
    for kind, status, *cells in rows
    for column, metres in enumerate(cells)
]
GROUND = {"open": (), "cover": (block("trench", 0.6, 200),), "woods": (block("woods", -5, 200),)}
BARN = block("building", 9, 10, -3, 0, name="Barn")
FOREST = GROUND["woods"][0]


def limit(target, *terrain, **options):
    return spot(unit(0), target, *terrain, **options).details["limit"]


def test_the_three_tables_have_87_cells():
    assert len(CELLS) == 87


@pytest.mark.parametrize(("cover", "kind", "status", "observers", "inches"), CELLS)
def test_the_distance_depends_on_the_observer_and_the_target(cover, kind, status, observers, inches):
    for observer in observers:
        at = partial(enemy, kind=kind, status=status)
        ruling = spot(unit(0, status=observer), at(10), *GROUND[cover])
        assert (ruling.cover, ruling.details["limit"]) == (cover, inches)
        reach = 1 + (inches or 0.25)
        for x, seen in ((reach, True), (reach + 0.01, False)):
            ruling = spot(unit(0, status=observer), at(x), *GROUND[cover], woods_both_inside=True)
            assert ruling.spotted == seen


@pytest.mark.parametrize("kind", ["hill", "smoke", "building"])
def test_the_spotter_must_have_an_unobstructed_line_of_sight(kind):
    ruling = spot(unit(0), enemy(10), block(kind, 4, 5, name="The obstacle"))
    assert (ruling.spotted, ruling.cover, ruling.cut) == (False, "blocked", pytest.approx((4, 0), abs=1e-4))
    assert "blocked by The obstacle. (house ruling)" in ruling.why


def test_a_building_that_either_stands_in_does_not_block():
    house = block("building", -2, 3)
    assert (spot(unit(0), enemy(10), house).cover, spot(enemy(10), unit(0), house).cover) == ("open", "cover")
    assert spot(unit(0), enemy(10), block("smoke", -2, 3)).cover == "blocked"


def test_a_hilltop_sees_over_a_building():
    assert spot(unit(0), enemy(30), block("hill", -3, 1, height=3), block("building", 5, 7)).cover == "open"


@pytest.mark.parametrize(("far_side", "cover"), [(6.99, "cover"), (7, "woods")])
def test_a_target_is_in_the_woods_behind_at_least_2_in_of_them_and_otherwise_under_cover(far_side, cover):
    assert spot(unit(0), enemy(10), block("woods", 5, far_side)).cover == cover


def test_all_woods_on_the_line_are_summed():
    assert spot(unit(0), enemy(10), block("woods", 2, 3), block("woods", 5, 6)).cover == "woods"


@pytest.mark.parametrize(
    ("piece", "cover"),
    [
        (block("woods", 9.6, 12), "cover"),
        (block("building", 9, 12), "cover"),
        (block("trench", 9, 12), "cover"),
        (block("wall", 5, 5.2), "cover"),
        (block("woods", -3, 1.5), "open"),
        (block("trench", 4, 5), "open"),
        (block("river", 9, 12), "open"),
    ],
)
def test_what_gives_cover(piece, cover):
    assert spot(unit(0), enemy(10), piece).cover == cover


def test_the_woods_table_may_be_used_whenever_both_stand_in_one_wood():
    assert spot(unit(0), enemy(2.5), FOREST).spotted
    ruling = spot(unit(0), enemy(2.5), FOREST, woods_both_inside=True)
    assert (ruling.spotted, ruling.cover) == (False, "woods")
    assert 'Both stand in Woods, so the table is "Target in Woods". (house ruling)' in ruling.why


def test_contact_always_spots():
    hidden = enemy(1.25, kind="infantry", status="foxholes camouflaged")
    assert spot(unit(0, status="moving closed reserve", heading=180), hidden, block("smoke", -2, 3)).spotted
    assert not spot(unit(0), hidden, block("smoke", -2, 3), contact=0.1).spotted


def test_open_vehicles_observe_better_than_closed_ones():
    assert spot(unit(0), enemy(50)).spotted
    assert not spot(unit(0, status="closed"), enemy(50)).spotted


@pytest.mark.parametrize("heading", range(0, 360, 45))
def test_units_generally_observe_all_round(heading):
    assert spot(unit(0, heading=heading), enemy(50)).spotted


@pytest.mark.parametrize(("degrees", "inches"), [(0, 35), (45, 35), (-45, 35), (45.1, 2), (-46, 2), (180, 2)])
def test_closed_vehicles_are_limited_to_2_in_beyond_45_degrees_from_the_turret(degrees, inches):
    turn = math.radians(30 + 70 + degrees)
    target = enemy(10 * math.cos(turn), 10 * math.sin(turn))
    assert spot(unit(0, status="closed", heading=30, turret=70), target).details["limit"] == inches


def test_outside_the_arc_a_lesser_entry_still_holds():
    target = enemy(-2, kind="infantry", status="foxholes camouflaged")
    assert spot(unit(0, status="moving closed"), target).details["limit"] == CONTACT


@pytest.mark.parametrize("kind", ["infantry", "gun"])
def test_infantry_and_guns_are_always_open(kind):
    observer = unit(0, kind=kind, status="closed", heading=180)
    assert spot(observer, enemy(50)).details["limit"] == 80
    assert spot(observer, enemy(50), only_vehicles_close=False).details["limit"] == 2


@pytest.mark.parametrize(
    ("kind", "status", "cover", "option", "by_default", "switched"),
    [
        ("infantry", "firing", "open", "firing_infantry_as_moving", 25, 10),
        ("infantry", "firing foxholes", "cover", "firing_infantry_as_moving", 15, 5),
        ("gun", "moving", "open", "moving_gun_as_infantry", 25, 15),
        ("vehicle", "firing", "woods", "firing_vehicle_in_woods_as_moving", 2, 1),
        ("gun", "firing", "woods", "firing_gun_in_woods_as_infantry", 1, CONTACT),
        ("vehicle", "moving camouflaged", "open", "activity_spoils_camouflage", 160, 40),
        ("gun", "firing camouflaged", "open", "activity_spoils_camouflage", 30, 10),
        ("infantry", "camouflaged", "cover", "camouflage_needs_foxholes", 5, CONTACT),
    ],
)
def test_each_missing_row_is_a_house_ruling_and_an_option(kind, status, cover, option, by_default, switched):
    target = enemy(10, kind=kind, status=status)
    ruling = spot(unit(0), target, *GROUND[cover])
    assert ruling.details["limit"] == by_default
    assert any(step.source == "house" and "table is" not in step.text for step in ruling.steps)
    assert limit(target, *GROUND[cover], **{option: False}) == switched


def test_in_woods_camouflage_and_foxholes_use_the_stationary_row():
    assert limit(enemy(10, status="camouflaged"), FOREST) == 1
    assert limit(enemy(10, kind="infantry", status="foxholes"), FOREST) == CONTACT


def test_open_foxholes_may_be_ruled_no_worse_than_standing():
    assert limit(enemy(10, kind="infantry", status="foxholes"), open_foxholes_as_stationary=True) == 10


def test_range_may_be_measured_between_centres():
    assert spot(unit(0), enemy(81)).spotted
    assert not spot(unit(0), enemy(81), range_from="centres").spotted


def test_example_a_stationary_tank_in_the_open_and_through_an_inch_of_wood():
    assert (limit(enemy(12)), limit(enemy(12), block("woods", 5, 6))) == (80, 15)


def test_example_moving_and_closed_ahead_and_abeam():
    tank, mover = unit(0, status="moving closed"), partial(enemy, status="moving")
    assert [spot(tank, mover(*at)).details["limit"] for at in ((20, 0), (0, 20))] == [35, 2]


def test_example_a_camouflaged_gun_at_18_in_needs_a_location_search():
    gun = enemy(19, kind="gun", status="camouflaged")
    assert not spot(unit(0), gun).spotted
    found = spot(unit(0, search=(19, 0)), gun)
    assert (found.spotted, found.range, found.details["limit"]) == (True, 18, 10)
    assert "the range counts as 9 in" in found.why


@pytest.mark.parametrize(
    ("at", "seen"),
    [
        ((12, 1.5), True),
        ((12, -1.51), False),
        ((18.5, 0), True),
        ((18.51, 0), False),
        ((5.5, 0), True),
        ((5.49, 0), False),
    ],
)
def test_the_search_corridor_is_1_in_to_either_side_and_6_in_either_way(at, seen):
    assert spot(unit(0, search=(12, 0)), enemy(*at, kind="infantry")).spotted == seen


def test_any_part_of_a_base_counts_in_the_corridor_unless_switched_off():
    tray = enemy(14, 2.9, kind="infantry", base=Base(4, 1, round=False))
    assert spot(unit(0, search=(12, 0)), tray).spotted
    assert not spot(unit(0, search=(12, 0)), tray, search_any_part=False).spotted


def test_a_searching_unit_does_not_observe_normally():
    searcher = unit(0, search=(12, 0))
    assert not spot(searcher, enemy(0, 3)).spotted
    assert spot(searcher, enemy(0, 1.2)).spotted
    assert spot(searcher, enemy(0, 3), search_only=False).spotted


def test_only_a_stationary_unit_searches():
    ruling = spot(unit(0, status="moving", search=(12, 0)), enemy(9, kind="infantry"))
    assert not ruling.spotted
    assert "it is not stationary" in ruling.why
    assert spot(unit(0, status="moving", search=(12, 0)), enemy(0, 9)).spotted


@pytest.mark.parametrize(
    ("searcher", "terrain", "reason"),
    [
        (unit(0, search=(18, 0)), [block("hill", 15, 16)], "hidden by Hill"),
        (unit(0, search=(18, 0)), [block("woods", 15, 17)], "behind 2 in of Woods"),
        (unit(0, status="closed", heading=90, search=(18, 0)), [], "outside its arc"),
    ],
)
def test_a_search_needs_a_visible_spot(searcher, terrain, reason):
    ruling = spot(searcher, enemy(13, kind="infantry"), *terrain)
    assert not ruling.spotted
    assert reason in ruling.why


def test_a_search_halves_only_the_range_held_against_the_table():
    dug_in = enemy(1.4, kind="infantry", status="foxholes camouflaged")
    assert not spot(unit(0, search=(4, 0)), dug_in, *GROUND["cover"]).spotted
    assert not spot(unit(0, status="closed", search=(2, 0)), enemy(-4)).spotted
    assert spot(unit(0, status="closed", search=(2, 0)), enemy(-3)).spotted


@pytest.mark.parametrize(("at", "seen"), [((30, 1.5), True), ((30, 1.6), False), ((-5, 0), False)])
def test_reserve_movement_sees_only_1_in_either_side_of_the_line_ahead(at, seen):
    assert spot(unit(0, status="moving reserve"), enemy(*at)).spotted == seen


def test_an_explanation_gives_range_crossing_table_row_and_column():
    tank, gun = unit(0, name="Panther", status="moving"), enemy(22.4, kind="gun", name="ZiS-3")
    assert list(map(str, spot(tank, gun, block("woods", 5, 6, name="Birch wood")).steps)) == [
        "The range is 21.4 in (1070 m), edge to edge.",
        "The line crosses 1 in of Birch wood.",
        'ZiS-3 is behind Birch wood, so the table is "Target under Cover". (house ruling)',
        'Table "Target under Cover", row "Gun, Stationary", column "Moving, Open; Stationary, Closed": '
        "5 in (250 m).",
        "21.4 in is beyond 5 in: Panther does not spot ZiS-3.",
    ]


def test_a_near_miss_does_not_read_as_the_limit():
    assert "10.02 in is beyond 10 in" in spot(unit(0), enemy(11.02, kind="infantry")).why


@pytest.mark.parametrize(
    ("observer", "doubtful", "certain", "terrain", "check"),
    [
        ({}, (81.08, 0), (81.15, 0), [], "the range"),
        ({}, (80.92, 0), (80.85, 0), [], "the range"),
        ({"status": "closed"}, (10, 10.1), (10, 10.6), [], "the side of the arc"),
        ({}, (20, 0.08), (20, 0.2), [BARN], "whether the line clears Barn"),
        ({}, (20, -0.08), (20, -0.2), [BARN], "whether the line clears Barn"),
        ({}, (10.47, 0), (10.4, 0), [block("woods", 8, 15)], "the depth of woods"),
        ({}, (29.97, 0), (29.9, 0), [block("trench", 30, 35)], "whether B is in Trench"),
        (
            {},
            (29.97, 0),
            (29.9, 0),
            [block("hill", 30, 35, height=4), block("building", 20, 21)],
            "whether B is on Hill",
        ),
        ({"search": (12, 0)}, (12, 1.53), (12, 1.6), [], "the side of the corridor"),
    ],
)
def test_a_close_call_is_one_that_the_errors_could_change(observer, doubtful, certain, terrain, check):
    def close(at, error):
        return spot(unit(0, error=error, **observer), enemy(*at, error=error), *terrain)

    assert close(doubtful, 0.05).close_call
    assert f"Close call: the positions are good to ±0.1 in. Check {check}." in close(doubtful, 0.05).why
    assert not close(certain, 0.05).close_call
    assert not close(doubtful, 0).close_call


def test_doubt_that_cannot_change_the_verdict_is_no_close_call():
    assert not spot(unit(0, error=0.05), enemy(20, kind="infantry", error=0.05), BARN).close_call
    assert not spot(unit(0, error=0.05), enemy(10, error=0.05), block("woods", 4, 5, -3, 0)).close_call


def test_the_terrains_own_error_makes_a_close_call():
    assert spot(unit(0), enemy(20), block("building", 9, 10, -3, -0.03, error=0.05)).close_call


@pytest.mark.parametrize(("degrees", "close"), [(43.5, False), (44.2, True), (45.8, True), (46.5, False)])
def test_a_heading_from_the_camera_is_good_to_a_degree(degrees, close):
    """At 30 in, the positions' errors alone make a tenth of a degree."""
    ruling = spot(unit(0, status="closed", heading=degrees, error=0.02), enemy(30, error=0.02))
    assert ruling.close_call == ("A heading is good to ±1°" in ruling.why) == close


def test_a_heading_set_by_hand_is_exact():
    assert not spot(unit(0, status="closed", heading=44.2), enemy(30, error=0.02)).close_call


def test_the_far_end_of_a_reserve_lane_swings_with_the_heading():
    assert spot(unit(0, status="reserve", error=0.02), enemy(60, 2.2)).close_call


def test_camouflage_in_woods_uses_the_stationary_row_unless_it_needs_contact():
    pair = (unit(0), enemy(10, status="camouflaged"), block("woods", 3, 6))
    assert spot(*pair).details["limit"] == 1
    assert spot(*pair, camouflage_in_woods_needs_contact=True).details["limit"] == 0
