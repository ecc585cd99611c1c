"""Send each seat its view of the game, and each change to it.

A page asks with the digests of the parts that it has, and is answered when one of them differs. Nothing is
ever queued for a slow phone, and a change that alters no part of a side's page sends that side nothing.
"""

import asyncio
import contextlib
import json
import threading
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from aiohttp import web

from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.views.view import View
from tabletop_ar.game.views.view_json import last_position_json
from tabletop_ar.live.host.host import Host
from tabletop_ar.network.guards import Refused
from tabletop_ar.presenters.phone.edges import home_edge
from tabletop_ar.presenters.phone.order_forms import order_form
from tabletop_ar.web.camera_picture import PublicPicture
from tabletop_ar.web.messages import FormMessage, WatchMessage, read_message
from tabletop_ar.web.page_parts import PagePart, PageSources, page_parts
from tabletop_ar.web.seat_access import SeatAccess
from tabletop_ar.web.seats import Seat
from tabletop_ar.web.viewer_feed import UpdateCache, ViewerFeed

Result = TypeVar("Result")

HEARTBEAT_SECONDS = 4.0
"""A page that waits is answered this often even if nothing changes, so that it can tell when it is stale."""


class WatchRoutes:
    """Answers requests to see the game."""

    def __init__(self, host: Host, access: SeatAccess, picture: PublicPicture) -> None:
        self._host, self._access, self._picture = host, access, picture
        self._feeds: dict[str, ViewerFeed] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._edges: dict[tuple[str | None, int], int | None] = {}
        self._loop: asyncio.AbstractEventLoop | None = None
        self._changed, self._drawing = asyncio.Event(), threading.Lock()

    async def view(self, request: web.Request) -> web.Response:
        """GET /api/view: the JSON of `replay --side`, with the side's log."""

        def written(cache: UpdateCache) -> bytes:
            view = cache.update.view
            known = last_position_json(self._host.history, view.viewer, view.length_unit)
            side = None if view.viewer.is_public else view.side
            return json.dumps({"side": side, **known, "log": cache.update.log}).encode()

        seat = self._access.admitted(request)
        body = await self._work(seat, lambda cache: cache.kept("view", partial(written, cache)))
        return web.Response(body=body, content_type="application/json")

    async def watch(self, request: web.Request) -> web.Response:
        """POST /api/watch: the parts of a page that differ from those it has, as {name: [digest, part]}."""
        asked = await read_message(request, WatchMessage)
        seat = self._access.seat_of(request, asked.public)
        self._loop = asyncio.get_running_loop()
        deadline = self._loop.time() + HEARTBEAT_SECONDS * asked.wait
        while True:
            changed = self._changed
            parts = {"seat": self._seat_part(seat)}
            if seat.admitted:
                parts |= await self._work(seat, partial(self._parts, asked))
            fresh = {name: part for name, part in parts.items() if asked.have.get(name) != part.digest}
            if fresh or not await _is_set_by(changed, deadline) or _has_hung_up(request):
                break
            seat = self._access.seat_of(request, asked.public, counted=False)
        listed = ",".join(f'"{name}":["{part.digest}",{part.text}]' for name, part in fresh.items())
        answer = web.Response(text=f"{{{listed}}}", content_type="application/json")
        if "map" in fresh:
            answer.enable_compression()
        return answer

    async def form(self, request: web.Request) -> web.Response:
        """POST /api/form: an action's form, filled in from the selection."""
        seat = self._access.admitted(request, public=False)
        asked = await read_message(request, FormMessage)
        action = next((each for each in self._host.actions(seat.actor) if each.name == asked.action), None)
        if action is None:
            raise Refused(404, "This game has no such order for players.")

        def filled(cache: UpdateCache) -> PagePart:
            view, pair = cache.update.view, asked.attention.pair
            units = [view.board.by_id[key] for key in asked.attention.selected if key in view.board.by_id]
            return PagePart.of(
                order_form(view, action, units, pair if pair and view.sightings.get(*pair) else None)
            )

        return web.Response(text=(await self._work(seat, filled)).text, content_type="application/json")

    async def picture(self, request: web.Request) -> web.Response:
        """GET /api/picture: the table as a JPEG, for a public screen, while the referee shares it."""
        seat = self._access.admitted(request, public=True)
        jpeg = await self._work(seat, lambda cache: self._picture.jpeg(cache.update.view.board.size))
        if jpeg is None:
            raise Refused(404, "The referee is not sharing the camera's picture.")
        return web.Response(body=jpeg, content_type="image/jpeg")

    def wake(self) -> None:
        """Have every waiting page looked at again. Any thread may call it."""
        if self._loop:
            with contextlib.suppress(RuntimeError):  # the server has just been closed
                self._loop.call_soon_threadsafe(self._wake)

    def close(self) -> None:
        for feed in self._feeds.values():
            feed.close()

    def _wake(self) -> None:
        changed, self._changed = self._changed, asyncio.Event()
        changed.set()

    async def _work(self, seat: Seat, job: Callable[[UpdateCache], Result]) -> Result:
        """A seat has one job in hand at a time, so that it cannot crowd out its side's other phones."""
        if seat.side not in self._feeds:
            self._feeds[seat.side] = ViewerFeed(self._host, seat.viewer, self.wake)
        async with self._turns[seat.key_hash]:
            return await self._feeds[seat.side].work(job)

    def _parts(self, asked: WatchMessage, cache: UpdateCache) -> dict[str, PagePart]:
        """The sides take turns: Python would draw no faster on two threads, and the window would get less."""
        with self._drawing:
            return page_parts(cache, asked, self._sources(cache))

    def _seat_part(self, seat: Seat) -> PagePart:
        approval = self._host.needs_approval and seat.admitted and not seat.viewer.is_public
        return PagePart.of(
            {"side": seat.side, "name": seat.name, "admitted": seat.admitted, "approval": approval}
        )

    def _sources(self, cache: UpdateCache) -> PageSources:
        view, host = cache.update.view, self._host
        return PageSources(
            cache.kept("actions", lambda: host.actions(Actor.player(view.side or ""))),
            partial(host.what_if, view.viewer),
            cache.kept("edge", lambda: self._home_edge(view)),
            self._picture.registration if view.viewer.is_public else None,
        )

    def _home_edge(self, view: View) -> int:
        """Where the side deployed. Failing that, sides sit at the near, far, right and left edge in turn."""
        history = self._host.history
        if (key := (view.side, history.story_start(view.side))) not in self._edges:
            start = history.position_at(key[1])
            played = any(side.name == view.side for side in start.board.sides)
            self._edges[key] = home_edge(View(start, view.viewer)) if played else None
        if (edge := self._edges[key]) is not None:
            return edge
        names = [side.name for side in view.board.sides]
        return (0, 2, 1, 3)[names.index(view.side) % 4] if view.side in names else 0


async def _is_set_by(event: asyncio.Event, deadline: float) -> bool:
    try:
        async with asyncio.timeout_at(deadline):
            await event.wait()
    except TimeoutError:
        return False
    return asyncio.get_running_loop().time() < deadline


def _has_hung_up(request: web.Request) -> bool:
    return request.transport is None or request.transport.is_closing()
