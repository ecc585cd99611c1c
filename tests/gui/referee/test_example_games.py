"""Each example of a rules file is played for two turns in the window."""

from tabletop_ar.gui.build.terrain.brush_card import BrushCard
from tabletop_ar.gui.referee.dialogs.action_form import ActionForm
from tabletop_ar.gui.referee.dialogs.dice_prompt import DicePrompt
from tabletop_ar.live.opening import open_sample
from tests.gui.referee.user import SHIFT, words_in


def open_game(user, name):
    user.play(open_sample(name))
    user.window.resize(1366, 768)
    user.settle()


def give(user, name, action, target=None):
    """Select a unit or its squad, and take an action from the Play menu."""
    user.press("Esc", "Esc")
    user.click_table(name)
    if target:
        user.click_table(target, SHIFT)
    user.from_menu("Play", action)
    if form := user.window.prompter.form:
        user.press("Return", on=user.dialog(ActionForm))
        assert user.window.prompter.form is not form


def throw(user, faces):
    """Type the players' dice. Returns what the prompt said."""
    prompt = user.dialog(DicePrompt)
    said = words_in(prompt)
    user.type(faces, into=prompt.faces)
    user.press("Return", on=prompt)
    return said


def test_the_platoon_game(user):
    open_game(user, "heads-down")
    give(user, "Able 1", "Hold")
    give(user, "Terrier", "Dash")
    user.press("Space")
    user.drag("Terrier", (24, 21))
    assert user.client.view.movements["Terrier"].allowance == 20
    give(user, "Able 1", "Fire", "Hazel 1")
    assert "needs 4+: long range −1, soft cover −1, careful aim +1" in throw(user, "6 4")
    assert user.unit("Hazel 1").counters == {"pins": 2}

    user.press("Space")
    assert not user.unit("Able 1").status
    give(user, "Hazel 1", "Shelter")
    assert user.unit("Hazel 1").counters == {"pins": 1}
    user.press("Space")
    give(user, "Grey gun", "Fire", "Terrier")
    assert "needs 2+: close range +1." in throw(user, "4 5 1")  # it has driven on, and shows its side
    assert user.unit("Terrier").counters == {"pins": 2}
    user.press("Space")
    assert user.client.view.turn == 3


def test_the_skirmish(user):
    open_game(user, "scrap-run")
    user.drag("Magpie 2", (6.8, 11.5))
    user.press("Space")
    give(user, "Bertha", "Fire", "Goliath")
    assert "not within the range" in words_in(user.window)
    user.press("Space")
    user.drag("Magpie 2", (6.8, 15.5))
    user.press("Space")
    give(user, "Magpie 2", "Fire", "Cinder 2")
    assert "on d10: far −1" in throw(user, "10 1 1 1")
    user.push("Casualty")
    assert len(user.client.view.casualties) == 1
    user.press("Space")
    assert user.client.view.turn == 3 and user.client.view.score.line == "Tinkers 1, Stokers 0"


def test_the_game_with_blinds(user):
    open_game(user, "marsh-pickets")
    user.press("Space")
    give(user, "Guides", "Spot", "Blind 1")
    said = throw(user, "3 3")
    assert "needs 7+ on 2d6: soft cover −2, marsh eyes +1, high ground +1" in said and "7 in 12" in said
    assert user.unit("Eel catchers").hidden
    give(user, "Vanguard", "Look around")
    throw(user, "4 3")
    user.push("It is on the table")
    assert not user.unit("Decoy men").hidden

    user.press("Space", "Space", "Space")
    give(user, "Guides", "Spot", "Blind 1")
    throw(user, "3 4")
    user.press("Space")
    give(user, "Guides", "Fire", "Eel catchers")
    assert "needs 6+: far −1, cover −1" in throw(user, "6 2")
    assert user.unit("Eel catchers").counters == {"shock": 1}
    user.press("Space")
    assert user.client.view.turn == 3


def test_a_files_own_terrain_is_among_the_brushes(user):
    open_game(user, "heads-down")
    user.press("Ctrl+B")
    user.turn_to("Terrain")
    card = user.window.findChild(BrushCard)
    user.pick(card.kind, "Hedge")
    user.push("Trace")
    user.click_table((32, 20))
    user.double_click((40, 21))
    piece = user.client.view.board.terrain[-1]
    assert (piece.name, piece.kind, piece.own_kind, piece.height) == ("Hedge 1", "wall", "hedge", 1)
