"""A side's situation, built up from what it knows. Nothing is copied across and then deleted."""

from dataclasses import replace

from tabletop_ar.game.state.position import Position
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import EVERYONE
from tabletop_ar.table.board import Board, Side
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose


def board_known_to(position: Position, side: str) -> Board:
    board = position.board
    friends, spotted = board.friends(side), position.spotted_by(side)
    visible = frozenset(status.name for status in position.rules.statuses if not status.secret)
    units = tuple(
        unit if unit.side in friends else as_the_enemy_sees(unit, visible if unit.id in spotted else None)
        for unit in board.units
        if unit.side in friends or position.knows_of(side, unit)
    )
    sides = tuple(s if s.name in friends else Side(s.name, s.colour, s.allies) for s in board.sides)
    terrain = tuple(replace(piece, extra={}) if piece.extra else piece for piece in board.terrain)
    return Board(board.size, sides, units, terrain, board.grid)


def situation_known_to(position: Position, side: str) -> Situation:
    board = board_known_to(position, side)
    friends = board.friends(side)
    own = {unit.id for unit in board.units if unit.side in friends}
    hears = friends.union(EVERYONE)
    return Situation(
        board,
        position.turn,
        position.phase,
        position.rules.base.phases,
        memory={
            k: kept["value"] for k, kept in position.section("memory").items() if hears & set(kept["sides"])
        },
        turn_start={
            key: Pose(*start["pose"])
            for key, start in position.section("start").items()
            if key in own or (start["open"] and key in board.by_id)
        },
        spotted=dict.fromkeys(sorted(friends), position.spotted_by(side) & board.by_id.keys()),
        called={key: called for key, called in position.situation.called.items() if key in own},
        side=side,
        luck=position.situation.luck,
        metres_per_inch=position.rules.base.metres_per_inch,
    )


def as_the_enemy_sees(unit: Unit, visible_statuses: frozenset[str] | None = None) -> Unit:
    """What a model shows from across the table; once it is spotted, what it is doing too."""
    return Unit(
        id=unit.id,
        name=unit.name,
        side=unit.side,
        type=unit.type,
        base=unit.base,
        height=unit.height,
        elevation=unit.elevation,
        pose=unit.pose,
        state=unit.state,
        error=unit.error,
        status=unit.status & (visible_statuses or frozenset()),
        turret=0.0 if visible_statuses is None else unit.turret,
    )
