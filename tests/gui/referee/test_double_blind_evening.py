"""Two turns of a double-blind game, between two phones in Chromium and the referee's window.

The ridge along x = 34..38 hides Blue's guns from Red's tank until that drives round it.
"""

import io
import math

import pytest
from PIL import Image

from tabletop_ar.live.host.host import Host
from tabletop_ar.live.opening import Opening
from tests.browser import chromium
from tests.game.games import scenario, unit
from tests.gui.referee.inviting import card, invite, link_for, tick
from tests.gui.referee.user import words_in
from tests.web.player import Player

MARKUP = "<img src=x onerror=alert(1)>"
GAME = scenario(
    unit("Tank", "Red", (30, 4)),
    unit(f"Foe {MARKUP}", "Blue", (30, 44)),
    unit("Gun", "Blue", (60, 34), "gun", hidden=True),
    unit("Spare", "Blue", None, "gun", hidden=True),
)


def advance_to(user, phase):
    user.press("Space")
    while user.client.view.phase != phase:
        user.press("Space")


def join(user, dialog, browser, name, side):
    player = Player(browser, link_for(user, dialog, f"A player for {side}"))
    player.reads(f"Join as {side}")
    player.page.get_by_label("Your name").first.fill(name)
    player.press("Join")
    player.reads("Waiting for the referee")
    user.push("Admit", card(user, f"{name} wants to play {side}"))
    player.reads("Tank", "#forces")
    return player


def near(user, name, place):
    return user.until(lambda: (pose := user.unit(name).pose) and math.dist(pose.at, place) < 0.5)


def pinch_and_pan(player):
    assert player.pixel((36, 48))[1] > player.pixel((36, 0))[1], "Blue looks from the far edge"
    (x, y), inch = player.pixel((36, 24)), math.dist(player.pixel((0, 0)), player.pixel((1, 0)))
    player.swipe(((x - 30, y), (x - 60, y)), ((x + 30, y), (x + 60, y)))
    player.swipe(((x, y), (x + 40, y + 20)))
    assert player.pixel((35, 24)) == pytest.approx((x + 40 + 2 * inch, y + 20), abs=1.5)
    player.press("Whole table")


def first_turn(user, red, blue):
    pinch_and_pan(blue)
    blue.press("Spare", "#forces")
    blue.press("Deploy…")
    blue.tap((66, 10))
    blue.press("Move here")
    near(user, "Spare", (66, 10))
    blue.page.get_by_role("button", name="Move here").wait_for(state="hidden")
    blue.tap((60, 34))
    blue.reads("Gun", "#unit h2")
    blue.drag((60, 34), (50, 10))
    blue.press("Move here")
    near(user, "Gun", (50, 10))
    blue.press("foxholes")
    user.until(lambda: "foxholes" in user.unit("Gun").status)
    blue.press("Orders", "#tabs")
    blue.page.get_by_label("Note").fill(MARKUP)
    blue.press("Send")
    assert MARKUP in words_in(card(user, "Note from Bob (Blue)"))
    for player in (red, blue):
        player.press("Ready")
    card(user, "Every side is ready")

    red.context.set_offline(True)
    red.reads("Not live")
    advance_to(user, "Fire")
    blue.reads("Turn 1 · Fire")
    red.context.set_offline(False)
    red.reads("Turn 1 · Fire")
    red.page.locator("#stale").wait_for(state="hidden")

    red.tap((30, 4))
    red.press("Foe", "#unit")
    red.reads("39 in is within 80 in", "#unit")
    red.press("Ruler")
    red.tap((30, 44))
    red.reads("39 in", "#hint")
    red.press("Fire", "#unit")
    red.reads(f"Tank fires at Foe {MARKUP}", "#form")
    red.press("Fire", "#form")
    red.press("Done", "#form")
    blue.press("News", "#tabs")
    blue.reads("Tank fires at Foe", "#news")


def second_turn(user, red, blue):
    advance_to(user, "Movement")
    red.reads("Turn 2 · Movement")
    red.tap((30, 4))
    red.reads("Tank", "#unit h2")
    red.drag((30, 4), (47, 10))
    red.press("Move here")
    red.reads("Sent to the referee for approval")
    assert user.unit("Tank").pose.at == (30, 4)
    user.push("Approve", card(user, "Ann (Red) · Move: Tank"))
    near(user, "Tank", (47, 10))
    red.reads("Approved")
    assert "Gun" not in red.page.content() + str(red.on_map("return page.parts"))

    advance_to(user, "Observation")
    blue.reads("Gun has been spotted")
    x, y = user.unit("Gun").pose.at
    blue.reads(f"{round(y, 1):g} in from the far edge and {round(72 - x, 1):g} in from the left edge")
    red.press("News", "#tabs")
    red.reads("Red spots Gun", "#news")
    advance_to(user, "Orders")
    blue.reads("Turn 3")
    assert "Spare" not in red.page.content() + str(red.on_map("return page.parts"))


def public_screens(user, dialog, browser):
    television = Player(browser, link_for(user, dialog, "A public screen"))
    television.reads("Turn 3")
    assert "Spare" not in television.page.content()
    stream = link_for(user, dialog, "A stream's overlay")
    for _ in range(2):  # OBS opens the same link every time
        television.page.goto("about:blank")
        television.page.goto(stream)
        television.reads("Turn 3")
    picture = Image.open(io.BytesIO(television.page.screenshot(omit_background=True))).convert("RGBA")
    assert picture.getpixel((picture.width // 2, picture.height // 2))[3] == 0 < picture.getextrema()[3][1]
    return television


def test_two_turns_through_a_dropped_connection_and_a_restart(user, tmp_path):
    user.play(Opening(Host.start(GAME, tmp_path / "game", ambushes_wait=True)))
    dialog = invite(user)
    origin = user.window.sides_menu.players.server.urls[0]
    with chromium() as browser:
        red, blue = join(user, dialog, browser, "Ann", "Red"), join(user, dialog, browser, "Bob", "Blue")
        user.push("Close", dialog)
        first_turn(user, red, blue)

        user.window.close()
        blue.reads("Not live")
        user.play(Opening(Host.resume(tmp_path / "game")))
        offer = card(user, "Seats are kept for Ann (Red), Bob (Blue)")
        dialog = invite(user, lambda: user.push("Let their phones back in", offer))
        tick(user, dialog.approval)
        red.page.reload()
        second_turn(user, red, blue)
        television = public_screens(user, dialog, browser)

        user.push("Remove", dialog)
        red.reads("Not in the game")
        for player in (red, blue, television):
            assert player.errors == [] and player.page.locator("img").count() == 0
            assert all(url.startswith(origin) for url in player.requested)
    authors = {entry.actor.name for entry in user.client.host.history.entries if entry.actor.role == "player"}
    assert authors == {"Ann", "Bob"}
