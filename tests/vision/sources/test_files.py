import threading

import cv2
import numpy as np
import pytest

from tabletop_ar.problems import Problem
from tabletop_ar.vision.frames import DecodedPicture, FlippedPicture, JpegPicture
from tabletop_ar.vision.sources.ahead import read_ahead
from tabletop_ar.vision.sources.feed import Feed
from tabletop_ar.vision.sources.source import find_source
from tests.vision.sources.clips import motion_jpeg, phone_video
from tests.vision.stream_server import jpeg
from tests.vision.tracking.rig import wait_for


def flat(level):
    return np.full((48, 64, 3), level, np.uint8)


@pytest.mark.parametrize("kind", [DecodedPicture, lambda pixels: JpegPicture(jpeg(pixels))])
def test_a_picture_comes_in_any_size_and_either_way_round(kind):
    pixels = np.zeros((720, 1280, 3), np.uint8)
    pixels[:, :320] = (0, 0, 255)
    picture = kind(pixels)
    assert (picture.size, picture.cell, picture.thumbnail().shape) == ((1280, 720), 4, (180, 320))
    assert picture.colour(5000).shape == (720, 1280, 3)
    assert picture.colour(400)[100, 50].tolist() == pytest.approx([0, 0, 255], abs=3)
    flipped = FlippedPicture(picture)
    assert flipped.colour(400).shape == (225, 400, 3) and flipped.colour(400)[100, 350, 2] > 250
    assert flipped.grey()[0, -1] == flipped.thumbnail()[0, -1] == pytest.approx(0.299 * 255, abs=2)


def test_every_frame_of_a_file_comes_in_order_with_its_own_time(tmp_path, monkeypatch):
    monkeypatch.setattr("tabletop_ar.vision.sources.ahead.AHEAD_BYTES", 5000)
    clip = motion_jpeg(tmp_path / "année 2.avi", [flat(5 * n) for n in range(40)], (64, 48))
    frames = list(read_ahead(find_source(clip), 0.5))
    assert [frame.index for frame in frames] == list(range(40))
    assert [frame.time for frame in frames] == pytest.approx([n / 10 for n in range(40)])
    assert [frame.picture.grey()[0, 0] for frame in frames] == [5 * n for n in range(40)]


def test_stopping_early_leaves_no_thread_behind(tmp_path, monkeypatch):
    monkeypatch.setattr("tabletop_ar.vision.sources.ahead.AHEAD_BYTES", 5000)
    before = set(threading.enumerate())
    frames = read_ahead(find_source(motion_jpeg(tmp_path / "a.avi", [flat(0)] * 40, (64, 48))), 0.5)
    next(frames)
    frames.close()
    assert set(threading.enumerate()) <= before


def test_a_damaged_frame_is_passed_over_and_said(tmp_path):
    source = find_source(motion_jpeg(tmp_path / "a.avi", [flat(0), b"rubbish" * 9, flat(9)], (64, 48)))
    assert [frame.index for frame in read_ahead(source, 0.5)] == [0, 2]
    assert "a.avi has damaged frames" in source.warnings[0]


@pytest.mark.parametrize(("turn", "corner"), [(-90, (5, -5)), (90, (-5, 5)), (180, (-5, -5))])
def test_a_phones_video_comes_upright_with_its_uneven_times(tmp_path, turn, corner):
    stored = flat(0)
    stored[:16, :16] = 255
    clip = phone_video(tmp_path / "IMG_1.MOV", [stored] * 4, [0, 33, 150, 400], turn)
    frames = list(find_source(clip).frames())
    assert [frame.time for frame in frames] == pytest.approx([0, 0.033, 0.15, 0.4], abs=0.002)
    assert frames[0].picture.size == ((64, 48) if turn == 180 else (48, 64))
    assert frames[0].picture.grey()[corner] > 240


def test_a_photo_is_one_frame(tmp_path):
    cv2.imwrite(str(tmp_path / "table.png"), flat(77))
    (frame,) = find_source(tmp_path / "table.png").frames()
    assert frame.picture.grey()[0, 0] == 77


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("gone.mp4", None, "no such file"),
        ("empty.mp4", b"", "cannot be read as a video"),
        ("words.avi", b"not a video" * 50, "cannot be read as a video"),
    ],
)
def test_a_bad_file_is_named(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(Problem, match=f"{name}.*{cause}"):
        list(read_ahead(find_source(tmp_path / name), 0.5))


def test_a_drivers_own_fault_is_reported_and_the_source_tried_again():
    class Faulty:
        name, live, warnings, tries = "Webcam", True, (), 0

        def frames(self):
            self.tries += 1
            raise RuntimeError("driver")

    feed = Feed(camera := Faulty())
    feed.start()
    wait_for(lambda: camera.tries > 1)
    feed.close()
    assert "failed (driver)" in str(feed.problem)


def test_a_streams_password_is_never_shown():
    assert find_source("RTSP://me:secret@127.0.0.1/live?key=secret").name == "rtsp://127.0.0.1/live"
    assert find_source("rtsp://me:sec/ret@127.0.0.1/live").name == "rtsp://127.0.0.1/live"


@pytest.mark.parametrize("turn", [0, 90])
def test_h264s_grey_is_its_colour_picture_in_grey(tmp_path, turn):
    ramp = np.tile(np.linspace(0, 255, 100).astype(np.uint8)[None, :, None], (60, 1, 3))
    picture = next(find_source(phone_video(tmp_path / "ramp.mp4", [ramp], [0], turn)).frames()).picture
    expected = np.rot90(ramp[..., 0], turn // 90).astype(int)
    assert np.abs(picture.grey() - expected).max() <= 3
    assert np.abs(picture.colour()[..., 1] - expected).max() <= 4
