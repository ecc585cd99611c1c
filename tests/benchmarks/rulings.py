"""How long verdicts take on a crowded table. Run: python -m tests.benchmarks.rulings [SYSTEM]..."""

import random
import sys
import time
from dataclasses import replace

import numpy as np

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.rules.contract import Situation
from tabletop_ar.rules.registry import catalogue, load_rules
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Board, Side
from tabletop_ar.table.fixes import Fix
from tabletop_ar.table.pieces import DEFAULT_HEIGHTS, Base, Terrain, Unit
from tabletop_ar.table.pose import Pose

KINDS = ["hill"] * 8 + ["woods"] * 14 + ["building"] * 10 + ["wall"] * 6 + ["smoke"] * 2
ERROR = 0.05
TRUE_SIGHT = ({"sight": "true"}, {"sight": "true", "units_block": True})


def crowded_table(system, chance):
    def anywhere():
        return Pose(chance.uniform(1, 71), chance.uniform(1, 47), chance.uniform(0, 360))

    def outline(kind):
        if kind in ("building", "wall"):
            width, depth = (1.5, 1.0) if kind == "building" else (3.0, 0.12)
            return ((-width, -depth), (width, -depth), (width, depth), (-width, depth))
        radii = [chance.uniform(0.8, 1.2) * {"hill": 4.5, "woods": 3, "smoke": 1.5}[kind] for _ in range(12)]
        return tuple((r * np.cos(k * np.pi / 6), r * np.sin(k * np.pi / 6)) for k, r in enumerate(radii))

    terrain = [
        Terrain(
            id=f"t{n}",
            name=f"{kind} {n}",
            kind=kind,
            outline=outline(kind),
            height=DEFAULT_HEIGHTS[kind],
            pose=anywhere(),
            error=ERROR,
        )
        for n, kind in enumerate(KINDS)
    ]
    units = [
        Unit(
            id=f"u{n}",
            name=f"Unit {n}",
            side="Red" if n < 100 else "Blue",
            type=chance.choice(system.unit_types or ("any",)),
            base=chance.choice([Base(), Base(1, 1.5, round=False)]),
            status=frozenset(status.name for status in system.statuses if chance.random() < 0.2),
            pose=anywhere(),
            error=ERROR,
        )
        for n in range(200)
    ]
    return Board((72, 48), (Side("Red"), Side("Blue")), tuple(units), tuple(terrain), system.default_grid)


def with_slopes(board):
    return replace(
        board, terrain=tuple(replace(one, slope=2.5 * (one.kind == "hill")) for one in board.terrain)
    )


def milliseconds(system, board, observers, targets, work="judge"):
    """The median time by the clock, each run on a new board as after a move."""
    runs = []
    for _ in range(9):
        situation = Situation(replace(board), phase=system.phases[0], phases=system.phases)
        start = time.perf_counter()
        getattr(system, work)(situation, observers, targets)
        runs.append(time.perf_counter() - start)
    return f"{np.median(runs) * 1000:.1f}"


def in_a_game(name, board, pieces, options=None):
    """From the camera's word of each piece's move to the referee's view of every verdict. No disk."""
    scenario = Scenario(
        rules=(name,),
        sides=board.sides,
        units=board.units,
        terrain=board.terrain,
        options={name: options or {}},
    )
    session, runs = Session.start(scenario), []
    for piece in pieces:
        moved = Fix(piece.id, replace(piece.pose, x=piece.pose.x + 3), ERROR)
        start = time.perf_counter()
        session.observe([moved])
        assert View(session.position).spotted
        runs.append(time.perf_counter() - start)
    return f"{np.median(runs) * 1000:.1f}"


def measure(name, **options):
    system = load_rules([name], {name: options}).base
    board = crowded_table(system, random.Random(1))
    red = np.arange(200) < 100
    observers, targets = np.nonzero(red[:, None] != red)

    places = [Pose(x + 0.5, y + 0.5) for x in range(72) for y in range(48)]
    ghosts = [replace(board.units[-1], id=f"g{n}", side="", pose=pose) for n, pose in enumerate(places)]
    shading = replace(
        board,
        units=tuple(replace(unit, error=0.0) for unit in (*board.units[:30], *ghosts)),
        terrain=tuple(replace(piece, error=0.0) for piece in board.terrain),
    )
    lookouts, points = np.divmod(np.arange(30 * len(ghosts)), len(ghosts))
    return [
        ", ".join([name, *(f"{key} = {value}" for key, value in options.items())]),
        milliseconds(system, board, observers, targets),
        milliseconds(system, with_slopes(board), observers, targets),
        in_a_game(name, board, board.terrain[:9], options),
        in_a_game(name, board, board.units[::6], options),
        milliseconds(system, shading, lookouts, points + 30),
        milliseconds(system, board, observers[::4], targets[::4], "explain_all"),
    ]


if __name__ == "__main__":
    print("| System | All pairs | With slopes | After terrain moves | One mover | Shading | Explaining |")
    print("|---|---|---|---|---|---|---|")
    for name in sys.argv[1:] or [listing.name for listing in catalogue() if listing.base]:
        for options in ({}, *TRUE_SIGHT) if name == "line-of-sight" else ({},):
            print("|", " | ".join(measure(name, **options)), "|")
