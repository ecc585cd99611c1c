"""Two figures and some terrain, laid out by hand. Bases are 1 in round, so a range is the centres' less 1."""

import math
from dataclasses import dataclass, replace

import numpy as np
from hypothesis import strategies as st

from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.outcomes import COVERS
from tabletop_ar.rules.registry import load_rules
from tabletop_ar.table.board import Board, Side
from tabletop_ar.table.pieces import DEFAULT_HEIGHTS, Base, Terrain, Unit
from tabletop_ar.table.pose import TABLE_FRAME, Pose


def unit(x, y=0, kind="vehicle", status="", heading=0, name="A", side="Red", **more):
    pose, statuses = Pose(x, y, heading), frozenset(status.split())
    return Unit(id=name, name=name, side=side, type=kind, status=statuses, pose=pose, state="placed", **more)


def enemy(x, y=0, kind="vehicle", status="", name="B", **more):
    return unit(x, y, kind, status, name=name, side="Blue", **more)


def shaped(kind, outline, name=None, **more):
    name = name or kind.capitalize()
    more = {"height": DEFAULT_HEIGHTS[kind], "pose": TABLE_FRAME} | more
    return Terrain(
        id=f"{name} {outline}", name=name, kind=kind, outline=tuple(outline), state="placed", **more
    )


def block(kind, left, right, near=-5, far=5, **more):
    return shaped(kind, [(left, near), (right, near), (right, far), (left, far)], **more)


class EndlessBoard(Board):
    """These tests measure from the origin in every direction, so no place is off this table."""

    def off_table(self, unit):
        return False


def situation_of(system, units, terrain=(), **more):
    sides = (Side("Red"), Side("Blue"))
    board = EndlessBoard(
        (72, 48), sides, tuple(units), tuple(terrain), system.default_grid, system.sight_rulings
    )
    return Situation(board, phases=system.phases, **({"phase": system.phases[0]} | more))


def all_pairs(situation):
    sides = np.array([each.side for each in situation.board.standing])
    return np.nonzero(sides[:, None] != sides)


@dataclass
class Ruling:
    range: float
    spotted: bool
    cover: str
    close_call: bool
    details: dict
    steps: tuple
    cut: tuple | None

    @property
    def why(self):
        return " ".join(map(str, self.steps))


def rule(name, observer, target, *terrain, rules_text="", memory=None, **options):
    system = load_rules([name], {name: options} if options else {}, rules_text).base
    situation = situation_of(system, (observer, target), terrain, memory=memory or {})
    verdicts = system.judge(situation, np.array([0]), np.array([1]))
    explanation = system.explain(situation, observer, target)
    return Ruling(
        verdicts.range.item(),
        verdicts.spotted.item(),
        COVERS[verdicts.cover[0]],
        verdicts.close_call.item(),
        {key: values.item() for key, values in verdicts.details.items()},
        explanation.steps,
        explanation.cut,
    )


def transformed(board, degrees, shift, mirror):
    """The whole table mirrored, then turned, then moved."""
    cos, sin, flip = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), -1 if mirror else 1

    def point(x, y):
        return (cos * x - sin * y * flip + shift[0], sin * x + cos * y * flip + shift[1])

    units = tuple(
        replace(
            each,
            pose=Pose(*point(*each.pose.at), each.pose.heading * flip + degrees),
            turret=each.turret * flip,
            search=each.search and point(*each.search),
        )
        for each in board.units
    )
    terrain = tuple(
        replace(piece, outline=tuple(point(*p) for p in piece.outline)) for piece in board.terrain
    )
    return replace(board, units=units, terrain=terrain)


def whole_number_table(system, chance, error=0.0, count=16):
    """Crowded and on whole inches, so that limits, edges and corners are often met exactly."""
    terrain = []
    for number in range(8):
        kind = chance.choice(["hill", "woods", "woods", "woods", "building", "wall", "smoke", "trench"])
        x, y, w, d = chance.randint(1, 13), chance.randint(1, 13), chance.randint(1, 5), chance.randint(1, 5)
        outline = chance.choice(
            [
                [(x, y), (x + w, y), (x + w, y + d), (x, y + d)],
                [(x, y), (x + w, y), (x, y + d)],
                [
                    (x, y),
                    (x + w + 1, y),
                    (x + w + 1, y + 1),
                    (x + 1, y + 1),
                    (x + 1, y + d + 1),
                    (x, y + d + 1),
                ],
            ]
        )
        height = chance.choice([1, 2]) if kind == "hill" else DEFAULT_HEIGHTS[kind]
        terrain.append(shaped(kind, outline, f"{kind} {number}", height=height))
    searches = any(action.name == "location-search" for action in system.actions)
    units = [
        unit(
            chance.randint(1, 18),
            chance.randint(1, 18),
            chance.choice(system.unit_types or ["any"]),
            " ".join(status.name for status in system.statuses if chance.random() < 0.2),
            heading=45 * chance.randrange(8),
            name=f"Unit {number}",
            side=("Red", "Blue")[number % 2],
            base=chance.choice([Base(), Base(2, 2), Base(1, 2, round=False)]),
            turret=chance.choice([0, 45, 90]),
            search=(chance.randint(1, 18), chance.randint(1, 18))
            if searches and chance.random() < 0.2
            else None,
            error=error,
        )
        for number in range(count)
    ]
    return situation_of(system, units, terrain)


seeds = st.integers(0, 2**32)
