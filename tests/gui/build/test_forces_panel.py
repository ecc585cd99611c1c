from dataclasses import replace

import pytest
from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QApplication, QFileDialog, QLineEdit

from tabletop_ar.gui.setup.print_dialog import PrintDialog
from tabletop_ar.scenario.files.reading import read_scenario
from tests.gui.build.bench import EMPTY, Bench, fill

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def test_sixty_units_from_six_lines_then_saved_and_read_back(qtbot, tmp_path, monkeypatch):
    bench = Bench(qtbot)
    for side, names in (("German", ("Panther", "Pak", "Grenadiers")), ("Soviet", ("T-34", "ZiS", "Rifles"))):
        for name, kind in zip(names, ("vehicle", "gun", "infantry"), strict=True):
            game = bench.add_units(
                name, 10, side=side, type=kind, base="25x40mm", detachment=f"{name} company"
            )

    assert len({unit.mount.tag for unit in game.units} - set(range(8))) == 60
    last = game.units[-1]
    assert (last.name, last.side, last.type, last.detachment) == (
        "Rifles 10",
        "Soviet",
        "infantry",
        "Rifles company",
    )
    assert last.base.depth == pytest.approx(40 / 25.4)

    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "Kursk"), ""))
    bench.choose("Save scenario", "Save…")
    saved = read_scenario(tmp_path / "Kursk.toml")
    assert [(unit.name, unit.mount.tag) for unit in saved.units] == [
        (one.name, one.mount.tag) for one in game.units
    ]


def test_add_four_like_this_and_undo(qtbot):
    bench = Bench(qtbot)
    bench.add_units("Tiger 1", 1)
    bench.press("Add 4 like this")
    assert [unit.name for unit in bench.game.units] == [f"Tiger {number}" for number in range(1, 6)]
    assert len(bench.key(Qt.Key.Key_Z, CTRL).units) == bench.forces.table.model().rowCount() == 1


def test_a_height_typed_on_the_card_goes_to_the_whole_squad(qtbot):
    bench = Bench(qtbot)
    game = bench.add_units("Rifleman", 2, model_height="38.1mm")
    assert [unit.height for unit in game.units] == pytest.approx([1.5, 1.5])
    assert len(bench.add_units("Giant", 1, model_height="tall").units) == 2


def test_typing_in_a_cell_changes_every_selected_row_and_fires_no_shortcut(qtbot):
    bench = Bench(qtbot)
    table = bench.forces.table
    bench.add_units("Gun", 3)
    bench.click_cell(table, "Gun 2", "Detachment")
    bench.click_cell(table, "Gun 3", "Detachment", SHIFT)
    game = bench.type_in_cell(table, "mobile battery")  # m alone would set them moving
    assert bench.client.selection == ("Gun 2", "Gun 3")
    assert [(unit.detachment, unit.status) for unit in game.units] == [("", set())] + [
        ("mobile battery", set())
    ] * 2

    bench.click_cell(table, "Gun 1", "Observation")
    assert bench.type_in_cell(table, "8").units[0].keys == {"observation": 8}
    bench.click_cell(table, "Gun 2", "Hidden")
    assert [unit.hidden for unit in bench.game.units] == [False, True, False]
    qtbot.keyClick(table, Qt.Key.Key_Delete)
    assert [unit.name for unit in bench.game.units] == ["Gun 2", "Gun 3"]


def test_printing_is_offered_for_the_selected_units(qtbot):
    bench = Bench(qtbot)
    bench.add_units("Gun", 2)
    bench.choose("Selected", "Print their tags…")
    assert bench.panel.findChild(PrintDialog).isVisible()


def test_a_wrong_cell_says_why_and_changes_nothing(qtbot):
    bench = Bench(qtbot)
    before = bench.add_units("Gun", 1)
    bench.click_cell(bench.forces.table, "Gun", "Tag")
    assert bench.type_in_cell(bench.forces.table, "3") == before
    assert "already on anchor 3" in bench.problems[0]


def test_untagged_units_are_set_out_at_once_and_put_in_a_blind(qtbot):
    bench = Bench(qtbot)
    bench.add_units("Ambush", 2, side="Soviet", tagging="No tag")
    first, second = bench.drag((20, 30), (20, 20)).units
    assert (*first.pose.at, first.pose.heading) == pytest.approx((20, 30, 270), abs=0.2)
    assert second.pose.at == pytest.approx((21.5, 30), abs=0.2)

    *held, blind = bench.choose("Selected", "Put in a Blind", "A new Blind").units
    assert (blind.type, blind.side, blind.holds) == ("blind", "Soviet", ("Ambush 1", "Ambush 2"))
    assert all(unit.hidden for unit in held)
    assert bench.click((40, 40)).units[-1].pose.at == pytest.approx((40, 40), abs=0.2)


def test_pasted_rows_become_an_army_for_another_game(qtbot):
    bench = Bench(qtbot)
    QApplication.clipboard().setText("Name\tType\tTag\nStuG\tvehicle\t40\nPak\tgun\t\n")
    qtbot.keyClick(bench.forces.table, Qt.Key.Key_V, CTRL)
    bench.add_previewed()
    assert [(unit.name, unit.side) for unit in bench.game.units] == [("StuG", "German"), ("Pak", "German")]

    def name_it(dialog):
        fill(qtbot, dialog.findChild(QLineEdit), "Kampfgruppe")
        qtbot.keyClick(dialog, Qt.Key.Key_Return)

    bench.choose("Armies", "Save German as an army…", dialog=name_it)
    bench.window.hide()
    other = Bench(qtbot, replace(EMPTY, name="Next week"))
    stug, _ = other.choose("Armies", "Add Kampfgruppe to", "Soviet").units
    assert (stug.name, stug.side, stug.mount.tag) == ("StuG", "Soviet", 40)


def test_a_roster_without_tags_is_given_them(qtbot, tmp_path, monkeypatch):
    (roster := tmp_path / "army.csv").write_text("name;type\nStuG;vehicle\nPak;gun\n")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(roster), ""))
    (bench := Bench(qtbot)).choose("Armies", "Import a roster or army list…")
    units = bench.add_previewed().units
    assert len({unit.mount.tag for unit in units}) == 2


def test_every_rule_option_has_a_control_that_takes_effect(qtbot):
    bench = Bench(qtbot)
    bench.open_tab(options := bench.panel.options)
    for rules in bench.client.position.rules.systems:
        assert all(options.forms[rules.name].control(one.name).isVisible() for one in rules.option_fields)

    contact = options.forms["lightning-war"].control("contact")
    for typed in ("2.54 cm", "near"):
        fill(qtbot, contact, typed)
        qtbot.keyClick(contact, Qt.Key.Key_Return)
        assert bench.game.options["lightning-war"]["contact"] == pytest.approx(1)
    assert "Contact" in bench.problems[0]
    bench.key(Qt.Key.Key_Z, CTRL)
    assert contact.text() == "0.25 in"
