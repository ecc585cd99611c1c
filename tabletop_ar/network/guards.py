"""What every request must pass, and the refusals that say why one did not."""

import asyncio
import ipaddress
from collections.abc import Awaitable, Callable

from aiohttp import web
from aiohttp.typedefs import Middleware
from yarl import URL

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_SLOWEST_BODY_SECONDS = 15


class Refused(Exception):
    """Raised by a handler to answer with a 4xx status and `{"error": reason}`."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def guard(host: str) -> Middleware:
    """A middleware that refuses requests made by other websites, and answers for `Refused`."""

    @web.middleware
    async def guarded(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            _check_sender(request, host)
            return await handler(request)
        except Refused as refusal:
            return web.json_response({"error": str(refusal)}, status=refusal.status)

    return guarded


async def read_body(request: web.Request, most_bytes: int) -> bytes:
    """A request's body. One that is too large is refused before it is read."""
    too_large = Refused(413, f"That is too large: the limit is {most_bytes:,} bytes.")
    if (request.content_length or 0) > most_bytes:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(_SLOWEST_BODY_SECONDS):
            async for chunk in request.content.iter_any():
                body += chunk
                if len(body) > most_bytes:
                    raise too_large
    except (TimeoutError, ConnectionError, web.RequestPayloadError):
        raise Refused(408, "That did not arrive whole. Check the Wi-Fi.") from None
    return bytes(body)


def _check_sender(request: web.Request, host: str) -> None:
    """Another website can point its own name at this computer, but cannot fake Host or Origin."""
    try:
        name = URL(f"//{request.headers.get('Host', '')}").host or ""
        if name not in ("localhost", host.casefold()):
            ipaddress.ip_address(name)
    except ValueError:
        raise Refused(403, "Open the address exactly as the referee's screen gives it.") from None
    own = f"{request.scheme}://{request.host}"
    if request.headers.get("Origin", own) != own:
        raise Refused(403, "Only this program's own pages may ask that.")
