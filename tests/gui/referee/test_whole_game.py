"""A game played to its end in the window."""

from dataclasses import replace

from tabletop_ar.gui.build.setting.briefings import BriefingsDialog
from tabletop_ar.gui.build.setting.new_game import SettingDialog
from tabletop_ar.gui.exports import ExportDialog
from tabletop_ar.live.opening import open_new_game
from tabletop_ar.table.board import Side
from tests.game.games import scenario, unit
from tests.gui.referee.user import words_in


def start(user, **keys):
    units = (
        unit("Tank", "Red", (10, 40), extra={"armour": 5, "qty": 2}),
        unit("Foe", "Blue", (40, 40)),
        unit("Late", "Blue", (60, 44), arrives=2),
    )
    user.play(open_new_game(replace(scenario(*units, rules=("line-of-sight",)), **keys)))


def fill(user, button, **values):
    form = user.window.prompter.form
    for name, value in values.items():
        form.fields.set_value(name, value)
    user.push(button, form)


def test_fire_counters_statuses_reserves_points_and_the_end(user):
    start(user, turns=2)
    user.click_table("Tank")
    facts = user.window.unit_bar.facts.text()
    assert "Armour 5" in facts and "Qty" not in facts
    user.push("Fire…")
    user.click_table("Foe")
    user.push("Result…")
    fill(user, "Record the result", hits=2, counters="pins 1")
    assert [shot.hits for shot in user.client.view.shots] == [2]
    assert "2 hits" in [text.text for text in user.window.canvas.texts]
    assert "Result…" not in [
        button.text() for card in user.window.panel.alerts.cards for button in card.buttons
    ]

    user.click_table("Foe")
    user.push("Pins +1")
    user.from_menu("Units", "Add a status")
    fill(user, "Add a status", status="Shaken")
    assert (user.unit("Foe").counters, user.unit("Foe").status) == ({"pins": 2}, {"shaken"})
    user.push("Shaken")
    assert not user.unit("Foe").status

    user.from_menu("Score", "Award")
    fill(user, "Award victory points", side="Red", points=3)
    user.press("Space")
    assert "Turn 2. Late arrives." in words_in(user.window)
    assert "Victory points: Red 3, Blue 0" in words_in(user.window.panel)
    user.push("End game")
    assert "Red wins." in words_in(user.window.panel)
    user.press("Space")
    assert user.window.prompter.question is None
    user.push("Play on")
    assert "Turn 2 of 3" in words_in(user.window.panel)


def test_players_the_turn_limit_and_briefings_are_set_and_printed(user, tmp_path):
    start(user, sides=(Side("Red", briefing="Old orders."), Side("Blue")))
    user.from_menu("Score", "Write the briefings")
    dialog = user.dialog(BriefingsDialog)
    dialog.general.setPlainText("Dawn <b>breaks</b>.")
    dialog.orders["Blue"].setPlainText("Hold the ridge.")
    user.push("Save", dialog)

    def name_players(dialog):
        dialog.turns.setText("5")
        dialog.sides.rows[1].player.setText("Bea")
        dialog.accept()

    user.press("Ctrl+B")
    user.through_dialog(lambda: user.push("Rules, table and sides…"), SettingDialog, name_players)
    user.settle()
    user.from_menu("Score", "Print a side's briefing")
    dialog = user.dialog(ExportDialog)
    dialog.viewer.setCurrentText("Blue")
    dialog.path.setText(str(path := tmp_path / "blue.html"))
    user.push("Save", dialog)
    user.until(path.exists)
    page = path.read_text("utf-8")
    for words in ("Blue (Bea)", "5 turns", "Dawn &lt;b&gt;breaks", "Hold the ridge.", "arrives in turn 2"):
        assert words in page
    assert "Old orders." not in page and "Armour" not in page
    assert user.client.position.scenario.sides[0].briefing == "Old orders."
