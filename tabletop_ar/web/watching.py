"""Send each seat its view of the game."""

import json

from aiohttp import web

from tabletop_ar.game.views.view_json import last_position_json
from tabletop_ar.live.host.host import Host
from tabletop_ar.web.seat_access import SeatAccess
from tabletop_ar.web.seats import Seat
from tabletop_ar.web.viewer_feed import UpdateCache, ViewerFeed


class WatchRoutes:
    """Answers requests to see the game."""

    def __init__(self, host: Host, access: SeatAccess) -> None:
        self._host, self._access = host, access
        self._feeds: dict[str, ViewerFeed] = {}

    async def view(self, request: web.Request) -> web.Response:
        """GET /api/view: the JSON of `replay --side`, with the side's log."""

        def written(cache: UpdateCache) -> bytes:
            update = cache.update
            known = last_position_json(self._host.history, update.view.viewer, update.view.length_unit)
            side = None if update.view.viewer.is_public else update.view.side
            return json.dumps({"side": side, **known, "log": update.log}).encode()

        feed = self._feed(self._access.admitted(request))
        body = await feed.work(lambda cache: cache.kept("view", lambda: written(cache)))
        return web.Response(body=body, content_type="application/json")

    def wake(self) -> None:
        """Something has changed."""

    def close(self) -> None:
        for feed in self._feeds.values():
            feed.close()

    def _feed(self, seat: Seat) -> ViewerFeed:
        if seat.side not in self._feeds:
            self._feeds[seat.side] = ViewerFeed(self._host, seat.viewer, self.wake)
        return self._feeds[seat.side]
