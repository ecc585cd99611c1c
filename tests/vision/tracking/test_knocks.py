import math
from dataclasses import replace

import numpy as np
import pytest

from tabletop_ar.vision.survey import MIRRORED
from tabletop_ar.vision.tracking.tracker import FROZEN
from tests.vision import scenes
from tests.vision.tracking.rig import PLACES, SMALL, Rig, knocked, table

ANCHORS = [anchor.at for anchor in scenes.anchors()]


def follows_a_move(rig):
    rig.move(101, 17, 13)
    rig.play(0.6)
    return rig[101].state == "seen" and math.dist(rig[101].pose.at, (17, 13)) < 0.06


def moved_ones(rig, seconds):
    poses = {unit.id: unit.pose for unit in rig.layout.units}
    return [fix.piece for fix in rig.play(seconds) if fix.pose != poses[fix.piece]]


@pytest.mark.parametrize(
    ("degrees", "slide"),
    [
        ((0.1, 0.1, 0), (0, 0, 0)),
        ((0, 0, 0.4), (0, 0, 0)),
        ((0.5, -0.8, 0.5), (0, 0, 0)),
        ((1, 3, 9), (2, 0.5, 4)),
    ],
    ids=["two pixels", "a twist", "a bump", "a shove"],
)
def test_a_knock_is_corrected_with_no_unit_moving(degrees, slide):
    rig = Rig().started()
    rig.camera = knocked(rig.camera, degrees, slide)
    assert rig.play(1.5) == []
    assert rig.report.warnings == () and follows_a_move(rig)


@pytest.mark.parametrize("size", [1.3, SMALL])
def test_the_unmoved_pieces_alone_correct_a_knock_while_another_moves(size):
    rig = Rig(table(size)).started()
    rig.cover(*ANCHORS)
    assert rig.play(1) == [] and rig.report.warnings == ()
    rig.camera = knocked(rig.camera, (0.4, -0.5, 0.3))
    rig.move(104, 13, 11)
    assert moved_ones(rig, 1.5) == ["u104"]
    assert math.dist(rig[104].pose.at, (13, 11)) < 0.06


def test_a_table_shoved_by_the_spacing_of_its_ranks_is_not_mistaken_for_one_that_stayed(monkeypatch):
    monkeypatch.setattr("tabletop_ar.vision.tracking.camera_pose.landmarks._ROUGHLY_ALIKE", 0.3)
    ranks = [scenes.unit(100 + n, 7 + 3 * (n % 8), 6 + 6 * (n // 8), size=SMALL) for n in range(24)]
    rig = Rig(scenes.layout(ranks)).started()
    rig.camera = knocked(rig.camera, (0, 0, 0), (3.3, 0, 0))
    assert moved_ones(rig, 1.5) == []
    assert {unit.state for unit in rig.layout.units} == {"seen"}


def test_a_camera_that_creeps_moves_nobody():
    rig = Rig().started()
    for _ in range(6):
        rig.camera = knocked(rig.camera, (0.03, 0.03, 0))
        assert rig.play(1, rate=2) == []
    assert follows_a_move(rig)


def test_a_knock_that_cannot_be_corrected_freezes_positions_and_says_so():
    rig = Rig().started()
    rig.camera = knocked(rig.camera, (1, 1, 0))
    rig.cover(*ANCHORS, *list(PLACES.values())[2:])
    assert moved_ones(rig, 2.5) == []
    assert rig.report.frozen and rig.report.warnings == (FROZEN,)
    assert {unit.state for unit in rig.layout.units} == {"held"}
    rig.cover()
    assert moved_ones(rig, 1) == []
    assert not rig.report.frozen and {unit.state for unit in rig.layout.units} == {"seen"}


def test_the_lights_going_out_and_coming_on_moves_nobody():
    rig = Rig().started()
    rig.gain = 0.01
    assert moved_ones(rig, 2) == []
    assert {unit.state for unit in rig.layout.units} == {"held"}
    rig.gain = 1
    assert moved_ones(rig, 1.5) == []
    assert rig.report.warnings == () and follows_a_move(rig)


def test_a_whole_tray_of_pieces_pushed_at_once_is_not_taken_for_a_knock():
    rig = Rig().started()
    for tag, (x, y) in PLACES.items():
        rig.move(tag, x + 0.15, y)
    assert len(moved_ones(rig, 1)) == len(PLACES)


def test_anchors_need_never_be_in_sight_together():
    rig = Rig(table(SMALL, anchors=scenes.anchors()[:4]))
    rig.cover(ANCHORS[0])
    assert rig.play(1) == []
    assert "Not seen: 0" in rig.report.warnings[0]
    rig.cover(ANCHORS[2])
    assert len(rig.play(1)) == len(PLACES) and rig.report.warnings == ()


def test_a_slid_anchor_is_named_and_drags_nobody_along():
    rig = Rig(table(anchors=scenes.anchors()[:4])).started()
    first, *rest = rig.truth.anchors
    rig.truth = replace(rig.truth, anchors=(replace(first, at=(2.6, 2)), *rest))
    assert rig.play(1) == []
    assert "Anchor 0" in rig.report.warnings[0]
    rig.truth = replace(rig.truth, anchors=(first, *rest))
    assert rig.play(1) == [] and rig.report.warnings == ()


def test_clicked_corners_survive_a_knock():
    camera = scenes.camera()
    corners = (camera.image_from_table(np.array([[0, 0], [36, 0], [36, 24], [0, 24]])) + 0.5) / camera.size
    rig = Rig(table(anchors=(), corners=tuple(map(tuple, corners)), camera_height=36)).started()
    rig.camera = knocked(rig.camera, (0.4, 0.4, 0.2))
    assert rig.play(1.5) == [] and rig.report.warnings == ()


def test_a_mirrored_feed_is_turned_back_and_said():
    rig = Rig()
    rig.mirrored = True
    assert len(rig.play(1)) == len(PLACES)
    assert rig.report.warnings == (MIRRORED,) and follows_a_move(rig)
    rig.mirrored = False
    assert moved_ones(rig, 4) == []
    assert rig.report.warnings == () and rig[101].state == "seen"


def test_a_camera_that_returns_at_another_size_moves_nobody():
    rig = Rig().started()
    rig.camera = scenes.camera(size=(1280, 720))
    assert rig.play(1) == []
    assert rig.report.registration.size == (1280, 720) and follows_a_move(rig)
