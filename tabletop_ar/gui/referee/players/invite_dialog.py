"""The dialog that invites players: a side's QR code, who has joined, and what they may do."""

from functools import partial

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtWidgets import QCheckBox, QComboBox, QDialog, QGridLayout, QScrollArea, QVBoxLayout, QWidget

from tabletop_ar.game.viewer import PUBLIC
from tabletop_ar.gui.common.link_card import LinkCard
from tabletop_ar.gui.common.messages import plain_label
from tabletop_ar.gui.common.widgets import allow_shrinking, button, clear_layout, row
from tabletop_ar.gui.game_client import GameClient
from tabletop_ar.gui.referee.players.player_link import PlayerLink
from tabletop_ar.network.addresses import NOBODY_CONNECTS
from tabletop_ar.web.seats import Seat

_HELP_AFTER_MS = 40_000
_LEAST_HEIGHT = 520
_NO_NETWORK = "Only this computer can open the link. Join a Wi-Fi network, stop serving, and invite again."
_FOR_A_PLAYER = "Scan it on the same Wi-Fi; no app or internet is needed."
_FOR_THE_PUBLIC = "It shows only what every side knows."
_FOR_A_STREAM = "Copy the link into a Browser source in OBS. The page is transparent."


class InviteDialog(QDialog):
    """Starts the players' server, which goes on after the dialog is closed."""

    def __init__(self, parent: QWidget, client: GameClient, link: PlayerLink) -> None:
        super().__init__(parent)
        self.setWindowTitle("Invite players")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._client, self._link = client, link
        self._listed: object = None
        self._links: list[str] = []
        self._overdue = False
        self.invited, self.card = QComboBox(), LinkCard()
        self.how, self.help = plain_label(role="muted"), plain_label(role="warning")
        self.approval = QCheckBox("Players' orders wait for my approval")
        self.picture = QCheckBox("Show the camera's picture on public screens")
        self._seats = QVBoxLayout()
        self._lay_out()
        self.invited.currentIndexChanged.connect(self._show_link)
        self.approval.clicked.connect(link.set_needs_approval)
        self.picture.clicked.connect(link.share_picture)
        link.changed.connect(self._refresh)
        link.start(lambda problem: self.help.setText(str(problem)) if self.isVisible() else None)
        patience = QTimer(self)
        patience.timeout.connect(self.offer_help)
        patience.start(_HELP_AFTER_MS)
        self._refresh()

    def offer_help(self) -> None:
        """From now on, say what to check for as long as nobody is connected."""
        self._overdue = True
        self._refresh()

    def _refresh(self) -> None:
        server = self._link.server
        for control in (self.invited, self.card, self.approval, self.picture):
            control.setEnabled(server is not None)
        if server is None:
            return
        self._list_invitations()
        self._show_link()
        self.approval.setChecked(self._client.host.needs_approval)
        self.picture.setChecked(server.shares_picture)
        seats = [(seat, server.is_connected(seat)) for seat in server.book.seats]
        nobody = not any(connected for _, connected in seats)
        if server.urls[0].startswith("http://127.") and nobody:
            advice = _NO_NETWORK
        else:
            advice = f"Nobody is connected. {NOBODY_CONNECTS}" if nobody and self._overdue else ""
        self.help.setText(" ".join(filter(None, (server.book.warning, advice))))
        if seats != self._listed:
            self._listed = seats
            clear_layout(self._seats)
            for seat, connected in sorted(seats, key=lambda each: each[0].admitted):
                self._seats.addWidget(self._seat_row(seat, connected))
            if not seats:
                self._seats.addWidget(plain_label("Nobody has joined yet.", "muted"))

    def _list_invitations(self) -> None:
        offers: list[tuple[str, tuple[str | None, bool]]] = [
            (f"A player for {side.name}", (side.name, False)) for side in self._client.view.board.sides
        ]
        offers += [("A public screen", (PUBLIC.side, False)), ("A stream's overlay", (PUBLIC.side, True))]
        if [label for label, _ in offers] != [self.invited.itemText(n) for n in range(self.invited.count())]:
            self.invited.clear()
            for label, offer in offers:
                self.invited.addItem(label, offer)

    def _show_link(self) -> None:
        if self._link.server and (offer := self.invited.currentData()):
            side, stream = offer
            if (links := self._link.server.links(side, stream)) != self._links:
                self._links = links
                self.card.show_links(links)
            use = _FOR_A_STREAM if stream else _FOR_THE_PUBLIC if side == PUBLIC.side else _FOR_A_PLAYER
            self.how.setText(f"{use} Each code works once, and the next takes its place.")

    def _seat_row(self, seat: Seat, connected: bool) -> QWidget:
        who = "A public screen" if seat.viewer.is_public else f"{seat.name or 'Someone'} · {seat.side}"
        state = "wants to join" if not seat.admitted else "connected" if connected else "asleep or away"
        allow_shrinking(name := plain_label(who, wrap=False))
        line = row(plain_label(state, "good" if connected else "muted", wrap=False), spacing=8)
        line.insertWidget(0, name, 1)
        if not seat.admitted:
            line.addWidget(button("Admit", partial(self._link.admit, seat), "primary"))
        line.addWidget(button("Remove", partial(self._link.remove, seat)))
        holder = QWidget()
        holder.setLayout(line)
        return holder

    def _stop(self) -> None:
        self._link.stop()
        self.close()

    def _lay_out(self) -> None:
        code, joined, holder, scroller = QVBoxLayout(), QVBoxLayout(), QWidget(), QScrollArea()
        code.setSpacing(8)
        joined.setSpacing(8)
        self.invited.setAccessibleName("Whom to invite")
        for widget in (self.invited, self.how):
            widget.setFixedWidth(self.card.width())
        for part in (plain_label("Invite", "heading"), self.invited, self.card, self.how):
            code.addWidget(part)
        code.addStretch()
        column = QVBoxLayout(holder)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(self._seats)
        column.addStretch()
        scroller.setWidget(holder)
        scroller.setWidgetResizable(True)
        scroller.setMinimumWidth(440)
        joined.addWidget(plain_label("Seats", "heading"))
        joined.addWidget(scroller, 1)
        caveat = plain_label("The picture shows any hidden unit's model that stands on the table.", "muted")
        for option in (self.help, self.approval, self.picture, caveat):
            joined.addWidget(option)
        grid = QGridLayout(self)
        grid.setContentsMargins(18, 16, 18, 16)
        grid.setHorizontalSpacing(24)
        grid.setVerticalSpacing(8)
        self.setMinimumHeight(_LEAST_HEIGHT)
        grid.addLayout(code, 0, 0)
        grid.addLayout(joined, 0, 1)
        stop = button("Stop serving", self._stop, tip="Phones lose the game until you invite again.")
        grid.addLayout(row(stop, None, button("Close", self.close)), 1, 0, 1, 2)
