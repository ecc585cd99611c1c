"""Limit how often one seat or address may ask."""

import time
from collections.abc import Callable

from tabletop_ar.network.guards import Refused

_MOST_REMEMBERED = 1000


class RateLimit:
    """A token bucket for each asker: `burst` requests at once, and `per_second` after those."""

    def __init__(self, burst: int, per_second: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._burst, self._per_second, self._clock = burst, per_second, clock
        self._left: dict[str, tuple[float, float]] = {}

    def spend(self, asker: str) -> None:
        """Count a request, or refuse it with status 429."""
        now = self._clock()
        left, then = self._left.pop(asker, (self._burst, now))
        left = min(left + (now - then) * self._per_second, self._burst)
        self._left[asker] = (left - 1 if left >= 1 else left, now)
        if len(self._left) > _MOST_REMEMBERED:
            del self._left[next(iter(self._left))]
        if left < 1:
            raise Refused(429, "That is too many requests at once. Wait a moment, then try again.")
