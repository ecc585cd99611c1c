from dataclasses import replace

import numpy as np
import pytest

from tabletop_ar.table.pieces import Base
from tabletop_ar.table.pose import Pose
from tabletop_ar.table.stands import Stands
from tabletop_ar.table.true_sight.eye_view import eye_view
from tabletop_ar.table.true_sight.horizon import Obstacles
from tabletop_ar.table.true_sight.shares import visible_shares
from tests.table.ray_cast import cast, model, piece, random_table

EYE = model("A", 0, 0, height=1)
# Its face is 20 in away, 2 in wide and 2 in tall.
TANK = model("B", 20.5, 0, height=2, base=Base(2, 1, round=False), heading=0)


def box(kind, left, near, right, far, height, **more):
    return piece(kind, [(left, near), (right, near), (right, far), (left, far)], height, **more)


def shares(terrain, *units, block=False):
    obstacles = Obstacles(units=np.ones(len(units), bool) if block else None)
    return visible_shares(Stands(units, terrain), np.array([0]), np.array([1]), obstacles)


@pytest.mark.parametrize(
    ("terrain", "expected"),
    [
        ([], 1),
        # Level with the eye, it hides the lower inch.
        ([box("wall", 10, -5, 10.2, 5, 1)], 0.5),
        # A quarter inch above the eye at half way is half an inch at the target.
        ([box("wall", 10, -5, 10.2, 5, 1.25)], 0.25),
        ([box("wall", 10, -5, 10.2, 5, 1.5)], 0),
        ([box("building", 10, 0, 12, 5, 3)], 0.5),
        ([box("building", 10, 0, 12, 5, 3), box("wall", 5, -5, 5.2, 5, 1)], 0.25),
        ([box("building", 18, -5, 23, 5, 3)], 1),
        ([box("building", 25, -5, 27, 5, 3)], 1),
        ([box("woods", 10, -5, 11.9, 5, 3)], 1),
        ([box("woods", 10, -5, 12.1, 5, 3)], 0),
        ([box("woods", 10, -5, 14, 5, 1)], 0.5),
        ([box("smoke", -2, -2, 2, 2, 2)], 0),
        ([box("hill", 8, -9, 12, 9, 1.25, slope=2)], 0.25),
    ],
)
def test_shares_follow_from_similar_triangles(terrain, expected):
    assert shares(terrain, EYE, TANK).visible[0] == pytest.approx(expected, abs=0.015)


def test_a_gap_of_any_width_is_found():
    houses = [box("building", 6, 0.052, 8, 5, 3), box("building", 13, -5, 15, 0.08, 3)]
    assert 0 < shares(houses, EYE, TANK).visible[0] < 0.01
    houses[1] = box("building", 13, -5, 15, 0.09, 3)
    assert shares(houses, EYE, TANK).visible[0] == 0


def test_units_block_but_never_for_their_own_squad():
    screen = model("A2", 10, 0, height=3, base=Base(2, 2))
    assert shares([], EYE, TANK, screen).visible[0] == 1
    assert shares([], EYE, TANK, screen, block=True).visible[0] == 0
    for own, side in ((0, "A"), (1, "B")):
        units = [EYE, TANK, replace(screen, side=side, detachment="First")]
        units[own] = replace(units[own], detachment="First")
        assert shares([], *units, block=True).visible[0] == 1


@pytest.mark.parametrize(("corner", "close"), [(-0.9, False), (-0.53, True), (-0.47, True), (0, False)])
def test_a_corner_near_the_targets_edge_is_a_close_call(corner, close):
    """The line to the target's edge passes the house's near face half an inch aside."""
    house, measured = (
        [box("building", 10, corner, 10.5, 5, 3)],
        [replace(unit, error=0.1) for unit in (EYE, TANK)],
    )
    assert shares(house, *measured).close_call[0] == close
    assert not shares(house, EYE, TANK).close_call[0]


@pytest.mark.parametrize("seed", range(4))
def test_shares_agree_with_an_independent_ray_cast(seed):
    (terrain, units), block = random_table(seed), seed % 2
    observers, targets = np.nonzero(~np.eye(len(units), dtype=bool))
    obstacles = Obstacles(units=np.ones(len(units), bool) if block else None)
    found = visible_shares(Stands(units, terrain), observers, targets, obstacles).visible
    partly = np.flatnonzero((found > 0) & (found < 1))
    assert len(partly) > 5
    for pair in (*partly[:: len(partly) // 5], *range(0, len(found), 18)):
        ends = units[observers[pair]], units[targets[pair]]
        others = [unit for unit in units if block and unit not in ends]
        assert found[pair] == pytest.approx(cast(terrain, *ends, others, 40, 0.04), abs=0.05)


def test_what_moving_within_the_errors_would_change_is_marked_close():
    random, flipped, marked = np.random.default_rng(0), 0, 0
    for seed in range(6):
        terrain, units = random_table(seed, units=24)
        pairs = (*np.nonzero(~np.eye(24, dtype=bool)), Obstacles(units=np.ones(24, bool)))
        stated = visible_shares(Stands([replace(unit, error=0.1) for unit in units], terrain), *pairs)
        moved = [replace(u, pose=Pose(*random.normal(u.pose.at, 0.04), u.pose.heading)) for u in units]
        flips = (visible_shares(Stands(moved, terrain), *pairs).visible > 0) != (stated.visible > 0)
        flipped, marked = flipped + flips.sum(), marked + (flips & stated.close_call).sum()
        assert stated.close_call.mean() < 0.2
    assert flipped > 20 and marked >= 0.9 * flipped


def test_the_eye_picture_has_the_obstacle_on_the_side_where_it_stands():
    picture = eye_view(Stands((EYE, TANK), [box("building", 10, 0, 12, 5, 3)]), 0, 1, Obstacles())
    middles, on_target = (picture.edges[1:] + picture.edges[:-1]) / 2, picture.top > picture.foot
    hidden = picture.skyline >= picture.top
    assert (hidden == (middles < 0.5))[on_target].all()
    assert (picture.kinds[0], picture.kinds[-1]) == ("building", "")
