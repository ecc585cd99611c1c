from PyQt6.QtCore import Qt
from PyQt6.QtGui import QDesktopServices

from tabletop_ar.gui.setup.plan_dialog import PlanDialog
from tabletop_ar.gui.setup.print_dialog import PrintDialog
from tabletop_ar.scenario.anchors import standard_anchors
from tests.documents.test_sheets import pictures, scenario, tags_in, unit


def retype(qtbot, line, text):
    line.selectAll()
    qtbot.keyClicks(line, text)


def test_the_plan_follows_what_is_typed(qtbot):
    dialog = PlanDialog((72, 48))
    qtbot.addWidget(dialog)
    dialog.show()
    qtbot.waitUntil(lambda: "this fits" in dialog.words.toPlainText(), timeout=20000)
    retype(qtbot, dialog.ceiling, "7")
    assert "ceiling must be" in dialog.mistake.text()
    qtbot.keyClicks(dialog.ceiling, "ft")
    qtbot.waitUntil(lambda: "does not fit" in dialog.words.toPlainText(), timeout=20000)
    dialog.camera.setCurrentText("Logitech Brio 4K")
    qtbot.waitUntil(lambda: "this fits" in dialog.words.toPlainText(), timeout=20000)
    assert not dialog.mistake.text()


def test_only_what_is_ticked_is_printed_and_the_printer_is_remembered(qtbot, tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    game = scenario(unit("A", 100), unit("B", 101), unit("C", 102), anchors=standard_anchors((72, 48)))
    dialog = PrintDialog(game, only=["B"])
    qtbot.addWidget(dialog)
    dialog.show()
    dialog.items[102].setCheckState(0, Qt.CheckState.Checked)
    retype(qtbot, dialog.ruler, "9")
    qtbot.waitUntil(lambda: "too far" in dialog.status.text(), timeout=20000)
    assert not dialog.save_button.isEnabled()
    dialog.ruler.setText("125")
    qtbot.waitUntil(dialog.save_button.isEnabled, timeout=20000)
    dialog.save(tmp_path / "tags.pdf")
    qtbot.waitUntil(lambda: bool(opened), timeout=20000)
    assert sorted(tags_in(pictures(tmp_path / "tags.pdf"))) == [101, 102]

    again = PrintDialog(game)
    qtbot.addWidget(again)
    assert again.ruler.text() == "125"
    qtbot.waitUntil(again.save_button.isEnabled, timeout=20000)
