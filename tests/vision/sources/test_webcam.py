"""Against a stand-in for OpenCV's capture: no real webcam is opened."""

import itertools
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from tabletop_ar.problems import Problem
from tabletop_ar.vision.frames import JpegPicture
from tabletop_ar.vision.sources import cameras, webcam
from tabletop_ar.vision.sources.source import find_source
from tests.cli.running import run
from tests.vision.stream_server import jpeg


class Capture:
    def __init__(self):
        self.settings, self.refuses, self.free, self.plugged, self.released = {}, set(), True, True, False
        self.levels = itertools.cycle(range(200))

    def __call__(self, index, backend):
        self.index = index
        return self

    def isOpened(self):
        return self.free

    def set(self, key, value):
        self.settings[key] = value
        return key not in self.refuses

    def get(self, key):
        return self.settings.get(key, 40)

    def read(self):
        picture = np.full((48, 64, 3), next(self.levels), np.uint8)
        raw = self.settings.get(cv2.CAP_PROP_CONVERT_RGB) == 0
        return self.plugged, np.frombuffer(jpeg(picture), np.uint8)[None] if raw else picture

    def release(self):
        self.released = True


@pytest.fixture
def capture(monkeypatch):
    named = [(0, "Integrated Camera"), (2, "HD Pro Webcam"), (4, "HD Pro Webcam")]
    found = [SimpleNamespace(index=index, name=name) for index, name in named]
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda backend: found)
    monkeypatch.setattr(cv2, "VideoCapture", fake := Capture())
    monkeypatch.setattr(webcam, "WARM_UP_SECONDS", 0)
    monkeypatch.setattr(webcam, "BACKEND", cv2.CAP_V4L2)
    return fake


@pytest.mark.parametrize(
    ("words", "index"), [("2", 2), ("hd pro webcam", 2), ("HD Pro Webcam (2)", 4), ("integrated", 0)]
)
def test_a_camera_is_found_by_index_name_or_part_of_it(capture, words, index):
    next(find_source(words).frames())
    assert capture.index == index


@pytest.mark.parametrize(
    ("words", "remedy"),
    [("Webcam", "more than one"), ("HD Pro Webcan", "Did you mean"), ("7", "Choose from")],
)
def test_a_missing_camera_is_named_with_those_that_there_are(capture, words, remedy):
    with pytest.raises(Problem, match=remedy):
        next(find_source(words).frames())


def test_motion_jpeg_is_asked_for_and_focus_is_locked_until_closing(capture):
    source = find_source("2")
    frames = source.frames()
    assert isinstance(next(frames).picture, JpegPicture)
    assert capture.settings[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter.fourcc(*"MJPG")
    assert (capture.settings[cv2.CAP_PROP_AUTOFOCUS], source.warnings) == (0, ())
    frames.close()
    assert capture.settings[cv2.CAP_PROP_AUTOFOCUS] == 1 and capture.released


def test_what_cannot_be_locked_is_warned_of(capture):
    capture.refuses = {cv2.CAP_PROP_AUTOFOCUS}
    next((source := find_source("2")).frames())
    assert "its focus could not be locked" in source.warnings[0]


@pytest.mark.parametrize(("fault", "remedy"), [("free", "Close other programs"), ("plugged", "cable")])
def test_a_busy_or_unplugged_camera_says_what_to_do(capture, fault, remedy):
    setattr(capture, fault, False)
    with pytest.raises(Problem, match=f"HD Pro Webcam.*{remedy}"):
        next(find_source("2").frames())


def test_cameras_shows_the_size_that_arrives_not_the_one_asked_for(capture, monkeypatch):
    monkeypatch.setattr("tabletop_ar.vision.sources.trial.WARM_UP_SECONDS", -0.45)
    (row,) = run("cameras", "integrated", "--json").json["cameras"]
    assert (row["name"], row["index"], row["size"]) == ("Integrated Camera", 0, [64, 48])
    assert any("few pixels" in warning for warning in row["warnings"])


def test_with_no_camera_the_other_sources_are_offered(monkeypatch):
    monkeypatch.setattr(cameras, "enumerate_cameras", lambda backend: [])
    assert "stream address" in run("cameras").out
    assert run("cameras", "--json").json == {"cameras": []}
    assert "no such file or camera" in run("cameras", "0").err
