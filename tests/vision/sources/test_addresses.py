"""Addresses and paths as people type them. Only servers on 127.0.0.1 are opened."""

import av
import cv2
import numpy as np
import pytest

from tabletop_ar.network.certificate import tls_context
from tabletop_ar.problems import Problem
from tabletop_ar.vision.sources.addresses import is_private, stream_address, without_password
from tabletop_ar.vision.sources.source import find_source
from tests.vision.stream_server import StreamServer

PICTURE = np.full((48, 64, 3), 10, np.uint8)


def first_level(words):
    return next(find_source(words).frames()).picture.grey()[0, 0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("192.168.1.20:8080", "http://192.168.1.20:8080"),
        (' "Pixel.local/video" ', "http://Pixel.local/video"),
        ("admin:pw@192.168.1.9:554/live", "rtsp://admin:pw@192.168.1.9:554/live"),
        ("UVC Camera (046d:0825)", None),
        ("C920 @1280x720", None),
        ("C:\\Games\\table.jpg", None),
        ("game.mp4", None),
        ("0", None),
    ],
)
def test_an_address_needs_no_scheme(typed, meant):
    assert stream_address(typed) == meant


@pytest.mark.parametrize("password", ["plain", "what?", "a@b", "x/y#z", "a b", "é&?@/"])
def test_a_password_may_hold_any_sign_and_is_never_shown(password):
    with StreamServer(PICTURE, login=f"me:{password}") as camera:
        typed = f"me:{password}@127.0.0.1:{camera.port}"
        assert first_level(typed) == 10
        assert without_password(typed) == find_source(typed).name == f"http://127.0.0.1:{camera.port}"


def test_a_wrong_password_says_how_to_give_one():
    with StreamServer(PICTURE, login="me:right") as camera, pytest.raises(Problem) as caught:
        first_level(f"me:wrong@127.0.0.1:{camera.port}")
    assert f"http://NAME:PASSWORD@127.0.0.1:{camera.port}" in str(caught.value)
    assert "wrong" not in str(caught.value)


@pytest.mark.parametrize("path", ["/video", "/"])
def test_the_video_is_found_from_the_address_of_the_apps_page(path):
    with StreamServer(PICTURE, path=path) as camera:
        assert (
            first_level(f"127.0.0.1:{camera.port}") == first_level(f"http://127.0.0.1:{camera.port}/") == 10
        )


def test_a_self_signed_certificate_is_accepted_on_a_private_address_only(monkeypatch):
    opened = av.open  # from av 19 it verifies unless told not to
    monkeypatch.setattr(
        av, "open", lambda *a, options, **k: opened(*a, options={"tls_verify": "1"} | options, **k)
    )
    with StreamServer(PICTURE, tls=tls_context(["127.0.0.1"])) as camera:
        assert first_level(f"https://127.0.0.1:{camera.port}") == 10
        monkeypatch.setattr("tabletop_ar.vision.sources.video.is_private", lambda address: False)
        with pytest.raises(Problem, match="no picture"):
            first_level(f"https://127.0.0.1:{camera.port}")
    assert is_private("https://me:pw@192.168.1.20:8080/") and is_private("https://pixel.local")
    assert not is_private("https://example.com") and not is_private("https://10.0.0.1:pw@example.com/")


def test_on_a_mac_the_local_network_permission_is_named(monkeypatch):
    with StreamServer(PICTURE) as camera:
        monkeypatch.setattr("sys.platform", "darwin")
        with pytest.raises(Problem, match="Privacy & Security > Local Network"):
            first_level(f"127.0.0.1:{camera.port}/page")


@pytest.mark.parametrize("quotes", ['""', "''", "“”"])
def test_a_path_may_be_in_quotes(tmp_path, quotes):
    cv2.imwrite(str(path := tmp_path / "our table.png"), PICTURE)
    assert first_level(f"{quotes[0]}{path}{quotes[1]}") == 10
