"""Keeps the computer from going to sleep during a game, when nobody may touch it for half an hour."""

import logging
import threading
from typing import Self


class StayAwake:
    """Holds off sleep from when it is made until it is closed. Closing the lid still works."""

    def __init__(self, screen: bool) -> None:
        """With `screen`, the display also stays on and unlocked."""
        self._closed = threading.Event()
        # wakepy must start and stop on one thread, and on Linux it may wait for the desktop to answer.
        threading.Thread(target=self._hold, args=(screen,), name="awake", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _hold(self, screen: bool) -> None:
        try:
            from wakepy import keep

            with keep.presenting(on_fail="error") if screen else keep.running(on_fail="error"):
                self._closed.wait()
        except Exception as error:  # a desktop with no way to ask is no reason to stop a game
            logging.getLogger(__name__).info("The computer cannot be kept awake: %s", error)
