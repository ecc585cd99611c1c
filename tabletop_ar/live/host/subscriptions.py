"""Keeping each subscriber up to date with its own view of the game, without ever waiting for it."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace

from tabletop_ar.game.actions.turns import sides_ready
from tabletop_ar.game.knowledge.private_names import named_for
from tabletop_ar.game.record.history import History
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.viewer import Viewer
from tabletop_ar.game.views.notices import awaiting_models
from tabletop_ar.game.views.view import View
from tabletop_ar.live.host.requests import WaitingOrder
from tabletop_ar.problems import Problem
from tabletop_ar.table.lengths import LengthUnit


@dataclass(frozen=True)
class HostState:
    """All that subscribers' updates are made from. The host replaces it after each change."""

    position: Position
    entries: int
    length_unit: LengthUnit
    waiting: tuple[WaitingOrder, ...] = ()
    decided: tuple[WaitingOrder, ...] = ()


@dataclass(frozen=True, eq=False)
class Update:
    """The game as one viewer knows it. A side's holds nothing else."""

    view: View
    log: tuple[str, ...] = ()
    """For a side or the public, each line that it has heard. The referee reads the host's history."""
    waiting: tuple[WaitingOrder, ...] = ()
    """The orders that wait for approval: all of them for the referee, and its own for a side."""
    position: Position | None = None
    """For the referee alone."""
    decided: tuple[WaitingOrder, ...] = ()
    """A side's latest orders that the referee has approved or declined."""
    ready: bool = False
    """Whether a side has said that it has finished this phase."""
    spotted_ambushes: tuple[str, ...] = ()
    """The ids of a side's own hidden units whose models should now go on the table."""


def ready_view(position: Position, length_unit: LengthUnit, viewer: Viewer | None = None) -> View:
    """A view with its slow parts worked out already, so that a window's thread can read it at once."""
    view = View(position, viewer, length_unit)
    view.sightings, view.spotted, view.notices, view.read_aloud, view.shots  # noqa: B018 - each is cached
    return view


class ViewerUpdates:
    """Works out one viewer's updates, once for all of that viewer's subscribers."""

    def __init__(self, viewer: Viewer, history: History, state: Callable[[], HostState]) -> None:
        self._viewer, self._history, self._state = viewer, history, state
        self._lock = threading.Lock()
        self._made_from: HostState | None = None
        self._update: Update | None = None
        self._contents: object = None
        self._log: tuple[str, ...] = ()
        self._log_key: object = None
        self._entries_read = 0

    def latest(self) -> Update:
        """The newest update: the very same object for as long as nothing in it has changed."""
        with self._lock:
            state = self._state()
            if self._update is None or state is not self._made_from:
                self._update, self._made_from = self._make(state), state
            return self._update

    def _make(self, state: HostState) -> Update:
        former = self._update
        if self._viewer.is_referee:
            if former and (former.position, former.view.length_unit) == (state.position, state.length_unit):
                return former if former.waiting == state.waiting else replace(former, waiting=state.waiting)
            return Update(ready_view(state.position, state.length_unit), (), state.waiting, state.position)
        view = ready_view(state.position, state.length_unit, self._viewer)
        update = Update(
            view,
            self._read_log(view.viewer, state),
            tuple(order for order in state.waiting if order.actor.side == view.side),
            decided=tuple(order for order in state.decided if order.actor.side == view.side),
            ready=view.side in sides_ready(state.position),
            spotted_ambushes=tuple(u.id for u in awaiting_models(state.position) if u.side == view.side),
        )
        before, self._contents = self._contents, _contents(update, state.position)
        return former if former and before == self._contents else update

    def _read_log(self, viewer: Viewer, state: HostState) -> tuple[str, ...]:
        """Only new entries are read, unless the old ones would read differently."""
        if state.position.being_built:
            return ()
        key = (viewer, self._history.story_start(viewer.side), state.position.section(sections.WITHDRAWN))
        if key != self._log_key:
            self._log_key, self._log, self._entries_read = key, (), 0
        moments = self._history.timeline(viewer, self._entries_read)
        self._log += tuple(moment.text for moment in moments if moment.index < state.entries)
        self._entries_read = state.entries
        return self._log


def _contents(update: Update, position: Position) -> tuple[object, ...]:
    """All that a side can read in an update, as values that can be compared."""
    view = update.view
    # Verdicts follow from the situation, but for the referee's calls.
    called = (view.sightings.get(*pair) for pair in named_for(position, view.side or "").calls)
    return (
        (update.log, update.waiting, view.viewer, view.name, view.keeping_turns),
        (update.decided, update.ready, update.spotted_ambushes, view.movements),
        (view.score, view.shots, view.fallen, view.reserves, view.briefing, view.rules.own_statuses),
        [(rules.name, rules.options) for rules in view.rules.systems],
        replace(view.situation, luck=_no_luck),
        (view.last_seen, view.casualties, view.held_since, view.read_aloud, view.notices),
        {(each.observer.id, each.target.id, each.spotted) for each in called if each and each.overruled},
    )


def _no_luck(_key: str, _sides: int) -> int:
    return 1


class Subscription:
    """Delivers a viewer's updates on a thread of its own.

    The first is delivered at once, and a later one only if it differs. A slow subscriber delays nobody
    else: it misses the updates in between, and gets the newest when it is ready.
    """

    def __init__(
        self,
        updates: ViewerUpdates,
        deliver: Callable[[Update], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        self._updates, self._deliver, self._failed = updates, deliver, failed or _log_failure
        self._changed = threading.Condition()
        self._stale, self._working, self.closed = True, False, False
        self._afterwards: list[Callable[[], object]] = []
        threading.Thread(target=self._run, name="subscriber", daemon=True).start()

    @property
    def busy(self) -> bool:
        """Whether an update may be on its way."""
        with self._changed:
            return not self.closed and (self._stale or self._working)

    def wake(self) -> None:
        """Look for a new update. It returns at once."""
        with self._changed:
            self._stale = True
            self._changed.notify()

    def when_current(self, call: Callable[[], object]) -> None:
        """Make a call on the subscription's thread, once every change made so far has been delivered."""
        with self._changed:
            self._afterwards.append(call)
            self.wake()

    def close(self) -> None:
        """End the subscription. It does not wait for a delivery that is under way."""
        with self._changed:
            self.closed = True
            self._changed.notify()

    def _run(self) -> None:
        delivered: Update | None = None
        while True:
            with self._changed:
                self._working = False
                self._changed.wait_for(lambda: self._stale or self.closed)
                if self.closed:
                    return
                self._stale, self._working = False, True
                calls, self._afterwards = self._afterwards, []
            try:
                if (update := self._updates.latest()) is not delivered and not self.closed:
                    delivered = update
                    self._deliver(update)
            except Exception as error:
                delivered = None  # the view may come back as it was, as after an undo
                self._failed(error)
            for call in calls:
                call()


def _log_failure(error: Exception) -> None:
    cause = None if isinstance(error, Problem) else error
    logging.getLogger(__name__).error("A subscriber missed an update: %s", error, exc_info=cause)
