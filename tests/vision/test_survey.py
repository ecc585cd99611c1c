import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from tabletop_ar.table.layout import FAMILIES
from tabletop_ar.table.pose import Pose, turn_between
from tabletop_ar.vision.readers.stock import TagDetector
from tabletop_ar.vision.survey import MIRRORED, survey
from tests.vision.scenes import camera, hill, layout, photograph, sight, unit, unseen

THROUGH = camera()
UNITS = [
    unit(100, 10, 10, 30),
    unit(101, 26, 12, 200, height=0.2, offset=(0, -1.2)),
    unit(102, 15, 17, size=0.65),
]
TRUTH = layout(UNITS, [hill(22, 8, 30, 16)], camera_height=36)


@pytest.fixture(scope="module")
def picture():
    return photograph(TRUTH, THROUGH)


@pytest.fixture(scope="module")
def detector():
    return TagDetector()


def assert_true(seen, units=UNITS):
    assert [fix.piece for fix in seen.fixes] == [piece.id for piece in units]
    for fix, piece in zip(seen.fixes, units, strict=True):
        assert math.dist(fix.pose.at, piece.pose.at) < 0.04
        assert abs(turn_between(fix.pose.heading, piece.pose.heading)) < 1.5


def test_the_detector_gives_true_corners_in_order_from_a_crop(picture, detector):
    (found,) = detector.detect(picture[280:335, 300:360, 0], origin=(300, 280))
    (true,) = (each for each in sight(TRUTH, THROUGH) if each.tag == 100)
    assert found.tag == 100
    np.testing.assert_allclose(found.corners, true.corners, atol=0.3)


@pytest.mark.parametrize("shape", [(0, 0), (0, 50), (1, 1), (2, 900), (500, 3), (64, 64)])
@pytest.mark.parametrize("decimate", [1, 3])
def test_no_crop_is_too_small(detector, shape, decimate):
    assert (
        detector.detect(np.random.default_rng(0).integers(0, 256, shape, np.uint8), decimate=decimate) == []
    )


def test_threads_may_share_a_detector(picture, detector):
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(detector.detect, [picture[280:335, 300:360, 0]] * 30))
    assert {each.tag for (each,) in found} == {100}


@pytest.mark.parametrize("family", FAMILIES)
def test_large_and_small_tags_of_both_families(family):
    truth = replace(TRUTH, family=family)
    seen = survey(photograph(truth, THROUGH), unseen(truth))
    assert_true(seen)
    assert (seen.mirrored, seen.warnings, seen.unknown_tags) == (False, (), ())


def test_a_mirrored_picture_is_turned_back_with_a_warning(picture):
    seen = survey(np.ascontiguousarray(picture[:, ::-1]), unseen(TRUTH), THROUGH.lens)
    assert_true(seen)
    assert seen.warnings == (MIRRORED,)
    assert (seen.picture == picture).all()


def test_a_stranger_is_listed_and_a_reserve_stays_missing(picture):
    seen = survey(picture, unseen(replace(TRUTH, units=(*UNITS[1:], unit(300, 5, 5)))))
    assert_true(seen, UNITS[1:])
    (unknown_tag,) = seen.unknown_tags
    assert (unknown_tag.tag, *unknown_tag.at, unknown_tag.size) == pytest.approx((100, 10, 10, 1.3), abs=0.03)


@pytest.mark.parametrize("piece", [UNITS[0], UNITS[2]], ids=["large", "small"])
def test_one_tag_in_two_places_names_both_and_is_not_guessed(piece):
    twice = photograph(replace(TRUTH, units=(piece, replace(piece, pose=Pose(19, 6)))), THROUGH)
    scenario = replace(TRUTH, units=(piece,))
    seen = survey(twice, unseen(scenario))
    assert f"({piece.name}) is at ({piece.pose.x}, {piece.pose.y}) in and at (19, 6) in" in seen.warnings[0]
    assert not seen.fixes
    assert_true(survey(twice, scenario), [piece])


def test_a_wrong_tag_size_is_named(picture):
    seen = survey(picture, unseen(replace(TRUTH, units=(unit(100, 0, 0, size=1.0),))))
    assert "Unit 100 looks 33 mm, not 25 mm" in seen.warnings[0]
