"""Fusion on scripted reports: what up to four cameras say goes in, and what the game is told comes out."""

import math
from dataclasses import replace

import pytest

from tabletop_ar.live.fusion.fusion import Fusion
from tabletop_ar.table.pose import Pose
from tabletop_ar.vision.tracking.reports import CameraReport, PieceObservation
from tests.vision import scenes


class Game:
    """One unit on a 36 × 24 table. Each camera goes on seeing what it was last told to."""

    def __init__(self, **keys):
        self.unit = replace(scenes.unit(100, 0, 0), **{"pose": None} | keys)
        self.fusion, self.time, self.sights, self.last_places = Fusion(), 0.0, {}, {}

    def sees(self, camera, *places, error=0.05, heading=90, **keys):
        self.sights[camera] = tuple(
            PieceObservation(camera, "u100", Pose(*at, heading), error, self.time, **keys) for at in places
        )
        return self

    def play(self, seconds=0.25, cameras=None):
        """The fixes given meanwhile, with the cameras reporting one after another four times a second."""
        said = []
        for _ in range(round(4 * seconds)):
            for camera in cameras or self.sights:
                said += self.take(camera)
            self.time += 0.25
        return said

    def take(self, *cameras):
        reports = [CameraReport(each, self.time, self.sights[each], self.last_places) for each in cameras]
        fixes = self.fusion.update(reports, scenes.layout([self.unit]))
        for fix in fixes:
            self.unit = replace(self.unit, pose=fix.pose, state=fix.state, error=fix.error, stale=fix.stale)
        return fixes


def places(fixes):
    return [(fix.state, *(round(each, 3) for each in fix.pose.at)) for fix in fixes]


def test_readings_are_weighed_by_the_inverse_square_of_their_errors():
    game = Game().sees("A", (10, 10), error=0.05).sees("B", (10.1, 10), error=0.1)
    (fix,) = game.take("A", "B")
    assert fix.pose.at == pytest.approx((10.02, 10)) and fix.error == 0.05


def test_a_hand_over_round_four_cameras_is_never_a_move():
    game = Game().sees("A", (10, 10), error=0.1)
    game.play()
    for old, new, at in (("A", "B", (10.15, 10)), ("B", "C", (10, 9.85)), ("C", "D", (9.9, 10.1))):
        assert game.sees(old).sees(new, at, error=0.1, heading=94).play(3) == []
    assert places(game.sees("D", (10.05, 10.1), error=0.1, heading=94).play()) == [("seen", 10.05, 10.1)]


def test_a_piece_is_held_only_when_no_camera_sees_it():
    game = Game().sees("A", (10, 10)).sees("B", (10, 10))
    game.play()
    assert game.sees("A").play(30) == [] and game.fusion.lifted == {}
    assert places(game.sees("B").play(2)) == [("held", 10, 10)]
    assert list(game.fusion.lifted) == ["u100"]


@pytest.mark.parametrize("lag", [0, 0.5, 2])
def test_seen_at_a_new_place_and_lost_at_the_old_is_one_move(lag):
    game = Game().sees("A").sees("B", (5, 10))
    game.play()
    said = game.sees("A", (25, 10)).play(lag, cameras="A") + game.sees("B").play(5)
    assert places(said) == [("seen", 25, 10)]


def test_a_nudge_that_a_slower_camera_sees_later_is_one_move():
    game = Game().sees("A", (10, 10)).sees("B", (10.04, 10))
    game.play(2)
    said = game.sees("A", (10.3, 10)).play(0.5) + game.sees("B", (10.34, 10)).play(2)
    assert places(said) == [("seen", 10.3, 10)]


def test_a_camera_that_stalls_stops_counting():
    game = Game().sees("A", (10, 10)).sees("B", (10, 10))
    game.play()
    assert places(game.sees("A").play(5, cameras="A")) == [("held", 10, 10)]


def test_cameras_that_disagree_are_named_and_the_piece_settles():
    game = Game().sees("Left", (10, 10)).sees("Right", (10.6, 10))
    game.play(3)
    (warning,) = game.fusion.warnings
    assert warning.startswith("Left and Right disagree") and "Unit 100" in warning
    assert game.play(3) == []


def test_a_tag_read_later_corrects_a_place_found_by_look():
    game = Game().sees("A", (10.2, 10), error=0.3, by="look", turn_error=math.inf)
    assert [(fix.found_by, fix.correction) for fix in game.play()] == [("look", False)]
    (fix,) = game.sees("B", (10, 10), heading=200).play(2)
    assert (fix.found_by, fix.correction, fix.pose) == ("tag", True, Pose(10, 10, 200))
    assert [(fix.found_by, fix.pose.at) for fix in game.sees("B").play(2)] == [("look", (10, 10))]


def test_a_unit_with_no_tag_keeps_its_heading_and_is_held_while_the_camera_is_unsure():
    game = Game(mount=None, follow=True, pose=Pose(10, 10, 45), state="placed")
    look = {"by": "look", "error": 0.2, "turn_error": math.inf}
    assert [fix.pose for fix in game.sees("A", (10, 10), **look).play()] == [Pose(10, 10, 45)]
    assert places(game.sees("A", (14, 10), sure=False, **look).play(2)) == [("held", 10, 10)]
    assert game.fusion.likely["u100"].pose.at == (14, 10)


@pytest.mark.parametrize("last_place", ["covered", "uncovered", "bare"])
@pytest.mark.parametrize("camera", ["A", "B"])
def test_a_spare_beside_the_table_is_never_taken_whichever_camera_sees_it(camera, last_place):
    game = Game().sees("A", (10, 10)).sees("B")
    game.sights[camera] += Game().sees(camera, (40, 5)).sights[camera]
    game.play(2)
    game.last_places = {"u100": last_place}
    assert places(game.sees("A").sees(camera, (40, 5)).play(15)) == [("held", 10, 10)]
    assert places(game.sees(camera, (41.5, 8)).play(2)) == []  # the sheet is shifted


def test_a_casualty_is_followed_off_the_table_past_its_own_spare():
    game = Game().sees("A", (10, 10), (40, 5))
    game.play()
    game.last_places = {"u100": "bare"}
    assert places(game.sees("A", (40, 5), (-3, 12)).play()) == [("seen", -3, 12)]


def test_a_piece_that_only_a_lost_camera_saw_is_held_but_not_asked_about():
    game = Game().sees("A", (10, 10)).sees("B")
    game.play()
    assert places(game.play(30, cameras="B")) == [("held", 10, 10)] and not game.unit.stale
    # Once the camera is back and still does not see it, the usual 20 s begin.
    game.sees("A")
    assert game.play(19) == []
    assert [fix.stale for fix in game.play(2)] == [True]


@pytest.mark.parametrize("rival", [{"camera": "A"}, {"camera": "B", "by": "look"}])
def test_a_move_seen_by_look_is_taken_back_when_another_unit_is_found_on_that_spot(rival):
    fusion, layout = Fusion(), scenes.unseen(scenes.layout([scenes.unit(100, 0, 0), scenes.unit(101, 0, 0)]))

    def fix_after(time, *seen):
        reports = [CameraReport(c, time, tuple(each for each in seen if each.camera == c)) for c in "AB"]
        return [fix for fix in fusion.update(reports, layout) if fix.piece == "u100"]

    fix_after(0, PieceObservation("A", "u100", Pose(5, 5, 0), 0.1, 0))
    by_look = PieceObservation("A", "u100", Pose(20, 10, 0), 0.2, 1, "look")
    assert places(fix_after(1, by_look)) == [("seen", 20, 10)]
    other = PieceObservation(piece="u101", pose=Pose(20.1, 10, 0), error=0.1, time=2, **rival)
    assert places(fix_after(2, by_look, other)) == [("held", 5, 5)]


def test_a_click_is_not_undone_by_a_guess_that_was_already_on_its_way():
    game = Game(mount=None, follow=True).sees("A", (14, 10), by="look", sure=False)
    game.play()
    game.unit = replace(game.unit, pose=Pose(10, 10, 90), state="placed")
    assert game.play(2) == [] and game.fusion.likely == {}
    assert places(game.sees("A", (14, 10), by="look", sure=False).play()) == [("held", 10, 10)]
