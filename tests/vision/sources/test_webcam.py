"""Against stand-ins for OpenCV and FFmpeg: no real webcam is opened."""

import contextlib
import threading
import zipfile

import cv2
import pytest

from tabletop_ar.problems import Problem
from tabletop_ar.vision.frames import DecodedPicture, JpegPicture
from tabletop_ar.vision.sources import cameras
from tabletop_ar.vision.sources.feed import Feed
from tabletop_ar.vision.sources.source import find_source
from tabletop_ar.vision.sources.webcam import exclusive
from tests.cli.running import run
from tests.vision.sources.c920 import C920, EXPOSURE, FOCUS, GREY, MODES, NAME, RUBBISH

FULL_HD = (1920, 1080)


@pytest.fixture
def camera(monkeypatch):
    return C920(monkeypatch)


@pytest.fixture
def three(monkeypatch):
    return C920(monkeypatch, names=[(0, "Integrated Camera"), (2, NAME), (4, NAME)])


@contextlib.contextmanager
def settled(words="C920", preview=False):
    """The source, its first picture once it has settled, and its frames from then on."""
    source = find_source(words, preview)
    with contextlib.closing(source.frames()) as frames:
        yield source, next(frame.picture for frame in frames if source.settled), frames


def rate_of(camera, frames):
    start = camera.now
    next(frames)
    return pytest.approx(1 / (camera.now - start), rel=0.2)


@pytest.mark.parametrize(
    ("words", "index"),
    [("2", 2), (NAME.lower(), 2), (f"{NAME} (2)", 4), ("integrated", 0), (f'"{NAME} (2) @1280x720"', 4)],
)
def test_a_camera_is_found_by_index_name_or_part_of_it(three, words, index):
    next(find_source(words).frames())
    assert three.index == index


@pytest.mark.parametrize(
    ("words", "remedy"),
    [("Webcam", "more than one"), ("HD Pro Webcan C920", "Did you mean"), ("7", "Choose from")],
)
def test_a_missing_camera_is_named_with_those_that_there_are(three, words, remedy):
    with pytest.raises(Problem, match=remedy):
        next(find_source(words).frames())


def test_the_stand_in_has_the_faults_that_are_reported(camera):
    device = cv2.VideoCapture(0, cv2.CAP_DSHOW)
    device.set(cv2.CAP_PROP_FRAME_WIDTH, 3840)
    device.set(cv2.CAP_PROP_FRAME_HEIGHT, 2160)
    device.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    assert (device.read()[1].shape, camera.now) == ((1536, 2304, 3), 0.5)
    camera.stalled = True
    delivered, pixels = device.read()
    assert delivered and pixels[0, 0, 0] == RUBBISH


@pytest.mark.parametrize(
    ("backend", "kind"),
    [(cv2.CAP_DSHOW, JpegPicture), (cv2.CAP_V4L2, JpegPicture), (cv2.CAP_AVFOUNDATION, DecodedPicture)],
)
def test_a_c920_gives_full_hd_at_thirty_a_second_and_is_locked_until_closing(monkeypatch, backend, kind):
    camera = C920(monkeypatch, backend)
    with settled() as (source, picture, frames):
        assert (type(picture), picture.size, rate_of(camera, frames)) == (kind, FULL_HD, 30)
        assert (camera.manual, source.warnings) == ({FOCUS, EXPOSURE}, ())
    assert (camera.manual, camera.users, camera.most_users) == (set(), 0, 1)


@pytest.mark.parametrize(
    ("change", "size"),
    [
        ({"most_rate": 6}, FULL_HD),  # a dim room slows every mode, so a smaller one gains nothing
        ({"modes": {"YUY2": MODES["YUY2"]}}, (1280, 720)),
        ({"most_pixels": 1280 * 720}, (1280, 720)),  # a USB bus shared with another camera
        ({"modes": MODES | {"MJPG": MODES["MJPG"] | {(3840, 2160): 30}}}, (3840, 2160)),
    ],
)
def test_the_largest_mode_that_is_fast_is_chosen(camera, change, size):
    vars(camera).update(change)
    assert next(find_source("C920").frames()).picture.size == size


def test_the_modes_are_tried_only_once(camera):
    next(find_source("C920", preview=True).frames())
    next((again := find_source("C920")).frames())
    assert list(again.log) == ["Asked for 1920 × 1080: 1920 × 1080 MJPG, 30 a second"]


def test_the_user_may_choose_another_size_and_do_without_raw_jpeg(camera):
    with settled("C920 @1280x720 decoded") as (source, picture, frames):
        assert (type(picture), picture.size, rate_of(camera, frames)) == (DecodedPicture, (1280, 720), 30)
        assert source.name == NAME
    next((source := find_source("C920@1900 × 1000")).frames())
    assert "has no 1900 × 1000 mode" in source.warnings[0]


@pytest.mark.parametrize(
    ("setting", "value", "word"),
    [(EXPOSURE, -3, "exposure"), (EXPOSURE, -6, "exposure"), (FOCUS, 30, "focus")],
)
def test_a_lock_that_spoils_the_picture_is_undone_and_never_seen(camera, setting, value, word):
    camera.right[setting] = value
    source, pictures = find_source("C920 @640x480 decoded"), {}
    with contextlib.closing(source.frames()) as frames:
        while not source.settled:
            pixels = next(frames).picture.pixels
            pictures[id(pixels)] = pixels
        assert camera.manual == {FOCUS, EXPOSURE} - {setting}
    assert [each.mean() for each in pictures.values()] == [pytest.approx(GREY, abs=2)]
    assert f"its {word} could not be locked" in source.warnings[0]


def test_a_lock_that_is_refused_is_warned_of(camera):
    camera.refuses = {cv2.CAP_PROP_AUTOFOCUS}
    with settled("C920 @640x480") as (source, _, _):
        assert "its focus could not be locked" in source.warnings[0]


def test_the_pause_for_locking_raises_no_alarm(camera):
    feed = Feed(source := find_source("C920 @1280x720"))
    shown = []
    camera.after_ffmpeg_opens = lambda: shown.append(feed.health)
    next(frame for frame in source.frames() if source.settled)
    assert "setting its focus" in shown[0].text and not shown[0].failing


def test_a_preview_leaves_the_controls_alone(camera):
    with settled(preview=True):
        assert camera.manual == set()


@pytest.mark.parametrize("fault", ["no dshow", "uncompressed", "darker"])
def test_where_raw_jpeg_fails_the_decoded_picture_is_kept(camera, fault):
    camera.without_ffmpeg = fault == "no dshow"
    if fault == "darker":
        camera.after_ffmpeg_opens = lambda: camera.reported.update({EXPOSURE: -8})
    with settled("C920 @640x480" if fault == "uncompressed" else "C920 @1280x720") as (source, picture, _):
        assert type(picture) is DecodedPicture and picture.pixels.mean() == pytest.approx(GREY, abs=2)
        assert any(line.startswith("Raw JPEG:") for line in source.log)
    assert (camera.manual, camera.users, camera.most_users) == (set(), 0, 1)


def test_the_second_of_two_alike_is_the_one_that_ffmpeg_opens(three):
    with settled("4 @1280x720") as (_, picture, _):
        assert (type(picture), three.device_number) == (JpegPicture, "1")


@pytest.mark.parametrize("words", ["C920 @1280x720", "C920 @1280x720 decoded"])
def test_a_stall_gives_no_frame_and_frees_the_camera(camera, words):
    with settled(words) as (_, _, frames):
        camera.stalled = True
        with pytest.raises(Problem, match=f"{NAME}.*cable"):
            next(frames)
        assert (camera.users, camera.manual) == (0, set())


def test_a_busy_camera_says_what_to_do(camera):
    camera.busy = True
    with pytest.raises(Problem, match=f"{NAME}: cannot be opened. Close other programs"):
        next(find_source("0").frames())


def test_the_game_waits_for_the_preview_to_let_go(camera, monkeypatch):
    next(preview := find_source("0", preview=True).frames())
    with monkeypatch.context() as impatient:
        impatient.setattr(exclusive, "WAIT_SECONDS", 0)
        with pytest.raises(Problem, match="already in use in this program"):
            next(find_source("C920").frames())
    threading.Timer(0.05, preview.close).start()
    assert next(find_source("C920").frames()).picture.size == FULL_HD
    assert camera.most_users == 1


def test_cameras_shows_the_size_that_arrives_and_saves_a_report(camera, monkeypatch, tmp_path):
    monkeypatch.setattr("tabletop_ar.vision.sources.trial._MEASURE_SECONDS", 0)
    camera.modes, camera.right[EXPOSURE] = {"YUY2": {(64, 48): 30}}, -3
    (row,) = run("cameras", "--json", "--report", tmp_path / "report.zip").json["cameras"]
    assert (row["name"], row["index"], row["size"]) == (NAME, 0, [64, 48])
    assert any("few pixels" in warning for warning in row["warnings"])
    with zipfile.ZipFile(tmp_path / "report.zip") as report:
        text = report.read("report.txt").decode()
        assert len(report.namelist()) == 4
    assert "Asked for 3840 × 2160: 64 × 48 YUY2, 30 a second" in text
    assert "Lock on exposure: undone, as the picture became darker" in text and "\nav " in text


def test_with_no_camera_the_other_sources_are_offered(monkeypatch):
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda backend: [])
    assert "stream address" in run("cameras").out
    assert run("cameras", "--json").json == {"cameras": []}
    assert "no such file or camera" in run("cameras", "0").err
