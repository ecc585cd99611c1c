import math
import random
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given

from tabletop_ar.table.ground import ground_of, ground_under
from tabletop_ar.table.pieces import Base, Mount
from tabletop_ar.table.pose import Pose
from tabletop_ar.table.sight import SightLines, sight_line
from tabletop_ar.table.stands import Stands
from tests.rules.skirmish import block, enemy, seeds, shaped, unit


def depth(kind, *terrain, observer=None, target=None):
    return sight_line(terrain, observer or unit(0), target or enemy(20)).depth(kind)


def near(inches):
    return pytest.approx(inches, abs=1e-4)


def test_a_line_reports_what_it_crosses_in_order_and_where():
    terrain = [block("building", 12, 15, name="Barn"), block("woods", 4, 6, name="Copse")]
    line = sight_line(terrain, unit(0), enemy(20))
    assert [(each.name, each.depth) for each in line.crossings] == [("Copse", near(2)), ("Barn", near(3))]
    assert line.cut(line.through("building")) == near((12, 0))
    assert line.cut(line.crossings, after=2.5) == near((12.5, 0))
    assert line.cut(line.through("hill")) is None


def test_only_the_stretch_between_the_bases_counts():
    wood = block("woods", -5, 25)
    assert depth("woods", wood) == near(19)
    assert depth("woods", wood, observer=unit(0, base=Base(1, 6, round=False))) == near(16.5)
    assert depth("woods", wood, target=enemy(0.8)) == 0
    assert depth("woods", wood, target=enemy(0)) == 0


def test_overlapping_woods_are_not_counted_twice():
    assert depth("woods", block("woods", 4, 8), block("woods", 6, 9, height=3)) == near(5)


def test_a_bay_and_a_clearing_are_not_wood():
    bay = shaped("woods", [(4, -3), (10, -3), (10, 3), (9, 3), (9, -2), (5, -2), (5, 3), (4, 3)])
    assert depth("woods", bay) == near(2)
    assert depth("woods", bay, block("woods", 4, 10, 3, 4)) == near(2)


@pytest.mark.parametrize(("gap", "crossed"), [(0, True), (0.001, True), (0.08, True), (0.3, False)])
def test_sight_does_not_leak_between_touching_pieces(gap, crossed):
    houses = block("building", 8, 10, gap / 2, 3, name="North"), block("building", 8, 10, -3, -gap / 2)
    assert depth("building", *houses) == near(2 if crossed else 0)


def test_sight_does_not_leak_where_two_corners_touch():
    houses = block("building", 3, 5, 5, 7), block("building", 5, 7, 3, 5)
    assert depth("building", *houses, target=enemy(10, 10)) > 0


def test_joined_pieces_are_named_only_where_the_line_runs():
    woods = block("woods", 4, 8, -1, 1, name="Near"), block("woods", 4, 8, 1, 9, name="Far")
    assert sight_line(woods, unit(0), enemy(20)).crossings[0].name == "Near"


def test_a_line_that_only_grazes_is_clear():
    assert depth("building", block("building", 5, 8, 0, 3)) == 0
    assert depth("building", shaped("building", [(5, 0), (7, 3), (3, 3)])) == 0
    assert depth("wall", block("wall", 0.5, 1), observer=unit(1.5)) == 0
    assert depth("wall", block("wall", 5, 6, height=0.5)) == 0


def test_only_terrain_above_the_line_counts():
    # From 4.5 in down to 0.5 in over 20 in, the line drops below 2 in at x = 12.5.
    assert depth("woods", block("woods", 10, 15), observer=unit(0, elevation=4)) == near(2.5)
    assert depth("wall", block("wall", 5, 6), observer=unit(0, height=1), target=enemy(20, height=1)) == 0
    assert depth("river", block("river", 5, 6)) == 0


def test_a_piece_stands_on_the_highest_hill_that_holds_its_centre():
    hills = block("hill", 0, 10, height=1), block("hill", 4, 6, height=2)
    assert [ground_under(hills, unit(x)) for x in (-0.1, 0, 3, 5, 10)] == [0, 1, 1, 2, 1]
    assert ground_under(hills, unit(5, elevation=0.25)) == 0.25


def test_terrain_on_a_hill_is_raised_by_it():
    hill, high = (
        block("hill", 8, 12, height=1),
        {"observer": unit(0, elevation=2), "target": enemy(20, elevation=2)},
    )
    assert depth("woods", block("woods", 9, 11), **high) == 0
    assert depth("woods", hill, block("woods", 9, 11), **high) == near(2)


def test_a_units_own_hill_does_not_block_it_from_the_brow():
    hill = block("hill", -10, 2, height=2)
    assert depth("hill", hill) == 0
    assert depth("hill", hill, target=enemy(-9)) == 0


def test_there_is_dead_ground_below_a_wide_hilltop():
    # From 2.5 in to 0.5 in over 20 in, the line meets the top of a 2 in hill at x = 5.
    line = sight_line([block("hill", -10, 12, height=2)], unit(0), enemy(20))
    assert (line.depth("hill"), line.cut(line.crossings)) == (near(7), near((5, 0)))


def test_a_unit_on_a_slope_sees_down_it_but_not_through_the_hill():
    hill, climber = block("hill", -10, 2, -9, 9, height=2), unit(0, elevation=0.5)
    assert depth("hill", hill, observer=climber) == 0
    assert depth("hill", hill, observer=enemy(20), target=climber) == 0
    assert depth("hill", hill, observer=climber, target=enemy(-20)) == near(9.5)


def test_a_tagged_piece_carries_its_outline():
    wood = block("woods", -1, 1, -3, 3, mount=Mount(20, 1), pose=Pose(10, 0, 90))
    assert depth("woods", wood) == near(2)
    assert depth("woods", replace(wood, pose=Pose(10, 0, 0))) == near(6)
    assert depth("woods", replace(wood, pose=None)) == 0


@pytest.mark.parametrize(
    "outline", [[(5, -2), (7, 3), (7, -2), (5, 3)], [(5, -2), (5, 0), (5, 2)], [(5, 0)] * 3]
)
def test_a_crossed_or_flat_outline_still_stands_in_the_way(outline):
    assert depth("wall", shaped("wall", outline)) > 0


def test_unchanged_terrain_is_not_worked_out_again():
    assert ground_of([block("woods", 1, 2)]) is ground_of((block("woods", 1, 2),))


@given(seeds)
def test_depths_agree_with_an_independent_intersection(seed):
    chance = random.Random(seed)

    def blob(x, y):
        radii = [chance.uniform(1, 4) for _ in range(9)]
        return [
            (x + r * math.cos(k * math.tau / 9), y + r * math.sin(k * math.tau / 9))
            for k, r in enumerate(radii)
        ]

    woods = [shaped("woods", blob(x, y)) for x in (5, 15) for y in (5, 15)]
    units = [unit(chance.uniform(0, 20), chance.uniform(0, 20), base=Base(0, 0)) for _ in range(8)]
    observers, targets = np.nonzero(~np.eye(8, dtype=bool))
    forest = shapely.union_all([shapely.Polygon(wood.outline) for wood in woods])
    expected = [
        shapely.LineString([units[a].pose.at, units[b].pose.at]).intersection(forest).length
        for a, b in zip(observers, targets, strict=True)
    ]
    lines = SightLines(Stands(units, woods), observers, targets)
    assert lines.depth(["woods"]) == pytest.approx(expected, abs=0.003)
    assert [line.depth("woods") for line in lines.in_full()] == pytest.approx(expected, abs=0.003)
