"""Oval bases: ranges against known geometry, and against finely traced outlines."""

import random

import numpy as np
import pytest
import shapely
from shapely import affinity

from tabletop_ar.documents.sheets.tabs import tab
from tabletop_ar.table.pieces import Base, Mount
from tabletop_ar.table.ranges import Bases, range_between
from tests.rules.skirmish import enemy, unit

OVAL = Base(2, 6, round=False, oval=True)
ONE, OTHER = np.array([0]), np.array([1])


@pytest.mark.parametrize(
    ("one", "other", "inches"),
    [
        (unit(0, base=OVAL), enemy(10), 6.5),
        (unit(0, base=OVAL, heading=90), enemy(10), 8.5),
        (unit(0, base=OVAL), enemy(10, base=OVAL, heading=90), 6),
        (unit(0, base=OVAL), enemy(0, 5, base=Base(2, 40, round=False)), 3),
        (unit(0, base=Base(2, 2, round=False, oval=True)), enemy(3, 4), 3.5),
        (unit(0, base=OVAL), enemy(0, base=OVAL, heading=90), 0),
    ],
)
def test_range_is_from_the_curve(one, other, inches):
    assert Bases([one, other]).gaps(ONE, OTHER) == pytest.approx([inches], abs=1e-5)
    assert range_between(one, other) == pytest.approx(inches, abs=1e-4)


def traced(model):
    base, pose = model.base, model.pose
    shape = (
        shapely.Point(0, 0).buffer(0.5, 500) if base.round or base.oval else shapely.box(-0.5, -0.5, 0.5, 0.5)
    )
    turned = affinity.rotate(affinity.scale(shape, base.depth, base.width), pose.heading, origin=(0, 0))
    return affinity.translate(turned, pose.x, pose.y)


def test_crowded_bases_of_every_shape_agree_with_their_outlines():
    luck = random.Random(4)

    def model(shape):
        width, depth = luck.uniform(0.3, 7), luck.uniform(0.3, 7)
        base = Base(width, width) if shape == "round" else Base(width, depth, False, shape == "oval")
        return unit(luck.uniform(0, 9), luck.uniform(0, 9), base=base, heading=luck.uniform(0, 360))

    for shape in ("round", "oval", "oblong") * 25:
        pair = [model("oval"), model(shape)]
        true = traced(pair[0]).distance(traced(pair[1]))
        assert Bases(pair).gaps(np.array([0, 1]), np.array([1, 0])) == pytest.approx([true] * 2, abs=5e-5)


def test_the_rim_and_the_extent_of_an_oval():
    bases, along = Bases([unit(0, base=OVAL)]), np.array([0.5**0.5])
    assert bases.rim(ONE, along, along) == pytest.approx([(0.5 / 9 + 0.5) ** -0.5])
    assert bases.extent(ONE, along, along) == pytest.approx([(4.5 + 0.5) ** 0.5])


def test_a_printed_tab_has_the_ovals_outline():
    base, mount = Base(1, 1.5, round=False, oval=True), Mount(100, 0.5, offset=(0, -1.1))
    card = tab(unit(0, base=base), mount, "tag36h11")
    (printed,) = next(mark for mark in card.marks if getattr(mark, "fill", "") == "#f0f0f0").paths
    assert shapely.Polygon(printed).area == pytest.approx(np.pi / 4 * 25.4 * 38.1, rel=0.005)
