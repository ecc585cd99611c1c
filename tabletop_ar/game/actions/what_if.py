"""Try a side's units somewhere else, in a game made only of what that side knows."""

from collections.abc import Mapping

from tabletop_ar.game.actions.moves import suppose
from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.known import position_known_to
from tabletop_ar.game.knowledge.spotting import learn
from tabletop_ar.game.state.position import Position
from tabletop_ar.table.pose import Pose


def supposed_by(position: Position, side: str, poses: Mapping[str, Pose]) -> Position:
    """How things would look to a side with its own units at these poses, by their ids.

    It spots at once whatever the rules would let it, taking an unspotted enemy to have no statuses.
    """
    known = position_known_to(position, side)
    for key, pose in poses.items():
        if (unit := known.board.by_id.get(key)) and unit.side == side:
            known = suppose(known, key, pose)
    draft = Draft(known)
    learn(draft)
    return draft.position
