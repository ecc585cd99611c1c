"""The HTTPS server that phones post their frames to, one JPEG a request.

iOS refuses a WebSocket to a self-signed certificate even after its warning is accepted, so none is used.
"""

import asyncio
import secrets
from dataclasses import asdict
from pathlib import Path

from aiohttp import web

from tabletop_ar.network.addresses import addresses_for
from tabletop_ar.network.certificate import tls_context
from tabletop_ar.network.guards import Refused, read_body
from tabletop_ar.network.server import WebServer
from tabletop_ar.vision.frames import DamagedFrame, JpegPicture
from tabletop_ar.vision.sources.phone.source import PhoneSource

# A browser remembers its answers by address and port, so the same port is tried every evening.
USUAL_PORT = 8443
MOST_FRAME_BYTES = 12_000_000
_FEWEST_PIXELS, _MOST_PIXELS = 120, 5000
_END_OF_JPEG = b"\xff\xd9"


def serve_phones(phones: dict[str, PhoneSource], host: str) -> WebServer:
    """Start taking frames for these phones, to which more may be added later."""

    def phone_of(request: web.Request) -> PhoneSource:
        token = request.headers.get("Authorization", "").removeprefix("Bearer ").encode(errors="replace")
        for phone in tuple(phones.values()):
            if secrets.compare_digest(token, phone.token.encode()):
                return phone
        raise Refused(401, "This link is no longer in use. Scan the code on the referee's screen again.")

    async def start(request: web.Request) -> web.Response:
        phone = phone_of(request)
        phone.sender = secrets.token_urlsafe(8)
        return web.json_response({"sender": phone.sender, "name": phone.name})

    async def frame(request: web.Request) -> web.Response:
        phone = phone_of(request)
        if not phone.sender or request.headers.get("X-Sender") != phone.sender:
            raise Refused(409, "Another phone or tab has taken over as this camera. Reload to take it back.")
        body = await read_body(request, MOST_FRAME_BYTES)
        phone.receive(await asyncio.to_thread(_checked, body))
        return web.json_response(asdict(phone.framing))

    routes = [web.post("/api/start", start), web.post("/api/frame", frame)]
    tls = tls_context(addresses_for(host))
    return WebServer(routes, Path(__file__).with_name("page"), host, (USUAL_PORT, 0), tls)


def _checked(body: bytes) -> JpegPicture:
    try:
        picture = JpegPicture(body)
        if not _FEWEST_PIXELS <= min(picture.size) <= max(picture.size) <= _MOST_PIXELS:
            raise Refused(413, f"Each side of a frame must be {_FEWEST_PIXELS} to {_MOST_PIXELS} pixels.")
        if not body.rstrip(b"\0").endswith(_END_OF_JPEG):
            raise DamagedFrame
        picture.thumbnail()  # which the tracker needs next in any case
    except DamagedFrame:
        raise Refused(400, "That frame is not a whole JPEG picture.") from None
    return picture
