"""Everything that wants the referee's attention, the most pressing first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from tabletop_ar.game.record.history import History
from tabletop_ar.game.views.view import View
from tabletop_ar.presenters.camera_status import CameraStatus
from tabletop_ar.rules.outcomes import Choice, Notice, Outcome
from tabletop_ar.rules.plurals import counted
from tabletop_ar.table.pieces import Piece
from tabletop_ar.vision.wording import first_few

Tone = Literal["danger", "warning", "good", "plain"]

# Choices that the window carries out itself. No action's name holds a space.
RECORD_ELSEWHERE = "record elsewhere"
CHOOSE_CAMERA = "choose camera"
DROP_CAMERA = "drop camera"
SET_UP_CAMERA = "set up camera"
FINISH_RESUMING = "finish resuming"
UNFREEZE = "unfreeze picture"
REPORT = "write report"
LOOK_BACK = "look back"
PLACE_BY_CLICK = "place by click"

_MOST_NAMES = 4


@dataclass(frozen=True)
class Alert:
    text: str
    tone: Tone = "plain"
    choices: tuple[Choice, ...] = ()
    unit: str | None = None
    dismissible: bool = False
    reasons: tuple[str, ...] = ()


def banner(view: View, snapshot: CameraStatus | None, failure: str, picture_frozen: bool) -> Alert | None:
    """The one thing that makes the table on the screen untrustworthy, if there is one."""
    if failure:
        return Alert(f"Not recording. {failure}", "danger", (Choice("Record elsewhere…", RECORD_ELSEWHERE),))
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
    pieces: list[Piece] = [*view.board.terrain, *view.board.units]
    return [piece for piece in pieces if piece.mount and piece.state in ("seen", "held")]


def all_back(view: View, snapshot: CameraStatus) -> bool:
    return snapshot.resuming and all(piece.id in snapshot.back_in_place for piece in to_put_back(view))


def alerts(view: View, snapshot: CameraStatus | None, damage: Sequence[str] = ()) -> list[Alert]:
    found = [Alert(line, "danger", dismissible=True) for line in damage]
    found += sorted(
        (_from_notice(view, notice) for notice in view.notices), key=lambda each: not each.choices
    )
    if snapshot:
        off_the_banner = snapshot.warnings[0 if snapshot.registration else 1 :]
        found += [Alert(warning, "warning", dismissible=True) for warning in off_the_banner]
    if snapshot is None or snapshot.registration:
        found += _absent(view, watched=snapshot is not None)
    return found


def about_the_demo(snapshot: CameraStatus | None, history: History) -> Alert:
    if snapshot and snapshot.health.condition == "ended":
        choices = (Choice("Battle report…", REPORT), Choice("Look back", LOOK_BACK))
        return Alert("That was three turns, and all of it was recorded.", "good", choices, dismissible=True)
    story = next((entry.text for entry in reversed(history.entries) if entry.kind == "note"), "")
    return Alert("A rendered game, tracked live. Click any unit.", dismissible=True, reasons=(story,))


def ruling(outcome: Outcome) -> Alert | None:
    """A throw of the dice stays up with its reasons. Anything else needs only a passing line."""
    rolled = outcome.success is not None or any(step.source == "roll" for step in outcome.steps)
    if not (outcome.accepted and rolled):
        return None
    reasons = tuple(line for line in map(str, outcome.steps) if line not in outcome.text)
    return Alert(outcome.text, "good" if outcome.success else "plain", dismissible=True, reasons=reasons)


def _from_notice(view: View, notice: Notice) -> Alert:
    choices, unit = notice.choices, view.board.by_id.get(notice.unit or "")
    if unit and unit.stale and any(choice.action == "casualty" for choice in choices):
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
