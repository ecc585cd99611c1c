"""The one writer of a game: it rules on a command, records it, applies it and then publishes."""

import contextlib
import json
import random
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from tabletop_ar.game import knowledge
from tabletop_ar.game.actions.arguments import OutOfPlay, read_arguments, written
from tabletop_ar.game.actions.moves import take_fixes
from tabletop_ar.game.actions.referee import HANDLERS
from tabletop_ar.game.actions.set_up import set_up
from tabletop_ar.game.actions.undo import REDO, UNDO, take_back
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.record.actor import CAMERA, REFEREE, Actor
from tabletop_ar.game.record.entries import CAMERA_KINDS, Entry
from tabletop_ar.game.record.history import History
from tabletop_ar.game.record.recorder import Recorder, WriteFailed
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.views.side_knowledge import board_known_to
from tabletop_ar.problems import Problem, suggestion
from tabletop_ar.rules.contract import Action, Arguments
from tabletop_ar.rules.dice import Dice, DiceWanted
from tabletop_ar.rules.fields import plain_word
from tabletop_ar.rules.outcomes import EVERYONE, Outcome, Step, refusal
from tabletop_ar.scenario.checks import check_scenario
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.lengths import LengthUnit

Listener = Callable[[Position, Entry], None]

# Once spotted, a unit stays so for the turn: these must not take that away in the observation phase.
_LOSE_NO_SIGHT = ("camera", "move", "note", "roll", "casualty", "undo", "redo", "next-phase", "overrule")


class Session:
    """Any thread may call it. Listeners are called on the caller's thread, after the entry is on the disk."""

    def __init__(self, history: History, recorder: Recorder | None) -> None:
        self.history = history
        self.position = history.last if history.entries else Position({})
        self.length_unit: LengthUnit = "in"
        """For the lines that are written from now on."""
        self.failure = ""
        """Why the latest entry could not be written, until one can."""
        self._recorder = recorder
        self._closed = False
        self._lock = threading.RLock()
        self._listeners: list[Listener] = []
        self._unwritten: dict[str, Fix] = {}
        self._throws = Counter(_throw_key(e.kind, e.details) for e in history.entries if e.rolls)

    @classmethod
    def start(cls, scenario: Scenario, folder: Path | None = None, seed: int | None = None) -> Self:
        """A new game, recorded in `folder` if one is given."""
        session = cls(History(), None)
        draft = session._draft()
        set_up(draft, scenario)
        draft.set("game", "seed", secrets.randbits(48) if seed is None else seed)
        draft.set("game", "building", not scenario.units or None)
        draft.say(f"{scenario.name} begins.", EVERYONE)
        session._commit(draft, "start")
        if folder:
            session.record_in(folder)
        return session

    @classmethod
    def resume(cls, path: Path) -> Self:
        recorder, log = Recorder.reopen(path)
        try:
            return cls(History(recorder.folder, log), recorder)
        except BaseException:
            recorder.close()
            raise

    @property
    def folder(self) -> Path | None:
        return self.history.folder

    @property
    def actions(self) -> tuple[Action, ...]:
        """The referee's own, then the rules'."""
        own = (action for action, _ in HANDLERS.values())
        return (UNDO, REDO, *own, *self.position.rules.actions)

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Gives the function that ends the subscription."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def act(
        self,
        name: str,
        arguments: Mapping[str, object] | None = None,
        dice: Sequence[int] = (),
        roll: bool = True,
        actor: Actor = REFEREE,
    ) -> Outcome:
        """Take an action. Dice beyond those given are rolled, or without `roll` raise `DiceWanted`."""
        with self._lock:
            try:
                action, values = self._read(name, arguments or {})
            except OutOfPlay as reason:
                return refusal(str(reason))
            if action in (UNDO, REDO):
                return self._take_back(action, record=True)
            details = {key: written(value) for key, value in values.items() if value is not None}
            throw = _throw_key(action.name, details)
            # Seeded by the action itself, so that one side's dice say nothing of the other's doings.
            cup = random.Random(f"{self.position.section('game').get('seed')} {throw} {self._throws[throw]}")
            faces = list(dice)
            while True:
                draft, hand = self._draft(), Dice(faces)
                try:
                    outcome = self._rule(draft, action, values, hand)
                    break
                except DiceWanted as wanted:
                    if not roll:
                        raise
                    faces += [cup.randint(1, wanted.sides) for _ in range(wanted.count)]
            if not outcome.accepted:
                return outcome
            if hand.unused:
                draft.steps.append(Step("roll", f"Dice not needed: {', '.join(map(str, hand.unused))}."))
            self._commit(
                draft, action.name, by_referee=True, rolls=tuple(hand.rolls), details=details, actor=actor
            )
            self._throws[throw] += bool(hand.rolls)
            return _answer(draft, outcome)

    def preview(self, name: str, arguments: Mapping[str, object] | None = None) -> Outcome:
        """What an action would do, or its chance. Nothing changes."""
        draft = self._draft()
        try:
            action, values = self._read(name, arguments or {})
            if action in (UNDO, REDO):
                with self._lock:
                    return self._take_back(action, record=False)
            for rules in draft.position.rules.systems:
                if action in rules.actions:
                    return rules.preview(draft.situation, action.name, values)
            outcome = self._rule(draft, action, values, Dice())
        except OutOfPlay as reason:
            return refusal(str(reason))
        except DiceWanted as wanted:
            return Outcome(f"Needs {wanted}.")
        return _answer(draft, outcome) if outcome.accepted else outcome

    def observe(self, fixes: Iterable[Fix]) -> None:
        """Take what the camera saw. After `WriteFailed` the fixes are kept, and the next call tries again."""
        with self._lock:
            self._unwritten |= {fix.piece: fix for fix in fixes}
            draft = self._draft()
            take_fixes(draft, self._unwritten.values())
            if draft.changes:
                self._commit(draft, "camera")
            self._unwritten = {}

    def edit(self, scenario: Scenario | Callable[[Scenario], Scenario], text: str) -> None:
        """Change the set-up. A function is given the very latest scenario, so it cannot undo a move."""
        with self._lock:
            edited = scenario(self.position.scenario) if callable(scenario) else scenario
            check_scenario(edited)
            draft = self._draft()
            set_up(draft, edited)
            if draft.changes:
                draft.say(text)
                self._commit(draft, "edit", by_referee=True)

    def add_photo(self, jpeg: bytes, details: Mapping[str, Any] | None = None) -> None:
        with self._lock:
            if self._recorder:
                name = f"photos/turn-{self.position.turn:03d}-{self._next_number}.jpg"
                with self._writing():
                    name = self._recorder.store(name, jpeg)
                self.attach("photo", {"file": name, **(details or {})})

    def attach(self, kind: str, details: Mapping[str, Any]) -> None:
        """Record what is no part of the position, such as a video's start or the lens in use."""
        with self._lock:
            self._commit(self._draft(), kind, details=json.loads(json.dumps(details)))

    def record_in(self, folder: Path) -> None:
        """Copy the whole record to a new folder, and go on there."""
        with self._lock:
            recorder, former = Recorder.create(folder, self.history.entries, self.folder), self._recorder
            self._recorder, self.history.folder, self.failure = recorder, folder, ""
            if former:
                former.close()

    @property
    def in_conflict(self) -> bool:
        """Whether `failure` is that something else has changed the log."""
        return bool(self._recorder and self._recorder.conflict)

    def check_record(self) -> None:
        """Look whether something else has changed the log, and set or clear `failure` accordingly."""
        with self._lock:
            if self._recorder and not self._closed and (self.in_conflict or not self.failure):
                with contextlib.suppress(OSError, WriteFailed), self._writing():
                    self._recorder.check()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            if self._recorder:
                self._recorder.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _next_number(self) -> int:
        return self.history.entries[-1].number + 1 if self.history.entries else 1

    def _draft(self) -> Draft:
        return Draft(self.position, round(time.time(), 3), self.length_unit)

    def _read(self, name: str, arguments: Mapping[str, object]) -> tuple[Action, Arguments]:
        actions = {action.name: action for action in self.actions}
        if (action := actions.get(plain_word(name))) is None:
            raise Problem(f'This game has no action "{name}". {suggestion(name, actions)}')
        return action, read_arguments(self.position, action, arguments)

    def _rule(self, draft: Draft, action: Action, values: Arguments, dice: Dice) -> Outcome:
        for rules in draft.position.rules.systems:
            if action in rules.actions:
                outcome = rules.act(draft.situation, action.name, values, dice)
                if outcome.accepted:
                    draft.apply(outcome)
                return outcome
        reason = HANDLERS[action.name][1](draft, values, dice)
        return refusal(reason) if reason else Outcome()

    def _take_back(self, action: Action, record: bool) -> Outcome:
        draft = self._draft()
        if (entry := take_back(draft, self.history, action)) is None:
            return refusal(f"There is nothing to {action.name}.")
        if record:
            self._commit(draft, action.name, takes_back=entry.number)
        return _answer(draft, Outcome())

    def _commit(self, draft: Draft, kind: str, **more: Any) -> None:
        if self._closed:
            raise Problem("This game has been closed. Resume it to go on.")
        if draft.changes and knowledge.follows_verdicts(draft.position):
            fixed = draft.position.keeping_turns and draft.position.rules.base.observation_phase is not None
            knowledge.learn(draft, keep=fixed and kind in _LOSE_NO_SIGHT)
        more.setdefault("actor", CAMERA if kind in CAMERA_KINDS else REFEREE)
        position = draft.position
        if draft.changes and kind not in ("camera", "start"):
            _tell_of_what_shows(draft)
        entry = Entry(
            self._next_number,
            draft.time,
            position.turn,
            position.phase,
            kind,
            " ".join(draft.lines),
            draft.changes,
            {side: " ".join(dict.fromkeys(lines)) for side, lines in draft.told.items()},
            tuple(map(str, draft.steps)),
            news=tuple(draft.news),
            **more,
        )
        if self._recorder:
            with self._writing():
                self._recorder.append(entry)
        self.history.append(entry)
        self.position = position
        for listener in tuple(self._listeners):
            listener(position, entry)

    @contextlib.contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except WriteFailed as failure:
            self.failure = str(failure)
            raise
        self.failure = ""


def _throw_key(action: str, details: Mapping[str, Any]) -> str:
    return json.dumps([action, details], sort_keys=True)


def _answer(draft: Draft, outcome: Outcome) -> Outcome:
    news = tuple(Step("rule", f"{item.text}.") for item in draft.news)
    return replace(outcome, text=" ".join(draft.lines), steps=(*draft.steps, *news))


def _tell_of_what_shows(draft: Draft) -> None:
    """A side's timeline needs a line wherever its map changes, and must have none where it does not."""
    informed = draft.told.keys() | {item.side for item in draft.news}
    for side in (side.name for side in draft.position.board.sides if side.name not in informed):
        if board_known_to(draft.before, side) != board_known_to(draft.position, side):
            draft.told[side] = ["The table has changed."]
