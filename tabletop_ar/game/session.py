"""Runs one game: rules on each action, records it, applies it and then tells the listeners."""

import contextlib
import json
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from tabletop_ar.game.actions.arguments import OutOfPlay
from tabletop_ar.game.actions.moves import take_fixes
from tabletop_ar.game.actions.ruling import (
    ActionRequest,
    RuledAction,
    actions_of,
    answer_from,
    dice_key,
    preview,
    read_request,
    rule_on,
)
from tabletop_ar.game.actions.set_up import set_up
from tabletop_ar.game.actions.undo import REDO, UNDO, take_back
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.answers import (
    ASK_THE_REFEREE,
    lines_told,
    player_answer,
    summary_of,
    tell_of_changed_maps,
    with_what_happened,
)
from tabletop_ar.game.knowledge.known import position_known_to
from tabletop_ar.game.knowledge.private_names import numbered_ids, true_ids
from tabletop_ar.game.knowledge.retelling import Redraft, let_sides_learn
from tabletop_ar.game.knowledge.spotting import keep_ambushes_unannounced
from tabletop_ar.game.record.actor import CAMERA, REFEREE, Actor
from tabletop_ar.game.record.entries import CAMERA_KINDS, Entry
from tabletop_ar.game.record.history import History
from tabletop_ar.game.record.recorder import Recorder, WriteFailed
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.position import Position
from tabletop_ar.problems import Problem
from tabletop_ar.rules.contract import Action
from tabletop_ar.rules.outcomes import EVERYONE, Outcome, refusal
from tabletop_ar.scenario.checks import check_scenario
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.lengths import LengthUnit

Listener = Callable[[Position, Entry], None]


class Session:
    """A game in play, and the only thing that changes it.

    Any thread may call it. Listeners are called on the caller's thread, after the entry is on the disk.
    """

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
        self._throws = Counter(dice_key(e.kind, e.details) for e in history.entries if e.rolls)

    @classmethod
    def start(
        cls,
        scenario: Scenario,
        folder: Path | None = None,
        seed: int | None = None,
        *,
        ambushes_wait: bool = False,
    ) -> Self:
        """A new game, recorded in `folder` if one is given.

        With `ambushes_wait`, hidden units that begin in the enemy's sight wait for the observation phase.
        """
        session = cls(History(), None)
        draft = session._draft()
        set_up(draft, scenario)
        draft.set(*sections.SEED, secrets.randbits(48) if seed is None else seed)
        draft.set(*sections.BUILDING, not scenario.units or None)
        if ambushes_wait:
            keep_ambushes_unannounced(draft)
        draft.say(f"{scenario.name} begins.", EVERYONE)
        session._commit(draft, "start")
        if folder:
            session.record_in(folder)
        return session

    @classmethod
    def resume(cls, path: Path) -> Self:
        """Go on with a recorded game."""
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
        """All of this game's actions."""
        return actions_of(self.position)

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """Call a listener after every entry. Returns the function that ends the subscription."""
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
        """Take an action. Dice beyond those given are rolled, or without `roll` raise `DiceWanted`.

        A player's action is first tried on what that side knows, and answered from there.
        """
        with self._lock:
            try:
                if actor.role == "player":
                    return self._act_for_player(name, arguments or {}, dice, roll, actor)
                request = read_request(self.position, name, arguments or {})
            except OutOfPlay as reason:
                return refusal(str(reason))
            if request.action in (UNDO, REDO):
                return self._take_back(request.action, record=True)
            ruled = rule_on(request, self._draft, dice, self._dice_seed(request) if roll else None)
            if ruled.outcome.accepted:
                self._commit_action(request, ruled, actor)
            return ruled.answer

    def preview(
        self, name: str, arguments: Mapping[str, object] | None = None, actor: Actor = REFEREE
    ) -> Outcome:
        """What an action would do, or its chance, as far as the actor knows. Nothing changes."""
        is_player, position = actor.role == "player", self.position
        known = position_known_to(position, actor.side) if is_player else position
        try:
            request = read_request(known, name, arguments or {})
        except OutOfPlay as reason:
            return refusal(str(reason))
        if request.action in (UNDO, REDO):
            with self._lock:
                return ASK_THE_REFEREE if is_player else self._take_back(request.action, record=False)
        outcome = preview(request, self._draft(known))
        if is_player and outcome.tells_range and not known.pre_measuring:
            return Outcome("The range is measured once the order is given.")
        return player_answer(outcome, known) if is_player else outcome

    def observe(self, fixes: Iterable[Fix]) -> None:
        """Take what the camera saw. After `WriteFailed` the fixes are kept, and the next call tries again."""
        with self._lock:
            self._unwritten |= {fix.piece: fix for fix in fixes}
            if self.position.is_over:
                return  # packing up is no part of the game; the fixes wait in case it goes on

            def drafted(position: Position, ids: Mapping[str, str]) -> Draft:
                draft, seen = self._draft(position), self._unwritten.values()
                take_fixes(
                    draft, (replace(fix, piece=ids[fix.piece]) if fix.piece in ids else fix for fix in seen)
                )
                return draft

            if (draft := drafted(self.position, {})).changes:
                self._commit(draft, "camera", drafted)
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
        """Store a photo of the table in the record's folder, with an entry for it."""
        with self._lock:
            if self._recorder:
                name = f"photos/turn-{self.position.turn:03d}-{self._next_number}.jpg"
                with self._writing():
                    name = self._recorder.store(name, jpeg)
                self.attach("photo", {"file": name, **(details or {})})

    def attach(self, kind: str, details: Mapping[str, Any]) -> None:
        """Record something that changes no position, such as a video's start or the lens in use."""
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

    def _draft(self, position: Position | None = None) -> Draft:
        return Draft(position or self.position, round(time.time(), 3), self.length_unit, self._next_number)

    def _dice_seed(self, request: ActionRequest, ids: Mapping[str, str] = {}) -> str:
        """`ids` gives the true id for any in the request that is a side's own for an enemy."""
        name, numbers = request.action.name, numbered_ids(self.position)
        # The faces must not depend on a private id, any more than anything else that the enemy sees.
        public = {**numbers, **{key: numbers.get(true, true) for key, true in ids.items()}}
        throws = self._throws[dice_key(name, request.details_with(ids))]
        return f"{self.position.get(*sections.SEED)} {dice_key(name, request.details_with(public))} {throws}"

    def _act_for_player(
        self, name: str, arguments: Mapping[str, object], dice: Sequence[int], roll: bool, actor: Actor
    ) -> Outcome:
        known = position_known_to(self.position, actor.side)
        request = read_request(known, name, arguments)
        if request.action in (UNDO, REDO):
            return ASK_THE_REFEREE
        if self.position.is_over and request.action.name != "note":
            return refusal("The game is over.")
        ids = true_ids(self.position, actor.side)
        seed = self._dice_seed(request, ids) if roll else None
        expected = rule_on(request, lambda: self._draft(known), dice, seed)
        answer = player_answer(expected.answer, known)
        if not answer.accepted:
            return answer
        # By id, so that a hidden unit of the same name makes no difference.
        request = read_request(self.position, name, request.details_with(ids))
        actual = rule_on(request, self._draft, dice, seed)
        if not actual.outcome.accepted:
            return ASK_THE_REFEREE
        self._commit_action(request, actual, actor)
        return with_what_happened(answer, expected.draft, actual.draft, actor.side)

    def _commit_action(self, request: ActionRequest, ruled: RuledAction, actor: Actor) -> None:
        name, details = request.action.name, request.details
        faces = [face for roll in ruled.rolls for face in roll.faces]

        def redraft(position: Position, ids: Mapping[str, str]) -> Draft:
            again = read_request(position, name, request.details_with(ids))
            return rule_on(again, lambda: self._draft(position), faces, "").draft

        self._commit(
            ruled.draft, name, redraft, by_referee=True, rolls=ruled.rolls, details=details, actor=actor
        )
        self._throws[request.dice_key] += bool(ruled.rolls)

    def _take_back(self, action: Action, record: bool) -> Outcome:
        draft = self._draft()
        if (entry := take_back(draft, self.history, action)) is None:
            return refusal(f"There is nothing to {action.name}.")
        if record:
            self._commit(draft, action.name, takes_back=entry.number)
        return answer_from(draft, Outcome())

    def _commit(self, draft: Draft, kind: str, redraft: Redraft | None = None, **more: Any) -> None:
        """Let the sides learn from a draft, then write it as an entry and make it the game."""
        if self._closed:
            raise Problem("This game has been closed. Resume it to go on.")
        let_sides_learn(draft, redraft)
        more.setdefault("actor", CAMERA if kind in CAMERA_KINDS else REFEREE)
        # The camera words every move that a side can see, and a hand over a tag is no news.
        if draft.changes and self.history.entries and more["actor"] != CAMERA:
            tell_of_changed_maps(draft)
        position, told, summary = draft.position, lines_told(draft), summary_of(draft)
        by_model = draft.lines if summary != draft.lines else ()
        entry = Entry(
            self._next_number,
            draft.time,
            position.turn,
            position.phase,
            kind,
            " ".join(summary),
            draft.changes,
            {side: line.text for side, line in told.items()},
            (*by_model, *map(str, draft.steps)),
            news=tuple(draft.news),
            lengths={side: line.lengths for side, line in told.items() if line.lengths} if told else None,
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
