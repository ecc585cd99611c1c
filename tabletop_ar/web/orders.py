"""A player's orders: pass each to the host in that player's name, and word the answer."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future

from aiohttp import web

from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.record.recorder import WriteFailed
from tabletop_ar.game.views.view_json import outcome_json
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.host.permissions import NotPermitted
from tabletop_ar.live.host.requests import Command
from tabletop_ar.network.guards import Refused
from tabletop_ar.presenters.forms import forecast
from tabletop_ar.problems import Problem
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.web.messages import OrderMessage, read_message
from tabletop_ar.web.rate_limit import RateLimit
from tabletop_ar.web.seat_access import SeatAccess


class OrderRoutes:
    """Takes and previews orders.

    A seat has one in the host's queue at a time, so the referee never waits behind a flood of them.
    """

    def __init__(self, host: Host, access: SeatAccess) -> None:
        self._host, self._access = host, access
        self._limit = RateLimit(100, 5)
        self._turns: dict[str, asyncio.Lock] = {}

    async def act(self, request: web.Request) -> web.Response:
        """POST /api/act: the JSON of the `act` command, with a one-line `summary`."""
        outcome = await self._ask(request, self._host.submit)
        summary = outcome.summary or outcome.text
        return web.json_response(outcome_json(outcome, self._host.position) | {"summary": summary})

    async def preview(self, request: web.Request) -> web.Response:
        """POST /api/preview: what an order would do, as a headline and lines."""
        outcome = await self._ask(request, self._host.preview)
        headline, lines = forecast(outcome)
        return web.json_response({"accepted": outcome.accepted, "headline": headline, "lines": lines})

    async def _ask(self, request: web.Request, ask: Callable[[Actor, Command], Future[Outcome]]) -> Outcome:
        seat = self._access.admitted(request)
        if seat.viewer.is_public:
            raise Refused(403, "A public screen only watches. Ask the referee for a side's link.")
        self._limit.spend(seat.key_hash)
        order = await read_message(request, OrderMessage)
        if order.dice:
            raise Refused(403, "Only the referee enters dice. Leave them out, and the program rolls.")
        async with self._turns.setdefault(seat.key_hash, asyncio.Lock()):
            # It may have been removed while it waited.
            seat = self._access.admitted(request, public=False, counted=False)
            try:
                return await asyncio.wrap_future(ask(seat.actor, Command(order.action, order.arguments)))
            except WriteFailed:
                raise Refused(
                    409, "That was not done, as it could not be recorded. Tell the referee."
                ) from None
            except Problem as problem:
                raise Refused(403 if isinstance(problem, NotPermitted) else 400, str(problem)) from None
