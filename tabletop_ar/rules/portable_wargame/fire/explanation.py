"""Puts the reasons for one shot's verdict into words."""

import math

from tabletop_ar.rules.outcomes import Explanation, Source, Step
from tabletop_ar.rules.plurals import counted
from tabletop_ar.rules.portable_wargame.battle import Battle
from tabletop_ar.rules.portable_wargame.declarations import ARTILLERY
from tabletop_ar.rules.portable_wargame.fire.shots import ShotFacts
from tabletop_ar.table.grid import Square
from tabletop_ar.table.pieces import Unit
from tabletop_ar.table.pose import Point

_MOST_NAMED = 4
"""Obstacles named in a sentence; more would not be read."""


def explain(battle: Battle, facts: ShotFacts, firer: Unit, target: Unit) -> Explanation:
    """Why a unit may or may not fire at a target, step by step."""
    here, there = battle.square(firer), battle.square(target)
    reach = counted(battle.weapon_range(firer), "square")
    steps = [
        Step(
            "measurement",
            f"{here.name} to {there.name} is {counted(facts.squares, 'square')} along the grid.",
        ),
        Step(
            "house" if firer.keys.get("weapon_range") is None else "referee",
            f"{firer.name} has a range of {reach}.",
        ),
        _sight(battle, facts, here, there),
    ]
    if facts.in_cover:
        printed = battle.field.kind[there] in ("woods", "building", "trench")
        text = f"{there.name} holds {battle.field.filling(there)}, which is cover."
        steps.append(Step("rule" if printed else "house", text))
    steps += objections(battle, facts, firer, target) or _permission(battle, facts, firer, target)
    return Explanation(tuple(steps), _cut(battle, facts, here, there))


def objections(battle: Battle, facts: ShotFacts, firer: Unit, target: Unit) -> list[Step]:
    """Every reason why the shot cannot be taken."""
    inside, into = (battle.field.filling(battle.square(unit)) for unit in (firer, target))
    reasons: list[tuple[bool, Source, str]] = [
        (facts.too_far, "rule", f"{target.name} is out of range."),
        (facts.unseen, "rule", f"{firer.name} cannot fire at what it cannot see."),
        (facts.closed, "rule", f"Only artillery, mortars and infantry guns may fire into {into}."),
        (facts.too_deep, "house", f"{firer.name} is deep in {inside}, and fires only from an edge square."),
        (facts.wading, "rule", f"{firer.name} is in {inside}, and cannot shoot from there."),
    ]
    return [Step(source, text) for holds, source, text in reasons if holds]


def manner(facts: ShotFacts, firer: Unit) -> str:
    """How an allowed shot is taken."""
    if facts.indirect:
        return "indirect fire"
    if firer.type == ARTILLERY:
        return "direct fire"
    return "target in cover" if facts.partly_hidden or facts.in_cover else "target in the open"


def _permission(battle: Battle, facts: ShotFacts, firer: Unit, target: Unit) -> list[Step]:
    steps = []
    if facts.wholly_hidden:
        steps.append(Step("house", "Artillery, mortars and infantry guns may fire at what they cannot see."))
    if battle.options["all_fire_into_woods"] and battle.field.closed[battle.square(target)]:
        steps.append(Step("house", "Every type may fire into woods and towns."))
    return [*steps, Step("rule", f"{firer.name} may fire at {target.name}: {manner(facts, firer)}.")]


def _sight(battle: Battle, facts: ShotFacts, here: Square, there: Square) -> Step:
    if not facts.partly_hidden:
        return Step("house", f"From the centre of {here.name}, the whole of {there.name} can be seen.")
    blocking = sorted(facts.obstacles, key=here.steps_to)
    field = battle.field
    names = [
        f"{field.filling(square) if field.tall[square] else 'higher ground'} in {square.name}"
        for square in blocking[:_MOST_NAMED]
    ]
    listed = ", ".join(names) + (" and more" if len(blocking) > _MOST_NAMED else "")
    if facts.round_corner:
        return Step("house", f"Between diagonal neighbours, obstacles give cover and never block: {listed}.")
    extent = "all" if facts.wholly_hidden else "part"
    return Step("house", f"From the centre of {here.name}, {extent} of {there.name} is hidden by {listed}.")


def _cut(battle: Battle, facts: ShotFacts, here: Square, there: Square) -> Point | None:
    """Where the line between the two centres first meets an obstacle."""
    if not facts.wholly_hidden:
        return None
    entries = []
    for square in facts.obstacles:
        spans = [
            sorted((at - start + edge) / (end - start) for edge in (-0.5, 0.5))
            for at, start, end in zip(square, here, there, strict=True)
            if end != start
        ]
        entry, leaving = max(span[0] for span in spans), min(span[1] for span in spans)
        if entry < leaving or math.isclose(entry, leaving):
            entries.append(entry)
    share = min(entries, default=0.5)
    (x, y), (far_x, far_y) = battle.field.grid.centre(here), battle.field.grid.centre(there)
    return (x + share * (far_x - x), y + share * (far_y - y))
