"""A very large game's time and memory. Run: python -m tests.benchmarks.large_game [UNITS] [SLOPE]"""

import math
import random
import resource
import sys
import time

from tabletop_ar.game.session import Session
from tabletop_ar.game.views.view import View
from tabletop_ar.scenario.model import Scenario
from tabletop_ar.table.board import Side
from tabletop_ar.table.pieces import DEFAULT_HEIGHTS, Terrain, Unit
from tabletop_ar.table.pose import Pose

SIZE = (144, 72)
POINTS = 500
KINDS = ["hill", "woods", "woods", "building", "smoke"] * 18
ERROR = 0.05


def large_game(count, slope):
    chance = random.Random(1)

    def anywhere():
        return Pose(chance.uniform(1, SIZE[0] - 1), chance.uniform(1, SIZE[1] - 1), chance.uniform(0, 360))

    def outline():
        radius, turns = chance.uniform(2, 5), [k * math.tau / POINTS for k in range(POINTS)]
        radii = [radius * (1 + 0.15 * math.sin(3 * turn)) + chance.uniform(-0.02, 0.02) for turn in turns]
        return tuple((r * math.cos(turn), r * math.sin(turn)) for r, turn in zip(radii, turns, strict=True))

    terrain = tuple(
        Terrain(
            id=f"t{n}",
            name=f"{kind} {n}",
            kind=kind,
            outline=outline(),
            height=DEFAULT_HEIGHTS[kind],
            pose=anywhere(),
            **({"slope": slope} if slope and kind == "hill" else {}),
        )
        for n, kind in enumerate(KINDS)
    )
    sides = Side("Red"), Side("Blue")
    units = tuple(
        Unit(
            id=f"u{n}", name=f"Unit {n}", side=sides[n % 2].name, type="vehicle", pose=anywhere(), error=ERROR
        )
        for n in range(count)
    )
    return Scenario(rules=("lightning-war",), size=SIZE, sides=sides, units=units, terrain=terrain)


if __name__ == "__main__":
    count, slope = (float(word) for word in (*sys.argv[1:], *["600", "0"][len(sys.argv) - 1 :]))
    scenario, start = large_game(int(count), slope), time.process_time()
    spotted = View(Session.start(scenario).position).spotted
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"{count:g} units, {len(spotted)} spotted: {time.process_time() - start:.1f} s, {peak:.0f} MB at most"
    )
