"""Ambushes, Blinds and casualties in the referee's window and a side's."""

from dataclasses import replace

from tabletop_ar.gui.side_window import SideWindow
from tabletop_ar.live.opening import open_new_game
from tabletop_ar.table.pose import Pose
from tests.game.games import ambush, scenario, see, unit
from tests.gui.referee.user import words_in


def reds_window(user):
    """A function that gives the names on Red's map, once it is up to date."""
    user.from_menu("Sides", "Open a side's window", "Red")
    window = user.dialog(SideWindow)

    def shown():
        user.settle()
        user.until(lambda: window.settled)
        return {each.name for each in window.face.table_view.canvas.view.board.units}

    return shown


def test_an_ambush_laid_in_build_waits_for_the_observation_phase(user):
    user.play(open_new_game(scenario()))
    shown = reds_window(user)
    user.client.edit(lambda _: ambush(pose=Pose(20, 40)), "Added the forces.")
    user.settle()
    user.push("Play")
    for _ in ("Orders", "Movement", "Reserve Movement"):
        assert shown() == {"Tank", "Foe"}
        user.press("Space")
    assert shown() == {"Tank", "Foe", "Gun"}


def test_a_stray_model_a_lifted_unit_and_a_spotted_blind_each_get_a_card(user):
    blind = unit("Blind", "Blue", (12, 30), "blind", holds=("T-34",))
    units = (*ambush().units, blind, unit("T-34", "Blue", hidden=True))
    user.play(open_new_game(replace(ambush(), units=units)))
    see(user.camera_session, "Gun", 20, 40)
    see(user.camera_session, "Foe", 60, 50)
    user.press("Space", "Space", "Space")
    user.click_table("Blind")
    assert "Blind has been spotted" in words_in(user.window) and user.selected == ["Blind"]
    for button in ("It stays hidden (N)", "Casualty (Y)", "Deploy it"):
        user.push(button)
    position = user.client.position
    assert user.unit("Gun").pose.at == (50, 10) and [each.name for each in position.casualties] == ["Foe"]
    assert position.spotted_by("Red") >= {"T-34"} and not user.client.view.notices
