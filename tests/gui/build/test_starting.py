import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QFileDialog, QLabel

from tabletop_ar.game.record.folder import new_record_folder
from tabletop_ar.game.session import Session
from tabletop_ar.gui.start.start_page import StartPage
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.scenario.anchors import standard_anchors
from tabletop_ar.scenario.files.reading import read_scenario
from tabletop_ar.scenario.files.saving import save_scenario
from tests.gui.build.bench import EMPTY, Bench, fill, in_dialog, press


@pytest.fixture
def page(qtbot):
    qtbot.addWidget(page := StartPage())
    page.show()
    return page


def new_game(qtbot, page, work):
    games = []
    page.new_game.connect(games.append)
    in_dialog(work)
    press(qtbot, page, "New game")
    return games[0]


def test_a_new_game_as_it_was_asked_for(qtbot, page):
    def work(dialog):
        fill(qtbot, dialog.name, "Ligny")
        fill(qtbot, dialog.rules.base, "The Portable Wargame")
        qtbot.keyClick(dialog.rules.addons["air-recon"], Qt.Key.Key_Space)
        fill(qtbot, dialog.table, "large")
        fill(qtbot, dialog.tag_size, "16")
        press(qtbot, dialog, "Add a side")
        for row, name in zip(dialog.sides.rows, ("French", "British", "Prussian"), strict=True):
            fill(qtbot, row.name, name)
            fill(qtbot, row.alliance, "No allies" if name == "French" else "Alliance A")
        press(qtbot, dialog, "Start building")
        assert dialog.isVisible()
        assert dialog.mistakes.text().startswith("Table: ")
        fill(qtbot, dialog.table, "4 x 3 ft")
        qtbot.keyClick(dialog.name, Qt.Key.Key_Return)

    game = new_game(qtbot, page, work)
    assert (game.name, game.rules, game.size) == ("Ligny", ("portable-wargame", "air-recon"), (48, 36))
    assert (game.anchors, game.tag_size) == (standard_anchors((48, 36)), pytest.approx(16 / 25.4))
    assert game.grid
    assert {side.name: side.allies for side in game.sides} == {
        "French": (),
        "British": ("Prussian",),
        "Prussian": ("British",),
    }


def test_a_game_of_ones_own_rules_can_be_saved_anywhere(qtbot, page, monkeypatch, tmp_path):
    rules = SAMPLES / "rules" / "night-raid.toml"
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(rules), ""))

    def work(dialog):
        qtbot.keyClick(dialog.rules.base, Qt.Key.Key_End)
        press(qtbot, dialog, "Start building")

    save_scenario(new_game(qtbot, page, work), tmp_path / "raid.toml")
    assert read_scenario(tmp_path / "raid.toml").rules_text == rules.read_text(encoding="utf-8")


def test_recent_games_and_samples_open_with_one_click(qtbot):
    Session.start(EMPTY, folder := new_record_folder("Tuesday")).close()
    qtbot.addWidget(page := StartPage())
    page.show()
    assert "Tuesday" in [label.text() for label in page.findChildren(QLabel)]
    for text, signal, expected in (
        ("Resume", page.open_path, folder),
        ("Replay", page.replay, folder),
        ("Watch the demo", page.demo, "demo"),
        (read_scenario(SAMPLES / "air-recon.toml").name, page.demo, "air-recon"),
    ):
        with qtbot.waitSignal(signal) as sent:
            press(qtbot, page, text)
        assert sent.args == [expected]


def test_the_sides_are_renamed_during_a_game_and_nothing_else_changes(qtbot):
    bench = Bench(qtbot)
    before = bench.add_units("Gun", 1)

    def work(dialog):
        fill(qtbot, dialog.sides.rows[0].name, "Finnish")
        press(qtbot, dialog, "Apply")

    in_dialog(work)
    bench.press("Rules, table and sides…")
    after = bench.game
    assert after.units[0].side == "Finnish"
    assert (after.options, after.anchors, after.units[0].mount) == (
        before.options,
        before.anchors,
        before.units[0].mount,
    )
