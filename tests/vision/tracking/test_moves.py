import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tabletop_ar.table.pieces import Mount
from tabletop_ar.table.pose import Pose
from tabletop_ar.vision.readers.partial.reader import PartialTagReader
from tabletop_ar.vision.tracking.changes import ChangeDetector
from tabletop_ar.vision.tracking.tag_readers import TagReaders
from tests.vision import scenes
from tests.vision.tracking.rig import PLACES, SMALL, Rig, table

BOTH_READERS = pytest.mark.parametrize("size", [1.3, SMALL])


def near(piece, x, y):
    return math.dist(piece.pose.at, (x, y)) < 0.05


@BOTH_READERS
def test_a_nudge_is_noticed_and_nothing_else_stirs(size):
    rig = Rig(table(size)).started()
    assert all(near(rig[tag], *at) for tag, at in PLACES.items())
    rig.move(101, 15.15, 16)
    (fix,) = rig.play(1)
    assert (fix.piece, fix.state) == ("u101", "seen") and near(fix, 15.15, 16)


def test_a_nudge_made_under_a_hand_is_noticed_even_if_no_thumbnail_shows_it(monkeypatch):
    rig = Rig(table(SMALL)).started()
    rig.play(2)  # until the first search is too old to be tried again
    monkeypatch.setattr(ChangeDetector, "due", lambda self: self._calm & self._to_search)
    for step in range(6):
        rig.cover((14 + 2 * (step % 2), 16), radius=3, shade=60 + 150 * (step % 2))
        rig.play(0.1)
    rig.move(101, 15.15, 16)
    rig.cover()
    (fix,) = rig.play(0.4)
    assert fix.state == "seen" and near(fix, 15.15, 16)


def test_a_turn_on_the_spot_is_noticed():
    rig = Rig().started()
    rig.move(100, 8, 7, heading=208)
    (fix,) = rig.play(1.5)
    assert fix.pose.heading == pytest.approx(208, abs=1)


@pytest.mark.parametrize("inches_a_second", [1, 10])
def test_a_piece_is_reported_where_it_settles_and_not_on_the_way(inches_a_second):
    rig, said = Rig().started(), []
    for step in range(1, 9):
        rig.move(100, 8 + step * inches_a_second / 10, 7)
        said += rig.play(0.1)
    assert not [fix for fix in said if fix.state == "seen"]
    assert near(rig.play(0.4)[-1], 8 + 0.8 * inches_a_second, 7)


def test_noise_flicker_and_dimming_cause_no_report_and_no_wide_search(monkeypatch):
    rig, areas, stock = Rig().started(), [], TagReaders.stock

    def counted(self, grey, regions=None):
        areas.append(sum((r - x) * (b - y) for x, y, r, b in regions) / grey.size if regions else 1)
        return stock(self, grey, regions)

    monkeypatch.setattr(TagReaders, "stock", counted)
    for rig.gain in (1, 0.8, 0.5, 1.05):
        assert rig.play(1) == []
    assert len(areas) == 1 and max(areas) < 0.15


def test_a_trembling_mount_neither_hides_a_nudge_nor_moves_anybody():
    rig, rng = Rig(), np.random.default_rng(0)
    steady = rig.pixels

    def trembling():
        return cv2.warpAffine(steady(), np.column_stack([np.eye(2), rng.normal(0, 0.25, 2)]), (960, 540))

    rig.pixels = trembling
    assert len(rig.play(1)) == len(PLACES)
    rig.move(101, 15.15, 16)
    assert [fix.piece for fix in rig.play(1)] == ["u101"]


def test_a_read_that_fails_once_is_tried_again_within_a_second(monkeypatch):
    rig = Rig().started()
    rig.move(100, 26, 12)
    with monkeypatch.context() as patch:
        patch.setattr(TagReaders, "closer", lambda *given: [])
        patch.setattr(PartialTagReader, "read", lambda *given: [])
        assert rig.play(0.4) == []
    rig.play(0.2)
    assert near(rig[100], 26, 12)


def test_a_passing_hand_leaves_nothing_in_the_record():
    rig = Rig().started()
    for x in range(4, 34, 2):
        rig.cover((x, 7.5), radius=3)
        assert rig.play(0.1) == []
    rig.cover()
    assert rig.play(1.5) == []


def test_a_covered_piece_is_held_and_comes_back_to_the_last_digit():
    rig = Rig().started()
    pose = rig[102].pose
    rig.cover(PLACES[102])
    assert [(fix.piece, fix.state, fix.pose) for fix in rig.play(2)] == [("u102", "held", pose)]
    assert 0 < rig.fusion.held["u102"] <= 0.6
    rig.cover()
    assert [(fix.state, fix.pose) for fix in rig.play(0.6)] == [("seen", pose)]


def test_a_lifted_piece_goes_stale_only_once_no_hand_has_been_near():
    rig = Rig().started()
    rig.lift("u100")
    for step in range(6):
        rig.cover((11 + step % 2, 7), radius=1)
        rig.play(4, rate=0.25)
    assert (rig[100].state, rig[100].stale) == ("held", False)
    rig.cover()
    (fix,) = rig.play(24, rate=0.25)
    assert (fix.state, fix.stale) == ("held", True) and near(fix, 8, 7)


@BOTH_READERS
def test_a_half_covered_tag_does_not_shift_its_unit(size):
    rig = Rig(table(size)).started()
    poses, rng = {unit.id: unit.pose for unit in rig.layout.units}, np.random.default_rng(0)
    for shade in (20, 230):
        ways = rng.uniform(0, 2 * np.pi, len(PLACES))
        reach = 1 + size * rng.uniform(0.2, 0.7, len(PLACES))
        fingers = (
            np.array([*PLACES.values()]) + np.column_stack([np.cos(ways), np.sin(ways)]) * reach[:, None]
        )
        rig.cover(*fingers, radius=1, shade=shade)
        assert all(fix.pose == poses[fix.piece] for fix in rig.play(0.5, rate=4))


def test_a_half_covered_tag_that_decodes_with_wrong_corners_is_not_believed(monkeypatch):
    rig, stock = Rig().started(), TagReaders.stock
    true = next(each for each in scenes.sight(rig.truth, rig.camera) if each.tag == 100)
    bent = replace(true, corners=true.corners + np.array([[8, 0], [0, 0], [0, 0], [8, 0]]))
    monkeypatch.setattr(TagReaders, "stock", lambda *given: [bent, *stock(*given)])
    monkeypatch.setattr(PartialTagReader, "read", lambda *given: [])
    rig.cover((6.9, 7), radius=1)
    assert [fix.state for fix in rig.play(2, rate=4)] == ["held"]
    assert near(rig[100], 8, 7)


def test_a_square_tag_is_followed_though_glare_spoils_its_look(monkeypatch):
    monkeypatch.setattr("tabletop_ar.vision.readers.small.reader.SmallTagReader.confirm", lambda *given: [])
    rig = Rig().started()
    rig.move(100, 8.3, 7)
    (fix,) = rig.play(0.6)
    assert near(fix, 8.3, 7)


@BOTH_READERS
def test_one_tag_in_two_places_names_both_and_the_unit_stays_with_its_own(size):
    rig = Rig(table(size)).started()
    rig.put(scenes.unit(100, 20, 12, size=size, id="spare"))
    assert rig.play(0.6) == []
    (warning,) = rig.report.warnings
    assert "Unit 100" in warning and "(8" in warning and "(20" in warning
    rig.cover(PLACES[100])
    rig.play(2, rate=5)
    assert rig[100].state == "held" and near(rig[100], 8, 7)
    rig.cover()
    rig.lift("u100")
    rig.play(7, rate=2)
    assert near(rig[100], 20, 12) and rig.report.warnings == ()


def test_two_small_pieces_exchanged_exactly_are_told_apart():
    rig = Rig(table(SMALL)).started()
    rig.move(100, *PLACES[101], heading=20 * 101)
    rig.move(101, *PLACES[100], heading=20 * 100)
    rig.play(0.6)
    assert near(rig[100], *PLACES[101]) and near(rig[101], *PLACES[100])


def test_a_piece_placed_by_hand_stays_placed_until_its_tag_is_seen_somewhere_new():
    rig = Rig().started()
    rig.edit("u100", pose=Pose(3, 3), state="placed")
    rig.cover(PLACES[100])
    assert rig.play(2, rate=4) == []
    rig.cover()
    assert rig.play(1, rate=4) == []
    rig.move(100, 12, 11)
    rig.play(0.6)
    assert rig[100].state == "seen" and near(rig[100], 12, 11)


def test_undoing_a_placement_brings_the_game_back_to_what_the_camera_sees():
    rig = Rig().started()
    seen = rig[100].pose
    rig.edit("u100", pose=Pose(3, 3), state="placed")
    rig.play(0.5)
    rig.edit("u100", pose=seen, state="held")
    assert [(fix.state, fix.pose) for fix in rig.play(1)] == [("seen", seen)]


@BOTH_READERS
def test_a_stranger_is_offered_and_tracked_once_it_is_bound(size):
    rig = Rig(table(size)).started()
    rig.put(newcomer := scenes.unit(300, 20, 12, size=size))
    assert rig.play(0.6) == []
    (unknown_tag,) = rig.report.unknown_tags
    assert unknown_tag.tag == 300 and math.dist(unknown_tag.at, (20, 12)) < 0.05
    rig.layout = replace(rig.layout, units=(*rig.layout.units, replace(newcomer, pose=None)))
    (fix,) = rig.play(0.6)
    assert near(fix, 20, 12) and rig.report.unknown_tags == ()


def test_an_edited_offset_moves_the_base_at_once():
    rig = Rig().started()
    rig.move(100, 8, 7, heading=90)
    rig.play(0.6)
    rig.edit("u100", mount=Mount(100, 1.3, offset=(0, -1)))
    (fix,) = rig.play(0.6)
    assert near(fix, 8, 8)


def test_a_unit_carried_along_on_a_tagged_hill_is_met_at_the_hills_height():
    hill = replace(scenes.hill(-4, -2.5, 2, 2.5, height=2), mount=Mount(20, 1.5), pose=Pose(14, 12))
    rig = Rig(scenes.layout([scenes.unit(100, 11.5, 12)], [hill])).started()
    rig.move(20, 29, 16)
    rig.move(100, 26.5, 16)
    rig.play(0.6)
    assert near(rig[20], 29, 16) and near(rig[100], 26.5, 16)


def test_the_sweep_finds_what_the_thumbnails_missed(monkeypatch):
    rig = Rig()
    rig.lift("u103")
    rig.play(0.6)
    monkeypatch.setattr("tabletop_ar.vision.tracking.thumbnails._LEAST_CHANGE", 99.0)
    rig.put(scenes.unit(103, 28, 17))
    assert rig.play(2, rate=2) == []
    (fix,) = rig.play(30, rate=1)
    assert near(fix, 28, 17)
