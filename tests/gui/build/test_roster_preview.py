"""Pasting, importing and dropping a roster, and correcting how it was understood."""

import pytest
from PyQt6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PyQt6.QtGui import QDragEnterEvent, QDropEvent
from PyQt6.QtTest import QTest
from PyQt6.QtWidgets import QApplication, QComboBox, QMessageBox

from tabletop_ar.gui.start.window import StartWindow
from tabletop_ar.live.opening import open_game
from tabletop_ar.scenario.rosters.army_lists.sizes import remembered_sizes
from tests.gui.build.bench import LEFT, PLAIN, Bench, fill, press

CLUB = (
    "Unit\tQty\tType\tCompany\tNationality\nPanther\t3\tTank\t1st\tGermany\nZiS-3\t2\tAT gun\tGuards\tUSSR\n"
)


def paste(bench, text):
    QApplication.clipboard().setText(text)
    bench.qtbot.keyClick(bench.forces.table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    return bench.preview


def box(pane, title):
    while pane.window().busy:
        QTest.qWait(5)
    QApplication.processEvents()
    (found,) = (
        one for one in pane.findChildren(QComboBox) if one.isVisible() and one.accessibleName() == title
    )
    return found


def test_a_clubs_roster_is_previewed_with_good_guesses_and_then_added(qtbot):
    preview = paste(bench := Bench(qtbot), CLUB)
    assert bench.game.units == ()
    assert bench.problems == []
    assert [box(preview.columns, title).currentText() for title in ("Qty", "Company", "Nationality")] == [
        "How many",
        "Detachment",
        "Side",
    ]
    units = bench.add_previewed().units
    assert [(unit.name, unit.type, unit.side, unit.detachment) for unit in units] == [
        *((f"Panther {number}", "vehicle", "German", "1st") for number in (1, 2, 3)),
        *((f"ZiS-3 {number}", "gun", "Soviet", "Guards") for number in (1, 2)),
    ]


def test_the_user_corrects_a_column_a_type_and_a_side(qtbot):
    preview = paste(bench := Bench(qtbot), "Name\tType\tSide\tSneaky\nKatyusha\tRockets\tPartisans\tx\n")
    assert not preview.add.isEnabled()
    assert all(word in preview.messages.toPlainText() for word in ("Rockets", "Sneaky", "Partisans"))
    fill(qtbot, box(preview.words, "Rockets"), "gun")
    fill(qtbot, box(preview.words, "Partisans"), "Soviet")
    fill(qtbot, box(preview.columns, "Sneaky"), "Hidden")
    game = bench.add_previewed()
    assert [(unit.type, unit.side, unit.hidden) for unit in game.units] == [("gun", "Soviet", True)]
    assert len(game.sides) == 2


def test_the_tag_box_applies_unless_the_roster_says_where_a_tag_sits(qtbot):
    paste(bench := Bench(qtbot), "Name\tType\tTag\tTag offset\nStuG\tvehicle\t40\nPak\tgun\t41\t0 0\n")
    stug, pak = bench.add_previewed().units
    # Half of a 1 in base, and half of a 20 mm tag with its margin.
    assert stug.mount.offset == pytest.approx((0, -(0.5 + 12.5 / 25.4)), abs=0.001)
    assert pak.mount.offset == (0, 0)


def test_bases_of_25_are_offered_as_millimetres(qtbot):
    preview = paste(bench := Bench(qtbot), "Name\tType\tBase\nA\tgun\t25\nB\tgun\t40x20\n")
    assert preview is not None
    assert box(preview.words, "Numbers in Base").currentText() == "millimetres"
    assert [unit.base.width * 25.4 for unit in bench.add_previewed().units] == pytest.approx([25, 40])


def test_rows_with_no_header_are_matched_by_their_cells(qtbot):
    paste(bench := Bench(qtbot), "Panther\t2\tTank\tGerman\nMaxim\t1\tMG\tRussian\n")
    assert [(unit.name, unit.type, unit.side) for unit in bench.add_previewed().units] == [
        ("Panther 1", "vehicle", "German"),
        ("Panther 2", "vehicle", "German"),
        ("Maxim", "infantry", "Soviet"),
    ]


def test_a_file_dropped_on_the_table_is_previewed_and_cancelling_adds_nothing(qtbot, tmp_path):
    (path := tmp_path / "club.csv").write_text(CLUB)
    bench, data, copy = Bench(qtbot), QMimeData(), Qt.DropAction.CopyAction
    data.setUrls([QUrl.fromLocalFile(str(path))])
    QApplication.sendEvent(bench.canvas, QDragEnterEvent(QPoint(99, 99), copy, data, LEFT, PLAIN))
    QApplication.sendEvent(bench.canvas, QDropEvent(QPointF(99, 99), copy, data, LEFT, PLAIN))
    assert bench.preview is not None
    assert bench.preview.add.text() == "Add 5 units"
    press(qtbot, bench.preview, "Cancel")
    assert bench.game.units == ()


def test_a_base_of_25_typed_in_the_window_is_questioned(qtbot):
    (bench := Bench(qtbot)).add_units("Pak 40", 2, base="25")
    assert [unit.name for unit in bench.game.units] == ["Pak 40 1", "Pak 40 2"]
    assert bench.panel.doubts.isVisible()
    assert '"25mm"' in bench.panel.doubts.text.text()
    bench.press("It is right")
    assert not bench.panel.doubts.isVisible()


def test_opening_a_scenario_shows_its_rosters_warnings(qtbot, tmp_path):
    (tmp_path / "army.csv").write_text("name,side,type,Sneaky\nPak,Red,gun,x\n")
    (path := tmp_path / "game.toml").write_text('rosters = ["army.csv"]')
    qtbot.addWidget(start := StartWindow())
    game = start.play(open_game(path))
    texts = [message.text() for message in game.findChildren(QMessageBox)]
    game.close()
    assert any('"Sneaky" was not understood' in text for text in texts)


def test_an_army_list_asks_for_its_bases_once(qtbot):
    listed = "Char1: 1x Captain (80 pts): Sword\n5x Wardens (90 pts): 5 with Carbine\n"

    def wardens_base(preview):
        return box(preview.columns, "Base: Wardens")

    base = wardens_base(paste(bench := Bench(qtbot), listed))
    base.setCurrentText("40mm")
    base.activated.emit(base.currentIndex())
    units = bench.add_previewed().units
    assert [(unit.detachment, round(unit.base.width * 25.4)) for unit in units] == [
        ("Captain", 32),
        *[("Wardens", 40)] * 5,
    ]
    qtbot.waitUntil(lambda: "wardens" in remembered_sizes())
    assert wardens_base(paste(bench, listed)).currentText() == "40mm"
