"""Who may fire at whom: range along the grid, and sight in a straight line."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from tabletop_ar.rules.outcomes import BLOCKED, COVER, OPEN, Verdicts
from tabletop_ar.rules.portable_wargame.battle import Battle
from tabletop_ar.rules.portable_wargame.declarations import ARTILLERY, HIGH_ANGLE
from tabletop_ar.rules.portable_wargame.fire.shadows import Shadows, shadows
from tabletop_ar.table.grid import Square
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Flags, Floats, Indices


@dataclass(frozen=True)
class ShotFacts:
    """One pair of `FireFacts`, for putting into words."""

    obstacles: list[Square]
    squares: int
    partly_hidden: bool
    wholly_hidden: bool
    round_corner: bool
    in_cover: bool
    indirect: bool
    too_far: bool
    unseen: bool
    closed: bool
    too_deep: bool
    wading: bool


@dataclass(frozen=True)
class FireFacts:
    """The facts that decide fire, an element for each pair."""

    squares: Indices
    obstacles: Shadows
    partly_hidden: Flags
    wholly_hidden: Flags
    round_corner: Flags
    """Diagonal neighbours with an obstacle on both sides of their shared corner."""
    in_cover: Flags
    indirect: Flags
    in_sight: Flags
    too_far: Flags
    unseen: Flags
    """Cannot fire for want of sight."""
    closed: Flags
    """Cannot fire into the target's woods or town."""
    too_deep: Flags
    wading: Flags

    @property
    def allowed(self) -> Flags:
        return ~(self.too_far | self.unseen | self.closed | self.too_deep | self.wading)

    def each(self) -> list[ShotFacts]:
        found = list(map(Square, self.obstacles.column.tolist(), self.obstacles.row.tolist()))
        bounds = np.searchsorted(self.obstacles.pair, np.arange(len(self.squares) + 1)).tolist()
        columns = (getattr(self, field.name).tolist() for field in fields(ShotFacts)[1:])
        return list(map(ShotFacts, (found[start:end] for start, end in itertools.pairwise(bounds)), *columns))


def shots(
    battle: Battle,
    units: Sequence[Unit],
    firers: Indices,
    targets: Indices,
    places: tuple[Indices, Indices] | None = None,
) -> FireFacts:
    """The facts that decide fire for many pairs. `places` tries them in other squares than their own."""
    field, options = battle.field, battle.options
    if places is None:
        squares = np.array([battle.square(unit) for unit in units], np.intp).reshape(-1, 2)
        places = (squares[firers], squares[targets])
    here, there = ((place[:, 0], place[:, 1]) for place in places)
    offsets = np.abs(places[1] - places[0])
    steps = offsets.sum(axis=1)

    raised = np.array([-1 if unit.elevation is None else battle.contours(unit) for unit in units], np.intp)
    higher_end = np.maximum(
        np.where(raised[firers] < 0, field.contours[here], raised[firers]),
        np.where(raised[targets] < 0, field.contours[there], raised[targets]),
    )
    tops = np.where(field.tall, np.iinfo(np.intp).max, field.contours * options["high_ground_blocks"])
    between = shadows(*places)
    obstacles = between.only(tops[between.column, between.row] > higher_end[between.pair])
    partly, wholly = obstacles.hide(len(steps))
    round_corner = wholly & (offsets == 1).all(axis=1) & (not options["corners_block"])
    wholly = wholly & ~round_corner

    high_angle = np.array([unit.type in HIGH_ANGLE for unit in units], bool)[firers]
    artillery = np.array([unit.type == ARTILLERY for unit in units], bool)[firers]
    reach = np.array([battle.weapon_range(unit) for unit in units], np.intp)[firers]
    return FireFacts(
        squares=steps,
        obstacles=obstacles,
        partly_hidden=partly,
        wholly_hidden=wholly,
        round_corner=round_corner,
        in_cover=field.cover[there],
        indirect=(high_angle & wholly) | (artillery & (partly | field.cover[there])),
        in_sight=~wholly & (~field.closed[there] | (steps <= options["seen_in_woods"])),
        too_far=steps > reach,
        unseen=wholly & ~(high_angle & options["fire_unseen"]),
        closed=field.closed[there] & ~high_angle & (not options["all_fire_into_woods"]),
        too_deep=field.deep[here] & options["fire_from_edge_only"],
        wading=(field.kind == "river")[here]
        | ((field.kind == "ford")[here] & (not options["fire_from_fords"])),
    )


def shot(battle: Battle, firer: Unit, target: Unit) -> ShotFacts:
    return shots(battle, (firer, target), np.array([0]), np.array([1])).each()[0]


def verdicts(battle: Battle, firers: Indices, targets: Indices, inches: Floats) -> Verdicts:
    """Whether each firer may fire at its target, and at what cover."""
    facts = shots(battle, battle.situation.board.standing, firers, targets)
    cover = np.select([facts.wholly_hidden, facts.partly_hidden | facts.in_cover], [BLOCKED, COVER], OPEN)
    return Verdicts(
        range=inches,
        spotted=facts.allowed,
        cover=cover.astype(np.int8),
        close_call=_close_calls(battle, firers, targets, facts),
        in_sight=facts.in_sight,
        details={"squares": facts.squares, "fire": np.where(facts.indirect, "indirect", "direct")},
    )


def _close_calls(battle: Battle, firers: Indices, targets: Indices, facts: FireFacts) -> Flags:
    """Where a unit is on a line, judge its pairs again from every square that it could be in."""
    units = battle.situation.board.standing
    possible = [_possible_squares(battle, unit) for unit in units]
    doubtful = np.array([len(squares) > 1 for squares in possible], bool)
    reach = np.array([battle.weapon_range(unit) for unit in units], np.intp)[firers]
    # Each end can be out by a square each way, so pairs further than that beyond range cannot change.
    pairs = np.flatnonzero((doubtful[firers] | doubtful[targets]) & (facts.squares <= reach + 4))
    trials = [
        (pair, *here, *there)
        for pair in pairs
        for here, there in itertools.product(possible[firers[pair]], possible[targets[pair]])
    ]
    close = np.zeros(len(firers), bool)
    if trials:
        table = np.array(trials, np.intp)
        tried = table[:, 0]
        others = shots(battle, units, firers[tried], targets[tried], (table[:, 1:3], table[:, 3:]))
        close[tried[others.allowed != facts.allowed[tried]]] = True
    return close


def _possible_squares(battle: Battle, unit: Unit) -> set[tuple[int, int]]:
    own = battle.square(unit)
    if not unit.pose or not unit.error:
        return {own}
    grid = battle.field.grid
    x, y = grid.centre(own)
    if max(abs(unit.pose.x - x), abs(unit.pose.y - y)) + unit.error < grid.side / 2:
        return {own}
    errors = itertools.product((-unit.error, unit.error), repeat=2)
    return {own, *(grid.square_at((unit.pose.x + x, unit.pose.y + y)) for x, y in errors)}
