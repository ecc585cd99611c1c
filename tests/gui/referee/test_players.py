"""The referee's side of the players' phones: inviting, admitting, approving and removing."""

from tabletop_ar.live.host.host import Host
from tabletop_ar.live.opening import Opening
from tests.game.games import ambush
from tests.gui.referee.inviting import card, invite, link_for, tick
from tests.gui.referee.user import words_in
from tests.web.phones import Phone


def admitted(user, dialog, name):
    phone = Phone(link := link_for(user, dialog, "A player for Blue"))
    phone.join(link, name=name)
    assert phone.ask("/api/view").status == 403
    user.push("Admit", card(user, f"{name} wants to play Blue"))
    return phone


def test_nothing_listens_until_asked_and_a_removed_player_is_shut_out(user, tmp_path):
    user.play(Opening(Host.start(ambush(), tmp_path / "game")))
    assert user.window.sides_menu.players.server is None
    dialog = invite(user)
    first = link_for(user, dialog, "A player for Blue")
    phone = admitted(user, dialog, "<b>Ann</b>")
    assert "Gun" in phone.units()
    assert dialog.card.code.text != first
    assert "<b>Ann</b> · Blue" in words_in(dialog) and "connected" in words_in(dialog)
    user.push("Remove", dialog)
    assert phone.ask("/api/view").status == phone.act("ready").status == 401


def test_orders_wait_for_approval_and_can_be_shown_declined_and_undone(user, tmp_path):
    user.play(Opening(Host.start(ambush(), tmp_path / "game")))
    dialog = invite(user)
    phone = admitted(user, dialog, "Ann")
    tick(user, dialog.approval)
    user.push("Close", dialog)

    assert phone.act("move", unit="Gun", to=[53, 14]).json["waiting"]
    assert "Gun moves 5 in." in words_in(card(user, "Ann (Blue) · Move: Gun"))
    user.push("Show", card(user, "Move: Gun"))
    assert user.window.scene.view.board.by_id["Gun"].pose.at == (53, 14) != user.unit("Gun").pose.at
    user.push("Decline", asked := card(user, "Move: Gun"))
    user.until(lambda: asked not in user.window.panel.alerts.cards and not user.window.scene.trial)
    assert user.unit("Gun").pose.at == (50, 10)

    phone.act("move", unit="Gun", to=[53, 14])
    user.push("Approve", card(user, "Move: Gun"))
    assert user.unit("Gun").pose.at == (53, 14)
    assert user.client.host.history.timeline()[-1].text == "Ann (Blue): Gun moves 5 in."
    user.press("Ctrl+Z")
    assert phone.units()["Gun"]["x"] == 50

    phone.act("note", text="We dig in at dusk")
    assert "We dig in at dusk" in words_in(card(user, "Note from Ann (Blue)"))
    phone.act("ready")
    card(user, "Ready: Blue.")
    user.press("Space")
    assert "Ready" not in words_in(user.window.panel.alerts)
