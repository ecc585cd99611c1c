"""Real Chromium, with a file as its camera, is the phone."""

import contextlib
import json
import queue
import subprocess
import sys
import threading

import cv2
import pytest
from playwright.sync_api import expect

from tabletop_ar.scenario.files.saving import save_scenario
from tabletop_ar.scenario.model import Camera, Scenario
from tabletop_ar.table.board import Side
from tests.browser import PHONE, chromium
from tests.vision import scenes

PATIENCE_SECONDS = 120


def table(x):
    return scenes.layout([scenes.unit(100, x, 7, 0, 1.3), scenes.unit(101, 15, 16, 0, 1.3)])


@contextlib.contextmanager
def phone_over(truth, link, folder):
    """The page of a browser whose camera looks at this table."""
    film = folder / "camera.mjpeg"
    picture = scenes.photograph(truth, scenes.camera())
    film.write_bytes(
        b"".join(cv2.imencode(".jpg", cv2.add(picture, (n,) * 4))[1].tobytes() for n in range(4))
    )
    fake = ("--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream")
    with chromium(*fake, f"--use-file-for-fake-video-capture={film}") as browser:
        page = browser.new_context(ignore_https_errors=True, **PHONE).new_page()
        page.goto(link)
        yield page


@pytest.fixture
def tracked(tmp_path):
    """Gives the next line that `track SCENARIO phone` prints."""
    layout = scenes.unseen(table(8))
    game = Scenario(
        rules=("line-of-sight",),
        size=layout.size,
        sides=tuple(Side(name) for name in sorted({unit.side for unit in layout.units})),
        cameras=(Camera(height=36),),
        anchors=layout.anchors,
        units=layout.units,
    )
    save_scenario(game, tmp_path / "game.toml")
    words = ["track", tmp_path / "game.toml", "phone", "--host", "127.0.0.1", "--json"]
    lines = queue.SimpleQueue()
    with subprocess.Popen([sys.executable, "-m", "tabletop_ar", *words], stdout=subprocess.PIPE) as track:
        threading.Thread(target=lambda: [*map(lines.put, track.stdout)], daemon=True).start()
        yield lambda: json.loads(lines.get(timeout=PATIENCE_SECONDS))
        track.terminate()


def seen_at(tracked, name):
    while True:
        for unit in tracked()["units"]:
            if unit["name"] == name and unit["state"] == "seen":
                return unit["x"]


def test_a_browser_is_tracked_and_rejoins_after_it_is_killed(tracked, tmp_path):
    link, name, patience = tracked()["open"], table(8).units[0].name, PATIENCE_SECONDS * 1000
    with phone_over(table(8), link, tmp_path) as page:
        assert seen_at(tracked, name) == pytest.approx(8, abs=0.1)
        expect(page.locator("#status")).to_have_text("The whole table is in view.", timeout=patience)
        expect(page.locator("#anchors .found")).to_have_count(8, timeout=patience)
        page.context.set_offline(True)
        expect(page.locator("#status")).to_contain_text("Cannot reach the laptop", timeout=patience)
        page.context.set_offline(False)
        expect(page.locator("#status")).to_have_text("The whole table is in view.", timeout=patience)
    with phone_over(table(22), link, tmp_path) as page:
        while seen_at(tracked, name) != pytest.approx(22, abs=0.1):
            pass
        expect(page.locator("#name")).to_have_text("Phone")
        page.goto(link.partition("#")[0] + "#guess")
        expect(page.locator("#status")).to_contain_text("no longer in use", timeout=patience)
