"""The window with two cameras, or a phone, all on 127.0.0.1."""

import math
import socket
import threading
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from tabletop_ar.gui.setup import camera_changes
from tabletop_ar.gui.setup.camera_chooser import CameraChooser
from tabletop_ar.gui.setup.phone_dialog import PhoneDialog
from tabletop_ar.live.opening import open_game, open_new_game
from tabletop_ar.vision.sources.phone.phones import PHONES
from tests.gui.referee.user import words_in
from tests.live.wide_table import LEFT, RIGHT, game, picture
from tests.vision.sources.test_phone import Sender
from tests.vision.stream_server import StreamServer, jpeg


def seen(user):
    return {unit.id for unit in user.client.view.board.units if unit.state == "seen"}


def log(user):
    return " ".join(entry.text for entry in user.client.host.history.entries)


def listens(link):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", urlsplit(link).port)) == 0


@pytest.fixture
def cameras(user, monkeypatch):
    """The game begins with the left camera, and the right is added."""
    with StreamServer(picture(LEFT), rate=8) as left, StreamServer(picture(RIGHT), rate=8) as right:
        user.play(replace(open_new_game(game(cameras=1)), source=left.address))
        user.until(lambda: seen(user) == {"u100", "u101"})
        first = user.client.runner
        monkeypatch.setattr(
            camera_changes, "choose_camera", lambda *_: right.address.replace("//", "//me:pw@")
        )
        user.from_menu("Camera", "Add a camera")
        user.until(lambda: len(seen(user)) == 3)
        assert user.client.host.cameras.runners[0] is first
        yield left, right


def test_two_cameras_are_one_table_and_losing_one_disturbs_nothing(user, cameras):
    left, right = cameras
    link = user.client.camera

    def shows_from(x):
        return link.registration and abs(link.registration.position[0] - x) < 1

    user.until(lambda: user.window.canvas.mode == "top-down" and shows_from(30))
    for key, x in (("1", 44), ("1", 16), ("F4", 44), ("2", 30)):
        user.press(key)
        user.until(lambda x=x: shows_from(x))

    right.die()
    user.until(lambda: "Camera 2: no picture" in user.window.status.camera.text())
    user.until(lambda: "Camera 2: It has stopped sending" in words_in(user.window.panel))
    left.show(picture(LEFT, {100: (14, 16)}))
    user.until(lambda: math.dist(user.unit("Unit 100").pose.at, (14, 16)) < 0.1)
    user.until(lambda: seen(user) == {"u100", "u101"})
    right.recover()
    user.until(lambda: len(seen(user)) == 3)
    assert user.window.banner.isHidden() and log(user).count("moves") == 1


def test_cameras_are_recorded_so_that_they_are_undone_and_resumed(user, cameras):
    left, right = cameras
    hosted, folder = user.client.host.cameras, user.client.host.folder
    second = hosted.runners[1]
    camera_changes.drop_camera(user.client, 0)
    user.until(lambda: hosted.runners == {0: second} and seen(user) == {"u101", "u102"})
    user.press("Ctrl+Z")
    user.until(lambda: hosted.runners.get(1) is second and len(seen(user)) == 3)
    assert "Camera 2 was added." in log(user) and "Camera 1 was removed." in log(user)
    assert "moves" not in log(user)

    user.press("Ctrl+W")
    assert not any(b"me:pw" in file.read_bytes() for file in folder.glob("*.*"))
    user.play(open_game(folder))
    assert user.client.host.cameras.sources[:2] == (left.address, right.address)
    user.until(lambda: not user.client.host.cameras.resuming)


@pytest.fixture
def phone(monkeypatch):
    """Scans the code on show, and then sends the left camera's picture."""
    monkeypatch.setattr(PHONES, "host", "127.0.0.1")
    over, frame, links = threading.Event(), jpeg(picture(LEFT)), []

    def send(sender):
        try:
            while not over.wait(0.2):
                sender.ask("/api/frame", frame + b"\0" * (len(links) + PHONES.source(1).received))
        except OSError:
            pass  # the game was closed

    def scan():
        links.append(PHONES.source(1).links()[0])
        threading.Thread(target=send, args=(Sender(PHONES.source(1)),), daemon=True).start()
        return links[-1]

    yield scan
    over.set()
    PHONES.close()


def test_a_phone_belongs_to_its_game(user, phone):
    user.play(open_new_game(game(cameras=1)))
    links = []
    user.through_dialog(
        lambda: user.from_menu("Camera", "Use a phone"), PhoneDialog, lambda _: links.append(phone())
    )
    user.until(lambda: seen(user) == {"u100", "u101"})
    folder = user.client.host.folder
    user.press("Ctrl+W")
    assert not listens(links[0]) and user.start_window.settings.camera == ""

    user.play(open_game(folder))
    dialog = user.dialog(PhoneDialog)
    assert dialog.windowTitle() == "Connect Phone" and phone() != links[0]
    user.until(lambda: not user.client.host.cameras.resuming)


def test_cancelling_the_chooser_stops_listening(user, phone):
    user.play(open_new_game(game(cameras=1)))
    links = []

    def look_at_the_code(dialog):
        links.append(PHONES.source(1).links()[0])
        assert listens(links[0])
        dialog.reject()

    def think_better(chooser):
        user.through_dialog(chooser.phone_button.click, PhoneDialog, look_at_the_code)
        chooser.reject()

    user.through_dialog(lambda: user.from_menu("Camera", "Choose camera"), CameraChooser, think_better)
    user.settle()
    assert not listens(links[0]) and user.client.source == ""
