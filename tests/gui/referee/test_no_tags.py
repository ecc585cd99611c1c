"""The window on a table of models with no tags, streamed from 127.0.0.1."""

import math
from contextlib import contextmanager
from dataclasses import replace

from PyQt6.QtWidgets import QApplication

from tabletop_ar.gui.build.forces.roster_preview import RosterPreview
from tabletop_ar.gui.referee.panels.alert_cards import AlertCard
from tabletop_ar.live.opening import open_new_game
from tabletop_ar.scenario.edits.camera import use_corners
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tests.gui.build.bench import fill
from tests.gui.referee.user import words_in
from tests.vision.look.table import Table, figure
from tests.vision.stream_server import StreamServer


@contextmanager
def playing(user, units, **unlisted):
    table = Table(units)
    table.models |= unlisted
    with StreamServer(table.picture()) as server:
        user.play(replace(open_new_game(table.scenario(units)), source=server.address))
        user.until(lambda: states(user) == {"seen"} and user.window.canvas.shows_picture)
        user.settle()
        yield table, lambda: server.show(table.picture())


def let_the_camera_look(user):
    """A test, unlike a hand, can add a unit and then click or put down its model between two frames."""
    processor = user.client.runner.processor
    asked = processor.report.time
    user.until(lambda: processor.report.time > asked + 1.5)


def states(user):
    return {unit.state for unit in user.client.view.board.units}


def places(user):
    return sorted((round(unit.pose.x), round(unit.pose.y)) for unit in user.client.view.board.units)


def test_one_click_settles_a_doubt(user):
    units = [figure("Red 1", (3, 5), detachment="A"), figure("Red 2", (3, 7), detachment="B")]
    with playing(user, units) as (table, show):
        user.client.select(["Red 1"])
        user.until(lambda: "followed by its look" in words_in(user.window))
        table.move("Red 1", 12, 6)
        table.move("Red 2", 15, 6)
        show()
        user.until(lambda: words_in(user.window).count("Is it at the orange outline?") == 2)
        user.until(lambda: states(user) == {"held"})
        card = next(card for card in user.window.findChildren(AlertCard) if card.alert.unit == "Red 1")
        card.buttons[0].click()
        user.until(lambda: states(user) == {"seen"})
        user.until(lambda: "orange outline" not in words_in(user.window))
        assert places(user) == [(12, 6), (15, 6)]


def test_a_new_squad_is_clicked_where_it_stands_or_found_as_it_is_put_down(user, qtbot):
    with playing(user, [figure("Blue 1", (4, 9))], there=figure("Red there", (8, 5))) as (table, show):
        user.press("Ctrl+B")
        card = user.window.workspace.build.forces.adding
        fill(qtbot, card.name, "Scout")
        card.count.setValue(2)
        fill(qtbot, card.tagging, "Follow by look")
        user.click(card.add)
        user.until(lambda: "Put down Scout 1 (2 to go)" in words_in(user.window))
        let_the_camera_look(user)
        user.click_table((8.1, 5))
        user.until(lambda: user.unit("Scout 1").state == "seen")
        user.click_table((8.1, 5))
        user.settle()
        assert user.unit("Scout 2").pose is None
        table.models["later"] = figure("Red later", (12, 7))
        show()
        user.until(lambda: states(user) == {"seen"})
        assert math.dist(user.unit("Scout 2").pose.at, (12, 7)) < 0.3
        assert "Put down" not in words_in(user.window)


def test_a_roster_that_is_followed_by_look_is_asked_for_at_once(user, qtbot):
    with playing(user, [figure("Blue 1", (4, 9))]) as (table, show):
        user.press("Ctrl+B")
        forces = user.window.workspace.build.forces
        fill(qtbot, forces.adding.tagging, "Follow by look")
        QApplication.clipboard().setText("Name\tSide\tHidden\nScout\tRed\t\nSniper\tRed\tx")
        forces.armies.paste()
        preview = user.dialog(RosterPreview)
        user.until(lambda: not preview.busy)
        user.click(preview.add)
        user.until(lambda: "Put down Scout, or click" in words_in(user.window))
        assert "With no tag or place yet: 1." in words_in(user.window)
        let_the_camera_look(user)
        table.models["later"] = figure("Red later", (12, 7))
        show()
        user.until(lambda: user.unit("Scout").state == "seen")
        assert math.dist(user.unit("Scout").pose.at, (12, 7)) < 0.3 and user.unit("Sniper").pose is None


def test_clicking_the_corners_of_a_game_with_nothing_printed_offers_following_by_look(user):
    user.play(open_new_game(Scenario(rules=("line-of-sight",), sides=(Side("Red"), Side("Blue")))))
    tagging = user.window.workspace.build.forces.adding.tagging
    assert tagging.currentText() == "No tag"
    corners = ((0.1, 0.9), (0.9, 0.9), (0.9, 0.1), (0.1, 0.1))
    user.client.edit(lambda scenario: use_corners(scenario, corners, 0), "The corners were clicked.")
    user.until(lambda: tagging.currentText() == "Follow by look")
