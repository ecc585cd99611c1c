from dataclasses import replace

import numpy as np
import pytest

from tabletop_ar.table.layout import FAMILIES
from tabletop_ar.table.tag_ids import tag_order
from tabletop_ar.vision.readers.small.light import Blur
from tabletop_ar.vision.readers.small.limits import RELIABLE_PIXELS
from tabletop_ar.vision.readers.small.reader import SmallTagReader
from tabletop_ar.vision.readers.stock import TagDetector, TagSighting
from tests.vision import scenes
from tests.vision.readers.small import tables

TAGS = range(100, 124)
BLUR = Blur(0.9, 1.0)


class Table:
    def __init__(self, layout=None, shade=tables.GRASS, camera=tables.CAMERA):
        self.layout, self.light = layout or tables.parade(TAGS, 12), tables.mat(shade)
        self.true = [each for each in tables.lay_tags(self.light, self.layout, camera=camera) if each.tag > 7]
        self.reader = SmallTagReader(scenes.unseen(self.layout), camera, BLUR)

    @property
    def grey(self):
        return tables.Webcam().develop(self.light)

    def read(self, **keys):
        return self.reader.read(self.grey, self.layout.tagged, **keys)


def ids(sightings):
    return sorted(each.tag for each in sightings)


@pytest.mark.parametrize("shade", [tables.GRASS, tables.SNOW])
@pytest.mark.parametrize("family", FAMILIES)
def test_reads_every_tag_at_the_size_that_plans_rely_on(family, shade):
    table = Table(tables.parade(TAGS, RELIABLE_PIXELS[family], family=family), shade)
    found = table.read()
    assert ids(found) == list(TAGS)
    errors = tables.matches(found, table.true)
    assert len(errors) == len(TAGS) and max(errors.values()) < 0.5


def test_reads_tags_of_which_the_stock_detector_reads_none():
    table = Table(tables.parade(tag_order("tag36h11")[:24], 9))
    assert not {*ids(TagDetector().detect(table.grey))} & table.layout.tagged.keys()
    assert len(tables.matches(table.read(), table.true)) == 24


def test_reads_slanted_tags_on_a_high_hill_in_uneven_light():
    camera = scenes.camera(height=30, tilt=35)
    table = Table(tables.parade(TAGS, 15, terrain=[scenes.hill(13, 0, 28, 24, height=5)]), camera=camera)
    table.light *= np.linspace(0.15, 1, table.light.shape[1], dtype=np.float32)
    assert len(tables.matches(table.read(), table.true)) == len(TAGS)


def test_reads_tags_of_several_sizes_at_once():
    units = [
        scenes.unit(100 + i, 6 + 4.5 * i, 12, 40 * i, size) for i, size in enumerate([0.6, 0.8, 1.2, 2.4])
    ]
    table = Table(scenes.layout(units))
    assert len(tables.matches(table.read(), table.true)) == 4


def test_reads_tags_with_the_edge_of_a_shadow_across_them():
    table = Table(tables.parade(TAGS, 15))
    for angle, tag in enumerate(table.true):
        tables.cover(table.light, tag, 0.45, angle, dim=0.55)
    errors = tables.matches(table.read(), table.true)
    assert len(errors) >= 22 and max(errors.values()) < 0.6


def test_a_strangers_tag_is_never_taken_for_ours():
    table = Table(tables.parade(range(20, 180), 9))
    absent = tables.parade(range(180, 587), 9)
    reader = SmallTagReader(absent, tables.CAMERA, BLUR)
    assert reader.read(table.grey, absent.tagged) == []
    unknown_tags = reader.read(table.grey, absent.tagged, unknown_tags=True)
    assert len(tables.matches(unknown_tags, table.true)) == len(unknown_tags) > 140


def test_a_mirrored_tag_is_no_tag():
    table = Table()
    assert table.reader.read(table.grey[:, ::-1], TAGS, unknown_tags=True) == []


def test_a_copy_of_another_size_is_not_the_piece():
    table = Table()
    first, *others = table.layout.units
    larger = replace(table.layout, units=(replace(first, mount=replace(first.mount, size=1.3)), *others))
    assert ids(SmallTagReader(larger, tables.CAMERA, BLUR).read(table.grey, TAGS)) == list(TAGS[1:])


def test_a_tag_that_is_there_twice_is_read_twice():
    assert ids(Table(tables.parade([100, 100], 12)).read()) == [100, 100]


def test_searches_only_the_regions_and_reports_a_tag_in_two_of_them_once():
    table = Table()
    x, y = table.true[5].centre.astype(int).tolist()
    regions = [(x - 3, y - 3, x + 3, y + 3), (x - 20, y - 20, x + 20, y + 20), (0, 0, 4, 4)]
    assert ids(table.read(regions=regions)) == [105]
    assert table.read(regions=[]) == []


def test_skips_the_ground_under_known_tags():
    table = Table()
    assert ids(table.read(known=table.true[2:])) == [100, 101]


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_picture_has_no_tags(level):
    table = Table()
    blank = np.full(table.light.shape, level, np.uint8)
    assert table.reader.read(blank, TAGS) == table.reader.confirm(blank, table.true) == []


def test_tags_too_small_for_any_reader_are_not_searched_for():
    assert SmallTagReader(tables.parade(TAGS, 0.01), tables.CAMERA, BLUR).read(Table().grey, TAGS) == []


@pytest.mark.parametrize("pixels", [11, 36])
def test_confirming_measures_a_tag_afresh(pixels):
    table = Table(tables.parade(TAGS, pixels))
    rough = [TagSighting(each.tag, each.corners + np.array([0.5, -0.4])) for each in table.true]
    fresh = table.reader.confirm(table.grey.astype(np.float32), rough)
    assert [each.tag for each in fresh] == list(TAGS)
    assert max(np.linalg.norm(a.centre - b.centre) for a, b in zip(fresh, table.true, strict=True)) < 0.15


def test_another_tag_in_the_same_place_is_not_confirmed():
    table = Table()
    assert (
        table.reader.confirm(table.grey, [TagSighting(each.tag + 1, each.corners) for each in table.true])
        == []
    )


@pytest.mark.parametrize("shade", [0.04, 0.35, 0.8])
def test_a_half_covered_tag_gives_nothing(shade):
    table = Table()
    for angle, tag in enumerate(table.true):
        tables.cover(table.light, tag, 0.5, angle, shade)
    assert table.reader.confirm(table.grey, table.true) == table.read(unknown_tags=True) == []
