import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tabletop_ar.problems import Problem
from tabletop_ar.vision.check.table_finder import find_table
from tabletop_ar.vision.readers.stock import TagDetector
from tabletop_ar.vision.survey import survey
from tests.vision import scenes
from tests.vision.readers.small import tables
from tests.vision.tracking.rig import Rig

PIECE = scenes.unit(100, 12, 9, size=0.7)


def table_with_anchors_of(pixels):
    return scenes.layout([PIECE], anchors=scenes.anchors(size=pixels / tables.PIXELS_PER_INCH))


def photo(light):
    return cv2.cvtColor(tables.Webcam().develop(light), cv2.COLOR_GRAY2BGR)


@pytest.mark.parametrize(("pixels", "tilt"), [(11, 3), (14, 25)])
def test_a_table_is_registered_from_anchors_too_small_for_the_stock_detector(pixels, tilt):
    truth, light, camera = table_with_anchors_of(pixels), tables.mat(), scenes.camera(tilt=tilt)
    tables.lay_tags(light, truth, camera=camera)
    assert len(TagDetector().detect(photo(light)[..., 0].copy())) < 4
    seen = survey(photo(light), scenes.unseen(truth))
    assert len(seen.registration.anchors) == 8
    assert math.dist(seen.fixes[0].pose.at, PIECE.pose.at) < min(seen.fixes[0].error, 0.1)


def test_a_partly_covered_anchor_is_found_once_the_others_say_where():
    truth, light = table_with_anchors_of(36), tables.mat()
    tables.cover(light, tables.lay_tags(light, truth)[5], 0.35, 1.0, shade=0.1)
    assert 5 not in [each.tag for each in TagDetector().detect(photo(light)[..., 0].copy())]
    assert find_table(photo(light), truth, None, "in").registration.anchors == tuple(range(8))


def test_other_small_tags_are_not_taken_for_anchors():
    truth, light = table_with_anchors_of(12), tables.mat()
    tables.lay_tags(light, replace(truth, anchors=[replace(a, tag=a.tag + 20) for a in truth.anchors]))
    with pytest.raises(Problem, match="None of the 8 anchors"):
        survey(photo(light), truth)


def test_a_camera_follows_a_game_with_small_anchors_through_a_hard_knock():
    rig = Rig(table_with_anchors_of(11))
    rig.play(1)
    assert len(rig.report.registration.anchors) == 8
    rig.camera = scenes.camera(height=38, tilt=9, roll=6)
    rig.play(2.5, rate=4)
    assert rig[100].state == "seen" and math.dist(rig[100].pose.at, PIECE.pose.at) < 0.1
    assert np.linalg.norm(rig.report.registration.position - rig.camera.position) < 8
    assert rig.report.registration.tilt == pytest.approx(9, abs=2)
