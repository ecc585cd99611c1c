import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from tabletop_ar.table.pieces import Base
from tabletop_ar.table.ranges import Bases, nearest_points, range_between
from tests.rules.skirmish import enemy, unit

SQUARE, LONG = Base(2, 2, round=False), Base(1, 8, round=False)


@pytest.mark.parametrize(
    ("one", "other", "inches"),
    [
        (unit(0), enemy(3, 4), 4),
        (unit(0, base=Base(3, 3)), enemy(10), 8),
        (unit(0, base=LONG), enemy(10), 5.5),
        (unit(0, base=LONG, heading=90), enemy(10), 9),
        (unit(0, base=SQUARE), enemy(5, 6, base=SQUARE), 5),
        (unit(0, base=SQUARE, heading=45), enemy(5, base=SQUARE), 4 - math.sqrt(2)),
        (unit(0), enemy(0.3), 0),
        (unit(0, base=Base(9, 9, round=False)), enemy(1, base=SQUARE), 0),
        (unit(0, base=LONG), enemy(2, 2, base=LONG, heading=90), 0),  # a cross: no corner is inside the other
    ],
)
def test_range_is_between_nearest_edges(one, other, inches):
    assert Bases([one, other]).gaps(np.array([0, 1]), np.array([1, 0])) == pytest.approx([inches, inches])
    assert range_between(one, other) == pytest.approx(inches)
    assert math.dist(*nearest_points(one, other)) == pytest.approx(inches, abs=1e-9)


def test_the_tape_is_held_on_the_rims():
    assert np.ravel(nearest_points(unit(0, base=SQUARE), enemy(4, 5))) == pytest.approx([1, 1, 3.7, 4.6])
    assert np.ravel(nearest_points((0, 3), unit(0))) == pytest.approx([0, 3, 0, 0.5])


def test_centres_and_points():
    assert range_between(unit(0, base=LONG), enemy(3, 4), centres=True) == 5
    assert range_between((1, 1), (4, 5)) == 5


lengths, places = st.floats(0.2, 6), st.floats(-8, 8)
bases = st.builds(Base, lengths, lengths, st.booleans())
units = st.builds(unit, places, places, heading=st.floats(0, 360), base=bases)


@given(units, units)
def test_ranges_agree_with_the_drawn_outlines(one, other):
    drawn = shapely.Polygon(one.footprint).distance(shapely.Polygon(other.footprint))
    assert Bases([one, other]).gaps(np.array([0]), np.array([1]))[0] == pytest.approx(drawn, abs=0.02)
