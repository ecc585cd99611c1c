"""The players' server, as the window and the `serve` command control it."""

import time
from pathlib import Path
from typing import Self

from aiohttp import web

from tabletop_ar.live.host.host import Host
from tabletop_ar.network.addresses import EVERY_NETWORK
from tabletop_ar.network.server import WebServer
from tabletop_ar.web.camera_picture import PictureSource, PublicPicture
from tabletop_ar.web.orders import OrderRoutes
from tabletop_ar.web.seat_access import SeatAccess
from tabletop_ar.web.seats import Seat, SeatBook
from tabletop_ar.web.watching import WatchRoutes

USUAL_PORT = 8000
_SILENT_SECONDS = 8


class PlayerServer:
    """Serves a hosted game to phones and public screens, from when it is made until `close`."""

    def __init__(
        self, host: Host, address: str = EVERY_NETWORK, port: int | None = None, admits_all: bool = False
    ) -> None:
        """With no `port`, the game's last one is tried first, since the phones' pages still point to it."""
        self._host = host
        self.book = SeatBook(lambda: host.folder, lambda: self._watching.wake())
        self._access = access = SeatAccess(self.book, admits_all)
        self._picture = PublicPicture()
        self._watching, orders = WatchRoutes(host, access, self._picture), OrderRoutes(host, access)
        routes = [
            web.post("/api/join", access.join),
            web.post("/api/name", access.give_name),
            web.get("/api/view", self._watching.view),
            web.post("/api/watch", self._watching.watch),
            web.post("/api/form", self._watching.form),
            web.get("/api/picture", self._watching.picture),
            web.post("/api/act", orders.act),
            web.post("/api/preview", orders.preview),
        ]
        host.needs_approval = self.book.stored.needs_approval and not admits_all
        ports = (self.book.stored.port or USUAL_PORT, USUAL_PORT, 0) if port is None else (port,)
        self._web = WebServer(routes, Path(__file__).with_name("pages"), address, ports)
        self.urls = self._web.urls
        """Where it can be reached; first, the address that a phone is likeliest to reach."""
        self.book.store(port=self._web.port)

    def links(self, side: str, stream: bool = False) -> list[str]:
        """A side's unused link, or with "*" the public screen's, at each of `urls`.

        With `stream`, the public screen is transparent, to be laid over a video.
        """
        return [f"{url}/{'?stream' * stream}#{self.book.link_token(side)}" for url in self.urls]

    def is_connected(self, seat: Seat) -> bool:
        """Whether a seat's page is open and awake."""
        heard = self._access.last_heard.get(seat.key_hash)
        return heard is not None and time.monotonic() - heard < _SILENT_SECONDS

    def set_needs_approval(self, needed: bool) -> None:
        """Choose whether players' orders wait for the referee. The choice is kept with the game."""
        self._host.needs_approval = needed
        self.book.store(needs_approval=needed)

    @property
    def shares_picture(self) -> bool:
        return self._picture.source is not None

    def share_picture(self, source: PictureSource | None) -> None:
        """Show the camera's picture on the public screens, or with None stop. It is off at every start."""
        self._picture.source = source
        self._watching.wake()

    def close(self) -> None:
        """Stop listening. The seats are kept for next time."""
        self._web.close()
        self._watching.close()
        self.book.store()  # the record may have moved to another folder

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
