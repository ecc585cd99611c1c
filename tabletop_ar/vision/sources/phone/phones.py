"""The phones in use as cameras, by name, and the one server that they share."""

import threading
from collections.abc import Iterable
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
        self._in_use: dict[object, set[str]] = {}
        self._lock = threading.Lock()

    def source(self, number: int) -> PhoneSource:
        """The same source each time, so that a link scanned while choosing a camera serves the game too."""
        name = _name(number)
        with self._lock:
            if name not in self._phones:
                self._phones[name] = phone = PhoneSource(name, lambda: self._listen(phone))
            return self._phones[name]

    def keep(self, game: object, numbers: Iterable[int]) -> None:
        """Say which phones a game uses. The links of those that no game uses stop working.

        The server stops with the last. There can be two games, since one opens before the other closes.
        """
        with self._lock:
            self._in_use[game] = set(map(_name, numbers))
            self._in_use = {user: names for user, names in self._in_use.items() if names}
            for name in self._phones.keys() - set[str]().union(*self._in_use.values()):
                del self._phones[name]
            unused = None if self._phones else self._server
            self._server = None if unused else self._server
        if unused:
            unused.close()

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


def _name(number: int) -> str:
    return "Phone" if number == 1 else f"Phone {number}"


PHONES = Phones()
"""One for the whole program, as its port is."""
