"""A piece arrives somewhere, whether the camera saw it or the referee put it there."""

import math
from collections.abc import Iterable
from dataclasses import replace

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge import bring_into_the_open, was_ever_spotted
from tabletop_ar.game.state.position import Position
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import EVERYONE
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pieces import Piece, Unit, placed_by_hand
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
    draft.place(piece)
    if piece.pose is None or _same(old.pose, piece.pose) or draft.get("casualty", piece.id):
        return
    if isinstance(piece, Unit) and isinstance(old, Unit):
        _unit_arrives(draft, old, piece, piece.pose)
    elif old.pose:
        draft.say(f"{piece.name} is moved.", EVERYONE)


def _unit_arrives(draft: Draft, old: Unit, unit: Unit, pose: Pose) -> None:
    draft.lift_calls(unit.id)
    _carry_held_units(draft, unit, old.pose)
    before = old.pose
    if _is_set_down(draft, old, unit, pose):
        draft.start_from(unit)
        before = None
    plain, wording, heard = _plain_words(draft, unit.name, before, pose), "", set[str]()
    for rules in draft.position.rules.systems:
        if present := draft.position.board.by_id.get(unit.id):
            outcome = rules.on_move(_slipping_away(draft.situation, present), present, before)
            if outcome.text and not wording:
                wording, heard = outcome.text, set(draft.audience(outcome.told))
            draft.apply(replace(outcome, text=""))
    draft.lines.append(wording or plain)
    board = draft.position.board
    watching = (
        side.name for side in board.sides if not (unit.hidden and board.enemies(side.name, unit.side))
    )
    draft.tell((side for side in watching if side not in heard), plain)


def _slipping_away(situation: Situation, unit: Unit) -> Situation:
    """The enemy is told nothing of a hidden unit, even a spotted one: this move may take it out of sight."""
    if not unit.hidden:
        return situation
    return replace(situation, spotted={side: keys - {unit.id} for side, keys in situation.spotted.items()})


def _is_set_down(draft: Draft, old: Unit, unit: Unit, pose: Pose) -> bool:
    """A model that takes the place of its marker has not moved, however roughly it was put there."""
    if (old.state, unit.state) != ("placed", "seen") or old.pose is None:
        return False
    if draft.position.situation.turn_start.get(unit.id) != old.pose:
        return False  # the marker had moved already
    near = math.dist(old.pose.at, pose.at) <= max(unit.base.width, unit.base.depth)
    return near or not draft.position.keeping_turns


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
