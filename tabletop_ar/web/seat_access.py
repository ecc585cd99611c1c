"""Joining: turn a link into a seat and a cookie, and find the seat that a request comes from."""

import asyncio
import time

from aiohttp import web

from tabletop_ar.game.viewer import Viewer
from tabletop_ar.network.guards import Refused
from tabletop_ar.problems import Problem
from tabletop_ar.web.messages import JoinMessage, NameMessage, read_message
from tabletop_ar.web.rate_limit import RateLimit
from tabletop_ar.web.seats import Seat, SeatBook, UsedLink, hash_of

_COOKIE_SECONDS = 180 * 24 * 3600
_USED = "That link has been used, or is from an earlier evening. Ask the referee for a new one."
_NO_SEAT = "You have no seat in this game. Ask the referee for a link."


class SeatAccess:
    """Gives out seats, and checks each request's. It runs on the web server's thread.

    A browser has one cookie as a player and another as a public screen. A television therefore never shows
    a side's map, even if its browser has a seat too.
    """

    def __init__(self, book: SeatBook, admits_all: bool) -> None:
        self.last_heard: dict[str, float] = {}
        """When each seat last made a request, by its key's hash, on the clock of `time.monotonic`."""
        self._book, self._admits_all = book, admits_all
        self._strangers, self._seated = RateLimit(60, 2), RateLimit(300, 40)

    async def join(self, request: web.Request) -> web.Response:
        """POST /api/join: use up a link. A public screen needs no admitting, since it is told no secret."""
        asked = await read_message(request, JoinMessage)
        side = self._book.side_invited_by(asked.token)
        if side is None:
            self._strangers.spend(request.remote or "")
            own = (self.find(request, public) for public in (False, True))
            if any(seat and seat.link_hash == hash_of(asked.token) for seat in own):
                raise Refused(409, "This browser has already joined by that link.")
            raise Refused(403, _USED)
        public = Viewer(side).is_public
        try:
            key, seat = await asyncio.to_thread(
                self._book.join,
                asked.token,
                asked.name,
                self._admits_all or public,
                self.find(request, public),
            )
        except Problem as problem:
            raise Refused(403, _USED if isinstance(problem, UsedLink) else str(problem)) from None
        self.last_heard[seat.key_hash] = time.monotonic()
        answer = web.json_response({"side": None if public else side, "admitted": seat.admitted})
        answer.set_cookie(
            self._cookie(public), key, max_age=_COOKIE_SECONDS, httponly=True, samesite="Strict"
        )
        return answer

    async def give_name(self, request: web.Request) -> web.Response:
        """POST /api/name. A name is given once, so that the record's authors stay true."""
        seat = self.seat_of(request, public=False)
        name = (await read_message(request, NameMessage)).name
        if seat.name:
            raise Refused(409, f"You joined as {seat.name}. To change that, ask the referee for a new link.")
        await asyncio.to_thread(self._book.change, seat, name=name)
        return web.json_response({"name": name})

    def find(self, request: web.Request, public: bool) -> Seat | None:
        """The browser's seat as a public screen or as a player, if it has one."""
        seat = self._book.find(request.cookies.get(self._cookie(public), ""))
        return seat if seat and seat.viewer.is_public == public else None

    def seat_of(self, request: web.Request, public: bool | None = None, counted: bool = True) -> Seat:
        """The request's seat, or a refusal. With `public` None, a player's seat comes before a screen's."""
        kinds = (False, True) if public is None else (public,)
        seat = next(filter(None, (self.find(request, kind) for kind in kinds)), None)
        if seat is None:
            self._strangers.spend(request.remote or "")
            raise Refused(401, _NO_SEAT)
        self.last_heard[seat.key_hash] = time.monotonic()
        if counted:
            self._seated.spend(seat.key_hash)
        return seat

    def admitted(self, request: web.Request, public: bool | None = None, counted: bool = True) -> Seat:
        """As `seat_of`, for what only an admitted seat may have."""
        seat = self.seat_of(request, public, counted)
        if not seat.admitted:
            raise Refused(403, "The referee has not admitted you yet.")
        return seat

    def _cookie(self, public: bool) -> str:
        return f"{'screen' if public else 'seat'}-{self._book.stored.game}"
