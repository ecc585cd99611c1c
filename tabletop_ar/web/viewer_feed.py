"""Bring one viewer's updates from the host to the web server."""

import asyncio
import logging
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from tabletop_ar.game.viewer import Viewer
from tabletop_ar.live.host.host import Host
from tabletop_ar.live.host.subscriptions import Update
from tabletop_ar.network.guards import Refused
from tabletop_ar.problems import Problem

Result = TypeVar("Result")

_MOST_KEPT = 128
# Sides take turns, a page each: two drawings at once waste time passing the interpreter over.
_ONE_AT_A_TIME = threading.Lock()


class UpdateCache:
    """One update, and what has been worked out from it. A side's phones share the work through it."""

    def __init__(self, update: Update) -> None:
        self.update = update
        self._kept: dict[Hashable, Any] = {}

    def kept(self, key: Hashable, make: Callable[[], Result]) -> Result:
        """What `make` gives, worked out only if it has not been lately under this key."""
        result: Result = self._kept.pop(key) if key in self._kept else make()
        self._kept[key] = result
        if len(self._kept) > _MOST_KEPT:
            del self._kept[next(iter(self._kept))]
        return result


class ViewerFeed:
    """A viewer's newest update, and a thread for working on it, so that no side queues behind another."""

    def __init__(self, host: Host, viewer: Viewer, changed: Callable[[], object]) -> None:
        """`changed` is called on another thread after each update."""
        self._changed = changed
        self._latest: UpdateCache | Exception = Problem()
        self._worker = ThreadPoolExecutor(1, "page drawing")
        self._subscription = host.subscribe(
            viewer, lambda update: self._keep(UpdateCache(update)), self._keep
        )

    async def work(self, job: Callable[[UpdateCache], Result]) -> Result:
        """Run a job on the newest update, which has every change that was made before this call."""
        if self._subscription.busy or isinstance(self._latest, Exception):
            current: Future[None] = Future()
            current.set_running_or_notify_cancel()
            self._subscription.when_current(lambda: current.set_result(None))
            await asyncio.wrap_future(current)
        return await asyncio.wrap_future(self._worker.submit(self._run, job))

    def close(self) -> None:
        self._subscription.close()
        self._worker.shutdown(wait=False, cancel_futures=True)

    def _keep(self, latest: UpdateCache | Exception) -> None:
        former, self._latest = self._latest, latest
        if isinstance(latest, UpdateCache) or isinstance(former, UpdateCache):
            if isinstance(latest, Exception) and not isinstance(latest, Problem):
                logging.getLogger(__name__).error("A phone missed an update", exc_info=latest)
            self._changed()

    def _run(self, job: Callable[[UpdateCache], Result]) -> Result:
        if isinstance(latest := self._latest, Exception):
            raise Refused(409, "Your side cannot be shown. It may have been renamed: ask the referee.")
        with _ONE_AT_A_TIME:
            return job(latest)
