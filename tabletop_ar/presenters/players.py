"""The referee's cards about the players: who wants to join, orders to approve, notes and who is ready."""

import time
from collections.abc import Sequence

from tabletop_ar.game.actions.turns import sides_ready
from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.record.entries import Entry
from tabletop_ar.game.state.position import Position
from tabletop_ar.presenters.alerts import Alert
from tabletop_ar.rules.outcomes import Choice
from tabletop_ar.vision.wording import first_few

# Choices that the window carries out itself. No action's name holds a space.
INVITE = "invite players"
ADMIT = "admit player"
REMOVE = "remove player"
APPROVE = "approve order"
DECLINE = "decline order"
SHOW_MOVE = "show move"

_MOST_NAMES = 4


def all_ready(position: Position) -> bool:
    """Whether every side that has a unit has finished this phase."""
    sides = {unit.side for unit in position.board.units}
    return bool(sides) and sides <= sides_ready(position)


def seats_card(players: Sequence[Actor]) -> Alert:
    """Offers to serve a resumed game, since nothing listens until the referee asks."""
    text = f"Seats are kept for {first_few([str(player) for player in players], _MOST_NAMES)}."
    return Alert(text, "good", (Choice("Let their phones back in", INVITE),), dismissible=True)


def join_card(player: Actor, key: str) -> Alert:
    """Asks whether to admit a player. `key` comes back with the choice."""
    choices = (Choice("Admit", ADMIT, {"key": key}), Choice("Turn away", REMOVE, {"key": key}))
    return Alert(f"{player.name or 'Someone'} wants to play {player.side}.", "good", choices)


def order_card(player: Actor, order: str, key: str, unit: str | None, is_move: bool) -> Alert:
    """Asks whether to allow an order."""
    labels = {"Approve": APPROVE, "Decline": DECLINE} | ({"Show": SHOW_MOVE} if is_move else {})
    choices = tuple(Choice(label, action, {"key": key}) for label, action in labels.items())
    return Alert(f"{player} · {order}", "warning", choices, unit)


def note_card(entry: Entry) -> Alert:
    """A player's private note."""
    sent = time.strftime("%H:%M:%S", time.localtime(entry.time))
    return Alert(f"Note from {entry.actor}, {sent}", "warning", dismissible=True, reasons=(entry.text,))


def ready_card(position: Position) -> Alert | None:
    """Says which sides have finished this phase, if any has."""
    if all_ready(position):
        return Alert("Every side is ready.", "good")
    ready = sides_ready(position)
    names = [side.name for side in position.board.sides if side.name in ready]
    return Alert(f"Ready: {', '.join(names)}.") if names else None
