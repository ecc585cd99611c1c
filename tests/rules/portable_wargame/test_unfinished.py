"""What is left undone is not forgotten: a withdrawal, a close combat, an illegal move."""

import pytest

from tabletop_ar.documents.report import write_report
from tests.rules.fault_files import FaultGame

REMINDER = "Guard drew its close combat and must withdraw from C4."


def drawn(more=""):
    """Blue's Guard draws in the last phase of turn 1."""
    game = FaultGame("melee", more).go_on_to("Second Close Combat")
    game.act("close-combat", attacker="Guard", defender="Rifles", result="draw")
    return game


def report_of(game, tmp_path):
    write_report(game.session.history, tmp_path / "report.html")
    return (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "phase", ["Artillery", "First Activation", "Second Activation", "Second Close Combat"]
)
def test_the_reminder_stays_and_the_late_withdrawal_is_legal(phase):
    game = drawn().go_on_to(phase)
    assert game.warnings == [REMINDER]
    game.act("move", unit="Guard", to=(10, 18))
    assert game.warnings == []


def test_a_withdrawal_is_one_square_and_is_made_once():
    game = drawn().go_on_to("Artillery")
    game.act("move", unit="Guard", to=(10, 22))
    assert "Illegal move by Guard" in game.warnings[0]
    game.act("move", unit="Guard", to=(10, 18))
    assert game.warnings == []
    game.go_on_to("Initiative").act("move", unit="Guard", to=(10, 22))
    assert "Illegal move by Guard" in game.warnings[0]


def test_a_late_withdrawal_leaves_the_unit_its_own_go():
    game = drawn().go_on_to("Second Activation")
    game.act("move", unit="Guard", to=(10, 18))
    assert "Blue has 4 activations left" in game.prompts
    game.act("move", unit="Guard", to=(10, 22))
    assert game.warnings == [] and "Blue has 3 activations left" in game.prompts


def test_the_referee_may_let_it_stay():
    game = drawn().go_on_to("Artillery")
    game.press("Let it stay")
    assert game.go_on_to("Initiative").warnings == []


def test_the_former_ruling_is_an_option():
    assert drawn("[options.portable-wargame]\nwithdrawal_waits = false").go_on_to("Artillery").warnings == []


@pytest.mark.parametrize("ending", ["next turn", "game ends", "casualty"])
def test_an_unanswered_illegal_move_stays_marked_in_the_report(ending, tmp_path):
    game = FaultGame("melee").go_on_to("First Activation")
    game.act("move", unit="Rifles", to=(2, 2))
    if ending == "casualty":
        game.act("casualty", unit="Rifles")
    if ending != "game ends":
        game.go_on_to("Initiative")
    assert "<li>Illegal move by Rifles, C3 to A1" in report_of(game, tmp_path)


def test_a_move_that_was_allowed_is_not_marked(tmp_path):
    game = FaultGame("melee").go_on_to("First Activation")
    game.act("move", unit="Rifles", to=(2, 2))
    game.press("Allow")
    assert "Illegal" not in report_of(game.go_on_to("Initiative"), tmp_path)


def test_leaving_a_phase_with_a_combat_unfought_asks_first():
    game = FaultGame("melee").go_on_to("Second Close Combat")
    asked = game.act("next-phase", ask=True)
    assert not asked.accepted and "Guard in C4, no modifier, attacks Rifles" in asked.text
    for _ in range(3):
        game.press("Attacker wins")
    assert game.act("next-phase", ask=True).text == "Turn 2: Artillery."


def test_a_script_goes_on_unasked_and_the_referees_log_says_what_was_left():
    game = FaultGame("melee").go_on_to("Second Close Combat")
    outcome = game.act("next-phase")
    assert outcome.accepted and outcome.text.startswith("Left unanswered: Close combat: Guard")
    assert "unanswered" not in game.known_to("Red")


def test_an_illegal_move_is_asked_about_only_when_the_turn_would_end_it():
    game = FaultGame("melee").go_on_to("Second Activation")
    for name, x in (("Guard", 2), ("MG", 42), ("Picket", 46)):
        game.act("move", unit=name, to=(x, 34))
    assert game.act("next-phase", ask=True).accepted
    assert "Illegal move by Guard" in game.act("next-phase", ask=True).text
    assert game.view().turn == 1
