import pytest
from hypothesis import given
from hypothesis import strategies as st

from tabletop_ar.vision.readers.small.finding.sizes import REACH, apparent_sizes, search_sizes
from tests.vision import scenes


def test_a_tag_halfway_to_the_camera_looks_twice_its_size():
    units = [scenes.unit(100, 5, 5, size=1), scenes.unit(101, 9, 9, size=1, height=3, elevation=6)]
    sizes = apparent_sizes(
        scenes.layout(units, [scenes.hill(0, 0, 3, 3, height=18)]), scenes.camera(height=36)
    )
    assert sizes[100] == pytest.approx((1, 2))
    assert sizes[101] == pytest.approx((4 / 3, 4 / 3))


def test_like_sizes_share_one_search():
    assert len(search_sizes([(0.55, 0.57), (0.56, 0.58), (1.0, 1.03)])) == 2


@given(st.lists(st.tuples(st.floats(0.2, 3), st.floats(1, 2)), max_size=8), st.floats(0, 1))
def test_every_size_is_within_reach_of_a_search(spans, share):
    searches = search_sizes((least, least * growth) for least, growth in spans)
    for least, growth in spans:
        size = least * growth**share
        assert min(max(size / each, each / size) for each in searches) <= REACH * 1.002
