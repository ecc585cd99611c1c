"""The players' server as the window sees it: starting it, its seats, and the cards that it raises."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QObject, QTimer, pyqtSignal

from tabletop_ar.game.actions.groups import formation_poses
from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.viewer import Viewer
from tabletop_ar.game.views.view import View
from tabletop_ar.gui.common.jobs import OnProblem, post
from tabletop_ar.gui.referee.commands import WindowContext
from tabletop_ar.live.host.requests import WaitingOrder
from tabletop_ar.live.host.subscriptions import Subscription, Update
from tabletop_ar.network.addresses import EVERY_NETWORK
from tabletop_ar.presenters import players
from tabletop_ar.presenters.alerts import Alert, ruling
from tabletop_ar.presenters.forms import forecast
from tabletop_ar.presenters.phone.order_forms import order_in_words
from tabletop_ar.problems import Problem
from tabletop_ar.rules.fields import Field, parse_point
from tabletop_ar.rules.outcomes import Choice, Outcome
from tabletop_ar.table.pieces import Unit
from tabletop_ar.vision.camera.registration import Registration
from tabletop_ar.vision.frames import Pixels
from tabletop_ar.web.seats import Seat, SeatsFile

if TYPE_CHECKING:
    from tabletop_ar.web.server import PlayerServer

_POLL_MS = 250
_LINES_EXPECTED = 2


class PlayerLink(QObject):
    """Owns the players' server, which exists only from `start` to `stop`."""

    changed = pyqtSignal()
    """The seats, the links or the cards may be different."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window)
        self.server: PlayerServer | None = None
        self.address = EVERY_NETWORK
        """The one to listen on."""
        self._context, self._client = context, context.client
        self._subscription: Subscription | None = None
        self._waiting: dict[WaitingOrder, Alert] = {}
        """Each order that waits, with its card."""
        self._shown_move: WaitingOrder | None = None
        self._notes: list[Alert] = []
        self._entries_read = len(self._client.host.history.entries)
        self._folder = self._client.host.folder
        self._returning: list[Actor] = []
        with contextlib.suppress(Problem):  # the dialog says what is wrong with the file
            seats = SeatsFile.read(self._folder).seats
            self._returning = [seat.actor for seat in seats if seat.admitted and not seat.viewer.is_public]
        self._polled: object = None
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._poll)

    def start(self, otherwise: OnProblem) -> None:
        """Begin listening, if that has not begun."""

        def listen() -> None:
            from tabletop_ar.web.server import PlayerServer

            self.server = self.server or PlayerServer(self._client.host, self.address)

        self._client.run(listen, lambda _: self._poll(), otherwise)
        self._subscription = self._subscription or self._client.host.subscribe(Viewer(), self._receive)
        self._timer.start(_POLL_MS)
        self._returning = []

    def stop(self) -> None:
        """Stop listening. The seats are kept, and so are the orders that wait."""
        self._timer.stop()
        server, self.server = self.server, None
        if server:
            server.close()
        self._poll()

    def admit(self, seat: Seat) -> None:
        self._with_server(lambda server: server.book.change(seat, admitted=True))

    def remove(self, seat: Seat) -> None:
        """Take a seat away, and decline the orders that it left waiting."""
        self._with_server(lambda server: server.book.remove(seat))
        for order in (order for order in self._waiting if seat.admitted and order.actor == seat.actor):
            self._decide(order, approve=False)

    def set_needs_approval(self, needed: bool) -> None:
        self._with_server(lambda server: server.set_needs_approval(needed))

    def share_picture(self, shared: bool) -> None:
        if self.server:
            self.server.share_picture(self._picture if shared else None)

    @property
    def cards(self) -> list[Alert]:
        """Those who want to join, the orders that wait, the notes, and who is ready."""
        seats = self.server.book.seats if self.server else ()
        ready = players.ready_card(self._client.position)
        return [
            *([players.seats_card(self._returning)] if self._returning else ()),
            *(players.join_card(seat.actor, seat.key_hash) for seat in seats if not seat.admitted),
            *self._waiting.values(),
            *self._notes,
            *filter(None, [ready]),
        ]

    def answer(self, choice: Choice) -> bool:
        """Carry out a choice from one of `cards`. Returns False if it is from another card."""
        key = choice.arguments.get("key")
        seats = [seat for seat in (self.server.book.seats if self.server else ()) if seat.key_hash == key]
        orders = [order for order in self._waiting if str(id(order)) == key]
        if choice.action in (players.ADMIT, players.REMOVE):
            for seat in seats:
                (self.admit if choice.action == players.ADMIT else self.remove)(seat)
        elif choice.action in (players.APPROVE, players.DECLINE):
            for order in orders:
                self._decide(order, choice.action == players.APPROVE)
        elif choice.action == players.SHOW_MOVE:
            self._show_move(next((order for order in orders if order is not self._shown_move), None))
        else:
            return False
        return True

    def _with_server(self, job: Callable[["PlayerServer"], object]) -> None:
        """Changes to the seats wait for the disk, so they are made off the window's thread."""
        if self.server:
            self._client.run(partial(job, self.server), lambda _: self._poll())

    def _poll(self) -> None:
        self._read_entries()
        server, polled = self.server, None
        if server:
            connected = [server.is_connected(seat) for seat in server.book.seats]
            polled = (server.book.stored, connected, server.book.warning, self._client.view.board.sides)
        if self._folder != self._client.host.folder:
            self._folder = self._client.host.folder
            self._with_server(lambda server: server.book.store())
        if polled != self._polled:
            self._polled = polled
            self.changed.emit()

    def _picture(self) -> tuple[Pixels, Registration] | None:
        picture = self._client.host.cameras.screen.picture
        return (picture.pixels, picture.registration) if picture and picture.registration else None

    def _receive(self, update: Update) -> None:
        post(self, partial(self._show, update.waiting))

    def _show(self, waiting: tuple[WaitingOrder, ...]) -> None:
        former = self._waiting
        self._waiting = {order: former.get(order) or self._order_card(order) for order in waiting}
        for order in (order for order in waiting if order not in former):
            expected = self._client.host.preview(order.actor, order.command)
            self._client.when_done(expected, partial(self._expect, order), lambda _: None)
        if self._shown_move and self._shown_move not in waiting:
            self._show_move(None)
        self.changed.emit()

    def _read_entries(self) -> None:
        """Say what the players have done. This is polled, since a note changes no position."""
        entries = self._client.host.history.entries[self._entries_read :]
        self._entries_read += len(entries)
        for entry in (entry for entry in entries if entry.actor.role == "player"):
            self._context.say(f"{entry.actor}: {entry.text}")
            if entry.kind == "note":
                self._notes.insert(0, players.note_card(entry))
                self.changed.emit()

    def _expect(self, order: WaitingOrder, outcome: Outcome) -> None:
        if order in self._waiting:
            headline, lines = forecast(outcome)
            self._waiting[order] = replace(self._waiting[order], reasons=(headline, *lines)[:_LINES_EXPECTED])
            self.changed.emit()

    def _decide(self, order: WaitingOrder, approve: bool) -> None:
        def tell(outcome: Outcome) -> None:
            if approve and (ruling(outcome) or not outcome.accepted):
                self._client.answered.emit(outcome)

        def failed(problem: Problem) -> None:
            self._context.say(f"{order.actor}: {problem}")

        self._client.when_done(self._client.host.decide(order, approve), tell, failed)

    def _order_card(self, order: WaitingOrder) -> Alert:
        command, units = order.command, self._units(order)
        # An order names enemies as its side knows them.
        known = self._client.view
        with contextlib.suppress(Problem):  # the side has just been renamed
            known = View(self._client.position, order.actor.side, self._client.length_unit)
        words = order_in_words(known, self._client.host.actions(order.actor), command.name, command.arguments)
        is_move = command.name == "move" and bool(units)
        return players.order_card(order.actor, words, str(id(order)), units[0].id if units else None, is_move)

    def _units(self, order: WaitingOrder) -> list[Unit]:
        named, known = order.command.arguments.get("unit"), self._client.view.board.by_id
        return [known[key] for key in (named if isinstance(named, list) else [str(named)]) if key in known]

    def _show_move(self, order: WaitingOrder | None) -> None:
        """Show on the referee's map how things would stand after a move, or with None stop."""
        self._shown_move, poses = order, {}
        if order:
            to, heading = (order.command.arguments.get(name) for name in ("to", "heading"))
            facing = None if heading in (None, "") else Field("heading", "number").parse(heading)
            poses = formation_poses(self._units(order), parse_point(to) if to else None, facing)
            self._client.select(poses)
        self._context.scene.try_out(poses, ghost=True)
