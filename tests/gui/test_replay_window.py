import threading
from dataclasses import replace

import pytest
from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtWidgets import QDialogButtonBox, QMessageBox, QProgressDialog, QPushButton

from tabletop_ar.documents.exports import REPORT
from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.gui.exports import ExportDialog
from tabletop_ar.gui.replay.window import ReplayWindow
from tests.documents.test_report import two_turns
from tests.game.games import ambush
from tests.gui.test_side_window import PATIENCE, click


@pytest.fixture
def replay(qtbot):
    def opened(history, side=None):
        qtbot.addWidget(window := ReplayWindow(history, side))
        window.show()
        shown(qtbot, window)
        return window

    return opened


def shown(qtbot, window):
    qtbot.waitUntil(lambda: window.settled, timeout=PATIENCE)
    return window.table_view.canvas.view


def test_it_steps_by_event_phase_and_turn(qtbot, replay, tmp_path):
    window = replay(two_turns(tmp_path / "game"))
    assert window.text.toPlainText() == "A short war."
    window.playback.step("turn", forwards=False)
    view = shown(qtbot, window)
    assert (view.turn, view.phase, view.board.by_id["Tank"].pose.at) == (2, "Orders", (13, 44))
    window.playback.step("phase", forwards=True)
    assert shown(qtbot, window).phase == "Movement"
    window.playback.step("event", forwards=True)
    assert shown(qtbot, window).board.by_id["Tank"].pose.at == (45, 10)
    qtbot.mouseClick(window.playback.slider, Qt.MouseButton.LeftButton, pos=QPoint(1, 10))
    assert shown(qtbot, window).board.by_id["Tank"].pose.at == (10, 40)


def test_where_was_it_before(qtbot, replay, tmp_path):
    window = replay(two_turns(tmp_path / "game"))
    qtbot.keyClicks(window.search, "tank moves")
    for place in ((45, 10), (13, 44)):
        qtbot.keyClick(window.search, Qt.Key.Key_Return)
        assert shown(qtbot, window).board.by_id["Tank"].pose.at == place
    assert dict(window.table_view.canvas.focus.moved_from)["Tank"].at == (10, 40)
    click(qtbot, window.table_view.canvas, (13, 44))
    window.table_view.panel.sightings.setCurrentRow(0)
    reasons = window.table_view.panel.reasons.toPlainText()
    assert reasons.startswith("Worked out afresh") and "46.2 in" in reasons


def test_changing_to_a_side_keeps_the_moment_and_drops_the_photo(qtbot, replay, tmp_path):
    window = replay(two_turns(tmp_path / "game"))
    window.playback.step("turn", forwards=False)
    window.playback.step("phase", forwards=True)
    window.playback.step("event", forwards=True)
    window.backdrops["photo"].trigger()
    assert "Gun" in shown(qtbot, window).board.by_id
    assert window.table_view.canvas.shows_picture and "earlier" in window.about_shot.text()
    window.viewer.setCurrentIndex(1)
    assert "Gun" not in shown(qtbot, window).board.by_id
    assert window.heading.text() == "Turn 2 · Movement"
    assert not window.table_view.canvas.shows_picture and not window.backdrops["photo"].isEnabled()


def test_opened_for_a_side_it_offers_no_other(replay, tmp_path):
    viewer = replay(two_turns(tmp_path / "game"), "red").viewer
    assert [viewer.itemData(row) for row in range(viewer.count())] == ["Red"]


def test_the_game_goes_on_behind_it(qtbot, replay, tmp_path):
    with Session.start(ambush(), tmp_path / "game") as session:
        window = replay(session.history)
        session.act("move", {"unit": "Tank", "to": (20, 40)})
        window.catch_up()
        assert shown(qtbot, window).board.by_id["Tank"].pose.at == (10, 40)
        window.playback.step("event", forwards=True)
        assert shown(qtbot, window).board.by_id["Tank"].pose.at == (20, 40)


def test_damage_is_reported_and_the_rest_is_shown(qtbot, replay, tmp_path):
    two_turns(tmp_path / "game")
    log = tmp_path / "game" / "game.jsonl"
    log.write_bytes(log.read_bytes().replace(b"lies in wait", b"lies in WAIT"))
    window = replay(History.open(tmp_path / "game"))
    assert window.damage.isVisible() and "line 2" in window.damage.text()
    assert shown(qtbot, window).turn == 2


def test_a_sides_report_is_saved_from_the_dialog(qtbot, replay, tmp_path):
    window = replay(history := two_turns(tmp_path / "game"))
    dialog = ExportDialog(window, history, REPORT, "in")
    dialog.open()
    dialog.viewer.setCurrentIndex(1)
    assert dialog.path.text().endswith("Ridge - Red.html")
    dialog.path.setText(str(tmp_path / "ours"))
    dialog.buttons.button(QDialogButtonBox.StandardButton.Save).click()
    qtbot.waitUntil(lambda: window.findChild(QMessageBox) is not None, timeout=PATIENCE)
    assert "ours.html" in window.findChild(QMessageBox).text()
    assert "as Red knew it" in (tmp_path / "ours.html").read_text("utf-8")


def test_cancel_stops_an_export_and_leaves_no_file(qtbot, replay, tmp_path):
    window, out = replay(history := two_turns(tmp_path / "game")), tmp_path / "exports"
    out.mkdir()
    begun, cancelled = threading.Event(), threading.Event()

    def slowly(history, path, side, unit, progress):
        def held_up(share):
            begun.set()
            cancelled.wait(PATIENCE / 1000)
            progress(share)

        REPORT.write(history, path, side, unit, held_up)

    dialog = ExportDialog(window, history, replace(REPORT, write=slowly), "in")
    dialog.path.setText(str(out / "report.html"))
    dialog.buttons.button(QDialogButtonBox.StandardButton.Save).click()
    qtbot.waitUntil(begun.is_set, timeout=PATIENCE)
    window.findChild(QProgressDialog).findChild(QPushButton).click()
    cancelled.set()
    qtbot.waitUntil(lambda: not any(out.iterdir()), timeout=PATIENCE)
    assert window.findChild(QMessageBox) is None
