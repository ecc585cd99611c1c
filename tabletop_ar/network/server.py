"""A small web server on its own thread, which serves one folder of pages and the routes it is given."""

import asyncio
import errno
import logging
import ssl
import threading
from collections.abc import Iterable
from pathlib import Path

from aiohttp import web
from yarl import URL

from tabletop_ar.folders import ICON
from tabletop_ar.network.addresses import addresses_for
from tabletop_ar.network.guards import SAFETY_HEADERS, guard
from tabletop_ar.problems import Problem

# Not from `mimetypes`: Windows' registry often calls .js plain text, and browsers then refuse the modules.
_PAGE_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_CLOSE_SECONDS = 0.25
_log = logging.getLogger(__name__)
# A browser that has not yet accepted the certificate breaks off, which is no news to the referee.
_log.addHandler(logging.NullHandler())


class WebServer:
    """Listens from the moment it is made until `close`. Handlers run on `loop`, and must not block it."""

    def __init__(
        self,
        routes: Iterable[web.AbstractRouteDef],
        pages: Path,
        host: str,
        ports: Iterable[int],
        tls: ssl.SSLContext | None = None,
    ) -> None:
        """Takes the first of `ports` that is free; 0 is any. Raises a Problem if it cannot listen."""
        app = web.Application(middlewares=[guard(host)])
        app.add_routes([*routes, *_page_routes(pages)])
        app.on_response_prepare.append(_add_safety_headers)
        self.host, self._scheme = host, "https" if tls else "http"
        # Windows' default loop stops listening for good if one phone drops out while it is being accepted.
        self.loop = asyncio.SelectorEventLoop()
        self._runner = web.AppRunner(
            app, access_log=None, logger=_log, shutdown_timeout=_CLOSE_SECONDS, auto_decompress=False
        )
        self._thread = threading.Thread(target=self.loop.run_forever, name="web server", daemon=True)
        self._thread.start()
        try:
            self.port = asyncio.run_coroutine_threadsafe(self._listen(ports, tls), self.loop).result()
        except BaseException:
            self.close()
            raise

    @property
    def urls(self) -> list[str]:
        """Where it can be reached, with no path; the address that a phone is likeliest to reach first."""
        return [
            str(URL.build(scheme=self._scheme, host=at, port=self.port)) for at in addresses_for(self.host)
        ]

    def close(self) -> None:
        """Stop listening and drop every connection."""
        if self.loop.is_closed():
            return
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self.loop).result()
        self.loop.call_soon_threadsafe(self.loop.stop)
        self._thread.join()
        self.loop.close()

    async def _listen(self, ports: Iterable[int], tls: ssl.SSLContext | None) -> int:
        await self._runner.setup()
        reason = "no port was given"
        for port in ports:
            try:
                await web.TCPSite(self._runner, self.host, port, ssl_context=tls).start()
                return int(self._runner.addresses[0][1])
            except (OSError, OverflowError, UnicodeError) as error:
                taken = getattr(error, "errno", None) == errno.EADDRINUSE
                reason = f"port {port} is in use" if taken else str(getattr(error, "strerror", None) or error)
        raise Problem(
            f"Cannot listen on {self.host} ({reason}). Give one of this computer's addresses and a free port."
        )


def _page_routes(folder: Path) -> list[web.RouteDef]:
    """A route for each file of the pages, so that no request ever names a path on the disk."""

    def route(path: Path, name: str) -> web.RouteDef:
        body = path.read_bytes()

        async def send(_request: web.Request) -> web.Response:
            return web.Response(body=body, content_type=_PAGE_TYPES[path.suffix], charset="utf-8")

        return web.get("/" if name == "index.html" else f"/{name}", send)

    pages = [path for path in sorted(folder.rglob("*")) if path.suffix in _PAGE_TYPES]
    return [route(ICON, ICON.name), *(route(path, path.relative_to(folder).as_posix()) for path in pages)]


async def _add_safety_headers(_request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(SAFETY_HEADERS)
