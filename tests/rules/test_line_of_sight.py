from functools import partial

import pytest

from tests.rules.skirmish import block, enemy, rule, unit

look = partial(rule, "line-of-sight", unit(0, kind="anything"), enemy(500, kind="at all"))


@pytest.mark.parametrize(
    ("terrain", "options", "cover"),
    [
        ([], {}, "open"),
        ([block("hill", 5, 6)], {}, "blocked"),
        ([block("smoke", 5, 6)], {}, "blocked"),
        ([block("building", 5, 6)], {}, "blocked"),
        ([block("building", 498, 502)], {}, "cover"),
        ([block("wall", 5, 6)], {}, "cover"),
        ([block("wall", 5, 6)], {"walls_block": True}, "blocked"),
        ([block("woods", 5, 6.9)], {}, "cover"),
        ([block("woods", 5, 7)], {}, "blocked"),
        ([block("woods", 5, 7)], {"woods_depth": 3}, "cover"),
        ([block("woods", 5, 5.1)], {"woods_depth": 0}, "blocked"),
        ([], {"woods_depth": 0}, "open"),
    ],
)
def test_a_unit_sees_whatever_no_terrain_hides(terrain, options, cover):
    ruling = look(*terrain, **options)
    assert (ruling.cover, ruling.spotted) == (cover, cover != "blocked")


def test_a_line_is_cut_where_the_wood_grows_too_deep():
    assert look(block("woods", 5, 6), block("woods", 9, 15)).cut == pytest.approx((10, 0), abs=1e-4)


def test_sight_may_be_limited():
    assert look(max_range=499).spotted
    assert "Nothing is seen beyond 498 in" in look(max_range=498).why
    assert not look(max_range=498).spotted
