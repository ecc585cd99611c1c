"""Starting with too little, and carrying on after a fault."""

import shutil
import signal
import subprocess
import sys
import time

import cv2
import pytest
from PyQt6.QtCore import QTimer
from PyQt6.QtWidgets import QMessageBox

from tabletop_ar import system_libraries
from tabletop_ar.folders import data_folder
from tabletop_ar.game.record.folder import is_record
from tabletop_ar.game.record.history import History
from tabletop_ar.gui.common.settings import Settings
from tabletop_ar.gui.crash import errors_reported
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.live.opening import open_sample
from tests.cli.running import run
from tests.gui.referee.test_on_a_screen import virtual_screen
from tests.gui.referee.user import User

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")


@pytest.fixture
def no_screen(monkeypatch, tmp_path):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)


@linux_only
def test_with_no_screen_the_demo_saves_a_picture(no_screen, tmp_path):
    result = run("demo", "Line of sight")
    picture = tmp_path / "tabletop-ar-line-of-sight.png"
    assert result.status == 0 and "no screen" in result.out and str(picture) in result.out
    assert cv2.imread(str(picture)).std() > 5


@linux_only
def test_with_no_screen_live_says_so_and_records_nothing(no_screen):
    result = run("live", SAMPLES / "line-of-sight.toml")
    assert result.status == 1 and "no screen" in result.err and not any(data_folder("games").iterdir())


@pytest.mark.parametrize("source", ["No Such Camera", "absent.mp4"])
def test_live_names_a_missing_source_before_it_opens_anything(source):
    result = run("live", SAMPLES / "line-of-sight.toml", "--source", source)
    assert result.status == 1 and source in result.err and not any(data_folder("games").iterdir())


def test_a_missing_library_gets_an_instruction(monkeypatch):
    monkeypatch.setattr(system_libraries, "missing_packages", lambda x11: ["libegl1"])
    result = run()
    assert result.status == 1 and "apt-get install libegl1" in result.err


def test_a_misspelt_sample_is_put_right():
    assert 'Did you mean "portable-wargame"?' in run("demo", "portible-wargame").err


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed")
def test_live_records_and_closes_cleanly_on_ctrl_c(tmp_path):
    game = tmp_path / "Saturday's gäme"
    command = [sys.executable, "-m", "tabletop_ar", "live", SAMPLES / "demo.toml", "--record", game]
    with virtual_screen() as screen, subprocess.Popen(command, env=screen, stderr=subprocess.PIPE) as live:
        try:
            deadline = time.monotonic() + 120
            while not (is_record(game) and len(History.open(game).last.board.standing) > 20):
                assert live.poll() is None and time.monotonic() < deadline
                time.sleep(0.3)
            live.send_signal(signal.SIGINT)
            assert live.wait(60) == 0 and b"Traceback" not in live.stderr.read()
        finally:
            live.kill()


def test_an_unexpected_error_is_logged_once_and_the_game_goes_on(qapp, qtbot):
    user = User(qtbot)
    user.play(open_sample("line-of-sight"))
    with errors_reported(qapp):
        for _ in range(2):
            QTimer.singleShot(0, lambda: 1 / 0)
        box = user.dialog(QMessageBox)
        assert "Your game is safe" in box.text() and len(user.window.findChildren(QMessageBox)) == 1
        box.close()
        user.client.run(lambda: [][0])
        user.dialog(QMessageBox).close()
        user.press("Space")
    log = (data_folder() / "errors.log").read_text()
    assert log.count("ZeroDivisionError") == 1 and "IndexError" in log
    assert History.open(user.client.host.folder).last.turn == 2
    user.leave()


def test_spoilt_settings_give_the_defaults():
    (data_folder() / "settings.ini").write_text("length_unit=furlongs\ncamera=a, b\n[panel]\nplay=wide\n")
    settings = Settings()
    assert (settings.length_unit, settings.camera, settings.get("panel/play", 380)) == ("in", "", 380)
