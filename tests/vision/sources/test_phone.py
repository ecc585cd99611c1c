import contextlib
import http.client
import json
import ssl
from urllib.parse import urlsplit

import cv2
import numpy as np
import pytest

from tabletop_ar.network.certificate import certificate_file
from tabletop_ar.problems import Problem
from tabletop_ar.vision.sources.phone.framing import framing_of
from tabletop_ar.vision.sources.phone.phones import Phones
from tabletop_ar.vision.sources.phone.server import MOST_FRAME_BYTES
from tests.vision import scenes


def jpeg(width=320, height=240):
    return cv2.imencode(".jpg", np.random.default_rng(0).integers(255, size=(height, width), dtype=np.uint8))[
        1
    ].tobytes()


class Sender:
    """Does what the phone's page does."""

    def __init__(self, phone):
        self.link = urlsplit(phone.links()[0])
        self.headers = {"Authorization": f"Bearer {self.link.fragment}"}
        self.headers["X-Sender"] = self.ask("/api/start")[1]["sender"]

    def ask(self, path, body=b"", method="POST", **headers):
        trust = ssl.create_default_context(cafile=certificate_file(["127.0.0.1"]))
        trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
        with contextlib.closing(
            http.client.HTTPSConnection(self.link.netloc, context=trust, timeout=30)
        ) as line:
            line.request(method, path, body, self.headers | headers)
            answer = line.getresponse()
            return answer.status, json.load(answer) if "json" in answer.headers[
                "Content-Type"
            ] else answer.read()


@pytest.fixture
def phones():
    with contextlib.closing(Phones()) as phones:
        phones.host = "127.0.0.1"
        yield phones


def test_each_link_feeds_its_own_camera(phones):
    first, second = phones.source(1), phones.source(2)
    assert Sender(second).ask("/api/frame", jpeg())[0] == 200
    assert (first.received, second.received) == (0, 1)
    assert phones.source(2) is second


@pytest.mark.parametrize(
    ("body", "headers", "status"),
    [
        (jpeg(), {"Authorization": "Bearer guess"}, 401),
        (jpeg(), {"Authorization": "Bearer é"}, 401),
        (jpeg(), {"Origin": "https://elsewhere.example"}, 403),
        (jpeg(), {"Host": "elsewhere.example"}, 403),
        (b"", {"Content-Length": str(MOST_FRAME_BYTES + 1)}, 413),
        (jpeg(6000, 130), {}, 413),
        (jpeg()[:-500], {}, 400),
        (b"not a picture", {}, 400),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else str(value),
)
def test_a_bad_frame_is_refused_and_the_next_good_one_taken(phones, body, headers, status):
    phone = phones.source(1)
    sender = Sender(phone)
    refused, answer = sender.ask("/api/frame", body, **headers)
    assert (refused, phone.received) == (status, 0) and answer["error"]
    assert (sender.ask("/api/frame", jpeg())[0], phone.received) == (200, 1)


def test_the_page_that_opened_the_link_last_is_the_camera(phones):
    earlier, later = Sender(phones.source(1)), Sender(phones.source(1))
    assert [sender.ask("/api/frame", jpeg())[0] for sender in (earlier, later)] == [409, 200]


def test_only_the_pages_own_files_are_served(phones):
    sender = Sender(phones.source(1))
    assert [sender.ask(path, method="GET")[0] for path in ("/", "/main.js", "/../server.py")] == [
        200,
        200,
        404,
    ]


def test_the_server_starts_with_the_first_link_and_stops_with_the_game(phones):
    phone = phones.source(1)
    assert phones._server is None
    sender = Sender(phone)
    phones.close()
    with pytest.raises(ConnectionRefusedError):
        sender.ask("/api/start")
    with pytest.raises(Problem, match="closed"):
        phone.links()
    assert phones.source(1).token != phone.token


def test_framing_names_the_missing_anchors_and_outlines_the_table():
    layout, camera = scenes.layout([]), scenes.camera()
    few = framing_of(layout, (1000, 500), {0: (100, 100), 1: (900, 100)}, None)
    assert not few.ready and "2 anchors found" in few.advice
    assert [anchor.at for anchor in few.anchors[:3]] == [(0.1, 0.2), (0.9, 0.2), None]
    whole = framing_of(layout, camera.size, {}, camera)
    assert whole.ready and whole.advice == "The whole table is in view."
    np.testing.assert_allclose(
        np.multiply(whole.outline[0], camera.size), camera.image_from_table((0, 0)), atol=0.2
    )
