"""Every verdict on a board, as square arrays by observer and target, judged again only where it changed."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.rules.outcomes import Verdicts
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Flags

JUDGED_AT_ONCE = 200_000
"""Judging takes about 800 bytes a pair, and the largest game has two million pairs."""
_COLUMNS = tuple(column.name for column in fields(Verdicts) if column.name != "details")


@dataclass(frozen=True)
class VerdictTable:
    system: BaseSystem
    situation: Situation
    ruled: Flags
    """The pairs that have a verdict: enemies, and in a side's situation only its own observers."""
    verdicts: Verdicts


def judge_board(
    system: BaseSystem, situation: Situation, earlier: VerdictTable | None = None
) -> VerdictTable:
    units = situation.board.standing
    ruled = _enemy_pairs(situation)
    wanted = ruled
    swayed = _swayed(earlier, situation) if earlier and _same_setting(earlier, system, situation) else None
    if earlier and swayed is not None:
        before = earlier.situation.board.standing
        fresh = np.array(
            [old is not new or new.id in swayed for old, new in zip(before, units, strict=True)], bool
        )
        wanted = ruled & (fresh[:, None] | fresh)
    else:
        earlier = None
    pairs = np.nonzero(wanted)
    if not len(pairs[0]):
        return VerdictTable(system, situation, ruled, _kept(earlier, ruled))
    old = _columns(earlier.verdicts) if earlier else {}
    squares: dict[str, NDArray[Any]] = {}
    for start in range(0, len(pairs[0]), JUDGED_AT_ONCE):
        observers, targets = (each[start : start + JUDGED_AT_ONCE] for each in pairs)
        for name, values in _columns(system.judge(situation, observers, targets)).items():
            square = squares.get(name, old.get(name, np.zeros(ruled.shape, values.dtype)))
            # The earlier table is still in use, so it is copied before it is written to.
            square = square.astype(np.promote_types(square.dtype, values.dtype), copy=name not in squares)
            square[observers, targets] = values
            squares[name] = square
    columns = {name: squares.pop(name) for name in _COLUMNS}
    details = {name.removeprefix("details."): square for name, square in squares.items()}
    return VerdictTable(system, situation, ruled, Verdicts(**columns, details=details))


def _columns(verdicts: Verdicts) -> Mapping[str, NDArray[Any]]:
    details = {f"details.{name}": values for name, values in verdicts.details.items()}
    return {name: getattr(verdicts, name) for name in _COLUMNS} | details


def _kept(earlier: VerdictTable | None, ruled: Flags) -> Verdicts:
    if earlier:
        return earlier.verdicts
    no = np.zeros_like(ruled)
    return Verdicts(np.zeros(ruled.shape), no, np.zeros(ruled.shape, np.int8), no, no)


def _enemy_pairs(situation: Situation) -> Flags:
    board = situation.board
    names = sorted({unit.side for unit in board.standing})
    observing = board.friends(situation.side) if situation.side else names
    hostile = np.zeros((len(names), len(names)), bool)
    for row, one in enumerate(names):
        hostile[row] = [one in observing and board.enemies(one, other) for other in names]
    sides = np.array([names.index(unit.side) for unit in board.standing], np.intp)
    return hostile[np.ix_(sides, sides)]


def _same_setting(earlier: VerdictTable, system: BaseSystem, now: Situation) -> bool:
    then = earlier.situation
    return (
        earlier.system is system
        and (then.turn, then.phase, then.side) == (now.turn, now.phase, now.side)
        and [(u.id, u.side) for u in then.board.standing] == [(u.id, u.side) for u in now.board.standing]
        and (then.board.size, then.board.grid, then.board.sides)
        == (now.board.size, now.board.grid, now.board.sides)
        and len(then.board.terrain) == len(now.board.terrain)
        and all(map(_same_ground, then.board.terrain, now.board.terrain))
    )


def _swayed(earlier: VerdictTable, now: Situation) -> Collection[str] | None:
    then = earlier.situation.memory
    keys = [key for key in then.keys() | now.memory.keys() if then.get(key) != now.memory.get(key)]
    return earlier.system.units_swayed(keys) if keys else ()


def _same_ground(old: Terrain, new: Terrain) -> bool:
    """A hand over a wood's tag changes no verdict."""
    return old is new or replace(old, state=new.state, stale=new.stale) == new
