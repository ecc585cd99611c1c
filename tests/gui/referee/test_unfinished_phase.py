"""The window asks before a phase is left with a close combat unfought."""

from PyQt6.QtWidgets import QMessageBox

from tabletop_ar.live.opening import open_new_game
from tests.gui.referee.user import words_in
from tests.rules.fault_files import scenario_from


def test_space_asks_first_and_a_second_press_stays(user):
    user.play(open_new_game(scenario_from("melee")))
    user.from_menu("Play", "Ask for the players' dice")
    user.press(*["Space"] * 4)
    box = user.dialog(QMessageBox)
    assert "Close combat:" in words_in(box)
    user.press("Space", on=box)
    assert user.client.view.phase == "First Close Combat"
    user.press("Space")
    user.push("Go on anyway", user.dialog(QMessageBox))
    assert user.client.view.phase == "Second Activation"
