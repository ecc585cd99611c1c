import threading
import time

import numpy as np
import pytest

from tabletop_ar.vision.frames import DecodedPicture, Frame
from tabletop_ar.vision.sources import feed as feeds
from tabletop_ar.vision.sources.feed import Feed
from tabletop_ar.vision.sources.source import find_source
from tests.vision.sources.clips import motion_jpeg
from tests.vision.stream_server import StreamServer
from tests.vision.tracking.rig import wait_for


def flat(level):
    return np.full((48, 64, 3), level, np.uint8)


@pytest.fixture
def stream(monkeypatch):
    monkeypatch.setattr(feeds, "STALL_SECONDS", 0.1)
    monkeypatch.setattr(feeds, "RETRY_SECONDS", 0.02)
    with StreamServer(flat(10), rate=100) as camera:
        feed = Feed(find_source(camera.address))
        feed.start()
        wait_for(lambda: feed.health.condition == "live")
        yield camera, feed
        feed.close(0)


@pytest.mark.parametrize(("fault", "shown"), [("stall", "stalled"), ("repeat", "repeating"), ("die", "lost")])
def test_a_fault_is_shown_and_the_stream_is_taken_up_again_unaided(stream, fault, shown):
    camera, feed = stream
    getattr(camera, fault)()
    wait_for(lambda: feed.health.condition == shown)
    assert feed.health.failing and camera.address in feed.health.text
    last = feed.newest
    camera.show(flat(200))
    camera.recover()
    wait_for(lambda: feed.newest.picture.grey()[0, 0] == 200 and feed.health.condition == "live")
    assert feed.newest.index > last.index and feed.newest.time > last.time
    assert feed.health.size == (64, 48)


def test_a_source_that_keeps_repeating_is_opened_again(stream, monkeypatch):
    camera, _ = stream
    monkeypatch.setattr(feeds, "REOPEN_SECONDS", 0.1)
    camera.repeat()
    wait_for(lambda: camera.connections > 1)


def test_a_slow_reader_gets_the_newest_frame_and_no_backlog(stream):
    _, feed = stream
    first = feed.newest
    wait_for(lambda: feed.newest.index > first.index + 5)
    assert feed.frame_after(first, 0).index > first.index + 5


def test_a_stream_is_not_sent_through_the_systems_proxy(monkeypatch):
    with StreamServer(flat(10)) as camera, StreamServer(flat(99)) as proxy:
        monkeypatch.setenv("http_proxy", proxy.address)
        monkeypatch.delenv("no_proxy", raising=False)
        assert next(find_source(camera.address).frames()).picture.grey()[0, 0] == 10


def test_closing_does_not_wait_for_a_driver_that_hangs():
    released, finished = threading.Event(), threading.Event()

    class Hanging:
        name, live, warnings = "Hanging", True, ()

        def frames(self):
            yield Frame(0, 0, DecodedPicture(flat(0)))
            released.wait(60)
            finished.set()

    feed = Feed(Hanging())
    feed.start()
    wait_for(lambda: feed.newest)
    feed.close(0.01)
    assert not finished.is_set()
    released.set()


def test_a_file_plays_no_faster_than_its_own_pace_and_ends(tmp_path):
    feed = Feed(find_source(motion_jpeg(tmp_path / "a.avi", [flat(n) for n in range(6)], (64, 48), rate=25)))
    began = time.monotonic()
    feed.start()
    wait_for(lambda: feed.ended)
    assert time.monotonic() - began >= 0.19
    assert (feed.health.condition, feed.health.failing, feed.newest.time) == ("ended", False, 0.2)
