"""The referee's steps in dealing with the players' phones."""

from unittest import mock

from PyQt6.QtCore import QPoint

from tabletop_ar.gui.referee.players.invite_dialog import InviteDialog


def invite(user, ask=None):
    """Start serving on any free port of this computer, from the menu or by calling `ask`."""
    user.window.sides_menu.players.address = "127.0.0.1"
    with mock.patch("tabletop_ar.web.server.USUAL_PORT", 0):
        ask() if ask else user.from_menu("Sides", "Invite players")
        dialog = user.dialog(InviteDialog)
        user.until(lambda: dialog.card.code.text)
    return dialog


def link_for(user, dialog, whom):
    user.pick(dialog.invited, whom)
    return dialog.card.code.text


def tick(user, box):
    user.click(box, QPoint(8, box.height() // 2))


def card(user, words):
    """The card beside the table that has these words, once it is there."""
    cards = user.window.panel.alerts

    def find():
        return next((each for each in cards.cards if words in each.alert.text), None)

    user.until(find)
    user.settle()  # an order's card is made again when its preview arrives
    cards.ensureWidgetVisible(found := find())
    return found
