"""The host: the one door to a game in play, for the window, the command line, the API and the phones."""

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar

from tabletop_ar.game.actions.what_if import supposed_by
from tabletop_ar.game.record.actor import Actor
from tabletop_ar.game.record.history import History
from tabletop_ar.game.session import Session
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.viewer import Viewer
from tabletop_ar.game.views.view import View
from tabletop_ar.live.host.change_queue import ChangeQueue, fulfil
from tabletop_ar.live.host.permissions import NotPermitted, as_order, player_actions
from tabletop_ar.live.host.queued_session import QueuedSession
from tabletop_ar.live.host.requests import Command, Edit, WaitingOrder
from tabletop_ar.live.host.subscriptions import HostState, Subscription, Update, ViewerUpdates
from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.outcomes import Outcome, refusal
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.lengths import LengthUnit
from tabletop_ar.table.pose import Pose

if TYPE_CHECKING:
    from tabletop_ar.live.host.hosted_cameras import HostedCameras

Result = TypeVar("Result")

MOST_WAITING = 50
"""Orders of one side that may wait for approval at once."""
_MOST_DECIDED = 10
# They are addressed to the referee anyway.
_NEVER_HELD = ("note", "ready")
WAITING = Outcome("Sent to the referee for approval.", details={"waiting": True})
DECLINED = refusal("The referee did not allow that.", "referee")
_UNDECIDED = refusal("The game was closed before the referee decided.", "referee")


class Host:
    """Takes changes from any thread into one queue, and tells each subscriber what its viewer may know.

    A method that returns a future returns at once; a `Problem` is the future's exception. `position`,
    `history` and `failure` are the referee's knowledge: what goes to a player must come from `subscribe`
    or `what_if`, or from `submit` and `preview` with that player as the actor.
    """

    def __init__(self, session: Session) -> None:
        """Take a session over. The host closes it, and never hands it out."""
        self.needs_approval = False
        """Whether players' orders wait for the referee."""
        self._session = session
        self._waiting: tuple[WaitingOrder, ...] = ()
        self._decided: dict[str, tuple[WaitingOrder, ...]] = {}
        self._state = self._current_state()
        self._lock = threading.Lock()
        self._updates: dict[Viewer, ViewerUpdates] = {}
        self._subscriptions: list[Subscription] = []
        self._cameras: HostedCameras | None = None
        self._queue = ChangeQueue(when_idle=session.check_record)
        session.subscribe(lambda _position, _entry: self._publish())

    @classmethod
    def start(
        cls,
        scenario: Scenario,
        folder: Path | None = None,
        seed: int | None = None,
        *,
        ambushes_wait: bool = False,
    ) -> Self:
        """Host a new game, recorded in `folder` if one is given. See `Session.start`."""
        return cls(Session.start(scenario, folder, seed, ambushes_wait=ambushes_wait))

    @classmethod
    def resume(cls, path: Path) -> Self:
        """Go on with a recorded game."""
        return cls(Session.resume(path))

    @classmethod
    def unrecorded(cls, path: Path) -> Self:
        """Host a recorded game without locking or writing to its record, as for a preview."""
        return cls(Session(History.open(path), None))

    @property
    def position(self) -> Position:
        return self._session.position

    @property
    def history(self) -> History:
        """For reading only."""
        return self._session.history

    @property
    def folder(self) -> Path | None:
        return self._session.folder

    @property
    def failure(self) -> str:
        """Why the game is not being recorded; empty while it is."""
        return self._session.failure

    @property
    def in_conflict(self) -> bool:
        """Whether `failure` is that something else has changed the record."""
        return self._session.in_conflict

    @property
    def cameras(self) -> "HostedCameras":
        """The game's running cameras. The vision libraries are loaded only when this is first read."""
        from tabletop_ar.live.host.hosted_cameras import HostedCameras

        with self._lock:
            if self._cameras is None:
                queued = QueuedSession(self._session, self._queue)
                self._cameras = HostedCameras(queued, self._queue, self.history)
            return self._cameras

    def actions(self, actor: Actor) -> tuple[Action, ...]:
        """The actions that this actor may submit."""
        actions = self._session.actions
        return player_actions(self.position, actions) if actor.role == "player" else actions

    def submit(self, actor: Actor, action: Command | Edit) -> Future[Outcome]:
        """Rule on an action and record it with its actor. The future is done once it is on the disk.

        A player's order that needs approval is answered with `WAITING`.
        """
        return self._queue.add(lambda: self._take(actor, action))

    def preview(self, actor: Actor, command: Command) -> Future[Outcome]:
        """What a command would do, or its chance, as far as its actor may know. Nothing changes."""
        return self._queue.add(lambda: self._preview(actor, self._permitted(actor, command)))

    def what_if(self, viewer: Viewer, poses: Mapping[str, Pose]) -> View:
        """A side's view with its own units at these poses. It is worked out on the caller's thread."""
        state = self._state
        return View(supposed_by(state.position, viewer.side or "", poses), viewer, state.length_unit)

    def decide(self, order: WaitingOrder, approve: bool) -> Future[Outcome]:
        """Approve or decline a waiting order. It is ruled on as the game stands by then."""

        def decide() -> Outcome:
            if order not in self._waiting:
                raise Problem("That order has been dealt with already.")
            self._waiting = tuple(other for other in self._waiting if other is not order)
            fulfil(order.answer, carry_out if approve else lambda: DECLINED)
            side = order.actor.side
            self._decided[side] = (*self._decided.get(side, ()), order)[-_MOST_DECIDED:]
            self._publish()
            return order.answer.result()

        def carry_out() -> Outcome:
            return self._act(order.actor, self._permitted(order.actor, order.command))

        return self._queue.add(decide)

    def subscribe(
        self,
        viewer: Viewer,
        deliver: Callable[[Update], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> Subscription:
        """Call `deliver` with this viewer's view, now and whenever it changes, on a thread of its own.

        `failed` is given the `Problem` if there is no such view, as when the side has been renamed.
        """
        with self._lock:
            if viewer not in self._updates:
                self._updates[viewer] = ViewerUpdates(viewer, self.history, lambda: self._state)
            subscription = Subscription(self._updates[viewer], deliver, failed)
            self._subscriptions = [*(each for each in self._subscriptions if not each.closed), subscription]
        return subscription

    def in_turn(self, job: Callable[[], Result]) -> Future[Result]:
        """Run a job after the changes submitted so far. The game stands still while it runs."""
        return self._queue.add(job)

    def set_length_unit(self, unit: LengthUnit) -> Future[None]:
        """Choose the unit for views, and for the log's lines from here on."""

        def switch() -> None:
            self._session.length_unit = unit
            self._publish()

        return self._queue.add(switch)

    def record_in(self, folder: Path) -> Future[None]:
        """Copy the whole record to a new folder, and go on there."""
        return self._queue.add(lambda: self._session.record_in(folder))

    def close(self) -> None:
        """Stop the cameras, finish the changes already submitted, and release the record."""
        if self._cameras:
            self._cameras.close()
        self._queue.close()
        for subscription in self._subscriptions:
            subscription.close()
        waiting, self._waiting = self._waiting, ()
        for order in waiting:
            fulfil(order.answer, lambda: _UNDECIDED)
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _take(self, actor: Actor, action: Command | Edit) -> Outcome:
        if isinstance(action, Edit):
            if actor.role != "referee":
                raise NotPermitted("Only the referee can change the game's set-up.")
            self._session.edit(action.change, action.text)
            return Outcome(action.text)
        command = self._permitted(actor, action)
        if actor.role == "player" and self.needs_approval and command.name not in _NEVER_HELD:
            return self._hold(actor, command)
        return self._act(actor, command)

    def _hold(self, actor: Actor, command: Command) -> Outcome:
        """Keep an order for the referee, unless the player's own knowledge shows that it cannot be done."""
        if not (expected := self._preview(actor, command)).accepted:
            return expected
        if sum(order.actor.side == actor.side for order in self._waiting) >= MOST_WAITING:
            raise NotPermitted("Too many of your orders are waiting. Let the referee catch up first.")
        self._waiting += (WaitingOrder(actor, command),)
        self._publish()
        return WAITING

    def _permitted(self, actor: Actor, command: Command) -> Command:
        if actor.role == "player":
            return as_order(self.position, self._session.actions, actor.side, command)
        return command

    def _act(self, actor: Actor, command: Command) -> Outcome:
        return self._session.act(command.name, command.arguments, command.dice, command.roll, actor=actor)

    def _preview(self, actor: Actor, command: Command) -> Outcome:
        return self._session.preview(command.name, command.arguments, actor=actor)

    def _current_state(self) -> HostState:
        session, entries = self._session, len(self.history.entries)
        decided = tuple(order for orders in self._decided.values() for order in orders)
        return HostState(session.position, entries, session.length_unit, self._waiting, decided)

    def _publish(self) -> None:
        self._state = self._current_state()
        if self._cameras:
            self._cameras.follow_scenario()
        with self._lock:
            for subscription in self._subscriptions:
                subscription.wake()
