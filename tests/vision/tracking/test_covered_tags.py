import math

import pytest

from tests.vision.tracking.rig import Rig, table

SIZES = pytest.mark.parametrize("size", [1.3, 0.65], ids=["large", "small"])


@SIZES
def test_a_tag_that_is_partly_covered_where_it_lies_stays_seen_and_still(size):
    rig = Rig(table(size)).started()
    before = rig[100]
    rig.cover((6.85, 7), radius=1)
    assert rig.play(1.5, rate=4) == []
    assert rig[100] == before


@SIZES
def test_a_piece_set_down_with_its_tag_partly_covered_is_followed(size):
    rig = Rig(table(size)).started()
    rig.move(100, 26, 12)
    rig.cover((24.85, 12), radius=1)
    rig.play(0.6)
    assert math.dist(rig[100].pose.at, (26, 12)) < min(rig[100].error, 0.1)
