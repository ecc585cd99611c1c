"""The session as the host lends it to the cameras, with their changes put in its queue."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from tabletop_ar.game.session import Session
from tabletop_ar.game.state.position import Position
from tabletop_ar.live.host.change_queue import ChangeQueue
from tabletop_ar.rules.outcomes import Outcome
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.lengths import LengthUnit


class QueuedSession:
    """A `CameraSession` whose changes wait their turn in the host's queue, and return once recorded."""

    def __init__(self, session: Session, queue: ChangeQueue) -> None:
        self._session, self._queue = session, queue

    @property
    def position(self) -> Position:
        return self._session.position

    @property
    def length_unit(self) -> LengthUnit:
        return self._session.length_unit

    @property
    def failure(self) -> str:
        return self._session.failure

    @property
    def folder(self) -> Path | None:
        return self._session.folder

    def observe(self, fixes: Iterable[Fix]) -> None:
        self._queue.add(lambda: self._session.observe(fixes)).result()

    def attach(self, kind: str, details: Mapping[str, Any]) -> None:
        self._queue.add(lambda: self._session.attach(kind, details)).result()

    def add_photo(self, jpeg: bytes, details: Mapping[str, Any] | None = None) -> None:
        self._queue.add(lambda: self._session.add_photo(jpeg, details)).result()

    def act(self, name: str, arguments: Mapping[str, object] | None = None) -> Outcome:
        """For the demo, whose script plays the referee in step with the video."""
        return self._queue.add(lambda: self._session.act(name, arguments)).result()
