"""With no anchors, the camera's pose is kept by the picture's own detail."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tabletop_ar.vision.tracking.tracker import FROZEN
from tests.vision import scenes
from tests.vision.tracking.rig import PLACES, Rig, knocked, table

CORNERS = np.array([[0, 0], [36, 0], [36, 24], [0, 24]])
GRID = np.array([(x, y) for x in (3, 18, 33) for y in (3, 12, 21)])


class BareRig(Rig):
    """A table with clicked corners, and scraps of scenery strewn over it."""

    def __init__(self, tagged=True, clicked=CORNERS):
        corners = (scenes.camera().image_from_table(clicked) + 0.5) / scenes.camera().size
        truth = table(anchors=(), corners=tuple(map(tuple, corners)), camera_height=36)
        super().__init__(truth if tagged else replace(truth, units=()))
        rng = np.random.default_rng(2)
        spots = rng.uniform(0, (36, 24), (250, 2))
        clear = [at for at in spots if min(math.dist(at, place) for place in PLACES.values()) > 2]
        self.scenery = [(at + rng.uniform(-0.7, 0.7, (3, 2)), int(rng.integers(30, 220))) for at in clear]

    def pixels(self):
        picture = super().pixels()
        for outline, shade in self.scenery:
            points = (16 * self.camera.image_from_table(outline)).round().astype(np.int32)
            cv2.fillConvexPoly(picture, points, (shade,) * 3, cv2.LINE_AA, 4)
        return picture

    def measured(self):
        """Where the tracker puts some points of the table."""
        return self.report.registration.table_from_image(self.camera.image_from_table(GRID))


def at_size(camera, size):
    return replace(camera, lens=camera.lens.for_size(size))


def test_no_piece_moves_when_the_camera_is_knocked_and_the_stream_then_shrinks():
    rig = BareRig().started()
    rig.camera = knocked(rig.camera, (1, -1.2, 0.5))
    assert rig.play(1, rate=4) == []
    rig.camera = at_size(rig.camera, (768, 432))
    poses = {unit.id: unit.pose for unit in rig.layout.units}
    assert all(fix.pose == poses[fix.piece] for fix in rig.play(1, rate=4))
    assert {unit.state for unit in rig.layout.units} == {"seen"} and rig.report.registration.size == (
        768,
        432,
    )


def test_correcting_the_cameras_height_after_a_knock_does_not_bring_back_the_old_corners():
    rig = BareRig().started()
    rig.camera = knocked(rig.camera, (1, -1.2, 0.5))
    rig.play(1, rate=4)
    rig.layout = replace(rig.layout, camera_height=36.5)
    rig.play(1, rate=4)
    assert all(math.dist(rig[tag].pose.at, at) < 0.15 for tag, at in PLACES.items())


def test_points_on_the_edges_still_count_after_a_knock():
    rig = BareRig(tagged=False, clicked=np.vstack([CORNERS, (18, 0), (18, 24)]))
    rig.play(1, rate=4)
    rig.camera = knocked(rig.camera, (1, -1.2, 0.5))
    rig.play(1, rate=4)
    rig.layout = replace(rig.layout, camera_height=36.5)
    rig.play(1, rate=4)
    np.testing.assert_allclose(rig.report.registration.edge_points, [(18, 0), (18, 24)], atol=0.1)
    np.testing.assert_allclose(rig.measured(), GRID, atol=0.1)


@pytest.mark.parametrize(
    "steps",
    [[(0.04, 0.05, 0.02)] * 10, [(0.3, -0.2, 0.1)] * 4, [(1, -2, 4), (0, 0, 0), (0, 0, 0)]],
    ids=["creeping", "drifting", "knocked"],
)
def test_a_table_with_nothing_printed_is_measured_the_same_at_two_frames_a_second(steps):
    rig = BareRig(tagged=False)
    rig.play(1, rate=2)
    before = rig.measured()
    for degrees in steps:
        rig.camera = knocked(rig.camera, degrees)
        rig.play(0.5, rate=2)
    assert rig.report.measuring and np.abs(rig.measured() - before).max() < 0.05


def test_another_view_at_another_size_freezes_positions_rather_than_guess():
    rig = BareRig(tagged=False)
    rig.play(1, rate=2)
    rig.scenery, rig.camera = [], at_size(rig.camera, (768, 432))
    rig.play(2, rate=2)
    assert rig.report.warnings == (FROZEN,) and not rig.report.measuring


def test_a_move_is_followed_while_an_anchored_picture_drifts_at_two_frames_a_second():
    rig, said = Rig().started(), []
    for step in range(8):
        if step == 3:
            rig.move(101, 17, 13)
        rig.camera = knocked(rig.camera, (0.1, 0.1, 0.05))
        said += rig.play(0.5, rate=2)
    assert {fix.piece for fix in said} == {"u101"} and math.dist(rig[101].pose.at, (17, 13)) < 0.06


def test_a_nudge_that_keeps_pace_with_the_drift_is_noticed():
    rig = Rig().started()
    rig.play(2, rate=2)
    pixel, rig.camera = rig.camera.image_from_table(PLACES[101]), knocked(rig.camera, (0, 0.25, 0))
    place = rig.camera.table_from_image(pixel).tolist()
    rig.move(101, *place)
    assert [fix.piece for fix in rig.play(1, rate=2)] == ["u101"] and math.dist(
        rig[101].pose.at, place
    ) < 0.05
