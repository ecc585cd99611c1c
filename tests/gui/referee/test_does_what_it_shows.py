"""The window does what it shows: keys, quick routes and clicks, and what it says of the record."""

from dataclasses import replace

import pytest
from PyQt6.QtCore import QPoint, QRect
from PyQt6.QtWidgets import QAbstractButton

from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.live.opening import open_game, open_new_game
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.edits.terrain import add_terrain
from tabletop_ar.scenario.model import Camera
from tests.game.games import advance_to, scenario, see, unit
from tests.gui.referee.user import RIGHT, words_in
from tests.vision import scenes
from tests.vision.stream_server import StreamServer

UNITS = (
    unit("Tank", "Red", (10, 40), tag=100),
    unit("Scout", "Red", (10, 10)),
    unit("Foe", "Blue", (60, 40)),
    unit("Gun", "Blue", (30, 40), "gun", hidden=True),
)


@pytest.fixture
def record(tmp_path):
    with Session.start(scenario(*UNITS), tmp_path / "game") as session:
        yield session


def resume(user, session):
    session.close()
    user.play(open_game(session.folder))


def keyed(user, key):
    buttons = user.window.findChildren(QAbstractButton)
    return [each.text() for each in buttons if each.isVisible() and each.text().endswith(f"({key})")]


def test_the_no_key_answers_the_card_and_not_the_highlighted_pair(user, record):
    see(record, "Tank", 13.95, 40, error=0.2)  # 15.05 in from the gun, which is spotted to 15 in
    resume(user, record)
    user.client.select(["Tank", "Foe"], ("Tank", "Foe"))
    user.settle()
    assert "does Tank spot hidden Gun?" in words_in(user.window.panel.alerts)
    shown = keyed(user, "N")
    user.press("N")
    assert user.client.position.calls == {("Tank", "Gun"): False}
    assert (shown, keyed(user, "N")) == (["Not spotted (N)"], ["Call no (N)"])


def test_the_no_key_answers_a_question_about_a_casualty(user, record):
    see(record, "Tank", 10, 40)
    see(record, "Tank", 10, 40, state="held", stale=True)
    resume(user, record)
    user.client.select(["Tank", "Foe"], ("Tank", "Foe"))
    user.settle()
    user.press("N")
    assert (user.client.position.calls, user.unit("Tank").stale) == ({}, False)


def test_firing_by_right_click_warns_of_a_blocked_line_as_the_form_does(user, record):
    record.act("move", {"unit": "Foe", "to": (60, 36)})
    advance_to(record, "Fire")
    resume(user, record)
    user.click_table("Scout", button=RIGHT)
    (menu := user.window.play_menus.orders).close()
    next(action for action in menu.actions() if action.text() == "Fire").trigger()
    user.click_table("Foe")
    assert "Scout's own line is blocked by Ridge" in words_in(user.window.panel.alerts)


def test_a_click_on_the_table_fills_a_forms_point(user, record):
    resume(user, record)
    user.from_menu("Play", "Location Search")
    form = user.window.prompter.form
    for place in ("Scout", (20, 30), "Tank"):
        user.click_table(place)
    assert form.fields.values()["unit"] == "Scout" and user.selected == ["Scout"]
    assert form.fields.values()["at"] == pytest.approx((10, 40), abs=0.2)
    form.reject()
    user.click_table("Foe")
    assert user.selected == ["Foe"]


def test_nothing_covers_the_table_and_messages_do_not_move_it(user, record):
    resume(user, record)
    window, canvas = user.window, user.window.canvas

    def area(widget):
        return QRect(widget.mapTo(window, QPoint()), widget.size())

    before = area(canvas)
    (record.folder / "game.jsonl").write_bytes(b"")
    record.folder.rename(record.folder.with_name("gone"))
    user.press("Space")
    window.toast.say("A long story. " * 40)
    user.settle()
    assert area(canvas) == before
    window.aids.switch_rings(True)
    user.settle()
    for widget in (window.banner, window.toast, window.aids):
        assert widget.isVisible() and not area(widget).intersects(area(canvas))


def test_one_click_goes_on_after_another_writer(user, record):
    resume(user, record)
    theirs = (log := record.folder / "game.jsonl").read_bytes()
    user.press("Space")
    log.write_bytes(theirs)
    user.press("Space")
    assert "something else has changed" in words_in(user.window.banner)
    user.push("Go on with this game")
    user.press("Space")
    assert user.window.banner.isHidden() and log.read_bytes() == theirs
    assert History.open(record.folder.with_name("game (2)")).last.phase == "Reserve Movement"


def test_a_fuller_copy_is_offered_even_while_building(user, tmp_path):
    with Session.start(scenario(), tmp_path / "game") as session:
        session.edit(scenario(*UNITS), "Forces.")
    (log := tmp_path / "game" / "game.jsonl").rename(log.with_name("game (conflicted copy).jsonl"))
    log.touch()
    user.play(open_game(log))
    assert user.window.workspace.building and "is empty" in words_in(user.window.banner)
    user.push("Open the other copy")
    user.until(lambda: len(user.client.view.board.units) == 4)


def test_video_goes_on_after_resuming_unless_it_was_switched_off(user, record):
    def filming():
        return "with video" in user.window.status.record.text()

    record.attach("video", {"file": "video/part-001.mp4"})
    record.close()
    with StreamServer(scenes.photograph(scenes.layout([]), scenes.camera())) as server:
        window = user.start_window.play(open_game(record.folder, server.address))
        assert "Video was on" in window.toast.text()
        user.until(filming)
        user.press("Ctrl+Shift+V")
        user.until(lambda: not filming())
        user.press("Ctrl+W")
        user.play(open_game(record.folder, server.address))
        user.until(lambda: user.client.camera.picture)
        assert not filming()


@pytest.mark.parametrize(
    ("marks", "source"),
    [
        ({}, ""),
        ({"anchors": standard_anchors((72, 48))}, "Webcam"),
        ({"cameras": (Camera(corners=((0.1, 0.9), (0.9, 0.9), (0.9, 0.1), (0.1, 0.1))),)}, "Webcam"),
    ],
)
def test_the_usual_camera_is_opened_only_if_it_can_find_the_table(user, marks, source):
    user.play(replace(opening := open_new_game(replace(scenario(), **marks), "Webcam"), source=""))
    assert opening.source == source


def test_a_camera_with_no_anchors_is_explained_in_the_windows_own_words(user):
    with StreamServer(scenes.photograph(scenes.layout([]), scenes.camera())) as server:
        user.play(replace(open_new_game(scenario()), source=server.address))
        user.until(lambda: "no anchors" in words_in(user.window.banner))
        assert "[[" not in words_in(user.window)


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (0, 2, 1)])
def test_a_hill_traced_inside_another_is_one_level_higher(order):
    game = replace(scenario(), terrain=())
    for level in order:
        near, far = 10 + 2 * level, 30 - 2 * level
        game = add_terrain(game, "hill", [(near, near), (far, near), (far, far), (near, far)], 1.5)
    game = add_terrain(game, "hill", [(28, 10), (40, 10), (40, 20), (28, 20)], 1.5)  # a neighbour
    assert [hill.height for hill in game.terrain] == [*(1.5 * (level + 1) for level in order), 1.5]
