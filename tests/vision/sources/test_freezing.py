"""A still table over H.264 is not a frozen camera, and a frozen camera is still caught."""

import threading

import cv2
import numpy as np

from tabletop_ar.vision.frames import VideoPicture
from tabletop_ar.vision.sources import feed as feeds
from tabletop_ar.vision.sources.freezing import FreezeDetector
from tabletop_ar.vision.sources.source import find_source
from tests.vision.sources.clips import h264
from tests.vision.tracking.rig import wait_for

TABLE = cv2.resize(np.random.default_rng(0).integers(60, 200, (6, 8, 3), np.uint8), (128, 96))


def signs_of_life(frames):
    detector, pictures = FreezeDetector(), [frame.picture for frame in frames]
    return [detector.is_alive(each, pictures[n - 1] if n else None, n / 5) for n, each in enumerate(pictures)]


def test_a_noise_free_still_table_raises_no_alarm(tmp_path, monkeypatch):
    monkeypatch.setattr(feeds, "STALL_SECONDS", 0.1)
    frames = list(find_source(h264(tmp_path / "still.mp4", [TABLE] * 60)).frames())[20:]
    assert np.array_equal(frames[0].picture.colour(), frames[-1].picture.colour())
    conditions, finished = set(), threading.Event()

    class Camera:
        name, live, warnings = "Camera", True, ()

        def frames(self):
            for frame in frames:
                yield frame
                conditions.add(feed.health.condition)
                finished.wait(0.01)
            finished.set()

    feed = feeds.Feed(Camera())
    feed.start()
    wait_for(finished.is_set)
    feed.close()
    assert "live" in conditions and "repeating" not in conditions


def test_a_noisy_camera_that_freezes_behind_a_working_encoder_is_caught_until_it_thaws(tmp_path):
    rng = np.random.default_rng(0)
    noisy = [cv2.add(TABLE, rng.integers(0, 24, TABLE.shape, np.uint8)) for _ in range(60)]
    clip = h264(tmp_path / "frozen.mp4", noisy + noisy[-1:] * 40 + noisy[:1], quantiser=18)
    alive = signs_of_life(find_source(clip).frames())
    assert all(alive[:60]) and not any(alive[75:100]) and alive[100]


def test_the_same_keyframe_sent_again_is_caught():
    first, second = (VideoPicture(TABLE[..., 0], True, TABLE.copy, 1000, b"whole frame") for _ in range(2))
    assert not FreezeDetector().is_alive(second, first, 0)
