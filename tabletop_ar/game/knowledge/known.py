"""The game as one side knows it. It is built up from that knowledge; nothing is copied and then deleted."""

from dataclasses import replace

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.knowledge.detachments import declared_for, identified_by, name_for_enemies
from tabletop_ar.game.knowledge.private_names import named_for
from tabletop_ar.game.state import sections
from tabletop_ar.game.state.facts import pair_key
from tabletop_ar.game.state.position import Position, PositionCache
from tabletop_ar.game.state.stored import pose_data, settings_data, stops_from
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import EVERYONE
from tabletop_ar.table.board import Board, Side
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Pose


def board_known_to(position: Position, side: str) -> Board:
    """A side's own units, the enemies that it knows of, and the terrain."""
    position = named_for(position, side)
    board = position.board
    friends, spotted = board.friends(side), position.spotted_by(side)
    visible = frozenset(status.name for status in position.rules.statuses if not status.secret)
    units = tuple(
        unit if unit.side in friends else as_the_enemy_sees(unit, visible if unit.id in spotted else None)
        for unit in board.units
        if unit.side in friends or position.knows_of(side, unit)
    )
    if board.formations:
        identified = identified_by(position, side)
        units = tuple(
            replace(unit, detachment=name_for_enemies(position, board.by_id[unit.id]))
            if unit.id in identified and unit.side not in friends
            else unit
            for unit in units
        )
    sides = tuple(
        s if s.name in friends else Side(s.name, s.colour, s.allies, player=s.player) for s in board.sides
    )
    terrain = tuple(replace(piece, extra={}) if piece.extra else piece for piece in board.terrain)
    laid, hears = position.section(sections.TEMPLATE), friends.union(EVERYONE)
    known = {unit.id for unit in units}
    return replace(
        board,
        sides=sides,
        units=units,
        terrain=terrain,
        detachments=declared_for(position, friends),
        zones=tuple(zone for zone in board.zones if zone.side in friends or not zone.secret),
        templates=tuple(
            template if template.firer in known else replace(template, firer="")
            for template in board.templates
            if hears.intersection(laid[template.name]["sides"])
        ),
    )


def situation_known_to(position: Position, side: str) -> Situation:
    """What the rules are given when they answer for a side."""
    position = named_for(position, side)
    board = board_known_to(position, side)
    friends = board.friends(side)
    own = {unit.id for unit in board.units if unit.side in friends}
    hears = friends.union(EVERYONE)
    starts = {
        key: start
        for key, start in position.section(sections.TURN_START).items()
        if key in own or (start["open"] and key in board.by_id)
    }
    return Situation(
        board,
        position.turn,
        position.phase,
        position.rules.base.phases,
        memory={
            k: kept["value"]
            for k, kept in position.section(sections.MEMORY).items()
            if hears & set(kept["sides"])
        },
        turn_start={key: Pose(*start["pose"]) for key, start in starts.items()},
        spotted=dict.fromkeys(sorted(friends), position.targets_of(side) & board.by_id.keys()),
        called={key: called for key, called in position.situation.called.items() if key in own},
        side=side,
        luck=position.situation.luck,
        metres_per_inch=position.rules.base.metres_per_inch,
        stops={key: stops for key, start in starts.items() if (stops := stops_from(start, key not in own))},
        moves_allowed={key: inches for key, inches in position.situation.moves_allowed.items() if key in own},
        weapons_of=position.rules.weapons_of,
    )


def casualties_known_to(position: Position, side: str) -> tuple[Unit, ...]:
    """A side's own casualties, and the enemy's that it knew of when they fell."""
    position = named_for(position, side)
    return tuple(
        as_the_enemy_sees(replace(unit, pose=None if unit.hidden else unit.pose))
        if position.board.enemies(side, unit.side)
        else unit
        for unit in position.casualties
        if side in position.section(sections.CASUALTY)[unit.id]["known_to"]
    )


def reserves_known_to(position: Position, side: str) -> tuple[Unit, ...]:
    """A side's own reserves, and its allies'. It knows nothing of the enemy's."""
    return tuple(unit for unit in position.reserves.values() if not position.board.enemies(side, unit.side))


def position_known_to(position: Position, side: str) -> Position:
    """A whole game made of what one side knows, in which its actions can be tried without telling it more."""
    position = named_for(position, side)
    known, true = situation_known_to(position, side), position.scenario
    settings = replace(
        true,
        sides=known.board.sides,
        units=(),
        terrain=(),
        detachments=known.board.detachments,
        zones=known.board.zones,
    )
    data = settings_data(settings)
    game = {sections.SCENARIO[1]: data}
    draft = Draft(Position({sections.GAME: game}, PositionCache((data, settings, position.rules))))
    draft.set(*sections.CLOCK, position.get(*sections.CLOCK))
    draft.set(*sections.PRE_MEASURING, position.pre_measuring)
    casualties = casualties_known_to(position, side)
    for piece in (*known.board.units, *casualties, *reserves_known_to(position, side), *known.board.terrain):
        draft.put(piece)
    for unit in casualties:
        turn = position.section(sections.CASUALTY)[unit.id]["turn"]
        draft.set(sections.CASUALTY, unit.id, sections.Casualty(turn=turn, known_to=[side]))
    for key, pose in known.turn_start.items():
        stops = [sections.Stop(at=list(at), open=True) for at in known.stops.get(key, ())]
        draft.set(sections.TURN_START, key, sections.TurnStart(pose=pose_data(pose), open=True, stops=stops))
    for key, value in known.memory.items():
        draft.set(sections.MEMORY, key, sections.RuleMemory(value=value, sides=[side]))
    for friend, spotted in known.spotted.items():
        draft.set(sections.SPOTTED, friend, sorted(spotted))
    for key, statuses in known.called.items():
        draft.set(sections.CALLED_STATUSES, key, sorted(statuses))
    friends, units = known.board.friends(side), known.board.by_id
    for (observer, target), called in position.calls.items():
        if observer in units and units[observer].side in friends and target in known.spotted[side]:
            draft.set(sections.CALL, pair_key(observer, target), called)
    return draft.position


def as_the_enemy_sees(unit: Unit, visible_statuses: frozenset[str] | None = None) -> Unit:
    """A unit with only what its model shows from across the table, and once spotted what it is doing."""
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
        counters={} if visible_statuses is None else unit.counters,
    )
