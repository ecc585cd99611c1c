"""A piece arrives somewhere, whether the camera saw it or the referee put it there."""

import math
from collections.abc import Iterable
from dataclasses import replace

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge import bring_into_the_open, was_ever_spotted
from tabletop_ar.game.position import Position
from tabletop_ar.game.stored import placed_by_hand
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pieces import Piece, Unit
from tabletop_ar.table.pose import Pose, turn_between

# Under the smallest nudge that the tracker reports (0.15 in), and over what measuring a piece again gives.
_SAME_PLACE = 0.1
_SAME_HEADING = 4.0


def take_fixes(draft: Draft, fixes: Iterable[Fix]) -> None:
    for fix in fixes:
        piece = draft.position.pieces.get(fix.piece)
        if piece is None or (fix.state == "held" and piece.state not in ("seen", "held")):
            continue  # the camera's last sight of a piece is older than the referee's word
        pose = Pose(round(fix.pose.x, 4), round(fix.pose.y, 4), round(fix.pose.heading % 360, 2))
        arrive(draft, replace(piece, pose=pose, state=fix.state, error=round(fix.error, 4), stale=fix.stale))
        unit = draft.position.board.by_id.get(piece.id)
        if unit and unit.hidden and piece.state == "placed" and was_ever_spotted(draft.position, unit):
            bring_into_the_open(draft, unit)


def arrive(draft: Draft, piece: Piece) -> None:
    old = draft.position.pieces[piece.id]
    watching = draft.sides_watching(old) if isinstance(old, Unit) else []
    draft.place(piece)
    if piece.pose is None or _same(old.pose, piece.pose) or draft.get("casualty", piece.id):
        return
    if not isinstance(piece, Unit):
        if old.pose:
            draft.say(f"{piece.name} is moved.", "*")
        return
    draft.lift_calls(piece.id)
    # A model set down where its marker stood has not moved, however roughly it was put there.
    set_down = (old.state, piece.state) == ("placed", "seen")
    if (
        set_down
        and old.pose
        and math.dist(old.pose.at, piece.pose.at) <= max(piece.base.width, piece.base.depth)
    ):
        draft.start_from(piece)
    _carry_held_units(draft, piece, old.pose)
    wording = ""
    for rules in draft.position.rules.systems:
        if unit := draft.position.board.by_id.get(piece.id):
            outcome = rules.on_move(draft.situation, unit, old.pose)
            wording = wording or outcome.text
            draft.apply(replace(outcome, text=""))
    plain = _plain_words(draft, piece.name, old.pose, piece.pose)
    draft.lines.append(wording or plain)
    for side in draft.position.board.sides:
        friendly = not draft.position.board.enemies(side.name, piece.side)
        if friendly or (not piece.hidden and (side.name in watching or old.pose is None)):
            draft.told.setdefault(side.name, []).append(plain)


def suppose(position: Position, unit: str, pose: Pose) -> Position:
    """How things would stand with a unit elsewhere. Nothing is recorded and no side learns anything."""
    draft = Draft(position)
    arrive(draft, placed_by_hand(position.pieces[unit], pose))
    return draft.position


def _same(old: Pose | None, new: Pose) -> bool:
    return (
        old is not None
        and math.dist(old.at, new.at) < _SAME_PLACE
        and abs(turn_between(old.heading, new.heading)) < _SAME_HEADING
    )


def _carry_held_units(draft: Draft, blind: Unit, before: Pose | None) -> None:
    if before is None or blind.pose is None:
        return
    for key in blind.holds:
        unit = draft.position.board.by_id.get(key)
        if unit and unit.pose and unit.state == "placed":
            x, y = blind.pose.table_from_local(before.local_from_table(unit.pose.at))
            heading = (unit.pose.heading + blind.pose.heading - before.heading) % 360
            arrive(draft, placed_by_hand(unit, Pose(float(x), float(y), heading)))


def _plain_words(draft: Draft, name: str, old: Pose | None, new: Pose) -> str:
    if old is None:
        return f"{name} is on the table."
    if (distance := math.dist(old.at, new.at)) < _SAME_PLACE:
        return f"{name} turns {abs(turn_between(old.heading, new.heading)):.0f}°."
    return f"{name} moves {draft.situation.length(distance)}."
