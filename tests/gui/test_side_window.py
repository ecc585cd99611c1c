import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QLabel, QWidget

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.side_window import SideScreen, SideWindow
from tabletop_ar.live.host.host import Host
from tests.documents.test_secrecy import twins
from tests.game.companies import six_companies

PATIENCE = 20_000


@pytest.fixture
def open_side(qtbot):
    clients = []

    def opened(session, side="Red"):
        clients.append(client := GameClient(Host(session)))
        qtbot.addWidget(window := SideWindow(client, side))
        window.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        window.show()
        qtbot.waitUntil(lambda: window.settled, timeout=PATIENCE)
        return client, window

    yield opened
    for client in clients:
        client.close()


def click(qtbot, canvas, at):
    qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=canvas.widget_from_table(at).toPoint())


def all_that_shows(qtbot, client, window):
    qtbot.waitUntil(lambda: not client.busy and window.settled, timeout=PATIENCE)
    widgets = window.findChildren(QWidget)
    words = [each.text() for each in widgets if isinstance(each, QLabel)]
    return window.grab().toImage(), words, [each.toolTip() for each in widgets], window.windowTitle()


def test_nothing_of_an_ambush_shows_in_pixels_words_tooltips_or_the_ruler(qtbot, open_side):
    seen = []
    for session in twins():
        client, window = open_side(session)
        if "Gun" in session.position.pieces:
            session.act("move", {"unit": "Gun", "to": (55, 9)})
            session.act("status", {"unit": "Foe", "status": "camouflaged"})
            client.select(["Gun"])
        table_view, shown = window.face.table_view, []
        for at in ((55, 9), (60, 40), (10, 10)):
            click(qtbot, table_view.canvas, at)
            shown.append(all_that_shows(qtbot, client, window))
        table_view.ruler_action.trigger()
        click(qtbot, table_view.canvas, (10, 10))
        click(qtbot, table_view.canvas, (55, 9))
        assert table_view.canvas.tool.measurement.inches == pytest.approx(44.5, abs=0.1), "it does not snap"
        seen.append([*shown, all_that_shows(qtbot, client, window)])
        window.close()
    assert seen[0] == seen[1]
    assert seen[0][0][0] != seen[0][1][0], "the pictures are not blank"


def test_it_follows_the_game_and_the_pre_measuring_switch(qtbot, open_side):
    client, window = open_side(twins()[1])
    table_view = window.face.table_view
    client.act("move", {"unit": "Tank", "to": (57, 5)})
    all_that_shows(qtbot, client, window)
    assert window.face.news.findItems("Enemies spotted (3)", Qt.MatchFlag.MatchExactly)
    click(qtbot, table_view.canvas, (57, 5))
    assert table_view.panel.sightings.item(0).text() == "Tank spots Gun · 2 in"
    table_view.ruler_action.trigger()
    client.act("pre-measuring", {"allowed": False})
    all_that_shows(qtbot, client, window)
    assert not table_view.ruler_action.isEnabled() and not table_view.ruler_action.isChecked()
    table_view.panel.sightings.setCurrentRow(0)
    assert table_view.panel.sightings.item(0).text() == "Tank spots Another"
    assert table_view.panel.reasons.toPlainText() == ""


def test_the_players_screen_refuses_the_referees_view(qtbot):
    qtbot.addWidget(screen := SideScreen())
    with pytest.raises(ValueError, match="referee"):
        screen.show_view(View(twins()[1].position))


def test_a_side_sees_and_clicks_companies_and_then_their_models(qtbot, open_side):
    game = six_companies(rules=("line-of-sight",))
    _, window = open_side(Session.start(game))
    table_view, red = window.face.table_view, game.units[:10]
    assert window.face.news.findItems("Guards Company (10)", Qt.MatchFlag.MatchExactly)
    click(qtbot, table_view.canvas, red[0].pose.at)
    assert table_view.canvas.focus.selected == tuple(unit.id for unit in red)
    panel = table_view.panel
    assert panel.sightings.count() == 3 and panel.sightings.item(0).text().startswith("Guards Company: ")
    panel.sightings.setCurrentRow(0)
    assert panel.sightings.count() > 3 and "sees" in panel.reasons.toPlainText()

    click(qtbot, table_view.canvas, red[0].pose.at)
    assert table_view.canvas.focus.selected == (red[0].id,)
