import numpy as np
import pytest

from tabletop_ar.vision.readers.partial.dead_ends import DeadEnds
from tabletop_ar.vision.readers.partial.identify import identify
from tabletop_ar.vision.readers.partial.reader import PartialTagReader
from tabletop_ar.vision.readers.small.reader import SmallTagReader
from tests.vision.readers.partial.awkward import ABSENT, BLUR, AwkwardTable
from tests.vision.readers.small import tables

TAGS = range(100, 112)


def picture_of(table):
    return tables.Webcam().develop(table.light)


def read(table, wanted=TAGS, **keys):
    return table.reader(wanted).read(picture_of(table), {*wanted, *ABSENT}, known=table.anchors, **keys)


@pytest.mark.parametrize(
    "make",
    [
        lambda: AwkwardTable(TAGS, tilt=35),
        lambda: AwkwardTable(TAGS, scale=0.87),
        lambda: AwkwardTable(TAGS, tilt=15).shadow(0.5),
        lambda: AwkwardTable(TAGS, tilt=15, shade=tables.DESERT).cover(0.35),
        lambda: AwkwardTable(TAGS, pixels=30, tilt=15).cover(0.35),
        lambda: AwkwardTable(TAGS, pixels=9, tilt=15, family="tagStandard41h12").cover(0.3),
    ],
    ids=["tilted", "printed small", "shadowed", "covered", "large and covered", "the other family"],
)
def test_reads_tags_that_the_small_tag_reader_cannot(make):
    table = make()
    found = read(table)
    assert len(tables.matches(found, table.true)) == len(found) >= len(TAGS) - 2
    assert len(SmallTagReader(table.layout, tables.CAMERA, BLUR).read(picture_of(table), TAGS)) < 9


def test_less_need_be_seen_of_a_tag_that_was_just_lifted():
    table = AwkwardTable(TAGS, tilt=10).cover(0.5)
    grey, reader, everything = picture_of(table), table.reader(), {*TAGS, *ABSENT}
    lifted = [
        each
        for tag in table.true
        for each in reader.read(grey, everything, [table.around(tag)], table.anchors, lifted=[tag.tag])
    ]
    assert len(tables.matches(lifted, table.true)) == len(lifted) >= 9
    assert len(lifted) > len(read(table))


def test_the_stated_noise_grows_with_the_cover_and_holds_the_error():
    clear, covered = (AwkwardTable(TAGS, tilt=15).cover(share) for share in (0, 0.4))
    found, true = read(covered), {each.tag: each.corners for each in covered.true}
    assert np.mean([each.noise for each in found]) > 1.1 * np.mean([each.noise for each in read(clear)])
    assert np.mean([((each.corners - true[each.tag]) / each.noise) ** 2 for each in found]) < 1.5


@pytest.mark.parametrize("share", [0, 0.4, 0.7])
def test_another_tag_is_not_taken_for_one_that_was_just_lifted(share):
    assert read(AwkwardTable(range(200, 212), tilt=20).cover(share), lifted=TAGS[:2]) == []


def test_a_tag_that_seems_to_be_in_two_places_is_not_reported():
    assert [each.tag for each in read(AwkwardTable([100, 100, 101], tilt=30))] == [101]


def test_searches_only_the_regions_and_not_under_known_tags():
    table = AwkwardTable(TAGS, tilt=30)
    regions = [table.around(table.true[3]), table.around(table.true[3]), table.around(table.true[4])]
    assert [each.tag for each in table.reader().read(picture_of(table), TAGS, regions, table.true[4:])] == [
        103
    ]


@pytest.mark.parametrize("level", [0, 128, 255])
def test_a_blank_picture_has_no_tags(level):
    table = AwkwardTable(TAGS)
    assert table.reader().read(np.full(table.light.shape, level, np.uint8), TAGS, lifted=TAGS) == []


def test_a_dark_imitation_is_doubted_beside_real_paper():
    table = AwkwardTable(TAGS[:1], tilt=20).cover(0.3)
    assert len(read(table)) == 1
    tables.cover(table.light, table.true[0], 1.0, 0, dim=0.08)
    assert read(table) == []


def test_a_dead_end_is_examined_again_only_when_it_looks_different(monkeypatch):
    clutter = AwkwardTable([100], cells_of=lambda family, tag: np.indices((10, 10))[0] // 2 % 2 == 0)
    ours = AwkwardTable([100], tilt=20).cover(0.3)
    reader, examined = PartialTagReader(ours.layout, tables.CAMERA, BLUR, DeadEnds()), []

    def counted(grey, warps, *rest):
        examined.append(len(warps))
        return identify(grey, warps, *rest)

    monkeypatch.setattr("tabletop_ar.vision.readers.partial.reader.identify", counted)
    region = [ours.around(ours.true[0])]
    for seed in (1, 2):
        assert reader.read(tables.Webcam().develop(clutter.light, seed), {100}, region) == []
    assert len(examined) == 1
    assert [each.tag for each in reader.read(picture_of(ours), {100}, region)] == [100]
