"""Moving a piece, whether the camera saw it move or the referee placed it."""

import math
from collections.abc import Iterable
from dataclasses import replace

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.spotting import confirm_sightings, reveal, was_ever_spotted
from tabletop_ar.game.log_line import LogLine
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.state.stored import pose_data
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.moving import NUDGE
from tabletop_ar.rules.outcomes import EVERYONE
from tabletop_ar.table.board import Board, is_off_table
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pieces import Piece, Unit, placed_by_hand
from tabletop_ar.table.pose import Pose, turn_between

# Under the smallest nudge that the tracker reports (0.15 in), and over what measuring a piece again gives.
_SAME_PLACE = 0.1
_SAME_HEADING = 4.0
# A model is put on its outline by eye, so even the smallest base is allowed this much, in inches.
_ON_ITS_OUTLINE = 1.0


def take_fixes(draft: Draft, fixes: Iterable[Fix]) -> None:
    """Move pieces to where the camera saw them. A hidden unit keeps its secret place."""
    draft.keeps_spotted = True
    for fix in fixes:
        position = draft.position
        piece, unit = position.pieces.get(fix.piece), position.board.by_id.get(fix.piece)
        if piece is None:
            continue
        if unit and would_lose_secret_place(position.board, unit, fix):
            _note_stray_model(draft, unit, fix)
        # A held fix is the camera's last sight of a piece, which is older than the referee's word.
        elif fix.state == "seen" or piece.state in ("seen", "held"):
            follow_fix(draft, piece, fix)
        elif unit and unit.follow and not unit.hidden and fix.found_by == "look" and fix.pose == unit.pose:
            draft.place(replace(unit, state="held", error=round(fix.error, 4)))  # its model may have gone


def would_lose_secret_place(board: Board, unit: Unit, fix: Fix) -> bool:
    """Whether a fix shows a hidden unit's model waiting somewhere, and not standing where the unit is."""
    if not unit.hidden:
        return False
    if is_off_table(board.size, fix.pose.at, fix.error):
        return True
    if unit.state in ("seen", "held"):
        return False
    marker = unit if unit.pose else next((blind for blind in board.units if unit.id in blind.holds), unit)
    allowed = max(marker.base.width, marker.base.depth, _ON_ITS_OUTLINE) + fix.error
    return marker.pose is not None and math.dist(marker.pose.at, fix.pose.at) > allowed


def follow_fix(draft: Draft, piece: Piece, fix: Fix) -> None:
    """Put a piece where the camera saw it. Setting down the model of a spotted hidden unit reveals it."""
    pose = Pose(round(fix.pose.x, 4), round(fix.pose.y, 4), round(fix.pose.heading % 360, 2))
    draft.set(sections.STRAY_MODEL, piece.id, None)
    draft.set(sections.FOUND_BY_LOOK, piece.id, fix.found_by == "look" or None)
    found = replace(piece, pose=pose, state=fix.state, error=round(fix.error, 4), stale=fix.stale)
    if fix.correction and piece.state in ("seen", "held"):
        _correct_place(draft, piece, found)
    else:
        move_piece(draft, found)
    unit = draft.position.board.by_id.get(piece.id)
    if unit and unit.hidden and piece.state == "placed" and was_ever_spotted(draft.position, unit):
        reveal(draft, unit)


def move_piece(draft: Draft, piece: Piece) -> None:
    """Store a piece's new place, let the rules respond, and tell those who can see it."""
    old = draft.position.pieces[piece.id]
    draft.place(piece)
    if (
        piece.pose is None
        or _same_pose(old.pose, piece.pose)
        or piece.id in draft.position.section(sections.CASUALTY)
        or piece.id in draft.position.reserves
    ):
        return
    if isinstance(piece, Unit) and isinstance(old, Unit):
        _unit_moved(draft, old, piece, piece.pose)
    elif old.pose:
        draft.say(f"{piece.name} is moved.", EVERYONE)


def suppose(position: Position, unit: str, pose: Pose) -> Position:
    """How things would stand with a unit elsewhere. Nothing is recorded and no side learns anything."""
    draft = Draft(position)
    move_piece(draft, placed_by_hand(position.pieces[unit], pose))
    return draft.position


def _correct_place(draft: Draft, old: Piece, piece: Piece) -> None:
    """Store a better measurement of a piece that has not moved."""
    start = draft.position.situation.turn_start.get(piece.id)
    draft.place(piece)
    stayed = old.pose and _same_pose(start, old.pose) and piece.id not in draft.position.situation.stops
    if isinstance(piece, Unit) and stayed:
        draft.start_from(piece)


def _note_stray_model(draft: Draft, unit: Unit, fix: Fix) -> None:
    """Remember a model that stands on the table, for the referee to be asked about once."""
    if unit.state in ("seen", "held"):
        draft.place(placed_by_hand(unit, unit.pose))  # its model has been taken off the table
    if fix.stale or is_off_table(draft.position.board.size, fix.pose.at, fix.error):
        draft.set(sections.STRAY_MODEL, unit.id, None)
    elif fix.state == "seen":
        known = draft.get(sections.STRAY_MODEL, unit.id)
        if known is None or not _same_pose(Pose(*known["pose"]), fix.pose):
            pose = [round(value, 4) for value in pose_data(fix.pose)]
            draft.set(
                sections.STRAY_MODEL, unit.id, sections.StrayModel(pose=pose, error=fix.error, ignored=False)
            )


def _unit_moved(draft: Draft, old: Unit, unit: Unit, pose: Pose) -> None:
    """Follow up a unit's move: calls lapse, its Blind's units follow, the rules respond and it is told."""
    board, before = draft.position.board, old.pose
    for key in (unit.id, *unit.holds):
        draft.lift_calls(key)
    confirm_sightings(draft, unit.id)
    if board.on_table(unit):
        draft.set(sections.LEFT_TABLE, unit.id, None)
        draft.set(sections.LAST_ON_TABLE, unit.id, None)
    elif board.on_table(old) and not draft.position.being_built:
        draft.set(sections.LEFT_TABLE, unit.id, True)
        draft.set(sections.LAST_ON_TABLE, unit.id, pose_data(before) if before else None)
    _carry_held_units(draft, unit, before)
    if _is_set_down(draft, old, unit, pose):
        draft.start_from(unit)
        before = None
    elif before:
        _note_stop(draft, old, before, pose)
    line, rules_text, told_by_rules = _move_line(draft, old, unit, before, pose), "", set[str]()
    for rules in draft.position.rules.systems:
        if present := draft.position.board.by_id.get(unit.id):
            outcome = rules.on_move(_as_if_unspotted(draft.situation, present), present, before)
            if outcome.text and not rules_text:
                rules_text, told_by_rules = outcome.text, set(draft.audience(outcome.told))
            draft.apply(replace(outcome, text=""))
    draft.lines.append(rules_text or line.text)
    for side in draft.audience([unit.side] if unit.hidden else EVERYONE):
        if side not in told_by_rules:
            draft.told.setdefault(side, []).append(line)


def _note_stop(draft: Draft, unit: Unit, left: Pose, reached: Pose) -> None:
    """Add the place that a unit has left to its path, unless it was only nudged to it or from it."""
    if start := draft.get(sections.TURN_START, unit.id):
        stops = start.get("stops", [])
        former = stops[-1]["at"] if stops else start["pose"][:2]
        if min(math.dist(left.at, former), math.dist(left.at, reached.at)) > NUDGE:
            stop = sections.Stop(at=list(left.at), open=not unit.hidden)
            draft.set(sections.TURN_START, unit.id, start | {"stops": [*stops, stop]})


def _as_if_unspotted(situation: Situation, unit: Unit) -> Situation:
    """The situation with a hidden mover not spotted.

    The enemy is told nothing of a hidden unit, even a spotted one: this move may take it out of sight.
    """
    if not unit.hidden:
        return situation
    return replace(situation, spotted={side: keys - {unit.id} for side, keys in situation.spotted.items()})


def _is_set_down(draft: Draft, old: Unit, unit: Unit, pose: Pose) -> bool:
    """Whether this is a model being put on its marker.

    A model that takes the place of its marker has not moved, however roughly it was put there.
    """
    if (old.state, unit.state) != ("placed", "seen") or old.pose is None:
        return False
    situation = draft.position.situation
    if situation.turn_start.get(unit.id) != old.pose or unit.id in situation.stops:
        return False  # the marker had moved already
    near = math.dist(old.pose.at, pose.at) <= max(unit.base.width, unit.base.depth)
    return near or not draft.position.keeping_turns


def _same_pose(old: Pose | None, new: Pose) -> bool:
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
            move_piece(draft, placed_by_hand(unit, Pose(float(x), float(y), heading)))


def _move_line(draft: Draft, old: Unit, unit: Unit, before: Pose | None, pose: Pose) -> LogLine:
    board, name = draft.position.board, unit.name
    if board.off_table(unit):
        return LogLine(f"{name} leaves the table." if board.on_table(old) else f"{name} is beside the table.")
    if before is None or board.off_table(old):
        secretly = unit.hidden and unit.state == "placed"
        return LogLine(f"{name} takes its hidden place." if secretly else f"{name} is on the table.")
    if (distance := math.dist(before.at, pose.at)) < _SAME_PLACE:
        return LogLine(f"{name} turns {abs(turn_between(before.heading, pose.heading)):.0f}°.")
    return LogLine.join((f"{name} moves ", LogLine.length(distance, draft.length_unit), "."))
