"""The real window on an X screen, watching a Motion-JPEG stream of the demo's rendered table.

test_on_a_screen.py runs these.
"""

import math

import numpy as np
import pytest
from PyQt6.QtCore import QPoint
from PyQt6.QtWidgets import QApplication, QMessageBox

from tabletop_ar.gui.build.forces.roster_preview import RosterPreview
from tabletop_ar.gui.build.setting.new_game import SettingDialog
from tabletop_ar.gui.common.theme import apply_theme, colours
from tabletop_ar.gui.exports import ExportDialog
from tabletop_ar.gui.referee.dialogs.action_form import ActionForm
from tabletop_ar.gui.setup.camera_chooser import CameraChooser
from tabletop_ar.gui.side_window import SideWindow
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.live.opening import open_game
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.vision.footage import picture_at
from tabletop_ar.vision.readers.codes import tag_cells
from tabletop_ar.vision.readers.stock import SQUARE
from tests.gui.referee.user import SHIFT, words_in
from tests.vision import scenes
from tests.vision.stream_server import StreamServer

# Moments of the demo's video with no hand in sight.
DEPLOYED, AFTER_TURN_ONE, AFTER_TURN_TWO = 0.5, 15.0, 33.0
DEMO = read_scenario(SAMPLES / "demo.toml")
ORCHARD = next(piece for piece in DEMO.terrain if piece.name == "The Orchard")
AMBUSH = next(unit for unit in DEMO.units if unit.hidden)
TAGGED = [unit for unit in DEMO.units if unit.mount and not unit.hidden]


@pytest.fixture(autouse=True)
def themed(qapp):
    assert qapp.platformName() == "xcb"
    apply_theme()


@pytest.fixture
def camera():
    with StreamServer(table_at(DEPLOYED)) as server:
        yield server


def table_at(seconds):
    return picture_at(SAMPLES / "demo.mp4", seconds)


def all_seen(user):
    return all(user.unit(unit.name).state == "seen" for unit in TAGGED)


def move_the_models(user, camera, seconds, mover):
    before = user.unit(mover).pose.at
    camera.show(table_at(seconds))
    user.until(lambda: math.dist(user.unit(mover).pose.at, before) > 1 and all_seen(user))


def advance_to(user, phase):
    user.press("Space")
    while user.client.view.phase != phase:
        user.press("Space")


def shown_colour(canvas, at):
    return np.array(canvas.grab().toImage().pixelColor(at).getRgb()[:3])


def test_a_live_stream(user, camera):
    user.play(open_game(SAMPLES / "demo.toml", camera.address))
    window, client = user.window, user.client
    window.setGeometry(0, 0, 1600, 900)
    user.until(lambda: all_seen(user))
    assert "1920 × 1080" in window.status.camera.text()

    # An anchor's white margin is where the table says, in the camera's view and straightened.
    for key in ("2", "1"):
        user.press(key)
        ring = [(36 + 1.1 * math.cos(a), 2 + 1.1 * math.sin(a)) for a in np.linspace(0, 2 * math.pi, 24)]
        assert max(shown_colour(window.canvas, user.spot(at)).min() for at in ring) > 170
        assert shown_colour(window.canvas, user.spot((30, 4))).min() < 110

    advance_to(user, "Movement")
    move_the_models(user, camera, AFTER_TURN_ONE, "Puma")
    assert "moving" in user.unit("Puma").status
    advance_to(user, "Movement")
    move_the_models(user, camera, AFTER_TURN_TWO, "Panzer IV 201")

    user.click_table("Panther 102")
    assert len(user.selected) == 5  # its company, and then itself
    user.click_table("Panther 102")
    assert user.selected == ["Panther 102"]
    user.hover("T-34 12")
    assert client.hover == user.unit("T-34 12").id
    user.hover((30, 4))
    rows = window.panel.sightings.list
    user.click(rows.viewport(), rows.visualItemRect(rows.topLevelItem(0)).center())
    user.click(rows.viewport(), rows.visualItemRect(rows.topLevelItem(2)).center())
    assert "spots Panther 102: yes" in window.panel.sightings.why.toPlainText()

    user.from_menu("View", "Dark theme")
    assert not colours().dark
    assert shown_colour(window.panel, QPoint(3, 3)).min() > 200


def test_a_first_game(user, camera, tmp_path):
    user.start_window.show_start_page()
    user.start_window.setGeometry(0, 0, 1280, 720)
    user.face(user.start_window)
    start_a_game(user, camera)
    muster(user)
    lay_the_ambush(user)

    user.push("Play")
    user.from_menu("Sides", "Open a side's window", "German")
    german = user.dialog(SideWindow)
    german.setGeometry(800, 400, 1100, 620)

    def germans_know():
        user.until(lambda: german.settled)
        return {unit.name for unit in german.face.table_view.canvas.view.board.units}

    assert "T-34 12" in germans_know() and "ZiS-3" not in germans_know()
    advance_to(user, "Movement")
    move_the_models(user, camera, AFTER_TURN_TWO, "Panzer IV 201")
    advance_to(user, "Fire")
    user.click_table("ZiS-3")
    user.press("F")
    user.click_table("Panzer IV 202")
    user.click_table("ZiS-3", SHIFT)
    assert "ZiS-3" not in germans_know()

    user.press("Esc")
    advance_to(user, "Observation")
    assert "ZiS-3 has been spotted. Put its model on the outline." in words_in(user.window.panel.alerts)
    assert "German spots ZiS-3" in " ".join(user.client.view.read_aloud)
    assert user.window.panel.read_aloud.isVisible() and "ZiS-3" in germans_know()

    camera.show(with_tag(table_at(AFTER_TURN_TWO), user.unit("ZiS-3"), user.client.camera.registration))
    user.until(lambda: user.unit("ZiS-3").state == "seen")
    assert not user.unit("ZiS-3").hidden and "ZiS-3" not in words_in(user.window.panel.alerts)

    user.press("Ctrl+J")
    note = user.face(user.dialog(ActionForm))
    user.type("The orchard was not empty.")
    user.press("Return", on=note)
    user.press("Ctrl+R")
    export, report = user.dialog(ExportDialog), tmp_path / "report.html"
    user.type(str(report), into=export.path)
    user.press("Return", on=export)
    assert str(report) in user.dialog(QMessageBox).text()
    page = report.read_text("utf-8")
    assert all(words in page for words in ("Sosnovka", "ZiS-3", "The orchard was not empty.", "data:image/"))


def start_a_game(user, camera):
    def describe(dialog):
        user.type("The ford at Sosnovka", into=dialog.name)
        for line, name in zip(dialog.sides.rows, ("German", "Soviet"), strict=True):
            user.type(name, into=line.name)
        user.type("14 mm", into=dialog.tag_size.lineEdit())
        user.push("Start building", dialog)

    def choose(dialog):
        user.type(camera.address, into=dialog.address)
        user.press("Return", on=dialog)
        user.until(lambda: "1920" in dialog.status.text())
        user.push("Use this", dialog)

    user.through_dialog(lambda: user.push("New game", user.start_window), SettingDialog, describe)
    user.until(lambda: user.window)
    user.through_dialog(lambda: user.press("Ctrl+K"), CameraChooser, choose)
    user.until(lambda: user.client.camera.registration)


def muster(user):
    header = ("name", "side", "type", "tag", "base", "tag_offset", "detachment")
    rows = [
        (
            u.name,
            u.side,
            u.type,
            u.mount.tag,
            f"{u.base.width}x{u.base.depth}",
            f"0 {u.mount.offset[1]}",
            u.detachment,
        )
        for u in TAGGED
    ]
    QApplication.clipboard().setText("\n".join("\t".join(map(str, line)) for line in (header, *rows)))
    user.click(user.window.workspace.build.forces.table)
    user.press("Ctrl+V")
    preview = user.dialog(RosterPreview)
    user.until(preview.add.isEnabled)
    user.click(preview.add)
    user.until(lambda: len(user.client.view.board.standing) == len(TAGGED))

    user.turn_to("Terrain")
    user.push("Trace")
    for corner in ORCHARD.outline:
        user.click_table(corner)
    user.press("Return", "Esc")
    (wood,) = user.client.view.board.terrain
    assert wood.kind == "woods" and np.allclose(wood.footprint, ORCHARD.footprint, atol=0.2)


def lay_the_ambush(user):
    user.turn_to("Forces")
    card = user.window.workspace.build.forces.adding
    user.type("ZiS-3", into=card.name)
    user.pick(card.type, "gun")
    user.pick(card.side, "Soviet")
    user.push("Add", card)
    user.press("Ctrl+I", "Ctrl+M")
    user.click_table(AMBUSH.pose.at)
    user.press(*"[[[[[", "A")
    gun = user.unit("ZiS-3")
    assert gun.hidden and gun.status == {"camouflaged"} and gun.pose.heading == 165
    assert math.dist(gun.pose.at, AMBUSH.pose.at) < 0.2


def with_tag(picture, unit, registration):
    """The model goes on its outline."""
    rim = unit.pose.table_from_local(SQUARE * unit.mount.size * 10 / 8 + unit.mount.offset)
    corners = registration.image_from_table(np.column_stack([rim, np.full(4, unit.mount.height)]))
    light = (picture.transpose(2, 0, 1) / 255).astype(np.float32) ** scenes.GAMMA
    for channel in light:
        scenes.paste(channel, tag_cells("tag36h11", unit.mount.tag), corners)
    return np.ascontiguousarray((255 * light ** (1 / scenes.GAMMA)).astype(np.uint8).transpose(1, 2, 0))
