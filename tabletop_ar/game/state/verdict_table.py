"""Every verdict on a board, as square arrays by observer and target, judged again only where it changed."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tabletop_ar.rules.changed_units import ChangedUnits
from tabletop_ar.rules.contract import BaseSystem, Situation
from tabletop_ar.rules.outcomes import Verdicts
from tabletop_ar.table.pieces import Terrain
from tabletop_ar.table.pose import Flags

JUDGED_AT_ONCE = 20_000
"""Among finely traced terrain a pair takes several kilobytes to judge, and a game may have two million."""
_COLUMNS = tuple(column.name for column in fields(Verdicts) if column.name != "details")


@dataclass(frozen=True)
class VerdictTable:
    """A situation's verdicts, as square arrays by observer and target."""

    system: BaseSystem
    situation: Situation
    ruled: Flags
    """The pairs that have a verdict: enemies, and in a side's situation only its own observers."""
    verdicts: Verdicts


def judge_board(
    system: BaseSystem, situation: Situation, earlier: VerdictTable | None = None
) -> VerdictTable:
    """Every pair's verdict. Those that `earlier` holds are kept, unless the system says they are affected."""
    ruled = _enemy_pairs(situation)
    change = _change_since(earlier, system, situation) if earlier else None
    if change is None:
        earlier, wanted = None, ruled
    else:
        wanted = ruled & system.pairs_affected(change)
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
    columns = {name: squares.pop(name) for name in _COLUMNS if name in squares}
    details = {name.removeprefix("details."): square for name, square in squares.items()}
    return VerdictTable(system, situation, ruled, Verdicts(**columns, details=details))


def _columns(verdicts: Verdicts) -> Mapping[str, NDArray[Any]]:
    details = {f"details.{name}": values for name, values in verdicts.details.items()}
    return {name: values for name in _COLUMNS if (values := getattr(verdicts, name)) is not None} | details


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


def _change_since(earlier: VerdictTable, system: BaseSystem, now: Situation) -> ChangedUnits | None:
    """Which units have changed; None if something else has, so that every pair must be judged again."""
    if not _same_setting(earlier, system, now):
        return None
    then = earlier.situation.memory
    keys = [key for key in then.keys() | now.memory.keys() if then.get(key) != now.memory.get(key)]
    if (swayed := system.units_swayed(keys) if keys else ()) is None:
        return None
    before, units = earlier.situation.board.standing, now.board.standing
    changed = [
        (old is not new and old != new) or new.id in swayed for old, new in zip(before, units, strict=True)
    ]
    return ChangedUnits(before, units, np.array(changed, bool), earlier.verdicts.screened_by)


def _same_ground(old: Terrain, new: Terrain) -> bool:
    """Whether terrain is unchanged but for being seen or not, as when a hand covers a wood's tag."""
    return old is new or replace(old, state=new.state, stale=new.stale) == new
