from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from tabletop_ar.folders import data_folder
from tabletop_ar.problems import Problem
from tabletop_ar.vision.lens.board_views import BoardViews
from tabletop_ar.vision.lens.boards import CalibrationBoard, parse_chessboard
from tabletop_ar.vision.lens.calibration import calibrate
from tabletop_ar.vision.lens.files import read_lens
from tabletop_ar.vision.lens.profiles import lens_for, remember_lens, remembered_lens
from tabletop_ar.vision.pictures import write_picture
from tests.cli.running import run
from tests.vision.scenes import BOARD_POSES, board_photograph, camera, develop, paste

LENS = camera((800, 600), k1=-0.15).lens


@pytest.fixture(scope="module")
def photos():
    return [board_photograph(LENS, lean, aim) for lean, aim in BOARD_POSES]


@pytest.fixture(scope="module")
def collected(photos):
    return collect(photos)


def collect(photos):
    views = BoardViews(CalibrationBoard())
    for photo in photos:
        views, offer = views.offered(photo)
        assert not offer.refusal
    return views


def test_our_board_gives_the_lens(collected):
    result = calibrate(collected)
    assert result.lens.focal_length == pytest.approx(560, rel=0.005)
    corner = LENS.camera_from_image([20, 20])
    np.testing.assert_allclose(result.lens.image_from_camera(corner), [20, 20], atol=1.5)
    assert (result.quality, result.views, result.advice) == ("good", 12, ())


def test_blurred_repeated_and_foreign_pictures_are_refused(photos):
    views = collect(photos[:1])
    refusals = {
        "it is blurred": board_photograph(LENS, distance=7, blur=2.6),
        "it repeats an earlier view": np.roll(photos[0], 3, axis=1),
        "no sharp ChArUco board was found": np.full_like(photos[0], 128),
        "it is 800 × 500, and the others are 800 × 600": photos[1][:500],
    }
    for refusal, photo in refusals.items():
        after, offer = views.offered(photo)
        assert (after, offer.refusal) == (views, refusal)


def test_a_mirrored_view_is_turned_back(photos, collected):
    (view,) = collect([photos[0][:, ::-1]]).views
    np.testing.assert_allclose(view.pixels, collected.views[0].pixels, atol=0.01)


def test_a_bent_view_is_left_out(collected):
    bent = collected.views[3]
    bent = replace(bent, pixels=bent.pixels + 3 * np.sin(bent.points))
    result = calibrate(replace(collected, views=(*collected.views, bent)))
    assert result.strays == (12,)
    assert result.lens.focal_length == pytest.approx(560, rel=0.005)


def test_a_thin_calibration_says_where_the_board_is_wanted(collected):
    result = calibrate(replace(collected, views=collected.views[:5]))
    assert result.quality != "good"
    assert "right of the picture" in result.advice[0]


def test_too_few_or_square_on_views_are_refused(collected):
    with pytest.raises(Problem, match="at least 3"):
        calibrate(replace(collected, views=collected.views[:2]))
    with pytest.raises(Problem, match="Lean the board"):
        calibrate(collect([board_photograph(LENS, aim=(across, 0.5)) for across in (0.3, 0.5, 0.7)]))


def test_a_plain_chessboard():
    light = np.full((300, 400), 0.8, np.float32)
    paste(
        light,
        np.indices((7, 10)).sum(axis=0) % 2 == 1,
        np.array([[50, 250], [350, 250], [350, 40], [50, 40]]),
    )
    view = CalibrationBoard(parse_chessboard("9 × 6")).find(cv2.cvtColor(develop(light), cv2.COLOR_BGR2GRAY))
    np.testing.assert_allclose(
        [view.pixels.min(axis=0), view.pixels.max(axis=0)], [[80, 70], [320, 220]], atol=0.15
    )
    with pytest.raises(Problem, match="inner corners"):
        parse_chessboard("nine")


def test_profiles_are_remembered_by_camera_and_shape(collected):
    result = calibrate(collected)
    path = remember_lens("HD Pro Webcam", result)
    assert remembered_lens("hd pro webcam", (1600, 1200)).focal_length == pytest.approx(1120, rel=0.005)
    assert remembered_lens("HD Pro Webcam", (1920, 1080)) is None
    assert remembered_lens("Another", (800, 600)) is None
    with pytest.raises(Problem, match=rf"{path.name}: .*another shape"):
        lens_for("Another", (1920, 1080), path)
    remember_lens("rtsp://me:secret@127.0.0.1/live", result)
    assert not list(data_folder("lenses").glob("*secret*"))


def test_the_command(tmp_path, photos):
    for index, photo in enumerate([*photos[::2], photos[0]]):
        write_picture(tmp_path / f"{index}.jpg", photo)
    words = ["calibrate", str(tmp_path), "--out", str(tmp_path / "lens.yml"), "--camera", "Mine", "--json"]
    answer = run(*words).json
    assert answer["left_out"] == {str(tmp_path / "6.jpg"): "it repeats an earlier view"}
    assert read_lens(tmp_path / "lens.yml").focal_length == pytest.approx(560, rel=0.01)
    assert remembered_lens("Mine", (800, 600))


def calibrated(tmp_path, board, chessboard):
    photos = Path(__file__).parents[1] / "fixtures" / "faults" / board
    words = ["calibrate", photos, "--chessboard", chessboard, "--out", tmp_path / "lens.yml", "--json"]
    return run(*words).json, read_lens(tmp_path / "lens.yml")


def test_a_stretched_print_is_named_and_does_not_bend_the_lens(tmp_path):
    answer, lens = calibrated(tmp_path, "stretched-board", "7x7")
    np.testing.assert_allclose(np.diag(lens.matrix)[:2], 1270, rtol=0.01)
    assert any("printed squares are 3% out of square" in line for line in answer["advice"])


def test_a_lens_that_is_always_soft_calibrates_from_every_photo(tmp_path):
    answer, lens = calibrated(tmp_path, "soft-board", "9x6")
    assert lens.focal_length == pytest.approx(1000, rel=0.005)
    assert (answer["nframes"], answer["left_out"]) == (10, {})


def test_photos_are_judged_against_the_whole_set_and_not_the_first(photos):
    odd = [photos[1][:500], board_photograph(LENS, distance=7, blur=2.6)]
    collected, offers = BoardViews.from_photos(CalibrationBoard(), [*odd, *photos[:4]])
    assert [offer.refusal for offer in offers[:2]] == [
        "it is 800 × 500, and the others are 800 × 600",
        "it is blurred",
    ]
    assert len(collected.views) == 4


def test_a_bowed_board_gives_the_lens_within_its_stated_error(collected):
    random, views = np.random.default_rng(4), []
    for view in collected.views:
        flat = np.pad(view.points, ((0, 0), (0, 1)))
        _, turn, shift = cv2.solvePnP(flat, view.pixels, LENS.matrix, LENS.distortion)
        flat[:, 2] = 0.1 * (flat[:, 0] / 3.5 - 1) ** 2
        pixels = cv2.projectPoints(flat, turn, shift, LENS.matrix, LENS.distortion)[0].reshape(-1, 2)
        views.append(replace(view, pixels=pixels + random.normal(0, 0.1, pixels.shape)))
    result = calibrate(replace(collected, views=tuple(views)))
    assert abs(result.lens.focal_length / 560 - 1) < 3 * result.focal_error < 0.015
