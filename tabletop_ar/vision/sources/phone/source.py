"""One phone as a source of frames. The server hands it each picture as it arrives."""

import itertools
import secrets
import threading
import time
from collections.abc import Callable, Generator

from tabletop_ar.problems import NotYet, Problem
from tabletop_ar.vision.frames import Frame, JpegPicture
from tabletop_ar.vision.sources.phone.framing import Framing

_SILENT_SECONDS = 1.0


class PhoneSource:
    """It outlasts any one connection, so a phone that slept or reloaded comes back as the same camera."""

    live = True
    warnings: tuple[str, ...] = ()

    def __init__(self, name: str, listen: Callable[[], list[str]]) -> None:
        """`listen` starts the server if need be, and gives its addresses."""
        self.name = name
        self.token = secrets.token_urlsafe(16)
        self.sender = ""
        """Names the page that opened the link last. Only it may send."""
        self.framing = Framing()
        self.received = 0
        self._listen = listen
        self._newest: JpegPicture | None = None
        self._arrived = threading.Condition()

    def links(self) -> list[str]:
        """The addresses that a phone can open to become this camera, the likeliest first."""
        return [f"{url}/#{self.token}" for url in self._listen()]

    def receive(self, picture: JpegPicture) -> None:
        with self._arrived:
            self._newest, self.received = picture, self.received + 1
            self._arrived.notify_all()

    def frames(self) -> Generator[Frame, None, None]:
        """Raises `NotYet` while no phone has sent, and a Problem when one has fallen silent."""
        self._listen()
        began = time.monotonic()
        for index in itertools.count():
            with self._arrived:
                picture = self._newest if self._arrived.wait(_SILENT_SECONDS) else None
            if picture:
                yield Frame(index, time.monotonic() - began, picture)
            elif self._newest is None:
                raise NotYet(f"{self.name}: waiting for its code to be scanned.")
            else:
                raise Problem(f"{self.name}: has stopped sending. Wake it, and check its Wi-Fi.")
