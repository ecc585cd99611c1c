"""Every system is played through what it declares: forms, chances, dice and notices."""

import pytest

from tabletop_ar.gui.referee.dialogs.action_form import ActionForm
from tabletop_ar.gui.referee.dialogs.dice_prompt import DicePrompt
from tabletop_ar.live.demo import SAMPLES
from tabletop_ar.live.opening import open_new_game, open_sample
from tests.game.games import scenario, unit
from tests.gui.referee.inviting import card, invite
from tests.gui.referee.user import RIGHT, words_in


def rolls(user):
    return [roll.faces for roll in user.client.host.history.entries[-1].rolls]


@pytest.mark.parametrize("name", [p.stem for p in sorted(SAMPLES.glob("*.toml")) if "demo" not in p.stem])
def test_a_sample_plays_a_turn_and_offers_a_form_for_each_action(user, name):
    user.play(open_sample(name))
    view = user.client.view
    user.click_table(view.board.standing[0].name)
    for action in (action for action in view.rules.actions if action.fields):
        user.from_menu("Play", action.label + "…")
        form = user.dialog(ActionForm)
        assert all(form.fields.control(field.name).isVisible() for field in action.fields)
        user.push("Cancel", form)
    user.from_menu("Play", "Ask for the players' dice")
    user.press(*["Space"] * len(view.rules.base.phases))
    assert user.client.view.turn == 2


def test_the_demo_opens_with_its_caption(user):
    user.play(open_sample())
    user.until(
        lambda: "tracked live" in words_in(user.window.panel.alerts) and user.window.canvas.shows_picture
    )
    user.until(lambda: len(user.client.view.board.standing) > 20)


def test_the_demo_ends_by_offering_the_phones_and_serves_them_only_if_asked(user):
    user.play(open_sample())
    assert "Open on a phone…" not in [each.text() for each in card(user, "tracked live").buttons]
    user.client.act("end-game")
    user.until(lambda: user.window.panel.alerts.cards[0].buttons)
    assert user.window.sides_menu.players.server is None
    dialog = invite(user, lambda: user.window.panel.alerts.cards[0].buttons[0].click())
    assert dialog.invited.currentText() == "A player for German"


def test_an_open_form_takes_its_units_from_clicks_on_the_table(user):
    units = (unit("Scout", "Red", (10, 40)), unit("Foe", "Blue", (30, 40)))
    user.play(open_new_game(scenario(*units, rules=("line-of-sight", "rangefinding"))))
    user.from_menu("Play", "Find the range…")
    form = user.dialog(ActionForm)
    user.click_table("Scout")
    user.click_table("Foe")
    user.pick(form.fields.control("device"), "laser")
    assert list(form.fields.values().values())[:2] == ["Scout", "Foe"]


def test_the_chance_is_shown_and_typed_dice_decide(user):
    units = (unit("Scout", "Red", (10, 40), keys={"observation": 8}), unit("Foe", "Blue", (30, 40)))
    user.play(open_new_game(scenario(*units, rules=("line-of-sight", "rangefinding"))))
    user.click_table("Scout")
    user.push("Find the range…")
    user.click_table("Foe")
    form = user.dialog(ActionForm)
    user.pick(form.fields.control("device"), "laser")
    assert form.forecast.headline.text() == "Chance: 80% (4 in 5)"  # an Easy task: 16 or less on a d20
    user.press("Return", on=form)
    prompt = user.dialog(DicePrompt)
    assert "Chance: 80%" in words_in(prompt) and not rolls(user)
    user.type("21", into=prompt.faces)
    user.press("Return", on=prompt)
    assert "cannot show 21" in prompt.mistake.text()
    user.type("16", into=prompt.faces)
    user.press("Return", on=prompt)
    assert rolls(user) == [(16,)] and "exactly 19 in" in words_in(user.window.panel.alerts)


def test_a_phase_waits_for_its_dice(user):
    user.play(open_sample("portable-wargame"))
    user.press("Space")
    user.push("Cancel", user.dialog(DicePrompt))
    assert user.client.view.phase == "Artillery"
    user.press("Space")
    user.type("6", into=(prompt := user.dialog(DicePrompt)).faces)
    user.press("Return", on=prompt)
    user.press("Return", on=user.dialog(DicePrompt))
    assert user.client.view.phase == "Initiative" and rolls(user)[0] == (6,) and len(rolls(user)) >= 2


def test_a_notice_is_answered_by_its_button(user):
    user.play(open_sample("portable-wargame"))
    user.drag("Lancers", (2, 2))
    assert "Illegal move by Lancers" in words_in(user.window.panel.alerts)
    user.push("Allow")
    assert "Illegal" not in words_in(user.window.panel.alerts)


def test_an_order_is_aimed_with_a_click_and_a_refusal_says_why(user):
    user.play(open_new_game(scenario(unit("Tank", "Red", (10, 40)), unit("Gun", "Blue", (50, 10), "gun"))))

    def order(label, place):
        user.click_table("Tank", button=RIGHT)
        menu = user.window.play_menus.orders
        assert menu.isVisible()
        menu.close()
        next(action for action in menu.actions() if action.text() == label).trigger()
        user.click_table(place)

    order("Location Search", (20, 30))
    assert user.unit("Tank").search == pytest.approx((20, 30), abs=0.2)
    order("Fire", "Gun")
    assert user.window.toast.property("role") == "refusal" and "Fire Phase" in user.window.toast.text()
