"""Actions taken by a whole detachment: one that names a single unit is repeated for each of its models."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tabletop_ar.game.draft import Draft
from tabletop_ar.game.state.position import Position
from tabletop_ar.game.wording.lines import condensed_text
from tabletop_ar.rules.contract import Action, Arguments
from tabletop_ar.rules.dice import DiceWanted
from tabletop_ar.rules.outcomes import Outcome, Put, Step, refusal
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point, Pose

_MOST_TARGETS_TRIED = 12
_GAP = 0.25
"""Inches between bases that are set out in ranks."""
_LONGEST_RANK = 5


@dataclass(frozen=True)
class UnitGroup:
    """Several units, given where an action's field takes one."""

    name: str
    units: tuple[Unit, ...]


def members(value: Unit | UnitGroup) -> tuple[Unit, ...]:
    return value.units if isinstance(value, UnitGroup) else (value,)


def for_each_model(
    draft: Draft, action: Action, values: Arguments, rule: Callable[[Arguments], Outcome]
) -> Outcome:
    """Have `rule` draft an action once for each model that takes it.

    The first unit field says who acts. In any other, each model takes the best unit that the rules
    allow. The action is accepted if any model's is.
    """
    if not any(isinstance(value, UnitGroup) for value in values.values()):
        return rule(values)
    actor, *others = (f.name for f in action.fields if f.kind in ("unit", "piece") and values[f.name])
    position, done, refused, ordered = draft.position, list[Outcome](), list[Outcome](), set[str]()
    chosen, wanted = Counter[str](), list[DiceWanted]()
    for key in (unit.id for unit in members(values[actor])):
        # Some orders reach the rest of the detachment by themselves.
        if key in ordered or (unit := draft.position.board.by_id.get(key)) is None:
            continue
        refusals = []
        for aimed in _aims(position, draft, key, {name: values[name] for name in others}, chosen):
            try:
                outcome = rule({**values, actor: unit, **aimed})
            except DiceWanted as more:
                if not more.pooled:
                    raise
                wanted.append(more)
                outcome = Outcome()
            if outcome.accepted:
                done.append(outcome)
                chosen.update(target.id for target in aimed.values())
                ordered.update(change.unit.id for change in outcome.changes if isinstance(change, Put))
                break
            refusals.append(outcome)
        else:
            refused += refusals[:1]
    if wanted:
        purposes = ", ".join(each.purpose for each in wanted)
        raise DiceWanted(sum(each.count for each in wanted), wanted[0].sides, purposes)
    if not done:
        return refused[0] if refused else refusal("None of them can do that.")
    steps = [*draft.steps, *(Step("rule", outcome.text) for outcome in refused)]
    draft.steps = [
        Step(source, text)
        for source in dict.fromkeys(step.source for step in steps)
        for texts in [[step.text for step in steps if step.source == source]]
        # Two equal throws are still two throws.
        for text in (texts if source == "roll" else _briefly(texts, position))
    ]
    return _summed(done)


def first_model(position: Position, action: Action, values: Arguments) -> Arguments:
    """The arguments with one model standing for each group, as for working out a chance."""
    if not any(isinstance(value, UnitGroup) for value in values.values()):
        return values
    actor, *others = (f.name for f in action.fields if f.kind in ("unit", "piece") and values[f.name])
    unit = members(values[actor])[0]
    aims = _aims(position, Draft(position), unit.id, {name: values[name] for name in others}, Counter())
    return {**values, actor: unit, **next(aims)}


def formation_poses(units: Sequence[Unit], to: Point | None, heading: float | None) -> dict[str, Pose]:
    """Where each model stands once the group's middle is at `to` and it faces `heading`.

    Models that have places keep their formation. The rest are set out in ranks, behind any others.
    """
    placed = {unit.id: unit.pose for unit in units if unit.pose}
    local: dict[str, tuple[Point, float]] = {}
    frame = Pose(0.0, 0.0)
    if placed:
        x, y = np.mean([pose.at for pose in placed.values()], axis=0).tolist()
        frame = Pose(x, y, next(iter(placed.values())).heading)
        for key, pose in placed.items():
            right, ahead = frame.local_from_table(pose.at).tolist()
            local[key] = ((right, ahead), pose.heading - frame.heading)
    if waiting := [unit for unit in units if unit.pose is None]:
        step = max(max(unit.base.width, unit.base.depth) for unit in units) + _GAP
        across = min(len(waiting), max(_LONGEST_RANK, math.isqrt(len(waiting))))
        ranks = math.ceil(len(waiting) / across)
        front = min(at[1] for at, _ in local.values()) - step if local else (ranks - 1) * step / 2
        for index, unit in enumerate(waiting):
            rank, file = divmod(index, across)
            local[unit.id] = (((file - (across - 1) / 2) * step, front - rank * step), 0.0)
    frame = Pose(*(to or frame.at), frame.heading if heading is None else heading)
    poses = {}
    for key, (at, turn) in local.items():
        x, y = frame.table_from_local(at).round(4).tolist()
        poses[key] = Pose(x, y, round(frame.heading + turn, 2) % 360)
    return poses


def _aims(
    position: Position, draft: Draft, actor: str, others: Arguments, chosen: Counter[str]
) -> Iterator[dict[str, Unit]]:
    """The values to try for the other unit fields: those that the actor sees, least `chosen`, nearest."""
    ranked = {
        name: _by_preference(position, draft, actor, members(value), chosen) for name, value in others.items()
    }
    if all(ranked.values()):
        for index in range(min(max(map(len, ranked.values()), default=1), _MOST_TARGETS_TRIED)):
            yield {name: units[min(index, len(units) - 1)] for name, units in ranked.items()}


def _by_preference(
    position: Position, draft: Draft, actor: str, targets: Sequence[Unit], chosen: Counter[str]
) -> list[Unit]:
    table, own, left = position.verdict_table, position.pieces[actor], draft.position.board.by_id
    rows = {unit.id: row for row, unit in enumerate(table.situation.board.standing)}
    spotted = position.spotted_by(own.side) if isinstance(own, Unit) else ()

    def order(target: Unit) -> tuple[bool, bool, int, float]:
        sees = actor in rows and target.id in rows and table.verdicts.spotted[rows[actor], rows[target.id]]
        apart = math.dist(own.pose.at, target.pose.at) if own.pose and target.pose else math.inf
        return (target.id not in spotted, not sees, chosen[target.id], apart)

    return [left[target.id] for target in sorted(targets, key=order) if target.id in left]


def _briefly(texts: Sequence[str], position: Position) -> list[str]:
    return list(dict.fromkeys(condensed_text(texts, position.board, position.board)))


def _summed(outcomes: Sequence[Outcome]) -> Outcome:
    """One outcome for many. It succeeds if any did, and its range is the least."""
    results = [outcome.success for outcome in outcomes if outcome.success is not None]
    details = dict(outcomes[0].details) | {"models": len(outcomes)}
    if isinstance(details.get("range"), float):
        details["range"] = min(outcome.details.get("range", math.inf) for outcome in outcomes)
    return replace(outcomes[0], success=any(results) if results else None, details=details, changes=())
