"""Takes the manual's pictures, except those of the first game. It is no part of the suite.

QT_QPA_PLATFORM=xcb xvfb-run -a -s "-screen 0 1920x1080x24" pytest tests/gui/referee/pictures.py
"""

import io
import shutil
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
from PIL import Image, ImageOps, ImageQt
from PyQt6.QtWidgets import QApplication

from tabletop_ar.documents.exports import REPORT
from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.gui.build.forces.roster_preview import RosterPreview
from tabletop_ar.gui.common.theme import apply_theme
from tabletop_ar.gui.replay.window import ReplayWindow
from tabletop_ar.gui.setup.assistant import Assistant
from tabletop_ar.gui.side_window import SideWindow
from tabletop_ar.live.demo import SAMPLES, Script, play_demo
from tabletop_ar.live.opening import open_game, open_new_game, open_sample
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.vision.pictures import write_picture
from tests.browser import PHONE, chromium
from tests.gui.referee.user import words_in
from tests.web.phones import served
from tests.web.player import Player

PROJECT = Path(__file__).parents[3]
SCREEN = (1366, 768)
# Seconds into the demo's video.
MOMENTS = {"advance": 31.9, "shot": 38.0, "ambush": 44.0}
ROSTER = """Unit\tQty\tType\tCompany\tNationality\tConcealed\tBase\tPoints
Panther\t3\tTank\t1st Company\tGermany\t\t25x40\t120
Pak 40\t2\tAT gun\tBattery\tGermany\tx\t32\t80
Grenadiers\t6\tRifle squad\t2nd Company\tGermany\t\t25\t30
T-34/85\t6\tTank\tGuards\tUSSR\t\t25x40\t90
Katyusha\t2\tRockets\tGuards\tUSSR\t\t25x40\t60"""


@pytest.fixture(autouse=True)
def themed(qapp):
    apply_theme()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """A folder with the demo's record and picture at each of `MOMENTS`, and its record at the `end`."""
    folder, take_cues = tmp_path_factory.mktemp("demo"), Script.__call__

    def keep(script, frame):
        take_cues(script, frame)
        for name, seconds in MOMENTS.items():
            if frame.time >= seconds and not (folder / name).exists():
                shutil.copytree(folder / "end", folder / name)
                write_picture(folder / f"{name}.png", frame.picture.colour())

    with (
        Session.start(read_scenario(SAMPLES / "demo.toml"), folder / "end") as session,
        mock.patch.object(Script, "__call__", keep),
    ):
        play_demo(session)
    return folder


def save(picture, name):
    path, picture = PROJECT / "docs" / "images" / name, picture.convert("RGB")
    if path.suffix == ".png":
        picture.quantize(256, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE).save(path, optimize=True)
    else:
        picture.save(path, quality=72, subsampling=0, optimize=True)


def photograph(user, name, window=None):
    user.until(lambda: user.window is None or user.window.toast.isHidden())
    user.settle()
    save(ImageQt.fromqpixmap((window or user.window).grab()), name)


def side_by_side(screenshots):
    pictures = [ImageOps.expand(Image.open(io.BytesIO(each)), 3, "#59626e") for each in screenshots]
    whole, left = Image.new("RGB", (sum(each.width for each in pictures), pictures[0].height)), 0
    for picture in pictures:
        whole.paste(picture, (left, 0))
        left += picture.width
    return whole


def play(user, opening):
    user.play(opening)
    user.window.setGeometry(0, 0, *SCREEN)
    user.settle()


def resume(user, demo, moment):
    shutil.copytree(demo / moment, folder := demo / f"resumed-{len(list(demo.iterdir()))}")
    play(user, open_game(folder, str(demo / f"{moment}.png")))
    user.until(lambda: user.window.canvas.shows_picture and not user.client.host.cameras.resuming)
    user.until(user.window.toast.isHidden)
    user.settle()


def test_window(user, demo):
    resume(user, demo, "advance")
    user.click_table("Panther 103")
    assert len(user.selected) == 5
    rows = user.window.panel.sightings.list
    user.hover((20, 44))
    for line in (2, 4):  # a company's row, and then its first pair
        user.click(rows.viewport(), rows.visualItemRect(rows.topLevelItem(line)).center())
    photograph(user, "window.jpg")


def test_formations_and_building(user, demo):
    resume(user, demo, "advance")
    user.press("3")
    user.click_table("Panther 103")
    user.hover((20, 44))
    photograph(user, "formations.png")
    user.press("Esc", "Ctrl+B")
    photograph(user, "building.png")


def test_side_window(user, demo):
    resume(user, demo, "shot")
    user.from_menu("Sides", "Open a side's window", "German")
    german = user.dialog(SideWindow)
    german.setGeometry(0, 0, 1200, 660)
    user.until(lambda: german.settled)
    photograph(user, "side-window.png", german)


def test_roster_preview(user):
    play(user, open_sample("lightning-war"))
    QApplication.clipboard().setText(ROSTER)
    user.press("Ctrl+B")
    user.window.workspace.build.forces.armies.paste()
    preview = user.dialog(RosterPreview)
    user.until(lambda: not preview.busy)
    photograph(user, "roster-preview.png", preview)


def test_tape(user):
    play(user, open_sample("heads-down"))
    user.press("Space")
    user.client.act("move", {"unit": "Terrier", "to": (24, 10)})
    user.client.act("move", {"unit": "Blue gun", "to": (9, 7)})
    user.client.act("template", {"at": (36.5, 26), "radius": 2.5})
    user.settle()
    user.click_table("Terrier")
    photograph(user, "tape.png")


def test_setup_check(user):
    folder = PROJECT / "sample_images" / "dim-glare-1080p"
    scenario = read_scenario(folder / "scenario.toml")
    anchors = tuple(replace(each, at=(30, 2)) if each.tag == 4 else each for each in scenario.anchors)
    play(user, replace(open_new_game(replace(scenario, anchors=anchors)), source=str(folder / "photo.jpg")))
    user.press("Ctrl+Shift+K")
    assistant = user.dialog(Assistant)
    assistant.resize(1300, 740)
    assistant.tabs.setCurrentIndex(3)
    user.until(lambda: "Accuracy" in words_in(assistant))
    photograph(user, "setup-check.jpg", assistant)


def test_replay(user, qtbot, demo):
    history = History.open(demo / "end")
    fire = next(n for n, entry in enumerate(history.entries) if entry.kind == "fire")
    qtbot.addWidget(replay := ReplayWindow(history, at=fire))
    replay.setGeometry(0, 0, *SCREEN)
    replay.show()
    user.face(replay)
    user.until(lambda: replay.settled)
    user.press("1", on=replay)
    user.until(lambda: replay.settled)
    photograph(user, "replay.jpg", replay)


def test_report(demo):
    REPORT.write(History.open(demo / "end"), page_file := demo / "report.html", None, "in", lambda _: None)
    with chromium() as browser:
        wide, narrow = (
            browser.new_page(viewport={"width": width, "height": 900})
            for width in (900, PHONE["viewport"]["width"])
        )
        for page in (wide, narrow):
            page.goto(page_file.as_uri())
        wide.evaluate("document.getElementById('chapter-2').scrollIntoView()")
        save(side_by_side([narrow.screenshot(), wide.screenshot()]), "report.jpg")


def test_phones(demo):
    def seated(browser, server, side):
        player = Player(browser, server.links(side)[0])
        player.reads(side, "#side")
        return player

    def screenshot(player):
        player.on_map("")
        return player.page.screenshot()

    with chromium() as browser:
        with served(None, demo / "advance") as (_, server):
            german = seated(browser, server, "German")
            screens = [screenshot(german)]
            german.tap((30.2, 27.2))
            german.reads("Panther Company", "#unit")
            screens.append(screenshot(german))
        with served(None, demo / "ambush") as (_, server):
            soviet = seated(browser, server, "Soviet")
            soviet.reads("has been spotted")
            screens.append(screenshot(soviet))
    save(side_by_side(screens), "phones.png")
