"""The banners and cards that ask for the referee's attention, the most pressing first."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from tabletop_ar.game.record.history import History
from tabletop_ar.game.views.view import View
from tabletop_ar.presenters.camera_status import CameraStatus
from tabletop_ar.rules.outcomes import Choice, Notice, Outcome
from tabletop_ar.rules.plurals import counted
from tabletop_ar.table.pieces import Piece, Unit
from tabletop_ar.vision.wording import first_few

Tone = Literal["danger", "warning", "good", "plain"]

# Choices that the window carries out itself. No action's name holds a space.
RECORD_ELSEWHERE = "record elsewhere"
RECORD_BESIDE = "record beside"
OPEN_COPY = "open copy"
ACCEPT_DAMAGE = "accept damage"
CHOOSE_CAMERA = "choose camera"
DROP_CAMERA = "drop camera"
SET_UP_CAMERA = "set up camera"
FINISH_RESUMING = "finish resuming"
UNFREEZE = "unfreeze picture"
REPORT = "write report"
LOOK_BACK = "look back"
PLACE_BY_CLICK = "place by click"

_MOST_NAMES = 4
_MOST_DAMAGE_LINES = 3


@dataclass(frozen=True)
class Alert:
    """A warning, a question or a ruling, with the buttons that answer it."""

    text: str
    tone: Tone = "plain"
    choices: tuple[Choice, ...] = ()
    unit: str | None = None
    dismissible: bool = False
    reasons: tuple[str, ...] = ()

    @property
    def asks_yes_or_no(self) -> bool:
        """Whether it is a question whose first choice means yes and second no."""
        answers = [choice.action for choice in self.choices if " " not in choice.action]
        # The key for no must not make a casualty of a unit that is merely somewhere else.
        return "?" in self.text and len(answers) == 2 and answers[1] != "casualty"

    @property
    def asks_for_verdict(self) -> bool:
        return self.asks_yes_or_no and self.choices[0].action == "overrule"


def not_recording(failure: str, conflict: bool) -> Alert | None:
    """The banner for a record that cannot be written, or in a `conflict` was changed by something else."""
    choices = (Choice("Record elsewhere…", RECORD_ELSEWHERE),)
    if conflict:
        text = "Not recording: something else has changed this game's record."
        return Alert(
            text, "danger", (Choice("Go on with this game", RECORD_BESIDE), *choices), reasons=(failure,)
        )
    return Alert(f"Not recording. {failure}", "danger", choices) if failure else None


def damaged_record(history: History) -> Alert | None:
    """The banner for a record that opened with something missing, or has a fuller copy beside it."""
    if not history.damage:
        return None
    choices = [Choice("Open the other copy", OPEN_COPY, {"path": str(copy)}) for copy in history.copies[-1:]]
    lines = [line.replace(f"{history.folder}{os.sep}", "") for line in history.damage]
    if (more := len(lines) - _MOST_DAMAGE_LINES) > 0:
        lines[_MOST_DAMAGE_LINES - 1 : -1] = [f"… and {more} more."]
    choices.append(Choice("Play on with this", ACCEPT_DAMAGE))
    return Alert("Check this game's record before you play.", "danger", tuple(choices), reasons=tuple(lines))


def camera_banner(view: View, snapshot: CameraStatus | None, picture_frozen: bool) -> Alert | None:
    """The banner for the one thing that makes the table on the screen untrustworthy, if there is one."""
    set_up = Choice("Set-up assistant…", SET_UP_CAMERA)
    if snapshot is None:
        if view.board.units or view.board.terrain or view.casualties:
            return None
        return Alert("Start with the camera, or build on the map without one.", "plain", (set_up,))
    if snapshot.health.failing:
        kept = " The game is kept, with every piece where it was last seen." * bool(snapshot.health.size)
        choices = (Choice("Choose camera…", CHOOSE_CAMERA), Choice("Play without", DROP_CAMERA))
        return Alert(snapshot.health.text + kept, "danger", choices)
    if snapshot.frozen:
        text = "The camera or the table has moved, so positions are frozen. Uncover the anchors."
        return Alert(text, "danger", (set_up,))
    if snapshot.registration is None and snapshot.warnings:
        return Alert(snapshot.warnings[0], "warning", (set_up,))
    if picture_frozen:
        text = "The picture and the units are frozen for you to look at. Recording goes on."
        return Alert(text, "warning", (Choice("Go live", UNFREEZE),))
    if snapshot.resuming:
        wanted = to_put_back(view)
        left = [piece for piece in wanted if piece.id not in snapshot.back_in_place]
        text = f"Put each piece on its outline: {len(wanted) - len(left)} of {len(wanted)} are back."
        text += f" Still to come: {_named(left)}." if left else ""
        return Alert(text, "good", (Choice("Play on", FINISH_RESUMING),))
    return None


def to_put_back(view: View) -> list[Piece]:
    """The pieces that the camera follows, which must be put back on their outlines when a game is resumed."""
    pieces: list[Piece] = [*view.board.terrain, *filter(view.board.on_table, view.board.units)]
    return [piece for piece in pieces if piece.state in ("seen", "held")]


def all_back(view: View, snapshot: CameraStatus) -> bool:
    """Whether a game is being resumed and every piece is back on its outline."""
    return snapshot.resuming and all(piece.id in snapshot.back_in_place for piece in to_put_back(view))


def alerts(view: View, snapshot: CameraStatus | None) -> list[Alert]:
    """The cards beside the table: questions first, then warnings."""
    likely = likely_places(view, snapshot)
    found = [_is_it_there(unit) for unit in likely]
    asked = {unit.id for unit in likely if unit.stale}
    found += [
        _from_notice(view, each)
        for each in view.notices
        if not (each.unit in asked and _offers_casualty(each))
    ]
    found.sort(key=lambda each: (not each.asks_for_verdict, not each.choices))
    if snapshot:
        off_the_banner = snapshot.warnings[0 if snapshot.registration else 1 :]
        found += [Alert(warning, "warning", dismissible=True) for warning in off_the_banner]
    if snapshot is None or snapshot.registration:
        found += _absent(view, watched=snapshot is not None)
    return found


def likely_places(view: View, snapshot: CameraStatus | None) -> list[Unit]:
    """The units that the camera is not sure of, each moved to where it probably stands."""
    guesses = snapshot.likely if snapshot and not snapshot.resuming else ()
    pairs = ((view.board.by_id.get(guess.piece), guess.pose) for guess in guesses)
    return [replace(unit, pose=pose) for unit, pose in pairs if unit and unit.state in ("held", "missing")]


def ruling(outcome: Outcome, by_rules: bool = False) -> Alert | None:
    """The card that keeps a ruling on show with its reasons, or None if a passing line is enough.

    A throw of the dice gets one. So does an action of the rule system that has reasons, since its form
    shows them and a quicker route must not leave out a warning.
    """
    rolled = outcome.success is not None or any(step.source == "roll" for step in outcome.steps)
    reasons = tuple(line for line in map(str, outcome.steps) if line not in outcome.text)
    if not ((outcome.accepted and rolled) or (by_rules and reasons)):
        return None
    tone: Tone = "warning" if not outcome.accepted else "good" if outcome.success else "plain"
    return Alert(outcome.summary or outcome.text, tone, dismissible=True, reasons=reasons)


def _is_it_there(unit: Unit) -> Alert:
    """The question about a unit, which is given at its likely place."""
    assert unit.pose
    about = {"unit": unit.id}
    there = about | {"to": f"{unit.pose.x:.2f}in,{unit.pose.y:.2f}in", "heading": f"{unit.pose.heading:.0f}"}
    choices = (
        Choice("Yes", "move", there),
        Choice("Elsewhere…", PLACE_BY_CLICK, about),
        Choice("Casualty", "casualty", about),
    )
    text = f"The camera is not sure of {unit.name}. Is it at the orange outline?"
    return Alert(text, "warning", choices, unit.id, dismissible=True)


def _offers_casualty(notice: Notice) -> bool:
    return any(choice.action == "casualty" for choice in notice.choices)


def _from_notice(view: View, notice: Notice) -> Alert:
    choices, unit = notice.choices, view.board.by_id.get(notice.unit or "")
    if unit and unit.stale and _offers_casualty(notice):
        choices += (Choice("Place it…", PLACE_BY_CLICK, {"unit": unit.id}),)
    tone: Tone = "warning" if notice.warning else "good" if choices else "plain"
    return Alert(notice.text, tone, choices, notice.unit)


def _absent(view: View, watched: bool) -> Iterator[Alert]:
    behind_blinds = {key for unit in view.board.units for key in unit.holds}
    pieces: list[Piece] = [*view.board.units, *view.board.terrain]
    if absent := [piece for piece in pieces if piece.pose is None and piece.id not in behind_blinds]:
        choices = [Choice(f"Place {absent[0].name}…", PLACE_BY_CLICK, {"unit": absent[0].id})]
        if not watched and any(piece.mount for piece in absent):
            choices.insert(0, Choice("Choose camera…", CHOOSE_CAMERA))
        text = f"{counted(len(absent), 'piece')} not on the table yet: {_named(absent)}."
        yield Alert(text, "plain", tuple(choices), dismissible=True)


def _named(pieces: Sequence[Piece]) -> str:
    return first_few([piece.name for piece in pieces], _MOST_NAMES)
