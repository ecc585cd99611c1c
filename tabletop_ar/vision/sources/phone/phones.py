"""The phones in use as cameras, by name, and the one server that they share."""

import threading
from typing import TYPE_CHECKING

from tabletop_ar.network.addresses import EVERY_NETWORK
from tabletop_ar.problems import Problem
from tabletop_ar.vision.sources.phone.source import PhoneSource

if TYPE_CHECKING:
    from tabletop_ar.network.server import WebServer


class Phones:
    """Starts the server when the first phone is wanted. Any thread may call it."""

    def __init__(self) -> None:
        self.host = EVERY_NETWORK
        """The address to listen on."""
        self._phones: dict[str, PhoneSource] = {}
        self._server: WebServer | None = None
        self._lock = threading.Lock()

    def source(self, number: int) -> PhoneSource:
        """The same source each time, so that a link scanned while choosing a camera serves the game too."""
        name = "Phone" if number == 1 else f"Phone {number}"
        with self._lock:
            if name not in self._phones:
                self._phones[name] = phone = PhoneSource(name, lambda: self._listen(phone))
            return self._phones[name]

    def close(self) -> None:
        """Stop the server. Every link given so far stops working."""
        with self._lock:
            server, self._server, self._phones = self._server, None, {}
        if server:
            server.close()

    def _listen(self, phone: PhoneSource) -> list[str]:
        from tabletop_ar.vision.sources.phone.server import serve_phones

        with self._lock:
            if self._phones.get(phone.name) is not phone:
                raise Problem(f"{phone.name}: its game has been closed. Choose it again for a new code.")
            self._server = self._server or serve_phones(self._phones, self.host)
            return self._server.urls


PHONES = Phones()
"""One for the whole program, as its port is. Whoever closes a game closes this."""
