import numpy as np
import pytest

from tabletop_ar.table.layout import FAMILIES, FAMILY_SIZES
from tabletop_ar.table.tag_ids import free_tags, tag_order
from tabletop_ar.vision.readers.codes import SIZE_IN_CELLS, family_cells, tag_cells
from tabletop_ar.vision.readers.id_order import differences, distinct_order
from tabletop_ar.vision.readers.stock import SQUARE, TagDetector


@pytest.mark.parametrize("family", FAMILIES)
def test_the_detector_reads_each_picture_as_its_id_upright_and_at_its_stated_size(family):
    detector = TagDetector(family)
    assert len(family_cells(family)) == FAMILY_SIZES[family]
    for tag in (0, 300, FAMILY_SIZES[family] - 1):
        picture = np.kron(
            np.pad(tag_cells(family, tag), 2, constant_values=True), np.full((10, 10), 255, np.uint8)
        )
        (seen,) = detector.detect(picture)
        square = SQUARE * (10, -10) * SIZE_IN_CELLS[family] + (len(picture) - 1) / 2
        assert seen.tag == tag
        assert seen.corners == pytest.approx(square, abs=1)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_id_is_handed_out_once(family):
    assert sorted(tag_order(family)) == list(range(FAMILY_SIZES[family]))
    first, second, third = tag_order(family)[:3]
    assert next(free_tags(family, {first, second})) == third


def test_the_stored_order_is_the_one_worked_out():
    assert list(tag_order("tag36h11")) == distinct_order("tag36h11")


def test_the_first_ids_handed_out_are_less_alike_than_consecutive_ones():
    apart = differences("tag36h11")
    chosen, consecutive = (
        apart[np.ix_(tags, tags)].min() for tags in (tag_order("tag36h11")[:60], range(100, 160))
    )
    assert chosen > 1.5 * consecutive
