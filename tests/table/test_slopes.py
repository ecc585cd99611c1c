"""Sight over sloped hills, against figures worked out by hand and against marching along each line."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
import shapely
from hypothesis import given, settings

from tabletop_ar.table.board import Board
from tabletop_ar.table.ground import ground_under, surface_of
from tabletop_ar.table.pieces import Base
from tabletop_ar.table.sight import SightLines, sight_line
from tabletop_ar.table.stands import Stands
from tests.rules.skirmish import block, enemy, rule, seeds, shaped, transformed, unit

HILL = block("hill", 10, 30, -20, 20, height=2, slope=4)
STEP = 0.004


def test_a_line_is_cut_where_it_meets_the_slope():
    # The slopes are 0.5 in high at x = 11 and x = 29.
    line = sight_line([HILL], unit(0), enemy(40))
    assert (line.depth("hill"), line.cut(line.crossings)[0]) == pytest.approx((18, 11), abs=1e-4)


def test_a_unit_on_the_near_slope_is_seen_and_one_over_the_crest_is_not():
    assert ground_under([HILL], enemy(12)) == pytest.approx(1)
    assert [rule("line-of-sight", unit(0), enemy(x), HILL).spotted for x in (12, 18, 19, 28)] == [1, 1, 0, 0]


@pytest.mark.parametrize(("x", "close"), [(17, False), (18.6, True), (18.7, True), (20, False)])
def test_a_line_that_skims_the_brow_is_a_close_call(x, close):
    # From 0.5 in at x = 0, the line through the brow (14, 2) is 2.5 in high at x = 18.67.
    ruling = rule("line-of-sight", unit(0, error=0.05), enemy(x, error=0.05), HILL)
    assert (ruling.close_call, "clears Hill" in ruling.why) == (close, close)


def test_a_units_place_on_a_slope_puts_its_height_in_doubt():
    # At x = 12 its top is 1.5 in up, give or take 0.025, and so is the smoke's.
    smoke, far = block("smoke", 8, 9, height=1.49), enemy(0, elevation=1)
    assert rule("line-of-sight", unit(12, error=0.05), far, HILL, smoke).close_call
    assert not rule("line-of-sight", unit(12, error=0.05, elevation=1), far, HILL, smoke).close_call


def test_a_wood_climbs_a_slope_and_a_building_stands_level_on_it():
    high = unit(0, elevation=2), enemy(40, elevation=2)
    # The line is 2.5 in up. Trees 1 in tall pass that where the ground is 1.5 in up, at x = 13.
    assert sight_line([HILL, block("woods", 5, 16, height=1)], *high).depth("woods") == pytest.approx(
        3, abs=1e-4
    )
    assert sight_line([HILL, block("building", 11, 13)], *high).depth("building") == pytest.approx(
        2, abs=1e-4
    )
    assert Stands([unit(15)], [HILL, block("woods", 5, 16, height=1)]).within(["woods"]).all()


def blob(chance, radius):
    x, y, sides = chance.uniform(6, 14), chance.uniform(6, 14), chance.choice([5, 9, 14])
    rim = [(radius * chance.uniform(0.45, 1), k * math.tau / sides) for k in range(sides)]
    return [(x + r * math.cos(turn), y + r * math.sin(turn)) for r, turn in rim]


def hilly_table(chance):
    """Two overlapping hills with bays, a wood across them, and units tall and short."""
    hills = [
        shaped("hill", blob(chance, 8), height=chance.uniform(1, 3), slope=chance.uniform(0.3, 5))
        for _ in "ab"
    ]
    units = [
        unit(
            *(chance.uniform(0, 20) for _ in "xy"), base=Base(0, 0), height=chance.choice([0.1, 0.5, 1.4, 9])
        )
        for _ in range(6)
    ]
    return Board((20, 20), (), tuple(units), (*hills, shaped("woods", blob(chance, 6), height=0.8)))


def ground(hills, points):
    """The definition of a slope, written out afresh. None of these hills lies wholly on the other."""
    heights = []
    for hill in hills:
        shape = shapely.Polygon(hill.outline)
        inward = shapely.distance(shape.exterior, shapely.points(points)) * shapely.contains_xy(shape, points)
        heights.append(hill.height * np.minimum(inward / hill.slope, 1))
    return np.array(heights)


def depths(board):
    lines = SightLines(Stands(board.units, board.terrain), *np.triu_indices(len(board.units), 1))
    return lines, np.array([lines.depth(["hill"]), lines.depth(["woods"])])


@settings(max_examples=12)
@given(seeds)
def test_depths_agree_with_marching_along_each_line(seed):
    board = hilly_table(random.Random(seed))
    *hills, wood = board.terrain
    places = np.array([each.pose.at for each in board.units])
    levels = ground(hills, places).max(axis=0)
    assert surface_of(hills).height(places) == pytest.approx(levels)
    tops = np.column_stack([places, levels + [each.height for each in board.units]])
    lines, found = depths(board)
    blocked = lines.blocked_by(["hill"])
    for pair, line in enumerate(lines.in_full()):
        start, end = tops[lines.observers[pair]], tops[lines.targets[pair]]
        points = np.linspace(start, end, int(math.dist(start[:2], end[:2]) / STEP) + 2)
        heights, z = ground(hills, points[:, :2]), points[:, 2]
        in_wood = shapely.contains_xy(shapely.Polygon(wood.outline), points[:, :2])
        marched = (z < heights).sum() * STEP, (in_wood & (z < heights.max(axis=0) + 0.8)).sum() * STEP
        assert blocked[pair] == (found[0, pair] > 0)
        assert found[:, pair] == pytest.approx(marched, abs=5 * STEP)
        assert (line.depth("hill"), line.depth("woods")) == pytest.approx(marched, abs=5 * STEP)


@settings(max_examples=15)
@given(seeds)
def test_moving_turning_or_mirroring_slopes_changes_no_depth(seed):
    chance = random.Random(seed)
    board = hilly_table(chance)
    moved = transformed(board, chance.uniform(0, 360), (chance.uniform(-50, 50), 7), chance.random() < 0.5)
    assert depths(moved)[1] == pytest.approx(depths(board)[1], abs=1e-5)


def test_a_sloped_hill_in_sections_blocks_as_the_whole_did():
    board = hilly_table(random.Random(1))
    whole = [block("hill", 4, 16, 4, 16, height=2, slope=3)]
    sections = [block("hill", *across, 4, 16, height=2, slope=3) for across in ((4, 9), (9, 16))]
    cut, uncut = (depths(replace(board, terrain=tuple(hills)))[1] for hills in (sections, whole))
    assert uncut.any()
    assert cut == pytest.approx(uncut, abs=1e-5)
